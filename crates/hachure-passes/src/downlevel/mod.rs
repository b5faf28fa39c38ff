//! Passes that say in older GLSL what only newer versions have words for.
