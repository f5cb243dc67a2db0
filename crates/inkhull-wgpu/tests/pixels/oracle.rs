//! The exact outline, by brute force: every pixel's distance from every drawn triangle.

use inkhull_wgpu::glam::{DVec3, Vec2, Vec4, vec2};

use crate::host::{Host, Image, Object};

/// Each pixel's distance from the nearest triangle, which is 0 within one.
pub struct Distances {
    width_px: usize,
    px: Vec<f32>,
}

impl Distances {
    /// Distances beyond `reach_px` may be left infinite.
    pub fn new(host: &Host, objects: &[Object], reach_px: f32) -> Self {
        let (view, size_px) = (host.view(), host.size_px.as_vec2());
        let mut distances = Self {
            width_px: host.size_px.x as usize,
            px: vec![f32::INFINITY; host.size_px.element_product() as usize],
        };
        for object in objects {
            let view_from_mesh = view.view_from_world * object.world_from_mesh;
            for corners in object.shape.corners().filter(|corners| corners.iter().all(|corner| corner.is_finite())) {
                let seen =
                    in_front(corners.map(|corner| view_from_mesh.transform_point3(corner.as_dvec3())), host.near());
                let to_px = |point: &DVec3| {
                    (view.clip_from_view.project_point3(*point).truncate().as_vec2() * vec2(0.5, -0.5) + 0.5) * size_px
                };
                let polygon: Vec<Vec2> = seen.iter().map(to_px).collect();
                let area: f32 = sides(&polygon).map(|(a, b)| (a - polygon[0]).perp_dot(b - polygon[0])).sum();
                if area < -1e-4 || (area > 1e-4 && !object.is_one_sided) {
                    distances.add(&polygon, area.signum(), reach_px + 2.0, size_px);
                }
            }
        }
        distances
    }

    fn add(&mut self, polygon: &[Vec2], winding: f32, reach_px: f32, size_px: Vec2) {
        let low =
            (polygon.iter().fold(Vec2::MAX, |low, &p| low.min(p)) - reach_px).clamp(Vec2::ZERO, size_px).as_usizevec2();
        let high = (polygon.iter().fold(Vec2::MIN, |high, &p| high.max(p)) + reach_px)
            .clamp(Vec2::ZERO, size_px)
            .as_usizevec2();
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let centre = vec2(x as f32 + 0.5, y as f32 + 0.5);
            let to_side = |(a, b): (Vec2, Vec2)| {
                centre.distance(a.lerp(b, ((centre - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
            };
            let is_inside = sides(polygon).all(|(a, b)| (b - a).perp_dot(centre - a) * winding >= 0.0);
            let known = &mut self.px[y * self.width_px + x];
            *known = if is_inside { 0.0 } else { sides(polygon).map(to_side).fold(*known, f32::min) };
        }
    }

    /// The pixels whose distance lies in a range.
    pub fn pixels(&self, image: &Image, range_px: impl std::ops::RangeBounds<f32>) -> Vec<Vec4> {
        image.pixels.iter().zip(&self.px).filter(|(_, px)| range_px.contains(*px)).map(|(&pixel, _)| pixel).collect()
    }

    /// The pixels that lie two pixels or more within the silhouette.
    pub fn interior(&self, image: &Image) -> Vec<Vec4> {
        let is_within = |index: usize, dx: isize, dy: isize| {
            self.px.get(index.wrapping_add_signed(dy * self.width_px as isize + dx)).is_none_or(|&px| px == 0.0)
        };
        let is_deep = |&index: &usize| (-2..=2).all(|dy| (-2..=2).all(|dx| is_within(index, dx, dy)));
        (0..self.px.len()).filter(is_deep).map(|index| image.pixels[index]).collect()
    }

    /// How wrong a red line round blue objects is: as a share of the line's area, and in its worst pixel.
    pub fn error(&self, image: &Image, width_px: f32) -> (f32, f32) {
        let (mut wrong, mut area, mut worst) = (0.0, 0.0, 0.0_f32);
        for (pixel, &px) in image.pixels.iter().zip(&self.px) {
            let exact = (width_px + 0.5 - px).clamp(0.0, 1.0);
            let miss = (pixel.x + pixel.z - exact).abs();
            (wrong, area, worst) = (wrong + miss, area + if px > 0.0 { exact } else { 0.0 }, worst.max(miss));
        }
        assert!(area > 100.0, "the scene has next to no outline");
        (wrong / area, worst)
    }
}

fn sides<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..polygon.len()).map(|index| (polygon[index], polygon[(index + 1) % polygon.len()]))
}

/// The part of a triangle in view space that lies beyond the near plane.
fn in_front(corners: [DVec3; 3], near: f64) -> Vec<DVec3> {
    let cut = |(a, b): (DVec3, DVec3)| {
        let crossing = ((-a.z < near) != (-b.z < near)).then(|| a.lerp(b, (-near - a.z) / (b.z - a.z)));
        (-a.z >= near).then_some(a).into_iter().chain(crossing)
    };
    sides(&corners).flat_map(cut).collect()
}

/// Draws the objects, checks their outer line, and returns what there is to check further.
#[track_caller]
pub fn assert_exact(host: &Host, objects: &[Object], width_px: f32) -> (Image, Distances) {
    let (image, distances) = (host.draw(objects), Distances::new(host, objects, width_px));
    let (error, worst) = distances.error(&image, width_px);
    // In pixels of width. Four samples cannot place a level edge better than to an eighth of a pixel.
    let allowed_px = if host.is_direct() { 0.14 } else { 0.048 };
    assert!(
        error * width_px <= allowed_px * (width_px / 16.0).clamp(1.0, 2.0) && worst < 0.5,
        "error {error}, worst pixel {worst}, on {host:?}: {}",
        image.saved()
    );
    (image, distances)
}

/// The same for a flooded line, whose edge is known to within a fraction of a sample.
#[track_caller]
pub fn assert_flooded(host: &Host, objects: &[Object], width_px: f32) -> (Image, Distances) {
    let (image, distances) = (host.draw(objects), Distances::new(host, objects, width_px));
    let (error, worst) = distances.error(&image, width_px);
    assert!(
        error * width_px <= 0.14 * (width_px / 32.0).max(1.0) && worst < 0.75,
        "error {error}, worst pixel {worst}, on {host:?}: {}",
        image.saved()
    );
    (image, distances)
}
