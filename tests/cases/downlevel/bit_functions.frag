#version 450
// run: translate --to glsl120
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 pixel;
const int HALF = 0x3F000000;

void main() {
    int number = int(given.x * 90.0);
    uint flags = uint(abs(given.y) * 900.0) & ~3u;
    pixel = vec4(bitCount(number), findLSB(flags), findMSB(ivec2(number, flags)));
    pixel.xyz += vec3(bitfieldExtract(number, 1, 3), bitfieldExtract(flags, 2, 4), bitfieldInsert(flags, 5u, 1, 3));
    pixel.w *= intBitsToFloat(HALF) * findMSB(uint(number));
}
