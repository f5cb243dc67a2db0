//! The data that shaders read, word for word as `frame.wgsl` and `placement.wgsl` do.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

pub(super) type Texel = [u32; 4];

/// The texels of an RGBA 32-bit integer texture that is [`Table::WIDTH`] wide.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Those past `used` are padding.
    texels: Vec<Texel>,
    used: usize,
    version: u32,
}

impl Table {
    /// The tables of a plan.
    pub const COUNT: usize = 3;
    /// The texels in one row.
    pub const WIDTH: usize = 1024;

    /// Changes whenever the texels do.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The rows that hold anything.
    pub fn rows(&self) -> usize {
        self.used.div_ceil(Self::WIDTH)
    }

    /// The texels, padded to at least `rows` whole rows.
    pub fn padded(&mut self, rows: usize) -> &[[u32; 4]] {
        self.texels.resize(rows.max(self.rows()) * Self::WIDTH, [0; 4]);
        &self.texels
    }

    pub(super) fn len(&self) -> u32 {
        self.used as u32
    }

    pub(super) fn get(&self, texels: &Range<u32>) -> &[Texel] {
        &self.texels[texels.start as usize..texels.end as usize]
    }

    pub(super) fn clear(&mut self) {
        self.used = 0;
    }

    /// Returns the place of the first.
    pub(super) fn extend(&mut self, texels: &[Texel]) -> u32 {
        self.texels.truncate(self.used);
        self.texels.extend_from_slice(texels);
        self.version = self.version.wrapping_add(1);
        std::mem::replace(&mut self.used, self.texels.len()) as u32
    }
}

/// The three rows of an affine transform.
pub(super) fn rows_of(matrix: &Mat4) -> [Texel; 3] {
    let [x, y, z, _] = bytemuck::cast(matrix.transpose());
    [x, y, z]
}

pub(super) const FRAME_IS_PERSPECTIVE: u32 = 1;
pub(super) const FRAME_IS_LINEAR: u32 = 2;
pub(super) const FRAME_IS_TOP_DOWN: u32 = 4;

/// The uniform block.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    pub(super) clip_from_view: Mat4,
    pub(super) depth_from_screen: Vec4,
    /// The scale, then the offset, of x and y that make the field fill the clip space of [`Layer::Shapes`](super::Layer).
    pub shapes_from_clip: Vec4,
    pub(super) origin_px: Vec2,
    pub(super) size_px: Vec2,
    pub(super) field_origin_px: Vec2,
    pub(super) field_size_px: Vec2,
    pub(super) near_depth: f32,
    /// The farthest depth that is still in front of a cleared buffer.
    pub(super) far_depth: f32,
    pub(super) focal_px: f32,
    pub(super) flags: u32,
    pub(super) first_ink: u32,
    pub(super) first_placement: u32,
    pub(super) first_extra: u32,
    /// In a repeated draw, these low bits of an instance number are the copy, and the rest are the placement.
    pub(super) copy_bits: u32,
    pub(super) field_samples: u32,
    pub(super) field_reach_px: f32,
    pub(super) posed_size_px: Vec2,
}

pub(super) const INK_SKIPS_OWN_GROUP: u32 = 1;
pub(super) const INK_SKIPS_OTHERS: u32 = 2;
pub(super) const INK_LIES_BEHIND_ALL: u32 = 4;
pub(super) const INK_IS_CENTRED: u32 = 8;
pub(super) const INK_WIDTH_IS_IN_VIEW_UNITS: u32 = 16;
pub(super) const INK_GLOW_IS_IN_VIEW_UNITS: u32 = 32;
pub(super) const INK_CREASES_THE_CONTOUR: u32 = 64;
pub(super) const INK_IS_OF_CUT_OUT: u32 = 128;
pub(super) const INK_LIES_BACK: u32 = 256;
/// Its hidden colour differs only in alpha.
pub(super) const INK_HIDES_IN_OWN_HUE: u32 = 512;

/// What one kind of line of one group is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Ink {
    pub color: u32,
    pub hidden_color: u32,
    /// The group's number plus 1.
    pub group: u32,
    pub flags: u32,
    /// For a rim, its threshold.
    pub width: f32,
    pub glow: f32,
    pub unused: [u32; 2],
}

/// One instance of a draw. Each `first_` counts texels.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Placement {
    pub view_from_mesh_rows: [Texel; 3],
    /// The number of its ink; for a shape, with the field's number for its group above that.
    pub label: u32,
    pub first_plane: u32,
    pub plane_count: u32,
    pub first_joint: u32,
    pub first_edge: u32,
    /// In the table of edges, or in [`Layer::Posed`](super::Layer).
    pub first_vertex: u32,
    pub first_copy: u32,
    pub vertex_count: u32,
    /// Added to a vertex before a copy's transform.
    pub origin: Vec3,
    pub first_rest_vertex: u32,
}
