//! Translates GLSL and HLSL shaders between dialects, with reflection and host bindings.
//!
//! ```
//! use hachure::Source;
//!
//! let source = Source::new("tint.frag", "
//!     precision mediump float;
//!     uniform vec4 tint;
//!     void main() { gl_FragColor = tint; }
//! ");
//! let hlsl = hachure::translate(&source, "hlsl50".parse()?)?;
//! println!("{hlsl}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Shader`] is parsed once, and then gives any number of translations:
//!
//! ```no_run
//! use hachure::{Options, ReadOptions, Shader, Source, Target};
//!
//! let reading = ReadOptions::default().define("LIGHTS", "4").include("shaders/lib");
//! let shader = Shader::parse(&Source::read("shaders/pbr.vert")?, &reading)?;
//! eprint!("{}", shader.warnings());
//!
//! let translation = shader.translate(Target::Vulkan, &Options { flip_y: true, ..Options::default() })?;
//! println!("{}", translation.code());
//! # Ok::<(), hachure::Error>(())
//! ```

#[cfg(feature = "build")]
pub mod build;
mod code;
mod detect;
mod error;
pub mod files;
mod messages;
mod program;
mod read;
mod route;
pub mod settings;
mod shader;
mod source;
mod translation;

pub use code::Code;
pub use error::{Error, Result};
pub use hachure_back::bindings::HostLanguage;
pub use hachure_ir::{Op, ShaderModel, Stage, Target, VulkanVersion};
#[cfg(feature = "naga")]
pub use hachure_naga::naga;
pub use hachure_passes::{Bindings, DepthRange, Identifiers, Options, ResourceKind, Slot};
pub use hachure_reflect::{self as reflect, Reflection};
pub use hachure_source::{GlslVersion, IncludeRequest, Includes, Location, Profile, Severity, SourceFile};
pub use messages::{Message, MessageFormat, Messages};
pub use program::{LinkOptions, Linked, Program};
pub use read::{Preprocessed, preprocess};
pub use shader::Shader;
pub use source::{HlslVersion, IncludeScope, Language, ReadOptions, Source};
pub use translation::Translation;

/// Translates `source` with the default options, and drops any warnings.
pub fn translate(source: &Source, target: Target) -> Result<Code> {
    Translation::new(source, &ReadOptions::default(), target, &Options::default()).map(Translation::into_code)
}

/// The buffer definitions and resource bindings of an HLSL shader or translation, as DXC lists them.
pub fn dxil_listing(reflection: &Reflection) -> String {
    hachure_back::dxil::print(reflection)
}
