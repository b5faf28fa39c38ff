//! Spreads `precise` to the variables and function results that a precise variable is computed from.
//!
//! SPIR-V has the qualifier on instructions instead. After this pass, those are just the ones whose result goes
//! straight to something precise.

use hachure_ir::{ExprId, ExprKind, Flags, FunctionId, Member, Module, StmtKind, Type, VariableId, for_each_statement};
use hachure_source::Result;

use crate::Lowering;

/// What can be precise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Variable(VariableId),
    Result(FunctionId),
}

impl Holder {
    fn flags(self, module: &mut Module) -> &mut Flags {
        match self {
            Self::Variable(id) => &mut module[id].qualifiers.flags,
            Self::Result(id) => &mut module[id].result_qualifiers.flags,
        }
    }
}

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let is_precise = |member: &Member| member.qualifiers.flags.contains(Flags::PRECISE);
    let has_precise_member = |ty| matches!(ty, Type::Struct(id) if module[id].members.iter().any(is_precise));
    let any_member = module.types.iter().any(|(_, ty)| has_precise_member(ty));
    let variables = module.variables.iter().filter(|(_, variable)| {
        variable.is(Flags::PRECISE) || any_member && module.type_contains(variable.ty, &has_precise_member)
    });
    let results = module.functions.iter().filter(|(_, it)| it.result_qualifiers.flags.contains(Flags::PRECISE));
    let mut pending: Vec<_> =
        variables.map(|(id, _)| Holder::Variable(id)).chain(results.map(|(id, _)| Holder::Result(id))).collect();
    if pending.is_empty() {
        return Ok(());
    }
    let flows = flows(module);
    pending.iter().for_each(|holder| holder.flags(module).insert(Flags::PRECISE));
    while let Some(holder) = pending.pop() {
        let first = flows.partition_point(|&(to, _)| to < holder);
        for &(_, from) in flows[first..].iter().take_while(|&&(to, _)| to == holder) {
            if !from.flags(module).contains(Flags::PRECISE) {
                from.flags(module).insert(Flags::PRECISE);
                pending.push(from);
            }
        }
    }
    Ok(())
}

/// Each holder with each one that it is directly computed from, in order.
fn flows(module: &Module) -> Vec<(Holder, Holder)> {
    let mut flows = Vec::new();
    let mut add = |to: Holder, value: ExprId| {
        module.walk(value, &mut |part| match module[part].kind {
            ExprKind::Variable(id) => flows.push((to, Holder::Variable(id))),
            ExprKind::Call(id, _) => flows.push((to, Holder::Result(id))),
            _ => {}
        });
    };
    let mut copied_out = Vec::new();
    for (id, variable) in module.variables.iter() {
        variable.initializer.into_iter().for_each(|value| add(Holder::Variable(id), value));
    }
    for function in module.definitions() {
        for_each_statement(&module[function].body, &mut |statement| match statement.kind {
            StmtKind::Assign { target, value, .. } => {
                module.root_variable(target).into_iter().for_each(|id| add(Holder::Variable(id), value));
            }
            StmtKind::Return(Some(value)) => add(Holder::Result(function), value),
            _ => {}
        });
        module.walk_block(&module[function].body, &mut |expr| {
            let ExprKind::Call(callee, arguments) = module[expr].kind else { return };
            for (&parameter, &argument) in module[callee].parameters.iter().zip(&module[arguments]) {
                add(Holder::Variable(parameter), argument);
                let written = module.root_variable(argument).filter(|_| module[parameter].is_copied_out());
                copied_out.extend(written.map(|id| (Holder::Variable(id), Holder::Variable(parameter))));
            }
        });
    }
    flows.append(&mut copied_out);
    flows.sort_unstable();
    flows
}
