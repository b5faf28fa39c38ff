#version 330
// run: translate --to essl100
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(uint(gl_FragCoord.x) * 2654435761u);
}
