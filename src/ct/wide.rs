//! Signed integers of several words, in constant time.

use core::ops::{Add, Neg, Sub};

use super::{Arithmetic, Mask, Truth};
use crate::arch::Word;
use crate::arch::secret::mul64;

/// A two's complement integer of `N` limbs, the lowest first. Arithmetic wraps.
#[derive(Clone, Copy)]
pub(crate) struct Wide<const N: usize>(pub(crate) [u64; N]);

/// The most limbs of a product.
const PRODUCT_LIMBS: usize = 9;

/// These add with a carry flag. Other cores compare to find a carry, and may branch on that.
const HAS_CARRY: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// The low word of `a` + `b` + `carry`, and the next carry.
#[inline(always)]
fn add_carrying(a: u64, b: u64, carry: u64) -> (u64, u64) {
    if HAS_CARRY {
        let sum = u128::from(a).wrapping_add(b.into()).wrapping_add(carry.into());
        return (sum as u64, (sum >> 64) as u64);
    }
    let (a, b, carry) = (Word(a), Word(b), Word(carry));
    ((a + b + carry).0, (a.carries(b).count() + (a + b).carries(carry).count()).0)
}

impl<const N: usize> Wide<N> {
    pub(crate) const ZERO: Self = Self([0; N]);

    /// 2^`exponent` units.
    #[inline(always)]
    pub(crate) const fn bit(exponent: usize) -> Self {
        let mut limbs = [0; N];
        limbs[exponent / 64] = 1 << (exponent % 64);
        Self(limbs)
    }

    /// For an `N` of 2 or more. With just 2 limbs, the top bit is a sign.
    #[inline(always)]
    pub(crate) const fn from_u128(value: u128) -> Self {
        let mut limbs = [0; N];
        (limbs[0], limbs[1]) = (value as u64, (value >> 64) as u64);
        Self(limbs)
    }

    #[inline(always)]
    pub(crate) fn from_i128(value: i128) -> Self {
        Wide::<2>::from_u128(value as u128).moved(0)
    }

    #[inline(always)]
    pub(crate) fn from_word(value: Word) -> Self {
        Self::from_u128(value.0.into())
    }

    /// The whole product of two unsigned words.
    #[inline(always)]
    pub(crate) fn from_product(a: Word, b: Word) -> Self {
        let (high, low) = mul64(a.0, b.0);
        Self::from_u128(u128::from(high) << 64 | u128::from(low))
    }

    #[inline(always)]
    pub(crate) fn is_negative(self) -> Truth {
        Word(self.0[N - 1]).sign()
    }

    /// For numbers whose difference does not wrap.
    #[inline(always)]
    pub(crate) fn is_below(self, other: Self) -> Truth {
        (self - other).is_negative()
    }

    /// This where `mask` is set, and otherwise zero.
    #[inline(always)]
    pub(crate) fn kept(mut self, mask: Mask) -> Self {
        for i in 0..N {
            self.0[i] = mask.keep(Word(self.0[i])).0;
        }
        self
    }

    pub(crate) fn max(self, other: Self) -> Self {
        self + (other - self).kept(self.is_below(other).mask())
    }

    pub(crate) fn min(self, other: Self) -> Self {
        self + other - self.max(other)
    }

    /// This, or zero if it is negative.
    #[inline(always)]
    pub(crate) fn at_least_zero(self) -> Self {
        self.kept(!self.is_negative().mask())
    }

    #[inline(always)]
    fn flipped(mut self, mask: Mask) -> Self {
        for i in 0..N {
            self.0[i] = mask.flip(Word(self.0[i])).0;
        }
        self
    }

    #[inline(always)]
    pub(crate) fn negate_if(self, truth: Truth) -> Self {
        let mask = truth.mask();
        self.flipped(mask) + Self::from_word(mask.keep(Word(1)))
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        self.negate_if(self.is_negative())
    }

    /// The size, or one unit less for a negative number.
    #[inline(always)]
    pub(crate) fn size(self) -> Self {
        self.flipped(self.is_negative().mask())
    }

    /// This times 2^(64 · `places`), rounded down, in `M` limbs.
    #[inline(always)]
    pub(crate) fn moved<const M: usize>(self, places: isize) -> Wide<M> {
        let extension = self.is_negative().mask().keep(Word(u64::MAX)).0;
        let mut limbs = [0; M];
        for (i, limb) in limbs.iter_mut().enumerate() {
            if let Ok(source) = usize::try_from(i as isize - places) {
                *limb = if source < N { self.0[source] } else { extension };
            }
        }
        Wide(limbs)
    }

    /// This over 2^`bits`, rounded down, for a public `bits` from 1 to 63.
    #[inline(always)]
    pub(crate) fn halved(mut self, bits: u32) -> Self {
        for i in 0..N - 1 {
            self.0[i] = self.0[i].wrapping_shr(bits) | self.0[i + 1].wrapping_shl(64 - bits);
        }
        self.0[N - 1] = (self.0[N - 1] as i64).wrapping_shr(bits) as u64;
        self
    }

    /// The product without its lowest `dropped` limbs, in `OUT` limbs.
    #[inline(always)]
    pub(crate) fn times<const M: usize, const OUT: usize>(
        self,
        other: Wide<M>,
        dropped: usize,
    ) -> Wide<OUT> {
        debug_assert!(dropped + OUT <= N + M && N + M <= PRODUCT_LIMBS);
        let mut product = [0; PRODUCT_LIMBS];
        for i in 0..N {
            let mut carry = 0;
            for j in 0..M {
                let (high, low) = mul64(self.0[i], other.0[j]);
                let (sum, overflow) = add_carrying(low, product[i + j], carry);
                (product[i + j], carry) = (sum, high.wrapping_add(overflow));
            }
            product[i + M] = carry;
        }
        // Read without its sign, a negative factor is 2^(64 · its length) too large.
        subtract_at(&mut product, N, other.kept(self.is_negative().mask()));
        subtract_at(&mut product, M, self.kept(other.is_negative().mask()));
        let mut limbs = [0; OUT];
        limbs.copy_from_slice(&product[dropped..dropped + OUT]);
        Wide(limbs)
    }
}

#[inline(always)]
fn subtract_at<const N: usize>(product: &mut [u64; PRODUCT_LIMBS], place: usize, term: Wide<N>) {
    let mut carry = 1;
    for i in 0..N {
        (product[place + i], carry) = add_carrying(product[place + i], !term.0[i], carry);
    }
}

impl<const N: usize> Default for Wide<N> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const N: usize> zeroize::DefaultIsZeroes for Wide<N> {}

impl<const N: usize> Add for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        let mut carry = 0;
        for i in 0..N {
            (self.0[i], carry) = add_carrying(self.0[i], other.0[i], carry);
        }
        self
    }
}

impl<const N: usize> Sub for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        let mut carry = 1;
        for i in 0..N {
            (self.0[i], carry) = add_carrying(self.0[i], !other.0[i], carry);
        }
        self
    }
}

impl<const N: usize> Neg for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
