// run: translate --stage frag --to hlsl50
// run: translate --stage frag --to glsl450
float main([[vk::builtin("PointSize")]] float size : PSIZE) : SV_Target { return size; }
