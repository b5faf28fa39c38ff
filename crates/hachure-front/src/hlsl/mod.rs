//! The HLSL front end.

mod options;

pub use options::{BindingSource, Options, Version};
