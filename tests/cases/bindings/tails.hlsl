// run: bindings --stage frag --lang rust
struct Span { double start; float length; };
cbuffer Tails { float steps[3]; float after; float3x3 basis; float scale; Span span; float rest; };
void main() {}
