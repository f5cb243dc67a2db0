// The shaders that read a wgpu host's own textures and buffers.

@group(1) @binding(0) var alpha_texture: texture_2d<f32>;
@group(1) @binding(1) var alpha_sampler: sampler;
// The rows that transform texture coordinates; the first ends with the cutoff.
@group(1) @binding(2) var<uniform> texture_from_uv: mat2x4f;

@fragment
fn cut_out_sample(surface: SurfaceFragment) -> @location(0) vec2u {
    let at = vec4f(surface.normal.xy, 1.0, 0.0) * texture_from_uv;
    if textureSample(alpha_texture, alpha_sampler, at).a < texture_from_uv[0].w || is_clipped(surface) {
        discard;
    }
    return sample_of(surface);
}

struct ScatteredVertex {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) bits: vec3u,
}

@vertex
fn scatter_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
) -> ScatteredVertex {
    let texel = vec2f(table_place(place(instance).lists.y + vertex)) + 0.5;
    return ScatteredVertex(quad_corner(0u, texel, texel, frame.posed_size_px), bitcast<vec3u>(position));
}

@fragment
fn scatter_position(vertex: ScatteredVertex) -> @location(0) vec4u {
    return vec4u(vertex.bits, 0u);
}
