// Strokes for crowds: a quad for every edge of a mesh, which collapses unless the edge is on the contour.
//
// An edge knows only its own two faces, so there is no chain to taper. Gentle ridges lie a little back instead, which
// keeps the smallest of them from showing as specks. Depths are in pixels, as they are on the CPU.

const EDGE_VERTEX_BITS = 0x0fffffffu;
const EDGE_IS_HARD = 0x10000000u;
const EDGE_IS_BORDER = 0x20000000u;
const EDGE_IS_ONE_SIDED = 0x40000000u;
const EDGE_IS_OF_CLOSED_MESH = 0x80000000u;
// A face this narrow is edge-on, and counts for either side.
const EDGE_ON_PX = 2e-3;

// In homogeneous screen space: x, y and nearness, each times w; and w.
fn edge_point(placement: Placement, vertex: u32) -> vec4f {
    let index = placement.lists.y + vertex;
    var position: vec3f;
    if IS_POSED {
        position = posed_position(index);
    } else {
        position = bitcast<vec3f>(edge_texel(index).xyz);
    }
    let seen = placement.view_from_mesh * vec4f(position, 1.0);
    let clip = frame.clip_from_view * seen;
    return vec4f((clip.xy + clip.w) * frame.size_px / 2.0, select(seen.z * frame.focal_px, 1.0, is_perspective()), clip.w);
}

@vertex
fn edge_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> StrokeFragment {
    let placement = place(instance);
    let edge = edge_texel(placement.lists.x + vertex / 4u);
    let a = edge_point(placement, edge.x);
    let b = edge_point(placement, edge.y);
    let wings = mat2x4f(edge_point(placement, edge.z & EDGE_VERTEX_BITS), edge_point(placement, edge.w));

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
    let widths_px = vec2f(sizes_px(placement.ids.x, flags, first.w).x, sizes_px(placement.ids.x, flags, second.w).x);
    var is_drawn = is_contour && (is_first_front || (edge.z & EDGE_IS_ONE_SIDED) == 0u);
    var is_reversed = !is_left;
    // The tilt, how far back the hinge lies, and the steepest that a cap may be.
    var lie = vec3f(1.5, 1.25 * widths_px.x, 0.0);
    if (flags & INK_IS_CENTRED) != 0u {
        let is_seen = !is_closed || (left_px.x > 0.0) == (mirror > 0.0);
        is_drawn = select(is_seen, !(is_valley && is_closed) && (flags & INK_CREASES_THE_CONTOUR) != 0u, is_contour);
        is_reversed = false;
        lie = vec3f(clamp(-select(tilts.y, tilts.x, left_px.x < left_px.y), -2.0, 8.0) + 0.6, -0.6, 1.5);
    } else if is_valley {
        lie = vec3f(-3.0, select(2.3, 12.0, is_closed) * widths_px.x, 0.0);
    } else if is_border {
        lie = vec3f(clamp(min(tilts.x, tilts.y), -3.5, 1.5) - 0.25, 0.5, 3.5);
    } else if (edge.z & EDGE_IS_HARD) != 0u {
        let hidden = max(tilts.x, tilts.y);
        lie = vec3f(select(max(hidden, -1.5), 1.5, hidden > 4.0) + 0.25, -0.15, 3.5);
    }

    let cap_rises = clamp(along.z / unit, -lie.z, lie.z) * vec2f(-1.0, 1.0) * (widths_px + 0.5 + PAD_PX);
    let nearness = vec2f(start.z, end.z) + (cap_rises - lie.y) * unit;
    var out = stroke_corner(
        Stroke(
            select(vec4f(start.xy, end.xy), vec4f(end.xy, start.xy), is_reversed),
            vec4f(select(nearness, nearness.yx, is_reversed), lie.x * unit, 0.0),
            select(widths_px, widths_px.yx, is_reversed),
            vec2f(1.0),
            placement.ids.x,
            (instance + 1u) * 2654435761u + placement.ids.x * 40503u + vertex / 4u,
        ),
        vertex,
    );
    if !(is_drawn && length_px > EDGE_ON_PX && max(heights.x, heights.y) > 0.0) {
        out.position = vec4f(2.0, 2.0, 0.5, 1.0);
    }
    return out;
}
