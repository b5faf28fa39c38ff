//! Lowering for naga's IR, and so for WGSL and MSL.

mod bindings;
mod discards;
mod texel_buffers;
mod textures;

use hachure_ir::{BuiltIn, Flags, Op, Stage, StmtKind, Storage, Target, Type, for_each_statement};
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
        let span = module.entry_span();
        return Err(lowering.unsupported(span, &format!("a {} shader", module.stage.description()), Target::Vulkan));
    }
    refuse_precise(lowering)?;
    host::run(lowering)?;
    cleanup::prepare(lowering)?;
    // This may add loose uniforms, so it comes before those are gathered.
    interface::run(lowering)?;
    resources::run(lowering)?;
    lowering.run("naga::texel_buffers", texel_buffers::run)?;
    replace_functions(lowering)?;
    lowering.run("naga::textures", textures::run)?;
    lowering.run("naga::bindings", bindings::run)?;
    lowering.run("naga::vertex_storage", protect_vertex_storage)?;
    lowering.run("naga::discards", discards::run)?;
    warn_of_differences(lowering);
    // A constant may have become a call of a helper since the first time.
    cleanup::prepare(lowering)
}

/// Neither language can keep its compilers from fusing or reordering operations on floats.
fn refuse_precise(lowering: &Lowering) -> Result<()> {
    let module = &*lowering.module;
    let variables = module.variables.iter().map(|(_, it)| (it.qualifiers.flags, it.ty, it.span));
    let members = module.structs.iter().flat_map(|(_, it)| &it.members).map(|it| (it.qualifiers.flags, it.ty, it.span));
    let results = module.functions.iter().map(|(_, it)| (it.result_qualifiers.flags, it.result, it.span));
    let is_float = |ty| matches!(ty, Type::Numeric(scalar, _) if scalar.is_float());
    let mut declared = variables.chain(members).chain(results);
    match declared.find(|&(flags, ty, _)| flags.contains(Flags::PRECISE) && module.type_contains(ty, &is_float)) {
        Some((.., span)) => Err(lowering.unsupported(span, "`precise`", Target::Spirv)),
        None => Ok(()),
    }
}

fn replace_functions(lowering: &mut Lowering) -> Result<()> {
    let options = Options { emulate: [&MISSING[..], &lowering.options.emulate].concat(), ..Options::default() };
    let Lowering { target, compile_helper, .. } = *lowering;
    downlevel::run(&mut Lowering {
        module: lowering.module,
        target,
        options: &options,
        compile_helper,
        warnings: lowering.warnings,
    })
}

/// WebGPU's vertex shaders can only read storage buffers, and must declare them so.
fn protect_vertex_storage(lowering: &mut Lowering) -> Result<()> {
    let module = &*lowering.module;
    let buffers: Vec<_> = module.globals().filter(|&id| module[id].storage == Storage::Buffer).collect();
    if lowering.target != Target::Wgsl || module.stage != Stage::Vertex || buffers.is_empty() {
        return Ok(());
    }
    let mut written = Vec::new();
    for function in module.definitions() {
        for_each_statement(&module[function].body, &mut |statement| match statement.kind {
            StmtKind::Assign { target, .. } => written.push(target),
            ref kind => {
                module.for_each_root(kind, |root| module.for_each_written_argument(root, |place| written.push(place)))
            }
        });
    }
    if let Some(&place) =
        written.iter().find(|&&place| module.root_variable(place).is_some_and(|id| buffers.contains(&id)))
    {
        return Err(lowering.unsupported(
            module[place].span,
            "a vertex shader that writes to a buffer",
            Target::Vulkan,
        ));
    }
    buffers.into_iter().for_each(|id| lowering.module[id].qualifiers.flags |= Flags::READ_ONLY);
    Ok(())
}

fn warn_of_differences(lowering: &mut Lowering) {
    for id in lowering.module.globals().filter(|_| lowering.target == Target::Wgsl) {
        let message = match lowering.module[id].qualifiers.built_in {
            Some(BuiltIn::PointSize) => "points are one pixel wide in WebGPU, so the point size has no effect",
            Some(BuiltIn::PointCoord) => "points are one pixel wide in WebGPU, so this is always their centre",
            _ if lowering.module[id].is(Flags::COHERENT | Flags::VOLATILE) => {
                "WebGPU doesn't promise that other workgroups see what is written to this"
            }
            _ => continue,
        };
        lowering.warnings.push(*Diagnostic::warning(lowering.module[id].span, message));
    }
}
