//! Passes over uniforms, textures and samplers.
