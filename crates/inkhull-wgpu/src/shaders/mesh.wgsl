// The techniques that draw the mesh again: the shell of `hull` and `halo`, `rim`, and the masks.

struct MeshVertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3u,
    // Or texture coordinates.
    @location(1) normal: vec3u,
    @location(2) pulls: vec4u,
}

// A vertex in view space.
struct Seen {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    ids: vec4u,
}

fn see(vertex: MeshVertex) -> Seen {
    let placement = place(vertex.instance);
    var view_from_mesh = placement.view_from_mesh;
    var position = bitcast<vec3f>(vertex.position);
    if IS_SKINNED {
        view_from_mesh *= skin_matrix(vertex.pulls, placement.ids.w);
    }
    if IS_POSED {
        position = posed_position(placement.lists.y + vertex.pulls.x);
    }
    position = (view_from_mesh * vec4f(position, 1.0)).xyz;
    // Cofactors turn normals rightly under any scale; the longest axis is divided out so that they stay in range.
    let axes = mat3x3f(view_from_mesh[0].xyz, view_from_mesh[1].xyz, view_from_mesh[2].xyz);
    let unit = axes * (1.0 / max(length(axes[0]), max(length(axes[1]), length(axes[2]))));
    let cofactors = mat3x3f(cross(unit[1], unit[2]), cross(unit[2], unit[0]), cross(unit[0], unit[1]));
    let normal = cofactors * bitcast<vec3f>(vertex.normal);
    return Seen(
        position,
        normal * handedness(view_from_mesh) / max(length(normal), 1e-20),
        select(vec3f(0.0, 0.0, 1.0), normalize(-position), is_perspective()),
        placement.ids,
    );
}

struct ShellFragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    // The group's number plus 1, and the ink's flags.
    @location(1) @interpolate(flat, either) ids: vec2u,
}

@vertex
fn shell_vertex(vertex: MeshVertex) -> ShellFragment {
    let seen = see(vertex);
    let ink = ink_texel(seen.ids.x);
    var push = seen.normal;
    if (ink.w & INK_WIDTH_IS_IN_VIEW_UNITS) == 0u {
        // Sideways within the picture's plane, or perspective would widen the line towards the picture's border.
        let facing = dot(seen.normal, seen.to_eye);
        let sideways = seen.normal - seen.to_eye * facing;
        let across = sideways.xy * length(sideways) / max(length(sideways.xy), 1e-6);
        push = (vec3f(across, 0.0) + seen.to_eye * facing) * units_per_px(seen.position.z);
    }
    let width = ink_sizes(seen.ids.x).x * length(bitcast<vec3f>(vertex.normal));
    var position = frame.clip_from_view * vec4f(seen.position + push * width, 1.0);
    if (ink.w & INK_LIES_BEHIND_ALL) != 0u {
        // With w exactly 1, every layer of the shell has the same depth to the bit, and only the first is blended.
        let side = select(-1.0, 1.0, position.w > 0.0);
        position = vec4f(position.xy / max(abs(position.w), 1e-30), frame.far_depth * side, side);
    }
    return ShellFragment(position, unpack_color(ink.x), ink.zw);
}

@fragment
fn shell_ink(shell: ShellFragment) -> @location(0) vec4f {
    if IS_MASKED && is_masked_out(vec2i(shell.position.xy - frame.origin_px), shell.ids.x, shell.ids.y) {
        discard;
    }
    return premultiplied(shell.color, 1.0);
}

struct SurfaceFragment {
    @builtin(position) position: vec4f,
    @location(0) in_view: vec3f,
    // Or texture coordinates.
    @location(1) normal: vec3f,
    // The label or the group, the first clipping plane, and the number of those.
    @location(2) @interpolate(flat, either) ids: vec3u,
}

fn is_clipped(surface: SurfaceFragment) -> bool {
    var lowest = 0.0;
    for (var plane = 0u; IS_CLIPPED && plane < surface.ids.z; plane++) {
        let equation = bitcast<vec4f>(data_texel(frame.first_extra + surface.ids.y + plane));
        lowest = min(lowest, dot(equation, vec4f(surface.in_view, 1.0)));
    }
    return lowest < 0.0;
}

@vertex
fn mask_vertex(vertex: MeshVertex) -> SurfaceFragment {
    let seen = see(vertex);
    var position = frame.clip_from_view * vec4f(seen.position, 1.0);
    var ids = seen.ids.xyz;
    if IS_SHAPE {
        position = vec4f(position.xy * frame.shapes_from_clip.xy + frame.shapes_from_clip.zw * position.w, position.zw);
    } else {
        ids.x = ink_texel(ids.x).z;
    }
    return SurfaceFragment(position, seen.position, bitcast<vec3f>(vertex.normal), ids);
}

@fragment
fn group_number(surface: SurfaceFragment) -> @location(0) u32 {
    if IS_CLIPPED && is_clipped(surface) {
        discard;
    }
    return surface.ids.x;
}

fn sample_of(surface: SurfaceFragment) -> vec2u {
    return vec2u(surface.ids.x, bitcast<u32>(-surface.in_view.z));
}

@fragment
fn shape_sample(surface: SurfaceFragment) -> @location(0) vec2u {
    if IS_CLIPPED && is_clipped(surface) {
        discard;
    }
    return sample_of(surface);
}

@vertex
fn rim_vertex(vertex: MeshVertex) -> SurfaceFragment {
    let seen = see(vertex);
    // Half a pixel nearer than the host's surface, which other arithmetic has placed.
    let lifted = seen.position + seen.to_eye * units_per_px(seen.position.z) * 0.5;
    return SurfaceFragment(frame.clip_from_view * vec4f(lifted, 1.0), seen.position, seen.normal, seen.ids.xyz);
}

@fragment
fn rim_ink(rim: SurfaceFragment) -> @location(0) vec4f {
    let threshold = ink_sizes(rim.ids.x).x;
    let facing = abs(dot(normalize(rim.normal), select(vec3f(0.0, 0.0, 1.0), normalize(rim.in_view), is_perspective())));
    let change_per_px = max(length(vec2f(dpdx(facing), dpdy(facing))), 1e-5);
    let coverage = saturate((threshold - facing) / min(change_per_px, 2.0 * threshold) + 0.5);
    if !(coverage > 0.0) || is_clipped(rim) {
        discard;
    }
    return premultiplied(unpack_color(ink_texel(rim.ids.x).x), coverage);
}
