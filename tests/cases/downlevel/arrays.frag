#version 430
// run: translate --to essl100
// run: translate --to glsl330
layout(location = 0) out vec4 colour;

const int PRIMES[5] = int[](2, 3, 5, 7, 11);
const int LAST = PRIMES[4];

float[2] swapped(float pair[2]) {
    return float[](pair[1], pair[0]);
}

void twice(inout int value) {
    value *= 2;
}

void main() {
    int n = int(gl_FragCoord.x), failed = 0;
    int copy[5] = PRIMES;
    twice(copy[n % 5]);
    if (copy[n % 5] != 2 * PRIMES[n % 5] || copy == PRIMES || LAST != 11) failed = 1;
    float grid[2][2] = {{1.0, 2.0}, {3.0, 4.0}};
    grid[n % 2] = swapped(grid[n % 2]);
    if (grid[n % 2][0] != grid[n % 2][1] + 1.0) failed = 2;
    colour = failed == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, failed, 1.0);
}
