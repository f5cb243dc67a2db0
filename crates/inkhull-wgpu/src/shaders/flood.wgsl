// The flood: a distance field of drawn pixels, for every flooded group at once.
//
// The shapes are sampled several times a pixel. Each pixel on an edge gets a seed at the mean of the places where
// samples differ, which is finer than the samples are. Jump flooding (Rong and Tan, 2006) then hands every pixel the
// seed whose line reaches farthest past it. Positions are fragment positions within the field.
//
// A sample is a label (14 bits of group, 18 of ink) and how far away it is. A seed is its position in 16 bits each;
// then 14 bits of group, 12 of reach, and 6 that say which sample it belongs to.

const INK_BITS = 18u;
const FAR = 3e38;
// In depth for each pixel outward. Below its object a line leans as steeply as a floor can, so that none swallows it.
const LEAN = 0.5;
const DOWNWARD_LEAN = 3.0;
// Under an object's edge, ink lies this many pixels back, for the samples that the object leaves.
const UNDERLAY_PX = 6.0;
// A cut-out is drawn from a coarser texture than it is sampled from, so its underlay reaches this far in.
const CUT_OUT_UNDERLAY_PX = 1.5;
// In line widths.
const LYING_BACK = 2.0;
// A resolved pixel has its ink above this bit, and its coverage below.
const HAS_UNDERLAY = 0x2000u;
const FULL = 0x1fffu;

// The instance number is the length of the jump, or 0 in the host's pass.
struct FieldFragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) jump_px: i32,
}

@vertex
fn field_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) jump_px: u32) -> FieldFragment {
    // The jumps still to come cannot bring anything in from farther out.
    let margin_px = max(f32(jump_px) - 1.0, 0.0);
    let low_px = max(frame.field_origin_px, vec2f(-margin_px));
    let high_px = min(frame.field_origin_px + frame.field_size_px, frame.size_px + margin_px);
    let shift_px = select(frame.field_origin_px, vec2f(0.0), jump_px == 0u);
    let size_px = select(frame.field_size_px, frame.size_px, jump_px == 0u);
    return FieldFragment(quad_corner(vertex, low_px - shift_px, high_px - shift_px, size_px), i32(jump_px));
}

fn px_per_step() -> vec2f {
    return frame.field_size_px / 65535.0;
}

// A sample of a pixel's grid, which has one more row and column than the pixel does.
fn shape_at(pixel: vec2i, place: vec2i) -> vec2u {
    let samples = i32(frame.field_samples);
    return textureLoad(shapes, min(pixel * samples + place, vec2i(frame.field_size_px) * samples - 1), 0).xy;
}

// The next place in a grid of this side, row by row. Dividing an index would be slow where the GPU is software.
fn next_place(place: vec2i, side: i32) -> vec2i {
    return select(place + vec2i(1, 0), vec2i(0, place.y + 1), place.x + 1 == side);
}

fn away_of(shape: vec2u) -> f32 {
    return select(bitcast<f32>(shape.y), FAR, shape.x == 0u);
}

@fragment
fn field_seed(quad: FieldFragment) -> @location(0) vec2u {
    let pixel = vec2i(quad.position.xy);
    let samples = i32(frame.field_samples);
    let corner = shape_at(pixel, vec2i(0)).x;
    var differences = 0u;
    for (var place = vec2i(1, 0); any(place < vec2i(samples)); place = next_place(place, samples + 1)) {
        differences |= shape_at(pixel, place).x ^ corner;
    }
    if differences >> INK_BITS == 0u {
        return vec2u(0u);
    }

    // Each sample is compared with the next along x and along y. Only the nearer of two groups has an edge there.
    var front = vec2u(0u);
    var front_place = vec2i(0);
    var sum = vec3f(0.0);
    for (var pair = vec2i(0); pair.y < samples; pair = next_place(pair, 2 * samples)) {
        let at = vec2i(pair.x >> 1u, pair.y);
        let onward = vec2i(1 - (pair.x & 1), pair.x & 1);
        let here = shape_at(pixel, at);
        let next = shape_at(pixel, at + onward);
        let is_next_nearer = away_of(next) < away_of(here);
        let shape = select(here, next, is_next_nearer);
        if (here.x ^ next.x) >> INK_BITS != 0u {
            if away_of(shape) < away_of(front) {
                sum *= f32((shape.x ^ front.x) >> INK_BITS == 0u);
                front = shape;
                front_place = select(at, at + onward, is_next_nearer);
            }
            sum += vec3f(vec2f(at) + 0.5 + vec2f(onward) / 2.0, 1.0) * f32((shape.x ^ front.x) >> INK_BITS == 0u);
        }
    }
    if front.x == 0u {
        return vec2u(0u);
    }
    let ink = front.x & ((1u << INK_BITS) - 1u);
    let reach = dot(sizes_px(ink, ink_texel(ink).w, away_of(front)), vec2f(1.0)) / frame.field_reach_px;
    let steps = vec2u((vec2f(pixel) + sum.xy / sum.z / f32(samples)) / px_per_step() + 0.5);
    return vec2u(steps.x | (steps.y << 16u), (front.x - ink) | (u32(saturate(reach) * 4095.0) << 6u) | u32(front_place.y * 8 + front_place.x));
}

fn seed_px(seed: vec2u) -> vec2f {
    return vec2f(vec2u(seed.x & 0xffffu, seed.x >> 16u)) * px_per_step();
}

// A pixel's search for the seed that it lies deepest within the reach of. Over its own group a seed gives way to any
// line that shows there, unless it is within `kept_px`.
struct Search {
    at_px: vec2f,
    group: u32,
    kept_px: f32,
    best: vec2u,
    lowest: f32,
}

fn try_seed(search: ptr<function, Search>, x: i32, y: i32) {
    let seed = textureLoad(field, vec2i(x, y), 0).xy;
    let distance_px = distance(seed_px(seed), search.at_px);
    let beyond_px = distance_px - f32((seed.y >> 6u) & 4095u) * (frame.field_reach_px / 4095.0);
    let is_own = all(vec2(seed.y >> INK_BITS == search.group, distance_px > search.kept_px));
    let score = select(select(beyond_px, 0.5 + distance_px / 1024.0, is_own), FAR, seed.y == 0u);
    search.best = select(search.best, seed, score < search.lowest);
    search.lowest = min(score, search.lowest);
}

fn try_row(search: ptr<function, Search>, columns: vec3i, y: i32) {
    try_seed(search, columns.x, y);
    try_seed(search, columns.y, y);
    try_seed(search, columns.z, y);
}

// The best of the nine seeds a jump apart. It has no loop, which not every driver would unroll.
fn best_seed(quad: FieldFragment, kept_px: f32) -> vec2u {
    let pixel = vec2i(quad.position.xy);
    let low = max(pixel - quad.jump_px, vec2i(0));
    let high = min(pixel + quad.jump_px, vec2i(frame.field_size_px) - 1);
    let columns = vec3i(low.x, pixel.x, high.x);
    let group = shape_at(pixel, vec2i(i32(frame.field_samples >> 1u))).x >> INK_BITS;
    var search = Search(quad.position.xy, group, kept_px, vec2u(0u), FAR);
    try_row(&search, columns, low.y);
    try_row(&search, columns, pixel.y);
    try_row(&search, columns, high.y);
    return search.best;
}

@fragment
fn field_jump(quad: FieldFragment) -> @location(0) vec2u {
    return best_seed(quad, 1.0);
}

// Gives how far away the ink lies; then the ink, whether there is an underlay, and the coverage.
@fragment
fn field_resolve(quad: FieldFragment) -> @location(0) vec2u {
    let seed = best_seed(quad, -1.0);
    let pixel = vec2i(quad.position.xy);
    let samples = i32(frame.field_samples);
    let outward_px = quad.position.xy - seed_px(seed);
    let distance_px = length(outward_px);
    let shape = shape_at(vec2i(seed_px(seed) - 0.25 / f32(samples)), vec2i(vec2u(seed.y, seed.y >> 3u) & vec2u(7u)));
    if seed.y == 0u || shape.x == 0u {
        return vec2u(0u);
    }

    // Away from the edge, one sample tells how much of the pixel the group covers.
    let side = select(1, samples, distance_px < 2.0 * CUT_OUT_UNDERLAY_PX);
    var covered = 0.0;
    var away = FAR;
    for (var place = vec2i(0); place.y < side; place = next_place(place, side)) {
        let own = shape_at(pixel, place);
        if (own.x ^ shape.x) >> INK_BITS == 0u {
            covered += 1.0;
            away = min(away, away_of(own));
        }
    }
    covered /= f32(side * side);
    away = select(away, away_of(shape), covered == 0.0);

    let ink = shape.x & ((1u << INK_BITS) - 1u);
    let flags = ink_texel(ink).w;
    let sizes = sizes_px(ink, flags, away);
    let beyond_px = select(0.5 - covered, distance_px, covered == 0.0) - sizes.x;
    let faded = saturate(1.0 - beyond_px / max(sizes.y, 1e-3)) * min(sizes.y, 1.0);
    let solid = saturate(0.5 - beyond_px) - covered;
    let coverage = max(solid * min(2.0 * sizes.x, 1.0), faded * faded * (1.0 - covered));
    let underlay_px = select(0.75, CUT_OUT_UNDERLAY_PX, (flags & INK_IS_OF_CUT_OUT) != 0u);
    let has_underlay = covered > 0.0 && (covered < 1.0 || distance_px < underlay_px) && sizes.x >= 1.0;

    let downward_px = max(upright(vec2f(0.0)).y - upright(outward_px).y, 0.0);
    var lean_px = 1.0 + select(0.0, LEAN * distance_px + DOWNWARD_LEAN * downward_px, covered == 0.0);
    if (flags & INK_LIES_BACK) != 0u {
        lean_px = -LYING_BACK * sizes.x;
    }
    // In perspective, a long lean must stop short of the camera.
    let leaned = select(away - lean_px / frame.focal_px, away / max(1.0 + lean_px / frame.focal_px, 0.1), is_perspective());
    return vec2u(bitcast<u32>(leaned), (ink << 14u) | select(0u, HAS_UNDERLAY, has_underlay) | u32(coverage * f32(FULL) + 0.5));
}

struct FloodInk {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn flood_ink(quad: FieldFragment) -> FloodInk {
    let pixel = quad.position.xy - frame.origin_px;
    let resolved = textureLoad(field, vec2i(pixel - frame.field_origin_px), 0).xy;
    let ink = ink_texel(resolved.y >> 14u);
    let color = unpack_color(select(ink.x, ink.y, PART == HIDDEN));
    let is_core = (resolved.y & FULL) == FULL;
    var coverage = select(f32(resolved.y & FULL) / f32(FULL), 0.0, PART != HIDDEN && is_core != (PART == CORE));
    var away = bitcast<f32>(resolved.x);
    if PART == CORE && (resolved.y & HAS_UNDERLAY) != 0u && color.a == 1.0 {
        coverage = 1.0;
        away += UNDERLAY_PX * units_per_px(away);
    }
    if coverage * color.a <= 0.0 {
        discard;
    }
    let depth = ink_depth(upright(pixel), select(-away * frame.focal_px, 1.0 / away, is_perspective()), ink.w);
    return FloodInk(premultiplied(color, coverage), select(depth, depth * 0.5 + 0.5, frame.near_depth < 0.0));
}
