#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// run: translate --to wgsl
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint word; };

void main() {
    word = packUint2x16(unpackUint2x16(word).yx);
}
