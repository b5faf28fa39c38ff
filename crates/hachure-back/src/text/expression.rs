//! Expressions, with the parentheses that a careful person writes and no others.

use hachure_ir::{ArraySize, BinaryOp, ExprId, ExprKind, Flags, NativeForm, TypeId, UnaryOp};

use super::{Position, Printer, literal};

/// How tightly an expression binds, from the loosest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    /// `?:`. As a context, it takes any expression.
    Any,
    Or,
    Xor,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    /// Prefix operators and casts.
    Unary,
    /// Names, calls, members and elements.
    Postfix,
}

impl Precedence {
    /// That of `op`, and the least that another operator needs to stand to its right without parentheses.
    ///
    /// Mixed bitwise and logical operators get parentheses that the grammar doesn't ask for, since readers do.
    const fn of(op: BinaryOp) -> (Self, Self) {
        use BinaryOp::*;
        match op {
            Multiply | MatrixProduct | Divide | Modulo | Remainder => (Self::Product, Self::Unary),
            Add | Subtract => (Self::Sum, Self::Product),
            ShiftLeft | ShiftRight => (Self::Shift, Self::Unary),
            Less | LessEqual | Greater | GreaterEqual => (Self::Relation, Self::Sum),
            Equal | NotEqual => (Self::Equality, Self::Sum),
            BitAnd => (Self::BitAnd, Self::Unary),
            BitXor => (Self::BitXor, Self::Unary),
            BitOr => (Self::BitOr, Self::Unary),
            And => (Self::And, Self::Equality),
            Xor => (Self::Xor, Self::Equality),
            Or => (Self::Or, Self::Equality),
        }
    }
}

/// The expressions that both languages write alike.
pub(crate) trait Expressions<'m>: Printer<'m> {
    /// Writes `expr` as both languages do. Whatever builds a value is written as a call of its type's name.
    ///
    /// Built-in functions and texture operations are the language's business.
    #[inline]
    fn common_expression(&mut self, expr: ExprId, context: Precedence) {
        let module = self.module;
        let node = &module[expr];
        match node.kind {
            ExprKind::Literal(value) => literal::write(self, node, value, context),
            ExprKind::String(text) => {
                self.push("\"");
                self.name(text);
                self.push("\"");
            }
            ExprKind::Variable(id) => self.name(module[id].name),
            ExprKind::Member(base, index) => {
                if !matches!(module[base].kind, ExprKind::Variable(id) if module[id].is(Flags::ANONYMOUS)) {
                    self.expression(base, Precedence::Postfix);
                    self.push(".");
                }
                self.name(module.members(module.ty(base))[index as usize].name);
            }
            ExprKind::Index(base, index) => {
                self.expression(base, Precedence::Postfix);
                self.subscript(index);
            }
            ExprKind::Swizzle(base, swizzle) => {
                self.expression(base, Precedence::Postfix);
                self.push(".");
                for &component in swizzle.components() {
                    self.out.push(char::from(swizzle.letters.alphabet()[usize::from(component)] & 0x7F));
                }
            }
            ExprKind::Unary(op, operand) => self.parenthesize(context > Precedence::Unary, |printer| {
                printer.push(["-", "!", "~"][op as usize]);
                let start = printer.out.len();
                printer.expression(operand, Precedence::Unary);
                if op == UnaryOp::Negate && printer.out[start..].starts_with('-') {
                    printer.out.insert(start, '(');
                    printer.push(")");
                }
            }),
            ExprKind::Binary(op, left, right) => self.infix(op, left, right, context),
            ExprKind::Select(condition, accept, reject) => self.parenthesize(context > Precedence::Any, |printer| {
                let (accept, reject) = printer.operands(None, accept, reject);
                printer.expression(condition, Precedence::Or);
                printer.push(" ? ");
                printer.expression(accept, Precedence::Or);
                printer.push(" : ");
                printer.expression(reject, Precedence::Any);
            }),
            ExprKind::Call(function, arguments) => self.call(&module[module[function].name], &module[arguments]),
            ExprKind::Native(form, name, arguments) => match (form, &module[arguments]) {
                (NativeForm::Method | NativeForm::TypedMethod, [object, rest @ ..]) => {
                    self.expression(*object, Precedence::Postfix);
                    self.push(".");
                    self.name(name);
                    if form == NativeForm::TypedMethod {
                        self.push("<");
                        self.type_name(node.ty);
                        self.dimensions(node.ty, None);
                        self.push(">");
                    }
                    self.arguments(rest);
                }
                (NativeForm::Subscript, &[object, index]) => {
                    self.expression(object, Precedence::Postfix);
                    self.subscript(index);
                }
                (_, arguments) => self.call(&module[name], arguments),
            },
            ExprKind::Construct(parts) => {
                self.type_name(node.ty);
                self.arguments(&module[parts]);
            }
            kind => {
                self.type_name(node.ty);
                self.push("(");
                module.for_each_operand(kind, |operand| self.expression(operand, Precedence::Any));
                self.push(")");
            }
        }
    }

    /// Writes a whole expression, leaving out a conversion that the language makes at `position`.
    #[inline]
    fn value(&mut self, expr: ExprId, position: Position) {
        self.expression(self.unconverted(expr, position), Precedence::Any);
    }

    /// Runs `write`, between parentheses if they are `needed`.
    #[inline]
    fn parenthesize(&mut self, needed: bool, write: impl FnOnce(&mut Self)) {
        if needed {
            self.push("(");
        }
        write(self);
        if needed {
            self.push(")");
        }
    }

    /// Writes `left op right`.
    fn infix(&mut self, op: BinaryOp, left: ExprId, right: ExprId, context: Precedence) {
        let (own, tighter) = Precedence::of(op);
        let (left, right) = self.operands(Some(op), left, right);
        let is_associative = !matches!(own, Precedence::Equality | Precedence::Relation | Precedence::Shift);
        let chains = is_associative
            && matches!(self.module[left].kind, ExprKind::Binary(inner, ..) if Precedence::of(inner).0 == own);
        self.parenthesize(context > own, |printer| {
            printer.expression(left, if chains { own } else { tighter });
            // A long line breaks between terms that are more than a name.
            if is_associative && own <= Precedence::Sum && context <= own && printer.module[right].depth > 1 {
                printer.space();
            } else {
                printer.push(" ");
            }
            printer.push(op.symbol());
            printer.push(" ");
            printer.expression(right, tighter);
        });
    }

    /// Two operands, of which at most one has lost its conversion: the other must still call for it.
    #[inline]
    fn operands(&self, op: Option<BinaryOp>, left: ExprId, right: ExprId) -> (ExprId, ExprId) {
        let bare = |operand: ExprId, other: ExprId| {
            let sets_shape =
                self.module.ty(other).is_scalar() && matches!(self.module[operand].kind, ExprKind::Splat(_));
            if sets_shape { operand } else { self.unconverted(operand, Position::Operand(op)) }
        };
        match bare(right, left) {
            unconverted if unconverted != right => (left, unconverted),
            _ => (bare(left, right), right),
        }
    }

    /// Writes `[index]`.
    fn subscript(&mut self, index: ExprId) {
        self.push("[");
        self.expression(index, Precedence::Any);
        self.push("]");
    }

    /// Writes `name(arguments)`.
    #[inline]
    fn call(&mut self, name: &str, arguments: &[ExprId]) {
        self.push(name);
        self.arguments(arguments);
    }

    /// Writes `(arguments)`.
    fn arguments(&mut self, arguments: &[ExprId]) {
        self.push("(");
        self.list(arguments, |printer, &argument| printer.expression(argument, Precedence::Any));
        self.push(")");
    }

    /// Writes each of `entries`, with commas between. A long list goes on in new lines.
    #[inline]
    fn list<T>(&mut self, entries: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let entries = entries.into_iter();
        let may_wrap = entries.size_hint().0 > 4;
        for (position, entry) in entries.enumerate() {
            match position {
                0 => {}
                _ if may_wrap => self.comma(),
                _ => self.push(", "),
            }
            write(self, entry);
        }
    }

    /// Writes the array dimensions of `ty`, the outermost as `written` if there is that.
    #[inline]
    fn dimensions(&mut self, ty: TypeId, mut written: Option<ExprId>) {
        if ty.is_numeric() {
            return;
        }
        for size in self.module.types.dimensions(ty) {
            match (written.take(), size) {
                (_, ArraySize::Runtime) => self.push("[]"),
                (Some(length), _) | (_, ArraySize::Specialized { length, .. }) => self.subscript(length),
                (_, ArraySize::Fixed(count)) => {
                    self.push("[");
                    self.number(count);
                    self.push("]");
                }
            }
        }
    }
}

impl<'m, P: Printer<'m>> Expressions<'m> for P {}
