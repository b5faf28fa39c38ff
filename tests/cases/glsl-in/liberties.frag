// run: check --from essl --message-format short
// run: translate --from essl --to essl100 --message-format short
// run: translate --from essl --to essl100 --strict --message-format short
precision mediump float;
uniform float time;
float phase = time * 2.0f;

void main() {
    gl_FragColor = vec4(phase);
}
