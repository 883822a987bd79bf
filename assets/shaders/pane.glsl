// The pane of a gate, into the depth buffer. It is drawn however near the eye it is, and a little in front of its wall.
VARYING vec2 depth; // z and w, before any clipping

#ifdef VERTEX
uniform vec4 u_effect[3]; // its centre, and its two sides

void main() {
  vec2 along = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
  vec4 corner = u_view_projection * vec4((u_effect[0] + along.x * u_effect[1] + along.y * u_effect[2]).xyz, 1.0);
  depth = corner.zw;
  gl_Position = vec4(corner.xy, 0.0, corner.w);
}
#else
void main() {
  float own = depth.x / depth.y * 0.5 + 0.5;
  gl_FragDepth = clamp(own - 2.0 * fwidth(own) - 8.0 / 16777216.0, 0.0, 1.0);
  o_pixel = vec4(0.0);
}
#endif
