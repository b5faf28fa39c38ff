#version 450
// run: translate --to hlsl60
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Results { uint results[]; };

void main() {
    uint lane = gl_SubgroupInvocationID;
    uint rank = subgroupBallotExclusiveBitCount(subgroupBallot(lane > 3u) & gl_SubgroupLeMask);
    results[lane] = subgroupInclusiveAdd(rank) + subgroupInclusiveMax(lane) + subgroupShuffleXor(lane, 1u);
}
