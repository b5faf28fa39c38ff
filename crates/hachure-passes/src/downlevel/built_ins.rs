//! Computes the built-in inputs that Vulkan lacks from those that it has.

use hachure_ir::{
    BinaryOp, BuiltIn, ExprId, ExprKind, Item, Module, Op, Scalar, Storage, Switch, Target, TypeId, VariableId,
};
use hachure_source::Result;

use crate::Lowering;

/// The built-in of Vulkan's that `built_in` is another view of.
const fn basis(built_in: BuiltIn, target: Target) -> Option<BuiltIn> {
    Some(match built_in {
        BuiltIn::ViewId if matches!(target, Target::Vulkan) => BuiltIn::ViewIndex,
        // Vulkan's GLSL has words for the rest.
        _ if matches!(target, Target::Vulkan) => return None,
        BuiltIn::SubgroupEqMask64 => BuiltIn::SubgroupEqMask,
        BuiltIn::SubgroupGeMask64 => BuiltIn::SubgroupGeMask,
        BuiltIn::SubgroupGtMask64 => BuiltIn::SubgroupGtMask,
        BuiltIn::SubgroupLeMask64 => BuiltIn::SubgroupLeMask,
        BuiltIn::SubgroupLtMask64 => BuiltIn::SubgroupLtMask,
        BuiltIn::ObjectToWorld3x4 => BuiltIn::ObjectToWorld,
        BuiltIn::WorldToObject3x4 => BuiltIn::WorldToObject,
        _ => return None,
    })
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, target) = (&mut *lowering.module, lowering.target);
    if let Target::Glsl(_) = target {
        return Ok(());
    }
    // The render pass says how many views there are.
    module.modes.views = None;
    // A bounding box is a hint that changes no result.
    if let Some(id) = module.find_built_in(BuiltIn::BoundingBox, Storage::Output) {
        (module[id].storage, module[id].qualifiers) = (Storage::Private, Default::default());
    }
    let centres_on_integers = module.modes.switches.contains(&Switch::PixelCenterInteger);
    let views: Vec<(VariableId, BuiltIn)> = module
        .globals()
        .filter_map(|id| match module[id].qualifiers.built_in? {
            BuiltIn::FragCoord if centres_on_integers => Some((id, BuiltIn::FragCoord)),
            built_in => Some((id, basis(built_in, target)?)),
        })
        .collect();
    if views.is_empty() {
        return Ok(());
    }
    module.modes.switches.retain(|&switch| switch != Switch::PixelCenterInteger);
    let replacements: Vec<_> = views
        .into_iter()
        .map(|(view, basis)| {
            let basis = module.at(module[view].span).declare_built_in(basis, Storage::Input, basis.element_type());
            (view, basis)
        })
        .collect();
    module.map_expressions(|editor, expr| {
        let found = replacements.iter().find(|&&(view, _)| editor[expr].kind == ExprKind::Variable(view));
        Ok(found.map_or(expr, |&(view, basis)| derive(editor, view, basis)))
    })?;
    for (view, basis) in replacements {
        // The basis may have been listed after the code that now reads it.
        module.items.retain(|&item| item != Item::Variable(view) && item != Item::Variable(basis));
        module.items.insert(0, Item::Variable(basis));
    }
    Ok(())
}

/// The value of `view`, in terms of `basis`.
fn derive(module: &mut Module, view: VariableId, basis: VariableId) -> ExprId {
    let (ty, value) = (module[view].ty, module.variable(basis));
    if view == basis {
        let parts = [0.5, 0.5, 0.0, 0.0].map(|part| module.float(part));
        let half_pixel = module.construct(TypeId::VEC4, &parts);
        module.binary(BinaryOp::Subtract, value, half_pixel)
    } else if ty == TypeId::UINT {
        module.convert(value, Scalar::U32)
    } else if ty.is_matrix() {
        module.intrinsic(Op::Transpose, &[value])
    } else {
        let low_words = module.components(value, 0, 2);
        module.intrinsic_of(Op::Bitcast, &[low_words], ty)
    }
}
