// What every outline shader shares: the view, the frame's tables and layers, and ink.

// One number picks a shader's variant, so that what a draw does not use is compiled out.
override VARIANT: u32 = 0u;
override PART: u32 = VARIANT & 7u;
override IS_MASKED: bool = (VARIANT & 8u) != 0u;
override IS_ELECTION: bool = (VARIANT & 16u) != 0u;
override IS_REPEATED: bool = (VARIANT & 32u) != 0u;
override IS_SKINNED: bool = (VARIANT & 64u) != 0u;
override IS_POSED: bool = (VARIANT & 128u) != 0u;
override IS_CLIPPED: bool = (VARIANT & 256u) != 0u;
override IS_SHAPE: bool = (VARIANT & 512u) != 0u;
override HAS_ASPECTS: bool = (VARIANT & 2048u) != 0u;

const WHOLE = 0u;
const CORE = 1u;
const ELECTED_CORE = 2u;
const FRINGE = 3u;
const SEAM = 4u;
const HIDDEN = 5u;
const CORE_AND_FRINGE = 6u;
const WHOLE_HIDDEN = 7u;

struct Frame {
    clip_from_view: mat4x4f,
    depth_from_screen: vec4f,
    shapes_from_clip: vec4f,
    origin_px: vec2f,
    size_px: vec2f,
    field_origin_px: vec2f,
    field_size_px: vec2f,
    near_depth: f32,
    far_depth: f32,
    focal_px: f32,
    flags: u32,
    first_ink: u32,
    first_placement: u32,
    first_extra: u32,
    copy_bits: u32,
    field_samples: u32,
    field_reach_px: f32,
    posed_size_px: vec2f,
}

const FRAME_IS_PERSPECTIVE = 1u;
const FRAME_IS_LINEAR = 2u;
const FRAME_IS_TOP_DOWN = 4u;
const INK_SKIPS_OWN_GROUP = 1u;
const INK_SKIPS_OTHERS = 2u;
const INK_LIES_BEHIND_ALL = 4u;
const INK_IS_CENTRED = 8u;
const INK_WIDTH_IS_IN_VIEW_UNITS = 16u;
const INK_GLOW_IS_IN_VIEW_UNITS = 32u;
const INK_CREASES_THE_CONTOUR = 64u;
const INK_IS_OF_CUT_OUT = 128u;
const INK_LIES_BACK = 256u;
const INK_HIDES_IN_OWN_HUE = 512u;
const TABLE_WIDTH_BITS = 10u;
const TABLE_WIDTH = 1u << TABLE_WIDTH_BITS;
const MAX_WIDTH_PX = 4096.0;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var data: texture_2d<u32>;
@group(0) @binding(2) var edges: texture_2d<u32>;
@group(0) @binding(3) var copies: texture_2d<u32>;
@group(0) @binding(4) var posed: texture_2d<u32>;
@group(0) @binding(5) var groups: texture_2d<u32>;
@group(0) @binding(6) var nearest: texture_2d<u32>;
@group(0) @binding(7) var fullest: texture_2d<u32>;
@group(0) @binding(8) var shapes: texture_2d<u32>;
@group(0) @binding(9) var field: texture_2d<u32>;

fn table_place(index: u32) -> vec2u {
    return vec2u(index & (TABLE_WIDTH - 1u), index >> TABLE_WIDTH_BITS);
}

fn data_texel(index: u32) -> vec4u {
    return textureLoad(data, table_place(index), 0);
}

// The colour, the colour when hidden, the group's number plus 1, and flags.
fn ink_texel(ink: u32) -> vec4u {
    return data_texel(frame.first_ink + ink * 2u);
}

// The width and the glow, each in its own unit.
fn ink_sizes(ink: u32) -> vec2f {
    return bitcast<vec2f>(data_texel(frame.first_ink + ink * 2u + 1u).xy);
}

fn is_perspective() -> bool {
    return (frame.flags & FRAME_IS_PERSPECTIVE) != 0u;
}

// How wide a pixel is, this far in front of the camera.
fn units_per_px(away: f32) -> f32 {
    return select(1.0, abs(away), is_perspective()) / frame.focal_px;
}

// An ink's width and glow in pixels, this far in front of the camera.
fn sizes_px(ink: u32, flags: u32, away: f32) -> vec2f {
    let is_in_units = (vec2u(flags) & vec2u(INK_WIDTH_IS_IN_VIEW_UNITS, INK_GLOW_IS_IN_VIEW_UNITS)) != vec2u(0u);
    return min(ink_sizes(ink) / select(vec2f(1.0), vec2f(units_per_px(away)), is_in_units), vec2f(MAX_WIDTH_PX));
}

// Between a fragment position within the viewport and screen space, whose y is up.
fn upright(pixel: vec2f) -> vec2f {
    return vec2f(pixel.x, select(pixel.y, frame.size_px.y - pixel.y, (frame.flags & FRAME_IS_TOP_DOWN) != 0u));
}

// The corner of a quad that spans a rectangle of fragment positions, in a viewport of `size_px`.
fn quad_corner(vertex: u32, low_px: vec2f, high_px: vec2f, size_px: vec2f) -> vec4f {
    let clip = select(low_px, high_px, (vec2u(vertex) & vec2u(1u, 2u)) != vec2u(0u)) / size_px * 2.0 - 1.0;
    return vec4f(clip.x, select(clip.y, -clip.y, (frame.flags & FRAME_IS_TOP_DOWN) != 0u), 0.5, 1.0);
}

// The depth of a point in screen space. Ink that leans past the near or the far plane must not be cut off by it.
fn ink_depth(at_px: vec2f, nearness: f32, flags: u32) -> f32 {
    let depth = clamp(
        dot(frame.depth_from_screen, vec4f(at_px, nearness, 1.0)),
        min(frame.near_depth, frame.far_depth),
        max(frame.near_depth, frame.far_depth),
    );
    return select(depth, frame.far_depth, (flags & INK_LIES_BEHIND_ALL) != 0u);
}

// From sRGB bytes to straight alpha in the target's encoding.
fn unpack_color(bytes: u32) -> vec4f {
    let color = vec4f((vec4u(bytes) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
    if (frame.flags & FRAME_IS_LINEAR) == 0u {
        return color;
    }
    let curve = pow((color.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curve, color.rgb / 12.92, color.rgb <= vec3f(0.04045)), color.a);
}

fn premultiplied(color: vec4f, coverage: f32) -> vec4f {
    return vec4f(color.rgb, 1.0) * color.a * coverage;
}

fn is_of_group(texel: vec2i, group: u32) -> bool {
    return textureLoad(groups, texel, 0).r == group;
}

// Whether a group covers this pixel's four neighbours. Pixels on its edge are left to the depth test, which is finer
// than the mask.
fn is_amid_group(texel: vec2i, group: u32) -> bool {
    let low = max(texel - 1, vec2i(0));
    let high = min(texel + 1, vec2i(frame.size_px) - 1);
    return all(vec4(
        is_of_group(vec2i(low.x, texel.y), group),
        is_of_group(vec2i(high.x, texel.y), group),
        is_of_group(vec2i(texel.x, low.y), group),
        is_of_group(vec2i(texel.x, high.y), group),
    ));
}

// Whether the style leaves out the kind of line that would fall on this pixel.
fn is_masked_out(texel: vec2i, group: u32, flags: u32) -> bool {
    if (flags & (INK_SKIPS_OWN_GROUP | INK_SKIPS_OTHERS)) == 0u {
        return false;
    }
    return (flags & select(INK_SKIPS_OTHERS, INK_SKIPS_OWN_GROUP, is_of_group(texel, group) && is_amid_group(texel, group))) != 0u;
}
