#version 450
// run: translate --to hlsl40-9.3
// run: translate --to hlsl40
// run: translate --to hlsl41

uniform sampler2D heights;
in vec2 uv;
out vec4 colour;

void main() {
    colour = textureGather(heights, uv);
}
