#version 450
// run: translate --to hlsl50
uniform sampler2D image;
in vec2 uv;
out vec2 levels;

void main() {
    levels = textureQueryLod(image, uv);
}
