// Goes before every shader. Each file holds both stages; VERTEX is defined for the first.
// Positions are relative to the eye, and colours are linear until they are written.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArrayShadow;

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
out vec4 pixel;
#endif

uniform mat4 view_projection;
uniform vec3 sky_top, sky_horizon, ground, sun_light, sun_direction;
uniform float ambient_energy, fog_density;

vec3 to_linear(vec3 color) { return pow(color, vec3(2.2)); }
vec3 to_display(vec3 color) { return pow(max(color, 0.0), vec3(1.0 / 2.2)); }

vec3 sky_color(vec3 direction) {
  float away = 1.0 - abs(direction.y);
  away *= away;
  vec3 color = direction.y > 0.0 ? mix(sky_top, sky_horizon, away * away) : mix(ground, sky_horizon, away * away * away);
  float sunward = max(dot(direction, sun_direction), 0.0);
  return color + sun_light * 0.2 * pow(sunward, 24.0);
}
