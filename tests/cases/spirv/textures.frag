#version 450
// run: translate --to spirv -o {out}/textures.spv
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_ARB_sparse_texture2 : require
layout(location = 0) in vec4 at;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2DShadow depths;
layout(binding = 1) uniform texture2D many[];
layout(binding = 2) uniform sampler nearest;
layout(binding = 3, rgba8) uniform writeonly image2D bytes;
layout(binding = 4, rg16f) uniform writeonly image2D halves;
layout(binding = 5, r32ui) uniform uimage2D counts;
layout(binding = 6) uniform sampler2DArray layers;
layout(binding = 7, input_attachment_index = 0) uniform subpassInput behind;

// Written once for each format.
void clear(writeonly image2D image) { imageStore(image, ivec2(at), vec4(0)); }

void main() {
    clear(bytes);
    clear(halves);
    imageAtomicAdd(counts, ivec2(at), 1u);
    colour = texture(sampler2D(many[nonuniformEXT(which)], nearest), at.xy) * textureProj(depths, at);
    colour += textureGatherOffset(layers, at.xyz, ivec2(which), 2) + texelFetchOffset(layers, ivec3(at), 1, ivec2(1, -1));
    colour += subpassLoad(behind) + vec4(textureSize(layers, 0), interpolateAtSample(at.y, 1));
    vec4 texel;
    if (sparseTexelsResidentARB(sparseTextureARB(layers, at.xyz, texel))) colour += texel;
}
