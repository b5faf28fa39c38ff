//! Statements and expressions.

use super::{Dumper, put};
use crate::{BinaryOp, ExprId, ExprKind, Hint, Literal, Scalar, Stmt, StmtKind};

impl Dumper<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) {
        self.braced(|this| block.iter().for_each(|statement| this.statement(&statement.kind)));
    }

    /// Starts a line with a word, and perhaps an expression.
    fn clause(&mut self, word: &str, expr: Option<ExprId>) {
        self.line(word);
        if let Some(expr) = expr {
            self.out.push_str(if word.is_empty() { "" } else { " " });
            self.expression(expr);
        }
    }

    fn labelled(&mut self, word: &str, block: &[Stmt]) {
        if !block.is_empty() {
            self.line(word);
            self.block(block);
        }
    }

    fn hint(&mut self, hint: Option<Hint>) {
        hint.into_iter().for_each(|hint| self.line(&format!("[{hint:?}]")));
    }

    fn statement(&mut self, statement: &StmtKind) {
        match *statement {
            StmtKind::Comments(_) => {}
            StmtKind::Declare(id) => {
                self.line("");
                self.variable(id);
            }
            StmtKind::Assign { target, value, .. } => {
                self.clause("", Some(target));
                self.out.push_str(" = ");
                self.expression(value);
            }
            StmtKind::Evaluate(expr) => self.clause("", Some(expr)),
            StmtKind::Scope(ref block) => self.labelled("scope", block),
            StmtKind::If { ref arms, ref otherwise, hint } => {
                self.hint(hint);
                for (at, arm) in arms.iter().enumerate() {
                    self.clause(if at == 0 { "if" } else { "else if" }, Some(arm.condition));
                    self.block(&arm.body);
                }
                self.labelled("else", otherwise);
            }
            StmtKind::Switch { selector, ref cases, hint } => {
                self.hint(hint);
                self.clause("switch", Some(selector));
                self.braced(|this| {
                    for case in cases {
                        this.clause(if case.label.is_some() { "case" } else { "default" }, case.label);
                        this.block(&case.body);
                    }
                });
            }
            StmtKind::Loop(ref it) => {
                self.hint(it.hint);
                self.line(&format!("loop {:?}", it.kind));
                self.braced(|this| {
                    this.labelled("init", &it.init);
                    this.labelled("test", &it.test);
                    this.clause(if it.condition.is_some() { "while" } else { "forever" }, it.condition);
                    this.labelled("body", &it.body);
                    this.labelled("step", &it.step);
                });
            }
            StmtKind::Break => self.line("break"),
            StmtKind::Continue => self.line("continue"),
            StmtKind::Return(value) => self.clause("return", value),
            StmtKind::Discard => self.line("discard"),
        }
    }

    fn literal(&mut self, value: Literal, scalar: Scalar) {
        match scalar {
            Scalar::Bool => put!(self, "{}", value.as_bool()),
            Scalar::I32 => put!(self, "{}", value.as_i64()),
            Scalar::U32 => put!(self, "{}u", value.as_u64()),
            Scalar::F32 => put!(self, "{:?}", value.as_f64() as f32),
            Scalar::F16 | Scalar::F64 => put!(self, "{:?}f{}", value.as_f64(), scalar.bits()),
            _ if scalar.is_signed() => put!(self, "{}i{}", value.as_i64(), scalar.bits()),
            _ => put!(self, "{}u{}", value.as_u64(), scalar.bits()),
        }
    }

    pub(super) fn expression(&mut self, expr: ExprId) {
        let (module, kind, ty) = (self.module, self.module[expr].kind, self.module.ty(expr));
        let typed = |operation: &str| format!("{operation}<{}>", module.describe(ty));
        let head = match kind {
            ExprKind::Literal(value) => return self.literal(value, ty.scalar().unwrap_or(Scalar::U64)),
            ExprKind::String(text) => return put!(self, "\"{}\"", &module[text]),
            ExprKind::Variable(id) => return self.name(module[id].name, id.index()),
            ExprKind::Member(base, index) => {
                self.expression(base);
                let member = module.members(module.ty(base)).get(index as usize);
                return put!(self, ".{}", member.map_or("?", |member| &module[member.name]));
            }
            ExprKind::Index(base, index) => {
                self.expression(base);
                self.out.push('[');
                self.expression(index);
                return self.out.push(']');
            }
            ExprKind::Swizzle(base, swizzle) => {
                self.expression(base);
                self.out.push('.');
                let letters = swizzle.letters.alphabet();
                return self.out.extend(swizzle.components().iter().map(|&at| char::from(letters[usize::from(at)])));
            }
            ExprKind::Binary(op, left, right) if !matches!(op, BinaryOp::MatrixProduct | BinaryOp::Remainder) => {
                self.out.push('(');
                self.expression(left);
                put!(self, " {} ", op.symbol());
                self.expression(right);
                return self.out.push(')');
            }
            ExprKind::Texture(op, ..) => return self.texture(expr, op),
            ExprKind::Call(id, _) => {
                self.name(module[id].name, id.index());
                String::new()
            }
            ExprKind::Unary(op, _) => format!("{op:?}"),
            ExprKind::Binary(op, ..) => format!("{op:?}"),
            ExprKind::Select(..) => "Select".to_owned(),
            ExprKind::Length(_) => "ArrayLength".to_owned(),
            ExprKind::Construct(_) => module.describe(ty),
            ExprKind::Zero => typed("Zero"),
            ExprKind::Convert(_) => typed("Convert"),
            ExprKind::Splat(_) => typed("Splat"),
            ExprKind::Diagonal(_) => typed("Diagonal"),
            ExprKind::Resize(_) => typed("Resize"),
            ExprKind::Intrinsic(op, _) if op.is(crate::intrinsic::Traits::IRREGULAR) => typed(&format!("{op:?}")),
            ExprKind::Intrinsic(op, _) => format!("{op:?}"),
            ExprKind::Native(form, name, _) => format!("Native{form:?}<{}>", &module[name]),
        };
        self.out.push_str(&head);
        let mut operands = crate::Exprs::new();
        module.for_each_operand(kind, |operand| operands.push(operand));
        self.list(operands, Self::expression);
    }

    fn texture(&mut self, expr: ExprId, op: crate::TextureOp) {
        let ExprKind::Texture(_, present, operands) = self.module[expr].kind else { return };
        put!(self, "{op:?}");
        let mut names = present.iter_names().map(|(name, _)| name.to_lowercase());
        self.list(&self.module[operands], |this, &operand| {
            put!(this, "{}: ", names.next().unwrap_or_default());
            this.expression(operand);
        });
        names.for_each(|form| put!(self, "<{form}>"));
    }
}
