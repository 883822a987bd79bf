// Particles and trails, as quads that are placed from rows of the palette. TRAIL chooses the second.
VARYING vec3 v_position;
VARYING vec2 v_uv;
VARYING vec4 v_color;

// As EffectRows in runtime/render/effect_view.c.
uniform vec4 u_effect[9];
#define START_COLOR u_effect[0]
#define END_COLOR u_effect[1]
#define LIFETIME u_effect[2].x
#define SIZES u_effect[2].yz
#define ENERGY u_effect[2].w
#define IS_ADDITIVE (u_effect[3].x > 0.0)
#define IS_SHADED (u_effect[3].y > 0.0)
#define HAS_TEXTURE (u_effect[3].z > 0.0)
#define FIRST_ROW int(u_effect[4].x)
#define ROW_COUNT int(u_effect[4].y)
#define DIRECTION u_effect[5].xyz
#define SPREAD u_effect[5].w
#define EXTENTS u_effect[6].xyz
#define SPEED u_effect[6].w
#define GRAVITY u_effect[7].xyz
#define DAMPING u_effect[7].w
#define SPIN u_effect[8].x
#define STRETCH u_effect[8].y
#define RANDOMNESS u_effect[8].z

#ifdef VERTEX
vec4 row(int index) { return list_item(u_palette, FIRST_ROW + index); }

vec3 safe_normalize(vec3 vector) { return vector / max(length(vector), 1e-12); }

// From all sides at once, and with no shadows.
vec3 light_on_dust(vec3 position, vec2 screen_uv) {
  vec3 light = ambient_light(vec3(0.0, 1.0, 0.0)) + 0.4 * u_view.sun_light;
  uvec4 near = lights_near(position, screen_uv);
  for (int word = 0; word < 2; word++) {
    for (uint bits = near[word]; bits != 0u; bits &= bits - 1u) {
      vec3 toward;
      light += 0.5 * light_arriving(u_local.lights[32 * word + lowest_bit(bits)], position, toward);
    }
  }
  return light;
}

void finish(vec3 position, float life) {
  v_position = position;
  gl_Position = u_view_projection * vec4(position, 1.0);
  v_color = mix(START_COLOR, END_COLOR, clamp(life, 0.0, 1.0));
  if (IS_SHADED) v_color.rgb = expose_reflected(v_color.rgb * light_on_dust(position, 0.5 + 0.5 * gl_Position.xy / max(gl_Position.w, 1e-3)));
  v_color.rgb *= ENERGY;
}

#ifdef TRAIL
// A point is its position and age, and then its blade and whether a gap comes before it.
void main() {
  int point = gl_InstanceID + (gl_VertexID >> 1), last = ROW_COUNT / 2 - 1;
  vec4 own = row(2 * point), blade = row(2 * point + 1), next = row(2 * min(point + 1, last));
  bool is_after_gap = blade.w > 0.0, is_before_gap = row(2 * min(point + 1, last) + 1).w > 0.0;
  vec3 along = (is_before_gap ? own : next).xyz - (is_after_gap ? own : row(2 * max(point - 1, 0))).xyz;
  if (own.w > LIFETIME && !is_before_gap) own = mix(own, next, min((own.w - LIFETIME) / max(own.w - next.w, 1e-6), 1.0));
  float life = own.w / LIFETIME, side = float(gl_VertexID & 1);
  vec3 across = cross(safe_normalize(along), safe_normalize(own.xyz));
  across /= max(length(across), 0.5); // it narrows where it points at the eye, as it flips over there
  across *= mix(SIZES.x, SIZES.y, clamp(life, 0.0, 1.0));
  bool has_blade = blade.xyz != vec3(0.0);
  v_uv = vec2(life, has_blade && !HAS_TEXTURE ? 0.5 * side : side);
  finish(own.xyz + (has_blade ? blade.xyz * side : across * (side - 0.5)), life);
  if (row(2 * gl_InstanceID + 3).w > 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
#else
uint seed;

float chance() {
  seed += 0x9e3779b9u;
  return share_of_bits(seed);
}

vec3 turn_by(vec4 rotation, vec3 vector) { return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector); }

// An emission is four rows: its first instance and seed; its origin and age; its step and interval; its rotation.
int find_emission() {
  int low = 0, high = ROW_COUNT / 4;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (int(row(4 * middle).x) <= gl_InstanceID) low = middle;
    else high = middle;
  }
  return 4 * low;
}

// Evenly within a cone.
vec3 choose_direction() {
  vec3 side = normalize(cross(DIRECTION, abs(DIRECTION.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
  float along = mix(1.0, cos(SPREAD), chance()), angle = 6.2831853 * chance();
  return DIRECTION * along + (side * cos(angle) + cross(DIRECTION, side) * sin(angle)) * sqrt(max(1.0 - along * along, 0.0));
}

void main() {
  int first = find_emission();
  vec4 origin = row(first + 1), stride = row(first + 2), rotation = row(first + 3);
  int number = gl_InstanceID - int(row(first).x);
  seed = scramble_bits((uint(row(first).y) + uint(number)) & 0xffffffu);
  float age = origin.w - stride.w * float(number), life = age / (LIFETIME * (1.0 - 0.99 * RANDOMNESS * chance()));
  vec3 launch = turn_by(rotation, choose_direction());
  launch *= SPEED * (1.0 - RANDOMNESS * chance());
  vec3 offset;
  for (int axis = 0; axis < 3; axis++) offset[axis] = EXTENTS[axis] * (2.0 * chance() - 1.0);

  bool is_damped = DAMPING * age > 0.01;
  float flight = is_damped ? (1.0 - exp(-DAMPING * age)) / DAMPING : age;
  float fall = is_damped ? (age - flight) / DAMPING : age * age / 2.0;
  vec3 centre = origin.xyz + stride.xyz * float(number) + turn_by(rotation, offset) + launch * flight + GRAVITY * fall;
  vec3 streak = STRETCH * (launch * exp(-DAMPING * age) + GRAVITY * flight);

  float size = mix(SIZES.x, SIZES.y, life) * (1.0 - RANDOMNESS * chance());
  float angle = SPIN > 0.0 ? 6.2831853 * chance() : 0.0;
  angle += SPIN * age * (2.0 * chance() - 1.0);
  vec2 seen = vec2(dot(streak, u_view.right), dot(streak, u_view.up));
  vec2 axis = length(seen) > 1e-5 ? normalize(seen) : vec2(sin(angle), cos(angle));
  v_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 corner = axis * (0.5 - v_uv.y) * (size + length(seen)) + vec2(axis.y, -axis.x) * (v_uv.x - 0.5) * size;
  finish(centre + u_view.right * corner.x + u_view.up * corner.y, life);
  if (life < 0.0 || life > 1.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
#endif
#else
uniform sampler2D u_albedo_map;

void main() {
#ifdef TRAIL
  float from_middle = abs(2.0 * v_uv.y - 1.0);
#else
  float from_middle = length(2.0 * v_uv - 1.0);
#endif
  vec4 texel = texture(u_albedo_map, v_uv);
  vec4 color = v_color * (HAS_TEXTURE ? texel : vec4(1.0, 1.0, 1.0, 1.0 - smoothstep(0.3, 1.0, from_middle)));
  if (dot(u_view.clip, vec4(v_position, 1.0)) < 0.0) discard;
  o_pixel = through_fog(color.rgb, color.a, IS_ADDITIVE, v_position);
}
#endif
