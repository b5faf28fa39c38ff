//! Printers. They print a module that has been lowered for their target, and change nothing in it.

pub mod bindings;
pub mod dxil;
pub mod glsl;
pub mod hlsl;
pub mod spirv;
mod text;

use hachure_source::Span;

/// Finds the name of the file, and the number of the line, that a span starts in.
pub type Locator<'a> = &'a dyn Fn(Span) -> (String, u32);

/// What the text printers can be asked for.
#[derive(Clone, Copy, Default)]
pub struct PrintOptions<'a> {
    /// Writes `#line` directives that lead back to the source.
    pub lines: Option<Locator<'a>>,
    /// Leaves comments out.
    pub strip_comments: bool,
}
