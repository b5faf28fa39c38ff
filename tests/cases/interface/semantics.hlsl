// run: translate --stage vert --to essl300
// run: translate --stage vert --to vulkan
struct Varyings {
    float4 position : SV_Position;
    float2 uv : TexCoord;
    bool lit : LIT;
    uint material : MATERIAL1;
};

Varyings main(float4 position : POSITION, uint material : MATERIAL) {
    Varyings result = { position, position.xy, position.z > 0, material };
    return result;
}
