//! Lowering for HLSL.
