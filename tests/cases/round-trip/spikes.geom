#version 450
// run: link corners.vert paint.frag --to hlsl66 -o {out}
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 9) out;
layout(location = 0) in vec3 tint[];
layout(location = 0) out vec3 shade;

void corner(vec4 position, vec3 value) {
    gl_Position = position * vec4(vec2(1.0 - 0.6 * gl_InvocationID), 1.0, 1.0);
    shade = value;
    EmitVertex();
}

void main() {
    for (int i = 0; i < 3; i++) {
        vec4 middle = mix(gl_in[i].gl_Position, gl_in[(i + 1) % 3].gl_Position, 0.5);
        corner(gl_in[i].gl_Position, tint[i]);
        corner(middle, vec3(1.0));
        corner(middle * vec4(0.3, 0.3, 1.0, 1.0), tint[i].yzx);
        EndPrimitive();
    }
}
