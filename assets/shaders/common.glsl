// Goes before every shader. Each file holds both stages; VERTEX is defined for the first.
// Positions are relative to the eye, and colours are linear until the frame is finished.
// A game's shader comes last, so the names here keep out of its way: u_ for uniforms, v_ for varyings.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArrayShadow;

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
out vec4 o_pixel;
#endif

// As ViewBlock in runtime/render/view_block.h.
layout(std140) uniform View {
  mat4 to_shadow[3];
  vec4 shadow_texels, shadow_reach;
  vec4 clip; // through a gate, what is behind this plane is left out
  vec3 sky_top; float ambient_energy;
  vec3 sky_horizon; float fog_density;
  vec3 ground; float exposure;
  vec3 sun_light; float has_sun_shadows;
  vec3 sun_direction; float seconds;
  vec3 ambient_color; float tonemap;
  vec3 fog_color; float has_fog_color;
  vec3 eye; float sky_levels; // of the sky's picture; 0 for none
  vec3 right; float near;
  vec3 up; float far;
  vec2 size, corner; // pixels; and the view's top right corner, one metre deep
} u_view;

uniform mat4 u_view_projection;
uniform sampler2D u_palette, u_sky, u_scene_color, u_scene_depth;

#define TIME u_view.seconds
#define EYE u_view.eye
#define SCREEN_SIZE u_view.size

vec4 list_item(sampler2D list, int index) { return texelFetch(list, ivec2(index & 4095, index >> 12), 0); }

vec3 to_linear(vec3 color) { return mix(color / 12.92, pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, color)); }
vec3 to_display(vec3 color) { return mix(color * 12.92, 1.055 * pow(max(color, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color)); }

// A corner of one triangle that covers the screen.
vec2 screen_corner(int vertex) { return vec2(vertex == 1 ? 3.0 : -1.0, vertex == 2 ? 3.0 : -1.0); }

uint scramble_bits(uint bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return bits ^ bits >> 16;
}

float share_of_bits(uint bits) { return float(scramble_bits(bits) >> 8) / 16777216.0; }

// From 0 to 1, and smooth over about one unit.
float value_noise(vec2 point) {
  uvec2 cell = uvec2(ivec2(floor(point)) + 0x100000) * uvec2(1u, 0x9e3779b9u);
  vec2 ease = smoothstep(0.0, 1.0, fract(point));
  uint low = cell.x + cell.y, high = low + 0x9e3779b9u;
  return mix(mix(share_of_bits(low), share_of_bits(low + 1u), ease.x), mix(share_of_bits(high), share_of_bits(high + 1u), ease.x), ease.y);
}

// `blur` is from 0 to 1. The picture's middle is toward -Z.
vec3 sky_picture(vec3 direction, float blur) {
  vec2 uv = vec2(0.5 + atan(direction.x, 1e-9 - direction.z) / 6.2831853, acos(clamp(direction.y, -1.0, 1.0)) / 3.1415927);
  return textureLod(u_sky, uv, blur * max(u_view.sky_levels - 3.0, 0.0)).rgb;
}

vec3 blurred_sky(vec3 direction, float blur) {
#ifdef SKY_PICTURE
  return sky_picture(direction, blur);
#else
  float away = 1.0 - abs(direction.y);
  away *= away;
  vec3 color = direction.y > 0.0 ? mix(u_view.sky_top, u_view.sky_horizon, away * away) : mix(u_view.ground, u_view.sky_horizon, away * away * away);
  float sunward = max(dot(direction, u_view.sun_direction), 0.0);
  return color + u_view.sun_light * 0.2 * pow(sunward, 24.0);
#endif
}

vec3 sky_color(vec3 direction) { return blurred_sky(direction, 0.0); }

vec3 fog_color_toward(vec3 direction) {
  return u_view.exposure * (u_view.has_fog_color > 0.0 ? u_view.fog_color : blurred_sky(direction, 0.7));
}

// Of what has been drawn at a point of the screen, from (0, 0) at its bottom left to (1, 1).
vec3 scene_color(vec2 uv) {
  vec3 color = textureLod(u_scene_color, uv, 0.0).rgb;
#ifdef SCREEN
  return color;
#else
  return color / u_view.exposure;
#endif
}

float scene_distance(vec2 uv) {
  float far = u_view.far, near = u_view.near;
  float depth = near * far / (far - textureLod(u_scene_depth, uv, 0.0).r * (far - near));
  return depth * length(vec3((2.0 * uv - 1.0) * u_view.corner, 1.0));
}
