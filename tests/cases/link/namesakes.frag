#version 450
layout(binding = 2) uniform Params { float value; };
layout(binding = 3) uniform sampler2D image;
layout(location = 0) out vec4 colour;

void main() {
    colour = value * texture(image, vec2(0.5));
}
