#version 450
// run: translate --to hlsl50
layout(location = 0) flat in int mode;
layout(location = 0) out float shade;

void main() {
    shade = 0.0;
    switch (mode) {
    case 0:
        const int NEXT = 1;
        break;
    case NEXT:
        shade = 1.0;
    }
}
