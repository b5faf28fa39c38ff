//! Changing a type wherever it is declared.

use hachure_ir::{Module, TypeId};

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
