VARYING vec3 ray;

#ifdef VERTEX
uniform mat3 rays; // from a point on the screen to what is seen there

void main() {
  vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  ray = rays * vec3(corner, 1.0);
  gl_Position = vec4(corner, 1.0, 1.0);
}
#else
void main() {
  vec3 direction = normalize(ray);
  vec3 disc = sun_light * 4.0 * smoothstep(0.9994, 0.9997, dot(direction, sun_direction));
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5; // against banding
  pixel = vec4(to_display(sky_color(direction) + disc) + dither / 255.0, 1.0);
}
#endif
