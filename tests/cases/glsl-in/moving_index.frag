#version 450
// run: translate --to glsl450
out vec4 pixel;
int counts[2] = int[2](1, 0);
int lowest() { return counts[0] < counts[1] ? 0 : 1; }

void main() {
    // After the store, `lowest` picks the other element.
    pixel = vec4(counts[lowest()] += 5);
    pixel.x = counts[counts[0] & 1] = 3;
    // Nothing reads these again.
    counts[lowest()] = 2;
    counts[counts[0] & 1]++;
}
