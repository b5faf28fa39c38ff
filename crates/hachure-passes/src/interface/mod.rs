//! Passes over a stage's inputs and outputs.
