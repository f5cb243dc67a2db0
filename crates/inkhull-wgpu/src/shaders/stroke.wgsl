// Strokes: a quad for each, shaded by the distance from its segment.
//
// Positions are in screen space: pixels from the viewport's bottom left, and nearness. Distances come from the
// fragment's own position and not from varyings, which the rasteriser's snapping would bend.

const PAD_PX = 0.75;
const WHOLE_PAD_PX = 0.25;
// Covers the gap between a merged stroke and the edges that it stands for.
const OVERLAP_PX = 0.1;
const CORE_FROM = 0.999;
// Cores start a little early, so that rounding cannot leave a pixel to neither core nor fringe.
const CORE_OVERLAP = 0.999;

override IS_WHOLE: bool = PART == WHOLE || PART == WHOLE_HIDDEN;
override IS_HIDDEN: bool = PART == HIDDEN || PART == WHOLE_HIDDEN;
// It draws only what it has won, and the election has seen to the mask.
override IS_ELECTED: bool = !IS_ELECTION && (PART == ELECTED_CORE || PART == FRINGE);

// Half a capsule, on the right of the way from its start to its end.
struct Stroke {
    ends_px: vec4f,
    // Nearness at each end, its slope outward, and the seam's lift.
    ribbon: vec4f,
    widths_px: vec2f,
    // How much of each end's quarter circle is needed.
    caps: vec2f,
    ink: u32,
    // Tells it from the strokes near it, in an election.
    number: u32,
}

// It holds all that a plain stroke's fragments need: a software GPU is slow to read a uniform.
struct StrokeFragment {
    @builtin(position) position: vec4f,
    // The start and the unit direction, as fragment positions count.
    @location(0) @interpolate(flat, either) axis: vec4f,
    // The length, the width at the start, the width gained for each pixel along, and -1 if y counts downward.
    @location(1) @interpolate(flat, either) size_px: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    // The stroke's number plus 1, its group's, and its ink's flags.
    @location(3) @interpolate(flat, either) ids: vec3u,
}

@vertex
fn stroke_vertex(@builtin(vertex_index) vertex: u32) -> StrokeFragment {
    let first = vertex / 4u * 3u;
    let pen = data_texel(first + 2u);
    let caps = vec2f(vec2u(pen.z & 0xffffu, pen.z >> 16u)) / 65535.0;
    let ends_px = bitcast<vec4f>(data_texel(first));
    let ribbon = bitcast<vec4f>(data_texel(first + 1u));
    return stroke_corner(Stroke(ends_px, ribbon, bitcast<vec2f>(pen.xy), caps, pen.w, vertex / 4u), vertex);
}

fn stroke_corner(stroke: Stroke, vertex: u32) -> StrokeFragment {
    let ends_px = stroke.ends_px;
    let ribbon = stroke.ribbon;
    let widths_px = stroke.widths_px;
    let ink = ink_texel(stroke.ink);
    let length_px = distance(ends_px.xy, ends_px.zw);
    let direction = (ends_px.zw - ends_px.xy) / length_px;
    let is_end = (vertex & 2u) != 0u;
    let is_outer = (vertex & 1u) != 0u;
    let caps_px = stroke.caps * (widths_px + 0.5);
    // A stroke may win a pixel only if its quad will cover all of it, so it stands for election without its pad.
    // Drawn whole, it needs less: it shares a pixel's samples with the next stroke, and the faintest pixels get none.
    let pad_px = select(select(PAD_PX, WHOLE_PAD_PX, IS_WHOLE), OVERLAP_PX, IS_ELECTION);
    let ends_pad_px = select(vec2f(pad_px), mix(vec2f(OVERLAP_PX), vec2f(pad_px), stroke.caps), IS_WHOLE);
    let along_px = select(-caps_px.x - ends_pad_px.x, length_px + caps_px.y + ends_pad_px.y, is_end);
    let share = (along_px + caps_px.x + PAD_PX) / (length_px + caps_px.x + caps_px.y + 2.0 * PAD_PX);
    // Under half a pixel wide, a stroke has no core, and a centred one may have a fringe on its inner side too.
    let is_merged_core = PART == CORE_AND_FRINGE && min(widths_px.x, widths_px.y) >= 0.5 && (ink.w & INK_IS_CENTRED) == 0u;
    // On the inner side, a pixel whose centre is on the object may still have samples beside it.
    let inward_px = select(select(2.0 * PAD_PX, OVERLAP_PX, PART == WHOLE || PART == CORE || is_merged_core), PAD_PX, IS_ELECTION);
    // The object itself covers that side, which does not make the line hidden.
    var outward_px = select(select(-inward_px, 0.0, IS_HIDDEN), max(widths_px.x, widths_px.y) + 0.5 + pad_px, is_outer);
    // A fringe is a band along the outer side, as deep as the round ends bend in.
    let core_px = max(min(widths_px.x, widths_px.y) - 0.5, 0.0);
    let past_end_px = max(caps_px.x, caps_px.y) + pad_px;
    if PART == FRINGE && !is_outer && core_px > max(past_end_px, 2.0 * PAD_PX) {
        outward_px = sqrt(core_px * core_px - past_end_px * past_end_px) - pad_px;
    }
    var lift = ribbon.z * outward_px;
    if PART == SEAM {
        outward_px = select(0.0, -1.0, !is_outer && ribbon.w > 0.0);
        lift = ribbon.w;
    }
    let nearness = ribbon.x + (ribbon.y - ribbon.x) * share + lift;
    let corner_px = ends_px.xy + direction * along_px + vec2f(direction.y, -direction.x) * outward_px;

    let up = select(1.0, -1.0, (frame.flags & FRAME_IS_TOP_DOWN) != 0u);
    return StrokeFragment(
        vec4f(corner_px / frame.size_px * 2.0 - 1.0, ink_depth(corner_px, nearness, ink.w), 1.0),
        vec4f(upright(ends_px.xy) + viewport_origin_px(), direction.x, direction.y * up),
        vec4f(length_px, widths_px.x, (widths_px.y - widths_px.x) / length_px, up),
        unpack_color(select(ink.x, ink.y, IS_HIDDEN)),
        vec3u(stroke.number % 0xffffffu + 1u, ink.zw),
    );
}

// An election has a layer to itself.
fn viewport_origin_px() -> vec2f {
    return select(frame.origin_px, vec2f(0.0), IS_ELECTION);
}

fn layer_texel(stroke: StrokeFragment) -> vec2i {
    return vec2i(stroke.position.xy - viewport_origin_px());
}

// The share of its pixel that the stroke covers.
fn stroke_coverage(stroke: StrokeFragment) -> f32 {
    let offset_px = stroke.position.xy - stroke.axis.xy;
    let along_px = dot(offset_px, stroke.axis.zw);
    let outward_px = dot(offset_px, vec2f(stroke.axis.w, -stroke.axis.z)) * stroke.size_px.w;
    let nearest_px = clamp(along_px, 0.0, stroke.size_px.x);
    let width_px = stroke.size_px.y + stroke.size_px.z * nearest_px;
    if IS_HIDDEN {
        // At the group's edge, the quad's own inner side is finer than the mask. But a stroke that the group itself
        // hides can leave a speck there, which would show in another hue.
        let texel = layer_texel(stroke);
        let is_fine = outward_px <= OVERLAP_PX && (stroke.ids.z & INK_HIDES_IN_OWN_HUE) != 0u;
        if stroke.color.a == 0.0 || (is_of_group(texel, stroke.ids.y) && (!is_fine || is_amid_group(texel, stroke.ids.y))) {
            return 0.0;
        }
    } else if IS_MASKED && !IS_ELECTED && is_masked_out(layer_texel(stroke), stroke.ids.y, stroke.ids.z) {
        return 0.0;
    }
    if PART == SEAM {
        return select(0.0, saturate(1.0 + outward_px) * min(width_px, 1.0), along_px == nearest_px);
    }
    let across_px = select(max(outward_px, 0.0), outward_px, (stroke.ids.z & INK_IS_CENTRED) != 0u);
    let distance_px = length(vec2f(along_px - nearest_px, across_px));
    // The second factor lets a hairline fade out, where the first would stop at half.
    return saturate(width_px + 0.5 - distance_px) * min(2.0 * width_px, 1.0);
}

// What an election stores: the stroke, then its coverage in 8 bits. Only a core has all of them.
fn ballot(stroke: StrokeFragment, coverage: f32) -> u32 {
    return (stroke.ids.x << 8u) | select(min(u32(coverage * 255.0 + 0.5), 254u), 255u, coverage >= CORE_FROM);
}

// The share of its colour that a stroke adds to a pixel by the election's result; 0 if it lost.
fn elected_coverage(stroke: StrokeFragment, coverage: f32) -> f32 {
    let texel = layer_texel(stroke);
    let near = textureLoad(nearest, texel, 0).r;
    let full = textureLoad(fullest, texel, 0).r;
    let is_near_a_core = (near & 255u) == 255u;
    if PART == HIDDEN {
        return select(0.0, coverage, full >> 8u == stroke.ids.x);
    }
    if PART != ELECTED_CORE && near >> 8u == stroke.ids.x && !is_near_a_core {
        return coverage;
    }
    if full >> 8u != stroke.ids.x || ((full & 255u) == 255u) != (PART == ELECTED_CORE) {
        return 0.0;
    }
    let taken = select(f32(near & 255u) / 255.0, 0.0, is_near_a_core);
    return (coverage - taken) / (1.0 - taken * stroke.color.a);
}

@fragment
fn stroke_ink(stroke: StrokeFragment) -> @location(0) vec4f {
    var coverage = stroke_coverage(stroke);
    if IS_WHOLE {
        // Devices turn alpha into samples each in their own way, but agree on quarters.
        return vec4f(stroke.color.rgb, round(coverage * 4.0) / 4.0);
    }
    if PART == CORE {
        coverage = step(CORE_OVERLAP * CORE_FROM, coverage);
    } else if PART == CORE_AND_FRINGE {
        let is_core = coverage >= CORE_OVERLAP * CORE_FROM;
        coverage = select(elected_coverage(stroke, coverage), 1.0, is_core);
    } else if PART == ELECTED_CORE || PART == FRINGE || PART == HIDDEN {
        coverage = elected_coverage(stroke, coverage);
    } else if PART == SEAM && stroke.color.a < 1.0 {
        // A core may have inked this pixel already, and translucent ink must go on only once.
        coverage = 0.0;
    }
    if coverage <= 0.0 {
        discard;
    }
    return premultiplied(stroke.color, coverage);
}

// Whether a stroke stands for election at a pixel. An opaque core has no need to.
fn stands(coverage: f32) -> bool {
    return coverage > 0.0 && (PART != FRINGE || coverage < CORE_FROM);
}

@fragment
fn elect_nearest(stroke: StrokeFragment) -> @location(0) u32 {
    let coverage = stroke_coverage(stroke);
    if !stands(coverage) {
        discard;
    }
    return ballot(stroke, coverage);
}

struct Vote {
    @location(0) ballot: u32,
    @builtin(frag_depth) depth: f32,
}

// The depth test picks the winner. Fringes share the far quarter of its range, by coverage; cores the rest, by depth.
@fragment
fn elect_fullest(stroke: StrokeFragment) -> Vote {
    let coverage = stroke_coverage(stroke);
    if !stands(coverage) {
        discard;
    }
    let is_reversed = frame.near_depth > frame.far_depth;
    let nearness = select(1.0 - stroke.position.z, stroke.position.z, is_reversed);
    let rank = select(0.25 * coverage, 0.25 + 0.75 * nearness, coverage >= CORE_FROM);
    return Vote(ballot(stroke, coverage), select(1.0 - rank, rank, is_reversed));
}
