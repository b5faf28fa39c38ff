#version 300 es
// run: ir
precision mediump float;
uniform sampler2D low;
uniform highp float wide;
out vec4 colour;

void main() {
    int count = 2;
    {
        precision highp int;
        int large = 70000;
        colour = texture(low, vec2(wide)) * float(large + count);
    }
}
