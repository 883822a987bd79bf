// Morph targets and skinning, for the vertex stage of a model's meshes.
#ifdef VERTEX
layout(location = 9) in vec4 low_joints;
layout(location = 10) in vec4 high_joints;
layout(location = 11) in vec4 low_weights;
layout(location = 12) in vec4 high_weights;
layout(location = 13) in vec4 deformation; // first joint or -1, first morph, how many, and 1 for a model
uniform sampler2D palette, morph_offsets;

vec4 item_of(sampler2D list, int index) { return texelFetch(list, ivec2(index & 4095, index >> 12), 0); }

mat3x4 weigh_joints(vec4 joints, vec4 weights) {
  mat3x4 rows = mat3x4(0.0);
  for (int i = 0; i < 4; i++) {
    int first = int(deformation.x) + 3 * int(joints[i]);
    if (weights[i] > 0.0)
      rows += weights[i] * mat3x4(item_of(palette, first), item_of(palette, first + 1), item_of(palette, first + 2));
  }
  return rows;
}

mat3 cofactors_of(mat3 m) { return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }

void deform(inout vec3 point, inout vec3 normal) {
  for (int i = 0; i < int(deformation.z); i++) {
    vec2 morph = item_of(palette, int(deformation.y) + i).xy;
    int offset = 2 * (int(morph.x) + gl_VertexID);
    point += morph.y * item_of(morph_offsets, offset).xyz;
    normal += morph.y * item_of(morph_offsets, offset + 1).xyz;
  }
  if (deformation.x < 0.0) return;
  mat4x3 joint = transpose(weigh_joints(low_joints, low_weights) + weigh_joints(high_joints, high_weights));
  point = joint * vec4(point, 1.0);
  normal = cofactors_of(mat3(joint)) * normal;
}
#endif
