precision highp float;
precision highp int;
#ifdef LOG_DEPTH
out vec2 clip_zw;
#endif
ENTRY_POINT
void main() {
  entry_point();
#ifdef LOG_DEPTH
  clip_zw = gl_Position.zw;
#endif
}
