#version 120
// run: translate --to glsl110
const float ROOT = sqrt(4.0);

void scale(inout float pair[2]) {
    pair[0] *= ROOT;
}

void main() {
    float pair[2] = float[](gl_FragCoord.x, 1.0);
    scale(pair);
    gl_FragColor = vec4(pair[0]);
}
