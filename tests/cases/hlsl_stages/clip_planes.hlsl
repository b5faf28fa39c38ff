// run: translate --stage vert --to glsl330
float4 water;

[clipplanes(water)]
float4 main(float4 position : POSITION) : SV_Position {
    return position;
}
