// The usual outline: the back faces of the mesh, pushed 4 px along its normals in a picture of 1920x1080.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

@vertex
fn push(@location(0) position: vec3f, @location(1) normal: vec3f) -> @builtin(position) vec4f {
    let size_px = vec2f(1920.0, 1080.0);
    let clip = clip_from_world * vec4f(position, 1.0);
    let outward = normalize((clip_from_world * vec4f(normal, 0.0)).xy * size_px);
    return vec4f(clip.xy + outward * 8.0 / size_px * clip.w, clip.zw);
}

@fragment
fn ink() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0);
}
