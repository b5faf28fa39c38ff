//! What a host needs in order to feed a shader, and whether the stages of a program fit together.
//!
//! [`reflect`] turns a module, as parsed or as lowered for a target, into a [`Reflection`]. That is plain data, and
//! everything else is a view of it: the JSON, the table for people, [`link`], the DXIL listing and host bindings.

mod describe;
mod json;
pub mod link;
mod model;
mod table;

pub use describe::reflect;
pub use json::{SCHEMA, VERSION};
pub use model::*;
