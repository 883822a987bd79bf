VARYING vec4 color;

#ifdef VERTEX
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 line_color;

void main() {
  color = line_color;
  // A little nearer, so that a line on a surface shows.
  gl_Position = u_view_projection * vec4(((gl_VertexID == 0 ? from : to) - EYE) * 0.998, 1.0);
}
#else
uniform vec4 u_effect[1]; // the opacity

void main() { o_pixel = vec4(to_linear(color.rgb), 1.0) * color.a * u_effect[0].x; }
#endif
