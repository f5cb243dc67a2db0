precision highp float;
precision highp int;
vec4 frag_coord;
float frag_depth;
#ifdef LOG_DEPTH
// The plan has reversed depth, which keeps its precision at any distance; the buffer holds three.js's logarithm.
uniform vec2 near_and_far;
in vec2 clip_zw;
float logarithmic(float depth) {
  float away = 1.0 / mix(1.0 / near_and_far.y, 1.0 / near_and_far.x, depth);
  return max(1.0 - log2(1.0 + away) / log2(1.0 + near_and_far.y), 3e-7);
}
#endif
ENTRY_POINT
void main() {
  frag_coord = gl_FragCoord;
  frag_depth = frag_coord.z;
#ifdef LOG_DEPTH
  if (clip_zw.x < 0.0) discard;
  frag_depth = clip_zw.x / clip_zw.y;
  frag_coord.z = logarithmic(frag_depth);
#endif
  entry_point();
#ifdef LOG_DEPTH
#ifdef WRITES_RANK
  gl_FragDepth = 1.0 - frag_depth;
#else
  gl_FragDepth = 1.0 - logarithmic(frag_depth);
#endif
#elif defined(WRITES_DEPTH)
  gl_FragDepth = frag_depth;
#endif
}
