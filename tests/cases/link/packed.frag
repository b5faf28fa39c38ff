precision mediump float;
varying vec3 directions[8];
varying float weights[8];

void main() {
    gl_FragColor = vec4(directions[0], weights[0]);
#ifdef EXTRA
    gl_FragColor += gl_FragCoord;
#endif
}
