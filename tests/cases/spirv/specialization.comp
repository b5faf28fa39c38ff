#version 450
// run: translate --to spirv -o {out}/constants.spv
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int TAPS = 3;
layout(constant_id = 2) const float GAIN = 0.5;
layout(constant_id = 3) const bool WIDE = false;
const uint COUNT = uint(TAPS) * (WIDE ? 4u : 2u) + gl_WorkGroupSize.x;
layout(binding = 0) buffer Result { float sum; };
shared float taps[COUNT];

void main() {
    for (int i = 0; i < taps.length(); i++) taps[i] = GAIN * 2.0;
    sum = taps[COUNT - 1u];
}
