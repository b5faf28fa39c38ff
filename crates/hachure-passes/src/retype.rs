//! Changing a type wherever it is declared.

use hachure_ir::{ExprId, ExprKind, Module, Op, TextureType, Type, TypeId};

/// Gives every variable, member and function result the type that `map` makes of its present one.
///
/// Expressions keep their types until they are rewritten.
pub(crate) fn declarations(module: &mut Module, mut map: impl FnMut(&mut Module, TypeId) -> TypeId) {
    for id in module.variables.ids() {
        module[id].ty = map(module, module[id].ty);
    }
    for id in module.structs.ids() {
        for at in 0..module[id].members.len() {
            module[id].members[at].ty = map(module, module[id].members[at].ty);
        }
    }
    for id in module.functions.ids() {
        module[id].result = map(module, module[id].result);
    }
}

/// A change to the types of textures. It returns `None` for those that stay.
pub(crate) type TextureChange = fn(TextureType) -> Option<TextureType>;

/// `ty`, which may be an array, with what `change` makes of its texture type.
pub(crate) fn texture(module: &mut Module, ty: TypeId, change: TextureChange) -> TypeId {
    let Some(changed) = module.types.innermost_texture(ty).and_then(change) else { return ty };
    let changed = module.types.intern(Type::Texture(changed));
    module.types.with_innermost(ty, changed)
}

/// Makes `change` wherever a texture is declared. The walk over the code then calls [`texture_value`].
pub(crate) fn textures(module: &mut Module, change: TextureChange) {
    declarations(module, |module, ty| texture(module, ty, change));
}

/// Makes `change` in an expression that yields a texture, and doesn't get its type from a declaration.
pub(crate) fn texture_value(module: &mut Module, expr: ExprId, change: TextureChange) -> ExprId {
    let kind @ ExprKind::Intrinsic(Op::Combine | Op::NonUniform, _) = module[expr].kind else { return expr };
    let ty = texture(module, module.ty(expr), change);
    module.rebuild(expr, kind, ty)
}
