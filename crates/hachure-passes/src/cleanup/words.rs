//! The names that each language keeps for itself.

use hachure_ir::{Api, Availability, Dialect, Op, TextureFunction};
use hachure_source::WordTable;

/// The language being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Glsl(Dialect),
    Hlsl,
}

/// What a language makes of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// Nothing.
    Free,
    /// A built-in function, which a variable may hide where nothing calls it.
    Function,
    /// A built-in function that a printer may call without a node of its own for it. Only members can have its name.
    Callable,
    /// Nothing can have this name.
    Reserved,
}

/// The first dialects in which a GLSL word is taken, by the core language or by an extension that a printer may enable.
#[derive(Clone, Copy)]
enum Since {
    Always,
    /// GLSL 130 and ESSL 300.
    Modern,
    Vulkan,
}

macro_rules! words {
    ($($value:expr => [$($word:ident)*])*) => { &[$($((stringify!($word), $value),)*)*] };
}

static GLSL: WordTable<(Meaning, Since), 512> = WordTable::new(words! {
    (Meaning::Reserved, Since::Always) => [
        asm attribute bool break case cast centroid class const continue default defined discard do double else enum
        extern external false fixed flat float for goto half highp if in inline inout input int interface invariant
        layout long lowp mediump namespace noinline noperspective out output packed precision public return short sizeof
        smooth static struct superp switch template this true typedef uint uniform union unsigned using varying void
        volatile while
        // The specifications reserve these from 130 and 300 on, and glslang in every version.
        active common filter partition
    ]
    (Meaning::Reserved, Since::Modern) => [
        atomic_uint buffer coherent demote devicecoherent nonprivate nonuniformEXT patch
        perprimitiveEXT pervertexEXT precise queuefamilycoherent readonly resource restrict row_major sample
        shadercallcoherent shared subgroupcoherent subroutine terminateInvocation workgroupcoherent writeonly
        float16_t float32_t float64_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t
    ]
    (Meaning::Reserved, Since::Vulkan) => [
        accelerationStructureEXT callableDataEXT callableDataInEXT hitAttributeEXT ignoreIntersectionEXT rayPayloadEXT
        rayPayloadInEXT rayQueryEXT sampler samplerShadow shaderRecordEXT taskPayloadSharedEXT terminateRayEXT VULKAN
        subpassInput subpassInputMS isubpassInput isubpassInputMS usubpassInput usubpassInputMS
    ]
    (Meaning::Callable, Since::Always) => [matrixCompMult not]
    (Meaning::Function, Since::Always) => [ftransform noise1 noise2 noise3 noise4]
    (Meaning::Callable, Since::Modern) => [
        doubleBitsToInt64 doubleBitsToUint64 float16BitsToInt16 float16BitsToUint16 floatBitsToInt floatBitsToUint
        int16BitsToFloat16 int64BitsToDouble intBitsToFloat pack16 pack32 pack64 packDouble2x32 packFloat2x16
        packInt2x32 packUint2x32 uint16BitsToFloat16 uint64BitsToDouble uintBitsToFloat unpack16 unpack32 unpack8
        unpackDouble2x32 unpackFloat2x16 unpackInt2x32 unpackUint2x32
    ]
});

static HLSL: WordTable<Meaning, 1024> = WordTable::new(words! {
    Meaning::Reserved => [
        AppendStructuredBuffer BlendState Buffer BuiltInTriangleIntersectionAttributes ByteAddressBuffer ComputeShader
        ConstantBuffer ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader HullShader
        InputPatch LineStream NULL OutputPatch Pass PixelShader PointStream RWBuffer RWByteAddressBuffer
        RWStructuredBuffer RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray RWTexture2DMS RWTexture2DMSArray
        RWTexture3D RasterizerOrderedBuffer RasterizerOrderedByteAddressBuffer RasterizerOrderedStructuredBuffer
        RasterizerOrderedTexture1D RasterizerOrderedTexture1DArray RasterizerOrderedTexture2D
        RasterizerOrderedTexture2DArray RasterizerOrderedTexture3D RasterizerState RayDesc RayQuery
        RaytracingAccelerationStructure RenderTargetView ResourceDescriptorHeap SamplerComparisonState
        SamplerDescriptorHeap SamplerState StructuredBuffer SubpassInput SubpassInputMS Technique Texture Texture1D
        Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureBuffer TextureCube
        TextureCubeArray TriangleStream VertexShader
        asm asm_fragment auto break case catch cbuffer center centroid char class column_major compile compile_fragment
        const const_cast continue decl default defined delete discard do dynamic_cast else enum explicit export extern
        false for friend fxgroup globallycoherent goto groupshared if in inline inout interface line lineadj linear long
        matrix mutable namespace new nointerpolation noperspective operator out packoffset pass pixelfragment
        pixelshader point precise private protected public register reinterpret_cast return row_major sample sampler
        sampler1D sampler2D sampler3D samplerCUBE sampler_state shared short signed sizeof snorm stateblock
        stateblock_state static static_cast string struct switch tbuffer technique technique10 technique11 template
        texture texture1D texture2D texture3D textureCUBE this throw triangle triangleadj true try typedef typeid
        typename typeof uniform union unorm unsigned using vector vertexfragment vertexshader virtual void volatile while
    ]
    Meaning::Callable => [all and any asdouble asfloat asint asuint fmod mul or select]
    Meaning::Function => [
        D3DCOLORtoUBYTE4 abort abs acos asfloat16 asin asint16 asuint16 atan atan2 ceil clamp clip cos cosh countbits
        cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot dot2add dst errorf exp
        exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma frac frexp fwidth isfinite isinf isnan
        ldexp length lerp lit log log10 log2 mad max min modf msad4 noise normalize pow printf radians rcp reflect
        refract reversebits round rsqrt saturate sign sin sincos sinh smoothstep source_mark sqrt step tan tanh tex1D
        tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dbias tex3Dgrad
        tex3Dlod tex3Dproj texCUBE texCUBEbias texCUBEgrad texCUBElod texCUBEproj transpose trunc
        AcceptHitAndEndSearch AllMemoryBarrier AllMemoryBarrierWithGroupSync Barrier CallShader CheckAccessFullyMapped
        DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync DispatchMesh DispatchRaysDimensions DispatchRaysIndex
        EvaluateAttributeAtSample EvaluateAttributeCentroid EvaluateAttributeSnapped GeometryIndex GetAttributeAtVertex
        GetRenderTargetSampleCount GetRenderTargetSamplePosition GroupMemoryBarrier GroupMemoryBarrierWithGroupSync
        HitKind IgnoreHit InstanceID InstanceIndex InterlockedAdd InterlockedAnd InterlockedCompareExchange
        InterlockedCompareStore InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor
        IsHelperLane NonUniformResourceIndex ObjectRayDirection ObjectRayOrigin ObjectToWorld ObjectToWorld3x4
        ObjectToWorld4x3 PrimitiveIndex RayFlags RayTCurrent RayTMin ReportHit SetMeshOutputCounts TraceRay
        WorldRayDirection WorldRayOrigin WorldToObject WorldToObject3x4 WorldToObject4x3
    ]
});

/// HLSL's scalars, each of which also names vectors and matrices with a size after it.
static HLSL_SCALARS: WordTable<(), 64> = WordTable::new(words! {
    () => [
        bool double dword float float16_t float32_t float64_t half int int16_t int32_t int64_t min10float min12int
        min16float min16int min16uint uint uint16_t uint32_t uint64_t
    ]
});

impl Language {
    /// What the language makes of `name`.
    #[inline]
    pub fn meaning(self, name: &str) -> Meaning {
        match self {
            Self::Glsl(dialect) => glsl_meaning(name, dialect),
            Self::Hlsl => match HLSL.get(name) {
                Some(&meaning) => meaning,
                None if HLSL_SCALARS.get(without_size(name)).is_some() => Meaning::Reserved,
                None if name.starts_with("Wave") || name.starts_with("Quad") => wave_meaning(name),
                None => Meaning::Free,
            },
        }
    }

    /// What the language calls `op`.
    pub fn name_of(self, op: Op) -> &'static str {
        match (self, op) {
            (Self::Hlsl, _) => op.row().hlsl,
            (Self::Glsl(_), Op::Atan2) => "atan",
            (Self::Glsl(_), Op::Pick) => "mix",
            (Self::Glsl(_), _) => op.row().glsl,
        }
    }

    /// Whether `name` is an identifier, and outside the families of names that the language keeps.
    #[inline]
    pub fn is_well_formed(self, name: &str) -> bool {
        if name.len() > LONGEST_NAME {
            return false;
        }
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return !name.is_empty();
        }
        name.bytes().all(is_word)
            && match self {
                Self::Glsl(_) => {
                    !name.as_bytes().windows(2).any(|pair| pair == b"__")
                        && !GLSL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                }
                Self::Hlsl => !name.starts_with("__"),
            }
    }

    /// The well-formed name that is nearest to `name`.
    #[cold]
    pub fn repair(self, name: &str) -> String {
        let parts = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
        let mut joined = parts.collect::<Vec<_>>().join("_");
        // This leaves room for a prefix and a suffix.
        joined.truncate(LONGEST_NAME - 16);
        match joined.bytes().next() {
            None => "unnamed".to_owned(),
            Some(first) if first.is_ascii_digit() || !self.is_well_formed(&joined) => format!("x_{joined}"),
            Some(_) => joined,
        }
    }
}

/// The limit of ESSL and of the reference compiler.
const LONGEST_NAME: usize = 1024;

const GLSL_PREFIXES: [&str; 4] = ["gl_", "GL_", "webgl_", "_webgl_"];

fn wave_meaning(name: &str) -> Meaning {
    let families = ["Active", "Get", "IsFirst", "Match", "MultiPrefix", "Prefix", "Read", "All", "Any"];
    if families.iter().any(|family| name[4..].starts_with(family)) { Meaning::Function } else { Meaning::Free }
}

/// `name` without a trailing `3` or `3x4`.
#[inline]
fn without_size(name: &str) -> &str {
    match name.as_bytes() {
        [.., b'1'..=b'4', b'x', b'1'..=b'4'] => &name[..name.len() - 3],
        [.., b'1'..=b'4'] => &name[..name.len() - 1],
        _ => name,
    }
}

fn glsl_meaning(name: &str, dialect: Dialect) -> Meaning {
    if let Some(&(meaning, since)) = GLSL.get(name) {
        let is_taken = match since {
            Since::Always => true,
            Since::Modern => dialect.version.at_least(130, 300),
            Since::Vulkan => dialect.api == Api::Vulkan,
        };
        return if is_taken { meaning } else { Meaning::Free };
    }
    let exists = |it: &Availability| it.is_core(dialect) || it.extension_for(dialect).is_some();
    if is_glsl_type(name, dialect) {
        Meaning::Reserved
    } else if let Some(op) = Op::from_glsl_name(name) {
        let signatures = op.row().signatures;
        if signatures.iter().any(|it| exists(&it.availability)) { Meaning::Function } else { Meaning::Free }
    } else {
        match TextureFunction::from_name(name) {
            Some(function) if exists(&function.availability) => Meaning::Callable,
            // Compilers go on declaring the old ones after the specification has dropped them.
            Some(function) if function.availability.excludes(dialect) => Meaning::Function,
            _ => Meaning::Free,
        }
    }
}

/// Whether `name` is that of a vector, matrix, sampler, texture or image type.
fn is_glsl_type(name: &str, dialect: Dialect) -> bool {
    const PREFIXES: [&str; 18] =
        ["", "b", "i", "u", "d", "h", "f", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"];
    let stem = without_size(name);
    if stem.len() < name.len() {
        let prefix = stem.strip_suffix("vec").or_else(|| stem.strip_suffix("mat"));
        return !name.ends_with('1') && prefix.is_some_and(|prefix| PREFIXES.contains(&prefix));
    }
    if name.len() < "image1D".len() || !matches!(name.as_bytes()[0], b'f' | b'i' | b's' | b't' | b'u') {
        return false;
    }
    let classes = ["sampler", "image", "texture"];
    let classes = &classes[..if dialect.api == Api::Vulkan { 3 } else { 2 }];
    let Some(mut rest) = classes.iter().find_map(|class| {
        ["", "i", "u", "i64", "u64", "f16"].iter().find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix(class))
    }) else {
        return false;
    };
    match ["1D", "2D", "3D", "Cube", "Buffer", "ExternalOES"].iter().find_map(|it| rest.strip_prefix(it)) {
        Some(after) => rest = after,
        None => return false,
    }
    ["Rect", "MS", "Array", "Shadow"].iter().fold(rest, |rest, it| rest.strip_prefix(it).unwrap_or(rest)).is_empty()
}
