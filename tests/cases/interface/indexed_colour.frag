#version 330
// run: translate --to essl300
uniform int channel;
out vec4 pixel;
void main() {
    pixel = vec4(0.0);
    pixel[channel] = 1.0;
}
