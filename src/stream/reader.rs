//! Reading random bytes, from a generator whose type is known.

use rand_core::TryRng;

use crate::arch::{HAS_VECTORS, MARGIN, Records, Scalar, Scratch};
use crate::error::Error;
use crate::traits::Layout;

/// Enough for the longest toss: a full table of 64 entries, and its zero bits.
const MAX_LEN: usize = 480;

/// One read of the generator.
#[inline(always)]
pub(crate) fn read<R: TryRng + ?Sized>(
    rng: &mut R,
    bytes: &mut [u8],
) -> Result<(), Error<R::Error>> {
    rng.try_fill_bytes(bytes).map_err(Error::Source)
}

/// Reads a record into `buffer`, after the margin. An empty record takes no read.
#[inline(always)]
pub(super) fn read_record<'a, R: TryRng + ?Sized>(
    rng: &mut R,
    buffer: &'a mut [u8],
) -> Result<Records<'a, Scalar>, Error<R::Error>> {
    match buffer.get_mut(MARGIN..) {
        // The wide kernel's usual lengths, as constants: a buffered generator then copies with
        // two moves and not a call. Microcontrollers save the flash instead.
        Some(record) if HAS_VECTORS && record.len() == 20 => read(rng, &mut record[..20]),
        Some(record) if HAS_VECTORS && record.len() == 24 => read(rng, &mut record[..24]),
        Some(record @ [_, ..]) => read(rng, record),
        _ => Ok(()),
    }?;
    Ok(Records::new(Scalar, buffer, 0))
}

/// Reads `len` bytes, padded as a record is, hands them to `evaluate` as fields, and wipes them.
#[inline(always)]
pub(crate) fn with_fields<R: TryRng + ?Sized, T>(
    len: usize,
    rng: &mut R,
    evaluate: impl FnOnce(&mut Records<'_, Scalar>) -> T,
) -> Result<T, Error<R::Error>> {
    with_fields_in::<{ MARGIN + MAX_LEN }, R, T>(len, rng, evaluate)
}

/// [`with_fields`] on less stack, for at most [`Layout::MAX_LEN`] bytes.
#[inline(always)]
pub(crate) fn with_record<R: TryRng + ?Sized, T>(
    len: usize,
    rng: &mut R,
    evaluate: impl FnOnce(&mut Records<'_, Scalar>) -> T,
) -> Result<T, Error<R::Error>> {
    with_fields_in::<{ MARGIN + Layout::MAX_LEN }, R, T>(len, rng, evaluate)
}

/// [`with_fields`] on `N` bytes of stack, the margin included.
#[inline(always)]
fn with_fields_in<const N: usize, R: TryRng + ?Sized, T>(
    len: usize,
    rng: &mut R,
    evaluate: impl FnOnce(&mut Records<'_, Scalar>) -> T,
) -> Result<T, Error<R::Error>> {
    let mut buffer = Scratch::<u8, N>::new();
    Ok(evaluate(&mut read_record(rng, buffer.zeroed(MARGIN + Layout::new(len).stride()))?))
}

/// The next `N` bytes, a multiple of 4. Unlike a record's fields, they are loaded as they were
/// stored, which spares a short read the processor's wait for its own stores.
#[inline(always)]
pub(crate) fn next_bytes<const N: usize, R: TryRng + ?Sized>(
    rng: &mut R,
) -> Result<[u8; N], Error<R::Error>> {
    let mut buffer = Scratch::<u8, N>::new();
    let buffer = buffer.zeroed(N);
    read(rng, buffer)?;
    Ok(buffer.first_chunk().copied().unwrap_or([0; N]))
}

/// The next 8 bytes, little-endian.
#[inline(always)]
pub(crate) fn next_word<R: TryRng + ?Sized>(rng: &mut R) -> Result<u64, Error<R::Error>> {
    next_bytes(rng).map(u64::from_le_bytes)
}
