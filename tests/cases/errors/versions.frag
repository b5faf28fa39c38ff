#version 100
// run: check --message-format short
// run: check --message-format json
precision mediump float;
varying vec2 uv;

void main() {
    float slope = dFdx(uv.x);
    int odd = 7 % 2;
    float half = 0.5;
    gl_FragDepth = 1.0;
    float scaled = uv.x * 2;
}
