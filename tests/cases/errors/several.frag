#version 330
// run: check
#define HALF(x) (x * 0.5 + missing)
struct Light { vec3 colour; };
uniform Light light;
out vec4 result;

float shade(vec3 normal, float gloss) { return normal.z * gloss; }

void main() {
    flaot broken = 1.0;
    float uses_broken = broken * 2.0;
    vec3 tint = light.color;
    float a = shade(1.0);
    float b = normalise(vec3(1.0)).x;
    float c = HALF(2.0);
    light.colour = vec3(1.0);
    int twice;
    int twice;
    result = mix(vec4(0.0), vec3(1.0), 0.5);
}
