// Morph targets and skinning, for the vertex stage of a model's meshes.
#ifdef VERTEX
layout(location = 9) in vec4 a_low_joints;
layout(location = 10) in vec4 a_high_joints;
layout(location = 11) in vec4 a_low_weights;
layout(location = 12) in vec4 a_high_weights;
layout(location = 13) in vec4 a_deformation; // first joint or -1, first morph, how many, and 1 for a model
uniform sampler2D u_morph_offsets;

mat3x4 weigh_joints(vec4 joints, vec4 weights) {
  mat3x4 rows = mat3x4(0.0);
  for (int i = 0; i < 4; i++) {
    int first = int(a_deformation.x) + 3 * int(joints[i]);
    if (weights[i] > 0.0)
      rows += weights[i] * mat3x4(list_item(u_palette, first), list_item(u_palette, first + 1), list_item(u_palette, first + 2));
  }
  return rows;
}

mat3 cofactors_of(mat3 m) { return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }

void bend_by_model(inout vec3 point, inout vec3 normal) {
  for (int i = 0; i < int(a_deformation.z); i++) {
    vec2 morph = list_item(u_palette, int(a_deformation.y) + i).xy;
    int offset = 2 * (int(morph.x) + gl_VertexID);
    point += morph.y * list_item(u_morph_offsets, offset).xyz;
    normal += morph.y * list_item(u_morph_offsets, offset + 1).xyz;
  }
  if (a_deformation.x < 0.0) return;
  mat4x3 joint = transpose(weigh_joints(a_low_joints, a_low_weights) + weigh_joints(a_high_joints, a_high_weights));
  point = joint * vec4(point, 1.0);
  normal = cofactors_of(mat3(joint)) * normal;
}
#endif
