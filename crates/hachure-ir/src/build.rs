//! Building expressions. Each method works out the type and precision, and gives the node [`Module::span`].
//!
//! Nothing here reports errors: a front end checks its operands first, and the validator checks the passes.

use hachure_source::Symbol;

use crate::{
    ArraySize, BinaryOp, Expr, ExprFlags, ExprId, ExprKind, ExprList, Exprs, Flags, FunctionId, Literal, Module,
    NativeForm, Op, Precision, Scalar, Scalars, Stmt, StmtKind, Storage, Swizzle, Type, TypeId, UnaryOp, Variable,
    VariableId, intrinsic::Traits,
};

/// The flags that tell how the source wrote an expression.
const SPELLING: ExprFlags = ExprFlags::IMPLICIT.union(ExprFlags::HEXADECIMAL);

impl Module {
    /// Adds an expression of a given type, exactly as it is. The other methods come here.
    #[inline]
    pub fn add(&mut self, kind: ExprKind, ty: TypeId) -> ExprId {
        self.add_spelled(kind, ty, ExprFlags::empty())
    }

    /// Like [`Self::add`], with [`ExprFlags::IMPLICIT`] or [`ExprFlags::HEXADECIMAL`].
    pub fn add_spelled(&mut self, kind: ExprKind, ty: TypeId, spelling: ExprFlags) -> ExprId {
        self.add_inline(kind, ty, spelling)
    }

    /// The commonest kinds of expression each get their own copy of this, with only the code that they need.
    #[inline(always)]
    fn add_inline(&mut self, kind: ExprKind, ty: TypeId, spelling: ExprFlags) -> ExprId {
        let (mut depth, mut precision, mut constant, mut specialized) = (0, None, true, true);
        let mut inside = if ty.is_numeric() { ExprFlags::empty() } else { ExprFlags::NON_NUMERIC };
        self.for_each_operand(kind, |operand| {
            let operand = &self.expressions[operand];
            depth = depth.max(operand.depth.saturating_add(1));
            precision = precision.max(operand.precision);
            inside |= operand.flags & ExprFlags::NON_NUMERIC;
            constant &= operand.is_constant();
            specialized &= operand.is_constant_or_specialized();
        });
        let mut flags = match (constant, specialized) {
            (true, _) => ExprFlags::CONSTANT,
            (_, true) => ExprFlags::SPECIALIZED,
            _ => ExprFlags::empty(),
        };
        let effects = |changes: bool| if changes { ExprFlags::EFFECTS } else { ExprFlags::empty() };
        match kind {
            ExprKind::Variable(id) => {
                self.note_constant(id);
                let variable = &self.variables[id];
                precision = variable.qualifiers.precision;
                flags = match (variable.storage, variable.initializer) {
                    (Storage::Constant, Some(value)) => self.expressions[value].flags - SPELLING,
                    (Storage::Specialization(_), _) => ExprFlags::SPECIALIZED,
                    _ => ExprFlags::empty(),
                };
            }
            ExprKind::Member(base, index) => {
                precision =
                    self.members(self.ty(base)).get(index as usize).and_then(|member| member.qualifiers.precision);
            }
            ExprKind::Index(base, _) | ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, base, _) => {
                precision = self.expressions[base].precision;
            }
            ExprKind::Length(array) => {
                precision = Some(Precision::High);
                let sized = matches!(self.types.as_array(self.ty(array)), Some((_, ArraySize::Specialized { .. })));
                flags = if sized { ExprFlags::SPECIALIZED } else { ExprFlags::empty() };
            }
            ExprKind::Call(function, _) => {
                precision = self.functions[function].result_qualifiers.precision;
                flags = effects(!self.functions[function].effects.is_empty());
            }
            ExprKind::Intrinsic(op, _) => {
                precision = if op.is(Traits::HIGH_PRECISION) { Some(Precision::High) } else { precision };
                flags = if constant && op.is(Traits::FOLDS) { flags } else { effects(op.is(Traits::EFFECTS)) };
            }
            ExprKind::Texture(op, _, arguments) => {
                let texture = self.expressions[self[arguments][0]].precision;
                precision = if op.reads_texels() { texture } else { Some(Precision::High) };
                flags = effects(op.has_effects());
            }
            ExprKind::Native(..) | ExprKind::String(_) => flags = ExprFlags::empty(),
            _ => {}
        }
        if ty.is_of(Scalars::BOOL) {
            precision = None;
        }
        self.usage.record(kind, ty);
        self.expressions.push(Expr { kind, ty, precision, flags: flags | inside | spelling, depth, span: self.span })
    }

    /// A copy of `original` with another `kind` and type, which keeps its place in the source and its spelling.
    pub fn rebuild(&mut self, original: ExprId, kind: ExprKind, ty: TypeId) -> ExprId {
        let Expr { flags, span, .. } = self[original];
        let kept = if matches!(kind, ExprKind::Native(..) | ExprKind::Texture(..)) {
            SPELLING | ExprFlags::EFFECTS
        } else {
            SPELLING
        };
        self.at(span).add_spelled(kind, ty, flags & kept)
    }

    /// Like [`Self::rebuild`], for a copy that differs only in its operands.
    pub fn rebuild_with(&mut self, original: ExprId, operands: &[ExprId]) -> ExprId {
        let kind = self.with_operands(self[original].kind, operands);
        self.rebuild(original, kind, self.ty(original))
    }

    /// `kind` with other operands, in the order of [`Self::for_each_operand`].
    pub fn with_operands(&mut self, kind: ExprKind, operands: &[ExprId]) -> ExprKind {
        use ExprKind::*;
        match kind {
            Literal(_) | Zero | String(_) | Variable(_) => kind,
            Member(_, index) => Member(operands[0], index),
            Index(..) => Index(operands[0], operands[1]),
            Swizzle(_, swizzle) => Swizzle(operands[0], swizzle),
            Unary(op, _) => Unary(op, operands[0]),
            Binary(op, ..) => Binary(op, operands[0], operands[1]),
            Select(..) => Select(operands[0], operands[1], operands[2]),
            Convert(_) => Convert(operands[0]),
            Splat(_) => Splat(operands[0]),
            Diagonal(_) => Diagonal(operands[0]),
            Resize(_) => Resize(operands[0]),
            Length(_) => Length(operands[0]),
            Construct(_) => Construct(self.list(operands)),
            Call(function, _) => Call(function, self.list(operands)),
            Intrinsic(op, _) => Intrinsic(op, self.list(operands)),
            Texture(op, present, _) => Texture(op, present, self.list(operands)),
            Native(form, name, _) => Native(form, name, self.list(operands)),
        }
    }

    /// Puts operands in the pool.
    #[inline]
    pub fn list(&mut self, operands: &[ExprId]) -> ExprList {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        ExprList { start, len: operands.len() as u32 }
    }

    /// A copy of a list's operands, to hold while the module changes.
    #[inline]
    pub fn arguments(&self, list: ExprList) -> Exprs {
        Exprs::from_slice(&self[list])
    }

    /// A scalar.
    pub fn literal(&mut self, value: Literal, scalar: Scalar) -> ExprId {
        self.add_inline(ExprKind::Literal(value), TypeId::of(scalar), ExprFlags::empty())
    }

    /// A number as a literal of any scalar type.
    pub fn number(&mut self, value: f64, scalar: Scalar) -> ExprId {
        self.literal(Literal::float(value).convert(Scalar::F64, scalar), scalar)
    }

    /// An `int`.
    pub fn int(&mut self, value: i32) -> ExprId {
        self.literal(Literal::integer(value.into(), Scalar::I32), Scalar::I32)
    }

    /// A `uint`.
    pub fn uint(&mut self, value: u32) -> ExprId {
        self.literal(Literal::integer(value.into(), Scalar::U32), Scalar::U32)
    }

    /// A `float`.
    pub fn float(&mut self, value: f64) -> ExprId {
        self.literal(Literal::float(value), Scalar::F32)
    }

    /// A `bool`.
    pub fn bool(&mut self, value: bool) -> ExprId {
        self.literal(Literal::bool(value), Scalar::Bool)
    }

    /// The value of `expr`, if it is a literal as it stands.
    #[inline]
    pub fn as_literal(&self, expr: ExprId) -> Option<Literal> {
        if let ExprKind::Literal(value) = self[expr].kind { Some(value) } else { None }
    }

    /// Zero in every component.
    pub fn zero(&mut self, ty: TypeId) -> ExprId {
        let Some(scalar) = ty.scalar() else { return self.add(ExprKind::Zero, ty) };
        let zero = self.literal(Literal::ZERO, scalar);
        if ty.is_matrix() { self.add(ExprKind::Diagonal(zero), ty) } else { self.splat(zero, ty) }
    }

    /// A variable's value, or the variable as a place.
    pub fn variable(&mut self, id: VariableId) -> ExprId {
        self.add_inline(ExprKind::Variable(id), self.variables[id].ty, ExprFlags::empty())
    }

    /// The member with number `index`. Of a constructor it is the operand itself.
    pub fn member(&mut self, base: ExprId, index: u32) -> ExprId {
        let ty = self.members(self.ty(base))[index as usize].ty;
        match self[base].kind {
            ExprKind::Construct(members) => self[members][index as usize],
            ExprKind::Zero => self.zero(ty),
            _ => self.add_inline(ExprKind::Member(base, index), ty, ExprFlags::empty()),
        }
    }

    /// An element, column or component.
    pub fn index(&mut self, base: ExprId, index: ExprId) -> ExprId {
        let ty = self.types.element(self.ty(base)).unwrap_or(TypeId::VOID);
        self.add(ExprKind::Index(base, index), ty)
    }

    /// Part number `index` of any composite: a member, element, column or component.
    pub fn part(&mut self, base: ExprId, index: u32) -> ExprId {
        match (self.types.get(self.ty(base)), self[base].kind) {
            (Type::Struct(_) | Type::BufferReference(_), _) => self.member(base, index),
            (Type::Array(..), ExprKind::Construct(elements)) => self[elements][index as usize],
            (Type::Array(element, _), ExprKind::Zero) => self.zero(element),
            (Type::Numeric(..), _) if !self.ty(base).is_matrix() => self.components(base, index as u8, 1),
            _ => {
                let index = self.int(index as i32);
                self.index(base, index)
            }
        }
    }

    /// How many [parts](Self::part) a `ty` has: none if it is a scalar, opaque or of unknown length.
    pub fn part_count(&self, ty: TypeId) -> u32 {
        match self.types.get(ty) {
            Type::Struct(id) => self.structs[id].members.len() as u32,
            Type::Array(_, size) => size.count().unwrap_or(0),
            _ if ty.is_matrix() => ty.columns().into(),
            _ if ty.is_vector() => ty.rows().into(),
            _ => 0,
        }
    }

    /// The type of [part](Self::part) number `index` of a `ty`.
    pub fn part_type(&self, ty: TypeId, index: u32) -> TypeId {
        self.members(ty).get(index as usize).map(|member| member.ty).or_else(|| self.types.element(ty)).unwrap_or(ty)
    }

    /// Components of a vector or scalar. A swizzle of a swizzle is one swizzle, and one of a scalar is a splat.
    pub fn swizzle(&mut self, base: ExprId, swizzle: Swizzle) -> ExprId {
        let ty = self.ty(base).with_size(swizzle.components().len() as u8);
        match self[base].kind {
            _ if self.ty(base).is_scalar() => self.splat(base, ty),
            ExprKind::Swizzle(vector, inner) => {
                let picked: smallvec::SmallVec<[u8; 4]> =
                    swizzle.components().iter().map(|&at| inner.components()[usize::from(at)]).collect();
                let mut merged = Swizzle::new(&picked);
                merged.letters = inner.letters;
                self.add(ExprKind::Swizzle(vector, merged), ty)
            }
            _ => self.add(ExprKind::Swizzle(base, swizzle), ty),
        }
    }

    /// `count` components from `first` on, as simply as they can be said: of `vec3(uv, z)`, the first two are `uv`.
    pub fn components(&mut self, base: ExprId, first: u8, count: u8) -> ExprId {
        let ty = self.ty(base);
        match self[base].kind {
            _ if count == ty.rows() => return base,
            ExprKind::Splat(scalar) => return self.splat(scalar, ty.with_size(count)),
            ExprKind::Construct(list) => {
                let (mut at, mut parts) = (0, Exprs::new());
                for operand in self.arguments(list) {
                    let size = self.ty(operand).rows();
                    let (start, end) = (first.max(at), (first + count).min(at + size));
                    if start < end {
                        parts.push(self.components(operand, start - at, end - start));
                    }
                    at += size;
                }
                return self.construct(ty.with_size(count), &parts);
            }
            _ => {}
        }
        self.swizzle(base, Swizzle::range(first, count))
    }

    /// An operator with one operand.
    pub fn unary(&mut self, op: UnaryOp, operand: ExprId) -> ExprId {
        self.add(ExprKind::Unary(op, operand), self.ty(operand))
    }

    /// The opposite of a scalar bool, without piling up negations.
    pub fn not(&mut self, condition: ExprId) -> ExprId {
        match self[condition].kind {
            ExprKind::Unary(UnaryOp::Not, operand) => operand,
            ExprKind::Binary(BinaryOp::Equal, left, right) => self.binary(BinaryOp::NotEqual, left, right),
            ExprKind::Binary(BinaryOp::NotEqual, left, right) => self.binary(BinaryOp::Equal, left, right),
            _ => self.unary(UnaryOp::Not, condition),
        }
    }

    /// An operator with two operands.
    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let (left_ty, right_ty) = (self.ty(left), self.ty(right));
        let ty = match (op, left_ty.scalar()) {
            _ if op.yields_bool() => TypeId::BOOL,
            (BinaryOp::MatrixProduct, _) if !left_ty.is_matrix() => left_ty.with_size(right_ty.columns()),
            (BinaryOp::MatrixProduct, _) if !right_ty.is_matrix() => left_ty.column(),
            (BinaryOp::MatrixProduct, Some(scalar)) => TypeId::matrix(scalar, right_ty.columns(), left_ty.rows()),
            (_, Some(scalar)) if left_ty.is_scalar() && right_ty.is_numeric() => right_ty.with_scalar(scalar),
            _ => left_ty,
        };
        self.add_inline(ExprKind::Binary(op, left, right), ty, ExprFlags::empty())
    }

    /// `condition ? accept : reject`.
    pub fn select(&mut self, condition: ExprId, accept: ExprId, reject: ExprId) -> ExprId {
        self.add(ExprKind::Select(condition, accept, reject), self.ty(accept))
    }

    /// A numeric value with another scalar type. A literal stays a literal.
    pub fn convert(&mut self, value: ExprId, scalar: Scalar) -> ExprId {
        self.convert_spelled(value, scalar, ExprFlags::empty())
    }

    /// Like [`Self::convert`], for a conversion that a printer may leave to its language.
    pub fn convert_implicitly(&mut self, value: ExprId, scalar: Scalar) -> ExprId {
        self.convert_spelled(value, scalar, ExprFlags::IMPLICIT)
    }

    fn convert_spelled(&mut self, value: ExprId, scalar: Scalar, spelling: ExprFlags) -> ExprId {
        let Expr { kind, ty, flags, .. } = self[value];
        match (kind, ty.scalar()) {
            (ExprKind::Literal(literal), Some(from)) if from != scalar => {
                let spelling = if scalar.is_integer() { flags & ExprFlags::HEXADECIMAL } else { ExprFlags::empty() };
                self.add_spelled(ExprKind::Literal(literal.convert(from, scalar)), TypeId::of(scalar), spelling)
            }
            (_, Some(from)) if from != scalar => {
                self.add_spelled(ExprKind::Convert(value), ty.with_scalar(scalar), spelling)
            }
            _ => value,
        }
    }

    /// The same bits as another scalar type of the same width.
    pub fn bitcast(&mut self, value: ExprId, scalar: Scalar) -> ExprId {
        let ty = self.ty(value);
        match ty.scalar() {
            Some(from) if from.is_float() != scalar.is_float() => {
                self.intrinsic_of(Op::Bitcast, &[value], ty.with_scalar(scalar))
            }
            _ => self.convert(value, scalar),
        }
    }

    /// A scalar in every component of a vector or matrix shaped like `like`. Anything but a scalar is left as it is.
    pub fn splat(&mut self, value: ExprId, like: TypeId) -> ExprId {
        let ty = self.ty(value);
        match ty.scalar() {
            Some(scalar) if ty.is_scalar() && !like.is_scalar() => {
                self.add(ExprKind::Splat(value), like.with_scalar(scalar))
            }
            _ => value,
        }
    }

    /// A composite from its parts. See [`ExprKind::Construct`].
    pub fn construct(&mut self, ty: TypeId, parts: &[ExprId]) -> ExprId {
        match *parts {
            [only] if self.ty(only) == ty => only,
            _ => {
                let parts = self.list(parts);
                self.add(ExprKind::Construct(parts), ty)
            }
        }
    }

    /// Scalars and vectors of one scalar type, end to end in one vector.
    pub fn concatenate(&mut self, parts: &[ExprId]) -> ExprId {
        let size = parts.iter().map(|&part| self.ty(part).rows()).sum();
        self.construct(self.ty(parts[0]).with_size(size), parts)
    }

    /// A call of one of the module's functions.
    pub fn call(&mut self, function: FunctionId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.add(ExprKind::Call(function, arguments), self.functions[function].result)
    }

    /// A built-in function, typed by its signatures.
    pub fn intrinsic(&mut self, op: Op, arguments: &[ExprId]) -> ExprId {
        let types: smallvec::SmallVec<[TypeId; 4]> = arguments.iter().map(|&argument| self.ty(argument)).collect();
        let ty = op.find(&types).map_or(TypeId::VOID, |(signature, instance)| signature.result.ty(instance));
        self.intrinsic_of(op, arguments, ty)
    }

    /// A built-in function whose result is known to be a `ty`.
    pub fn intrinsic_of(&mut self, op: Op, arguments: &[ExprId], ty: TypeId) -> ExprId {
        let arguments = self.list(arguments);
        self.add(ExprKind::Intrinsic(op, arguments), ty)
    }

    /// A call that only the target's language has. `flags` is empty, or [`ExprFlags::EFFECTS`].
    pub fn native(
        &mut self,
        form: NativeForm,
        name: &str,
        arguments: &[ExprId],
        ty: TypeId,
        flags: ExprFlags,
    ) -> ExprId {
        let kind = ExprKind::Native(form, self.symbols.intern(name), self.list(arguments));
        self.add_spelled(kind, ty, flags)
    }

    /// A new variable whose name is only a hint. It has yet to be declared, or listed among the items.
    pub fn generate(&mut self, hint: Symbol, ty: TypeId, storage: Storage) -> VariableId {
        let mut variable = Variable::new(hint, ty, storage, self.span);
        variable.qualifiers.flags = Flags::GENERATED;
        self.variables.push(variable)
    }

    /// A new local, yet to be declared, that holds `value`. It is named after what it holds.
    pub fn temporary(&mut self, value: ExprId) -> VariableId {
        let hint = self.name_hint(value);
        let id = self.generate(hint, self.ty(value), Storage::Local);
        self.variables[id].qualifiers.precision = self[value].precision;
        self.variables[id].initializer = Some(value);
        id
    }

    fn name_hint(&mut self, value: ExprId) -> Symbol {
        let word = match self[value].kind {
            ExprKind::Variable(id) if self[id].qualifiers.built_in.is_none() => return self[id].name,
            ExprKind::Member(base, index) => return self.members(self.ty(base))[index as usize].name,
            ExprKind::Index(..) => "element",
            ExprKind::Call(..) | ExprKind::Intrinsic(..) => "result",
            ExprKind::Texture(..) => "texel",
            _ if self.ty(value) == TypeId::BOOL => "condition",
            _ => "value",
        };
        self.symbols.intern(word)
    }

    /// A statement at [`Module::span`].
    #[inline]
    pub fn statement(&self, kind: StmtKind) -> Stmt {
        Stmt { kind, span: self.span }
    }
}
