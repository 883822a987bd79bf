// Meshes: lit by the sun and the sky, in fog, and with a metre grid where there is no texture.
VARYING vec3 position, smooth_normal;
VARYING vec3 grid_position; // metres along the mesh's own axes, so that the grid moves with it
VARYING float grid_strength;
VARYING vec2 uv;
VARYING vec4 color;

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec4 tint;
layout(location = 5) in mat4x3 place;
uniform vec4 material_color;
uniform bool primitive;

void main() {
  vec3 point = vertex_position, normal = vertex_normal;
  deform(point, normal);
  position = place * vec4(point, 1.0);
  smooth_normal = cofactors_of(mat3(place)) * normal;
  smooth_normal /= max(length(smooth_normal), 1e-20);
  vec3 size = vec3(length(place[0]), length(place[1]), length(place[2]));
  grid_position = (vertex_position + (primitive ? 0.5 : 0.0)) * size; // a box's starts at its corner
  grid_strength = primitive && max(size.x, size.z) < 0.99 ? 0.0 : 1.0 - deformation.w;
  uv = vertex_uv;
  color = material_color * vertex_color * vec4(to_linear(tint.rgb), tint.a);
  gl_Position = view_projection * vec4(position, 1.0);
}
#else
uniform bool textured, cutout;
uniform vec4 clip; // through a gate, what is behind this plane is left out
uniform sampler2D image;
uniform sampler2DArrayShadow shadow_maps;
uniform mat4 to_shadow[3];
uniform vec3 shadow_texels, shadow_reach;

const float UNTEXTURED_ALBEDO = 0.62; // white surfaces keep room for the sun

float grid_shade() {
  vec3 across = dFdx(grid_position), down = dFdy(grid_position);
  vec3 facing = abs(cross(across, down)), blur = abs(across) + abs(down);
  bool upright = facing.y < 0.7 * max(facing.x, facing.z);
  vec2 at = !upright ? grid_position.xz : facing.x > facing.z ? grid_position.zy : grid_position.xy;
  vec2 width = (!upright ? blur.xz : facing.x > facing.z ? blur.zy : blur.xy) + 1e-5;
  vec2 from_line = abs(fract(at + 0.5) - 0.5);
  vec2 line = clamp((0.012 - from_line) / width + 0.5, 0.0, 1.0) * min(0.03 / width, 1.0);
  vec2 square = clamp((0.5 - abs(mod(at + 0.5, 2.0) - 1.0)) * 2.0 / width, -1.0, 1.0);
  float fade = 1.0 - smoothstep(0.2, 0.9, max(width.x, width.y));
  return 1.0 + grid_strength * fade * (0.05 * square.x * square.y - 0.34 * max(line.x, line.y));
}

float sun_share(vec3 face, float distance) {
  int cascade = int(distance > shadow_reach.x) + int(distance > shadow_reach.y);
  float texel = shadow_texels[cascade];
  vec3 at = (to_shadow[cascade] * vec4(position + (face * 2.2 + sun_direction) * texel, 1.0)).xyz * 0.5 + 0.5;
  float spread = 0.6 / float(textureSize(shadow_maps, 0).x), lit = 0.0;
  for (int i = 0; i < 4; i++)
    lit += texture(shadow_maps, vec4(at.xy + spread * vec2(i % 2 * 2 - 1, i / 2 * 2 - 1), float(cascade), at.z));
  return mix(lit / 4.0, 1.0, smoothstep(0.85 * shadow_reach.z, shadow_reach.z, distance));
}

// Light from the sky, from the ground, and a little from the sun's side: no two walls at an angle
// get the same, so a room out of the sun still has a shape.
vec3 ambient_light(vec3 normal) {
  vec3 above = mix(mix(sky_top, sky_horizon, 0.6), vec3(0.9), 0.55), below = mix(ground, vec3(0.3), 0.5);
  vec3 scattered = sun_light * 0.16 * (dot(normal, sun_direction) + 0.4 * normal.z);
  return ambient_energy * max(0.6 * mix(below, above, normal.y * 0.4 + 0.6) + scattered, 0.3 * below);
}

// Rolls off what is too bright, and leaves the rest as it is.
vec3 soften(vec3 light) { return min(light, 0.7) + 0.3 * (1.0 - exp(-max(light - 0.7, 0.0) / 0.3)); }

void main() {
  vec4 albedo = textured ? color * texture(image, uv) : vec4(color.rgb * UNTEXTURED_ALBEDO * grid_shade(), color.a);
  vec3 face = normalize(cross(dFdx(position), dFdy(position))); // toward the eye: every surface has two sides
  if ((cutout && albedo.a < 0.5) || dot(clip, vec4(position, 1.0)) < 0.0) discard;
  vec3 normal = dot(smooth_normal, smooth_normal) < 0.01 ? face : normalize(faceforward(smooth_normal, -face, smooth_normal));
  float distance = length(position), sun = max(dot(normal, sun_direction), 0.0);
  if (sun > 0.0) sun *= sun_share(face, distance);
  vec3 lit = soften(albedo.rgb * (ambient_light(normal) + sun_light * sun * 0.85));
  float clear = exp(-fog_density * distance);
  pixel = vec4(to_display(mix(sky_color(position / distance), lit, clear)), albedo.a);
}
#endif
