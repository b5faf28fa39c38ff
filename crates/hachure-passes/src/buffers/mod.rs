//! Passes that keep every buffer's bytes where the source had them.
