// A model's surfaces, lit in view space. Writes premultiplied colour.

const TOON = 0u;
const SMOOTH = 1u;
override SHADING: u32 = TOON;
override HAS_COLORS: bool = false;
override HAS_BASE_TEXTURE: bool = false;
override HAS_EMISSION_TEXTURE: bool = false;
override IS_CUT_OUT: bool = false;
override IS_BLENDED: bool = false;
override IS_TARGET_LINEAR: bool = false;

// From the upper left, so that the three faces of a box in the usual views each get a tone of their own.
const TO_LIGHT = vec3f(-0.42, 0.72, 0.55);
const SHADOW = vec3f(0.36, 0.39, 0.50);
const HALF_LIGHT = vec3f(0.74, 0.73, 0.75);
const LIGHT = vec3f(1.0, 0.97, 0.92);

struct Material {
    base_color: vec4f,
    emission: vec3f,
    cutoff: f32,
    base_u: vec4f,
    base_v: vec4f,
    emission_u: vec4f,
    emission_v: vec4f,
}

@group(0) @binding(0) var<uniform> clip_from_view: mat4x4f;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_texture: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var emission_texture: texture_2d<f32>;
@group(1) @binding(4) var emission_sampler: sampler;

struct Vertex {
    @location(0) view_from_mesh_x: vec4f,
    @location(1) view_from_mesh_y: vec4f,
    @location(2) view_from_mesh_z: vec4f,
    @location(3) position: vec3f,
    @location(4) normal: vec3f,
    @location(5) uv: vec2f,
    @location(6) color: vec4f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}

@vertex
fn place(vertex: Vertex) -> Fragment {
    let rows = mat3x4f(vertex.view_from_mesh_x, vertex.view_from_mesh_y, vertex.view_from_mesh_z);
    // Cofactors turn normals rightly under any scale; one row's length is divided out so that they stay in range.
    let scale = max(length(rows[0].xyz), length(rows[1].xyz));
    let x = rows[0].xyz / scale;
    let y = rows[1].xyz / scale;
    let z = rows[2].xyz / scale;
    let normal = vertex.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    var out: Fragment;
    out.position = clip_from_view * vec4f(vec4f(vertex.position, 1.0) * rows, 1.0);
    out.normal = normalize(normal) * select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    if HAS_BASE_TEXTURE || HAS_EMISSION_TEXTURE {
        out.uv = vertex.uv;
    }
    if HAS_COLORS {
        out.color = vec4f(linear_from_srgb(vertex.color.rgb), vertex.color.a);
    }
    return out;
}

fn light_on(normal: vec3f) -> vec3f {
    let facing = dot(normal, TO_LIGHT);
    let even = mix(SHADOW * 0.55, LIGHT, smoothstep(-0.6, 1.05, facing));
    if SHADING == SMOOTH {
        return even;
    }
    // Steps one pixel wide. A little of the even light stays, so that flat faces within one tone still differ.
    let steps = saturate((facing - vec2f(0.12, 0.62)) / clamp(fwidth(facing), 1e-4, 0.2) + 0.5);
    return mix(mix(mix(SHADOW, HALF_LIGHT, steps.x), LIGHT, steps.y), even, 0.25);
}

@fragment
fn shade(surface: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let uv = vec4f(surface.uv, 1.0, 0.0);
    var color = material.base_color;
    if HAS_COLORS {
        color *= surface.color;
    }
    if HAS_BASE_TEXTURE {
        // A cut-out's shape comes from as fine a level as its outline's does, or the two would disagree.
        let at = vec2f(dot(material.base_u, uv), dot(material.base_v, uv));
        var texel = textureSample(base_texture, base_sampler, at);
        if IS_CUT_OUT {
            texel.a = textureSampleBias(base_texture, base_sampler, at, -1.8).a;
        }
        color *= texel;
    }
    var emission = material.emission;
    if HAS_EMISSION_TEXTURE {
        let at = vec2f(dot(material.emission_u, uv), dot(material.emission_v, uv));
        emission *= textureSample(emission_texture, emission_sampler, at).rgb;
    }
    var light = vec3f(1.0);
    if SHADING == TOON || SHADING == SMOOTH {
        light = light_on(normalize(surface.normal) * select(-1.0, 1.0, is_front));
    }
    if IS_CUT_OUT && color.a < material.cutoff {
        discard;
    }
    var shown = saturate(color.rgb * light + emission);
    if !IS_TARGET_LINEAR {
        shown = srgb_from_linear(shown);
    }
    return vec4f(shown, 1.0) * select(1.0, saturate(color.a), IS_BLENDED);
}
