//! GLSL, ESSL and Vulkan GLSL.
