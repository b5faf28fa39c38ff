// run: translate --from vulkan --to glsl450
#version 450
#extension GL_EXT_debug_printf : require
layout(location = 0) out float depth;

void main() {
    depth = gl_FragCoord.z;
    debugPrintfEXT("depth %f", depth);
}
