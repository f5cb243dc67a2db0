@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct Surface {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
}

@vertex
fn place(@location(0) position: vec3f, @location(1) normal: vec3f) -> Surface {
    return Surface(clip_from_world * vec4f(position, 1.0), normal);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    return vec4f(vec3f(1.0, 0.45, 0.15) * (0.6 + 0.4 * normalize(surface.normal).y), 1.0);
}
