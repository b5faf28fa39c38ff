#version 450
// run: translate --to hlsl50

flat in int mode;
out vec4 colour;
float total;

void add(inout float sum) {
    sum += 1.0;
    total *= 2.0;
}

void main() {
    for (int i = 0; i < 4; i++) {
        switch (mode + i) {
        case 0:
            float step = 0.5;
            total += step;
        default:
            step = 0.25;
            total += step;
        case 1:
            add(total);
            break;
        case 2:
            continue;
        }
        colour[i] = total;
    }
}
