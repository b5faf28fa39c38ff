//! The rows of the table of built-in functions.

use hachure_source::WordTable;

use super::{Row, Signature, Traits, signature::notation::*};
use crate::{Api, Availability, Extension::*, Scalar, Scalars, Stage, Stages};

macro_rules! intrinsics {
    ($(
        $(#[$doc:meta])*
        $variant:ident $glsl:literal $hlsl:literal [$($trait:ident)*] {
            $($scalars:ident $result:ident ($($parameter:expr),*) $availability:expr);*
        } $(= $formula:expr;)?
    )*) => {
        /// A built-in function. Unless its documentation says otherwise, it is the GLSL function that its row names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Op {
            $($(#[$doc])* #[doc = concat!("\n\nGLSL: \"", $glsl, "\". HLSL: \"", $hlsl, "\".")] $variant,)*
        }

        impl Op {
            /// Every built-in function.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        static BY_GLSL_NAME: WordTable<Op, 1024> = WordTable::new(&[$(($glsl, Op::$variant)),*]);
        pub(super) static ROWS: &[Row] = &[$(Row {
            glsl: $glsl,
            hlsl: $hlsl,
            traits: Traits::empty()$(.union(Traits::$trait))*,
            signatures: &[$(Signature {
                scalars: $scalars,
                result: $result,
                parameters: &[$($parameter),*],
                availability: $availability,
            }),*],
            formula: [$(Some::<fn(&[f64]) -> f64>($formula),)? None][0],
        }),*];
    };
}

impl Op {
    /// The function that GLSL calls `name`.
    #[inline]
    pub fn from_glsl_name(name: &str) -> Option<Self> {
        BY_GLSL_NAME.get(name).copied()
    }
}

const ANY: Scalars = Scalars::all();
const BOOL: Scalars = Scalars::BOOL;
const FLOAT: Scalars = Scalars::of(&[Scalar::F32]);
const UINT: Scalars = Scalars::of(&[Scalar::U32]);
const INT: Scalars = Scalars::of(&[Scalar::I32]);
const INT32: Scalars = UINT.union(INT);
const INT64: Scalars = Scalars::of(&[Scalar::I64, Scalar::U64]);
const REALS: Scalars = Scalars::of(&[Scalar::F16, Scalar::F32]);
const FLOATS: Scalars = Scalars::FLOATS;
const SIGNED: Scalars = Scalars::SIGNED;
const INTEGERS: Scalars = Scalars::INTEGERS;
const NUMBERS: Scalars = Scalars::NUMBERS;
const BITS: Scalars = INTEGERS.union(BOOL);
const WORDS: Scalars = INT32.union(FLOAT);

const ALL: Availability = Availability::ALWAYS;
const HLSL: Availability = Availability::NOWHERE;
const V120: Availability = Availability::since(120, 300);
const V130: Availability = Availability::since(130, 300);
const SHADER5: Availability = Availability::since(400, 310).or(&[ARB_gpu_shader5]);
const PACK8: Availability = Availability::since(400, 310).or(&[ARB_shading_language_packing, ARB_gpu_shader5]);
const PACK16: Availability = Availability::since(400, 300).or(&[ARB_shading_language_packing, ARB_gpu_shader5]);
const PACK_LATE: Availability = Availability::since(420, 300).or(&[ARB_shading_language_packing]);
const DERIVATIVE: Availability = Availability::since(110, 300).or(&[OES_standard_derivatives]).only(&[Stage::Fragment]);
const CONTROLLED: Availability = Availability::desktop(450).or(&[ARB_derivative_control]).only(&[Stage::Fragment]);
const INTERPOLATE: Availability =
    Availability::since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]).only(&[Stage::Fragment]);
const ATOMICS: Availability = Availability::since(430, 310).or(&[ARB_shader_storage_buffer_object, ARB_compute_shader]);
const ATOMICS64: Availability = Availability::with(&[EXT_shader_atomic_int64]);
const FLOAT_ATOMICS: Availability = Availability::with(&[EXT_shader_atomic_float]);
const COUNTER: Availability = Availability::since(420, 310).or(&[ARB_shader_atomic_counters]).under(Api::OpenGl);
const COUNTER_OPS: Availability = Availability::desktop(460).under(Api::OpenGl);
const MEMORY: Availability = Availability::since(430, 310).or(&[ARB_compute_shader]);
const GEOMETRY: Availability = ALL.only(&[Stage::Geometry]);
const STREAMS: Availability = Availability::desktop(400).or(&[ARB_gpu_shader5]).only(&[Stage::Geometry]);
const INTERLOCK: Availability = Availability::with(&[ARB_fragment_shader_interlock]).only(&[Stage::Fragment]);
const DEMOTE: Availability = Availability::with(&[EXT_demote_to_helper_invocation]).only(&[Stage::Fragment]);
const BASIC: Availability = Availability::with(&[KHR_shader_subgroup_basic]);
const VOTE: Availability = Availability::with(&[KHR_shader_subgroup_vote]);
const BALLOT: Availability = Availability::with(&[KHR_shader_subgroup_ballot]);
const SHUFFLE: Availability = Availability::with(&[KHR_shader_subgroup_shuffle]);
const RELATIVE: Availability = Availability::with(&[KHR_shader_subgroup_shuffle_relative]);
const ROTATE: Availability = Availability::with(&[KHR_shader_subgroup_rotate]);
const ARITHMETIC: Availability = Availability::with(&[KHR_shader_subgroup_arithmetic]);
const CLUSTERED: Availability = Availability::with(&[KHR_shader_subgroup_clustered]);
const QUAD: Availability = Availability::with(&[KHR_shader_subgroup_quad]);
const ARB_BALLOT: Availability = Availability::with(&[ARB_shader_ballot]);
const RAYS: Availability = Availability::with(&[EXT_ray_tracing]);
const QUERY: Availability = Availability::with(&[EXT_ray_query]);

// The names in GLSL and HLSL, the traits, and each family of overloads: its scalars, result, parameters and
// availability. A function of floats that works on each component by itself ends with its formula.
intrinsics! {
    Radians "radians" "radians" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].to_radians();
    Degrees "degrees" "degrees" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].to_degrees();
    Sin "sin" "sin" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].sin();
    Cos "cos" "cos" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].cos();
    Tan "tan" "tan" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].tan();
    Asin "asin" "asin" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].asin();
    Acos "acos" "acos" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].acos();
    Atan "atan" "atan" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].atan();
    /// GLSL's `atan` with two arguments.
    Atan2 "" "atan2" [FOLDS] { REALS genType(genType, genType) ALL } = |x| x[0].atan2(x[1]);
    Sinh "sinh" "sinh" [FOLDS] { REALS genType(genType) V130 } = |x| x[0].sinh();
    Cosh "cosh" "cosh" [FOLDS] { REALS genType(genType) V130 } = |x| x[0].cosh();
    Tanh "tanh" "tanh" [FOLDS] { REALS genType(genType) V130 } = |x| x[0].tanh();
    Asinh "asinh" "" [FOLDS] { REALS genType(genType) V130 } = |x| x[0].asinh();
    Acosh "acosh" "" [FOLDS] { REALS genType(genType) V130 } = |x| x[0].acosh();
    Atanh "atanh" "" [FOLDS] { REALS genType(genType) V130 } = |x| x[0].atanh();
    Pow "pow" "pow" [FOLDS] { REALS genType(genType, genType) ALL } = |x| x[0].powf(x[1]);
    Exp "exp" "exp" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].exp();
    Log "log" "log" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].ln();
    Exp2 "exp2" "exp2" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].exp2();
    Log2 "log2" "log2" [FOLDS] { REALS genType(genType) ALL } = |x| x[0].log2();
    Log10 "" "log10" [FOLDS] { REALS genType(genType) HLSL } = |x| x[0].log10();
    Sqrt "sqrt" "sqrt" [FOLDS] { FLOATS genType(genType) ALL } = |x| x[0].sqrt();
    InverseSqrt "inversesqrt" "rsqrt" [FOLDS] { FLOATS genType(genType) ALL } = |x| x[0].sqrt().recip();
    Reciprocal "" "rcp" [FOLDS] { FLOATS genType(genType) HLSL } = |x| x[0].recip();

    Abs "abs" "abs" [FOLDS] { FLOATS genType(genType) ALL; SIGNED genType(genType) V130 } = |x| x[0].abs();
    /// HLSL's `sign` always yields `int`s.
    Sign "sign" "" [FOLDS] {
        FLOATS genType(genType) ALL; SIGNED genType(genType) V130
    } = |x| if x[0] == 0.0 { 0.0 } else { x[0].signum() };
    Floor "floor" "floor" [FOLDS] { FLOATS genType(genType) ALL } = |x| x[0].floor();
    Ceil "ceil" "ceil" [FOLDS] { FLOATS genType(genType) ALL } = |x| x[0].ceil();
    Trunc "trunc" "trunc" [FOLDS] { FLOATS genType(genType) V130 } = |x| x[0].trunc();
    /// Halves may go either way, so HLSL's `round` is read as `RoundEven`.
    Round "round" "round" [FOLDS] { FLOATS genType(genType) V130 } = |x| x[0].round_ties_even();
    RoundEven "roundEven" "round" [FOLDS] { FLOATS genType(genType) V130 } = |x| x[0].round_ties_even();
    Fract "fract" "frac" [FOLDS] { FLOATS genType(genType) ALL } = |x| x[0] - x[0].floor();
    Mod "mod" "" [FOLDS] {
        FLOATS genType(genType, genType) ALL; FLOATS genType(genType, scalar) ALL
    } = |x| x[0] - x[1] * (x[0] / x[1]).floor();
    Modf "modf" "modf" [EFFECTS ONLY_ARGUMENTS] { FLOATS genType(genType, out(genType)) V130 }
    Min "min" "min" [FOLDS] {
        FLOATS genType(genType, genType) ALL;
        FLOATS genType(genType, scalar) ALL;
        INTEGERS genType(genType, genType) V130;
        INTEGERS genType(genType, scalar) V130
    } = |x| x[0].min(x[1]);
    Max "max" "max" [FOLDS] {
        FLOATS genType(genType, genType) ALL;
        FLOATS genType(genType, scalar) ALL;
        INTEGERS genType(genType, genType) V130;
        INTEGERS genType(genType, scalar) V130
    } = |x| x[0].max(x[1]);
    Clamp "clamp" "clamp" [FOLDS] {
        FLOATS genType(genType, genType, genType) ALL;
        FLOATS genType(genType, scalar, scalar) ALL;
        INTEGERS genType(genType, genType, genType) V130;
        INTEGERS genType(genType, scalar, scalar) V130
    } = |x| x[0].max(x[1]).min(x[2]);
    Saturate "" "saturate" [FOLDS] { FLOATS genType(genType) HLSL } = |x| if x[0] > 0.0 { x[0].min(1.0) } else { 0.0 };
    Mix "mix" "lerp" [FOLDS] {
        FLOATS genType(genType, genType, genType) ALL; FLOATS genType(genType, genType, scalar) ALL
    } = |x| x[0] * (1.0 - x[2]) + x[1] * x[2];
    /// GLSL's `mix` with bools: each component from the second argument where the third is true, else from the first.
    Pick "" "" [FOLDS] {
        FLOATS genType(genType, genType, genBType) V130;
        BITS genType(genType, genType, genBType) Availability::since(450, 310).or(&[EXT_shader_integer_mix])
    }
    Step "step" "step" [FOLDS] {
        FLOATS genType(genType, genType) ALL; FLOATS genType(scalar, genType) ALL
    } = |x| if x[1] < x[0] { 0.0 } else { 1.0 };
    SmoothStep "smoothstep" "smoothstep" [FOLDS] {
        FLOATS genType(genType, genType, genType) ALL; FLOATS genType(scalar, scalar, genType) ALL
    } = |x| {
        let t = ((x[2] - x[0]) / (x[1] - x[0])).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    };
    IsNan "isnan" "isnan" [FOLDS] { FLOATS genBType(genType) V130 }
    IsInf "isinf" "isinf" [FOLDS] { FLOATS genBType(genType) V130 }
    Fma "fma" "mad" [FOLDS] {
        FLOATS genType(genType, genType, genType) Availability::since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5])
    } = |x| x[0].mul_add(x[1], x[2]);
    Frexp "frexp" "" [EFFECTS ONLY_ARGUMENTS HIGH_PRECISION] { FLOATS genType(genType, out(genIType)) SHADER5 }
    Ldexp "ldexp" "" [FOLDS HIGH_PRECISION] { FLOATS genType(genType, genIType) SHADER5 }

    /// The same bits as another scalar or vector type of the same total width; lower components hold lower bits.
    /// It is `floatBitsToInt`, `packDouble2x32`, `unpack8`, `asfloat` and all their kin.
    Bitcast "" "" [FOLDS HIGH_PRECISION IRREGULAR] {  }
    PackUnorm2x16 "packUnorm2x16" "" [FOLDS HIGH_PRECISION] { FLOAT uint(vec2) PACK16 }
    UnpackUnorm2x16 "unpackUnorm2x16" "" [FOLDS HIGH_PRECISION] { FLOAT vec2(uint) PACK16 }
    PackSnorm2x16 "packSnorm2x16" "" [FOLDS HIGH_PRECISION] { FLOAT uint(vec2) PACK_LATE }
    UnpackSnorm2x16 "unpackSnorm2x16" "" [FOLDS HIGH_PRECISION] { FLOAT vec2(uint) PACK_LATE }
    PackHalf2x16 "packHalf2x16" "" [FOLDS HIGH_PRECISION] { FLOAT uint(vec2) PACK_LATE }
    UnpackHalf2x16 "unpackHalf2x16" "" [FOLDS HIGH_PRECISION] { FLOAT vec2(uint) PACK_LATE }
    PackUnorm4x8 "packUnorm4x8" "" [FOLDS HIGH_PRECISION] { FLOAT uint(vec4) PACK8 }
    UnpackUnorm4x8 "unpackUnorm4x8" "" [FOLDS HIGH_PRECISION] { FLOAT vec4(uint) PACK8 }
    PackSnorm4x8 "packSnorm4x8" "" [FOLDS HIGH_PRECISION] { FLOAT uint(vec4) PACK8 }
    UnpackSnorm4x8 "unpackSnorm4x8" "" [FOLDS HIGH_PRECISION] { FLOAT vec4(uint) PACK8 }
    AddCarry "uaddCarry" "" [EFFECTS ONLY_ARGUMENTS HIGH_PRECISION] {
        UINT genType(genType, genType, out(genType)) SHADER5
    }
    SubtractBorrow "usubBorrow" "" [EFFECTS ONLY_ARGUMENTS HIGH_PRECISION] {
        UINT genType(genType, genType, out(genType)) SHADER5
    }
    UnsignedMultiplyExtended "umulExtended" "" [EFFECTS ONLY_ARGUMENTS] {
        UINT void(genType, genType, out(genType), out(genType)) SHADER5
    }
    SignedMultiplyExtended "imulExtended" "" [EFFECTS ONLY_ARGUMENTS] {
        INT void(genType, genType, out(genType), out(genType)) SHADER5
    }
    BitfieldExtract "bitfieldExtract" "" [FOLDS] { INT32 genType(genType, int, int) SHADER5 }
    BitfieldInsert "bitfieldInsert" "" [FOLDS] { INT32 genType(genType, genType, int, int) SHADER5 }
    BitfieldReverse "bitfieldReverse" "" [FOLDS HIGH_PRECISION] { INT32 genType(genType) SHADER5 }
    BitCount "bitCount" "" [FOLDS] { INT32 genIType(genType) SHADER5 }
    FindLsb "findLSB" "" [FOLDS] { INT32 genIType(genType) SHADER5 }
    FindMsb "findMSB" "" [FOLDS] { INT32 genIType(genType) SHADER5 }

    Length "length" "length" [FOLDS] { FLOATS scalar(genType) ALL }
    Distance "distance" "distance" [FOLDS] { FLOATS scalar(genType, genType) ALL }
    Dot "dot" "dot" [FOLDS] { FLOATS scalar(genType, genType) ALL; INTEGERS scalar(genType, genType) HLSL }
    Cross "cross" "cross" [FOLDS] { FLOATS gvec3(gvec3, gvec3) ALL }
    Normalize "normalize" "normalize" [FOLDS] { FLOATS genType(genType) ALL }
    FaceForward "faceforward" "faceforward" [FOLDS] { FLOATS genType(genType, genType, genType) ALL }
    Reflect "reflect" "reflect" [FOLDS] { FLOATS genType(genType, genType) ALL }
    Refract "refract" "refract" [FOLDS] { FLOATS genType(genType, genType, scalar) ALL }
    OuterProduct "outerProduct" "" [FOLDS] { FLOATS mat(vec, row) V120 }
    Transpose "transpose" "transpose" [FOLDS] { FLOATS transposed(mat) V120; BITS transposed(mat) HLSL }
    Determinant "determinant" "determinant" [FOLDS] { FLOATS scalar(square) Availability::since(150, 300) }
    Inverse "inverse" "" [FOLDS] { FLOATS square(square) Availability::since(140, 300) }
    LessThan "lessThan" "" [FOLDS] { NUMBERS bvec(vec, vec) ALL }
    LessThanEqual "lessThanEqual" "" [FOLDS] { NUMBERS bvec(vec, vec) ALL }
    GreaterThan "greaterThan" "" [FOLDS] { NUMBERS bvec(vec, vec) ALL }
    GreaterThanEqual "greaterThanEqual" "" [FOLDS] { NUMBERS bvec(vec, vec) ALL }
    Equal "equal" "" [FOLDS] { ANY bvec(vec, vec) ALL }
    NotEqual "notEqual" "" [FOLDS] { ANY bvec(vec, vec) ALL }
    Any "any" "any" [FOLDS] { BOOL bool(vec) ALL }
    All "all" "all" [FOLDS] { BOOL bool(vec) ALL }
    /// `&&` on each component.
    BothTrue "" "" [FOLDS] { BOOL vec(vec, vec) HLSL }
    /// `||` on each component.
    EitherTrue "" "" [FOLDS] { BOOL vec(vec, vec) HLSL }

    Ddx "dFdx" "ddx" [CONVERGENT] { REALS genType(genType) DERIVATIVE }
    Ddy "dFdy" "ddy" [CONVERGENT] { REALS genType(genType) DERIVATIVE }
    Fwidth "fwidth" "fwidth" [CONVERGENT] { REALS genType(genType) DERIVATIVE }
    DdxFine "dFdxFine" "ddx_fine" [CONVERGENT] { REALS genType(genType) CONTROLLED }
    DdyFine "dFdyFine" "ddy_fine" [CONVERGENT] { REALS genType(genType) CONTROLLED }
    FwidthFine "fwidthFine" "" [CONVERGENT] { REALS genType(genType) CONTROLLED }
    DdxCoarse "dFdxCoarse" "ddx_coarse" [CONVERGENT] { REALS genType(genType) CONTROLLED }
    DdyCoarse "dFdyCoarse" "ddy_coarse" [CONVERGENT] { REALS genType(genType) CONTROLLED }
    FwidthCoarse "fwidthCoarse" "" [CONVERGENT] { REALS genType(genType) CONTROLLED }
    /// The argument is an input, or part of one. So is the first of the next two.
    InterpolateAtCentroid "interpolateAtCentroid" "EvaluateAttributeCentroid" [] {
        REALS genType(genType) INTERPOLATE
    }
    InterpolateAtSample "interpolateAtSample" "EvaluateAttributeAtSample" [] { REALS genType(genType, int) INTERPOLATE }
    InterpolateAtOffset "interpolateAtOffset" "" [] { REALS genType(genType, gvec2) INTERPOLATE }
    /// GLSL's `demote`: drops the fragment, but goes on as a helper.
    Demote "" "" [EFFECTS] { FLOAT void() DEMOTE }
    IsHelper "helperInvocationEXT" "IsHelperLane" [READS_STATE] { FLOAT bool() DEMOTE }
    BeginInterlock "beginInvocationInterlockARB" "" [EFFECTS] { FLOAT void() INTERLOCK }
    EndInterlock "endInvocationInterlockARB" "" [EFFECTS] { FLOAT void() INTERLOCK }

    /// A combined texture from a separate one and a sampler: Vulkan's `sampler2D(texture, sampler)`.
    Combine "" "" [IRREGULAR] { FLOAT other(other, other) ALL.under(Api::Vulkan) }
    /// Its argument, of any type, marked as differing between invocations.
    NonUniform "nonuniformEXT" "NonUniformResourceIndex" [IRREGULAR] {
        FLOAT other(other) Availability::with(&[EXT_nonuniform_qualifier])
    }
    TexelsResident "sparseTexelsResidentARB" "CheckAccessFullyMapped" [] {
        FLOAT bool(int) Availability::with(&[ARB_sparse_texture2])
    }
    /// The place of any type at a byte offset in a [`BufferForm::Bytes`](crate::BufferForm) buffer, packed as in a
    /// structured buffer. Reading it is `Load`, and assigning to it is `Store`.
    BytesAt "" "" [IRREGULAR HIGH_PRECISION READS_STATE] { FLOAT other(other, uint) HLSL }
    /// Adds 1 to a structured buffer's counter, and yields the old count.
    IncrementCounter "" "" [EFFECTS] { FLOAT uint(other) HLSL }
    /// Takes 1 from a structured buffer's counter, and yields the new count.
    DecrementCounter "" "" [EFFECTS] { FLOAT uint(other) HLSL }
    /// Adds an element to an append buffer.
    Append "" "" [EFFECTS IRREGULAR] { FLOAT void(other, other) HLSL }
    /// Takes an element from a consume buffer.
    Consume "" "" [EFFECTS IRREGULAR] { FLOAT other(other) HLSL }
    /// A format string, and then any number of scalars and vectors.
    DebugPrint "debugPrintfEXT" "printf" [EFFECTS IRREGULAR] {
        FLOAT void(other) Availability::with(&[EXT_debug_printf])
    }

    AtomicAdd "atomicAdd" "" [EFFECTS ATOMIC HIGH_PRECISION] {
        INT32 scalar(inout(scalar), scalar) ATOMICS;
        INT64 scalar(inout(scalar), scalar) ATOMICS64;
        FLOATS scalar(inout(scalar), scalar) FLOAT_ATOMICS
    }
    AtomicMin "atomicMin" "" [EFFECTS ATOMIC HIGH_PRECISION] {
        INT32 scalar(inout(scalar), scalar) ATOMICS; INT64 scalar(inout(scalar), scalar) ATOMICS64
    }
    AtomicMax "atomicMax" "" [EFFECTS ATOMIC HIGH_PRECISION] {
        INT32 scalar(inout(scalar), scalar) ATOMICS; INT64 scalar(inout(scalar), scalar) ATOMICS64
    }
    AtomicAnd "atomicAnd" "" [EFFECTS ATOMIC HIGH_PRECISION] {
        INT32 scalar(inout(scalar), scalar) ATOMICS; INT64 scalar(inout(scalar), scalar) ATOMICS64
    }
    AtomicOr "atomicOr" "" [EFFECTS ATOMIC HIGH_PRECISION] {
        INT32 scalar(inout(scalar), scalar) ATOMICS; INT64 scalar(inout(scalar), scalar) ATOMICS64
    }
    AtomicXor "atomicXor" "" [EFFECTS ATOMIC HIGH_PRECISION] {
        INT32 scalar(inout(scalar), scalar) ATOMICS; INT64 scalar(inout(scalar), scalar) ATOMICS64
    }
    AtomicExchange "atomicExchange" "" [EFFECTS ATOMIC HIGH_PRECISION] {
        INT32 scalar(inout(scalar), scalar) ATOMICS;
        INT64 scalar(inout(scalar), scalar) ATOMICS64;
        FLOATS scalar(inout(scalar), scalar) FLOAT_ATOMICS
    }
    AtomicCompareExchange "atomicCompSwap" "" [EFFECTS ATOMIC HIGH_PRECISION] {
        INT32 scalar(inout(scalar), scalar, scalar) ATOMICS; INT64 scalar(inout(scalar), scalar, scalar) ATOMICS64
    }
    CounterRead "atomicCounter" "" [READS_STATE HIGH_PRECISION] { FLOAT uint(other) COUNTER }
    CounterIncrement "atomicCounterIncrement" "" [EFFECTS HIGH_PRECISION] { FLOAT uint(other) COUNTER }
    CounterDecrement "atomicCounterDecrement" "" [EFFECTS HIGH_PRECISION] { FLOAT uint(other) COUNTER }
    CounterAdd "atomicCounterAdd" "" [EFFECTS] { FLOAT uint(other, uint) COUNTER_OPS }
    CounterSubtract "atomicCounterSubtract" "" [EFFECTS] { FLOAT uint(other, uint) COUNTER_OPS }
    CounterMin "atomicCounterMin" "" [EFFECTS] { FLOAT uint(other, uint) COUNTER_OPS }
    CounterMax "atomicCounterMax" "" [EFFECTS] { FLOAT uint(other, uint) COUNTER_OPS }
    CounterAnd "atomicCounterAnd" "" [EFFECTS] { FLOAT uint(other, uint) COUNTER_OPS }
    CounterOr "atomicCounterOr" "" [EFFECTS] { FLOAT uint(other, uint) COUNTER_OPS }
    CounterXor "atomicCounterXor" "" [EFFECTS] { FLOAT uint(other, uint) COUNTER_OPS }
    CounterExchange "atomicCounterExchange" "" [EFFECTS] { FLOAT uint(other, uint) COUNTER_OPS }
    CounterCompareExchange "atomicCounterCompSwap" "" [EFFECTS] { FLOAT uint(other, uint, uint) COUNTER_OPS }
    Barrier "barrier" "GroupMemoryBarrierWithGroupSync" [EFFECTS CONVERGENT] {
        FLOAT void() ALL.only(&[Stage::TessControl, Stage::Compute, Stage::Task, Stage::Mesh])
    }
    MemoryBarrier "memoryBarrier" "AllMemoryBarrier" [EFFECTS] {
        FLOAT void() Availability::since(420, 310).or(&[ARB_shader_image_load_store])
    }
    MemoryBarrierAtomicCounter "memoryBarrierAtomicCounter" "DeviceMemoryBarrier" [EFFECTS] {
        FLOAT void() MEMORY.under(Api::OpenGl)
    }
    MemoryBarrierBuffer "memoryBarrierBuffer" "DeviceMemoryBarrier" [EFFECTS] { FLOAT void() MEMORY }
    MemoryBarrierImage "memoryBarrierImage" "DeviceMemoryBarrier" [EFFECTS] { FLOAT void() MEMORY }
    MemoryBarrierShared "memoryBarrierShared" "GroupMemoryBarrier" [EFFECTS] {
        FLOAT void() MEMORY.during(Stages::WORKGROUP)
    }
    GroupMemoryBarrier "groupMemoryBarrier" "AllMemoryBarrier" [EFFECTS] {
        FLOAT void() MEMORY.during(Stages::WORKGROUP)
    }

    EmitVertex "EmitVertex" "" [EFFECTS] { FLOAT void() GEOMETRY }
    EndPrimitive "EndPrimitive" "" [EFFECTS] { FLOAT void() GEOMETRY }
    EmitStreamVertex "EmitStreamVertex" "" [EFFECTS] { FLOAT void(constant(int)) STREAMS }
    EndStreamPrimitive "EndStreamPrimitive" "" [EFFECTS] { FLOAT void(constant(int)) STREAMS }
    SetMeshOutputs "SetMeshOutputsEXT" "SetMeshOutputCounts" [EFFECTS] {
        FLOAT void(uint, uint) ALL.only(&[Stage::Mesh])
    }
    /// Hands over the [`Storage::TaskPayload`](crate::Storage) variable, if there is one, and ends the invocation.
    EmitMeshTasks "EmitMeshTasksEXT" "" [EFFECTS] { FLOAT void(uint, uint, uint) ALL.only(&[Stage::Task]) }

    SubgroupBarrier "subgroupBarrier" "" [EFFECTS CONVERGENT] { FLOAT void() BASIC }
    SubgroupMemoryBarrier "subgroupMemoryBarrier" "" [EFFECTS CONVERGENT] { FLOAT void() BASIC }
    SubgroupMemoryBarrierBuffer "subgroupMemoryBarrierBuffer" "" [EFFECTS CONVERGENT] { FLOAT void() BASIC }
    SubgroupMemoryBarrierImage "subgroupMemoryBarrierImage" "" [EFFECTS CONVERGENT] { FLOAT void() BASIC }
    SubgroupMemoryBarrierShared "subgroupMemoryBarrierShared" "" [EFFECTS CONVERGENT] {
        FLOAT void() BASIC.during(Stages::WORKGROUP)
    }
    SubgroupElect "subgroupElect" "WaveIsFirstLane" [CONVERGENT] { FLOAT bool() BASIC }
    SubgroupAll "subgroupAll" "WaveActiveAllTrue" [CONVERGENT] { FLOAT bool(bool) VOTE }
    SubgroupAny "subgroupAny" "WaveActiveAnyTrue" [CONVERGENT] { FLOAT bool(bool) VOTE }
    SubgroupAllEqual "subgroupAllEqual" "" [CONVERGENT] { ANY bool(genType) VOTE }
    SubgroupBroadcast "subgroupBroadcast" "WaveReadLaneAt" [CONVERGENT] { ANY genType(genType, uint) BALLOT }
    SubgroupBroadcastFirst "subgroupBroadcastFirst" "WaveReadLaneFirst" [CONVERGENT] { ANY genType(genType) BALLOT }
    SubgroupBallot "subgroupBallot" "WaveActiveBallot" [CONVERGENT] { FLOAT uvec4(bool) BALLOT }
    SubgroupInverseBallot "subgroupInverseBallot" "" [CONVERGENT] { FLOAT bool(uvec4) BALLOT }
    SubgroupBallotBitExtract "subgroupBallotBitExtract" "" [CONVERGENT] { FLOAT bool(uvec4, uint) BALLOT }
    SubgroupBallotBitCount "subgroupBallotBitCount" "" [CONVERGENT] { FLOAT uint(uvec4) BALLOT }
    SubgroupBallotInclusiveBitCount "subgroupBallotInclusiveBitCount" "" [CONVERGENT] { FLOAT uint(uvec4) BALLOT }
    SubgroupBallotExclusiveBitCount "subgroupBallotExclusiveBitCount" "" [CONVERGENT] { FLOAT uint(uvec4) BALLOT }
    SubgroupBallotFindLsb "subgroupBallotFindLSB" "" [CONVERGENT] { FLOAT uint(uvec4) BALLOT }
    SubgroupBallotFindMsb "subgroupBallotFindMSB" "" [CONVERGENT] { FLOAT uint(uvec4) BALLOT }
    SubgroupShuffle "subgroupShuffle" "WaveReadLaneAt" [CONVERGENT] { ANY genType(genType, uint) SHUFFLE }
    SubgroupShuffleXor "subgroupShuffleXor" "" [CONVERGENT] { ANY genType(genType, uint) SHUFFLE }
    SubgroupShuffleUp "subgroupShuffleUp" "" [CONVERGENT] { ANY genType(genType, uint) RELATIVE }
    SubgroupShuffleDown "subgroupShuffleDown" "" [CONVERGENT] { ANY genType(genType, uint) RELATIVE }
    SubgroupRotate "subgroupRotate" "" [CONVERGENT] { ANY genType(genType, uint) ROTATE }
    SubgroupClusteredRotate "subgroupClusteredRotate" "" [CONVERGENT] {
        ANY genType(genType, uint, constant(uint)) ROTATE
    }
    SubgroupAdd "subgroupAdd" "WaveActiveSum" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupMul "subgroupMul" "WaveActiveProduct" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupMin "subgroupMin" "WaveActiveMin" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupMax "subgroupMax" "WaveActiveMax" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupAnd "subgroupAnd" "WaveActiveBitAnd" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupOr "subgroupOr" "WaveActiveBitOr" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupXor "subgroupXor" "WaveActiveBitXor" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupInclusiveAdd "subgroupInclusiveAdd" "" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupInclusiveMul "subgroupInclusiveMul" "" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupInclusiveMin "subgroupInclusiveMin" "" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupInclusiveMax "subgroupInclusiveMax" "" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupInclusiveAnd "subgroupInclusiveAnd" "" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupInclusiveOr "subgroupInclusiveOr" "" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupInclusiveXor "subgroupInclusiveXor" "" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupExclusiveAdd "subgroupExclusiveAdd" "WavePrefixSum" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupExclusiveMul "subgroupExclusiveMul" "WavePrefixProduct" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupExclusiveMin "subgroupExclusiveMin" "" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupExclusiveMax "subgroupExclusiveMax" "" [CONVERGENT] { NUMBERS genType(genType) ARITHMETIC }
    SubgroupExclusiveAnd "subgroupExclusiveAnd" "" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupExclusiveOr "subgroupExclusiveOr" "" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupExclusiveXor "subgroupExclusiveXor" "" [CONVERGENT] { BITS genType(genType) ARITHMETIC }
    SubgroupClusteredAdd "subgroupClusteredAdd" "" [CONVERGENT] { NUMBERS genType(genType, constant(uint)) CLUSTERED }
    SubgroupClusteredMul "subgroupClusteredMul" "" [CONVERGENT] { NUMBERS genType(genType, constant(uint)) CLUSTERED }
    SubgroupClusteredMin "subgroupClusteredMin" "" [CONVERGENT] { NUMBERS genType(genType, constant(uint)) CLUSTERED }
    SubgroupClusteredMax "subgroupClusteredMax" "" [CONVERGENT] { NUMBERS genType(genType, constant(uint)) CLUSTERED }
    SubgroupClusteredAnd "subgroupClusteredAnd" "" [CONVERGENT] { BITS genType(genType, constant(uint)) CLUSTERED }
    SubgroupClusteredOr "subgroupClusteredOr" "" [CONVERGENT] { BITS genType(genType, constant(uint)) CLUSTERED }
    SubgroupClusteredXor "subgroupClusteredXor" "" [CONVERGENT] { BITS genType(genType, constant(uint)) CLUSTERED }
    SubgroupQuadBroadcast "subgroupQuadBroadcast" "QuadReadLaneAt" [CONVERGENT] { ANY genType(genType, uint) QUAD }
    SubgroupQuadSwapHorizontal "subgroupQuadSwapHorizontal" "QuadReadAcrossX" [CONVERGENT] { ANY genType(genType) QUAD }
    SubgroupQuadSwapVertical "subgroupQuadSwapVertical" "QuadReadAcrossY" [CONVERGENT] { ANY genType(genType) QUAD }
    SubgroupQuadSwapDiagonal "subgroupQuadSwapDiagonal" "QuadReadAcrossDiagonal" [CONVERGENT] {
        ANY genType(genType) QUAD
    }
    AnyInvocation "anyInvocationARB" "WaveActiveAnyTrue" [CONVERGENT] {
        FLOAT bool(bool) Availability::with(&[ARB_shader_group_vote])
    }
    AllInvocations "allInvocationsARB" "WaveActiveAllTrue" [CONVERGENT] {
        FLOAT bool(bool) Availability::with(&[ARB_shader_group_vote])
    }
    AllInvocationsEqual "allInvocationsEqualARB" "WaveActiveAllEqual" [CONVERGENT] {
        FLOAT bool(bool) Availability::with(&[ARB_shader_group_vote])
    }
    Ballot64 "ballotARB" "" [CONVERGENT] { FLOAT uint64(bool) ARB_BALLOT }
    ReadInvocation "readInvocationARB" "WaveReadLaneAt" [CONVERGENT] { WORDS genType(genType, uint) ARB_BALLOT }
    ReadFirstInvocation "readFirstInvocationARB" "WaveReadLaneFirst" [CONVERGENT] { WORDS genType(genType) ARB_BALLOT }

    /// The last argument is the payload variable itself, where GLSL has its location.
    TraceRay "traceRayEXT" "" [EFFECTS IRREGULAR] {
        FLOAT void(other, uint, uint, uint, uint, uint, vec3, float, vec3, float, inout(other))
            RAYS.only(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss])
    }
    /// The last argument is the callable data variable itself, where GLSL has its location.
    ExecuteCallable "executeCallableEXT" "CallShader" [EFFECTS IRREGULAR] {
        FLOAT void(uint, inout(other)) RAYS.only(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::Callable])
    }
    /// Reports the [`Storage::HitAttribute`](crate::Storage) variable, if there is one.
    ReportIntersection "reportIntersectionEXT" "" [EFFECTS] {
        FLOAT bool(float, uint) RAYS.only(&[Stage::Intersection])
    }
    IgnoreIntersection "ignoreIntersectionEXT" "IgnoreHit" [EFFECTS TERMINATES] {
        FLOAT void() RAYS.only(&[Stage::AnyHit])
    }
    TerminateRay "terminateRayEXT" "AcceptHitAndEndSearch" [EFFECTS TERMINATES] {
        FLOAT void() RAYS.only(&[Stage::AnyHit])
    }
    /// A ray query is always passed by reference, to built-in functions and to those of the module.
    QueryInitialize "rayQueryInitializeEXT" "" [EFFECTS] {
        FLOAT void(other, other, uint, uint, vec3, float, vec3, float) QUERY
    }
    QueryProceed "rayQueryProceedEXT" "" [EFFECTS] { FLOAT bool(other) QUERY }
    QueryTerminate "rayQueryTerminateEXT" "" [EFFECTS] { FLOAT void(other) QUERY }
    QueryGenerateIntersection "rayQueryGenerateIntersectionEXT" "" [EFFECTS] { FLOAT void(other, float) QUERY }
    QueryConfirmIntersection "rayQueryConfirmIntersectionEXT" "" [EFFECTS] { FLOAT void(other) QUERY }
    QueryRayTMin "rayQueryGetRayTMinEXT" "" [READS_STATE] { FLOAT float(other) QUERY }
    QueryRayFlags "rayQueryGetRayFlagsEXT" "" [READS_STATE] { FLOAT uint(other) QUERY }
    QueryWorldRayOrigin "rayQueryGetWorldRayOriginEXT" "" [READS_STATE] { FLOAT vec3(other) QUERY }
    QueryWorldRayDirection "rayQueryGetWorldRayDirectionEXT" "" [READS_STATE] { FLOAT vec3(other) QUERY }
    QueryCandidateOpaque "rayQueryGetIntersectionCandidateAABBOpaqueEXT" "" [READS_STATE] { FLOAT bool(other) QUERY }
    QueryType "rayQueryGetIntersectionTypeEXT" "" [READS_STATE] { FLOAT uint(other, constant(bool)) QUERY }
    QueryT "rayQueryGetIntersectionTEXT" "" [READS_STATE] { FLOAT float(other, constant(bool)) QUERY }
    QueryInstanceCustomIndex "rayQueryGetIntersectionInstanceCustomIndexEXT" "" [READS_STATE] {
        FLOAT int(other, constant(bool)) QUERY
    }
    QueryInstanceId "rayQueryGetIntersectionInstanceIdEXT" "" [READS_STATE] { FLOAT int(other, constant(bool)) QUERY }
    QueryRecordOffset "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT" "" [READS_STATE] {
        FLOAT uint(other, constant(bool)) QUERY
    }
    QueryGeometryIndex "rayQueryGetIntersectionGeometryIndexEXT" "" [READS_STATE] {
        FLOAT int(other, constant(bool)) QUERY
    }
    QueryPrimitiveIndex "rayQueryGetIntersectionPrimitiveIndexEXT" "" [READS_STATE] {
        FLOAT int(other, constant(bool)) QUERY
    }
    QueryBarycentrics "rayQueryGetIntersectionBarycentricsEXT" "" [READS_STATE] {
        FLOAT vec2(other, constant(bool)) QUERY
    }
    QueryFrontFace "rayQueryGetIntersectionFrontFaceEXT" "" [READS_STATE] { FLOAT bool(other, constant(bool)) QUERY }
    QueryObjectRayDirection "rayQueryGetIntersectionObjectRayDirectionEXT" "" [READS_STATE] {
        FLOAT vec3(other, constant(bool)) QUERY
    }
    QueryObjectRayOrigin "rayQueryGetIntersectionObjectRayOriginEXT" "" [READS_STATE] {
        FLOAT vec3(other, constant(bool)) QUERY
    }
    QueryObjectToWorld "rayQueryGetIntersectionObjectToWorldEXT" "" [READS_STATE] {
        FLOAT mat4x3(other, constant(bool)) QUERY
    }
    QueryWorldToObject "rayQueryGetIntersectionWorldToObjectEXT" "" [READS_STATE] {
        FLOAT mat4x3(other, constant(bool)) QUERY
    }
    /// The last argument is a `vec3[3]`.
    QueryTriangleVertices "rayQueryGetIntersectionTriangleVertexPositionsEXT" "" [EFFECTS IRREGULAR] {
        FLOAT void(other, constant(bool), out(other)) Availability::with(&[EXT_ray_tracing_position_fetch])
    }
}
