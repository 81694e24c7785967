//! Comparisons, carries and products.

use super::Truth;
use crate::arch::secret::mul64;
use crate::arch::{Word, Words, opaque, opaque_top};

/// What follows from [`Words`], on every back end.
pub(crate) trait Arithmetic: Words {
    /// Whether the top bit is set.
    #[inline(always)]
    fn sign(self) -> Truth<Self> {
        Truth(self)
    }

    /// Whether the bit at this public place is set.
    #[inline(always)]
    fn bit(self, place: u32) -> Truth<Self> {
        Truth(self << (63 - place))
    }

    /// self < other, if they are less than 2^63 apart.
    #[inline(always)]
    fn is_below(self, other: Self) -> Truth<Self> {
        Truth(self - other)
    }

    /// self < other, for any two words.
    #[inline(always)]
    fn borrows(self, other: Self) -> Truth<Self> {
        Truth(!self & other | !(self ^ other) & (self - other))
    }

    /// Whether self + other reaches 2^64.
    #[inline(always)]
    fn carries(self, other: Self) -> Truth<Self> {
        Truth(self & other | (self | other) & !(self + other))
    }

    #[inline(always)]
    fn negate_if(self, truth: Truth<Self>) -> Self {
        let mask = truth.mask();
        mask.increment(mask.flip(self))
    }

    /// self · other / 2^64, less than 3 too small: the product of the low halves is left out.
    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        let (high, other_high) = (self >> 32, other >> 32);
        high.mul32(other_high) + (high.mul32(other) >> 32) + (self.mul32(other_high) >> 32)
    }

    /// self²/2^64, less than 2 too small.
    #[inline(always)]
    fn square_high(self) -> Self {
        let high = self >> 32;
        high.mul32(high) + (high.mul32(self) >> 31)
    }
}

impl<W: Words> Arithmetic for W {}

/// Hides the range of a value. Knowing it, the compiler would turn the sign of a difference back
/// into a comparison, which 32-bit cores branch on.
#[inline(always)]
pub(crate) fn opaque_range(value: Word) -> Word {
    Word(opaque_top(value.0))
}

#[inline(always)]
pub(crate) fn is_nonzero(value: Word) -> Truth {
    if cfg!(target_pointer_width = "64") {
        return Truth(value | opaque_range(Word(0) - value));
    }
    // Folded to one register first: small cores branch on the borrow of a longer negation.
    let folded = opaque((value.0 as u32 | (value.0 >> 32) as u32) as usize);
    Truth(Word(opaque(folded | opaque(folded.wrapping_neg())) as u64) << 32)
}

/// `a − b`, or zero if that is negative. Both are below 2^63.
#[inline(always)]
pub(crate) fn excess(a: Word, b: Word) -> Word {
    let difference = opaque_range(a - b);
    (!difference.sign().mask()).keep(difference)
}

/// A product over 2^63, rounded down.
#[inline(always)]
pub(crate) fn q63_product(a: Word, b: Word) -> Word {
    let (high, low) = mul64(a.0, b.0);
    Word(high << 1 | low >> 63)
}

/// The smaller of two values below 2^63.
#[inline(always)]
pub(crate) fn at_most(value: Word, limit: u64) -> Word {
    value - excess(value, Word(limit))
}

/// The product modulo 2^64.
#[inline(always)]
pub(crate) fn low_product(a: Word, b: Word) -> Word {
    Word(mul64(a.0, b.0).1)
}

/// ⌊a · b / 2^64⌋.
#[inline(always)]
pub(crate) fn high_product(a: Word, b: Word) -> Word {
    Word(mul64(a.0, b.0).0)
}

/// `offset` plus the number with these words, wrapping.
#[inline(always)]
pub(crate) fn offset_by(offset: i128, low: u64, high: u64) -> i128 {
    if cfg!(target_pointer_width = "64") {
        return offset.wrapping_add(i128::from(high) << 64 | i128::from(low));
    }
    // Some 32-bit cores branch on the carries of a 128-bit sum.
    let (a, b) = (Word(offset as u64), Word(low));
    let high = a.carries(b).mask().increment(Word((offset >> 64) as u64) + Word(high));
    i128::from(high.0) << 64 | i128::from((a + b).0)
}
