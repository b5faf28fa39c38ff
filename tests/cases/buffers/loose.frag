#version 330
// run: translate --to vulkan
// run: translate --to hlsl50
out vec4 colour;

uniform float time; // in seconds
// Object to world, for normals.
uniform mat3 normalMatrix;
uniform float gain = 2.0;

float pulse() { return sin(time) * gain; }

const int LIGHTS = 2;
struct Light { vec3 direction; float power; };
uniform Light lights[LIGHTS]; // sorted by power

void main() {
    colour = vec4(normalMatrix * lights[1].direction, pulse());
}
