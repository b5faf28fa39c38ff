//! A subroutine uniform becomes a `uint`, and a call through it a `switch`, where the target has no subroutines.
//!
//! The `uint` is the function's index: the stated one, or else the lowest that is free, in order of definition.

use hachure_ir::{
    Block, Case, Constructs, Direction, ExprId, ExprKind, Flags, FunctionId, FunctionKind, Item, Module, Scalar,
    StmtKind, Storage, Target, Type, TypeId,
};
use hachure_source::Result;
use rustc_hash::FxHashSet;

use crate::{Lowering, retype};

struct Implementation {
    function: FunctionId,
    types: Vec<FunctionId>,
    index: u32,
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let is_type = |module: &Module, id: FunctionId| module[id].kind == FunctionKind::SubroutineType;
    if !module.functions.ids().any(|id| is_type(module, id))
        || matches!(lowering.target, Target::Glsl(version) if version.at_least(400, u16::MAX))
    {
        return Ok(());
    }
    let types: Vec<_> = module.functions.ids().filter(|&id| is_type(module, id)).collect();
    let implementations = number_implementations(module);
    for id in module.variables.ids() {
        if let Type::Subroutine(_) = module.types.innermost_type(module[id].ty) {
            module[id].qualifiers.location = None;
            module[id].qualifiers.flags |= Flags::ADDED;
        }
    }
    retype::declarations(module, |module, ty| match module.types.innermost_type(ty) {
        Type::Subroutine(_) => module.types.with_innermost(ty, TypeId::UINT),
        _ => ty,
    });
    module.map_expressions(|_, expr| Ok(expr))?;
    for id in types {
        let choices: Vec<_> = implementations.iter().filter(|it| it.types.contains(&id)).collect();
        define_dispatcher(module, id, &choices);
        place_dispatcher(module, id, &choices);
    }
    Ok(())
}

fn number_implementations(module: &mut Module) -> Vec<Implementation> {
    let mut found = Vec::new();
    for function in module.definitions().collect::<Vec<_>>() {
        if let FunctionKind::Subroutine { types, index } = module[function].kind.clone() {
            module[function].kind = FunctionKind::Plain;
            found.push((function, types, index));
        }
    }
    let stated: FxHashSet<_> = found.iter().filter_map(|&(.., index)| index).collect();
    let mut free = (0..).filter(|index| !stated.contains(index));
    let number = |(function, types, index): (_, _, Option<u32>)| {
        Some(Implementation { function, types, index: index.or_else(|| free.next())? })
    };
    found.into_iter().filter_map(number).collect()
}

/// Turns a subroutine type into the function that picks among `choices`. The last of them is the default.
fn define_dispatcher(module: &mut Module, id: FunctionId, choices: &[&Implementation]) {
    module.span = module[id].span;
    let mut arguments = Vec::new();
    for parameter in module[id].parameters.clone() {
        if module[module[parameter].name].is_empty() {
            module[parameter].name = module.symbols.intern("argument");
            module[parameter].qualifiers.flags |= Flags::GENERATED;
        }
        arguments.push(module.variable(parameter));
    }
    let name = module.symbols.intern("index");
    let index = module.generate(name, TypeId::UINT, Storage::Parameter(Direction::In));
    let mut body = Vec::new();
    if let Some((last, others)) = choices.split_last() {
        let mut case = |choice: &&Implementation| Case {
            label: Some(module.number(choice.index.into(), Scalar::U32)),
            body: forward(module, choice.function, &arguments),
            span: module.span,
        };
        let cases: Vec<_> = others.iter().map(&mut case).collect();
        if !cases.is_empty() {
            let selector = module.variable(index);
            module.usage.constructs |= Constructs::SWITCH;
            body.push(module.statement(StmtKind::Switch { selector, cases, hint: None }));
        }
        body.extend(forward(module, last.function, &arguments));
    } else if module[id].result != TypeId::VOID {
        let zero = module.zero(module[id].result);
        body.push(module.statement(StmtKind::Return(Some(zero))));
    }
    module[id].parameters.insert(0, index);
    module[id].kind = FunctionKind::Plain;
    module[id].body = body;
}

/// Calls `function`, and returns what it does.
fn forward(module: &mut Module, function: FunctionId, arguments: &[ExprId]) -> Block {
    let call = module.call(function, arguments);
    let kinds = if module.ty(call) == TypeId::VOID {
        vec![StmtKind::Evaluate(call), StmtKind::Return(None)]
    } else if module[call].has_effects() {
        let result = module.temporary(call);
        vec![StmtKind::Declare(result), StmtKind::Return(Some(module.variable(result)))]
    } else {
        vec![StmtKind::Return(Some(call))]
    };
    kinds.into_iter().map(|kind| module.statement(kind)).collect()
}

/// Lists the dispatcher after the last of its choices, with a prototype if something before that calls it.
fn place_dispatcher(module: &mut Module, id: FunctionId, choices: &[&Implementation]) {
    let is_its = |item: &Item| matches!(*item, Item::Prototype(it) | Item::Function(it) if it == id);
    let declared = module.items.iter().position(is_its).unwrap_or(0);
    module.items.retain(|item| !is_its(item));
    let is_choice = |item: &Item| choices.iter().any(|choice| *item == Item::Function(choice.function));
    let end = module.items.iter().rposition(is_choice).map_or(declared, |last| last + 1);
    let calls_it = |item: &Item| {
        let mut found = false;
        if let Item::Function(caller) = *item {
            module.walk_block(&module[caller].body, &mut |expr| {
                found |= matches!(module[expr].kind, ExprKind::Call(callee, _) if callee == id);
            });
        }
        found
    };
    let is_called_early = module.items[..end].iter().any(calls_it);
    module.items.insert(end, Item::Function(id));
    if is_called_early {
        module.items.insert(declared, Item::Prototype(id));
    }
}
