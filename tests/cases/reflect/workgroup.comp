// run: reflect --from vulkan
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8, local_size_y_id = 1) in;

layout(buffer_reference, std430) buffer Node { Node next; float value; float spare; };
layout(push_constant) uniform List { Node head; };
shared float total;
shared vec3 partial[8];

void main() {
    total = head.next.value;
}
