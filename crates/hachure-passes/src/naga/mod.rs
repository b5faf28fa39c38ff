//! Lowering for naga's IR, and so for WGSL and MSL.

mod bindings;
mod texel_buffers;
mod textures;

use hachure_ir::{BuiltIn, Op, Stage, Target};
use hachure_source::{Diagnostic, Result};

use crate::{Lowering, Options, cleanup, downlevel, host, interface, resources};

/// The functions of Vulkan's that WGSL or MSL lacks, or has in another form.
const MISSING: [Op; 9] = [
    Op::Mod,
    Op::Modf,
    Op::Frexp,
    
    Op::OuterProduct,
    Op::Inverse,
    Op::AddCarry,
    Op::SubtractBorrow,
    Op::UnsignedMultiplyExtended,
    Op::SignedMultiplyExtended,
];

/// Leaves a module whose resources, buffers and functions naga has.
pub fn lower(lowering: &mut Lowering) -> Result<()> {
    let module = &*lowering.module;
    if !matches!(module.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        let span = module.entry.map_or(module.span, |entry| module[entry].span);
        return Err(lowering.unsupported(span, &format!("a {} shader", module.stage.description()), Target::Vulkan));
    }
    host::run(lowering)?;
    cleanup::prepare(lowering)?;
    // This may add loose uniforms, so it comes before those are gathered.
    interface::run(lowering)?;
    resources::run(lowering)?;
lowering.run("naga::texel_buffers", texel_buffers::run)?;
    replace_functions(lowering)?;
    lowering.run("naga::textures", textures::run)?;
    lowering.run("naga::bindings", bindings::run)?;
    warn_of_points(lowering);
    // A constant may have become a call of a helper since the first time.
    cleanup::prepare(lowering)
}

fn replace_functions(lowering: &mut Lowering) -> Result<()> {
    let options = Options { emulate: [&MISSING[..], &lowering.options.emulate].concat(), ..Options::default() };
    let Lowering { target, compile_helpers, .. } = *lowering;
    downlevel::run(&mut Lowering {
        module: lowering.module,
        target,
        options: &options,
        compile_helpers,
        warnings: lowering.warnings,
    })
}

fn warn_of_points(lowering: &mut Lowering) {
    for id in lowering.module.globals().filter(|_| lowering.target == Target::Wgsl) {
        let message = match lowering.module[id].qualifiers.built_in {
            Some(BuiltIn::PointSize) => "points are one pixel wide in WebGPU, so the point size has no effect",
            Some(BuiltIn::PointCoord) => "points are one pixel wide in WebGPU, so this is always their centre",
            _ => continue,
        };
        lowering.warnings.push(*Diagnostic::warning(lowering.module[id].span, message));
    }
}
