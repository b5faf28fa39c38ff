#version 330
// run: translate --to essl100
in ivec2 bones;
in vec4 corners[2];

void main() {
    gl_Position = corners[bones.x];
}
