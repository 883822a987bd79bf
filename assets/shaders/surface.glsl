// Meshes, by glTF's metal and roughness model. These choose a variant:
//   SHADOW    only depth; with CUTOUT, also holes
//   GLOSSY    the maps besides the albedo, and reflections
//   LIGHTS    omni and spot lights, and blob shadows
//   OWN_VERTEX, OWN_SURFACE   a game's shader has that function
struct Vertex {
  vec3 position, normal, local_position;
  vec2 uv;
  vec4 color;
};

struct Surface {
  vec3 position, view, local_position, local_eye;
  vec2 uv, screen_uv;
  vec3 albedo, normal, emission;
  float alpha, metallic, roughness, specular, occlusion;
};

// As MaterialRows in runtime/render/materials.c.
uniform vec4 u_material[15];
#define CUT u_material[14]
#define MATERIAL_COLOR u_material[0]
#define MATERIAL_EMISSION u_material[1].rgb
#define ALPHA_CUTOFF u_material[1].a
#define METAL_ROUGH_SPECULAR u_material[2].xyz
#define NORMAL_SCALE u_material[2].w
#define OCCLUSION_STRENGTH u_material[3].x
#define ALPHA_MODE int(u_material[3].y)
#define IS_UNSHADED (u_material[3].z > 0.0)
#define IS_PLAIN (u_material[3].w > 0.0)
#define UV_CHANGE u_material[4]
#define HAS_MAP(kind) ((int(u_material[5].x) >> (kind) & 1) == 1)
#define IS_PRIMITIVE (u_material[5].y > 0.0)
#define HAS_UVS (u_material[5].z > 0.0)

VARYING vec3 v_position, v_normal;
VARYING vec3 v_grid; // metres along the mesh's own axes, so that the grid moves with it
VARYING vec2 v_uv;
VARYING vec4 v_color;
flat VARYING vec3 v_own; // the node's opacity, the grid's strength, and 1 for a model
#ifdef GLOSSY
VARYING vec4 v_extra_uvs;
#endif
#ifdef OWN_SURFACE
VARYING vec3 v_local_position;
flat VARYING vec3 v_local_eye;
#endif

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec4 a_tint;
layout(location = 5) in mat4x3 a_place;
layout(location = 14) in vec4 a_uv_cut;
layout(location = 15) in vec4 a_extra_uvs;

#ifdef OWN_VERTEX
void vertex(inout Vertex v);
#endif

void main() {
  vec3 point = a_position, normal = a_normal;
  bend_by_model(point, normal);
  v_position = a_place * vec4(point, 1.0);
  v_normal = cofactors_of(mat3(a_place)) * normal * (determinant(mat3(a_place)) < 0.0 ? -1.0 : 1.0);
  v_normal /= max(length(v_normal), 1e-20);
  vec3 size = vec3(length(a_place[0]), length(a_place[1]), length(a_place[2]));
  v_grid = (a_position + (IS_PRIMITIVE ? 0.5 : 0.0)) * size; // a box's starts at its corner
  v_own = vec3(a_tint.a, IS_PRIMITIVE && max(size.x, size.z) < 0.99 ? 0.0 : 1.0 - a_deformation.w, a_deformation.w);
  v_uv = a_uv * (1.0 - a_uv_cut.xy) + a_uv_cut.zw;
  v_color = MATERIAL_COLOR * a_color * vec4(to_linear(a_tint.rgb), 1.0);
#ifdef GLOSSY
  v_extra_uvs = a_extra_uvs;
#endif
#ifdef OWN_SURFACE
  v_local_position = point;
  v_local_eye = inverse(mat3(a_place)) * -a_place[3];
#endif
#ifdef OWN_VERTEX
  vec3 in_world = v_position + EYE;
  Vertex own = Vertex(in_world, v_normal, point, v_uv, v_color);
  vertex(own);
  v_position += own.position - in_world;
  v_normal = own.normal;
  v_uv = own.uv;
  v_color = own.color;
#endif
  gl_Position = u_view_projection * vec4(v_position, 1.0);
}

// So that a game's whole file compiles in this stage too.
#define discard
#define dFdx(value) (value)
#define dFdy(value) (value)
#define fwidth(value) (value)

#elif defined(SHADOW) && !defined(CUTOUT)
void main() {}
#else
uniform sampler2D u_albedo_map, u_metal_rough_map, u_normal_map, u_occlusion_map, u_emission_map;

#ifdef OWN_SURFACE
void surface(inout Surface s);
#endif

// On the side of a box that the surface is nearest to, and how much of that one pixel covers.
vec2 along_the_axes(out vec2 width) {
  vec3 across = dFdx(v_grid), down = dFdy(v_grid);
  vec3 toward = cross(across, down), facing = abs(toward), blur = abs(across) + abs(down);
  bool upright = facing.y < 0.7 * max(facing.x, facing.z);
  width = (!upright ? blur.xz : facing.x > facing.z ? blur.zy : blur.xy) + 1e-5;
  if (!upright) return v_grid.xz;
  return vec2(facing.x > facing.z ? -sign(toward.x) * v_grid.z : sign(toward.z) * v_grid.x, -v_grid.y);
}

float shade_of_grid(vec2 at, vec2 width) {
  const float PLAIN_ALBEDO = 0.62; // white surfaces keep room for the sun
  vec2 from_line = abs(fract(at + 0.5) - 0.5);
  vec2 line = clamp((0.012 - from_line) / width + 0.5, 0.0, 1.0) * min(0.03 / width, 1.0);
  vec2 square = clamp((0.5 - abs(mod(at + 0.5, 2.0) - 1.0)) * 2.0 / width, -1.0, 1.0);
  float fade = 1.0 - smoothstep(0.2, 0.9, max(width.x, width.y));
  return PLAIN_ALBEDO * (1.0 + v_own.y * fade * (0.05 * square.x * square.y - 0.34 * max(line.x, line.y)));
}

#ifdef GLOSSY
vec2 uv_of_map(int kind, vec2 own) {
  vec4 first = u_material[4 + 2 * kind], second = u_material[5 + 2 * kind];
  vec3 extra = vec3(first.w > 1.5 ? v_extra_uvs.zw : v_extra_uvs.xy, 1.0);
  return first.w > 0.0 ? vec2(dot(first.xyz, extra), dot(second.xyz, extra)) * UV_CHANGE.xy + UV_CHANGE.zw : own;
}

// The tangents come from how the map lies on the screen. A map's green points up, against v.
vec3 mapped_normal(vec3 normal, vec2 uv, float side) {
  vec3 across = dFdx(v_position), down = dFdy(v_position);
  vec2 uv_across = dFdx(uv), uv_down = dFdy(uv);
  float turn = side * sign(uv_across.x * uv_down.y - uv_across.y * uv_down.x);
  vec3 along_u = (across * uv_down.y - down * uv_across.y) * turn, along_v = (down * uv_across.x - across * uv_down.x) * turn;
  along_u -= normal * dot(normal, along_u);
  along_v -= normal * dot(normal, along_v);
  vec3 lean = (2.0 * texture(u_normal_map, uv).rgb - 1.0) * vec3(NORMAL_SCALE, NORMAL_SCALE, 1.0);
  return turn == 0.0 ? normal : normalize(lean.x * normalize(along_u) - lean.y * normalize(along_v) + lean.z * normal);
}

void apply_other_maps(inout Surface s, float side) {
  if (HAS_MAP(1)) {
    vec3 texel = texture(u_metal_rough_map, uv_of_map(1, s.uv)).rgb;
    s.metallic *= texel.b;
    s.roughness *= texel.g;
  }
  if (HAS_MAP(2)) s.normal = mapped_normal(s.normal, uv_of_map(2, s.uv), side);
  if (HAS_MAP(3)) s.occlusion = mix(1.0, texture(u_occlusion_map, uv_of_map(3, s.uv)).r, OCCLUSION_STRENGTH);
  if (HAS_MAP(4)) s.emission *= texture(u_emission_map, uv_of_map(4, s.uv)).rgb;
}

vec3 head_on_reflectance(Surface s) { return mix(vec3(min(0.08 * s.specular, 1.0)), s.albedo, s.metallic); }

// What has no reflection at all gets none at its edges either.
float grazing_reflectance(Surface s) { return mix(min(2.0 * s.specular, 1.0), 1.0, s.metallic); }
#endif

// The specification's BRDF times pi and the cosine, so that a white surface that faces a light of energy 1 gives 1.
vec3 reflected_from(Surface s, vec3 toward) {
  float lit = max(dot(s.normal, toward), 0.0);
#ifdef GLOSSY
  vec3 middle = normalize(toward + s.view + 1e-6 * s.normal);
  float seen = max(dot(s.normal, s.view), 1e-3), aligned = max(dot(s.normal, middle), 0.0);
  float alpha = max(s.roughness * s.roughness, 0.003), alpha2 = alpha * alpha;
  float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
  float visibility = 0.5 / (lit * sqrt(alpha2 + (1.0 - alpha2) * seen * seen) + seen * sqrt(alpha2 + (1.0 - alpha2) * lit * lit));
  float edge = pow(clamp(1.0 - dot(s.view, middle), 0.0, 1.0), 5.0);
  vec3 fresnel = mix(head_on_reflectance(s), vec3(grazing_reflectance(s)), edge);
  vec3 diffuse = s.albedo * (1.0 - s.metallic) * (1.0 - mix(min(0.08 * s.specular, 1.0), grazing_reflectance(s), edge));
  return lit * (diffuse + fresnel * alpha2 / (spread * spread) * visibility);
#else
  return lit * s.albedo;
#endif
}

vec3 reflected_from_around(Surface s) {
  vec3 around = ambient_light(s.normal);
#ifdef GLOSSY
  vec3 mirrored = reflect(-s.view, s.normal), head_on = head_on_reflectance(s);
  vec3 sky = min(u_view.ambient_energy, 1.0) * u_view.ambient_color * blurred_sky(mirrored, s.roughness);
  float edge = pow(clamp(1.0 - dot(s.normal, s.view), 0.0, 1.0), 5.0), smoothness = 1.0 - s.roughness;
  vec3 fresnel = mix(head_on, max(vec3(smoothness * smoothness * grazing_reflectance(s)), head_on), edge);
  return s.occlusion * (around * s.albedo * (1.0 - s.metallic) * (1.0 - fresnel) + fresnel * mix(around, sky, smoothness));
#else
  return around * s.albedo;
#endif
}

vec3 light_surface(Surface s, vec3 face) {
  vec3 sun = 0.85 * u_view.sun_light * reflected_from(s, u_view.sun_direction);
  if (u_view.has_sun_shadows > 0.0 && dot(s.normal, u_view.sun_direction) > 0.0) sun *= share_of_sun(v_position, face);
  vec3 light = reflected_from_around(s) + sun;
#ifdef LIGHTS
  uvec4 near = lights_near(v_position, s.screen_uv);
  for (int word = 0; word < 2; word++) {
    for (uint bits = near[word]; bits != 0u; bits &= bits - 1u) {
      LocalLight local = u_local.lights[32 * word + lowest_bit(bits)];
      vec3 toward;
      vec3 arriving = light_arriving(local, v_position, toward);
      if (local.first_layer >= 0.0) arriving *= share_of_light(local, v_position, face);
      light += arriving * reflected_from(s, toward);
    }
  }
  if (v_own.z == 0.0) light *= share_under_blobs(near.z, v_position, face);
#endif
  return light;
}

Surface read_surface(vec3 face) {
  Surface s;
  vec2 width;
  vec2 at = along_the_axes(width);
  s.uv = (HAS_UVS ? v_uv : at) * UV_CHANGE.xy + UV_CHANGE.zw;
  vec4 color = v_color;
  if (HAS_MAP(0)) color *= texture(u_albedo_map, s.uv);
  else if (IS_PLAIN) color.rgb *= shade_of_grid(at, width);
  float side = dot(v_normal, face) < 0.0 ? -1.0 : 1.0;
  s.normal = dot(v_normal, v_normal) < 0.01 ? face : side * normalize(v_normal);
  s.position = v_position + EYE;
  s.view = -normalize(v_position);
  s.screen_uv = gl_FragCoord.xy / SCREEN_SIZE;
  s.albedo = color.rgb;
  s.alpha = color.a;
  s.emission = MATERIAL_EMISSION;
  s.metallic = METAL_ROUGH_SPECULAR.x;
  s.roughness = METAL_ROUGH_SPECULAR.y;
  s.specular = METAL_ROUGH_SPECULAR.z;
  s.occlusion = 1.0;
#ifdef GLOSSY
  apply_other_maps(s, side);
#endif
#ifdef OWN_SURFACE
  s.local_position = v_local_position;
  s.local_eye = v_local_eye;
  surface(s);
  s.normal = normalize(s.normal);
#endif
  return s;
}

void main() {
  const int MASK = 1, ADD = 3;
  vec3 face = normalize(cross(dFdx(v_position), dFdy(v_position))); // toward the eye
  Surface s = read_surface(face);
  if (ALPHA_MODE == MASK && s.alpha < ALPHA_CUTOFF) discard;
#ifndef SHADOW
  if (dot(u_view.clip, vec4(v_position, 1.0)) < 0.0 || dot(CUT, vec4(v_position, 1.0)) < 0.0) discard;
  vec3 color = s.albedo;
  if (!IS_UNSHADED) color = expose_reflected(light_surface(s, face)) + u_view.exposure * s.emission;
  o_pixel = through_fog(color, v_own.x * (ALPHA_MODE > MASK ? clamp(s.alpha, 0.0, 1.0) : 1.0), ALPHA_MODE == ADD, v_position);
#endif
}
#endif
