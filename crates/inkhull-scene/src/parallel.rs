//! Work on all cores where the `parallel` feature is on, and on the calling thread otherwise.

use std::ops::Range;

/// Calls `work` in a function of its own.
///
/// A browser starts wasm with a quick compiler, and takes up optimised code only at a function's next call. So a long
/// loop that is entered once runs several times slower than one that is entered for each batch.
#[inline(never)]
pub(crate) fn apart<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Applies `work` to each item, keeping the order.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.par_iter().map(work).collect();
    }
    items.iter().map(|item| apart(|| work(item))).collect()
}

/// As [`map`], but gives the error of the earliest item that fails.
pub(crate) fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R, E> + Sync + Send,
) -> Result<Vec<R>, E> {
    map(items, work).into_iter().collect()
}

/// Cuts `0..count` into ranges that are each worth handing to a thread, for cheap work on each index.
pub(crate) fn batches(count: usize) -> Vec<Range<usize>> {
    const BATCH: usize = 512;
    (0..count).step_by(BATCH).map(|start| start..count.min(start + BATCH)).collect()
}

/// Gives `work` each of the [`batches`] in order, [`apart`], on the calling thread.
pub(crate) fn in_turn(count: usize, mut work: impl FnMut(Range<usize>)) {
    for batch in batches(count) {
        apart(|| work(batch));
    }
}

/// The values of `make` for `0..count`.
pub(crate) fn tabulate<R: Send>(count: usize, make: impl Fn(usize) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if count > 16384 {
        use rayon::prelude::*;
        return (0..count).into_par_iter().with_min_len(8192).map(make).collect();
    }
    let mut values = Vec::with_capacity(count);
    in_turn(count, |batch| values.extend(batch.map(&make)));
    values
}
