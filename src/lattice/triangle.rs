//! Cholesky's factor of a secret matrix, and solving with it, in constant time.

use super::buffer::Buffer;
use super::fixed::{Divisor, Fixed, Long, Sum, dot};
use crate::arch::{Scalar, Word};
use crate::ct::{Truth, Wide, is_nonzero};
use crate::error::Error;

/// A lower triangular L. Products are summed exactly and each entry is rounded once, so entry
/// (i, j) of LLᵀ is within (1 + Lⱼⱼ) · 2^-127 of the matrix that was factored, however skewed.
#[derive(Clone)]
pub(super) struct Triangle {
    /// Row after row, each up to its diagonal.
    entries: Buffer<Fixed>,
    pivots: Buffer<Divisor>,
}

const fn row_start(row: usize) -> usize {
    (row * (row + 1)) >> 1
}

impl Triangle {
    /// Factors the symmetric matrix with these entries, which are below 2^124. Also tells whether
    /// it is positive definite, with every pivot above 2^-62; if not, the factor is meaningless.
    pub(super) fn factor(
        dimension: usize,
        entry: &dyn Fn(usize, usize) -> Sum,
    ) -> Result<(Self, Truth), Error> {
        let mut entries = Buffer::<Fixed>::zeroed(row_start(dimension))?;
        let mut pivots = Buffer::<Divisor>::zeroed(dimension)?;
        let mut is_definite = Truth::always(Scalar);
        for i in 0..dimension {
            let (above, row) = entries.split_at_mut(row_start(i));
            for j in 0..i {
                let rest = entry(i, j) - dot(&row[..j], &above[row_start(j)..]);
                let quotient = pivots[j].wide_quotient(rest.moved(-2));
                is_definite = is_definite & is_in_range(quotient);
                row[j] = quotient.moved(0);
            }
            // Each square is taken off in turn, as their sum could wrap in an indefinite matrix.
            let mut rest = entry(i, i);
            for share in &row[..i] {
                rest = rest - share.exact_product(*share);
                is_definite = is_definite & !rest.is_negative();
            }
            row[i] = rest.root();
            is_definite = is_definite & Fixed::bit(66).is_below(row[i]);
            pivots[i] = Divisor::new(row[i]);
        }
        Ok((Self { entries, pivots }, is_definite))
    }

    pub(super) fn dimension(&self) -> usize {
        self.pivots.len()
    }

    /// With its diagonal entry.
    pub(super) fn row(&self, i: usize) -> &[Fixed] {
        &self.entries[row_start(i)..row_start(i + 1)]
    }

    pub(super) fn diagonal(&self) -> impl Iterator<Item = Fixed> {
        (0..self.dimension()).map(|i| self.row(i)[i])
    }

    pub(super) fn pivots(&self) -> &[Divisor] {
        &self.pivots
    }

    /// Solves Lx = y, where y is zero before entry `first`. `x` gets the entries from there on.
    /// Tells whether they are all below 2^62.
    pub(super) fn solve(&self, first: usize, y: &dyn Fn(usize) -> Long, x: &mut [Fixed]) -> Truth {
        let mut fits = Truth::always(Scalar);
        for (known, i) in (first..self.dimension()).enumerate() {
            let rest = y(i) - dot(&x[..known], &self.row(i)[first..]).moved(-2);
            let quotient = self.pivots[i].wide_quotient(rest);
            fits = fits & is_in_range(quotient);
            x[known] = quotient.moved(0);
        }
        fits
    }

    /// Solves zL = `target` from the last entry to the first, and uses `target` up. `choose` gets
    /// each exact entry and returns the one to go on with, which has `M` − 1 fraction limbs.
    pub(super) fn descend<const M: usize>(
        &self,
        target: &mut [Long],
        mut choose: impl FnMut(usize, Fixed) -> Result<Wide<M>, Error>,
    ) -> Result<(), Error> {
        for i in (0..self.dimension()).rev() {
            let z = choose(i, self.pivots[i].quotient(target[i]))?;
            for (rest, &entry) in target[..i].iter_mut().zip(self.row(i)) {
                *rest = *rest - z.times(entry, M - 1);
            }
        }
        Ok(())
    }
}

/// Whether a quotient is from −2^62 to just below 2^62.
#[inline]
fn is_in_range(quotient: Wide<5>) -> Truth {
    let size = quotient.size();
    let excess = Word(size.0[4] | size.0[3] | size.0[2] >> 62);
    !is_nonzero(excess)
}
