//! What the GLSL and HLSL printers share.
