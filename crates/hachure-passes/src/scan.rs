//! Quick looks at a module's tables, by which a pass learns that it has nothing to do. Dead entries count too.

use hachure_ir::{ExprId, Module, TypeId};

/// Whether `test` holds for any expression.
#[inline]
pub(crate) fn any_expression(module: &Module, test: impl FnMut(ExprId) -> bool) -> bool {
    (0..module.expression_count()).map(ExprId::new).any(test)
}

/// Whether `test` holds for the type of any variable, member or function result, without its array dimensions.
pub(crate) fn any_declaration(module: &Module, test: impl Fn(TypeId) -> bool) -> bool {
    let members = module.structs.iter().flat_map(|(_, it)| &it.members).map(|member| member.ty);
    let variables = module.variables.iter().map(|(_, variable)| variable.ty);
    let results = module.functions.iter().map(|(_, function)| function.result);
    variables.chain(members).chain(results).any(|ty| test(module.types.innermost(ty)))
}
