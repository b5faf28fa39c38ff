#version 300 es
// run: translate --to essl300
// run: translate --to essl100
// run: translate --to vulkan
// run: translate --to glsl120
precision mediump float;
uniform sampler2D albedo;
uniform highp float time;
uniform lowp vec4 tint;
in vec2 uv;
out vec4 colour;

highp float wave(highp float phase, float height) {
    return sin(phase) * height;
}

void main() {
    float edge = fwidth(uv.x);
    colour = textureLod(albedo, uv, 1.0) * tint + wave(time, edge);
}
