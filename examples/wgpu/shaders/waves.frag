#version 100
precision mediump float;

uniform float crests;
uniform vec3 sea;
uniform vec3 sky;
varying vec2 uv;

void main() {
    float surface = 0.5 + 0.1 * sin(uv.x * crests * 6.2831853);
    gl_FragColor = vec4(uv.y < surface ? sea * (0.4 + uv.y) : sky, 1.0);
}
