// run: link packed.frag --from essl --limits webgl1
// run: link packed.frag --from essl --limits webgl1 -DEXTRA
// run: link packed.frag --from essl --limits vulkan
varying vec3 directions[8];
varying float weights[8];

void main() {
    directions[0] = vec3(weights[0] = 1.0);
}
