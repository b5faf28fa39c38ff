//! Handles: expressions that say which resource a variable holds.
//!
//! A handle is a global or a parameter, or an element of one. An array that was put together is a `Construct` of handles.
//! A `Select` chooses between handles. `Zero` stands for no resource yet, and a `Construct` of nothing for one that can't
//! be followed.

use hachure_ir::{BinaryOp, ExprId, ExprKind, Exprs, Module, Op, Scalar, TypeId};
use hachure_source::{Diagnostic, Result};

/// The longest array of resources whose elements can be assigned one by one.
const MOST_ELEMENTS: u32 = 1024;

/// The most resources that one choice can be among.
const MOST_CHOICES: usize = 64;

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
        ExprKind::Construct(list) if module[index].is_constant() => {
            let known = module.evaluate_integer(index).and_then(|at| module[list].get(at as usize).copied());
            known.unwrap_or_else(|| ambiguous(module, ty))
        }
        ExprKind::Construct(list) => {
            let index = match module[index].kind {
                ExprKind::Intrinsic(Op::NonUniform, arguments) => module[arguments][0],
                _ => index,
            };
            pick(module, index, &module.arguments(list)).unwrap_or_else(|| ambiguous(module, ty))
        }
        ExprKind::Select(condition, accept, reject) => {
            let (accept, reject) = (element(module, accept, index), element(module, reject, index));
            select(module, condition, accept, reject)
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

/// The value of a condition that is constant.
pub fn known(module: &mut Module, condition: ExprId) -> Option<bool> {
    let value = module[condition].is_constant().then(|| module.fold(condition))??;
    Some(module.as_literal(value)?.as_bool())
}

/// `condition ? accept : reject`.
pub fn select(module: &mut Module, condition: ExprId, accept: ExprId, reject: ExprId) -> ExprId {
    let ty = module.ty(accept);
    match (module[accept].kind, module[reject].kind) {
        (ExprKind::Zero, _) => reject,
        (_, ExprKind::Zero) => accept,
        _ if module.same(accept, reject) => accept,
        (ExprKind::Construct(_), _) | (_, ExprKind::Construct(_)) => {
            match elements(module, accept).zip(elements(module, reject)) {
                Some((accept, reject)) => {
                    let chosen: Exprs =
                        accept.iter().zip(&reject).map(|(&a, &b)| select(module, condition, a, b)).collect();
                    module.construct(ty, &chosen)
                }
                None => ambiguous(module, ty),
            }
        }
        _ if alternatives(module, accept) + alternatives(module, reject) > MOST_CHOICES => ambiguous(module, ty),
        _ => module.select(condition, accept, reject),
    }
}

/// The handle whose position is the value of `index`.
pub fn pick(module: &mut Module, index: ExprId, handles: &[ExprId]) -> Option<ExprId> {
    let (&last, others) = handles.split_last()?;
    let scalar = module.ty(index).scalar().unwrap_or(Scalar::I32);
    Some(others.iter().enumerate().rfold(last, |rest, (at, &handle)| {
        let at = module.number(at as f64, scalar);
        let is_chosen = module.binary(BinaryOp::Equal, index, at);
        select(module, is_chosen, handle, rest)
    }))
}

fn alternatives(module: &Module, handle: ExprId) -> usize {
    match module[handle].kind {
        ExprKind::Select(_, accept, reject) => alternatives(module, accept) + alternatives(module, reject),
        _ => 1,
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
    Diagnostic::error(module.span, "there is no telling which resource this is").with_note(
        "a loop or a `switch` may not change the resource in a variable; index a global array of resources instead",
    )
}

/// `handle` with each condition, and each index that isn't constant, replaced by what `replace` makes of it.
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
        ExprKind::Select(condition, accept, reject) => ExprKind::Select(
            replace(module, condition),
            map_indices(module, accept, replace),
            map_indices(module, reject, replace),
        ),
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
