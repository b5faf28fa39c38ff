// run: translate --entry whole --stage frag --to essl100
// run: translate --entry resident --stage frag --to wgsl
// run: translate --entry narrow --stage frag -D NARROW --enable-16bit-types --to glsl450
// run: translate --entry whole --stage frag -D SHARED --to glsl450

Texture1D<uint> counts;
float whole() : SV_Target { return counts.Load(int2(1, 0), 1); }

Buffer<float> weights;
float resident() : SV_Target {
    uint status;
    return weights.Load(1, status);
}

#ifdef NARROW
RWTexture1D<half> latest;
void narrow() {
    half old;
    InterlockedExchange(latest[0], 1, old);
}
#endif

#ifdef SHARED
groupshared RWStructuredBuffer<uint> results;
#endif
