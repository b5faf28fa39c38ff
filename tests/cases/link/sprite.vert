// run: link sprite.frag --to hlsl50 -o {out}
// run: link sprite.frag --to vulkan -o {out} --drop-unread
#version 330
uniform mat4 transform;
uniform sampler2D heights;
in vec2 corner;
out float depth;
out vec2 uv;

void main() {
    uv = corner;
    depth = textureLod(heights, corner, 0.0).x;
    gl_Position = transform * vec4(corner, depth, 1.0);
}
