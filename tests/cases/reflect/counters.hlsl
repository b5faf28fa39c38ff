// run: reflect --stage comp --format dxil
RWStructuredBuffer<uint> counted;
RWStructuredBuffer<uint> plain;

[numthreads(1, 1, 1)]
void main() {
    plain[counted.IncrementCounter()] = 1;
}
