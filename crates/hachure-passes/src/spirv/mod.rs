//! Lowering for SPIR-V.
