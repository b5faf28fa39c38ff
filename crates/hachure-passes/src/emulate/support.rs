//! Which functions and operators each target lacks.

use hachure_ir::{
    BinaryOp, BuiltIn, Dialect, Dimension, ExprId, ExprKind, ExprList, Module, Op, Scalar, Scalars, ShaderModel,
    Target, TextureCall, TextureOp, Type, TypeId, UnaryOp,
};
use smallvec::SmallVec;

use super::Key;

/// A target, and the functions that are to count as missing from it.
#[derive(Clone, Copy)]
pub(super) struct Support<'a> {
    pub target: Target,
    /// Targets other than HLSL are taken to have what this dialect has.
    dialect: Option<Dialect>,
    forced: &'a [Op],
}

impl<'a> Support<'a> {
    pub fn new(target: Target, forced: &'a [Op]) -> Self {
        let dialect = if let Target::Hlsl(_) = target { None } else { target.dialect().or(Target::Vulkan.dialect()) };
        Self { target, dialect, forced }
    }

    /// What `expr` does, if the target can't do that as it stands.
    #[inline(always)]
    pub fn missing(&self, module: &Module, expr: ExprId) -> Option<Key> {
        let (key, missing) = match module[expr].kind {
            ExprKind::Intrinsic(op, arguments) => (Key::Call(op), self.lacks_function(module, op, arguments)),
            ExprKind::Binary(op, left, _) => (Key::Operator(op), self.lacks_operator(module, op, left)),
            ExprKind::Unary(UnaryOp::Complement, _) => (Key::Complement, self.is_before(130, 300)),
            ExprKind::Diagonal(_) => (Key::Diagonal, self.dialect.is_none()),
            ExprKind::Resize(matrix) => {
                // HLSL's casts only cut off.
                let (from, to) = (module.ty(matrix), module.ty(expr));
                let grows = to.rows() > from.rows() || to.columns() > from.columns();
                (Key::Resize, self.dialect.is_none() && grows || self.is_before(120, 100))
            }
            ExprKind::Variable(id) if self.dialect.is_none() => {
                let built_in = module[id].qualifiers.built_in?;
                (Key::Read(built_in), self.computes(built_in))
            }
            ExprKind::Texture(TextureOp::Gather, ..) => {
                (Key::Gather, self.lacks_gather(module, module.texture_call(expr)?))
            }
            _ => return None,
        };
        missing.then_some(key)
    }

    /// Whether `built_in` is no variable in the target, but follows from its functions.
    pub fn computes(&self, built_in: BuiltIn) -> bool {
        use BuiltIn::*;
        matches!(self.target, Target::Hlsl(model) if model >= ShaderModel::V6_0)
            && (matches!(built_in, SubgroupSize | SubgroupInvocationId)
                || (SubgroupEqMask..=SubgroupLtMask64).contains(&built_in))
    }

    fn is_before(&self, desktop: u16, es: u16) -> bool {
        self.dialect.is_some_and(|dialect| !dialect.version.at_least(desktop, es))
    }

    #[inline]
    fn lacks_operator(&self, module: &Module, op: BinaryOp, left: ExprId) -> bool {
        use BinaryOp::*;
        match op {
            Remainder => match self.target {
                Target::Hlsl(_) => module.ty(left).scalar() == Some(Scalar::F64),
                target => target != Target::Spirv,
            },
            Modulo | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor => self.is_before(130, 300),
            Xor => self.dialect.is_none(),
            Equal | NotEqual if self.dialect.is_none() => !module.ty(left).is_scalar(),
            Equal | NotEqual => {
                self.is_before(120, 300) && module.type_contains(module.ty(left), &|ty| matches!(ty, Type::Array(..)))
            }
            _ => false,
        }
    }

    /// Only gathers from 2D textures count, since no others can be replaced.
    fn lacks_gather(&self, module: &Module, call: TextureCall) -> bool {
        let has_free_offset = call.offset.is_some_and(|it| !module.ty(it).is_numeric() || !module[it].is_constant());
        self.is_before(400, if has_free_offset { 320 } else { 310 })
            && call.sparse_texel.is_none()
            && module.types.as_texture(module.ty(call.texture)).is_some_and(|it| it.dimension == Dimension::D2)
    }

    fn lacks_function(&self, module: &Module, op: Op, arguments: ExprList) -> bool {
        if self.forced.contains(&op) {
            return true;
        }
        let mut types = module[arguments].iter().map(|&argument| module.ty(argument));
        match (self.target, self.dialect) {
            (Target::Hlsl(model), _) => hlsl_lacks(model, op, types.next().unwrap_or(TypeId::VOID)),
            (Target::Spirv, _) if matches!(op, Op::BothTrue | Op::EitherTrue) => false,
            (_, Some(dialect)) if op.row().signatures.iter().any(|it| !it.availability.is_core(dialect)) => {
                let types: SmallVec<[TypeId; 4]> = types.collect();
                op.find(&types).is_some_and(|(signature, _)| !signature.availability.is_core(dialect))
            }
            _ => false,
        }
    }
}

fn hlsl_lacks(model: ShaderModel, op: Op, first: TypeId) -> bool {
    use Op::*;
    match op {
        _ if op.row().hlsl.is_empty() => true,
        Abs | Min | Max | Clamp | Saturate | Fma | Transpose => false,
        // The other functions would take doubles, but round them to floats first.
        _ if first.scalar() == Some(Scalar::F64) => true,
        Normalize | FaceForward | Reflect | Refract | Length | Distance | Dot => first.is_scalar(),
        Reciprocal | DdxCoarse | DdyCoarse => model < ShaderModel::V5_0,
        SubgroupAnd | SubgroupOr | SubgroupXor => !first.is_of(Scalars::UNSIGNED),
        _ => false,
    }
}
