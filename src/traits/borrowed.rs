//! The crate's own samplers by reference, so that compositions can share one table.

use rand_core::TryRng;

use super::{BaseSampler, ConstantTime, HidesCenter, HidesWidth, RecordSampler};
use crate::error::Error;
use crate::law::Law;

/// A sampler of this crate. Covering every `&S` would collide with a user's own implementations
/// for references.
#[diagnostic::on_unimplemented(
    message = "only this crate's samplers are samplers by reference, and `{Self}` is not one",
    note = "pass it by value, or implement the trait for `&{Self}` too"
)]
pub trait Builtin {}

/// One of this crate's samplers has the same stream when it is borrowed.
impl<S: BaseSampler + Builtin> BaseSampler for &S {
    fn law(&self) -> &Law {
        S::law(self)
    }

    #[inline]
    fn draw<R: TryRng + ?Sized>(&self, rng: &mut R) -> Result<i128, Error<R::Error>> {
        S::draw(self, rng)
    }

    #[inline(always)]
    fn layout(&self) -> Option<impl RecordSampler> {
        S::layout(self)
    }
}

impl<S: ConstantTime + Builtin> ConstantTime for &S {}
impl<S: HidesCenter + Builtin> HidesCenter for &S {}
impl<S: HidesWidth + Builtin> HidesWidth for &S {}
