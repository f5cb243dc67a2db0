struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn place(@location(0) position: vec4f, @location(1) color: vec4f) -> Fragment {
    return Fragment(position, color);
}

@fragment
fn shade(surface: Fragment) -> @location(0) vec4f {
    return surface.color;
}
