//! Colour outputs. They become `gl_FragColor` or `gl_FragData` in the versions that can't declare their own.

use hachure_ir::{BuiltIn, ExprId, ExprKind, Item, Stage, Storage, Target, TypeId};
use hachure_source::{GlslVersion, Result};

use super::{Role, role, split};
use crate::Lowering;

/// More render targets than any pipeline has.
const MOST_TARGETS: u32 = 32;

/// In ESSL glslang takes a variable index for an output's component as one for an array of outputs, and rejects it. Such
/// an output is put together in a global.
pub(super) fn shadow_indexed(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if module.stage != Stage::Fragment || !lowering.target.is_glsl_before(0, u16::MAX) {
        return Ok(());
    }
    for expr in (0..module.expression_count()).map(ExprId::new) {
        if let ExprKind::Index(base, index) = module[expr].kind
            && let ExprKind::Variable(id) = module[base].kind
            && module[id].ty.is_vector()
            && !module[index].is_constant()
            && role(module, &module[id]) == Some(Role::Colour)
        {
            split::convert(module, id, module[id].ty)?;
        }
    }
    Ok(())
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, target) = (&mut *lowering.module, lowering.target);
    if module.stage != Stage::Fragment || !target.is_glsl_before(130, 300) {
        return Ok(());
    }
    let colours: Vec<_> = module.globals().filter(|&id| role(module, &module[id]) == Some(Role::Colour)).collect();
    let mut count = 0;
    for &id in &colours {
        let qualifiers = module[id].qualifiers;
        count = count.max(qualifiers.location.unwrap_or(0).saturating_add(1));
        if qualifiers.index.is_some_and(|index| index > 0) || count > MOST_TARGETS {
            let what = if count > MOST_TARGETS { "so high a location" } else { "a second blend source" };
            return Err(target.lacks(module[id].span, what, Target::Glsl(GlslVersion::desktop(330))));
        }
    }
    let Some(&first) = colours.first() else { return Ok(()) };
    let (built_in, ty) = match count {
        1 => (BuiltIn::FragColor, TypeId::VEC4),
        _ => (BuiltIn::FragData, module.types.array(TypeId::VEC4, count)),
    };
    let buffers = module.at(module[first].span).declare_built_in(built_in, Storage::Output, ty);
    module.items.retain(|item| !matches!(item, Item::Variable(id) if colours.contains(id)));
    module.map_expressions(|editor, expr| {
        Ok(match editor[expr].kind {
            ExprKind::Variable(id) if colours.contains(&id) => {
                let (qualifiers, size) = (editor[id].qualifiers, editor[id].ty.rows());
                let mut place = editor.variable(buffers);
                if count > 1 {
                    place = editor.part(place, qualifiers.location.unwrap_or(0));
                }
                editor.components(place, qualifiers.component.unwrap_or(0), size)
            }
            ExprKind::Swizzle(base, swizzle) if matches!(editor[base].kind, ExprKind::Swizzle(..)) => {
                editor.swizzle(base, swizzle)
            }
            _ => expr,
        })
    })
}
