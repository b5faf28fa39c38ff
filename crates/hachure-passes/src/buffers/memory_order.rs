//! Holds a block's row-major matrices transposed, for the versions in which its members become loose uniforms.
//!
//! A loose matrix is column-major, and WebGL 1 can't transpose one as it is set. This way the host sets it straight from
//! the block's bytes.

use hachure_ir::{
    BinaryOp, Editor, ExprId, ExprKind, Item, MatrixOrder, Module, Op, Rewrite, StructId, StructKind, Type, TypeId,
    VariableId,
};
use hachure_source::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

/// A value is transposed part by part, and no version that lacks blocks has this many uniform vectors.
const MOST_VECTORS: u32 = 4096;

pub(super) fn run(module: &mut Module, blocks: &[(VariableId, StructId)]) -> Result<()> {
    let mut pass = Transposed::default();
    for &(variable, block) in blocks {
        for index in 0..module[block].members.len() {
            let (ty, order) = (module[block].members[index].ty, module[block].members[index].qualifiers.matrix_order);
            if has_row_major(module, ty, order) {
                module[block].members[index].ty = pass.stored(module, ty, order, variable);
                pass.blocks.insert(variable);
            }
        }
    }
    if pass.blocks.is_empty() { Ok(()) } else { module.rewrite(&mut pass) }
}

/// The order in force inside member `index` of a `ty`.
fn order_within(module: &Module, ty: TypeId, index: u32, outer: Option<MatrixOrder>) -> Option<MatrixOrder> {
    module.members(ty).get(index as usize).and_then(|member| member.qualifiers.matrix_order).or(outer)
}

fn has_row_major(module: &Module, ty: TypeId, order: Option<MatrixOrder>) -> bool {
    match module.types.innermost_struct(ty) {
        Some(id) => {
            module[id].members.iter().any(|it| has_row_major(module, it.ty, it.qualifiers.matrix_order.or(order)))
        }
        None => module.types.innermost(ty).is_matrix() && order == Some(MatrixOrder::RowMajor),
    }
}

#[derive(Default)]
struct Transposed {
    blocks: FxHashSet<VariableId>,
    structs: FxHashMap<(StructId, Option<MatrixOrder>), TypeId>,
}

impl Transposed {
    /// The type that holds a `ty` as it lies in memory. A struct that changes is copied, above `variable`.
    fn stored(&mut self, module: &mut Module, ty: TypeId, order: Option<MatrixOrder>, variable: VariableId) -> TypeId {
        let innermost = module.types.innermost(ty);
        let stored = match module.types.get(innermost) {
            _ if !has_row_major(module, innermost, order) => innermost,
            Type::Numeric(scalar, _) => TypeId::matrix(scalar, innermost.rows(), innermost.columns()),
            Type::Struct(id) if let Some(&known) = self.structs.get(&(id, order)) => known,
            Type::Struct(id) => {
                let mut members = module[id].members.clone();
                for member in &mut members {
                    member.ty = self.stored(module, member.ty, member.qualifiers.matrix_order.or(order), variable);
                }
                if members.iter().map(|it| it.ty).eq(module[id].members.iter().map(|it| it.ty)) {
                    return ty;
                }
                let (copy, stored) = module.add_struct(module[id].name, StructKind::Inner, members);
                let position = module.items.iter().position(|&item| item == Item::Variable(variable)).unwrap_or(0);
                module.items.insert(position, Item::Struct(copy));
                self.structs.insert((id, order), stored);
                stored
            }
            _ => innermost,
        };
        module.types.with_innermost(ty, stored)
    }

    /// Where a path of members and elements into one of the blocks leads now, and the order in force there.
    fn path(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<(ExprId, Option<MatrixOrder>)> {
        Ok(match editor[expr].kind {
            ExprKind::Member(base, index) => {
                let (base, outer) = self.path(editor, base)?;
                (editor.member(base, index), order_within(editor, editor.ty(base), index, outer))
            }
            ExprKind::Index(base, index) => {
                let ((base, order), index) = (self.path(editor, base)?, editor.visit(self, index)?);
                (editor.index(base, index), order)
            }
            _ => (expr, None),
        })
    }
}

/// The `ty` that `stored` holds.
fn load(module: &mut Module, stored: ExprId, ty: TypeId, order: Option<MatrixOrder>) -> ExprId {
    if !has_row_major(module, ty, order) {
        return stored;
    } else if ty.is_matrix() {
        return module.intrinsic_of(Op::Transpose, &[stored], ty);
    }
    let count = module.part_count(ty);
    let part = |index| {
        let part_ty = module.part_type(ty, index);
        let (part, order) = (module.part(stored, index), order_within(module, ty, index, order));
        load(module, part, part_ty, order)
    };
    let parts: Vec<_> = (0..count).map(part).collect();
    module.construct(ty, &parts)
}

impl Rewrite for Transposed {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let (ExprKind::Member(base, _) | ExprKind::Index(base, _)) = editor[expr].kind else { return Ok(None) };
        if editor.ty(base).is_numeric() || !editor.root_variable(expr).is_some_and(|id| self.blocks.contains(&id)) {
            return Ok(None);
        }
        let ((stored, order), ty) = (self.path(editor, expr)?, editor.ty(expr));
        if has_row_major(editor, ty, order) && editor.slots(ty) > MOST_VECTORS {
            bail!(editor.span, "this value with row-major matrices passes the limit of {MOST_VECTORS} vectors");
        }
        Ok(Some(load(editor, stored, ty, order)))
    }

    /// A product with a vector needs no transposition: its operands change places.
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let ExprKind::Binary(BinaryOp::MatrixProduct, left, right) = editor[expr].kind else { return Ok(expr) };
        let (left, right) = match (editor[left].kind, editor[right].kind) {
            (ExprKind::Intrinsic(Op::Transpose, matrix), _) if editor.ty(right).is_vector() => {
                (right, editor[matrix][0])
            }
            (_, ExprKind::Intrinsic(Op::Transpose, matrix)) if editor.ty(left).is_vector() => (editor[matrix][0], left),
            _ => return Ok(expr),
        };
        Ok(editor.binary(BinaryOp::MatrixProduct, left, right))
    }
}
