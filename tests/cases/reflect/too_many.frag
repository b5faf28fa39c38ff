// run: reflect
#version 430
struct Pair { float a; float b; };
uniform Pair pairs[400][400];
void main() {}
