//! Reads the numbers that JavaScript has written in a row.

use inkhull_core::glam::DMat4;

pub(crate) struct Stream<'a>(pub &'a [f64]);

impl<'a> Stream<'a> {
    #[inline(never)]
    pub fn take(&mut self, count: usize) -> &'a [f64] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    pub fn number(&mut self) -> f64 {
        self.take(1)[0]
    }

    pub fn whole(&mut self) -> u32 {
        self.number() as u32
    }

    /// A handle, or -1 for none.
    pub fn handle(&mut self) -> Option<u32> {
        let number = self.number();
        (number >= 0.0).then_some(number as u32)
    }

    /// In column-major order.
    #[inline(never)]
    pub fn matrix(&mut self) -> DMat4 {
        DMat4::from_cols_slice(self.take(16))
    }

    /// A count, and then that many runs of `size` numbers.
    pub fn list(&mut self, size: usize) -> &'a [f64] {
        let count = self.whole() as usize;
        self.take(count * size)
    }
}
