//! Passes that make a module fit to print as text.
