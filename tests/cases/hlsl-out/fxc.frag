#version 450
// run: translate --to hlsl50

uniform sampler2D layers[3];
uniform int chosen;
in vec2 uv;
layout(location = 0) out vec2 motion;
layout(location = 0, component = 2) out float depth;

void unwritten(out vec3 normal) {
    normal.x = 1.0;
}

void main() {
    vec3 sum, normal;
    for (int i = 0; i < 3; i++) {
        sum += texture(layers[i], uv).rgb;
    }
    unwritten(normal);
    normal.zx[chosen]++;
    motion = texture(layers[chosen], uv * 2.0).xy + gl_SamplePosition;
    depth = dot(sum, normal) + float((chosen > 0 ? 1 : 3) << 30);
}
