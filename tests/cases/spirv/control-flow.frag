#version 450
// run: translate --to spirv -o {out}/plain.spv
// run: translate --to spirv --target-env vulkan1.3 --strip -o {out}/newest.spv
layout(location = 0) flat in int mode;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Table { float weights[40]; };

float find(float wanted) {
    for (int i = 0;; i++) {
        if (i < 40 && weights[i] == wanted) return float(i);
        else if (i >= 40) return -1.0;
    }
}

void split(float whole, out float low, inout vec2 high) {
    whole *= 0.5;
    low = modf(whole, high.y);
}

void main() {
    colour = vec4(0);
    switch (mode) {
    case 0:
    case 1:
        colour.x = 1.0;
    default:
        colour.y = find(2.0);
        break;
        float late;
    case 2:
        late = 3.0;
        if (late > colour.x) discard;
    case 3:;
    }
    int turns = 0;
    do {
        if (++turns == mode) continue;
        split(float(turns), colour.wzyx[turns], colour.zx);
    } while (turns < 3 && weights[turns] > 0.0);
    colour += mode < 40 ? weights[mode] : 0.0;
}
