//! Boxes along the axes.

use glam::{Mat3A, Mat4, Vec3, Vec3A, Vec4};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3A::MAX, high: Vec3A::MIN };

    /// The box round the finite points.
    pub fn of(points: &[Vec3]) -> Self {
        points.iter().map(|&point| Vec3A::from(point)).filter(|point| point.is_finite()).fold(Self::EMPTY, Self::with)
    }

    pub fn with(self, point: Vec3A) -> Self {
        Self { low: self.low.min(point), high: self.high.max(point) }
    }

    pub fn centre(self) -> Vec3A {
        (self.low + self.high) / 2.0
    }

    pub fn half_size(self) -> Vec3A {
        (self.high - self.low) / 2.0
    }

    /// The least and the greatest value that a plane takes within the box.
    pub fn range_of(self, plane: Vec4) -> [f32; 2] {
        let reach = Vec3A::from_vec4(plane).abs().dot(self.half_size());
        let middle = plane.dot(self.centre().extend(1.0));
        [middle - reach, middle + reach]
    }

    /// With another box, as a transform leaves that.
    pub fn with_moved(self, other: Self, transform: &Mat4) -> Self {
        let centre = transform.transform_point3a(other.centre());
        let reach = Mat3A::from_mat4(*transform).abs() * other.half_size();
        if other.low.x <= other.high.x { self.with(centre - reach).with(centre + reach) } else { self }
    }
}
