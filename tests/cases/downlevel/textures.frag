#version 400
// run: translate --to essl300
uniform sampler2D layers[3];
uniform sampler1D ramp;
uniform int layer;
in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(ramp, texture(layers[layer], uv).r) / float(textureSize(ramp, 0));
}
