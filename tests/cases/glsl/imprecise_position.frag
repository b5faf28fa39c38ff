#version 330
// run: translate --to essl100
uniform vec2 size;
out vec4 pixel;
void main() { pixel = vec4(gl_FragCoord.xy / size, fract(gl_FragCoord.xy * 100.5)); }
