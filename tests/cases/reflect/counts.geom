// run: reflect
// run: reflect --format json
#version 450
layout(triangles) in;
layout(points, max_vertices = 1) out;

struct Sample { vec3 p; float w[4]; };

in vec4 corners[][3];
out vec4 grid[2][3];
layout(location = 8) out Sample samples[2];
layout(xfb_buffer = 1, xfb_offset = 0) out Captured { float age; dvec3 place; };

layout(location = 4) uniform Sample probes[2];
uniform vec2 scale = vec2(0.5, 2.0);
layout(binding = 1, offset = 4) uniform atomic_uint emitted;

subroutine float Curve(float x);
subroutine(Curve) float linear(float x) { return x; }
subroutine uniform Curve curve;

void main() {
    age = curve(probes[1].w[2]) * corners[0][1].x;
    atomicCounterIncrement(emitted);
    EmitVertex();
}
