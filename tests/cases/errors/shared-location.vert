#version 440
// run: check --message-format short
layout(location = 0) flat out float whole;
layout(location = 0, component = 1) out float blended;
void main() {}
