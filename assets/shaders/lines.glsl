VARYING vec4 color;

#ifdef VERTEX
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 line_color;
uniform vec3 eye;

void main() {
  color = line_color;
  // A little nearer, so that a line on a surface shows.
  gl_Position = view_projection * vec4(((gl_VertexID == 0 ? from : to) - eye) * 0.998, 1.0);
}
#else
uniform float opacity;

void main() { pixel = vec4(color.rgb, color.a * opacity); }
#endif
