#version 450
#extension GL_GOOGLE_include_directive : require
#include "sprite.glsl"

uniform sampler2D picture;
in vec2 uv;
out vec4 pixel;

void main() {
    pixel = texture(picture, uv) * tint;
}
