//! Handles: expressions that say which resource a variable holds.
//!
//! A handle is a global or a parameter, or an element of one. An array that was put together is a `Construct` of handles.
//! `Zero` stands for no resource yet, and a `Construct` of nothing for one that depends on the path taken.

use hachure_ir::{ExprId, ExprKind, Exprs, Module, Op, TypeId};
use hachure_source::{Diagnostic, Result};

/// The longest array of resources whose elements can be assigned one by one.
const MOST_ELEMENTS: u32 = 1024;

pub fn unset(module: &mut Module, ty: TypeId) -> ExprId {
    module.add(ExprKind::Zero, ty)
}

fn ambiguous(module: &mut Module, ty: TypeId) -> ExprId {
    module.construct(ty, &[])
}

/// The elements of an array that was put together.
fn listed(module: &Module, handle: ExprId) -> Option<Exprs> {
    match module[handle].kind {
        ExprKind::Construct(list) if !list.is_empty() => Some(module.arguments(list)),
        _ => None,
    }
}

/// An element of an array of resources.
pub fn element(module: &mut Module, array: ExprId, index: ExprId) -> ExprId {
    let ty = module.types.element(module.ty(array)).unwrap_or(TypeId::VOID);
    match module[array].kind {
        ExprKind::Zero => unset(module, ty),
        ExprKind::Construct(list) => {
            let known = module[index].is_constant().then(|| module.evaluate_integer(index)).flatten();
            known.and_then(|at| module[list].get(at as usize).copied()).unwrap_or_else(|| ambiguous(module, ty))
        }
        _ => module.index(array, index),
    }
}

/// Every element of an array of resources, unless it is unbounded or too long.
pub fn elements(module: &mut Module, array: ExprId) -> Option<Exprs> {
    let count = module.types.as_array(module.ty(array))?.1.count().filter(|&count| count <= MOST_ELEMENTS)?;
    let at = |at: u32| {
        let index = module.int(at as i32);
        element(module, array, index)
    };
    Some((0..count).map(at).collect())
}

/// The handle after two paths have met, along which it was `left` and `right`.
pub fn merge(module: &mut Module, left: ExprId, right: ExprId) -> ExprId {
    let ty = module.ty(left);
    match (module[left].kind, module[right].kind) {
        (ExprKind::Zero, _) => right,
        (_, ExprKind::Zero) => left,
        _ if module.same(left, right) => left,
        _ => match elements(module, left).zip(elements(module, right)) {
            Some((left, right)) => {
                let merged: Exprs = left.iter().zip(&right).map(|(&a, &b)| merge(module, a, b)).collect();
                module.construct(ty, &merged)
            }
            None => ambiguous(module, ty),
        },
    }
}

/// `condition ? accept : reject`. Two elements of one array differ only by an index.
pub fn select(module: &mut Module, condition: ExprId, accept: ExprId, reject: ExprId) -> ExprId {
    match (module[accept].kind, module[reject].kind) {
        (ExprKind::Index(array, first), ExprKind::Index(other, second))
            if module.same(array, other) && module.ty(first) == module.ty(second) =>
        {
            let index = module.select(condition, first, second);
            module.index(array, index)
        }
        _ => merge(module, accept, reject),
    }
}

/// Whether every resource that `before` names is still named by `after`.
pub fn is_kept(module: &Module, before: ExprId, after: ExprId) -> bool {
    match listed(module, before).zip(listed(module, after)) {
        Some((before, after)) => before.iter().zip(&after).all(|(&a, &b)| is_kept(module, a, b)),
        None => module[before].kind == ExprKind::Zero || module.same(before, after),
    }
}

/// `handle` itself, if it names one resource that code can use.
pub fn usable(module: &Module, handle: ExprId) -> Result<ExprId> {
    match module[handle].kind {
        ExprKind::Zero => Err(Diagnostic::error(module.span, "this is used before any resource is assigned to it")),
        ExprKind::Construct(_) => Err(undecided(module)),
        _ => Ok(handle),
    }
}

/// The error for a resource that is chosen while the shader runs.
#[cold]
pub fn undecided(module: &Module) -> Box<Diagnostic> {
    Diagnostic::error(module.span, "which resource this is depends on values that are known only when the shader runs")
        .with_note("index a global array of resources, or use each resource in a branch of its own")
}

/// `handle` with each index that isn't constant replaced by what `replace` makes of it.
pub fn map_indices(
    module: &mut Module,
    handle: ExprId,
    replace: &mut impl FnMut(&mut Module, ExprId) -> ExprId,
) -> ExprId {
    let old = module[handle].kind;
    let mut map_all = |module: &mut Module, list| {
        let before = module.arguments(list);
        let after: Exprs = before.iter().map(|&part| map_indices(module, part, replace)).collect();
        if before == after { list } else { module.list(&after) }
    };
    let kind = match old {
        ExprKind::Construct(list) => ExprKind::Construct(map_all(module, list)),
        ExprKind::Intrinsic(op, list) => ExprKind::Intrinsic(op, map_all(module, list)),
        ExprKind::Index(base, index) => {
            let base = map_indices(module, base, replace);
            let index = match module[index].kind {
                // The mark has to stay where the resource is used.
                ExprKind::Intrinsic(Op::NonUniform, arguments) => {
                    let inner = replace(module, module[arguments][0]);
                    module.intrinsic_of(Op::NonUniform, &[inner], module.ty(inner))
                }
                _ if module[index].is_constant() => module.fold(index).unwrap_or(index),
                _ => replace(module, index),
            };
            ExprKind::Index(base, index)
        }
        _ => old,
    };
    if kind == old { handle } else { module.add(kind, module.ty(handle)) }
}
