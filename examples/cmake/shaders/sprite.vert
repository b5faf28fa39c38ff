#version 450
#extension GL_GOOGLE_include_directive : require
#include "sprite.glsl"

in vec2 corner;
out vec2 uv;

void main() {
    uv = corner;
    gl_Position = vec4(rectangle.xy + corner * rectangle.zw, 0.0, 1.0);
}
