#version 450
// run: translate --to hlsl50
layout(local_size_x = 64) in;
struct Particle { vec3 position; vec3 velocity; };
layout(std430, binding = 0) buffer Particles { Particle particles[]; };
layout(std430, binding = 1) readonly buffer Forces { vec4 forces[]; };
layout(std430, binding = 2) buffer State {
    int highest;
    bool running;
    layout(row_major) mat2 spin;
    float history[40];
    vec3 trail[];
} state;

void nudge(inout vec2 value) { value += 1.0; }

void main() {
    uint i = gl_GlobalInvocationID.x;
    Particle particle = particles[i];
    particle.position += forces[i].xyz;
    particles[i] = particle;
    particles[i].velocity.y -= 1.0;
    atomicMax(state.highest, particles.length());
    if (state.running) {
        nudge(state.spin[1]);
        state.trail[i].zx = state.trail[i].xz;
    }
    float history[40] = state.history;
    state.history[0] = history[i] + float(state.trail.length());
}
