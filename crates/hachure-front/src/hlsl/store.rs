//! Assigning to what HLSL can assign to and the IR can't: texels, matrix swizzles and bit-fields.
//!
//! Such a target is held as the expression that reads it, and the form of that says how to write it.

use hachure_ir::{AssignStyle, ExprId, ExprKind, Exprs, Flags, Op, StmtKind, Swizzle, TextureCall, TextureOp};
use hachure_source::{Diagnostic, Result};

use super::{
    Parser,
    types::{Access, Ty, Value},
};

impl Parser<'_> {
    /// Whether the IR can assign to `expr` as it is.
    pub(super) fn is_place(&self, expr: ExprId) -> bool {
        match self.module[expr].kind {
            ExprKind::Variable(_) | ExprKind::Intrinsic(Op::BytesAt, _) => true,
            ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => self.is_place(base),
            _ => false,
        }
    }

    /// `place`, with temporaries for the indices that would be costly to repeat.
    pub(super) fn pinned(&mut self, place: ExprId) -> ExprId {
        let kind = match self.module[place].kind {
            _ if self.module.is_simple(place) => return place,
            ExprKind::Member(base, number) => ExprKind::Member(self.pinned(base), number),
            ExprKind::Index(base, index) => ExprKind::Index(self.pinned(base), self.pinned_index(index)),
            ExprKind::Intrinsic(Op::Combine, pair) => {
                let pair: Exprs = self.module.arguments(pair).into_iter().map(|half| self.pinned(half)).collect();
                ExprKind::Intrinsic(Op::Combine, self.module.list(&pair))
            }
            _ => return place,
        };
        self.core.module.rebuild(place, kind, self.core.module.ty(place))
    }

    /// The mark of a non-uniform index stays at the access.
    fn pinned_index(&mut self, index: ExprId) -> ExprId {
        let ExprKind::Intrinsic(Op::NonUniform, marked) = self.module[index].kind else { return self.bind(index) };
        let (marked, ty) = (self.module[marked][0], self.module.ty(index));
        let marked = self.bind(marked);
        self.module.intrinsic_of(Op::NonUniform, &[marked], ty)
    }

    #[inline]
    pub(super) fn require_writable(&self, target: Value) -> Result<()> {
        if target.access == Access::Write { Ok(()) } else { Err(self.unwritable(target.expr)) }
    }

    #[cold]
    fn unwritable(&self, target: ExprId) -> Box<Diagnostic> {
        let error = Diagnostic::error(self.module[target].span, "this can't be assigned to");
        let root = self.module.root_variable(target).map(|id| &self.module[id]);
        match (self.module[target].kind, root.filter(|root| !root.is(Flags::GENERATED))) {
            (ExprKind::Swizzle(_, swizzle), _) if swizzle.repeats() => error.with_note("it names a component twice"),
            (_, Some(root)) if root.is(Flags::ANONYMOUS) => {
                error.with_note("a global that isn't `static` is a uniform")
            }
            (_, Some(root)) => error.with_label(root.span, "this is read-only"),
            (_, None) => error,
        }
    }

    /// Assigns a `value` of the target's type, and returns what the assignment yields.
    pub(super) fn store(&mut self, target: Value, value: ExprId, style: AssignStyle) -> Value {
        if self.is_place(target.expr) {
            return Value { expr: self.assign(target.expr, value, style), ..target };
        }
        let value = self.capture(value);
        self.write(target.expr, value);
        Value::new(value, target.ty)
    }

    /// Converts `value` and stores it in the `out` argument of a built-in function.
    pub(super) fn store_output(&mut self, target: Value, value: ExprId) -> Result<()> {
        self.require_writable(target)?;
        let value = self.coerce(Value::new(value, Ty::from(self.module.ty(value))), target.ty)?;
        self.write(target.expr, value);
        Ok(())
    }

    pub(super) fn write(&mut self, target: ExprId, value: ExprId) {
        if self.is_place(target) {
            return self.emit(StmtKind::assign(target, value));
        }
        match self.module[target].kind {
            ExprKind::Texture(..) => {
                if let Some(load) = self.module.texture_call(target) {
                    let store = self.module.texture(TextureCall { op: TextureOp::Store, value: Some(value), ..load });
                    self.emit(StmtKind::Evaluate(store));
                }
            }
            ExprKind::Swizzle(texel, swizzle) if self.is_whole_texel(texel, swizzle) => {
                let (ty, size) = (self.module.ty(texel), swizzle.components().len());
                let zero = self.module.zero(ty.component());
                let padded = match size {
                    1 => self.module.splat(value, ty),
                    _ => self.module.construct(ty, &[value, zero, zero][..5 - size]),
                };
                self.write(texel, padded);
            }
            ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) => {
                let copy = self.capture(base);
                let part = match self.module[target].kind {
                    ExprKind::Swizzle(_, swizzle) => self.module.swizzle(copy, swizzle),
                    ExprKind::Index(_, index) => self.module.index(copy, index),
                    _ => copy,
                };
                self.emit(StmtKind::assign(part, value));
                self.write(base, copy);
            }
            ExprKind::Construct(parts) => {
                let (value, mut first) = (self.capture(value), 0);
                for part in self.module.arguments(parts) {
                    let size = self.module.ty(part).rows();
                    let components = self.module.components(value, first, size);
                    self.write(part, components);
                    first += size;
                }
            }
            ExprKind::Convert(inner) => {
                let converted =
                    self.module.ty(inner).scalar().map_or(value, |scalar| self.module.convert(value, scalar));
                self.write(inner, converted);
            }
            ExprKind::Intrinsic(Op::BitfieldExtract, operands) => {
                let mut operands = self.module.arguments(operands);
                operands.insert(1, value);
                let word = self.module.intrinsic(Op::BitfieldInsert, &operands);
                self.write(operands[0], word);
            }
            kind => unreachable!("{kind:?} is never marked as writable"),
        }
    }

    /// Whether `swizzle` picks, in order, just the components that the image of `texel` has.
    fn is_whole_texel(&self, texel: ExprId, swizzle: Swizzle) -> bool {
        let image =
            self.module.texture_call(texel).and_then(|load| self.module.types.as_texture(self.module.ty(load.texture)));
        image.is_some_and(|image| swizzle.components() == Swizzle::range(0, image.components).components())
    }
}
