#version 450
// run: translate --to vulkan --specialize TAPS=5
// run: translate --to hlsl50 --specialize TAPS=5 --specialize 1=32
// run: translate --to glsl430 --specialize TAPS=many
layout(local_size_x_id = 1) in;
layout(constant_id = 0) const int TAPS = 3;
shared float weights[TAPS * 2];

void main() {
    weights[weights.length() - 1] = float(gl_WorkGroupSize.x * gl_NumWorkGroups.x);
}
