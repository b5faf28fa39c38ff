#version 450
// run: translate -D RECURSES --to glsl330
// run: translate -D FLOAT_BITS --to wgsl
// run: translate -D SPARSE --to wgsl
// run: check -D BLOCKS
// run: translate -D QUAD --to glsl120
#extension GL_ARB_sparse_texture2 : enable
#extension GL_EXT_shader_atomic_float : enable
#extension GL_KHR_shader_subgroup_quad : enable
#if defined RECURSES
subroutine void Step();
subroutine uniform Step next;
subroutine(Step) void again() { next(); }
void main() { next(); }
#elif defined FLOAT_BITS
layout(r32f) uniform imageBuffer weights;
void main() { imageAtomicOr(weights, 0, 1.0); }
#elif defined SPARSE
uniform sampler2D picture;
const ivec2 corners[4] = {ivec2(0), ivec2(1), ivec2(2), ivec2(3)};
void main() { vec4 reds; sparseTextureGatherOffsetsARB(picture, vec2(0), corners, reds); }
#elif defined BLOCKS
buffer Cell { float weight; } cells[2];
void main() { cells = cells; }
#else
void main() { if (subgroupQuadBroadcast(gl_FrontFacing, 1u)) discard; }
#endif
