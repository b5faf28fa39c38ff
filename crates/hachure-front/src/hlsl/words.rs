//! The words that HLSL gives a meaning: keywords, modifiers and the names of its types.

use hachure_ir::{BufferAccess, BufferForm, Dimension, Primitive, Scalar, TextureClass, TextureType, TypeId};
use hachure_source::WordTable;

use super::types::{Flavor, Traits, Ty};

/// A word that can name nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Break,
    Case,
    Cbuffer,
    Continue,
    Decltype,
    Default,
    Discard,
    Do,
    Else,
    Enum,
    False,
    For,
    If,
    Interface,
    Namespace,
    Operator,
    Return,
    Sizeof,
    StaticAssert,
    Struct,
    Switch,
    Tbuffer,
    Template,
    This,
    True,
    Typedef,
    Typename,
    Unsigned,
    Using,
    Void,
    While,
    /// A keyword of C++ that HLSL has no use for.
    Reserved,
}

bitflags::bitflags! {
    /// The words that stand before a type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        const CONST = 1 << 0;
        const STATIC = 1 << 1;
        const UNIFORM = 1 << 2;
        const EXTERN = 1 << 3;
        const GROUPSHARED = 1 << 4;
        const IN = 1 << 5;
        const OUT = 1 << 6;
        const PRECISE = 1 << 7;
        const COHERENT = 1 << 8;
        const ROW_MAJOR = 1 << 9;
        const COLUMN_MAJOR = 1 << 10;
        const UNORM = 1 << 11;
        const SNORM = 1 << 12;
        const LINEAR = 1 << 13;
        const CENTROID = 1 << 14;
        const FLAT = 1 << 15;
        const NO_PERSPECTIVE = 1 << 16;
        const SAMPLE = 1 << 17;
        const POINT = 1 << 18;
        const LINE = 1 << 19;
        const TRIANGLE = 1 << 20;
        const LINE_ADJACENCY = 1 << 21;
        const TRIANGLE_ADJACENCY = 1 << 22;
        const INDICES = 1 << 23;
        const VERTICES = 1 << 24;
        const PRIMITIVES = 1 << 25;
        const PAYLOAD = 1 << 26;
        /// `center` and `volatile`. Like the next three, they change nothing in a translation.
        const IDLE = 1 << 27;
        const INLINE = 1 << 28;
        const EXPORT = 1 << 29;
        const SHARED = 1 << 30;
        const INTERPOLATION = Self::LINEAR.bits() | Self::CENTROID.bits() | Self::FLAT.bits()
            | Self::NO_PERSPECTIVE.bits() | Self::SAMPLE.bits();
    }
}

/// A built-in type other than a numeric one, or one that takes arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    Vector,
    Matrix,
    Texture(TextureType, Traits),
    Buffer(BufferForm, Traits),
    Sampler,
    ComparisonSampler,
    /// `sampler`: a sampler alone, or in Direct3D 9 one with a texture.
    EitherSampler,
    /// Direct3D 9's `texture`, which only an effect's state blocks can name.
    EffectTexture,
    /// An effect's block of pipeline state.
    EffectState,
    Stream(Primitive),
    Patch(Traits),
    AccelerationStructure,
    RayQuery,
    /// `RayDesc`.
    Ray,
    /// `BuiltInTriangleIntersectionAttributes`.
    TriangleAttributes,
    String,
}

/// What a word means, unless a declaration hides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Name,
    Keyword(Keyword),
    /// A modifier where a type follows it, and a name elsewhere.
    Modifier(Modifiers),
    Numeric(Ty),
    Object(Object),
}

impl Word {
    pub fn of(text: &str, native_16_bit_types: bool) -> Self {
        let (stem, shape) = match *text.as_bytes() {
            [_, .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                (&text[..text.len() - 3], Some(TypeId::matrix(Scalar::F32, rows - b'0', columns - b'0')))
            }
            [_, .., size @ b'1'..=b'4'] => (&text[..text.len() - 1], Some(TypeId::vector(Scalar::F32, size - b'0'))),
            _ => (text, None),
        };
        match (WORDS.get(stem).copied(), shape) {
            (Some(Self::Numeric(scalar)), _) => {
                let mut ty = match (scalar.id.scalar(), scalar.flavor) {
                    (Some(Scalar::F16 | Scalar::I16 | Scalar::U16), _) if !native_16_bit_types => return Self::Name,
                    (Some(wide), Flavor::Half | Flavor::Min16 | Flavor::Min10) if native_16_bit_types => {
                        let narrow = match wide {
                            Scalar::I32 => Scalar::I16,
                            Scalar::U32 => Scalar::U16,
                            _ => Scalar::F16,
                        };
                        Ty::new(
                            TypeId::of(narrow),
                            if scalar.flavor == Flavor::Min10 { Flavor::Min10 } else { Flavor::Plain },
                        )
                    }
                    _ => scalar,
                };
                if let Some(shape) = shape {
                    ty = ty.shaped(shape);
                    ty.traits.set(Traits::SINGLE, shape.is_scalar());
                }
                Self::Numeric(ty)
            }
            (Some(word), None) => word,
            _ => Self::Name,
        }
    }
}

const fn scalar(scalar: Scalar, flavor: Flavor) -> Word {
    Word::Numeric(Ty::new(TypeId::of(scalar), flavor))
}

/// Whether a texture has layers, and whether it has several samples.
type Form = (bool, bool);
const PLAIN: Form = (false, false);
const ARRAY: Form = (true, false);
const MS: Form = (false, true);
const MS_ARRAY: Form = (true, true);

const fn texture(class: TextureClass, dimension: Dimension, (arrayed, multisampled): Form) -> Word {
    let texture = TextureType { arrayed, multisampled, ..TextureType::new(class, dimension) };
    Word::Object(Object::Texture(texture, Traits::empty()))
}

const fn buffer(form: BufferForm) -> Word {
    Word::Object(Object::Buffer(form, Traits::empty()))
}

const fn ordered(word: Word) -> Word {
    match word {
        Word::Object(Object::Texture(texture, _)) => Word::Object(Object::Texture(texture, Traits::RASTER_ORDERED)),
        Word::Object(Object::Buffer(form, _)) => Word::Object(Object::Buffer(form, Traits::RASTER_ORDERED)),
        _ => word,
    }
}

#[rustfmt::skip]
static WORDS: WordTable<Word, 512> = {
    use {BufferAccess::*, Dimension::*, Flavor::*, Keyword::*, Scalar::*, TextureClass::*};
    use {Modifiers as M, Object as O, Word::{Keyword as K, Modifier, Object as Type}};
    const ROWS: &[(&str, Word)] = &[
        ("break", K(Break)), ("case", K(Case)), ("cbuffer", K(Cbuffer)), ("class", K(Struct)),
        ("continue", K(Continue)), ("__decltype", K(Decltype)), ("default", K(Default)), ("discard", K(Discard)),
        ("do", K(Do)), ("else", K(Else)), ("enum", K(Keyword::Enum)), ("false", K(False)), ("for", K(For)),
        ("if", K(If)), ("interface", K(Interface)), ("namespace", K(Namespace)), ("operator", K(Operator)),
        ("return", K(Return)), ("sizeof", K(Sizeof)), ("_Static_assert", K(StaticAssert)), ("struct", K(Struct)),
        ("switch", K(Switch)), ("tbuffer", K(Tbuffer)), ("template", K(Template)), ("this", K(This)),
        ("true", K(True)), ("typedef", K(Typedef)), ("typename", K(Typename)), ("unsigned", K(Unsigned)),
        ("using", K(Using)), ("void", K(Void)), ("while", K(While)),

        ("auto", K(Reserved)), ("catch", K(Reserved)), ("char", K(Reserved)), ("const_cast", K(Reserved)),
        ("delete", K(Reserved)), ("dynamic_cast", K(Reserved)), ("explicit", K(Reserved)), ("friend", K(Reserved)),
        ("goto", K(Reserved)), ("long", K(Reserved)), ("mutable", K(Reserved)), ("new", K(Reserved)),
        ("private", K(Reserved)), ("protected", K(Reserved)), ("public", K(Reserved)),
        ("reinterpret_cast", K(Reserved)), ("short", K(Reserved)), ("signed", K(Reserved)),
        ("static_cast", K(Reserved)), ("throw", K(Reserved)), ("try", K(Reserved)), ("union", K(Reserved)),
        ("virtual", K(Reserved)),

        ("const", Modifier(M::CONST)), ("static", Modifier(M::STATIC)), ("uniform", Modifier(M::UNIFORM)),
        ("extern", Modifier(M::EXTERN)), ("groupshared", Modifier(M::GROUPSHARED)), ("in", Modifier(M::IN)),
        ("out", Modifier(M::OUT)), ("inout", Modifier(M::IN.union(M::OUT))), ("precise", Modifier(M::PRECISE)),
        ("globallycoherent", Modifier(M::COHERENT)), ("row_major", Modifier(M::ROW_MAJOR)),
        ("column_major", Modifier(M::COLUMN_MAJOR)), ("unorm", Modifier(M::UNORM)), ("snorm", Modifier(M::SNORM)),
        ("linear", Modifier(M::LINEAR)), ("centroid", Modifier(M::CENTROID)), ("nointerpolation", Modifier(M::FLAT)),
        ("noperspective", Modifier(M::NO_PERSPECTIVE)), ("sample", Modifier(M::SAMPLE)), ("center", Modifier(M::IDLE)),
        ("point", Modifier(M::POINT)), ("line", Modifier(M::LINE)), ("triangle", Modifier(M::TRIANGLE)),
        ("lineadj", Modifier(M::LINE_ADJACENCY)), ("triangleadj", Modifier(M::TRIANGLE_ADJACENCY)),
        ("indices", Modifier(M::INDICES)), ("vertices", Modifier(M::VERTICES)), ("primitives", Modifier(M::PRIMITIVES)),
        ("payload", Modifier(M::PAYLOAD)), ("inline", Modifier(M::INLINE)), ("volatile", Modifier(M::IDLE)),
        ("shared", Modifier(M::SHARED)), ("export", Modifier(M::EXPORT)),

        ("bool", scalar(Bool, Plain)), ("int", scalar(I32, Plain)), ("uint", scalar(U32, Plain)),
        ("dword", scalar(U32, Plain)), ("float", scalar(F32, Plain)), ("double", scalar(F64, Plain)),
        ("half", scalar(F32, Half)), ("min16float", scalar(F32, Min16)), ("min10float", scalar(F32, Min10)),
        ("min16int", scalar(I32, Min16)), ("min12int", scalar(I32, Min10)), ("min16uint", scalar(U32, Min16)),
        ("int16_t", scalar(I16, Plain)), ("uint16_t", scalar(U16, Plain)), ("int32_t", scalar(I32, Plain)),
        ("uint32_t", scalar(U32, Plain)), ("int64_t", scalar(I64, Plain)), ("uint64_t", scalar(U64, Plain)),
        ("float16_t", scalar(F16, Plain)), ("float32_t", scalar(F32, Plain)), ("float64_t", scalar(F64, Plain)),
        ("int8_t4_packed", scalar(U32, Plain)), ("uint8_t4_packed", scalar(U32, Plain)),
        ("vector", Type(O::Vector)), ("matrix", Type(O::Matrix)), ("string", Type(O::String)),

        ("Buffer", texture(Separate, Buffer, PLAIN)), ("Texture1D", texture(Separate, D1, PLAIN)),
        ("Texture1DArray", texture(Separate, D1, ARRAY)), ("Texture2D", texture(Separate, D2, PLAIN)),
        ("Texture2DArray", texture(Separate, D2, ARRAY)), ("Texture2DMS", texture(Separate, D2, MS)),
        ("Texture2DMSArray", texture(Separate, D2, MS_ARRAY)), ("Texture3D", texture(Separate, D3, PLAIN)),
        ("TextureCube", texture(Separate, Cube, PLAIN)), ("TextureCubeArray", texture(Separate, Cube, ARRAY)),
        ("SubpassInput", texture(Separate, Subpass, PLAIN)), ("SubpassInputMS", texture(Separate, Subpass, MS)),
        ("RWBuffer", texture(Storage, Buffer, PLAIN)), ("RWTexture1D", texture(Storage, D1, PLAIN)),
        ("RWTexture1DArray", texture(Storage, D1, ARRAY)), ("RWTexture2D", texture(Storage, D2, PLAIN)),
        ("RWTexture2DArray", texture(Storage, D2, ARRAY)), ("RWTexture2DMS", texture(Storage, D2, MS)),
        ("RWTexture2DMSArray", texture(Storage, D2, MS_ARRAY)), ("RWTexture3D", texture(Storage, D3, PLAIN)),
        ("RasterizerOrderedBuffer", ordered(texture(Storage, Buffer, PLAIN))),
        ("RasterizerOrderedTexture1D", ordered(texture(Storage, D1, PLAIN))),
        ("RasterizerOrderedTexture1DArray", ordered(texture(Storage, D1, ARRAY))),
        ("RasterizerOrderedTexture2D", ordered(texture(Storage, D2, PLAIN))),
        ("RasterizerOrderedTexture2DArray", ordered(texture(Storage, D2, ARRAY))),
        ("RasterizerOrderedTexture3D", ordered(texture(Storage, D3, PLAIN))),
        ("sampler1D", texture(Combined, D1, PLAIN)), ("sampler2D", texture(Combined, D2, PLAIN)),
        ("sampler3D", texture(Combined, D3, PLAIN)), ("samplerCUBE", texture(Combined, Cube, PLAIN)),
        ("SamplerState", Type(O::Sampler)), ("SamplerComparisonState", Type(O::ComparisonSampler)),
        ("sampler", Type(O::EitherSampler)),

        ("ConstantBuffer", buffer(BufferForm::Constant)), ("TextureBuffer", buffer(BufferForm::TextureBuffer)),
        ("StructuredBuffer", buffer(BufferForm::Structured(Read))),
        ("RWStructuredBuffer", buffer(BufferForm::Structured(ReadWrite))),
        ("RasterizerOrderedStructuredBuffer", ordered(buffer(BufferForm::Structured(ReadWrite)))),
        ("AppendStructuredBuffer", buffer(BufferForm::Append)), ("ConsumeStructuredBuffer", buffer(BufferForm::Consume)),
        ("ByteAddressBuffer", buffer(BufferForm::Bytes(Read))), ("RWByteAddressBuffer", buffer(BufferForm::Bytes(ReadWrite))),
        ("RasterizerOrderedByteAddressBuffer", ordered(buffer(BufferForm::Bytes(ReadWrite)))),

        ("texture", Type(O::EffectTexture)), ("Texture", Type(O::EffectTexture)), ("texture1D", Type(O::EffectTexture)),
        ("texture2D", Type(O::EffectTexture)), ("texture3D", Type(O::EffectTexture)), ("textureCUBE", Type(O::EffectTexture)),
        ("BlendState", Type(O::EffectState)), ("DepthStencilState", Type(O::EffectState)),
        ("RasterizerState", Type(O::EffectState)), ("DepthStencilView", Type(O::EffectState)),
        ("RenderTargetView", Type(O::EffectState)), ("VertexShader", Type(O::EffectState)),
        ("PixelShader", Type(O::EffectState)), ("GeometryShader", Type(O::EffectState)),
        ("HullShader", Type(O::EffectState)), ("DomainShader", Type(O::EffectState)),
        ("ComputeShader", Type(O::EffectState)), ("vertexshader", Type(O::EffectState)), ("pixelshader", Type(O::EffectState)),
        ("GlobalRootSignature", Type(O::EffectState)), ("LocalRootSignature", Type(O::EffectState)),
        ("StateObjectConfig", Type(O::EffectState)), ("SubobjectToExportsAssociation", Type(O::EffectState)),
        ("RaytracingShaderConfig", Type(O::EffectState)), ("RaytracingPipelineConfig", Type(O::EffectState)),
        ("TriangleHitGroup", Type(O::EffectState)), ("ProceduralPrimitiveHitGroup", Type(O::EffectState)),

        ("PointStream", Type(O::Stream(Primitive::Points))), ("LineStream", Type(O::Stream(Primitive::LineStrip))),
        ("TriangleStream", Type(O::Stream(Primitive::TriangleStrip))),
        ("InputPatch", Type(O::Patch(Traits::INPUT_PATCH))), ("OutputPatch", Type(O::Patch(Traits::OUTPUT_PATCH))),
        ("RaytracingAccelerationStructure", Type(O::AccelerationStructure)), ("RayQuery", Type(O::RayQuery)),
        ("RayDesc", Type(O::Ray)), ("BuiltInTriangleIntersectionAttributes", Type(O::TriangleAttributes)),
    ];
    WordTable::new(ROWS)
};
