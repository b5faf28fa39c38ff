#version 330

const int LIGHTS = 4;

struct Light {
    vec3 direction;
    vec3 colour;
};

uniform Light lights[LIGHTS];
uniform sampler2D albedo;
uniform float shininess;

in vec3 worldNormal;
in vec3 toEye;
in vec2 surfaceUv;

out vec4 colour;

// Blinn's highlight, faded out on the side that faces away.
float highlight(vec3 n, vec3 l, vec3 v) {
    return pow(max(dot(n, normalize(l + v)), 0.0), shininess) * step(0.0, dot(n, l));
}

void main() {
    vec4 base = texture(albedo, surfaceUv);
    if (base.a < 0.5) {
        discard;
    }

    vec3 n = normalize(worldNormal);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHTS; i++) {
        vec3 l = -lights[i].direction;
        sum += lights[i].colour * (base.rgb * max(dot(n, l), 0.0) + highlight(n, l, normalize(toEye)));
    }
    colour = vec4(sum, 1.0);
}
