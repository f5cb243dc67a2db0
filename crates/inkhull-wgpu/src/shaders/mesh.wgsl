// The techniques that draw the mesh again: the shell of `hull` and `halo`, `rim`, and the mask of groups.

// Whether the frame has a mask. Without one, its lookups are left out of the shader.
override IS_MASKED: bool = true;

struct MeshVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) view_from_mesh_x: vec4f,
    @location(3) view_from_mesh_y: vec4f,
    @location(4) view_from_mesh_z: vec4f,
    // The ink; the bits of the width or the threshold; whether the width is in view units.
    @location(5) style: vec4u,
}

// A vertex in view space.
struct Seen {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    units_per_px: f32,
}

fn see(vertex: MeshVertex) -> Seen {
    let rows = mat3x4f(vertex.view_from_mesh_x, vertex.view_from_mesh_y, vertex.view_from_mesh_z);
    let position = vec4f(vertex.position, 1.0) * rows;
    // Cofactors turn normals rightly under any scale; the largest row is divided out so that they stay in range.
    let scale = max(length(rows[0].xyz), max(length(rows[1].xyz), length(rows[2].xyz)));
    let x = rows[0].xyz / scale;
    let y = rows[1].xyz / scale;
    let z = rows[2].xyz / scale;
    let normal = vertex.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let outward = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    let is_perspective = (frame.flags & FRAME_IS_PERSPECTIVE) != 0u;
    return Seen(
        position,
        normal * outward / max(length(normal), 1e-20),
        select(vec3f(0.0, 0.0, 1.0), normalize(-position), is_perspective),
        select(1.0, abs(position.z), is_perspective) / frame.focal_px,
    );
}

struct FlatFragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    // The group's number plus 1, and the ink's flags.
    @location(1) @interpolate(flat, either) ids: vec2u,
}

@vertex
fn shell_vertex(vertex: MeshVertex) -> FlatFragment {
    let seen = see(vertex);
    let ink = ink_texel(vertex.style.x);
    var push = seen.normal;
    if vertex.style.z == 0u {
        // Sideways within the picture's plane, or perspective would widen the line towards the picture's border.
        let facing = dot(seen.normal, seen.to_eye);
        let sideways = seen.normal - seen.to_eye * facing;
        let across = sideways.xy * length(sideways) / max(length(sideways.xy), 1e-6);
        push = (vec3f(across, 0.0) + seen.to_eye * facing) * seen.units_per_px;
    }
    var position = frame.clip_from_view * vec4f(seen.position + push * bitcast<f32>(vertex.style.y), 1.0);
    if (ink.w & INK_LIES_BEHIND_ALL) != 0u {
        // With w exactly 1, every layer of the shell has the same depth to the bit, and only the first is blended.
        let side = select(-1.0, 1.0, position.w > 0.0);
        position = vec4f(position.xy / max(abs(position.w), 1e-30), frame.far_depth * side, side);
    }
    return FlatFragment(position, unpack_color(ink.x), ink.zw);
}

@fragment
fn shell_ink(shell: FlatFragment) -> @location(0) vec4f {
    if IS_MASKED && is_masked_out(vec2i(shell.position.xy - frame.origin_px), shell.ids.x, shell.ids.y) {
        discard;
    }
    return premultiplied(shell.color, 1.0);
}

@vertex
fn group_vertex(vertex: MeshVertex) -> FlatFragment {
    return FlatFragment(frame.clip_from_view * vec4f(see(vertex).position, 1.0), vec4f(), ink_texel(vertex.style.x).zw);
}

@fragment
fn group_number(surface: FlatFragment) -> @location(0) u32 {
    return surface.ids.x;
}

struct RimFragment {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
    @location(1) to_eye: vec3f,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) threshold: f32,
}

@vertex
fn rim_vertex(vertex: MeshVertex) -> RimFragment {
    let seen = see(vertex);
    // Half a pixel nearer than the host's surface, which other arithmetic has placed.
    let lifted = seen.position + seen.to_eye * seen.units_per_px * 0.5;
    return RimFragment(
        frame.clip_from_view * vec4f(lifted, 1.0),
        seen.normal,
        select(seen.to_eye, -seen.position, (frame.flags & FRAME_IS_PERSPECTIVE) != 0u),
        unpack_color(ink_texel(vertex.style.x).x),
        bitcast<f32>(vertex.style.y),
    );
}

@fragment
fn rim_ink(rim: RimFragment) -> @location(0) vec4f {
    let facing = abs(dot(normalize(rim.normal), normalize(rim.to_eye)));
    let change_per_px = max(length(vec2f(dpdx(facing), dpdy(facing))), 1e-5);
    let coverage = saturate((rim.threshold - facing) / min(change_per_px, 2.0 * rim.threshold) + 0.5);
    if !(coverage > 0.0) {
        discard;
    }
    return premultiplied(rim.color, coverage);
}
