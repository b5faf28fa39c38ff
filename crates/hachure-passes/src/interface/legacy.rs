//! Old OpenGL's built-in variables become ordinary ones, named without their `gl_`, where the target lacks them.

use hachure_ir::{BuiltIn, ExprKind, Flags, Item, Module, Origin, Storage, StructKind, Target, VariableId};
use hachure_source::{Diagnostic, Profile, Result};

use super::{free_name, rename, split};
use crate::{Lowering, scan};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    declare_structs(module, lowering.target);
    let lacking: Vec<_> = module.globals().filter(|&id| is_lacking(module, id, lowering.target)).collect();
    for id in lacking {
        let Some(built_in) = module[id].qualifiers.built_in.take() else { continue };
        // `invariant` may name both of these, though code can use only one.
        if matches!(built_in, BuiltIn::FragColor | BuiltIn::FragData)
            && !scan::any_expression(module, |expr| module[expr].kind == ExprKind::Variable(id))
        {
            module.items.retain(|&item| item != Item::Variable(id));
            continue;
        }
        // A fragment shader's `gl_Color` is the vertex shader's `gl_FrontColor`.
        let name = if built_in == BuiltIn::FixedState { &module[module[id].name] } else { built_in.glsl_name() };
        let name = name.trim_start_matches("gl_").to_owned();
        rename(module, id, &name);
        match built_in {
            BuiltIn::FixedState => {
                module[id].qualifiers.flags |= Flags::ADDED;
                module[id].origin = Some(Origin::BuiltIn(built_in));
            }
            BuiltIn::FragColor => {
                module[id].qualifiers.flags |= Flags::BROADCAST;
                module[id].qualifiers.location = Some(0);
            }
            BuiltIn::FragData => module[id].qualifiers.location = Some(0),
            // Each stage sizes the array by its own use, so only the elements can be matched up.
            BuiltIn::TexCoord if !module[id].is(Flags::ARRAYED) => {
                drop(split::into_parts(module, id, split::Parts::Used)?)
            }
            BuiltIn::ClipVertex | BuiltIn::BackColor | BuiltIn::BackSecondaryColor
                if module[id].storage == Storage::Output =>
            {
                let message = format!("`gl_{name}` becomes an ordinary output, which the pipeline does nothing with");
                lowering.warnings.push(*Diagnostic::warning(module[id].span, message));
            }
            _ => {}
        }
    }
    Ok(())
}

#[inline]
fn is_lacking(module: &Module, id: VariableId, target: Target) -> bool {
    let Some(built_in) = module[id].qualifiers.built_in.filter(|it| it.is_legacy()) else { return false };
    let Target::Glsl(version) = target else { return true };
    match built_in {
        BuiltIn::FragColor | BuiltIn::FragData => version.at_least(130, 300),
        _ => !has_state(target, &module[module[id].name]),
    }
}

/// Makes ordinary structs of those of OpenGL's own that the target lacks.
fn declare_structs(module: &mut Module, target: Target) {
    for id in module.structs.ids().rev() {
        let name = &module[module[id].name];
        if module[id].kind != StructKind::BuiltIn || has_state(target, name) {
            continue;
        }
        let name = name.trim_start_matches("gl_").to_owned();
        module[id].name = free_name(module, &name);
        module[id].kind = StructKind::Global;
        if !module.items.contains(&Item::Struct(id)) {
            module.items.insert(0, Item::Struct(id));
        }
    }
}

/// Whether the target has the legacy variable or struct `name`.
fn has_state(target: Target, name: &str) -> bool {
    matches!(target, Target::Glsl(version) if version.profile == Profile::Compatibility || name.starts_with("gl_DepthRange"))
}
