// The pane of a gate, into the depth buffer. It is drawn however near the eye it is, and a little in front of its wall.
VARYING vec2 depth; // z and w, before any clipping

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;
layout(location = 5) in mat4x3 place;

void main() {
  vec4 corner = view_projection * vec4(place * vec4(vertex_position, 1.0), 1.0);
  depth = corner.zw;
  gl_Position = vec4(corner.xy, 0.0, corner.w);
}
#else
void main() {
  float own = depth.x / depth.y * 0.5 + 0.5;
  gl_FragDepth = clamp(own - 2.0 * fwidth(own) - 8.0 / 16777216.0, 0.0, 1.0);
  pixel = vec4(0.0);
}
#endif
