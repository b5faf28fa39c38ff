// run: link namesakes.frag --from vulkan --to glsl450 -o {out}
#version 450
layout(binding = 0) uniform Params { vec4 value; };
layout(binding = 1) uniform sampler2D image;

void main() {
    gl_Position = value + textureLod(image, vec2(0.5), 0.0);
}
