//! The expressions that GLSL writes in its own way.

use hachure_ir::{
    Availability, BinaryOp, ExprFlags, ExprId, ExprKind, Extension, FunctionKind, Op, Scalar, Stage, Storage, Type,
    TypeId, UnaryOp, fold::MOST_PARTS, intrinsic::Traits,
};
use smallvec::SmallVec;

use super::{Glsl, features::*};
use crate::text::{Expressions, Position, Precedence, Printer};

impl Glsl<'_> {
    pub(super) fn any_expression(&mut self, expr: ExprId, context: Precedence) {
        let module = self.module;
        let node = &module[expr];
        self.span = node.span;
        match node.kind {
            ExprKind::Variable(id) => match (module[id].qualifiers.built_in, self.workgroup_axis(id)) {
                (Some(built_in), _) => self.built_in(&module[id], built_in, None),
                (_, Some(axis)) => self.out.extend(["gl_WorkGroupSize.", ["x", "y", "z"][axis]]),
                _ => self.name(module[id].name),
            },
            ExprKind::Index(base, index) => match module[base].kind {
                ExprKind::Variable(id) if module[id].qualifiers.built_in.is_some() => {
                    module[id]
                        .qualifiers
                        .built_in
                        .into_iter()
                        .for_each(|it| self.built_in(&module[id], it, Some(index)));
                }
                _ => {
                    self.check_index(base, node.ty, index);
                    self.common_expression(expr, context);
                }
            },
            ExprKind::Unary(UnaryOp::Not, operand) if node.ty.is_vector() => self.call("not", &[operand]),
            ExprKind::Binary(_, left, right) if self.is_componentwise_matrix_product(expr) => {
                self.call("matrixCompMult", &[left, right]);
            }
            ExprKind::Binary(op, ..) if (BinaryOp::Modulo..=BinaryOp::BitXor).contains(&op) => {
                self.require(INTEGER_OPERATOR);
                self.common_expression(expr, context);
            }
            ExprKind::Unary(UnaryOp::Complement, _) => {
                self.require(INTEGER_OPERATOR);
                self.common_expression(expr, context);
            }
            ExprKind::Splat(scalar) if node.ty.is_matrix() => self.parenthesize(context > Precedence::Sum, |printer| {
                printer.zero(node.ty);
                printer.push(" + ");
                printer.expression(scalar, Precedence::Product);
            }),
            ExprKind::Splat(operand) | ExprKind::Diagonal(operand) => match module[operand].kind {
                ExprKind::Convert(unconverted) if module.ty(unconverted).is_scalar() => {
                    self.construct(node.ty, &[unconverted])
                }
                _ => self.construct(node.ty, &[operand]),
            },
            ExprKind::Resize(operand) => {
                self.require(MATRIX_RESIZE);
                self.construct(node.ty, &[operand]);
            }
            ExprKind::Convert(operand) => {
                let from = module.ty(operand);
                let is_reference = |ty| matches!(module.types.get(ty), Type::BufferReference(_));
                if is_reference(from) && node.ty.is_vector() || from.is_vector() && is_reference(node.ty) {
                    self.require(REFERENCE_FROM_WORDS);
                }
                self.common_expression(expr, context);
            }
            ExprKind::Construct(parts)
                if node.flags.contains(ExprFlags::SPECIALIZED) && self.is_workgroup_size(&module[parts]) =>
            {
                self.push("gl_WorkGroupSize");
            }
            ExprKind::Construct(parts) if !parts.is_empty() => self.construct(node.ty, &module[parts]),
            ExprKind::Construct(_) | ExprKind::Zero => self.zero(node.ty),
            ExprKind::Length(array) => {
                match self.built_in_block(array) {
                    Some(block) => self.push(block),
                    None => self.expression(array, Precedence::Postfix),
                }
                self.push(".length()");
            }
            ExprKind::Call(function, arguments) if module[function].kind == FunctionKind::SubroutineType => {
                self.expression(module[arguments][0], Precedence::Postfix);
                self.arguments(&module[arguments][1..]);
            }
            ExprKind::Intrinsic(op, arguments) => self.intrinsic(op, &module[arguments], node.ty),
            ExprKind::Texture(op, operands, arguments) => self.texture(expr, op, operands, &module[arguments]),
            _ => self.common_expression(expr, context),
        }
    }

    #[inline]
    pub(super) fn is_componentwise_matrix_product(&self, expr: ExprId) -> bool {
        let module = self.module;
        matches!(module[expr].kind, ExprKind::Binary(BinaryOp::Multiply, left, right)
            if module.ty(left).is_matrix() && module.ty(right).is_matrix())
    }

    /// From ESSL 300 to 310 and GLSL 130 to 330 only a constant picks a resource, and in ESSL always a storage block.
    fn check_index(&mut self, array: ExprId, element: TypeId, index: ExprId) {
        if !element.is_numeric() && self.at_least(130, 300) && !self.module[index].is_constant() {
            let is_resource = match self.module.types.get(element) {
                Type::Struct(id) => self.module[id].packing().is_some(),
                other => matches!(other, Type::Texture(_)),
            };
            if is_resource {
                let is_storage =
                    self.module.root_variable(array).is_some_and(|id| self.module[id].storage == Storage::Buffer);
                self.require(if is_storage { DYNAMIC_STORAGE } else { DYNAMIC_RESOURCE });
            }
        }
    }

    /// Whether `parts` are the three sizes of a workgroup, of which the host can change at least one.
    fn is_workgroup_size(&self, parts: &[ExprId]) -> bool {
        let module = self.module;
        let sizes = module.modes.workgroup_size.unwrap_or([1; 3]);
        let is_size =
            |(axis, &part): (usize, &ExprId)| match (module.modes.workgroup_size_constants[axis], module[part].kind) {
                (Some(constant), kind) => kind == ExprKind::Variable(constant),
                (None, ExprKind::Literal(value)) => value.as_u64() == u64::from(sizes[axis]),
                (None, _) => false,
            };
        parts.len() == 3
            && parts.iter().all(|&part| module.ty(part) == TypeId::UINT)
            && parts.iter().enumerate().all(is_size)
    }

    fn constructor(&mut self, ty: TypeId) {
        if self.module.types.as_array(ty).is_some() {
            self.require(ARRAY_VALUE);
        }
        self.type_name(ty);
        self.dimensions(ty, None);
        self.push("(");
    }

    fn construct(&mut self, ty: TypeId, parts: &[ExprId]) {
        let module = self.module;
        self.constructor(ty);
        self.list(parts, |printer, &part| match module[part].kind {
            // A constructor of a vector or matrix converts its arguments.
            ExprKind::Convert(operand)
                if ty.is_numeric()
                    && module[part].flags.contains(ExprFlags::IMPLICIT)
                    && ty.scalar() == module.ty(part).scalar() =>
            {
                printer.expression(operand, Precedence::Any);
            }
            _ => printer.expression(part, Precedence::Any),
        });
        self.push(")");
    }

    fn zero(&mut self, ty: TypeId) {
        let module = self.module;
        let word = match ty.scalar() {
            Some(Scalar::Bool) => "false",
            Some(Scalar::F32) => "0.0",
            Some(Scalar::U32) => "0u",
            _ => "0",
        };
        if [TypeId::BOOL, TypeId::FLOAT, TypeId::INT, TypeId::UINT].contains(&ty) {
            return self.push(word);
        }
        if module.uniform_locations(ty) > MOST_PARTS {
            return self.lacks(&format!("a zero past the limit of {MOST_PARTS} elements"), &Availability::NOWHERE);
        }
        self.constructor(ty);
        match module.types.get(ty) {
            Type::Array(element, size) => self.list(0..size.count().unwrap_or(0), |printer, _| printer.zero(element)),
            Type::Struct(id) if module[id].members.is_empty() => self.push("false"),
            Type::Struct(id) => self.list(&module[id].members, |printer, member| printer.zero(member.ty)),
            Type::BufferReference(_) => self.qualifier(REFERENCE_FROM_WORDS, "uvec2(0u)"),
            _ => self.push(word),
        }
        self.push(")");
    }

    #[inline]
    pub(super) fn without_implicit_conversion(&self, expr: ExprId, position: Position) -> ExprId {
        let node = &self.module[expr];
        if !node.flags.contains(ExprFlags::IMPLICIT) {
            return expr;
        }
        let is_arithmetic = matches!(position, Position::Operand(Some(op)) if op <= BinaryOp::Divide);
        match node.kind {
            ExprKind::Splat(scalar) if is_arithmetic && node.ty.is_vector() => scalar,
            ExprKind::Convert(operand) if !self.is_es() => {
                let first_version = match (self.module.ty(operand).scalar(), node.ty.scalar(), position) {
                    (_, _, Position::Operand(Some(op))) if (BinaryOp::Modulo..=BinaryOp::BitXor).contains(&op) => {
                        return expr;
                    }
                    (Some(Scalar::I32 | Scalar::U32), Some(Scalar::F32), _) => 120,
                    (Some(Scalar::I32), Some(Scalar::U32), _) => 400,
                    (Some(Scalar::I32 | Scalar::U32 | Scalar::F32), Some(Scalar::F64), _) => 400,
                    _ => return expr,
                };
                let first_version = if position == Position::Returned { 420 } else { first_version };
                if self.dialect.version.number >= first_version { operand } else { expr }
            }
            _ => expr,
        }
    }

    fn intrinsic(&mut self, op: Op, arguments: &[ExprId], result: TypeId) {
        let module = self.module;
        let name = match op {
            Op::Bitcast => return self.bitcast(arguments[0], result),
            Op::Combine => {
                self.require(SEPARATE_SAMPLER);
                self.type_name(result);
                return self.arguments(arguments);
            }
            Op::Atan2 => "atan",
            Op::Pick => "mix",
            Op::Demote => "demote",
            _ => op.row().glsl,
        };
        self.require_intrinsic(op, name, arguments);
        match (op, arguments) {
            _ if op == Op::Demote || op.is(Traits::TERMINATES) => self.push(name),
            (Op::TraceRay | Op::ExecuteCallable, [rest @ .., payload]) => {
                self.out.extend([name, "("]);
                self.list(rest, |printer, &argument| printer.expression(argument, Precedence::Any));
                self.comma();
                let variable = module.root_variable(*payload).map(|id| &module[id]);
                match variable.filter(|it| it.storage != Storage::Local).and_then(|it| it.qualifiers.location) {
                    Some(location) => self.number(location),
                    None => self.lacks("a payload that has no location", &Availability::NOWHERE),
                }
                self.push(")");
            }
            _ => self.call(name, arguments),
        }
    }

    fn require_intrinsic(&mut self, op: Op, name: &str, arguments: &[ExprId]) {
        let module = self.module;
        let availability = match op.row().signatures {
            [only] => &only.availability,
            _ => {
                let types: SmallVec<[TypeId; 4]> = arguments.iter().map(|&argument| module.ty(argument)).collect();
                op.find(&types).map_or(&Availability::NOWHERE, |(signature, _)| &signature.availability)
            }
        };
        if !self.enable(availability) || !self.runs_here(availability) {
            let name = if name.is_empty() { op.row().hlsl } else { name };
            self.lacks_function(name, availability);
        }
        if op.is(Traits::CONVERGENT)
            && name.starts_with("subgroup")
            && let Some(scalar) = arguments.first().and_then(|&first| module.ty(first).scalar())
        {
            self.extensions.insert(match scalar {
                Scalar::I8 | Scalar::U8 => Extension::EXT_shader_subgroup_extended_types_int8,
                Scalar::I16 | Scalar::U16 => Extension::EXT_shader_subgroup_extended_types_int16,
                Scalar::I64 | Scalar::U64 => Extension::EXT_shader_subgroup_extended_types_int64,
                Scalar::F16 => Extension::EXT_shader_subgroup_extended_types_float16,
                _ => return,
            });
        }
    }

    /// Whether the stage has a function. A derivative group gives a workgroup those of a fragment shader.
    #[inline]
    pub(super) fn runs_here(&self, availability: &Availability) -> bool {
        availability.stages.has(self.module.stage)
            || availability.stages.has(Stage::Fragment) && self.module.modes.has_derivative_groups()
    }

    #[cold]
    pub(super) fn lacks_function(&mut self, name: &str, availability: &Availability) {
        match name {
            "" => self.lacks("this operation", availability),
            _ if self.runs_here(availability) => self.lacks(&format!("`{name}` with these arguments"), availability),
            _ => {
                self.lacks(&format!("`{name}` in a {} shader", self.module.stage.description()), &Availability::NOWHERE)
            }
        }
    }

    fn bitcast(&mut self, operand: ExprId, result: TypeId) {
        use Scalar::*;
        let (Some(from), Some(to)) = (self.module.ty(operand).scalar(), result.scalar()) else { return };
        self.require_scalar(to);
        let name = match (from, to) {
            (F32, I32) => "floatBitsToInt",
            (F32, U32) => "floatBitsToUint",
            (I32, F32) => "intBitsToFloat",
            (U32, F32) => "uintBitsToFloat",
            (F64, I64) => "doubleBitsToInt64",
            (F64, U64) => "doubleBitsToUint64",
            (I64, F64) => "int64BitsToDouble",
            (U64, F64) => "uint64BitsToDouble",
            (F16, I16) => "float16BitsToInt16",
            (F16, U16) => "float16BitsToUint16",
            (I16, F16) => "int16BitsToFloat16",
            (U16, F16) => "uint16BitsToFloat16",
            (U32, F64) => "packDouble2x32",
            (F64, U32) => "unpackDouble2x32",
            (F16, U32) => "packFloat2x16",
            (U32, F16) => "unpackFloat2x16",
            (I32, I64) => "packInt2x32",
            (U32, U64) => "packUint2x32",
            (I64, I32) => "unpackInt2x32",
            (U64, U32) => "unpackUint2x32",
            _ if from.is_float() || to.is_float() || from.is_signed() != to.is_signed() && from.bits() != to.bits() => {
                return self.lacks("this reinterpretation of bits", &Availability::NOWHERE);
            }
            _ if from.bits() == to.bits() => return self.construct(result, &[operand]),
            _ if from.bits() < to.bits() => ["pack16", "pack32", "pack64"][to.bits().ilog2() as usize - 4],
            _ => ["unpack8", "unpack16"][to.bits().ilog2() as usize - 3],
        };
        self.require(BIT_ENCODING);
        self.call(name, &[operand]);
    }
}
