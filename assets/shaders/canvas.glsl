const float STYLE_SHAPE = 0.0, STYLE_GLYPH = 1.0;

VARYING vec2 offset, uv;
flat VARYING vec4 outline_of; // half width, half height, corner radius, border
flat VARYING vec4 color;
flat VARYING float style;
flat VARYING vec4 uv_bounds, clip_box;
VARYING vec2 position;

#ifdef VERTEX
layout(location = 0) in vec4 box;  // centre, half size
layout(location = 1) in vec4 form; // axis, corner radius, border
layout(location = 2) in vec4 uv_box;
layout(location = 3) in float quad_style;
layout(location = 4) in vec4 quad_color;
layout(location = 5) in vec4 quad_clip;
uniform vec4 u_effect[1]; // the screen's size

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  offset = (2.0 * corner - 1.0) * (box.zw + (quad_style == STYLE_SHAPE ? 1.0 : 0.0)); // room for a soft edge
  uv = mix(uv_box.xy, uv_box.zw, corner);
  outline_of = vec4(box.zw, min(form.z, min(box.z, box.w)), form.w);
  color = quad_color;
  style = quad_style;
  uv_bounds = uv_box;
  clip_box = quad_clip;
  position = box.xy + form.xy * offset.x + vec2(-form.y, form.x) * offset.y;
  gl_Position = vec4((2.0 * position / u_effect[0].xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
uniform sampler2D u_albedo_map;

float coverage() {
  vec2 beyond = abs(offset) - outline_of.xy + outline_of.z;
  float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - outline_of.z;
  if (outline_of.w > 0.0) outside = max(outside, -outside - outline_of.w);
  return clamp(0.5 - outside, 0.0, 1.0);
}

void main() {
  vec2 inset = min(0.5 / vec2(textureSize(u_albedo_map, 0)), (uv_bounds.zw - uv_bounds.xy) / 2.0); // or an atlas would bleed
  vec4 texel = textureGrad(u_albedo_map, clamp(uv, uv_bounds.xy + inset, uv_bounds.zw - inset), dFdx(uv), dFdy(uv));
  if (any(lessThan(position, clip_box.xy)) || any(greaterThan(position, clip_box.zw))) discard;
  if (style == STYLE_SHAPE) o_pixel = vec4(color.rgb, color.a * coverage());
  else if (style == STYLE_GLYPH) o_pixel = vec4(color.rgb, color.a * pow(texel.r, 0.8));
  else o_pixel = color * vec4(to_display(texel.rgb), texel.a);
}
#endif
