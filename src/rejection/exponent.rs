//! From an exact integer n to the probability exp(−n/2σ²), by way of a binary exponent.
//!
//! Exponents are in Q.64, and probabilities in Q1.127.

use super::Exact;
use crate::arch::{Word, Words};
use crate::ct::{Arithmetic, Wide, high_product, low_product, opaque_range};
use crate::math::Float;

/// Beyond this size an exponent saturates, whatever log₂ M from 0 to 64 is added to it.
const SATURATED: Float = Float::int(256);

/// The public factor log₂ e / 2σ².
#[derive(Clone, Copy)]
pub(super) struct Halvings {
    /// In Q64.192, lowest word first. It stops at [`SATURATED`], as n = 1 then saturates too.
    factor: [u64; 4],
    /// An n that saturates.
    limit: u128,
}

impl Halvings {
    /// For σ up to 2^59, which keeps the limit below 2^127.
    pub(super) const fn new(variance: Float) -> Self {
        let factor = Float::LOG2_E.div(variance.scaled(1));
        let factor = if factor.lt(SATURATED) { factor } else { SATURATED };
        let high = factor.to_fixed(64);
        let low = factor.sub(Float::new(high, -64)).to_fixed(192);
        Self {
            factor: [low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64],
            limit: SATURATED.div(factor).to_fixed(0) + 1,
        }
    }

    /// n · log₂ e / 2σ², with a size that is less than 4 units too small. If that size would
    /// pass 256, it is some size from 256 to 512.
    pub(super) fn of(&self, n: Exact) -> Exact {
        let size = n.abs();
        let Wide([n0, n1, _]) = size - (size - Exact::from_u128(self.limit)).at_least_zero();
        let (n0, n1) = (Word(n0), Word(n1));
        let [f0, f1, f2, f3] = self.factor.map(Word);
        let product = Exact::from_word(low_product(n0, f3) + low_product(n1, f2)).moved::<3>(1)
            + Exact::from_product(n0, f2)
            + Exact::from_product(n1, f1)
            + Exact::from_word(high_product(n0, f1))
            + Exact::from_word(high_product(n1, f0));
        product.negate_if(n.is_negative())
    }
}

/// (ln 2)^i / i! in Q1.63. The first term left out is below 2^-66.
const SERIES: [u64; 19] = {
    let (mut table, mut term, mut degree) = ([0; 19], Float::ONE, 0);
    while degree < table.len() {
        table[degree] = term.to_fixed(63) as u64;
        degree += 1;
        term = term.mul(Float::LN_2).div(Float::int(degree as u128));
    }
    table
};

/// 2^−`exponent`, for an exponent from 0 to 2^10. It is exactly 1 at 0, and 0 from 128 on. Before
/// it is rounded down, its relative error is below 39 · 2^-63: each term is off by less than 2^-63.
pub(super) fn power_of_a_half(exponent: Exact) -> Exact {
    let (fraction, whole) = (Word(exponent.0[0]), Word(exponent.0[1]));
    let mut power = Word(0);
    for &coefficient in SERIES.iter().rev() {
        power = Word(coefficient) - high_product(power, fraction);
    }
    let count = whole & Word(63);
    let (high, low) = (power.shr_each(count), (power << 1).shl_each(count ^ Word(63)));
    let in_high_word = opaque_range(whole).is_below(Word(64)).mask();
    let is_visible = opaque_range(whole).is_below(Word(128)).mask();
    Wide([in_high_word.select(low, high).0, in_high_word.keep(high).0, 0]).kept(is_visible)
}
