#version 450
// run: translate --to wgsl
struct Turn { vec4 centre; mat2 by; };
layout(push_constant) uniform Push { Turn turn; };
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(turn.by[1][0]);
}
