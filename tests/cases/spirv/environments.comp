#version 450
// run: translate --to spirv -o {out}/lowest.spv
// run: translate --to spirv --target-env vulkan1.0 -o {out}/refused.spv
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 8) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; float16_t weight; };
layout(push_constant) uniform List { Node head; };

Node after(Node node) { return node.next; }

void main() { head.weight = float16_t(subgroupInclusiveAdd(float(after(head).weight))); }
