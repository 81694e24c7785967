//! Many trials at a time, on a vector back end.
//!
//! Each batch takes three passes over buffers that stay in the first-level cache: the generator
//! writes records, the sampler's kernel turns them into samples, and [`Convert`] writes those out.
//! The loop around them knows none of the three types, so it is compiled once, in this crate, and
//! a kernel once for each sampler.

mod evaluate;

use rand_core::TryRng;

pub(crate) use self::evaluate::Batch;
use self::evaluate::{Input, Room};
use super::{Read, Stop, with_reader};
use crate::arch::{
    Backend, BatchBuffer, HAS_VECTORS, Kernel, Lanes, MARGIN, MAX_LANES, as_unsigned,
};
use crate::error::Error;
use crate::int::{Int, Slots};
use crate::traits::{Layout, RecordSampler, Span};

/// Frozen: the most records in one read, and the most bytes.
const BATCH_RECORDS: usize = 640;
const BATCH_BYTES: usize = MAX_LANES * Layout::MAX_LEN;
/// Frozen. With fewer samples left to make, a mostly empty block costs more than single trials.
const FEWEST_RECORDS: usize = 4;
const CACHE_LINE: usize = 64;

/// Accepted samples on their way to the output. Only the buffers of the layout's span are used.
struct Staged<'a> {
    bytes: &'a mut [i8],
    low: &'a mut [u64],
    high: &'a mut [u64],
}

/// Whether [`fill`] is the way to fill this slice.
#[inline(always)]
pub(crate) fn is_batched<T>(backend: Backend, out: &[T]) -> bool {
    HAS_VECTORS && backend != Backend::SCALAR && out.len() >= FEWEST_RECORDS
}

/// Fills `out`. After an error it may hold samples.
#[inline]
pub(crate) fn fill<T: Int, R: TryRng + ?Sized>(
    sampler: impl RecordSampler,
    backend: Backend,
    rng: &mut R,
    out: &mut [T],
) -> Result<(), Error<R::Error>> {
    let evaluate = &|batch: &mut Batch<'_>| sampler.evaluate(batch);
    with_reader(rng, |read| {
        fill_erased(&sampler.fields(), evaluate, backend, read, out.len(), T::slots(out))
    })
}

/// `evaluate` gives `None` if the generator is stuck.
#[inline(never)]
fn fill_erased(
    layout: &Layout,
    evaluate: &dyn Fn(&mut Batch<'_>) -> Option<usize>,
    mut backend: Backend,
    read: &mut Read<'_>,
    len: usize,
    mut out: Slots<'_>,
) -> Result<(), Stop> {
    let stride = layout.stride();
    // Public operands: the number of records that fit the buffer.
    let fitting = BATCH_BYTES / MAX_LANES / stride.max(1) * MAX_LANES;
    let capacity = len.next_multiple_of(MAX_LANES).min(fitting).min(BATCH_RECORDS);

    let mut records = BatchBuffer::<{ BATCH_BYTES / 8 + MAX_LANES }>::new(backend);
    let records = records.zeroed_bytes(CACHE_LINE + capacity * stride + MARGIN);
    let records = &mut records[CACHE_LINE - MARGIN..];
    let mut bytes = BatchBuffer::<{ 2 * MAX_LANES }>::new(backend);
    let mut low = BatchBuffer::<BATCH_RECORDS>::new(backend);
    let mut high = BatchBuffer::<BATCH_RECORDS>::new(backend);
    let staged = Staged {
        bytes: bytes.zeroed_signed_bytes(if layout.span == Span::Byte { capacity } else { 0 }),
        low: low.zeroed(if layout.span == Span::Byte { 0 } else { capacity }),
        high: high.zeroed(if layout.span == Span::TwoWords { capacity } else { 0 }),
    };

    let (mut done, rejections) = (0, &mut 0);
    while done < len {
        let mut count = capacity.min(len - done);
        if count < FEWEST_RECORDS {
            backend = Backend::SCALAR;
            count = count.min(if layout.is_read_in_pairs() { 2 } else { 1 });
        } else if layout.rejects && count > MAX_LANES {
            // If another round follows anyway, keep this one to whole blocks.
            count -= count % MAX_LANES;
        }
        read(&mut records[MARGIN..][..count * stride])?;
        let input = Input { records, count, rejections };
        done += match &mut out {
            // Words need no converting, and storing them overlaps with the kernel's work.
            Slots::I64(words)
                if layout.span != Span::TwoWords && count.is_multiple_of(MAX_LANES) =>
            {
                let (low, offset) = (as_unsigned(&mut words[done..]), layout.offset as u64);
                evaluate(&mut Batch {
                    backend,
                    input,
                    room: Room::Words { low, high: &mut [], offset },
                })
                .ok_or(Stop)?
            }
            out => {
                let room = match layout.span {
                    Span::Byte => Room::Bytes(staged.bytes),
                    _ => Room::Words { low: staged.low, high: staged.high, offset: 0 },
                };
                let made = evaluate(&mut Batch { backend, input, room }).ok_or(Stop)?;
                backend.run(Convert { layout, staged: &staged, out, places: done..done + made });
                made
            }
        };
    }
    Ok(())
}

/// Adds the offset and changes the type, in loops that the compiler vectorizes.
struct Convert<'a, 'b> {
    layout: &'a Layout,
    staged: &'a Staged<'a>,
    out: &'a mut Slots<'b>,
    places: core::ops::Range<usize>,
}

impl Kernel for Convert<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _lanes: L) {
        let Self { layout, staged, out, places } = self;
        match out {
            Slots::I8(out) => staged.write(*layout, &mut out[places]),
            Slots::I16(out) => staged.write(*layout, &mut out[places]),
            Slots::I32(out) => staged.write(*layout, &mut out[places]),
            Slots::I64(out) => staged.write(*layout, &mut out[places]),
            Slots::I128(out) => staged.write(*layout, &mut out[places]),
        }
    }
}

impl Staged<'_> {
    #[inline(always)]
    fn write<T: Int>(&self, layout: Layout, out: &mut [T]) {
        match layout.span {
            Span::Byte => {
                for (slot, &byte) in out.iter_mut().zip(&*self.bytes) {
                    // The compiler does not always narrow a 128-bit sum, and then cannot vectorize it.
                    *slot = T::truncate(match size_of::<T>() {
                        16 => layout.offset.wrapping_add(byte.into()),
                        _ => (layout.offset as i64).wrapping_add(byte.into()).into(),
                    });
                }
            }
            Span::Word => {
                for (slot, &low) in out.iter_mut().zip(&*self.low) {
                    *slot = T::truncate(layout.value(low, 0));
                }
            }
            Span::TwoWords => {
                for ((slot, &low), &high) in out.iter_mut().zip(&*self.low).zip(&*self.high) {
                    *slot = T::truncate(layout.value(low, high));
                }
            }
        }
    }
}
