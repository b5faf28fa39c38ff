//! The values of expressions, other than operators and calls.

use hachure_ir::{BinaryOp, ExprId, ExprKind, Scalar, Scalars, Type, TypeId, intrinsic::Traits};
use spirv::{Decoration, Op};

use super::{
    Writer,
    binary::{Id, Words},
    places::Binding,
    types::{is_relaxed, may_relax},
};

impl Writer<'_> {
    /// Evaluates `expr`.
    pub(super) fn value(&mut self, expr: ExprId) -> Id {
        if let Some(constant) = self.known_constant(expr) {
            return constant;
        }
        let id = self.compute(expr);
        if is_relaxed(self.module[expr].precision) {
            self.relax(expr, id);
        }
        if !self.narrow.is_empty() {
            self.note_arithmetic(expr);
        }
        id
    }

    pub(super) fn values(&mut self, exprs: &[ExprId]) -> Words {
        exprs.iter().map(|&expr| self.value(expr)).collect()
    }

    /// Marks the result of `expr` as needing no more than 16 bits, unless an operand with no precision needs them all.
    fn relax(&mut self, expr: ExprId, id: Id) {
        use ExprKind::*;
        let (module, kind) = (self.module, self.module[expr].kind);
        self.relaxed.resize(module.expression_count(), false);
        let mut relaxes = true;
        if !matches!(kind, Member(..) | Index(..) | Swizzle(..) | Call(..) | Texture(..)) || !self.is_read(expr) {
            module.for_each_operand(kind, |it| {
                relaxes &= self.relaxed[it.index()] || module[it].is_constant() || module.ty(it).is_of(Scalars::BOOL);
            });
        }
        self.relaxed[expr.index()] = relaxes;
        if relaxes && may_relax(module.ty(expr)) && std::mem::take(&mut self.function.undecorated) == id {
            self.out.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
    }

    /// Whether the precision of `expr` comes from a declaration, rather than from its operands.
    fn is_read(&self, expr: ExprId) -> bool {
        !matches!(self.module[expr].kind, ExprKind::Swizzle(..) | ExprKind::Index(..)) || self.is_place(expr)
    }

    /// Requires arithmetic on narrow scalars, unless `expr` only loads one or changes its width.
    fn note_arithmetic(&mut self, expr: ExprId) {
        let (module, kind, ty) = (self.module, self.module[expr].kind, self.module.ty(expr));
        let only_moves = match kind {
            ExprKind::Convert(operand) => module.ty(operand).scalar().zip(ty.scalar()).is_some_and(|(from, to)| {
                (from.is_float(), from.is_signed()) == (to.is_float(), to.is_signed()) && from.min(to) != Scalar::Bool
            }),
            ExprKind::Swizzle(..) => ty.is_scalar() && self.is_place(expr),
            ExprKind::Length(_) => true,
            _ => self.is_place(expr),
        };
        if !only_moves || ty.is_matrix() {
            self.require_arithmetic(ty);
            module.for_each_operand(kind, |it| self.require_arithmetic(module.ty(it)));
        }
    }

    fn compute(&mut self, expr: ExprId) -> Id {
        let (module, ty) = (self.module, self.module.ty(expr));
        match module[expr].kind {
            ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Swizzle(..)
                if self.is_place(expr) =>
            {
                let place = self.place(expr);
                self.load(&place)
            }
            ExprKind::Variable(id) => match (self.bindings[id.index()], module[id].initializer) {
                (Binding::Constant(id) | Binding::Value(id), _) => id,
                (Binding::Undeclared, Some(value)) => self.value(value),
                _ => {
                    let place = self.variable_place(id);
                    self.load(&place)
                }
            },
            ExprKind::Member(base, index) => {
                let base = self.value(base);
                self.emit(Op::CompositeExtract, ty, &[base, index])
            }
            ExprKind::Index(base, index) => self.element(expr, base, index),
            ExprKind::Swizzle(base, swizzle) => {
                let vector = self.value(base);
                self.swizzle(vector, module.ty(base), swizzle.components())
            }
            ExprKind::Unary(op, operand) => self.unary(op, operand),
            ExprKind::Binary(op, left, right) => self.binary(op, left, right, ty),
            ExprKind::Select(condition, accept, reject) => self.select(condition, accept, reject),
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.convert(value, module.ty(operand), ty)
            }
            ExprKind::Splat(operand) => {
                let scalar = self.value(operand);
                let column = self.splat(scalar, ty.column());
                if ty.is_matrix() { self.by_columns(ty, |_, _| column) } else { column }
            }
            ExprKind::Diagonal(operand) => {
                let (value, zero) = (self.value(operand), self.number(0, ty.component()));
                self.by_cells(ty, |_, column, row| if column == row { value } else { zero })
            }
            ExprKind::Resize(operand) => self.resize(operand, ty),
            ExprKind::Construct(parts) => self.construct(&module[parts], ty),
            ExprKind::Length(array) => self.length(array),
            ExprKind::Call(function, arguments) => self.call(function, &module[arguments]),
            ExprKind::Intrinsic(op, arguments) => {
                self.span = module[expr].span;
                self.intrinsic(op, &module[arguments], ty)
            }
            ExprKind::Texture(..) => {
                self.span = module[expr].span;
                module.texture_call(expr).map_or(0, |call| self.texture(call, ty))
            }
            ExprKind::String(text) => self.string(&module[text]),
            ExprKind::Literal(_) | ExprKind::Zero => self.null(ty),
            ExprKind::Native(_, name, _) => self.needs_direct3d(&format!("`{}`", &module[name])),
        }
    }

    /// The value of `expr`, which indexes a `base` that is no place.
    fn element(&mut self, expr: ExprId, base: ExprId, index: ExprId) -> Id {
        let (ty, count) = (self.module.ty(expr), self.module.part_count(self.module.ty(base)));
        if let Some(known) = self.known_integer(index).filter(|it| it.as_u64() < count.into()) {
            let base = self.value(base);
            self.emit(Op::CompositeExtract, ty, &[base, known.as_u64() as u32])
        } else if self.module.ty(base).is_vector() {
            let operands = self.values(&[base, index]);
            self.emit(Op::VectorExtractDynamic, ty, &operands)
        } else {
            let (array, index) = (self.place(base), self.value(index));
            self.load_element(&array, index)
        }
    }

    /// Components of a scalar or vector of type `ty`.
    pub(super) fn swizzle(&mut self, value: Id, ty: TypeId, components: &[u8]) -> Id {
        match *components {
            _ if components.iter().copied().eq(0..ty.rows()) => value,
            [only] => self.emit(Op::CompositeExtract, ty.component(), &[value, only.into()]),
            _ => {
                let operands: Words = [value; 2].into_iter().chain(components.iter().map(|&it| it.into())).collect();
                self.emit(Op::VectorShuffle, ty.with_size(components.len() as u8), &operands)
            }
        }
    }

    /// The first `count` components of a scalar or vector of type `ty`.
    pub(super) fn truncate(&mut self, value: Id, ty: TypeId, count: u8) -> Id {
        self.swizzle(value, ty, &[0, 1, 2, 3][..count.min(ty.rows()).into()])
    }

    /// A scalar or vector of type `ty`, with `scalar` in every component.
    pub(super) fn splat(&mut self, scalar: Id, ty: TypeId) -> Id {
        if ty.is_scalar() { scalar } else { self.emit(Op::CompositeConstruct, ty, &[scalar; 4][..ty.rows().into()]) }
    }

    /// The value of `expr`, repeated `size` times if it is a scalar.
    pub(super) fn widened(&mut self, expr: ExprId, size: u8) -> Id {
        let (value, ty) = (self.value(expr), self.module.ty(expr));
        match self.module[expr].kind {
            _ if !ty.is_scalar() => value,
            ExprKind::Literal(_) => self.composite_constant(ty.with_size(size), &[value; 4][..size.into()]),
            _ => self.splat(value, ty.with_size(size)),
        }
    }

    /// A matrix of type `ty`, from a function of the column's number.
    pub(super) fn by_columns(&mut self, ty: TypeId, mut column: impl FnMut(&mut Self, u32) -> Id) -> Id {
        let columns: Words = (0..ty.columns().into()).map(|at| column(self, at)).collect();
        self.emit(Op::CompositeConstruct, ty, &columns)
    }

    fn by_cells(&mut self, ty: TypeId, mut cell: impl FnMut(&mut Self, u32, u32) -> Id) -> Id {
        self.by_columns(ty, |this, column| {
            let cells: Words = (0..ty.rows().into()).map(|row| cell(this, column, row)).collect();
            this.emit(Op::CompositeConstruct, ty.column(), &cells)
        })
    }

    pub(super) fn column(&mut self, matrix: Id, ty: TypeId, index: u32) -> Id {
        self.emit(Op::CompositeExtract, ty.column(), &[matrix, index])
    }

    fn resize(&mut self, operand: ExprId, ty: TypeId) -> Id {
        let (matrix, from) = (self.value(operand), self.module.ty(operand));
        if ty.columns() <= from.columns() && ty.rows() <= from.rows() {
            return self.by_columns(ty, |this, at| {
                let column = this.column(matrix, from, at);
                this.truncate(column, from.column(), ty.rows())
            });
        }
        self.by_cells(ty, |this, column, row| {
            if column < from.columns().into() && row < from.rows().into() {
                this.emit(Op::CompositeExtract, ty.component(), &[matrix, column, row])
            } else {
                this.number((column == row).into(), ty.component())
            }
        })
    }

    fn construct(&mut self, parts: &[ExprId], ty: TypeId) -> Id {
        let (module, values) = (self.module, self.values(parts));
        let takes_parts = match module.types.get(ty) {
            Type::Numeric(..) if module.ty(parts[0]) == ty => return values[0],
            Type::Numeric(..) if ty.is_matrix() => parts.iter().all(|&part| module.ty(part) == ty.column()),
            Type::Numeric(..) => !self.function.specializing,
            _ => true,
        };
        if takes_parts {
            return self.emit(Op::CompositeConstruct, ty, &values);
        }
        let mut scalars = Words::new();
        for (&part, value) in parts.iter().zip(values) {
            scalars.extend((0..module.ty(part).rows()).map(|at| self.swizzle(value, module.ty(part), &[at])));
        }
        if !ty.is_matrix() {
            return self.emit(Op::CompositeConstruct, ty, &scalars);
        }
        self.by_cells(ty, |_, column, row| scalars[(column * u32::from(ty.rows()) + row) as usize])
    }

    fn length(&mut self, array: ExprId) -> Id {
        if let Some(length) = self.signed_length(self.module.ty(array)) {
            return length;
        }
        let ExprKind::Member(block, member) = self.module[array].kind else {
            return self.needs_opengl("the length of an array of resources that is up to the host");
        };
        let place = self.place(block);
        let pointer = self.pointer(&place);
        let length = self.emit(Op::ArrayLength, TypeId::UINT, &[pointer, member]);
        self.emit(Op::Bitcast, TypeId::INT, &[length])
    }

    /// Whether `expr` is cheap and harmless to evaluate where its value may not be wanted.
    pub(super) fn may_speculate(&self, expr: ExprId) -> bool {
        let module = self.module;
        self.function.specializing
            || !module.any(expr, &mut |part| match module[part].kind {
                ExprKind::Call(..) | ExprKind::Texture(..) => true,
                ExprKind::Intrinsic(op, _) => !op.is(Traits::FOLDS),
                ExprKind::Index(base, index) => !module[index].is_constant() || module.part_count(module.ty(base)) == 0,
                ExprKind::Member(base, _) => matches!(module.types.get(module.ty(base)), Type::BufferReference(_)),
                ExprKind::Binary(BinaryOp::Divide | BinaryOp::Modulo | BinaryOp::Remainder, _, divisor) => {
                    module.ty(part).is_of(Scalars::INTEGERS) && !module[divisor].is_constant()
                }
                _ => false,
            })
    }

    fn select(&mut self, condition: ExprId, accept: ExprId, reject: ExprId) -> Id {
        let ty = self.module.ty(accept);
        if (ty.is_scalar() || ty.is_vector()) && self.may_speculate(accept) && self.may_speculate(reject) {
            let operands = [self.widened(condition, ty.rows()), self.value(accept), self.value(reject)];
            return self.emit(Op::Select, ty, &operands);
        }
        let condition = self.value(condition);
        self.choose(condition, ty, |this| this.value(accept), |this| this.value(reject))
    }

    /// Evaluates only one of two values of type `ty`.
    pub(super) fn choose(
        &mut self,
        condition: Id,
        ty: TypeId,
        accept: impl FnOnce(&mut Self) -> Id,
        reject: impl FnOnce(&mut Self) -> Id,
    ) -> Id {
        let (other, merge) = (self.out.id(), self.out.id());
        self.begin_selection(condition, other, merge, None);
        let accepted = [accept(self), self.branch(merge).unwrap_or(0)];
        self.begin_block(other);
        let rejected = [reject(self), self.branch(merge).unwrap_or(0)];
        self.begin_block(merge);
        self.emit(Op::Phi, ty, [accepted, rejected].as_flattened())
    }
}
