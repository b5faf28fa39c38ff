#version 450
// run: translate --to hlsl50
// run: translate --to hlsl51
layout(binding = 2) uniform Material { vec4 tint; float weights[2]; } materials[3];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 colour;

void main() {
    colour = materials[2].tint * materials[which].weights[1];
}
