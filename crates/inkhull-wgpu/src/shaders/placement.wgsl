// Where the GPU puts a mesh: its transform, its copies, its joints and its clipping planes.

const PLACEMENT_TEXELS = 6u;

struct Placement {
    view_from_mesh: mat4x4f,
    // Its label, its first clipping plane, the number of those, and its first joint.
    ids: vec4u,
    // Its first edge, its first vertex, its first copy, and the number of its vertices.
    lists: vec4u,
    first_rest_vertex: u32,
}

fn affine(x: vec4u, y: vec4u, z: vec4u) -> mat4x4f {
    return transpose(mat4x4f(bitcast<vec4f>(x), bitcast<vec4f>(y), bitcast<vec4f>(z), vec4f(0.0, 0.0, 0.0, 1.0)));
}

fn data_affine(first: u32) -> mat4x4f {
    return affine(data_texel(first), data_texel(first + 1u), data_texel(first + 2u));
}

fn copy_texel(index: u32) -> vec4u {
    return textureLoad(copies, table_place(index), 0);
}

fn place(instance: u32) -> Placement {
    let number = select(instance, instance >> frame.copy_bits, IS_REPEATED);
    let first = frame.first_placement + number * PLACEMENT_TEXELS;
    let lists = data_texel(first + 4u);
    let last = data_texel(first + 5u);
    var view_from_mesh = data_affine(first);
    if IS_REPEATED {
        let at = lists.z + (instance - (number << frame.copy_bits)) * 3u;
        view_from_mesh *= affine(copy_texel(at), copy_texel(at + 1u), copy_texel(at + 2u));
        view_from_mesh[3] = view_from_mesh * vec4f(bitcast<vec3f>(last.xyz), 1.0);
    }
    return Placement(view_from_mesh, data_texel(first + 3u), lists, last.w);
}

// The sign of a transform's determinant, at any scale.
fn handedness(matrix: mat4x4f) -> f32 {
    return select(1.0, -1.0, dot(cross(normalize(matrix[0].xyz), normalize(matrix[1].xyz)), matrix[2].xyz) < 0.0);
}

// The blend of four joints, each given above its weight in 16 bits. With no weight, a vertex stays.
fn skin_matrix(pulls: vec4u, first_joint: u32) -> mat4x4f {
    let weights = vec4f(pulls & vec4u(0xffffu));
    let total = dot(weights, vec4f(1.0));
    let rest = f32(total == 0.0);
    var blend = mat4x4f(rest, 0.0, 0.0, 0.0, 0.0, rest, 0.0, 0.0, 0.0, 0.0, rest, 0.0, 0.0, 0.0, 0.0, rest);
    for (var slot = 0; slot < 4; slot++) {
        blend += data_affine(frame.first_extra + first_joint + (pulls[slot] >> 16u) * 3u) * (weights[slot] / (total + rest));
    }
    return blend;
}

fn edge_texel(index: u32) -> vec4u {
    return textureLoad(edges, table_place(index), 0);
}

fn posed_position(index: u32) -> vec3f {
    return bitcast<vec3f>(textureLoad(posed, table_place(index), 0).xyz);
}

struct SkinFragment {
    @builtin(position) position: vec4f,
    // The mesh's first posed vertex, the number of them, its first vertex at rest, and its first joint.
    @location(0) @interpolate(flat, either) ids: vec4u,
}

// A quad over the rows that a mesh's posed vertices go to.
@vertex
fn skin_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> SkinFragment {
    let placement = place(instance);
    let ids = vec4u(placement.lists.yw, placement.first_rest_vertex, placement.ids.w);
    let rows = vec2f(vec2u(ids.x, ids.x + ids.y + TABLE_WIDTH - 1u) / TABLE_WIDTH);
    let size_px = frame.posed_size_px;
    return SkinFragment(quad_corner(vertex, vec2f(0.0, rows.x), vec2f(size_px.x, rows.y), size_px), ids);
}

@fragment
fn skin_position(quad: SkinFragment) -> @location(0) vec4u {
    let vertex = u32(quad.position.y) * TABLE_WIDTH + u32(quad.position.x) - quad.ids.x;
    if vertex >= quad.ids.y {
        discard;
    }
    let first = quad.ids.z + vertex * 2u;
    let rest = vec4f(bitcast<vec3f>(edge_texel(first).xyz), 1.0);
    return bitcast<vec4u>(skin_matrix(edge_texel(first + 1u), quad.ids.w) * rest);
}
