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

/// The value that would be at `rank` if they were sorted.
pub(crate) fn nth_smallest(values: &[f32], rank: usize) -> f32 {
    // Flipping the sign bit, and the rest of a negative number, orders floats as integers.
    let ordered = |value: &f32| value.to_bits() ^ if value.is_sign_negative() { u32::MAX } else { 1 << 31 };
    let mut order: Vec<u64> = values.iter().zip(0..).map(|(value, at)| u64::from(ordered(value)) << 32 | at).collect();
    order.sort_unstable();
    values[order[rank] as u32 as usize]
}

/// A merge sort, which is far less code than the standard one.
#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    let mut run = if (1..count).all(|at| compare(at - 1, at).is_le()) { count } else { 1 };
    while run < count {
        for (pair, merged) in order.clone().chunks(2 * run).zip(order.chunks_mut(2 * run)) {
            let (mut left, mut right) = (0, run);
            for slot in merged {
                let is_left = right >= pair.len() || (left < run && compare(pair[left], pair[right]).is_le());
                let next = if is_left { &mut left } else { &mut right };
                *slot = pair[*next];
                *next += 1;
            }
        }
        run *= 2;
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_standard_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 1..70 {
            let values: Vec<f32> = (0..count).map(|_| random.i8(-9..9).into()).collect();
            let compare = |a: usize, b: usize| values[a].total_cmp(&values[b]);
            let mut expected: Vec<usize> = (0..count).collect();
            expected.sort_by(|&a, &b| compare(a, b));
            assert_eq!(sorted_indices(count, &compare), expected);
            assert_eq!(nth_smallest(&values, count / 3), values[expected[count / 3]]);
        }
    }
}
