// run: translate --stage vert --entry Transform --to essl100
// run: translate --stage frag --entry Shade --to essl100

float4x4 WorldViewProjection : WORLDVIEWPROJECTION;
float Shine < string UIName = "Shine"; float UIMax = 1; > = 0.5;

texture Albedo < string Name = "albedo.dds"; >;
sampler AlbedoSampler : register(s0) = sampler_state { Texture = <Albedo>; MinFilter = Linear; };
sampler SkySampler : register(s1);

void Transform(float4 position : POSITION, inout float4 uv : TEXCOORD0, out float4 projected : POSITION) {
    projected = mul(position, WorldViewProjection);
}

half4 Shade(float4 uv : TEXCOORD0, float2 pixel : VPOS, float face : VFACE) : COLOR {
    half4 albedo = tex2D(AlbedoSampler, uv) + tex2Dproj(AlbedoSampler, uv);
    return albedo + texCUBE(SkySampler, float3(pixel, face)) * Shine;
}

technique Plain {
    pass First {
        VertexShader = compile vs_3_0 Transform();
        PixelShader = compile ps_3_0 Shade();
    }
}
