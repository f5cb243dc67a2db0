// What every outline shader shares: the view, the frame's data, and ink.

struct Frame {
    clip_from_view: mat4x4f,
    depth_from_screen: vec4f,
    origin_px: vec2f,
    size_px: vec2f,
    near_depth: f32,
    far_depth: f32,
    focal_px: f32,
    flags: u32,
    first_ink: u32,
    unused_a: u32,
    unused_b: u32,
    unused_c: u32,
}

const FRAME_IS_PERSPECTIVE = 1u;
const FRAME_IS_LINEAR = 2u;
const FRAME_IS_TOP_DOWN = 4u;
const INK_SKIPS_OWN_GROUP = 1u;
const INK_SKIPS_OTHERS = 2u;
const INK_LIES_BEHIND_ALL = 4u;
const INK_IS_CENTRED = 8u;
const DATA_WIDTH = 1024u;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var data: texture_2d<u32>;
@group(0) @binding(2) var groups: texture_2d<u32>;

fn data_texel(index: u32) -> vec4u {
    return textureLoad(data, vec2u(index % DATA_WIDTH, index / DATA_WIDTH), 0);
}

// The colour, the colour when hidden, the group's number plus 1, and flags.
fn ink_texel(ink: u32) -> vec4u {
    return data_texel(frame.first_ink + ink);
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

// Whether a group covers this pixel and its four neighbours. Pixels on its edge are left to the depth test, which
// is finer than the mask.
fn is_within_group(texel: vec2i, group: u32) -> bool {
    let low = max(texel - 1, vec2i(0));
    let high = min(texel + 1, vec2i(frame.size_px) - 1);
    let around = vec4u(
        textureLoad(groups, vec2i(low.x, texel.y), 0).r,
        textureLoad(groups, vec2i(high.x, texel.y), 0).r,
        textureLoad(groups, vec2i(texel.x, low.y), 0).r,
        textureLoad(groups, vec2i(texel.x, high.y), 0).r,
    );
    return textureLoad(groups, texel, 0).r == group && all(around == vec4u(group));
}

// Whether the style leaves out the kind of line that would fall on this pixel.
fn is_masked_out(texel: vec2i, group: u32, flags: u32) -> bool {
    if (flags & (INK_SKIPS_OWN_GROUP | INK_SKIPS_OTHERS)) == 0u {
        return false;
    }
    return (flags & select(INK_SKIPS_OTHERS, INK_SKIPS_OWN_GROUP, is_within_group(texel, group))) != 0u;
}
