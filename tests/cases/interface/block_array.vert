#version 450
// run: translate --to essl300
struct Light { vec3 colour; };
out Corner { Light light; } corners[2];
void main() { corners[gl_VertexID & 1].light.colour = vec3(1); }
