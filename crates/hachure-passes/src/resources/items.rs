//! Changes to the order of the global scope, which keep comments with what they describe.

use std::{mem, ops::Range};

use hachure_ir::{ExprId, ExprKind, Exprs, Item, Module, Op, Storage, VariableId};

/// Moves the structs, constants and resources in `range` above the code there, which they never depend on.
pub fn hoist_declarations(module: &mut Module, range: Range<usize>) {
    let (mut declarations, mut code, mut comments) = (Vec::new(), Vec::new(), Vec::new());
    let mut last = &mut code;
    for &item in &module.items[range.clone()] {
        comments.push(item);
        match item {
            Item::Comments(_) if module.comments.start_of_last_run(&[item]) == 0 => continue,
            Item::Comments(_) => {}
            _ => last = if is_code(module, item) { &mut code } else { &mut declarations },
        }
        last.append(&mut comments);
    }
    module.items.splice(range, [declarations, code, comments].concat());
}

/// Whether `item` may use a resource: a function, or a variable with an initializer that runs.
pub fn is_code(module: &Module, item: Item) -> bool {
    match item {
        Item::Function(_) | Item::Prototype(_) => true,
        Item::Variable(id) => module[id].storage == Storage::Private && module[id].initializer.is_some(),
        Item::Comments(_) | Item::Struct(_) => false,
    }
}

/// Lists in place of each item what `expand` adds for it.
pub fn expand(module: &mut Module, mut expand: impl FnMut(&Module, Item, &mut Vec<Item>)) {
    let mut items = Vec::with_capacity(module.items.len() + 4);
    for item in mem::take(&mut module.items) {
        expand(module, item, &mut items);
    }
    module.items = items;
}

/// The variable that `resource` is, or is an element of, and the indices that lead there.
pub fn subscripts(module: &Module, mut resource: ExprId) -> Option<(VariableId, Exprs)> {
    let mut indices = Exprs::new();
    loop {
        resource = match module[resource].kind {
            ExprKind::Variable(id) => return Some((id, indices)),
            ExprKind::Index(base, index) => {
                indices.insert(0, index);
                base
            }
            ExprKind::Intrinsic(Op::NonUniform, arguments) => module[arguments][0],
            _ => return None,
        };
    }
}

/// The element of `variable` that `indices` lead to.
pub fn subscripted(module: &mut Module, variable: VariableId, indices: &[ExprId]) -> ExprId {
    let whole = module.variable(variable);
    indices.iter().fold(whole, |base, &index| module.index(base, index))
}
