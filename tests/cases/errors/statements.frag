#version 450
// run: check --message-format short
layout(std430) buffer Data { readonly int fixed_size; writeonly int sink; };
void main() {
    int table[3];
    table[3] = 1;
    break;
    switch (table[0]) { case 1: case 1: continue; }
    fixed_size = sink;
    table[0] = sink;
    vec2 v;
    v.xx = vec2(1.0);
    (v.x = 1.0) = 2.0;
    if (table[0]) return 1;
    vec3 few = vec3(v);
}
