//! Takes points to the screen, and cuts faces and edges to what the camera can see.

use glam::{DMat4, DVec2, DVec3, DVec4};
use inkhull_scene::{Bounds, Camera};

pub(super) struct Lens {
    /// Gives x, y and nearness, each times w, and w. Nearness is 1 / distance, or if orthographic view z in pixels.
    pub screen_from_world: DMat4,
    /// A point, or if orthographic the direction towards the viewer.
    pub eye: DVec4,
    /// Pixels for one unit: at distance 1, in perspective.
    focal_px: f64,
    /// What is seen is on their positive sides.
    planes: [DVec4; 5],
}

impl Lens {
    /// The sides are cut far enough outside the picture that no line of `width_px` along the cut shows.
    pub fn new(camera: &Camera, size_px: DVec2, bounds: &Bounds, width_px: f64) -> Option<Self> {
        let clip_from_view = camera.clip_from_view(size_px.x / size_px.y, bounds, 0.0);
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_view.row(row));
        let half_px = size_px / 2.0;
        let focal_px = y.y * half_px.y;
        let nearness = if camera.is_orthographic { DVec4::Z * focal_px } else { DVec4::W };
        let view_rows = DMat4::from_cols((x + w) * half_px.x, (y + w) * half_px.y, nearness, w);
        let view_from_world = camera.view_from_world();
        let screen_from_world = view_rows.transpose() * view_from_world;

        let margin_px = width_px + 2.0;
        let planes = [
            view_rows.inverse() * (w - z),
            DVec4::new(1.0, 0.0, 0.0, margin_px),
            DVec4::new(0.0, 1.0, 0.0, margin_px),
            DVec4::new(-1.0, 0.0, 0.0, size_px.x + margin_px),
            DVec4::new(0.0, -1.0, 0.0, size_px.y + margin_px),
        ];
        let eye = view_from_world.inverse() * if camera.is_orthographic { DVec4::Z } else { DVec4::W };
        let can_see = camera.fov_deg > 0.0 && camera.fov_deg < 180.0 && screen_from_world.is_finite();
        can_see.then_some(Self { screen_from_world, eye, focal_px, planes })
    }

    /// The change in nearness over a depth as great as one pixel is wide.
    pub fn nearness_per_px(&self, nearness: f64) -> f64 {
        if self.eye.w == 0.0 { 1.0 } else { nearness / self.focal_px }
    }

    pub fn sees(&self, point: DVec4) -> bool {
        self.planes.iter().all(|plane| plane.dot(point) >= 0.0)
    }

    /// What is seen of an edge, unless that is a point.
    pub fn cut_edge(&self, mut ends: [DVec4; 2]) -> Option<[DVec3; 2]> {
        for plane in &self.planes {
            match ends.map(|end| plane.dot(end) >= 0.0) {
                [true, true] => {}
                [true, false] => ends[1] = crossing(plane, ends[0], ends[1]),
                [false, true] => ends[0] = crossing(plane, ends[1], ends[0]),
                [false, false] => return None,
            }
        }
        Some(ends.map(divided))
            .filter(|&[start, end]| (start + end).is_finite() && (end - start).truncate().length() > 1e-6)
    }

    /// The corners of what is seen of a face (Sutherland and Hodgman, 1974).
    pub fn cut_face(&self, corners: [DVec4; 3]) -> Vec<DVec3> {
        if self.planes.iter().any(|plane| corners.iter().all(|&corner| plane.dot(corner) < 0.0)) {
            return Vec::new();
        }
        let mut polygon = corners.to_vec();
        for plane in &self.planes {
            let uncut = std::mem::take(&mut polygon);
            for (&from, &to) in uncut.iter().zip(uncut.iter().cycle().skip(1)) {
                match [from, to].map(|corner| plane.dot(corner) >= 0.0) {
                    [true, true] => polygon.push(from),
                    [true, false] => polygon.extend([from, crossing(plane, from, to)]),
                    [false, true] => polygon.push(crossing(plane, to, from)),
                    [false, false] => {}
                }
            }
        }
        polygon.into_iter().map(divided).filter(|corner| corner.is_finite()).collect()
    }
}

pub(super) fn divided(homogeneous: DVec4) -> DVec3 {
    homogeneous.truncate() / homogeneous.w
}

/// Always from the inner end, so that the two faces on an edge get the very same point.
fn crossing(plane: &DVec4, inner: DVec4, outer: DVec4) -> DVec4 {
    inner.lerp(outer, plane.dot(inner) / (plane.dot(inner) - plane.dot(outer)))
}
