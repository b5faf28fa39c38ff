//! Changing a type wherever it is declared.

use hachure_ir::{Module, Type, TypeId};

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

/// Whether `test` holds for the type of any variable, member or function result, without its array dimensions.
pub(crate) fn is_declared(module: &Module, test: impl Fn(TypeId) -> bool) -> bool {
    let members = module.structs.iter().flat_map(|(_, it)| &it.members).map(|member| member.ty);
    let variables = module.variables.iter().map(|(_, variable)| variable.ty);
    let results = module.functions.iter().map(|(_, function)| function.result);
    variables.chain(members).chain(results).any(|ty| test(module.types.innermost(ty)))
}

/// Whether `ty` is an array, or a struct with one inside.
pub(crate) fn holds_array(module: &Module, ty: TypeId) -> bool {
    !ty.is_numeric() && module.type_contains(ty, &|ty| matches!(ty, Type::Array(..)))
}
