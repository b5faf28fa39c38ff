#version 450
// run: translate --to essl310
layout(location = 0) flat in uvec2 words;
layout(location = 0) out vec4 pixel;

void main() {
    // These would be computed in `lowp` and `mediump`.
    pixel.x = float(findMSB(words.x) << 20);
    pixel.y = unpackHalf2x16(words.y).x * 32768.0;
    pixel.z = float(bitfieldInsert(0u, 7u, int(words.x), 3));
    // Here the other operand is precise, or nothing is computed.
    pixel.w = unpackHalf2x16(words.y).y * pixel.x;
    if (bitCount(words.x) > 4) pixel = unpackUnorm4x8(words.y);
}
