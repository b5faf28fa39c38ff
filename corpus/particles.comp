#version 450

layout(local_size_x = 64) in;

struct Particle {
    vec4 position; // w is the time left
    vec4 velocity;
};

layout(set = 0, binding = 0, std430) buffer Particles {
    Particle particles[];
};
layout(set = 0, binding = 1, std430) buffer Totals {
    uint alive;
} totals;
layout(set = 0, binding = 2) uniform Step {
    vec3 gravity;
    float seconds;
} frame;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= particles.length()) {
        return;
    }
    Particle particle = particles[index];
    particle.velocity.xyz += frame.gravity * frame.seconds;
    particle.position += vec4(particle.velocity.xyz, -1.0) * frame.seconds;
    particles[index] = particle;
    if (particle.position.w > 0.0) {
        atomicAdd(totals.alive, 1u);
    }
}
