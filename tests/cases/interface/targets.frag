#version 450
// run: translate --to essl100
// run: translate --to essl300
layout(location = 0) in Surface {
    vec3 normal;
    float depth;
} surface;
layout(location = 0) out vec3 normal;
layout(location = 2) out float depth;

void main() {
    normal.xy = surface.normal.xy;
    normal.z = 1.0;
    depth = surface.depth;
}
