//! Replacements for the built-in functions and operators that a target lacks.
