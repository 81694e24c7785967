//! Any generator behind one type, so that the code that reads it is compiled once.

use rand_core::TryRng;

use crate::error::Error;

/// The caller's generator, with its error set aside.
pub(crate) type Read<'a> = dyn FnMut(&mut [u8]) -> Result<(), Stop> + 'a;

/// The generator failed, or is stuck.
pub(crate) struct Stop;

/// Runs `work` on a generator. A [`Stop`] is the generator's error if it had one, and otherwise
/// [`Error::Stuck`].
#[inline(always)]
pub(crate) fn with_reader<R: TryRng + ?Sized, T>(
    rng: &mut R,
    work: impl FnOnce(&mut Read<'_>) -> Result<T, Stop>,
) -> Result<T, Error<R::Error>> {
    let mut failure = None;
    let result = work(&mut |bytes| {
        rng.try_fill_bytes(bytes).map_err(|cause| {
            failure = Some(cause);
            Stop
        })
    });
    result.map_err(|Stop| failure.map_or(Error::Stuck, Error::Source))
}
