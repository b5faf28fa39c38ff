//! Reflection and linking for the hachure shader compiler.
