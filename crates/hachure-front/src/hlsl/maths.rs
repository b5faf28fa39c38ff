//! The built-in functions on numbers that are more than one of the IR's.

use hachure_ir::{BinaryOp, ExprId, Exprs, Op, Scalar, Scalars, Swizzle, TypeId, UnaryOp};
use hachure_source::Result;

use super::{
    Parser,
    convert::common_scalar,
    intrinsics::Domain,
    operators::promoted,
    types::{Ty, Value},
};

const UVEC2: TypeId = TypeId::vector(Scalar::U32, 2);

impl Parser<'_> {
    /// Builds the same operation on each component of `operands`, which have one shape.
    fn by_components(&mut self, operands: &[ExprId], mut build: impl FnMut(&mut Self, &[ExprId]) -> ExprId) -> ExprId {
        self.by_rows(operands, |parser, rows| {
            let size = parser.module.ty(rows[0]).rows();
            let rows: Exprs = rows.iter().map(|&row| if size > 1 { parser.bind(row) } else { row }).collect();
            let mut results = Exprs::new();
            for at in 0..size {
                let components: Exprs = rows.iter().map(|&row| parser.module.components(row, at, 1)).collect();
                results.push(build(parser, &components));
            }
            parser.module.concatenate(&results)
        })
    }

    pub(super) fn absolute(&mut self, values: &[Value]) -> Result<Value> {
        match values[0] {
            Value { expr, ty, .. } if ty.id.is_of(Scalars::UNSIGNED) => Ok(Value::new(expr, ty)),
            _ => self.each(Op::Abs, Domain::Number, values),
        }
    }

    pub(super) fn sign(&mut self, values: &[Value]) -> Result<Value> {
        let ty = values[0].ty;
        let sign = match ty.id.is_of(Scalars::UNSIGNED) {
            true => self.cast(values[0], Ty::BOOL.shaped(ty.id))?,
            false => self.each(Op::Sign, Domain::Number, values)?,
        };
        self.cast(sign, Ty::INT.shaped(ty.id))
    }

    /// `any` or `all`.
    pub(super) fn reduce(&mut self, value: Value, op: Op) -> Result<Value> {
        let ty = value.ty.id;
        let whole = if ty.is_matrix() { self.bind(value.expr) } else { value.expr };
        let mut result = None;
        for at in 0..ty.columns() {
            let row = if ty.is_matrix() { self.module.part(whole, at.into()) } else { whole };
            let row = self.module.convert(row, Scalar::Bool);
            let row = if ty.rows() > 1 { self.module.intrinsic_of(op, &[row], TypeId::BOOL) } else { row };
            let join = if op == Op::Any { BinaryOp::Or } else { BinaryOp::And };
            result = Some(result.map_or(row, |earlier| self.module.binary(join, earlier, row)));
        }
        Ok(Value::new(result.unwrap_or(whole), Ty::BOOL))
    }

    pub(super) fn dot(&mut self, values: &[Value]) -> Result<Value> {
        let is_line = |value: &Value| value.ty.id.rows() == 1 || value.ty.id.columns() == 1;
        if !values.iter().all(is_line) {
            return Err(self.wrong_arguments());
        }
        let ty = self.meeting_type(Domain::Number, values)?;
        let ty = ty.sized(ty.id.components());
        let (left, right) = (self.coerce(values[0], ty)?, self.coerce(values[1], ty)?);
        Ok(Value::new(self.inner_product(left, right), ty.sized(1)))
    }

    fn inner_product(&mut self, left: ExprId, right: ExprId) -> ExprId {
        match self.module.ty(left) {
            ty if ty.is_scalar() => self.module.binary(BinaryOp::Multiply, left, right),
            ty => self.module.intrinsic_of(Op::Dot, &[left, right], ty.component()),
        }
    }

    /// `mul`. Operands that are too large for each other are cut down.
    pub(super) fn product(&mut self, left: Value, right: Value) -> Result<Value> {
        let (a, b) = (left.ty.id, right.ty.id);
        if a.is_scalar() || b.is_scalar() {
            return self.binary(BinaryOp::Multiply, left, right);
        } else if a.is_vector() && b.is_vector() {
            return self.dot(&[left, right]);
        }
        let element = promoted(common_scalar(left.ty, right.ty)).settled();
        let shared = a.rows().min(if b.is_matrix() { b.columns() } else { b.rows() });
        let matrix = |rows, columns| element.shaped(TypeId::matrix(Scalar::F32, rows, columns));
        let a = if a.is_matrix() { matrix(a.columns(), shared) } else { element.sized(shared) };
        let b = if b.is_matrix() { matrix(shared, b.rows()) } else { element.sized(shared) };
        let (left, right) = (self.coerce(left, a)?, self.coerce(right, b)?);
        let is_thin = |ty: Ty| ty.id.is_matrix() && ty.id.rows().min(ty.id.columns()) == 1;
        // The IR holds each matrix transposed, so the operands change places.
        let product = if is_thin(a) || is_thin(b) {
            self.thin_product(left, right)
        } else {
            self.module.binary(BinaryOp::MatrixProduct, right, left)
        };
        Ok(Value::new(product, element.shaped(self.module.ty(product))))
    }

    /// `mul` from inner products, for matrices with a side of 1.
    fn thin_product(&mut self, left: ExprId, right: ExprId) -> ExprId {
        let (a, b, left, right) = (self.module.ty(left), self.module.ty(right), self.bind(left), self.bind(right));
        let (height, width) = (a.columns(), if b.is_matrix() { b.rows() } else { 1 });
        let mut entries = Exprs::new();
        for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
            let row = if a.is_matrix() { self.module.part(left, row.into()) } else { left };
            let column = if b.is_matrix() { self.matrix_column(right, column) } else { right };
            entries.push(self.inner_product(row, column));
        }
        match a.scalar().filter(|_| a.is_matrix() && b.is_matrix()) {
            Some(scalar) => self.module.construct(TypeId::matrix(scalar, height, width), &entries),
            None => self.module.concatenate(&entries),
        }
    }

    /// One of HLSL's columns, which runs across the IR's.
    fn matrix_column(&mut self, matrix: ExprId, column: u8) -> ExprId {
        let rows = 0..self.module.ty(matrix).columns();
        let entry = |row: u8| {
            let row = self.module.part(matrix, row.into());
            self.module.components(row, column, 1)
        };
        let entries: Exprs = rows.map(entry).collect();
        self.module.concatenate(&entries)
    }

    pub(super) fn transpose(&mut self, value: Value) -> Result<Value> {
        let ty = value.ty.id;
        if !ty.is_matrix() {
            return Err(self.wrong_arguments());
        }
        let result = value.ty.shaped(TypeId::matrix(Scalar::F32, ty.rows(), ty.columns()));
        if ty.rows().min(ty.columns()) == 1 {
            return self.assemble(result, [value][..].into(), self.module.span);
        }
        Ok(self.applied(Op::Transpose, &[value.expr], result))
    }

    pub(super) fn determinant(&mut self, values: &[Value]) -> Result<Value> {
        let (operands, ty) = self.unify(Domain::Real, values)?;
        match ty.id.rows() {
            size if !ty.id.is_matrix() || size != ty.id.columns() => Err(self.wrong_arguments()),
            1 => self.cast(Value::new(operands[0], ty), ty.sized(1)),
            _ => Ok(self.applied(Op::Determinant, &operands, ty.sized(1))),
        }
    }

    pub(super) fn cross(&mut self, values: &[Value]) -> Result<Value> {
        let ty = self.meeting_type(Domain::Real, values)?.sized(3);
        let operands = [self.coerce(values[0], ty)?, self.coerce(values[1], ty)?];
        Ok(self.applied(Op::Cross, &operands, ty))
    }

    pub(super) fn refract(&mut self, values: &[Value]) -> Result<Value> {
        let (mut operands, ty) = self.unify(Domain::Real, &values[..2])?;
        if ty.id.is_matrix() {
            return Err(self.wrong_arguments());
        }
        operands.push(self.coerce(values[2], ty.sized(1))?);
        Ok(self.applied(Op::Refract, &operands, ty))
    }

    /// Each of `values` with the scalar that they meet in, and its own shape.
    fn with_common_scalar<const N: usize>(&mut self, domain: Domain, values: &[Value]) -> Result<[Value; N]> {
        let (ty, mut converted) = (self.meeting_type(domain, values)?, [values[0]; N]);
        for (converted, &value) in converted.iter_mut().zip(values) {
            let ty = ty.shaped(value.ty.id);
            *converted = Value::new(self.coerce(value, ty)?, ty);
        }
        Ok(converted)
    }

    pub(super) fn multiply_add(&mut self, values: &[Value]) -> Result<Value> {
        let [a, b, c] = self.with_common_scalar(Domain::Number, values)?;
        let product = self.binary(BinaryOp::Multiply, a, b)?;
        self.binary(BinaryOp::Add, product, c)
    }

    pub(super) fn float_remainder(&mut self, values: &[Value]) -> Result<Value> {
        let [a, b] = self.with_common_scalar(Domain::Real, values)?;
        self.binary(BinaryOp::Remainder, a, b)
    }

    /// `ldexp`, whose exponent is a float.
    pub(super) fn load_exponent(&mut self, values: &[Value]) -> Result<Value> {
        let [value, exponent] = self.with_common_scalar(Domain::Real, values)?;
        let scale = self.each(Op::Exp2, Domain::Real, &[exponent])?;
        self.binary(BinaryOp::Multiply, value, scale)
    }

    pub(super) fn is_finite(&mut self, values: &[Value]) -> Result<Value> {
        let value = [Value::new(self.bind(values[0].expr), values[0].ty)];
        let (nan, infinite) =
            (self.each(Op::IsNan, Domain::Real, &value)?, self.each(Op::IsInf, Domain::Real, &value)?);
        let either = self.binary(BinaryOp::Or, nan, infinite)?;
        let result = self.by_rows(&[either.expr], |parser, row| parser.module.unary(UnaryOp::Not, row[0]));
        Ok(self.plain(result))
    }

    /// `lit`: the ambient, diffuse and specular terms.
    pub(super) fn lighting(&mut self, values: &[Value]) -> Result<Value> {
        let ty = self.meeting_type(Domain::Real, values)?.sized(1);
        let operands: Exprs = values.iter().map(|&value| self.coerce(value, ty)).collect::<Result<_>>()?;
        let (to_light, to_half, zero) = (self.bind(operands[0]), self.bind(operands[1]), self.module.zero(ty.id));
        let module = &mut *self.core.module;
        let one = module.number(1.0, ty.id.scalar().unwrap_or(Scalar::F32));
        let (diffuse, power) =
            (module.intrinsic(Op::Max, &[to_light, zero]), module.intrinsic(Op::Pow, &[to_half, operands[2]]));
        let least = module.intrinsic(Op::Min, &[to_light, to_half]);
        let is_unlit = module.binary(BinaryOp::Less, least, zero);
        let specular = module.select(is_unlit, zero, power);
        Ok(Value::new(module.concatenate(&[one, diffuse, specular, one]), ty.sized(4)))
    }

    /// `dst`.
    pub(super) fn distance_vector(&mut self, values: &[Value]) -> Result<Value> {
        let ty = self.meeting_type(Domain::Number, values)?.sized(4);
        let (a, b) = (self.coerce(values[0], ty)?, self.coerce(values[1], ty)?);
        let (a, b, module) = (self.bind(a), self.bind(b), &mut *self.core.module);
        let [ay, by, z, w] = [(a, 1), (b, 1), (a, 2), (b, 3)].map(|(vector, at)| module.components(vector, at, 1));
        let (one, y) =
            (module.number(1.0, ty.id.scalar().unwrap_or(Scalar::F32)), module.binary(BinaryOp::Multiply, ay, by));
        Ok(Value::new(module.concatenate(&[one, y, z, w]), ty))
    }

    pub(super) fn colour_to_bytes(&mut self, colour: Value) -> Result<Value> {
        /// Direct3D's factor, a little over 255 so that whole 255ths survive truncation.
        const SCALE: f64 = 255.001953;
        let colour = self.coerce(colour, TypeId::VEC4)?;
        let (swapped, scale) = (self.module.swizzle(colour, Swizzle::new(&[2, 1, 0, 3])), self.module.float(SCALE));
        let scaled = self.module.binary(BinaryOp::Multiply, swapped, scale);
        let bytes = self.module.convert(scaled, Scalar::I32);
        Ok(self.plain(bytes))
    }

    pub(super) fn sine_and_cosine(&mut self, values: &[Value]) -> Result<Value> {
        let mut writes = hachure_ir::Writes::default();
        writes.add_place(self.module, values[1].expr);
        let angle = values[0].expr;
        let angle = if writes.affect(self.module, angle) { self.capture(angle) } else { self.bind(angle) };
        for (op, target) in [(Op::Sin, values[1]), (Op::Cos, values[2])] {
            let result = self.each(op, Domain::Real, &[Value::new(angle, values[0].ty)])?;
            self.store_output(target, result.expr)?;
        }
        Ok(self.nothing())
    }

    /// `modf` or `frexp`.
    pub(super) fn split_float(&mut self, op: Op, values: &[Value]) -> Result<Value> {
        let (operands, ty) = self.unify(Domain::Real, &values[..1])?;
        let second = if op == Op::Frexp { ty.id.with_scalar(Scalar::I32) } else { ty.id };
        self.require_writable(values[1])?;
        let is_direct = values[1].ty.id == second && self.is_place(values[1].expr) && !second.is_matrix();
        let place = match is_direct {
            true => values[1].expr,
            false => {
                let local = self.local(if op == Op::Frexp { "exponent" } else { "whole" }, second);
                self.module.variable(local)
            }
        };
        let result = self.by_rows(&[operands[0], place], |parser, rows| {
            let call = parser.module.intrinsic(op, rows);
            let result = parser.hoist(call);
            // Direct3D's mantissa has no sign.
            if op == Op::Frexp { parser.module.intrinsic(Op::Abs, &[result]) } else { result }
        });
        if !is_direct {
            self.store_output(values[1], place)?;
        }
        Ok(Value::new(result, ty))
    }

    /// The same bits as a `scalar`.
    pub(super) fn reinterpret(&mut self, value: Value, scalar: Scalar) -> Result<Value> {
        let from = promoted(value.ty);
        let from = match from.id.scalar() {
            Some(own) if own.bits() == scalar.bits() => from,
            Some(own) if from.flavor == super::Flavor::Literal || own.bits() < scalar.bits() => {
                let wide = if scalar.bits() == 16 { Scalar::F16 } else { Scalar::F32 };
                from.id.with_scalar(if own.is_float() { wide } else { scalar.unsigned() }).into()
            }
            _ => return Err(self.wrong_arguments()),
        };
        let value = self.coerce(value, from)?;
        let result = self.by_rows(&[value], |parser, row| parser.module.bitcast(row[0], scalar));
        Ok(self.plain(result))
    }

    /// `asdouble`.
    pub(super) fn join_double(&mut self, values: &[Value]) -> Result<Value> {
        let ty = Ty::UINT.shaped(self.meeting_type(Domain::Number, values)?.id);
        let halves = [self.coerce(values[0], ty)?, self.coerce(values[1], ty)?];
        let result = self.by_components(&halves, |parser, halves| {
            let pair = parser.module.concatenate(halves);
            parser.module.intrinsic_of(Op::Bitcast, &[pair], TypeId::of(Scalar::F64))
        });
        Ok(self.plain(result))
    }

    /// `asuint` with a `double`, and a place for each half.
    pub(super) fn split_double(&mut self, values: &[Value]) -> Result<Value> {
        let whole = self.coerce(values[0], values[0].ty.id.with_scalar(Scalar::F64))?;
        let whole = self.capture(whole);
        for at in 0..2 {
            let half = self.by_components(&[whole], |parser, double| {
                let pair = parser.module.intrinsic_of(Op::Bitcast, double, UVEC2);
                parser.module.components(pair, at, 1)
            });
            self.store_output(values[1 + usize::from(at)], half)?;
        }
        Ok(self.nothing())
    }

    /// `f16tof32`.
    pub(super) fn decode_half(&mut self, value: Value) -> Result<Value> {
        let bits = self.coerce(value, Ty::UINT.shaped(value.ty.id))?;
        let result = self.by_components(&[bits], |parser, bits| {
            let pair = parser.module.intrinsic_of(Op::UnpackHalf2x16, bits, TypeId::VEC2);
            parser.module.components(pair, 0, 1)
        });
        Ok(self.plain(result))
    }

    /// `f32tof16`.
    pub(super) fn encode_half(&mut self, value: Value) -> Result<Value> {
        let (value, zero) = (self.coerce(value, Ty::FLOAT.shaped(value.ty.id))?, self.module.float(0.0));
        let result = self.by_components(&[value], |parser, value| {
            let pair = parser.module.concatenate(&[value[0], zero]);
            parser.module.intrinsic_of(Op::PackHalf2x16, &[pair], TypeId::UINT)
        });
        Ok(self.plain(result))
    }

    /// `countbits`, `firstbitlow`, `firstbithigh` or `reversebits`. The IR has them for 32 bits only.
    pub(super) fn inspect_bits(&mut self, op: Op, value: Value) -> Result<Value> {
        let ty = if value.ty.id.is_of(Scalars::FLOATS) {
            Ty::UINT.shaped(value.ty.id)
        } else {
            promoted(value.ty).settled()
        };
        let (operand, scalar) = (self.coerce(value, ty)?, ty.id.scalar().unwrap_or(Scalar::U32));
        let result = match scalar.bits() {
            64 => self.by_components(&[operand], |parser, wide| parser.inspect_wide_bits(op, wide[0], scalar)),
            bits => self.by_rows(&[operand], |parser, row| {
                let module = &mut *parser.core.module;
                let keeps_sign = bits == 32 || op == Op::FindMsb;
                let row = if keeps_sign { row[0] } else { module.convert(row[0], scalar.unsigned()) };
                let row = module.convert(row, if keeps_sign && scalar.is_signed() { Scalar::I32 } else { Scalar::U32 });
                let (result, spare) = (module.intrinsic(op, &[row]), module.uint(32 - bits));
                let is_narrow = op == Op::BitfieldReverse && bits < 32;
                if is_narrow { module.binary(BinaryOp::ShiftRight, result, spare) } else { result }
            }),
        };
        let result = self.module.convert(result, if op == Op::BitfieldReverse { scalar } else { Scalar::U32 });
        Ok(self.plain(result))
    }

    fn inspect_wide_bits(&mut self, op: Op, mut wide: ExprId, scalar: Scalar) -> ExprId {
        if op == Op::FindMsb && scalar.is_signed() {
            // The highest bit that differs from the sign.
            let (signed, shift) = (self.bind(wide), self.module.int(63));
            let sign = self.module.binary(BinaryOp::ShiftRight, signed, shift);
            wide = self.module.binary(BinaryOp::BitXor, signed, sign);
        }
        let halves = self.module.intrinsic_of(Op::Bitcast, &[wide], UVEC2);
        let results = self.module.intrinsic(op, &[halves]);
        let (results, module) = (self.bind(results), &mut *self.core.module);
        let (low, high) = (module.components(results, 0, 1), module.components(results, 1, 1));
        match op {
            Op::BitCount => module.binary(BinaryOp::Add, low, high),
            Op::BitfieldReverse => {
                let swapped = module.concatenate(&[high, low]);
                module.intrinsic_of(Op::Bitcast, &[swapped], TypeId::of(scalar))
            }
            _ => {
                // A half with no bit set gives -1, which this leaves as it is.
                let upper_half = module.int(32);
                let high = module.binary(BinaryOp::BitOr, high, upper_half);
                let halves = [low, high].map(|it| if op == Op::FindLsb { module.convert(it, Scalar::U32) } else { it });
                module.intrinsic(if op == Op::FindLsb { Op::Min } else { Op::Max }, &halves)
            }
        }
    }
}
