//! Gives a format to the storage images that need one: those with atomics, and all of them in ESSL, WGSL and MSL.
//!
//! Other images stay without, which suits whatever format the host binds.

use hachure_ir::{
    ExprKind, Flags, ImageFormat, Item, Module, Qualifiers, Scalar, Storage, Target, TextureCall, TextureClass,
    TextureOp, TextureType, Type, Variable, VariableId,
};
use hachure_source::{Diagnostic, Result};
use rustc_hash::FxHashMap;

use super::{items, suffixed};
use crate::Lowering;

/// What code does with an image.
#[derive(Clone, Copy, Default)]
struct Uses {
    reads: bool,
    writes: bool,
    atomics: bool,
}

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let is_es = matches!(lowering.target, Target::Glsl(version) if version.is_es());
    let needs_formats = is_es || lowering.target.is_naga();
    let module = &*lowering.module;
    let image = |id: VariableId| match module.types.innermost_type(module[id].ty) {
        Type::Texture(image) if image.class == TextureClass::Storage && module[id].storage == Storage::Uniform => {
            Some((id, image))
        }
        _ => None,
    };
    if lowering.target.is_hlsl() {
        return Ok(());
    }
    let lacks_something = |&(id, _): &(VariableId, _)| needs_formats || module[id].qualifiers.format.is_none();
    let images: Vec<_> = module.globals().filter_map(image).filter(lacks_something).collect();
    if images.is_empty() {
        return Ok(());
    }
    let uses = uses(module);
    for (id, image) in images {
        let (uses, variable) = (uses[id.index()], &mut lowering.module[id]);
        let (qualifiers, span) = (&mut variable.qualifiers, variable.span);
        let is_guessed = qualifiers.format.is_none() && needs_formats && !uses.atomics;
        if needs_formats || uses.atomics {
            let components = if uses.atomics { 1 } else { image.components };
            qualifiers.format.get_or_insert(guess(TextureType { components, ..image }, qualifiers.flags));
        }
        if (needs_formats && !(is_es && is_one_word(qualifiers)) || qualifiers.format.is_none())
            && !qualifiers.flags.intersects(Flags::READ_ONLY | Flags::WRITE_ONLY)
        {
            qualifiers.flags.set(Flags::WRITE_ONLY, !uses.reads);
            qualifiers.flags.set(Flags::READ_ONLY, uses.reads && !uses.writes);
        }
        if let Some(format) = qualifiers.format.filter(|_| is_guessed && (uses.reads || uses.writes)) {
            let message = format!(
                "`{}` needs a format for this image, so the host must bind it as `{}`",
                lowering.target,
                format.word()
            );
            lowering.warnings.push(*Diagnostic::warning(span, message));
        }
    }
    Ok(())
}

fn is_one_word(qualifiers: &Qualifiers) -> bool {
    matches!(qualifiers.format, Some(ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui))
}

/// ESSL lets one variable read and write only single words. Any other image that needs both is read through a second
/// variable, at the binding that the first has by now.
pub fn alias_for_reading(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if !matches!(lowering.target, Target::Glsl(version) if version.is_es())
        || !module.usage.has_texture_op(TextureOp::Load)
    {
        return Ok(());
    }
    let needs_alias = |&id: &VariableId| {
        let qualifiers = &module[id].qualifiers;
        qualifiers.format.is_some() && !is_one_word(qualifiers) && !module[id].is(Flags::READ_ONLY | Flags::WRITE_ONLY)
    };
    let mut aliases = FxHashMap::default();
    for id in module.globals().filter(needs_alias).collect::<Vec<_>>() {
        let shared = (module[id].qualifiers.flags - Flags::RESTRICT) | Flags::COHERENT;
        let mut alias = Variable { name: suffixed(module, module[id].name, "read"), ..module[id].clone() };
        alias.qualifiers.flags = shared | Flags::READ_ONLY | Flags::GENERATED;
        module[id].qualifiers.flags = shared | Flags::WRITE_ONLY;
        aliases.insert(id, module.variables.push(alias));
    }
    items::expand(module, |_, item, items| {
        let alias = if let Item::Variable(id) = item { aliases.get(&id) } else { None };
        items.extend([item].into_iter().chain(alias.copied().map(Item::Variable)));
    });
    module.map_expressions(|editor, expr| {
        if let Some(call) = editor.texture_call(expr).filter(|call| call.op == TextureOp::Load)
            && let Some((id, indices)) = items::subscripts(editor, call.texture)
            && let Some(&alias) = aliases.get(&id)
        {
            let texture = items::subscripted(editor, alias, &indices);
            return Ok(editor.texture(TextureCall { texture, ..call }));
        }
        Ok(expr)
    })
}

/// The uses of each variable. An image that is passed to a function may be used in any way that the parameter allows.
fn uses(module: &Module) -> Vec<Uses> {
    let mut all = vec![Uses::default(); module.variables.len()];
    let mut note = |image, uses: Uses| {
        if let Some(known) = module.root_variable(image).map(|id| &mut all[id.index()]) {
            known.reads |= uses.reads || uses.atomics;
            known.writes |= uses.writes || uses.atomics;
            known.atomics |= uses.atomics;
        }
    };
    for function in module.definitions() {
        module.walk_block(&module[function].body, &mut |expr| match module[expr].kind {
            ExprKind::Texture(op, _, list) => {
                let atomics = matches!(op, TextureOp::Atomic(_));
                note(module[list][0], Uses { reads: op == TextureOp::Load, writes: op == TextureOp::Store, atomics });
            }
            ExprKind::Call(callee, list) => {
                for (&parameter, &argument) in module[callee].parameters.iter().zip(&module[list]) {
                    let allows = |flag| !module[parameter].is(flag);
                    note(
                        argument,
                        Uses { reads: allows(Flags::WRITE_ONLY), writes: allows(Flags::READ_ONLY), atomics: false },
                    );
                }
            }
            _ => {}
        });
    }
    all
}

/// The format of ESSL that is nearest to an HLSL element type.
fn guess(image: TextureType, flags: Flags) -> ImageFormat {
    use ImageFormat::*;
    let (one, four) = match image.scalar {
        _ if flags.contains(Flags::UNORM) => (Rgba8, Rgba8),
        _ if flags.contains(Flags::SNORM) => (Rgba8Snorm, Rgba8Snorm),
        Scalar::I64 => (R64i, R64i),
        Scalar::U64 => (R64ui, R64ui),
        Scalar::F16 => (Rgba16f, Rgba16f),
        scalar if scalar.is_signed() => (R32i, Rgba32i),
        scalar if scalar.is_unsigned() => (R32ui, Rgba32ui),
        _ => (R32f, Rgba32f),
    };
    if image.components == 1 { one } else { four }
}
