//! A matrix that the target lacks becomes an array of its columns, so that indexing it carries over.
//!
//! GLSL has no matrices of integers or bools, and none with a side of 1. Its oldest versions have only square ones.

use hachure_ir::{
    BinaryOp, Constructs, Editor, ExprId, ExprKind, Exprs, Module, Op, Rewrite, Scalar, ShaderModel, Shape, Target,
    Type, TypeId,
};
use hachure_source::{GlslVersion, Result, bail};

use super::lacks_matrix;
use crate::{Lowering, retype, scan};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, target) = (&mut *lowering.module, lowering.target);
    let version = target.dialect().map_or(GlslVersion::desktop(460), |dialect| dialect.version);
    let is_used = module.usage.has(Constructs::ODD_MATRIX)
        || module.usage.has(Constructs::OBLONG_MATRIX) && target.is_glsl_before(120, 300);
    if !is_used && !scan::any_declaration(module, |ty| lacks_matrix(ty, version)) {
        return Ok(());
    }
    let is_lacking = |ty| {
        matches!(ty, Type::Numeric(scalar, Shape::Matrix { columns, rows })
        if lacks_matrix(TypeId::matrix(scalar, columns, rows), version))
    };
    for id in module.globals() {
        let block = module.types.innermost_struct(module[id].ty);
        if block.is_some_and(|block| module[block].packing().is_some())
            && module.type_contains(module[id].ty, &is_lacking)
        {
            return Err(target.lacks(module[id].span, "this buffer's matrices", Target::Hlsl(ShaderModel::V5_0)));
        }
    }
    module.rewrite(&mut FoldConstants { version })?;
    let mut pass = Columns { version };
    retype::declarations(module, |module, ty| pass.lowered(module, ty));
    module.rewrite(&mut pass)
}

/// Whether `expr` computes with a matrix that `version` lacks, rather than only passing it on.
fn computes_with_lacking(module: &Module, expr: ExprId, version: GlslVersion) -> bool {
    let (kind, ty) = (module[expr].kind, module.ty(expr));
    let mut is_involved = lacks_matrix(ty, version);
    module.for_each_operand(kind, |operand| is_involved |= lacks_matrix(module.ty(operand), version));
    is_involved
        && match kind {
            ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Select(..) => false,
            ExprKind::Call(..) | ExprKind::Intrinsic(Op::NonUniform, _) => false,
            ExprKind::Binary(op, ..) => !op.yields_bool(),
            _ => ty.is_numeric(),
        }
}

/// Folds constant computations while their types are still matrices. They get no temporaries, so lowering them would
/// repeat their operands.
struct FoldConstants {
    version: GlslVersion,
}

impl Rewrite for FoldConstants {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        /// Beyond this depth, the repetition in what can't be folded could get out of hand.
        const DEEPEST: u16 = 8;
        if !editor[expr].is_constant_or_specialized() || !computes_with_lacking(editor, expr, self.version) {
            return Ok(None);
        }
        let is_shallow = editor[expr].depth <= DEEPEST;
        match editor[expr].kind {
            ExprKind::Construct(_) | ExprKind::Splat(_) | ExprKind::Diagonal(_) if is_shallow => Ok(None),
            _ if editor[expr].is_constant() => Ok(editor.fold(expr)),
            _ if is_shallow => Ok(None),
            _ => bail!(editor.span, "this formula of specialization constants is too long for matrices of this type"),
        }
    }
}

struct Columns {
    version: GlslVersion,
}

impl Rewrite for Columns {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let (kind, ty) = (editor[expr].kind, editor.ty(expr));
        if !computes_with_lacking(editor, expr, self.version) {
            return Ok(None);
        }
        let operands = editor.operands_of(kind);
        let is_constant = editor[expr].is_constant_or_specialized();
        let function = editor.function.take_if(|_| is_constant);
        let mut values = Vec::new();
        for operand in operands {
            values.push(Operand { ty: editor.ty(operand), value: editor.visit(self, operand)? });
        }
        editor.span = editor[expr].span;
        let parts = compute(editor, kind, ty, &values);
        editor.function = editor.function.or(function);
        let ty = self.lowered(editor, ty);
        Ok(Some(editor.construct(ty, &parts)))
    }

    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let (kind, old) = (editor[expr].kind, editor.ty(expr));
        let ty = self.lowered(editor, old);
        Ok(if ty == old { expr } else { editor.rebuild(expr, kind, ty) })
    }
}

impl Columns {
    fn lowered(&self, module: &mut Module, ty: TypeId) -> TypeId {
        let matrix = module.types.innermost(ty);
        if !lacks_matrix(matrix, self.version) {
            return ty;
        }
        let columns = module.types.array(matrix.column(), matrix.columns().into());
        module.types.with_innermost(ty, columns)
    }
}

/// A lowered operand, with the type that it had.
#[derive(Clone, Copy)]
struct Operand {
    value: ExprId,
    ty: TypeId,
}

impl Operand {
    /// Its columns, each fit to be repeated. Anything but a matrix is its own only column.
    fn columns(self, editor: &mut Editor<'_>) -> Exprs {
        match editor[self.value].kind {
            _ if !self.ty.is_matrix() => Exprs::from_slice(&[editor.bind(self.value)]),
            ExprKind::Construct(columns) if !editor.ty(self.value).is_matrix() => {
                editor.arguments(columns).into_iter().map(|column| editor.bind(column)).collect()
            }
            _ => {
                let whole = editor.bind(self.value);
                (0..self.ty.columns()).map(|at| editor.part(whole, at.into())).collect()
            }
        }
    }
}

/// The columns of the result; or, if it is no matrix, parts that make it up.
fn compute(editor: &mut Editor<'_>, kind: ExprKind, ty: TypeId, operands: &[Operand]) -> Exprs {
    if matches!(kind, ExprKind::Construct(_)) && operands.iter().all(|operand| operand.ty == ty.column()) {
        return operands.iter().map(|operand| operand.value).collect();
    }
    if matches!(kind, ExprKind::Construct(_)) && operands.iter().all(|operand| operand.ty.is_scalar()) {
        return matrix_of(editor, ty, |_, column, row| operands[column * usize::from(ty.rows()) + row].value);
    }
    let columns: Vec<Exprs> = operands.iter().map(|operand| operand.columns(editor)).collect();
    let (first, last) = (&columns[0], &columns[columns.len() - 1]);
    let at_or_only = |columns: &Exprs, at: usize| columns[at.min(columns.len() - 1)];
    let each = 0..usize::from(ty.columns());
    let scalar = ty.scalar().unwrap_or(Scalar::F32);
    match kind {
        ExprKind::Splat(_) => each.map(|_| editor.splat(first[0], ty.column())).collect(),
        ExprKind::Convert(_) => each.map(|at| editor.convert(first[at], scalar)).collect(),
        ExprKind::Unary(op, _) => each.map(|at| editor.unary(op, first[at])).collect(),
        ExprKind::Binary(BinaryOp::MatrixProduct, ..) if !operands[0].ty.is_matrix() => {
            last.iter().map(|&column| dot(editor, first[0], column)).collect()
        }
        ExprKind::Binary(BinaryOp::MatrixProduct, ..) => last.iter().map(|&it| transform(editor, first, it)).collect(),
        ExprKind::Binary(op, ..) => {
            each.map(|at| editor.binary(op, at_or_only(first, at), at_or_only(last, at))).collect()
        }
        ExprKind::Diagonal(_) => {
            matrix_of(
                editor,
                ty,
                |module, column, row| if column == row { first[0] } else { module.number(0.0, scalar) },
            )
        }
        ExprKind::Resize(_) if ty.columns() <= operands[0].ty.columns() && ty.rows() <= operands[0].ty.rows() => {
            each.map(|at| editor.components(first[at], 0, ty.rows())).collect()
        }
        ExprKind::Resize(_) => matrix_of(editor, ty, |module, column, row| match first.get(column) {
            Some(&vector) if row < operands[0].ty.rows().into() => module.part(vector, row as u32),
            _ => module.number(u8::from(column == row).into(), scalar),
        }),
        ExprKind::Intrinsic(Op::Transpose, _) => {
            matrix_of(editor, ty, |module, column, row| module.part(first[row], column as u32))
        }
        ExprKind::Intrinsic(Op::OuterProduct, _) => each
            .map(|at| {
                let factor = editor.part(last[0], at as u32);
                editor.binary(BinaryOp::Multiply, first[0], factor)
            })
            .collect(),
        // The only square matrix of floats that a target may lack has one component.
        ExprKind::Intrinsic(Op::Determinant, _) => first.clone(),
        ExprKind::Intrinsic(Op::Inverse, _) => Exprs::from_slice(&[editor.intrinsic(Op::Reciprocal, first)]),
        _ => {
            let mut components = Exprs::new();
            for &vector in columns.iter().flatten() {
                components.extend((0..editor.ty(vector).rows()).map(|at| editor.part(vector, at.into())));
            }
            matrix_of(editor, ty, |_, column, row| components[column * usize::from(ty.rows()) + row])
        }
    }
}

/// The columns of a `ty` whose components are what `component` gives for each column and row.
fn matrix_of(module: &mut Module, ty: TypeId, component: impl Fn(&mut Module, usize, usize) -> ExprId) -> Exprs {
    let column = |column| {
        let rows: Exprs = (0..ty.rows().into()).map(|row| component(module, column, row)).collect();
        module.construct(ty.column(), &rows)
    };
    (0..ty.columns().into()).map(column).collect()
}

fn dot(module: &mut Module, left: ExprId, right: ExprId) -> ExprId {
    if module.ty(left).is_scalar() {
        module.binary(BinaryOp::Multiply, left, right)
    } else {
        module.intrinsic(Op::Dot, &[left, right])
    }
}

/// The product of the matrix that has these `columns` and a vector.
fn transform(module: &mut Module, columns: &[ExprId], vector: ExprId) -> ExprId {
    let term = |module: &mut Module, at: usize| {
        let factor = module.part(vector, at as u32);
        module.binary(BinaryOp::Multiply, columns[at], factor)
    };
    (1..columns.len()).fold(term(module, 0), |sum, at| {
        let next = term(module, at);
        module.binary(BinaryOp::Add, sum, next)
    })
}
