//! Sorting that costs a web page one copy of the algorithm, not one for each list and order.

use std::cmp::Ordering;

/// A stable sort, for lists that are short or seldom sorted.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if cfg!(target_arch = "wasm32") {
        let mut order = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
        for place in 0..items.len() {
            // An item that an earlier swap has moved is found by following it.
            while order[place] < place {
                order[place] = order[order[place]];
            }
            items.swap(place, order[place]);
        }
    } else {
        items.sort_by(compare);
    }
}

/// [`sort_by`] a key.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}
