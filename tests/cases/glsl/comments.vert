// run: translate --to essl300
// run: translate --to glsl330 --line-directives
#version 330

/* A block comment
   of two lines. */
struct Bone {
    // Above a member.
    mat4 pose; // After it.
};

uniform Bone bone; // After a global.
in vec4 position;

// Above a function.
void main() { // After a brace.
    // A path that must not swallow the next line: C:\
    gl_Position = bone.pose * position;

    gl_PointSize = 2.0; /* one */ // two
    // Last in its block.
}
