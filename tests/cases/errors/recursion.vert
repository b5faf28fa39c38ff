#version 330
// run: check
float odd(float x);
float even(float x) { return odd(x - 1.0); }
float odd(float x) { return even(x - 1.0); }
void main() { gl_Position = vec4(even(4.0)); }
