#version 450
// run: translate --to glsl120
// run: translate --to hlsl60
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Link { float weight; Link next; };
layout(push_constant) uniform List { Link first; };
void main() { first.next.weight = 1; }
