//! The 2 × 2 matrix TT* at one root of xⁿ + 1, summed exactly.

use super::fourier::Complex;
use crate::lattice::fixed::{Fixed, Sum};

#[derive(Clone, Copy, Default)]
pub(super) struct Gram {
    first: Sum,
    second: Sum,
    cross: [Sum; 2],
}

impl Gram {
    pub(super) fn add_column(&mut self, e: Complex, r: Complex) {
        let inner = |a: Complex, b: Complex| a.re.exact_product(b.re) + a.im.exact_product(b.im);
        self.first = self.first + inner(e, e);
        self.second = self.second + inner(r, r);
        let turned = Complex { re: e.im, im: -e.re };
        self.cross = [self.cross[0] + inner(e, r), self.cross[1] + inner(turned, r)];
    }

    /// The diagonal and the entry above it, if they are below 2^62.
    pub(super) fn narrowed(&self) -> (Fixed, Fixed, Complex) {
        let [re, im] = self.cross.map(|part| part.moved(-2));
        (self.first.moved(-2), self.second.moved(-2), Complex { re, im })
    }

    /// The larger eigenvalue, or at least 2^60 if it is so large.
    pub(super) fn largest(&self) -> Fixed {
        let (first, second, cross) = self.narrowed();
        let gap = (first - second).halved(1);
        let squares = [gap, cross.re, cross.im].map(|part| part.exact_product(part));
        let value = (first + second).halved(1) + (squares[0] + squares[1] + squares[2]).root();
        let is_huge = !(self.first + self.second).is_below(Sum::bit(256 + 61)).mask();
        value.kept(!is_huge) + Fixed::from_int(1 << 60).kept(is_huge)
    }
}
