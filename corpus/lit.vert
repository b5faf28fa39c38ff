#version 330

layout(std140) uniform Camera {
    mat4 viewProjection;
    vec3 eye;
};
uniform mat4 model;

in vec3 position;
in vec3 normal;
in vec2 uv;

out vec3 worldNormal;
out vec3 toEye;
out vec2 surfaceUv;

void main() {
    vec4 world = model * vec4(position, 1.0);
    worldNormal = mat3(model) * normal; // the model is never sheared
    toEye = eye - world.xyz;
    surfaceUv = uv;
    gl_Position = viewProjection * world;
}
