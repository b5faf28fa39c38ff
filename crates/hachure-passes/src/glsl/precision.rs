//! In ESSL an operation is only as precise as its operands, and some built-ins yield less than `highp`. Where such a
//! value alone would set an operation's precision, it goes through a `highp` local first.

use hachure_ir::{
    BinaryOp, BuiltIn, Editor, ExprId, ExprKind, Flags, Module, Op, Precision, Scalars, StmtKind, Storage, Target,
    Variable,
};
use hachure_source::{GlslVersion, Result};

use crate::Lowering;

/// The functions whose results are `lowp` or `mediump`, whatever their arguments are.
const IMPRECISE: [Op; 6] =
    [Op::BitCount, Op::FindLsb, Op::FindMsb, Op::UnpackHalf2x16, Op::UnpackUnorm4x8, Op::UnpackSnorm4x8];

/// Mesa takes these as `mediump` if the bits are literals, whatever their offsets are.
const BIT_FIELDS: [Op; 2] = [Op::BitfieldExtract, Op::BitfieldInsert];

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let Target::Glsl(version) = lowering.target else { return Ok(()) };
    if !version.is_es()
        || !IMPRECISE.iter().chain(&BIT_FIELDS).any(|&op| module.usage.has_intrinsic(op))
            && !module.globals().any(|id| is_imprecise_input(&module[id], version))
    {
        return Ok(());
    }
    module.map_expressions(|editor, expr| {
        let Some(at) = weak_operand(editor, expr, version).filter(|_| editor.function.is_some()) else {
            return Ok(expr);
        };
        let mut operands = editor.operands_of(editor[expr].kind);
        operands[at] = precise_copy(editor, operands[at]);
        Ok(editor.rebuild_with(expr, &operands))
    })
}

/// Whether `variable` is a built-in that is more precise in the source than in `version`.
fn is_imprecise_input(variable: &Variable, version: GlslVersion) -> bool {
    let offered = match variable.qualifiers.built_in.filter(|_| variable.storage != Storage::Output) {
        Some(BuiltIn::FragCoord) if !version.at_least(0, 300) => Precision::Medium,
        Some(built_in) => built_in.precision(),
        None => return false,
    };
    offered < variable.qualifiers.precision.unwrap_or(Precision::High)
}

fn is_imprecise(module: &Module, expr: ExprId, version: GlslVersion) -> bool {
    match module[expr].kind {
        ExprKind::Intrinsic(op, _) => IMPRECISE.contains(&op),
        ExprKind::Variable(id) => is_imprecise_input(&module[id], version),
        ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) | ExprKind::Splat(base) | ExprKind::Convert(base) => {
            is_imprecise(module, base, version)
        }
        ExprKind::Construct(parts) if module.ty(expr).is_numeric() => {
            weakest(module, &module[parts], version).is_some()
        }
        _ => false,
    }
}

fn is_position(module: &Module, expr: ExprId) -> bool {
    module.root_variable(expr).is_some_and(|id| module[id].qualifiers.built_in == Some(BuiltIn::FragCoord))
}

/// The first of `operands` that is imprecise, unless another one makes up for it.
fn weakest(module: &Module, operands: &[ExprId], version: GlslVersion) -> Option<usize> {
    let is_weak = |&it: &ExprId| is_imprecise(module, it, version);
    let has_none = |&it: &ExprId| module[it].is_constant() || module.ty(it).is_of(Scalars::BOOL);
    operands.iter().position(is_weak).filter(|_| operands.iter().all(|it| is_weak(it) || has_none(it)))
}

/// The operand that would make `expr` compute with too little precision.
fn weak_operand(module: &Module, expr: ExprId, version: GlslVersion) -> Option<usize> {
    let operands = module.operands_of(module[expr].kind);
    match module[expr].kind {
        _ if module[expr].is_constant() || module.ty(expr).is_of(Scalars::BOOL) => None,
        ExprKind::Intrinsic(op, _) if BIT_FIELDS.contains(&op) => {
            let bits = &operands[..operands.len() - 2];
            weakest(module, bits, version).or(bits.iter().all(|&it| module[it].is_constant()).then_some(0))
        }
        // A `mediump` position suffers no further from becoming an integer, nor its `w` from being inverted.
        ExprKind::Convert(value) if is_position(module, value) => None,
        ExprKind::Binary(BinaryOp::Divide, left, right) if module[left].is_constant() && is_position(module, right) => {
            None
        }
        ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, ..) => weakest(module, &operands[..1], version),
        ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Select(..) | ExprKind::Convert(_) => {
            weakest(module, &operands, version)
        }
        ExprKind::Intrinsic(..) if !module[expr].has_effects() => weakest(module, &operands, version),
        _ => None,
    }
}

fn precise_copy(editor: &mut Editor<'_>, value: ExprId) -> ExprId {
    let copy = editor.temporary(value);
    editor[copy].qualifiers.flags |= Flags::ADDED;
    editor[copy].qualifiers.precision = Some(Precision::High);
    editor.emit(StmtKind::Declare(copy));
    editor.variable(copy)
}
