VARYING vec3 v_ray;

#ifdef VERTEX
void main() {
  vec2 corner = screen_corner(gl_VertexID);
  v_ray = u_view.right * corner.x * u_view.corner.x + u_view.up * corner.y * u_view.corner.y + cross(u_view.up, u_view.right);
  gl_Position = vec4(corner, 1.0, 1.0);
}
#else
void main() {
  vec3 direction = normalize(v_ray), color = sky_color(direction);
#ifndef SKY_PICTURE
  color += u_view.sun_light * 4.0 * smoothstep(0.9994, 0.9997, dot(direction, u_view.sun_direction));
#endif
  // Fog of its own colour is a layer, which hides the horizon and thins out above.
  float fog = u_view.has_fog_color * (1.0 - exp(-u_view.fog_density * 15.0 / max(direction.y, 1e-3)));
  o_pixel = vec4(u_view.exposure * mix(color, u_view.fog_color, fog), 1.0);
}
#endif
