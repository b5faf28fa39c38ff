precision mediump float;

uniform sampler2D image;
uniform float time;
varying vec2 uv;

void main() {
    // Every other band scrolls the other way.
    float side = mod(floor(uv.y * 8.0), 2.0) * 2.0 - 1.0;
    gl_FragColor = texture2D(image, vec2(fract(uv.x + side * time), uv.y));
}
