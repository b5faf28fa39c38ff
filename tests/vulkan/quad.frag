#version 450
// The texture, mirrored from left to right, with red and blue swapped.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 1) uniform sampler2D picture;

vec4 mirrored(sampler2D source, vec2 at) {
    at.x = 1.0 - at.x;
    return texture(source, at);
}

void main() { colour = mirrored(picture, uv).bgra; }
