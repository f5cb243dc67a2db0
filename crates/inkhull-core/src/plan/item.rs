//! What a host asks to have outlined.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DMat4, DVec4, Mat3A, Mat4, Vec3A};

use super::MeshId;
use crate::Style;
use crate::bounds::Bounds;
use crate::float::Bounded;

/// One outlined object in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item<'a> {
    /// Its mesh.
    pub mesh: MeshId,
    /// Where it stands.
    pub world_from_mesh: DMat4,
    /// How it is outlined.
    pub style: &'a Style,
    /// Items with the same number share one outer line.
    pub group: u32,
    /// For a mesh with a skin, each joint's motion from the rest pose, in the mesh's space. Missing ones stay at rest.
    pub joints: &'a [Mat4],
    /// Draws the mesh once for each of these, in place of once.
    pub instances: Option<&'a Instances>,
    /// Planes in world space. A point `p` is kept where `plane.dot(p.extend(1.0))` is positive for all of them.
    pub clip_planes: &'a [DVec4],
    /// What shapes it besides its mesh. The line then follows its pixels, unless the method is `contour`.
    pub cut_out: Option<CutOutId>,
}

impl<'a> Item<'a> {
    /// A whole mesh at rest, in group 0.
    pub fn new(mesh: MeshId, world_from_mesh: DMat4, style: &'a Style) -> Self {
        Self { mesh, world_from_mesh, style, group: 0, joints: &[], instances: None, clip_planes: &[], cut_out: None }
    }

    pub(super) fn copy_count(&self) -> usize {
        self.instances.map_or(1, |instances| instances.matrices.len())
    }
}

/// A back end's number for something that decides which of a mesh's pixels are drawn, such as a texture's alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CutOutId(pub u32);

/// The transforms of many copies of a mesh. Keep it while they stay put: it is uploaded once, so that a frame costs
/// the same however many there are.
#[derive(Clone, Debug)]
pub struct Instances {
    pub(super) matrices: Vec<Mat4>,
    serial: u32,
    /// Where the copies' origins lie.
    origins: Bounds,
    /// The greatest size of each coefficient.
    stretch: Mat3A,
    /// The greatest [`magnification`].
    pub(super) magnification: f32,
}

impl Instances {
    /// Each matrix is applied before the item's own. Those that mirror get no `hull`, and no line if one-sided and flooded.
    pub fn new(matrices: Vec<Mat4>) -> Self {
        static LAST_SERIAL: AtomicU32 = AtomicU32::new(0);
        let (mut origins, mut stretch, mut most) = (Bounds::EMPTY, [Vec3A::ZERO; 3], 0.0);
        for matrix in matrices.iter().filter(|matrix| matrix.is_finite()) {
            most = magnification(matrix).at_least(most);
            origins = origins.with(Vec3A::from_vec4(matrix.w_axis));
            for (axis, longest) in stretch.iter_mut().enumerate() {
                *longest = longest.max(Vec3A::from_vec4(matrix.col(axis)).abs());
            }
        }
        let stretch = Mat3A::from_cols(stretch[0], stretch[1], stretch[2]);
        Self { matrices, serial: LAST_SERIAL.fetch_add(1, Ordering::Relaxed), origins, stretch, magnification: most }
    }

    /// A number that it shares only with its clones.
    pub fn serial(&self) -> u32 {
        self.serial
    }

    /// A box round every copy of `bounds`.
    pub(super) fn spread(&self, bounds: Bounds) -> Bounds {
        let reach = self.stretch * bounds.low.abs().max(bounds.high.abs());
        Bounds { low: self.origins.low - reach, high: self.origins.high + reach }
    }
}

/// No length grows by more than this under a transform. It is exact if that has no shear.
#[inline(never)]
pub(super) fn magnification(transform: &Mat4) -> f32 {
    let linear = Mat3A::from_mat4(*transform);
    ((linear.transpose() * linear).abs() * Vec3A::ONE).max_element().sqrt()
}

impl PartialEq for Instances {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}
