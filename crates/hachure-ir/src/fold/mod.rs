//! The values of constant expressions.
