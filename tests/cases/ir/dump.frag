#version 450
// run: ir
struct Light { vec3 colour; };
layout(binding = 1) uniform Scene { layout(row_major) mat3 turn; Light lights[2]; } scene;
layout(binding = 2) uniform sampler2DShadow depths;
layout(location = 0) centroid in vec3 at;
layout(location = 0) out vec4 result;

void halve(inout float x) { x /= 2; }

void main() {
    float x = textureLod(depths, at, 0);
    for (int i = 0; i < 2; i++) {
        if (x < 0.1) break;
        halve(x);
    }
    switch (int(x)) {
    case 1: discard;
    default: result = vec4(scene.turn * -scene.lights[1].colour.bgr, x > 1 ? 1 : x);
    }
}
