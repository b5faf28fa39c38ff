//! Textures, samplers and buffers in the forms that a target has, each with a binding.

mod arrays;
mod bindings;
mod combine;
mod images;
pub(crate) mod items;
mod resolve;
mod split;
mod subpass;
mod unused;

use hachure_ir::{BufferForm, Module, StructKind, Type};
use hachure_source::{Result, Symbol};

use crate::{Lowering, buffers};

/// Lowers every resource and buffer for the target.
pub fn run(lowering: &mut Lowering) -> Result<()> {
    // A shader has only a few types that aren't numeric, so they are the quickest thing to ask.
    if lowering.module.types.iter().next().is_some() {
        lowering.run("unused resources", unused::run)?;
    }
    if lowering.module.types.iter().any(|(_, ty)| is_resource(lowering.module, ty)) {
        // From here on a resource is a global or a parameter, and never part of a struct.
        lowering.run("resolve resources", resolve::run)?;
        lowering.run("subpass inputs", subpass::run)?;
        lowering.run("split samplers", split::run)?;
        lowering.run("combine samplers", combine::run)?;
        lowering.run("image formats", images::run)?;
    }
    buffers::run(lowering)?;
    // Pairs and counters can be arrays of arrays too.
    lowering.run("resource arrays", arrays::run)?;
    lowering.run("constant indices", resolve::constant_indices)?;
    lowering.run("bindings", bindings::run)?;
    lowering.run("image aliases", images::alias_for_reading)
}

/// Whether a value of type `ty` names something that the host binds.
fn is_resource(module: &Module, ty: Type) -> bool {
    match ty {
        Type::Texture(_)
        | Type::Sampler
        | Type::ComparisonSampler
        | Type::AtomicCounter
        | Type::AccelerationStructure => true,
        Type::Struct(id) => matches!(
            module[id].kind,
            StructKind::Buffer(_, form) if !matches!(form, BufferForm::Members | BufferForm::TextureBuffer)
        ),
        _ => false,
    }
}

/// `name_suffix`, without the double underscore that GLSL reserves.
pub(crate) fn suffixed(module: &mut Module, name: Symbol, suffix: &str) -> Symbol {
    let text = [module[name].trim_end_matches('_'), "_", suffix.trim_start_matches('_')].concat();
    module.symbols.intern(&text)
}
