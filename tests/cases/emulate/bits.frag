#version 450
// run: translate --to hlsl40
// run: translate --to hlsl50
// run: translate --to essl300
layout(location = 0) out vec4 colour;

void main() {
    int n = int(gl_FragCoord.x), failed = 0;
    uint u = uint(n), carry, high, low;
    if (bitfieldInsert(0, -1, n, 2) != 3 << n || bitfieldExtract(-8 << n, n, 4) != -8) failed = 1;
    if (bitCount(7u << u) != 3 || bitfieldReverse(1u << u) != 0x80000000u >> u) failed = 2;
    if (findLSB(12 << n) != n + 2 || findMSB(-2 << n) != n || findMSB(u >> 8u) != -1) failed = 3;
    if (uaddCarry(0xFFFFFFFFu, u + 1u, carry) != u || carry != 1u) failed = 4;
    if (usubBorrow(u, u + 1u, carry) != 0xFFFFFFFFu || carry != 1u) failed = 5;
    umulExtended(0xFFFFFFFFu, u + 1u, high, low);
    if (high != u || low != ~u) failed = 6;
    int exponent;
    if (frexp(ldexp(-0.75, n), exponent) != -0.75 || exponent != n) failed = 7;
    if (unpackHalf2x16(packHalf2x16(vec2(n, -0.5))) != vec2(n, -0.5)) failed = 8;
    if (packSnorm4x8(unpackSnorm4x8(0x7F81F000u + u)) != 0x7F81F000u + u) failed = 9;
    colour = failed == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, failed, 1.0);
}
