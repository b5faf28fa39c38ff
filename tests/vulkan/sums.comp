#version 450
// Each invocation writes `bias` plus `SCALE` times the sum of the indices up to its own.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int SCALE = 1;

layout(push_constant) uniform Push { int bias; };
struct Entry { int sum; bool odd; };
layout(binding = 0) buffer Results { uint count; Entry entries[]; };

shared int indices[gl_WorkGroupSize.x];

void add(inout int total, int term) { total += SCALE * term; }

void main() {
    int self = int(gl_LocalInvocationIndex);
    indices[self] = self;
    barrier();
    int total = bias;
    for (int i = 0; i <= self; i++) add(total, indices[i]);
    entries[self] = Entry(total, (self & 1) == 1);
    atomicAdd(count, 1u);
}
