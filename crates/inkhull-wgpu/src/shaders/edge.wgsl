// Strokes for crowds: a quad for every edge of a mesh, which collapses unless the edge is on the contour.
//
// An edge knows only its own two faces, so there is no chain to taper. Gentle ridges lie a little back instead, which
// keeps the smallest of them from showing as specks. Depths are in pixels, as they are on the CPU.

const EDGE_VERTEX_BITS = 0x07ffffffu;
const EDGE_ENDS_ROUND = 0x08000000u;
const EDGE_IS_HARD = 0x10000000u;
const EDGE_IS_BORDER = 0x20000000u;
const EDGE_IS_ONE_SIDED = 0x40000000u;
const EDGE_IS_OF_CLOSED_MESH = 0x80000000u;
const ASPECT_STEPS = 12u;
// A face this narrow is edge-on, and counts for either side.
const EDGE_ON_PX = 2e-3;
// How many widths back a gentle ridge lies. The core's `ribbon.rs` explains the rest.
const RIDGE_PUSH = 1.25;
const SMOOTH_TILT = 1.5;
const MAX_TILT = 3.5;
const CLEARANCE_TILT = 0.25;
const HINGE_LIFT_PX = 0.15;
const BACKING_PUSH = 2.3;
const BACKING_TILT = -3.0;
const CLOSED_VALLEY_PUSH = 12.0;
const BORDER_PUSH_PX = 0.5;
const MIN_CREASE_TILT = -2.0;
const MAX_CREASE_TILT = 8.0;
const CREASE_CLEARANCE = 0.6;

// The position, and a spoke in three bytes.
fn edge_vertex_texel(placement: Placement, vertex: u32) -> vec4u {
    if IS_POSED {
        return textureLoad(posed, table_place(placement.lists.y + vertex), 0);
    }
    return edge_texel(placement.lists.y + vertex);
}

// To homogeneous screen space: x, y and nearness, each times w; and w.
fn on_screen(placement: Placement, point: vec4f) -> vec4f {
    let seen = placement.view_from_mesh * point;
    let clip = frame.clip_from_view * seen;
    return vec4f((clip.xy + clip.w) * frame.size_px / 2.0, select(seen.z * frame.focal_px, seen.w, is_perspective()), clip.w);
}

fn edge_point(placement: Placement, texel: vec4u) -> vec4f {
    return on_screen(placement, vec4f(bitcast<vec3f>(texel.xyz), 1.0));
}

// How much of its quarter circle a stroke needs at a vertex: as far round as the spoke, where the next one takes over.
fn edge_cap(placement: Placement, texel: vec4u, at_px: vec2f, onward: vec2f, outward: vec2f) -> f32 {
    let seen = on_screen(placement, vec4f(vec3f((texel.www >> vec3u(0u, 8u, 16u)) & vec3u(255u)) - 128.0, 0.0));
    let spoke = seen.xy - at_px * seen.w;
    return select(1.0, saturate(dot(spoke, onward) / length(spoke)), dot(spoke, outward) > 0.0);
}

// Where the edge for one of a copy's quads is; all ones if its list is shorter.
fn edge_place(placement: Placement, quad: u32) -> u32 {
    if !HAS_ASPECTS {
        return placement.lists.x + quad;
    }
    let axes = placement.view_from_mesh;
    let to_eye = select(vec3f(0.0, 0.0, 1.0), axes[3].xyz, is_perspective());
    let seen_from = to_eye * mat3x3f(cross(axes[1].xyz, axes[2].xyz), cross(axes[2].xyz, axes[0].xyz), cross(axes[0].xyz, axes[1].xyz));
    let size = abs(seen_from);
    let face = select(select(0u, 1u, size.y > size.x), 2u, size.z > max(size.x, size.y));
    let turned = select(select(seen_from, seen_from.yzx, face == 1u), seen_from.zxy, face == 2u);
    let cell = min(vec2u((turned.yz / turned.x + 1.0) * f32(ASPECT_STEPS) / 2.0), vec2u(ASPECT_STEPS - 1u));
    let entry = ((quad * 3u + face) * ASPECT_STEPS + cell.y) * ASPECT_STEPS + cell.x;
    return edge_texel(placement.lists.x + entry / 4u)[entry % 4u];
}

@vertex
fn edge_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> StrokeFragment {
    let placement = place(instance);
    let listed = edge_place(placement, vertex / 4u);
    var out: StrokeFragment;
    out.position = vec4f(2.0, 2.0, 0.5, 1.0);
    if listed == 0xffffffffu {
        return out;
    }
    let edge = edge_texel(listed);
    let from_texel = edge_vertex_texel(placement, edge.x);
    let to_texel = edge_vertex_texel(placement, edge.y);
    let a = edge_point(placement, from_texel);
    let b = edge_point(placement, to_texel);
    let wings = mat2x4f(
        edge_point(placement, edge_vertex_texel(placement, edge.z & EDGE_VERTEX_BITS)),
        edge_point(placement, edge_vertex_texel(placement, edge.w)),
    );

    let near_plane = (frame.depth_from_screen - vec4f(0.0, 0.0, 0.0, frame.near_depth)) * (frame.far_depth - frame.near_depth);
    let heights = vec2f(dot(near_plane, a), dot(near_plane, b));
    let crossing = mix(a, b, heights.x / (heights.x - heights.y));
    let first = select(a, crossing, heights.x < 0.0);
    let second = select(b, crossing, heights.y < 0.0);
    let start = first.xyz / first.w;
    let end = second.xyz / second.w;
    let length_px = distance(start.xy, end.xy);
    let along = (end - start) / length_px;
    let unit = select(1.0, (start.z + end.z) / 2.0 / frame.focal_px, is_perspective());

    // How far each wing lies to the left, and how it would come towards the viewer if it went on to the right.
    let leaving = mat2x3f(wings[0].xyz - start * wings[0].w, wings[1].xyz - start * wings[1].w) * (1.0 / first.w);
    let left_px = vec3f(-along.y, along.x, 0.0) * leaving;
    let rises = vec3f(along.xy * along.z, -1.0) * leaving / unit;
    let is_left = left_px.x + left_px.y > 0.0;
    let is_contour = all(left_px > vec2f(-EDGE_ON_PX)) || all(left_px < vec2f(EDGE_ON_PX));
    let tilts = rises / max(abs(left_px), vec2f(1e-6));
    let mirror = handedness(placement.view_from_mesh) * frame.clip_from_view[0].x * frame.clip_from_view[1].y;
    let is_first_front = is_left == (mirror > 0.0);
    let is_closed = (edge.z & EDGE_IS_OF_CLOSED_MESH) != 0u;
    let is_border = (edge.z & EDGE_IS_BORDER) != 0u;
    let is_valley = !is_border && is_first_front != (tilts.x < tilts.y);

    let flags = ink_texel(placement.ids.x).w;
    if !(is_contour || (flags & INK_IS_CENTRED) != 0u) {
        return out;
    }
    let widths_px = vec2f(sizes_px(placement.ids.x, flags, first.w).x, sizes_px(placement.ids.x, flags, second.w).x);
    var is_drawn = is_first_front || (edge.z & EDGE_IS_ONE_SIDED) == 0u;
    var is_reversed = !is_left;
    // The tilt, how far back the hinge lies, and the steepest that a cap may be.
    var lie = vec3f(SMOOTH_TILT, RIDGE_PUSH * widths_px.x, 0.0);
    if (flags & INK_IS_CENTRED) != 0u {
        let is_seen = !is_closed || (left_px.x > 0.0) == (mirror > 0.0);
        is_drawn = select(is_seen, !(is_valley && is_closed) && (flags & INK_CREASES_THE_CONTOUR) != 0u, is_contour);
        is_reversed = false;
        let own = -select(tilts.y, tilts.x, left_px.x < left_px.y);
        lie = vec3f(clamp(own, MIN_CREASE_TILT, MAX_CREASE_TILT) + CREASE_CLEARANCE, -CREASE_CLEARANCE, SMOOTH_TILT);
    } else if is_valley {
        lie = vec3f(BACKING_TILT, select(BACKING_PUSH, CLOSED_VALLEY_PUSH, is_closed) * widths_px.x, 0.0);
    } else if is_border {
        lie = vec3f(clamp(min(tilts.x, tilts.y), -MAX_TILT, SMOOTH_TILT) - CLEARANCE_TILT, BORDER_PUSH_PX, MAX_TILT);
    } else if (edge.z & EDGE_IS_HARD) != 0u {
        let hidden = max(tilts.x, tilts.y);
        let eased = max(MAX_TILT * MAX_TILT * MAX_TILT / (hidden * hidden), SMOOTH_TILT);
        lie = vec3f(select(max(hidden, -SMOOTH_TILT), eased, hidden > MAX_TILT) + CLEARANCE_TILT, -HINGE_LIFT_PX, MAX_TILT);
    }

    var caps = vec2f(1.0);
    if !IS_POSED && (edge.z & EDGE_ENDS_ROUND) == 0u {
        let outward = vec2f(along.y, -along.x) * select(1.0, -1.0, is_reversed);
        caps.x = edge_cap(placement, from_texel, start.xy, -along.xy, outward);
        caps.y = edge_cap(placement, to_texel, end.xy, along.xy, outward);
    }
    let cap_rises = clamp(along.z / unit, -lie.z, lie.z) * vec2f(-1.0, 1.0) * (caps * (widths_px + 0.5) + PAD_PX);
    let nearness = vec2f(start.z, end.z) + (cap_rises - lie.y) * unit;
    if !(is_drawn && length_px > EDGE_ON_PX && max(heights.x, heights.y) > 0.0) {
        return out;
    }
    return stroke_corner(
        Stroke(
            select(vec4f(start.xy, end.xy), vec4f(end.xy, start.xy), is_reversed),
            vec4f(select(nearness, nearness.yx, is_reversed), lie.x * unit, 0.0),
            select(widths_px, widths_px.yx, is_reversed),
            select(caps, caps.yx, is_reversed),
            placement.ids.x,
            (instance + 1u) * 2654435761u + placement.ids.x * 40503u + vertex / 4u,
        ),
        vertex,
    );
}
