VARYING vec2 uv;

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;
layout(location = 2) in vec2 vertex_uv;
layout(location = 5) in mat4x3 place;

void main() {
  uv = vertex_uv;
  gl_Position = view_projection * vec4(place * vec4(vertex_position, 1.0), 1.0);
}
#else
uniform bool cutout;
uniform sampler2D image;

void main() {
  if (cutout && texture(image, uv).a < 0.5) discard;
}
#endif
