// run: translate --to essl100
// run: translate --to essl320
// run: translate --to glsl330
#version 450
uniform float scale = 2.0;
layout(location = 0) flat in float id;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(double(id) * scale);
}
