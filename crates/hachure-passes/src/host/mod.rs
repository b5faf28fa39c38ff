//! Passes that the host asks for through options.
