//! Takes points to the screen, and cuts faces and edges to what the camera can see.

use glam::{DMat4, DVec3, DVec4, UVec2};
use inkhull_core::View;
use inkhull_scene::{Bounds, Camera};

pub(super) struct Lens {
    /// Into the space of [`View::screen_from_view`].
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
    pub fn new(camera: &Camera, size_px: UVec2, bounds: &Bounds, width_px: f64) -> Option<Self> {
        let clip_from_view = camera.clip_from_view(f64::from(size_px.x) / f64::from(size_px.y), bounds, 0.0);
        let view = View::new(camera.view_from_world(), clip_from_view, size_px);
        let screen_from_view = view.screen_from_view();
        let screen_from_world = screen_from_view * view.view_from_world;

        let (size_px, margin_px) = (size_px.as_dvec2(), width_px + 2.0);
        let planes = [
            screen_from_view.transpose().inverse() * (clip_from_view.row(3) - clip_from_view.row(2)),
            DVec4::new(1.0, 0.0, 0.0, margin_px),
            DVec4::new(0.0, 1.0, 0.0, margin_px),
            DVec4::new(-1.0, 0.0, 0.0, size_px.x + margin_px),
            DVec4::new(0.0, -1.0, 0.0, size_px.y + margin_px),
        ];
        let eye = view.view_from_world.inverse() * if camera.is_orthographic { DVec4::Z } else { DVec4::W };
        screen_from_world.is_finite().then_some(Self { screen_from_world, eye, focal_px: view.focal_px(), planes })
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
