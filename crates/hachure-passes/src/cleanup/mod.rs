//! Passes that make a module fit to print as text.

mod identifiers;
mod initializers;
mod loops;
mod names;
mod temporaries;
mod unused;
mod words;

use hachure_source::Result;
pub use unused::remove_unreached_code;
use words::Language;

use crate::Lowering;

/// What comes before a target's own passes: less for them to look at, and a function around all code that computes.
pub fn prepare(lowering: &mut Lowering) -> Result<()> {
    lowering.run("unused", unused::run)?;
    lowering.run("initializers", initializers::run)
}

/// What comes last before a text printer. It puts calls with effects back inside expressions, so no pass may follow.
pub fn finish(lowering: &mut Lowering) -> Result<()> {
    let language = lowering.target.dialect().map_or(Language::Hlsl, Language::Glsl);
    // A constant may have become a call of a helper since the first time.
    lowering.run("initializers", initializers::run)?;
    // Loops whose headers get their calls back need no other shape, and reshaping loops can make names meet.
    temporaries::run(lowering.module, language);
    loops::run(lowering.module);
    identifiers::run(lowering.module, lowering.options.identifiers);
    names::run(lowering.module, language);
    debug_assert_eq!(hachure_ir::validate::validate_printable(lowering.module), Ok(()));
    Ok(())
}
