//! Links lines end to end on the screen, the straightest joins first.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::index::Index;

/// Bounds the choice where very many lines meet.
const MAX_CHOICES: usize = 12;
/// A line's heading at its end is taken over this length, since single edges may be far shorter than a pixel.
const HEADING_PX: f64 = 1.5;

pub(super) struct Line {
    /// Two or more. A loop ends with its first.
    pub points: Vec<DVec3>,
    /// Whether any of it is a hard edge, and so is meant however short it is.
    pub is_hard: bool,
}

impl Line {
    /// The start or the end, and the direction in which the line would go on there.
    fn end(&self, side: usize) -> (DVec2, DVec2) {
        let last = self.points.len() - 1;
        let point = |step: usize| self.points[if side == 0 { step } else { last - step }].xy();
        let behind = (1..last).map(point).find(|behind| behind.distance(point(0)) >= HEADING_PX);
        (point(0), (point(0) - behind.unwrap_or(point(last))).normalize_or_zero())
    }
}

/// Joins ends that are within `gap_px`. If `is_directed`, no line is turned round.
pub(super) fn link(lines: Vec<Line>, gap_px: f64, is_directed: bool) -> Vec<Line> {
    let partners = match_ends(&lines, gap_px, is_directed);
    let mut unused: Vec<Option<Line>> = lines.into_iter().map(Some).collect();
    // Free starts first, so that lines keep their direction; then free ends; what is left are loops.
    let (starts, ends) = ((0..partners.len()).step_by(2), (1..partners.len()).step_by(2));
    let firsts = starts.clone().chain(ends).filter(|&end| partners[end].is_none()).chain(starts);

    let mut linked = Vec::new();
    for first in firsts {
        let mut whole = Line { points: Vec::new(), is_hard: false };
        let mut entry = Some(first);
        while let Some((end, mut line)) = entry.and_then(|end| Some((end, unused[end / 2].take()?))) {
            if end % 2 == 1 {
                line.points.reverse();
            }
            whole.points.append(&mut line.points);
            whole.is_hard |= line.is_hard;
            entry = partners[end ^ 1];
        }
        if let Some(&start) = whole.points.first() {
            whole.points.extend(entry.map(|_| start));
            linked.push(whole);
        }
    }
    linked
}

/// For the start and the end of each line in turn, the one that it is joined to.
fn match_ends(lines: &[Line], gap_px: f64, is_directed: bool) -> Vec<Option<usize>> {
    let ends: Vec<_> = lines.iter().flat_map(|line| [line.end(0), line.end(1)]).collect();
    let index = Index::new(ends.iter().map(|&(point, _)| [point]));
    let mut joins = Vec::new();
    for (end, &(point, heading)) in ends.iter().enumerate() {
        for other in index.near([point], gap_px).take(MAX_CHOICES).filter(|&other| other > end) {
            let (distance_px, cosine) = (point.distance(ends[other].0), -heading.dot(ends[other].1));
            let bites_its_tail = other == end ^ 1 && cosine < -0.99;
            if distance_px <= gap_px && !bites_its_tail && !(is_directed && end % 2 == other % 2) {
                joins.push((distance_px / gap_px - cosine, end, other));
            }
        }
    }
    joins.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut partners = vec![None; ends.len()];
    for (_, end, other) in joins {
        if partners[end].is_none() && partners[other].is_none() {
            (partners[end], partners[other]) = (Some(other), Some(end));
        }
    }
    partners
}
