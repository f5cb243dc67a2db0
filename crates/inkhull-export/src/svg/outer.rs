//! Where several groups are drawn, parts the edge of each into what shows and what the others cover.

use glam::DVec2;

use super::path;
use super::visibility::Surfaces;

const STEP_PX: f64 = 1.0;
/// More than a simplified loop strays.
const INSET_PX: f64 = 0.1;
/// A surface this near in front lies on the group, and leaves it its line.
const CLEARANCE_PX: f64 = 1.5;
/// A shorter run is a graze, and joins the one before it.
const MIN_RUN_STEPS: usize = 3;

/// The runs that show, and those that are covered. A loop that is all one or the other stays a loop.
pub(super) fn split(loops: &[Vec<DVec2>], group: usize, surfaces: &Surfaces) -> [Vec<Vec<DVec2>>; 2] {
    let mut runs = [Vec::new(), Vec::new()];
    for corners in loops {
        let (mut steps, mut is_covered) = (Vec::new(), false);
        for &[start, end] in corners.array_windows() {
            let (direction, length_px) = (end - start).normalize_and_length();
            let count = (length_px / STEP_PX).ceil();
            for step in (0..count as u32).map(f64::from) {
                let inside = start.lerp(end, (step + 0.5) / count) + direction.perp() * INSET_PX;
                is_covered = surfaces.is_covered(inside, group, CLEARANCE_PX).unwrap_or(is_covered);
                steps.push((start.lerp(end, step / count), is_covered));
            }
        }
        let first_change = steps.iter().position(|step| step.1 != is_covered);
        steps.rotate_left(first_change.unwrap_or(0));
        let mut own: Vec<(Vec<DVec2>, bool)> = Vec::new();
        for alike in steps.chunk_by(|a, b| a.1 == b.1) {
            let points = alike.iter().map(|step| step.0);
            match own.last_mut() {
                Some((run, is_covered)) if alike.len() < MIN_RUN_STEPS || *is_covered == alike[0].1 => {
                    run.extend(points)
                }
                _ => own.push((points.collect(), alike[0].1)),
            }
        }
        let ends: Vec<DVec2> = own.iter().cycle().skip(1).take(own.len()).map(|(run, _)| run[0]).collect();
        for ((mut run, is_covered), end) in own.into_iter().zip(ends) {
            run.push(end);
            runs[usize::from(is_covered)].push(path::simplified(&run, path::STRAY_PX / 4.0));
        }
    }
    runs
}
