//! Lowering for GLSL, ESSL and Vulkan GLSL.
