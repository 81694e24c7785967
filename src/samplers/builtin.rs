//! The samplers that can be borrowed into a composition: all of them.

use super::*;
use crate::traits::Builtin;

impl Builtin for Alias {}
impl Builtin for BinaryBase {}
impl Builtin for BinaryCdt {}
impl Builtin for Frodo {}
impl Builtin for IsochronousBinary {}
impl Builtin for Karney {}
impl Builtin for PreciseAlias {}
impl Builtin for SunCdt {}
impl<B> Builtin for MicciancioWalter<B> {}
impl<B, X, E> Builtin for Expanded<B, X, E> {}
impl<E> Builtin for Cosac<E> {}
impl<E> Builtin for OffCenterRejection<E> {}
impl<E> Builtin for Rejection<E> {}
impl<E> Builtin for SunCosac<E> {}
impl<S> Builtin for Cdt<S> {}
impl<S> Builtin for InverseCdf<S> {}
impl<S> Builtin for KnuthYao<S> {}
impl<S> Builtin for SearchCdt<S> {}
impl<S> Builtin for Ziggurat<S> {}
impl<S, const N: usize> Builtin for Batched<S, N> {}
impl<S, const N: usize> Builtin for Shuffled<S, N> {}
