//! The compilers that hachure is timed against, linked into this process.

#[cfg(feature = "khronos")]
mod khronos;
mod naga;

use std::panic;

use hachure::{Language, Target};

use crate::shaders::Sample;

/// Another way from GLSL to a target.
#[derive(Clone, Copy)]
pub struct Peer {
    /// What it is called.
    pub name: &'static str,
    /// Goes all the way from the text to the output, or returns `None` where it fails.
    pub translate: fn(&Sample, Target) -> Option<()>,
}

/// naga, which is always there.
pub const NAGA: Peer = Peer { name: "naga", translate: naga::translate };

/// Every peer. The cargo feature `khronos` adds glslang with SPIRV-Cross, and needs a C++ compiler.
pub const PEERS: &[Peer] = &[
    NAGA,
    #[cfg(feature = "khronos")]
    Peer { name: "glslang with SPIRV-Cross", translate: khronos::translate },
];

impl Peer {
    /// Whether it translates `sample`, and without panicking.
    pub fn accepts(self, sample: &Sample, target: Target) -> bool {
        if sample.language == Language::Hlsl {
            return false;
        }
        let hook = panic::take_hook();
        panic::set_hook(Box::new(|_| {}));
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| (self.translate)(sample, target)));
        panic::set_hook(hook);
        matches!(outcome, Ok(Some(())))
    }
}
