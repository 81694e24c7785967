//! The input of a block cipher in counter mode.

use super::{Backend, native, opaque_top};

/// The compiler writes a shorter batch as halves of blocks, and the cipher's loads wait on them.
const LONG_BATCH: u64 = 32;

/// Writes `stream`, then `first` plus the block's index, into each block, both big-endian.
#[inline(always)]
pub(crate) fn write_counters(backend: Backend, stream: u64, first: u64, blocks: &mut [[u8; 16]]) {
    let len = blocks.len() as u64;
    if !(len >= LONG_BATCH && len.is_power_of_two() && first & (len - 1) == 0) {
        return native::count_up(backend, stream, first, blocks);
    }
    // Nothing carries, so each block is the first with a constant in its last bytes. Inlined into
    // the cipher, that is one operation on a register of whatever size the cipher has. The barrier
    // keeps the compiler from swapping the bytes of every block instead.
    let first = opaque_top(first.to_be());
    for (ahead, block) in (0u64..).zip(blocks) {
        block[..8].copy_from_slice(&stream.to_be_bytes());
        block[8..].copy_from_slice(&(first ^ ahead.to_be()).to_ne_bytes());
    }
}

/// [`write_counters`] for any first block and any number of them.
#[inline(always)]
pub(super) fn count_up(_: Backend, stream: u64, first: u64, blocks: &mut [[u8; 16]]) {
    for (ahead, block) in (0..).zip(blocks) {
        *block = (u128::from(stream) << 64 | u128::from(first.wrapping_add(ahead))).to_be_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::{Backend, write_counters};

    /// A processor's cipher has one length of batch, so the generator's tests reach only that.
    #[test]
    fn batches_of_any_length_count_up_from_any_block() {
        for backend in Backend::available() {
            for len in [0, 1, 2, 8, 30, 64] {
                for first in [0, 1, 192, 240, 255, (1 << 32) - 64, u64::MAX - 63, u64::MAX] {
                    let blocks = &mut [[0; 16]; 64][..len];
                    write_counters(backend, 0x0102, first, blocks);
                    for (ahead, &block) in (0..).zip(&*blocks) {
                        let expected = (0x0102 << 64) + (u128::from(first) + ahead) % (1 << 64);
                        assert_eq!(u128::from_be_bytes(block), expected, "{backend} {len} {first}");
                    }
                }
            }
        }
    }
}
