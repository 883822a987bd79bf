VARYING vec2 uv;

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;
layout(location = 2) in vec2 vertex_uv;
layout(location = 5) in mat4x3 place;

void main() {
  uv = vertex_uv;
  vec3 point = vertex_position, normal = vec3(0.0);
  deform(point, normal);
  gl_Position = view_projection * vec4(place * vec4(point, 1.0), 1.0);
}
#else
uniform bool cutout;
uniform sampler2D image;

void main() {
  if (cutout && texture(image, uv).a < 0.5) discard;
}
#endif
