#version 330
uniform vec4 tint;
uniform sampler2D image;
in vec2 uv;
out vec4 colour;

void main() {
    colour = tint * texture(image, uv);
}
