// The light that reaches a point: from the sky, from the sun, and from the lights that are near it.
uniform sampler2DArrayShadow u_sun_shadows, u_light_shadows;

// As LightBlock in runtime/render/light_block.h.
struct LocalLight {
  vec3 position; float range;
  vec3 color; float attenuation;
  vec3 direction; float first_layer; // of its shadows; negative for none
  vec4 cone;                         // a scale and an offset for the cosine; and how dark its shadows are
};

struct BlobDecal {
  vec3 position; float radius;
  vec3 up; float depth;
  vec4 opacity;
};

layout(std140) uniform Lights {
  LocalLight lights[64];
  BlobDecal blobs[32];
  uvec4 columns[32], rows[32], shells[32]; // a bit for each light in x and y, and for each blob in z
} u_local;

// Light from the sky, from the ground, and a little from the sun's side: no two walls at an angle
// get the same, so a room out of the sun still has a shape.
vec3 ambient_light(vec3 normal) {
#ifdef SKY_PICTURE
  vec3 around = 0.8 * sky_picture(normal, 1.0);
  vec3 least = 0.3 * around;
#else
  vec3 above = mix(mix(u_view.sky_top, u_view.sky_horizon, 0.6), vec3(0.9), 0.55), below = mix(u_view.ground, vec3(0.3), 0.5);
  vec3 around = 0.6 * mix(below, above, normal.y * 0.4 + 0.6), least = 0.3 * below;
#endif
  vec3 scattered = min(u_view.sun_light, 2.0) * 0.16 * (dot(normal, u_view.sun_direction) + 0.4 * normal.z);
  return u_view.ambient_energy * u_view.ambient_color * max(around + scattered, least);
}

float filtered_shadow(sampler2DArrayShadow maps, vec3 at, float layer) {
  float spread = 0.6 / float(textureSize(maps, 0).x), lit = 0.0;
  for (int i = 0; i < 4; i++) lit += texture(maps, vec4(at.xy + spread * vec2(i % 2 * 2 - 1, i / 2 * 2 - 1), layer, at.z));
  return lit / 4.0;
}

float share_of_sun(vec3 position, vec3 face) {
  vec3 reach = u_view.shadow_reach.xyz;
  float range = length(position);
  int cascade = int(range > reach.x) + int(range > reach.y);
  vec3 lifted = position + (face * 2.2 + u_view.sun_direction) * u_view.shadow_texels[cascade];
  vec3 at = (u_view.to_shadow[cascade] * vec4(lifted, 1.0)).xyz * 0.5 + 0.5;
  return mix(filtered_shadow(u_sun_shadows, at, float(cascade)), 1.0, smoothstep(0.85 * reach.z, reach.z, range));
}

// Six square views, as in runtime/render/shadows.c.
float share_of_light(LocalLight light, vec3 position, vec3 face) {
  const float NEAR = 0.05, ZOOM = 0.98;
  vec3 away = position - light.position;
  away += (face * 2.0 - normalize(away)) * length(away) * 2.0 / float(textureSize(u_light_shadows, 0).x);
  vec3 size = abs(away);
  int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  vec3 turned = axis == 0 ? away.yzx : axis == 1 ? away.zxy : away;
  float depth = abs(turned.z), far = light.range + 2.0 * NEAR;
  vec3 at = vec3(0.5 + 0.5 * ZOOM * turned.xy / depth, far / (far - NEAR) * (1.0 - NEAR / depth));
  return mix(1.0, filtered_shadow(u_light_shadows, at, light.first_layer + float(2 * axis + int(turned.z < 0.0))), light.cone.z);
}

// Those that may reach a point, from where it is on the screen and how far off.
uvec4 lights_near(vec3 position, vec2 screen_uv) {
  ivec2 tile = clamp(ivec2(screen_uv * 32.0), 0, 31);
  int shell = clamp(int(3.0 * log2(length(position) + 1.0)), 0, 31);
  return u_local.columns[tile.x] & u_local.rows[tile.y] & u_local.shells[shell];
}

int lowest_bit(uint bits) { return int(floatBitsToUint(float(bits & (~bits + 1u))) >> 23) - 127; }

// `toward` comes back as a unit vector.
vec3 light_arriving(LocalLight light, vec3 position, out vec3 toward) {
  toward = light.position - position;
  float range = max(length(toward), 1e-4), share = range / light.range;
  toward /= range;
  float window = clamp(1.0 - share * share * share * share, 0.0, 1.0);
  float cone = clamp(dot(light.direction, -toward) * light.cone.x + light.cone.y, 0.0, 1.0);
  return light.color * (window * cone * cone * pow(max(range, 0.1), -light.attenuation));
}

float share_under_blobs(uint blobs, vec3 position, vec3 face) {
  float lit = 1.0;
  for (; blobs != 0u; blobs &= blobs - 1u) {
    BlobDecal blob = u_local.blobs[lowest_bit(blobs)];
    vec3 offset = position - blob.position;
    float height = dot(offset, blob.up);
    float inside = 1.0 - smoothstep(0.6, 1.0, length(offset - height * blob.up) / blob.radius);
    inside *= (1.0 - smoothstep(0.7, 1.0, abs(height) / blob.depth)) * smoothstep(0.1, 0.4, dot(face, blob.up));
    lit *= 1.0 - blob.opacity.x * inside;
  }
  return lit;
}

// The default tone curve. It rolls reflected light off from 0.7, and lets only a glare pass 1 and glow.
vec3 expose_reflected(vec3 light) {
  light *= u_view.exposure;
  if (u_view.tonemap > 0.0) return light;
  return min(light, 0.7) + 0.3 * (1.0 - exp(-max(light - 0.7, 0.0) / 0.3)) + 0.05 * clamp(light - 2.0, 0.0, 60.0);
}

// With its opacity multiplied in. What is added hides nothing, and fades out in fog.
vec4 through_fog(vec3 color, float alpha, bool is_added, vec3 position) {
  float range = length(position), clear = exp(-u_view.fog_density * range);
  color = clamp(color, 0.0, 1000.0);
  if (is_added) return vec4(color * alpha * clear, 0.0);
  return vec4(mix(fog_color_toward(position / range), color, clear) * alpha, alpha);
}
