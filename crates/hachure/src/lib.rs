//! Translates GLSL and HLSL shaders between dialects, with reflection and host bindings.
