#version 450
// run: translate --to hlsl50
// run: translate --to hlsl60
// run: translate --to glsl120
struct Spot { float angle; vec2 scale; };
layout(binding = 0) uniform Frame { float time; vec2 size; vec3 eye; } frame;
layout(binding = 1) uniform Scene {
    float exposure;
    vec3 sun;
    Spot spots[2];
    layout(row_major) mat3x2 transform;
};
layout(location = 0) out vec4 colour;

float width(Spot spot) { return spot.angle * spot.scale.x; }

void main() {
    colour = vec4(transform * sun, width(spots[1]) * exposure, frame.size.y + frame.eye.z);
}
