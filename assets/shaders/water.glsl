// The shader of draw.Water. It is written as a game's own would be.
uniform vec3 color;      // of deep water
uniform float clarity;   // metres at which most of what is behind is hidden
uniform float waves;     // their steepness
uniform float foam;      // metres of depth in which there is some
uniform vec2 flow;       // metres a second
uniform bool is_inside;  // this is the copy that an eye under the surface sees

float height_at(vec2 point) {
  point -= flow * TIME;
  return value_noise(0.9 * point + TIME * vec2(0.31, 0.17)) + 0.5 * value_noise(2.3 * point.yx - TIME * vec2(0.43, 0.29)) +
    0.2 * value_noise(5.7 * point + TIME * vec2(-0.6, 0.7));
}

vec3 seen_through(vec3 behind, float depth) {
  vec3 hue = color / max(max(max(color.r, color.g), color.b), 1e-3);
  return behind * exp(-depth / clarity * (3.0 - 1.8 * hue));
}

void surface(inout Surface s) {
  float own = distance(s.position, EYE);
  vec3 from_middle = abs(s.local_eye);
  if (is_inside != (max(max(from_middle.x, from_middle.y), from_middle.z) < 0.5)) discard;
  float height = height_at(s.position.xz);
  vec2 slope = vec2(height_at(s.position.xz + vec2(0.04, 0.0)) - height, height_at(s.position.xz + vec2(0.0, 0.04)) - height) / 0.04;
  slope *= waves * abs(s.normal.y) / (1.0 + 0.03 * own);
  float beyond = max(scene_distance(s.screen_uv) - own, 0.0);
  vec2 bent = s.screen_uv + slope * 0.5 * min(beyond, 1.0) / max(own, 2.0);
  if (scene_distance(bent) < own) bent = s.screen_uv; // or what is in front would show in it
  float depth = is_inside ? min(own, scene_distance(bent)) : max(scene_distance(bent) - own, 0.0);
  float shallowness = is_inside || s.normal.y < 0.5 ? 0.0 : 1.0 - beyond * s.view.y / max(foam, 1e-4);
  float froth = foam > 0.0 ? smoothstep(0.5, 0.75, shallowness * (0.2 + 0.3 * height + 0.5 * value_noise(9.0 * s.position.xz + height * 4.0))) * 0.7 : 0.0;
  s.normal = is_inside ? vec3(0.0, 1.0, 0.0) : normalize(s.normal - vec3(slope.x, 0.0, slope.y));
  float mirrored = is_inside ? 0.0 : pow(clamp(1.0 - dot(s.normal, s.view), 0.0, 1.0), 5.0);
  s.albedo = mix(color * (1.0 - exp(-1.5 * depth / clarity)), vec3(0.9), froth);
  s.emission = seen_through(scene_color(bent), depth) * (1.0 - froth) * (1.0 - mirrored);
  s.roughness = mix(0.1, 1.0, froth);
  s.specular = is_inside ? 0.0 : 0.6;
}
