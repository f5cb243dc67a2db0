precision highp float;
precision highp int;
uniform highp usampler2D instances;
uniform int first_instance_texel;
uvec4 instance_texel(int count, int number) {
  int index = first_instance_texel + gl_InstanceID * count + number;
  int width = textureSize(instances, 0).x;
  return texelFetch(instances, ivec2(index % width, index / width), 0);
}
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
