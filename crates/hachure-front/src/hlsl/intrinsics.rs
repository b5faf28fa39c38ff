//! HLSL's built-in functions, in terms of the IR's.

use hachure_ir::{
    AtomicOp, BinaryOp, Dimension, ExprId, ExprKind, Exprs, Op, Scalar, Scalars, Stage, Stages, StmtKind, Storage,
    TypeId, intrinsic::Traits,
};
use hachure_source::{Diagnostic, Result, Span, Symbol, WordTable, bail};
use smallvec::SmallVec;

use super::{
    Parser,
    calls::Arguments,
    operators::promoted,
    textures::LegacyLookup,
    types::{Flavor, Ty, Value},
};

/// The scalars that a function computes with. Others are converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// `float` and `half`.
    Real,
    /// Those and `double`.
    Float,
    /// Anything but `bool`.
    Number,
}

/// How a call is built from its arguments.
#[derive(Clone, Copy)]
enum Recipe {
    /// The IR's function, on so many arguments of one type; for matrices, on each row.
    Each(Op, Domain, usize),
    /// The same, but not for matrices.
    Vectors(Op, usize),
    /// These functions of no arguments, in turn.
    Barriers(&'static [Op]),
    Atomic(AtomicOp),
    /// Direct3D 9's `tex2D` and its kin.
    Legacy(Dimension, LegacyLookup),
    /// By code, from so many arguments, of which those from the second number on are outputs.
    Custom(usize, usize, fn(&mut Parser<'_>, &[Value]) -> Result<Value>),
    /// `asint` and its kin.
    Reinterpret(Scalar),
    Print,
}

#[rustfmt::skip]
static INTRINSICS: WordTable<Recipe, 512> = {
    use {Dimension::*, Domain::*, LegacyLookup::*, Op::*, Recipe::*};
    const fn unary(op: Op) -> Recipe {
        Each(op, Real, 1)
    }
    const fn custom(count: usize, build: fn(&mut Parser<'_>, &[Value]) -> Result<Value>) -> Recipe {
        Custom(count, count, build)
    }
    const ROWS: &[(&str, Recipe)] = &[
        ("acos", unary(Acos)), ("asin", unary(Asin)), ("atan", unary(Atan)), ("cos", unary(Cos)), ("cosh", unary(Cosh)),
        ("sin", unary(Sin)), ("sinh", unary(Sinh)), ("tan", unary(Tan)), ("tanh", unary(Tanh)), ("exp", unary(Exp)),
        ("exp2", unary(Exp2)), ("log", unary(Log)), ("log2", unary(Log2)), ("log10", unary(Log10)),
        ("degrees", unary(Degrees)), ("radians", unary(Radians)), ("sqrt", unary(Sqrt)), ("rsqrt", unary(InverseSqrt)),
        ("ceil", unary(Ceil)), ("floor", unary(Floor)), ("frac", unary(Fract)), ("round", unary(RoundEven)),
        ("trunc", unary(Trunc)), ("isnan", unary(IsNan)), ("isinf", unary(IsInf)),
        ("ddx", unary(Ddx)), ("ddy", unary(Ddy)), ("ddx_fine", unary(DdxFine)), ("ddy_fine", unary(DdyFine)),
        ("ddx_coarse", unary(DdxCoarse)), ("ddy_coarse", unary(DdyCoarse)), ("fwidth", unary(Fwidth)),
        ("rcp", Each(Reciprocal, Float, 1)), ("saturate", Each(Saturate, Float, 1)), ("fma", Each(Fma, Float, 3)),
        ("atan2", Each(Atan2, Real, 2)), ("pow", Each(Pow, Real, 2)), ("step", Each(Step, Real, 2)),
        ("lerp", Each(Mix, Real, 3)), ("smoothstep", Each(SmoothStep, Real, 3)),
        ("min", Each(Min, Number, 2)), ("max", Each(Max, Number, 2)), ("clamp", Each(Clamp, Number, 3)),
        ("length", Vectors(Length, 1)), ("distance", Vectors(Distance, 2)), ("normalize", Vectors(Normalize, 1)),
        ("reflect", Vectors(Reflect, 2)), ("faceforward", Vectors(FaceForward, 3)),

        ("abs", custom(1, |p, a| p.absolute(a))), ("sign", custom(1, |p, a| p.sign(a))),
        ("all", custom(1, |p, a| p.reduce(a[0], All))), ("any", custom(1, |p, a| p.reduce(a[0], Any))),
        ("and", custom(2, |p, a| p.binary(BinaryOp::And, a[0], a[1]))),
        ("or", custom(2, |p, a| p.binary(BinaryOp::Or, a[0], a[1]))),
        ("select", custom(3, |p, a| p.select(a[0], a[1], a[2]))),
        ("mul", custom(2, |p, a| p.product(a[0], a[1]))), ("dot", custom(2, |p, a| p.dot(a))),
        ("cross", custom(2, |p, a| p.cross(a))), ("refract", custom(3, |p, a| p.refract(a))),
        ("transpose", custom(1, |p, a| p.transpose(a[0]))), ("determinant", custom(1, |p, a| p.determinant(a))),
        ("mad", custom(3, |p, a| p.multiply_add(a))), ("fmod", custom(2, |p, a| p.float_remainder(a))),
        ("ldexp", custom(2, |p, a| p.load_exponent(a))), ("isfinite", custom(1, |p, a| p.is_finite(a))),
        ("lit", custom(3, |p, a| p.lighting(a))), ("dst", custom(2, |p, a| p.distance_vector(a))),
        ("D3DCOLORtoUBYTE4", custom(1, |p, a| p.colour_to_bytes(a[0]))), ("clip", custom(1, |p, a| p.clip(a[0]))),
        ("sincos", Custom(3, 1, |p, a| p.sine_and_cosine(a))), ("modf", Custom(2, 1, |p, a| p.split_float(Modf, a))),
        ("frexp", Custom(2, 1, |p, a| p.split_float(Frexp, a))),

        ("asfloat", Reinterpret(Scalar::F32)), ("asint", Reinterpret(Scalar::I32)), ("asuint", Reinterpret(Scalar::U32)),
        ("asfloat16", Reinterpret(Scalar::F16)), ("asint16", Reinterpret(Scalar::I16)),
        ("asuint16", Reinterpret(Scalar::U16)), ("asdouble", custom(2, |p, a| p.join_double(a))),
        ("f16tof32", custom(1, |p, a| p.decode_half(a[0]))), ("f32tof16", custom(1, |p, a| p.encode_half(a[0]))),
        ("countbits", custom(1, |p, a| p.inspect_bits(BitCount, a[0]))),
        ("firstbitlow", custom(1, |p, a| p.inspect_bits(FindLsb, a[0]))),
        ("firstbithigh", custom(1, |p, a| p.inspect_bits(FindMsb, a[0]))),
        ("reversebits", custom(1, |p, a| p.inspect_bits(BitfieldReverse, a[0]))),

        ("NonUniformResourceIndex", custom(1, |p, a| Ok(p.applied(NonUniform, &[a[0].expr], a[0].ty.settled())))),
        ("CheckAccessFullyMapped", custom(1, |p, a| p.coerce(a[0], Ty::INT).map(|it| p.applied(TexelsResident, &[it], Ty::BOOL)))),
        ("IsHelperLane", custom(0, |p, _| Ok(p.applied(IsHelper, &[], Ty::BOOL)))),
        ("EvaluateAttributeAtCentroid", custom(1, |p, a| p.interpolate(InterpolateAtCentroid, a))),
        ("EvaluateAttributeCentroid", custom(1, |p, a| p.interpolate(InterpolateAtCentroid, a))),
        ("EvaluateAttributeAtSample", custom(2, |p, a| p.interpolate(InterpolateAtSample, a))),
        ("EvaluateAttributeSnapped", custom(2, |p, a| p.interpolate(InterpolateAtOffset, a))),
        ("GetRenderTargetSampleCount", custom(0, |p, _| Ok(p.untranslatable("`GetRenderTargetSampleCount`", Ty::UINT)))),
        ("GetRenderTargetSamplePosition", custom(1, |p, _| Ok(p.untranslatable("a sample's position", TypeId::VEC2.into())))),
        ("abort", custom(0, |p, _| Ok(p.untranslatable("`abort`", Ty::VOID)))), ("printf", Print),

        ("GroupMemoryBarrier", Barriers(&[MemoryBarrierShared])), ("GroupMemoryBarrierWithGroupSync", Barriers(&[Barrier])),
        ("DeviceMemoryBarrier", Barriers(&[MemoryBarrierBuffer, MemoryBarrierImage])),
        ("DeviceMemoryBarrierWithGroupSync", Barriers(&[MemoryBarrierBuffer, MemoryBarrierImage, Barrier])),
        ("AllMemoryBarrier", Barriers(&[MemoryBarrier])),
        ("AllMemoryBarrierWithGroupSync", Barriers(&[MemoryBarrier, Barrier])),
        ("InterlockedAdd", Atomic(AtomicOp::Add)), ("InterlockedMin", Atomic(AtomicOp::Min)),
        ("InterlockedMax", Atomic(AtomicOp::Max)), ("InterlockedAnd", Atomic(AtomicOp::And)),
        ("InterlockedOr", Atomic(AtomicOp::Or)), ("InterlockedXor", Atomic(AtomicOp::Xor)),
        ("InterlockedExchange", Atomic(AtomicOp::Exchange)), ("InterlockedCompareStore", Atomic(AtomicOp::CompareExchange)),
        ("InterlockedCompareExchange", Atomic(AtomicOp::CompareExchange)),

        ("tex1D", Legacy(D1, Plain)), ("tex1Dbias", Legacy(D1, Bias)), ("tex1Dgrad", Legacy(D1, Plain)),
        ("tex1Dlod", Legacy(D1, Level)), ("tex1Dproj", Legacy(D1, Projected)),
        ("tex2D", Legacy(D2, Plain)), ("tex2Dbias", Legacy(D2, Bias)), ("tex2Dgrad", Legacy(D2, Plain)),
        ("tex2Dlod", Legacy(D2, Level)), ("tex2Dproj", Legacy(D2, Projected)),
        ("tex3D", Legacy(D3, Plain)), ("tex3Dbias", Legacy(D3, Bias)), ("tex3Dgrad", Legacy(D3, Plain)),
        ("tex3Dlod", Legacy(D3, Level)), ("tex3Dproj", Legacy(D3, Projected)),
        ("texCUBE", Legacy(Cube, Plain)), ("texCUBEbias", Legacy(Cube, Bias)), ("texCUBEgrad", Legacy(Cube, Plain)),
        ("texCUBElod", Legacy(Cube, Level)), ("texCUBEproj", Legacy(Cube, Projected)),
    ];
    WordTable::new(ROWS)
};

/// The names of the built-in functions.
pub fn names() -> impl Iterator<Item = &'static str> {
    INTRINSICS.entries().iter().map(|&(name, _)| name)
}

/// Whether there is a built-in function `name` that could take `values`.
pub fn takes(name: &str, values: &[Value]) -> bool {
    INTRINSICS
        .get(name)
        .is_some_and(|recipe| recipe.takes(values.len()) && values.iter().all(|value| value.ty.id.is_numeric()))
}

/// Whether `name` is one of Direct3D 9's lookups. DXC lacks them, so sources often define their own.
pub fn is_legacy(name: &str) -> bool {
    matches!(INTRINSICS.get(name), Some(Recipe::Legacy(..)))
}

/// The atomic operation that a function or a method of a byte-address buffer is named for.
pub fn atomic(name: &str) -> Option<AtomicOp> {
    if let Some(&Recipe::Atomic(op)) = INTRINSICS.get(name) { Some(op) } else { None }
}

impl Recipe {
    fn takes(self, count: usize) -> bool {
        match self {
            Self::Each(_, _, wanted) | Self::Vectors(_, wanted) | Self::Custom(wanted, ..) => count == wanted,
            Self::Barriers(_) => count == 0,
            Self::Atomic(AtomicOp::CompareExchange) => matches!(count, 3 | 4),
            Self::Atomic(_) => matches!(count, 2 | 3),
            Self::Legacy(_, form) => count == 2 || count == 4 && form == LegacyLookup::Plain,
            Self::Reinterpret(scalar) => count == 1 || count == 3 && scalar == Scalar::U32,
            Self::Print => count > 0,
        }
    }

    /// A bit for each argument that is written to.
    fn outputs(self) -> u64 {
        match self {
            Self::Custom(_, first, _) => u64::MAX << first,
            Self::Atomic(AtomicOp::CompareExchange) => 0b1001,
            Self::Atomic(_) => 0b101,
            Self::Reinterpret(_) => 0b110,
            _ => 0,
        }
    }
}

impl Parser<'_> {
    /// A call of the built-in function `name`, which stands at `span`.
    pub(super) fn intrinsic(&mut self, name: Symbol, span: Span, arguments: Arguments) -> Result<Value> {
        let Some(&recipe) = INTRINSICS.get(&self.module[name]) else {
            return self.stage_intrinsic(name, span, arguments);
        };
        let values = self.settled(arguments, recipe.outputs());
        let takes_anything = matches!(recipe, Recipe::Print | Recipe::Legacy(..)) || &self.module[name] == "select";
        let built = match recipe {
            _ if !recipe.takes(values.len()) || !takes_anything && values.iter().any(|it| !it.ty.id.is_numeric()) => {
                Err(self.wrong_arguments())
            }
            Recipe::Each(op, domain, _) => self.each(op, domain, &values),
            Recipe::Vectors(..) if values.iter().any(|value| value.ty.id.is_matrix()) => Err(self.wrong_arguments()),
            Recipe::Vectors(op, _) => self.each(op, Domain::Real, &values),
            Recipe::Barriers(ops) => Ok(self.barriers(ops, span)),
            Recipe::Atomic(op) => self.atomic(op, values[0], &values[1..]),
            Recipe::Legacy(dimension, form) => self.legacy_lookup(dimension, form, &values),
            Recipe::Custom(.., build) => build(self, &values),
            Recipe::Reinterpret(_) if values.len() == 3 => self.split_double(&values),
            Recipe::Reinterpret(scalar) => self.reinterpret(values[0], scalar),
            Recipe::Print => self.print(&values),
        };
        built.map_err(|error| self.name_the_call(error, name, &values))
    }

    /// The error for arguments that a built-in function or method doesn't take. [`Self::name_the_call`] words it.
    #[cold]
    pub(super) fn wrong_arguments(&self) -> Box<Diagnostic> {
        Diagnostic::error(self.module.span, "")
    }

    #[cold]
    pub(super) fn name_the_call(&self, mut error: Box<Diagnostic>, name: Symbol, values: &[Value]) -> Box<Diagnostic> {
        if error.message.is_empty() {
            error.message = format!("`{}` doesn't take `({})`", &self.module[name], self.describe_all(values));
        }
        error
    }

    /// One of the IR's functions, which yields a `ty`.
    pub(super) fn applied(&mut self, op: Op, operands: &[ExprId], ty: Ty) -> Value {
        if op.is(Traits::CONVERGENT) {
            self.convergent += 1;
        }
        let call = self.module.intrinsic_of(op, operands, ty.id);
        Value::new(self.hoist(call), ty)
    }

    /// The type that numbers meet in as the arguments of a function.
    pub(super) fn meeting_type(&self, domain: Domain, values: &[Value]) -> Result<Ty> {
        let common = values.iter().try_fold(values[0].ty, |common, value| self.common_type(common, value.ty));
        let ty = promoted(common.ok_or_else(|| self.wrong_arguments())?).settled();
        Ok(match (domain, ty.id.scalar()) {
            (Domain::Number, _) | (Domain::Float, Some(Scalar::F64)) | (_, Some(Scalar::F16 | Scalar::F32)) => ty,
            _ => Ty::FLOAT.shaped(ty.id),
        })
    }

    /// Converts arguments to the type that they meet in.
    pub(super) fn unify(&mut self, domain: Domain, values: &[Value]) -> Result<(Exprs, Ty)> {
        let ty = self.meeting_type(domain, values)?;
        Ok((values.iter().map(|&value| self.coerce(value, ty)).collect::<Result<_>>()?, ty))
    }

    pub(super) fn each(&mut self, op: Op, domain: Domain, values: &[Value]) -> Result<Value> {
        let ty = self.meeting_type(domain, values)?;
        if op.is(Traits::CONVERGENT) {
            self.needs_derivatives("a derivative");
        }
        // Scalars stay scalars if the IR has such an overload.
        let narrow = |value: &Value| if value.ty.id.is_scalar() { ty.id.component() } else { ty.id };
        let mut types: SmallVec<[TypeId; 4]> = values.iter().map(narrow).collect();
        if types.iter().any(|&it| it != ty.id) && (ty.id.is_matrix() || op.find(&types).is_none()) {
            types.fill(ty.id);
        }
        let operands: Exprs =
            values.iter().zip(types).map(|(&value, to)| self.coerce(value, ty.shaped(to))).collect::<Result<_>>()?;
        let result = self.by_rows(&operands, |parser, operands| parser.module.intrinsic(op, operands));
        let id = self.module.ty(result);
        Ok(Value::new(result, Ty::new(id, if id.is_of(Scalars::BOOL) { Flavor::Plain } else { ty.flavor })))
    }

    fn barriers(&mut self, ops: &[Op], span: Span) -> Value {
        for &op in ops {
            if matches!(op, Op::Barrier | Op::MemoryBarrierShared) {
                self.only_in(Stages::WORKGROUP, "a group's barrier", span);
            }
            self.applied(op, &[], Ty::VOID);
        }
        self.nothing()
    }

    /// Changes `target` atomically. `rest` is the operands, and then perhaps a place for the old value.
    pub(super) fn atomic(&mut self, op: AtomicOp, target: Value, rest: &[Value]) -> Result<Value> {
        use Op::*;
        const IN_MEMORY: [Op; 8] =
            [AtomicAdd, AtomicMin, AtomicMax, AtomicAnd, AtomicOr, AtomicXor, AtomicExchange, AtomicCompareExchange];
        self.require_writable(target)?;
        let count = 1 + usize::from(op == AtomicOp::CompareExchange);
        let suits = IN_MEMORY[op as usize].find(&[target.ty.id; 3][..=count]).is_some()
            && (op == AtomicOp::Exchange || target.ty.id.is_of(Scalars::INTEGERS));
        if !suits || !(count..=count + 1).contains(&rest.len()) {
            return Err(self.wrong_arguments());
        }
        let mut operands: Exprs =
            rest[..count].iter().map(|&value| self.coerce(value, target.ty)).collect::<Result<_>>()?;
        let texel = if let ExprKind::Swizzle(texel, _) = self.module[target.expr].kind { texel } else { target.expr };
        let is_shared = |id: hachure_ir::VariableId| {
            self.module[id].storage == Storage::Shared || self.module.is_opaque(self.module[id].ty)
        };
        let call = if let Some(mut call) = self.module.texture_call(texel) {
            if target.ty.id.scalar().is_some_and(|scalar| scalar.bits() < 32) {
                bail!(self.module[target.expr].span, "a texel of 16 bits can't be changed atomically");
            }
            call.op = hachure_ir::TextureOp::Atomic(op);
            (call.value, call.compare) = (operands.pop(), operands.pop());
            self.module.texture(call)
        } else if self.module.root_variable(target.expr).is_some_and(is_shared) {
            operands.insert(0, target.expr);
            self.module.intrinsic_of(IN_MEMORY[op as usize], &operands, target.ty.id)
        } else {
            bail!(
                self.module[target.expr].span,
                "an atomic operation needs `groupshared` memory or a writable resource"
            );
        };
        match rest.get(count) {
            Some(&original) => {
                let old = self.hoist(call);
                self.store_output(original, old)?;
            }
            None => self.emit(StmtKind::Evaluate(call)),
        }
        Ok(self.nothing())
    }

    fn clip(&mut self, value: Value) -> Result<Value> {
        self.only_in(Stages::of(&[Stage::Fragment]), "`clip`", self.module.span);
        let (operands, ty) = self.unify(Domain::Float, &[value])?;
        let zero = self.literal_integer(0);
        let below = self.binary(BinaryOp::Less, Value::new(operands[0], ty), zero)?;
        let condition = self.reduce(below, Op::Any)?.expr;
        let discard = self.module.statement(StmtKind::Discard);
        self.emit(StmtKind::branch(condition, vec![discard], Vec::new()));
        Ok(self.nothing())
    }

    /// Interpolates an input anew.
    fn interpolate(&mut self, op: Op, values: &[Value]) -> Result<Value> {
        /// `EvaluateAttributeSnapped` counts in such parts of a pixel.
        const STEP: f64 = 1.0 / 16.0;
        self.only_in(Stages::of(&[Stage::Fragment]), "interpolation", self.module.span);
        let (input, ty) = (values[0].expr, values[0].ty.settled());
        let place = match (op, values.get(1).copied()) {
            _ if !ty.id.is_of(Scalars::of(&[Scalar::F16, Scalar::F32])) => return Ok(Value::new(input, ty)),
            (Op::InterpolateAtSample, Some(sample)) => Some(self.coerce(sample, Ty::INT)?),
            (_, Some(offset)) => {
                let offset = self.coerce(offset, TypeId::vector(Scalar::I32, 2))?;
                let scalar = ty.id.scalar().unwrap_or(Scalar::F32);
                let (offset, step) = (self.module.convert(offset, scalar), self.module.number(STEP, scalar));
                Some(self.module.binary(BinaryOp::Multiply, offset, step))
            }
            (_, None) => None,
        };
        Ok(Value::new(self.by_rows(&[input], |parser, row| parser.interpolated(op, row[0], place)), ty))
    }

    /// The IR interpolates whole vectors, so a choice of components goes outside.
    fn interpolated(&mut self, op: Op, input: ExprId, place: Option<ExprId>) -> ExprId {
        let ty = self.module.ty(input);
        match self.module[input].kind {
            ExprKind::Swizzle(whole, swizzle) => {
                let whole = self.interpolated(op, whole, place);
                self.module.swizzle(whole, swizzle)
            }
            ExprKind::Construct(parts) => {
                let parts: Exprs =
                    self.module.arguments(parts).into_iter().map(|part| self.interpolated(op, part, place)).collect();
                self.module.construct(ty, &parts)
            }
            _ => self.module.intrinsic_of(op, &[input].into_iter().chain(place).collect::<Exprs>(), ty),
        }
    }

    fn print(&mut self, values: &[Value]) -> Result<Value> {
        self.text(values[0].expr)?;
        if values[1..].iter().any(|value| !value.ty.id.is_numeric() || value.ty.id.is_matrix()) {
            return Err(self.wrong_arguments());
        }
        Ok(self.applied(Op::DebugPrint, &values.iter().map(|value| value.expr).collect::<Exprs>(), Ty::VOID))
    }
}
