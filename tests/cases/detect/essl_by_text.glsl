// run: translate --to glsl330
precision mediump float;
void main() { gl_FragColor = vec4(1.0); }
