// run: translate --from vulkan --to vulkan
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : enable
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int STEPS = 4;
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar) buffer Node { Node next; vec3 value; };
layout(push_constant) uniform Push { Node first; };
layout(set = 1, binding = 0) uniform texture2D maps[];
layout(set = 0, binding = 0) uniform sampler nearest;
layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;
shared vec3 sums[gl_WorkGroupSize.x];

void main() {
    Node node = first;
    for (int i = 0; i < STEPS; i++) node = node.next;
    sums[gl_LocalInvocationID.x] = subgroupAdd(node.value);
    vec4 texel = textureLod(sampler2D(maps[nonuniformEXT(gl_LocalInvocationIndex)], nearest), sums[0].xy, 0.0);
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), texel);
}
