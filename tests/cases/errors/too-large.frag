#version 450
// run: check --message-format short
vec4 huge[65536][65536];
void main() {}
