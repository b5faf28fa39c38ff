//! Drops what the entry point doesn't use, with the comments that belong to it.

use hachure_ir::{
    ArraySize, ExprId, ExprKind, FunctionKind, Item, Module, StmtKind, Storage, Type, TypeId, VariableId,
    for_each_statement,
};
use hachure_source::Result;

use crate::Lowering;

/// Drops unused functions, constants, structs and resources, if the host asks. Inputs and outputs stay for linking.
pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    if !lowering.options.remove_unused {
        return Ok(());
    }
    let module = &mut *lowering.module;
    remove_unreached_code(module);
    let mut needs = Needs {
        module,
        variables: vec![false; module.variables.len()],
        types: vec![false; module.types.bound()],
        pending: Vec::new(),
    };
    needs.start();
    needs.complete();
    let mut structs = vec![false; module.structs.len()];
    for (ty, found) in module.types.iter() {
        if let Type::Struct(id) | Type::BufferReference(id) = found {
            structs[id.index()] |= needs.types[ty.index()];
        }
    }
    let variables = needs.variables;
    retain(module, |_, item| match item {
        Item::Variable(id) => variables[id.index()],
        Item::Struct(id) => structs[id.index()],
        _ => true,
    });
    Ok(())
}

/// Drops the functions that can never run. Returns whether there were any.
pub fn remove_unreached_code(module: &mut Module) -> bool {
    let (reached, before) = (module.reached(), module.items.len());
    // The initializer of a global that nothing reads may call a function that is about to go.
    for id in module.globals().collect::<Vec<_>>() {
        if module[id].storage == Storage::Private && !reached.variable(id) {
            module[id].initializer = None;
        }
    }
    retain(module, |module, item| match item {
        Item::Function(id) | Item::Prototype(id) => {
            reached.function(id) || !matches!(module[id].kind, FunctionKind::Plain | FunctionKind::Generated)
        }
        _ => true,
    });
    module.items.len() < before
}

/// Keeps the items that pass `keep`. One that goes takes along the comments right above it and after it on its line.
fn retain(module: &mut Module, keep: impl Fn(&Module, Item) -> bool) {
    let old = std::mem::take(&mut module.items);
    let kept: Vec<bool> = old.iter().map(|&item| keep(module, item)).collect();
    for (position, &item) in old.iter().enumerate().filter(|&(position, _)| kept[position]) {
        let (follows_gap, precedes_gap) = (position > 0 && !kept[position - 1], kept.get(position + 1) == Some(&false));
        let run = match item {
            Item::Comments(run) if follows_gap || precedes_gap => run,
            _ => {
                module.items.push(item);
                continue;
            }
        };
        let run = if follows_gap { run.split_at(module.comments.count_trailing(run)).1 } else { run };
        let above = if precedes_gap { module.comments.count_leading(run) } else { 0 };
        module.items.push(Item::Comments(run.split_at(run.len() - above).0));
    }
}

enum Need {
    Variable(VariableId),
    Type(TypeId),
    Expr(ExprId),
}

/// The variables and types that the functions and the interface name, directly or not.
struct Needs<'m> {
    module: &'m Module,
    variables: Vec<bool>,
    types: Vec<bool>,
    pending: Vec<Need>,
}

impl Needs<'_> {
    fn start(&mut self) {
        let Self { module, pending, .. } = self;
        let is_linked = |storage| {
            use Storage::*;
            matches!(storage, Input | Output | IncomingRayPayload | IncomingCallableData | HitAttribute | TaskPayload)
        };
        pending.extend(module.globals().filter(|&id| is_linked(module[id].storage)).map(Need::Variable));
        pending.extend(module.modes.workgroup_size_constants.into_iter().flatten().map(Need::Variable));
        for &item in &module.items {
            let (Item::Function(id) | Item::Prototype(id)) = item else { continue };
            pending.push(Need::Type(module[id].result));
            pending.extend(module[id].parameters.iter().copied().map(Need::Variable));
            for_each_statement(&module[id].body, &mut |statement| {
                if let StmtKind::Declare(local) = statement.kind {
                    pending.push(Need::Variable(local));
                }
                module.for_each_root(&statement.kind, |root| pending.push(Need::Expr(root)));
            });
        }
    }

    fn complete(&mut self) {
        let Self { module, pending, variables, types } = self;
        while let Some(need) = pending.pop() {
            match need {
                Need::Variable(id) if !std::mem::replace(&mut variables[id.index()], true) => {
                    pending.push(Need::Type(module[id].ty));
                    pending.extend(module[id].initializer.into_iter().chain(module[id].written_length).map(Need::Expr));
                }
                Need::Type(ty) if !std::mem::replace(&mut types[ty.index()], true) => {
                    if let Some((element, size)) = module.types.as_array(ty) {
                        pending.push(Need::Type(element));
                        if let ArraySize::Specialized { length, .. } = size {
                            pending.push(Need::Expr(length));
                        }
                    }
                    for member in module.members(ty) {
                        pending.push(Need::Type(member.ty));
                        pending.extend(member.written_length.into_iter().chain(member.default).map(Need::Expr));
                    }
                }
                Need::Expr(root) => module.walk(root, &mut |expr| match module[expr].kind {
                    ExprKind::Variable(id) => pending.push(Need::Variable(id)),
                    _ => pending.extend((!module.ty(expr).is_numeric()).then_some(Need::Type(module.ty(expr)))),
                }),
                _ => {}
            }
        }
    }
}
