//! Buffer definitions and resource bindings as DXC lists them.
