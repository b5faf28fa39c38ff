#version 450
// run: translate --to glsl120
struct Bone { mat4x3 pose; float weight; };
layout(std140, row_major) uniform Scene {
    mat4 view;
    layout(column_major) mat4 projection;
    Bone bones[2];
};
in vec4 position;

void main() {
    Bone first = bones[0];
    vec3 posed = bones[1].pose * position + first.pose[3] * first.weight;
    gl_Position = projection * (view * vec4(posed, view[1][2]));
}
