//! Bounds on floats for hot loops. In wasm, `f32::min` and `f32::max` are calls into a library.

/// Both give the bound in place of NaN.
pub(crate) trait Bounded {
    fn at_most(self, bound: Self) -> Self;
    fn at_least(self, bound: Self) -> Self;
}

impl Bounded for f32 {
    #[inline]
    fn at_most(self, bound: Self) -> Self {
        if self < bound { self } else { bound }
    }

    #[inline]
    fn at_least(self, bound: Self) -> Self {
        if self > bound { self } else { bound }
    }
}
