//! The built-ins that are the same throughout a draw or dispatch. Where a target lacks one, the host supplies it.

use hachure_ir::{
    BinaryOp, BuiltIn, ExprKind, Flags, Item, Origin, Qualifiers, ShaderModel, Stage, Storage, Target, TypeId,
};
use hachure_source::Result;

use crate::{Lowering, interface::rename};

/// Adds the draw's base to the vertex and instance index, if the host asks and the target's own index starts at zero.
pub(super) fn add_bases(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if !lowering.options.base_vertex_and_instance || module.stage != Stage::Vertex {
        return Ok(());
    }
    let pairs = [(BuiltIn::InstanceIndex, BuiltIn::BaseInstance), (BuiltIn::VertexIndex, BuiltIn::BaseVertex)];
    let from_zero = match lowering.target {
        Target::Hlsl(_) => &pairs[..],
        Target::Glsl(_) => &pairs[..1],
        _ => &[],
    };
    for &(index, base) in from_zero {
        let Some(index) = module.find_built_in(index, Storage::Input) else { continue };
        let base = module.at(module[index].span).declare_built_in(base, Storage::Input, TypeId::INT);
        module.map_expressions(|editor, expr| {
            if editor[expr].kind != ExprKind::Variable(index) {
                return Ok(expr);
            }
            let base = editor.variable(base);
            Ok(editor.binary(BinaryOp::Add, expr, base))
        })?;
    }
    Ok(())
}

/// Turns the built-ins that the target lacks into loose uniforms.
pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    for at in 0..module.items.len() {
        let Item::Variable(id) = module.items[at] else { continue };
        let Some(built_in) = module[id].qualifiers.built_in else { continue };
        let name = match built_in {
            BuiltIn::BaseVertex => "BaseVertex",
            BuiltIn::BaseInstance => "BaseInstance",
            BuiltIn::DrawIndex => "DrawID",
            BuiltIn::DeviceIndex => "DeviceIndex",
            BuiltIn::SampleCount => "NumSamples",
            BuiltIn::WorkgroupCount => "NumWorkGroups",
            _ => continue,
        };
        let is_native = match (lowering.target, lowering.target.dialect()) {
            (Target::Hlsl(model), _) => !built_in.hlsl_name().is_empty() && model >= ShaderModel::V6_8,
            (_, Some(dialect)) => built_in
                .uses()
                .iter()
                .any(|it| it.availability.is_core(dialect) || it.availability.extension_for(dialect).is_some()),
            _ => built_in == BuiltIn::WorkgroupCount,
        };
        if !is_native {
            let precision = module[id].qualifiers.precision;
            module[id].qualifiers = Qualifiers { flags: Flags::ADDED, precision, ..Qualifiers::default() };
            module[id].storage = Storage::Uniform;
            module[id].origin = Some(Origin::BuiltIn(built_in));
            rename(module, id, name);
        }
    }
    Ok(())
}
