//! Host structs and constants, in Rust and C.
