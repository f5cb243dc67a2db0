//! Parts of a line, as shares of its length from 0 to 1.

pub(super) type Span = [f64; 2];

pub(super) const WHOLE: Span = [0.0, 1.0];

/// Spans in order, none touching another.
#[derive(Default)]
pub(super) struct Spans(pub Vec<Span>);

impl Spans {
    pub fn add(&mut self, [mut start, mut end]: Span) {
        let first = self.0.partition_point(|span| span[1] < start);
        let after = self.0.partition_point(|span| span[0] <= end);
        if first < after {
            (start, end) = (start.min(self.0[first][0]), end.max(self.0[after - 1][1]));
        }
        self.0.splice(first..after, [[start, end]]);
    }

    pub fn is_whole(&self) -> bool {
        self.0 == [WHOLE]
    }

    /// The rest of the line, but for cracks up to `min_share` of it. If there are no spans, all of it.
    pub fn gaps(&self, min_share: f64) -> impl Iterator<Item = Span> {
        let starts = [0.0].into_iter().chain(self.0.iter().map(|span| span[1]));
        let ends = self.0.iter().map(|span| span[0]).chain([1.0]);
        starts.zip(ends).map(Span::from).filter(move |&gap| gap[1] - gap[0] > min_share || gap == WHOLE)
    }
}

/// The part of `span` where a measure is not negative, given its values at the two ends of the whole line.
pub(super) fn where_positive([start, end]: Span, [first, last]: [f64; 2]) -> Option<Span> {
    let zero = first / (first - last);
    let span = match [first >= 0.0, last >= 0.0] {
        [true, true] => [start, end],
        [true, false] => [start, end.min(zero)],
        [false, true] => [start.max(zero), end],
        [false, false] => return None,
    };
    (span[0] < span[1]).then_some(span)
}
