#version 450
// run: translate --to hlsl50
out vec4 pixel;
int turn = 0;
void bump(inout vec2 spot) { spot.x += 1.0; turn++; }

void main() {
    vec3 spots[2] = vec3[2](vec3(0.0), vec3(2.0));
    // The result goes back to the element that was passed.
    bump(spots[turn].yx);
    pixel = vec4(spots[0], 1.0);
}
