//! The invariants of a module.

use crate::Module;

/// Checks `module`, and describes the first invariant that it breaks.
pub fn validate(module: &Module) -> Result<(), String> {
    module.entry.map(drop).ok_or_else(|| "there is no entry point".to_owned())
}
