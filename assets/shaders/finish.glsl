// Passes over the whole picture. BLUR is a step of the glow and SCREEN a game's own pass; with neither, it maps the tones.
VARYING vec2 v_uv;

#ifdef VERTEX
void main() {
  vec2 corner = screen_corner(gl_VertexID);
  v_uv = 0.5 + 0.5 * corner;
  gl_Position = vec4(corner, 0.0, 1.0);
}
#else
uniform sampler2D u_albedo_map;
uniform vec4 u_effect[1]; // what is kept of each texel, the brightness from which it glows, and the glow's strength

vec3 over_threshold(vec2 uv) {
  vec3 color = textureLod(u_albedo_map, uv, 0.0).rgb;
  float brightest = max(max(color.r, color.g), color.b);
  return brightest > u_effect[0].y ? color * (min(brightest - u_effect[0].y, 20.0) / brightest) : vec3(0.0);
}

// Four taps between texels, a texel to each side.
vec3 blurred() {
  vec2 texel = 1.0 / vec2(textureSize(u_albedo_map, 0));
  vec2 other = vec2(texel.x, -texel.y);
  return (over_threshold(v_uv + texel) + over_threshold(v_uv - texel) + over_threshold(v_uv + other) + over_threshold(v_uv - other)) / 4.0;
}

// An S-curve that keeps middle grey, and nears white only slowly.
vec3 filmic_curve(vec3 light) {
  vec3 steep = pow(max(light, 0.0), vec3(1.4));
  return steep / (steep + 0.413);
}

vec3 map_tones(vec3 light) {
  if (u_view.tonemap == 1.0) return filmic_curve(light);
  float excess = max(max(max(light.r, light.g), light.b) - 1.0, 0.0);
  return u_view.tonemap == 0.0 ? light + 0.03 * excess : light; // a glare turns white
}

#ifdef SCREEN
vec3 screen(vec2 uv);
#endif

void main() {
#if defined(BLUR)
  o_pixel = vec4(blurred() * u_effect[0].x, 0.0);
#elif defined(SCREEN)
  o_pixel = vec4(screen(v_uv), 1.0);
#else
  vec3 light = texelFetch(u_scene_color, ivec2(gl_FragCoord.xy), 0).rgb + u_effect[0].z * textureLod(u_albedo_map, v_uv, 0.0).rgb;
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5; // against banding
  o_pixel = vec4(to_display(clamp(map_tones(light), 0.0, 1.0)) + 0.8 * dither / 255.0, 1.0);
#endif
}
#endif
