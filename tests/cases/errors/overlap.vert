#version 450
// run: check
layout(location = 0) out mat3 frame;
layout(location = 2) out float depth;
void main() {}
