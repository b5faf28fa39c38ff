//! Where members lie in a buffer.
