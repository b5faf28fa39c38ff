//! What an identifier is in each dialect: a keyword, a type, a reserved word or a name.

use hachure_ir::{
    Api, Availability as A, Dimension, Extension::*, Flags, Interpolation, Op, Precision, Scalar, Shape, Storage,
    TextureClass, TextureType, Type,
};
use hachure_source::WordTable;

use super::features::*;

/// A word with a meaning of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Storage(StorageWord),
    Flag(Flags),
    Interpolation(Interpolation),
    Precision(Precision),
    Const,
    /// Advice on caching, which changes no result.
    Nontemporal,
    Layout,
    Subroutine,
    Struct,
    DefaultPrecision,
    Bool(bool),
    If,
    Else,
    For,
    While,
    Do,
    Switch,
    Case,
    Default,
    Break,
    Continue,
    Return,
    Discard,
    /// A built-in function that is written as a statement.
    Statement(Op),
}

impl Keyword {
    /// Whether it can stand among a declaration's qualifiers.
    pub const fn is_qualifier(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            Storage(_) | Flag(_) | Interpolation(_) | Precision(_) | Const | Nontemporal | Layout | Subroutine
        )
    }
}

/// A storage qualifier. Some mean different things in different places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageWord {
    In,
    Out,
    InOut,
    Attribute,
    Varying,
    Global(Storage),
}

/// What a word means where it is available.
#[derive(Clone, Copy)]
pub enum Meaning {
    Keyword(Keyword),
    Type(Type),
    Nothing,
}

/// A word that some dialect gives a meaning to, or reserves.
#[derive(Clone, Copy)]
pub struct Special {
    pub meaning: Meaning,
    pub available: &'static A,
    /// Where it can't be a name, even if it isn't available.
    pub reserved: &'static A,
}

const NEVER: &A = &A::NOWHERE;
const N: u16 = A::NEVER;

/// What `word` is, unless it is a plain name everywhere.
#[inline]
pub fn look_up(word: &str) -> Option<Special> {
    WORDS.get(word).copied().or_else(|| vector_or_matrix(word)).or_else(|| texture(word))
}

/// Every word of the table, for suggestions.
pub fn words() -> impl Iterator<Item = &'static str> {
    let types = ["vec2", "vec3", "vec4", "mat3", "mat4", "sampler2D", "samplerCube"];
    WORDS
        .entries()
        .iter()
        .filter(|(_, special)| !matches!(special.meaning, Meaning::Nothing))
        .map(|&(word, _)| word)
        .chain(types)
}

fn vector_or_matrix(word: &str) -> Option<Special> {
    let (prefix, shape) = match *word.as_bytes() {
        [ref prefix @ .., b'v', b'e', b'c', size @ b'2'..=b'4'] => (prefix, Shape::Vector(size - b'0')),
        [ref prefix @ .., b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4']
        | [ref prefix @ .., b'm', b'a', b't', columns @ rows @ b'2'..=b'4'] => {
            (prefix, Shape::Matrix { columns: columns - b'0', rows: rows - b'0' })
        }
        _ => return None,
    };
    let is_vector = matches!(shape, Shape::Vector(_));
    let (scalar, available, reserved) = match prefix {
        b"" if word.len() > 4 => (Scalar::F32, &V120, NEVER),
        b"" => (Scalar::F32, &ALWAYS, NEVER),
        b"d" => (Scalar::F64, &DOUBLE, if is_vector { &ALWAYS } else { &const { A::since(N, 300) } }),
        b"f" | b"h" if is_vector => {
            return Some(Special { meaning: Meaning::Nothing, available: NEVER, reserved: &ALWAYS });
        }
        b"f32" => (Scalar::F32, &FLOAT32, NEVER),
        b"f64" => (Scalar::F64, &FLOAT64, NEVER),
        b"i32" => (Scalar::I32, &INT32, NEVER),
        b"u32" => (Scalar::U32, &INT32, NEVER),
        _ => {
            let scalar = Scalar::ALL.into_iter().find(|scalar| scalar.glsl_prefix().as_bytes() == prefix)?;
            (scalar, of_scalar(scalar), NEVER)
        }
    };
    (is_vector || scalar.is_float()).then_some(Special {
        meaning: Meaning::Type(Type::Numeric(scalar, shape)),
        available,
        reserved,
    })
}

fn texture(word: &str) -> Option<Special> {
    use {Dimension::*, TextureClass::*};
    if word.len() < 7 || !matches!(word.as_bytes()[0], b's' | b't' | b'i' | b'u') {
        return None;
    }
    let prefixes =
        [("", Scalar::F32), ("i", Scalar::I32), ("u", Scalar::U32), ("i64", Scalar::I64), ("u64", Scalar::U64)];
    let classes = [("sampler", Combined), ("texture", Separate), ("image", Storage), ("subpassInput", Separate)];
    let (scalar, stem, class, mut rest) = prefixes.into_iter().find_map(|(prefix, scalar)| {
        let rest = word.strip_prefix(prefix)?;
        classes.into_iter().find_map(|(stem, class)| Some((scalar, stem, class, rest.strip_prefix(stem)?)))
    })?;
    let mut suffix = |suffix| rest.strip_suffix(suffix).map(|shorter| rest = shorter).is_some();
    let (shadow, arrayed, multisampled) = (suffix("Shadow"), suffix("Array"), suffix("MS"));
    let dimension = if stem == "subpassInput" && rest.is_empty() { Subpass } else { Dimension::from_word(rest)? };
    let exists = (dimension == Subpass) == (stem == "subpassInput")
        && (!arrayed || matches!(dimension, D1 | D2 | Cube))
        && (!multisampled || matches!(dimension, D2 | Subpass) && !shadow)
        && (!shadow || class == Combined && scalar == Scalar::F32 && matches!(dimension, D1 | D2 | Cube | Rectangle))
        && (dimension != External || class == Combined && scalar == Scalar::F32)
        && (scalar.bits() == 32 || class == Storage);
    let is_float = scalar == Scalar::F32;
    let reserved_300 = &const { A::since(N, 300) };
    let (available, reserved): (&A, &A) = match (class, dimension) {
        (Separate, _) => (&VULKAN, NEVER),
        (Storage, _) if scalar.bits() == 64 => (&const { A::with(&[EXT_shader_image_int64]) }, NEVER),
        (Storage, _) if multisampled || matches!(dimension, D1 | Rectangle) => {
            (&const { A { es: N, ..IMAGES } }, &const { A::since(130, 300) })
        }
        (Storage, Buffer) => {
            (&const { A::since(420, 320).or(&[ARB_shader_image_load_store, EXT_texture_buffer]) }, &V130)
        }
        (Storage, Cube) if arrayed => (
            &const { A::since(420, 320).or(&[ARB_shader_image_load_store, EXT_texture_cube_map_array]) },
            &const { A::since(N, 310) },
        ),
        (Storage, _) => (&IMAGES, &V130),
        (_, External) => (&const { A::with(&[OES_EGL_image_external, OES_EGL_image_external_essl3]) }, NEVER),
        (_, Buffer) => (&const { A::since(140, 320).or(&[EXT_texture_buffer]) }, reserved_300),
        (_, Rectangle) if is_float => (&const { A::desktop(140).or(&[ARB_texture_rectangle]) }, &ALWAYS),
        (_, Rectangle) => (&const { A::desktop(140) }, reserved_300),
        (_, D2) if multisampled && arrayed => (
            &const { A::since(150, 320).or(&[ARB_texture_multisample, OES_texture_storage_multisample_2d_array]) },
            reserved_300,
        ),
        (_, D2) if multisampled => (&const { A::since(150, 310).or(&[ARB_texture_multisample]) }, reserved_300),
        (_, Cube) if arrayed => (
            &const { A::since(400, 320).or(&[ARB_texture_cube_map_array, EXT_texture_cube_map_array]) },
            &const { A::since(N, 310) },
        ),
        (_, D1) if is_float && !arrayed => (&DESKTOP, &ALWAYS),
        (_, D1) => (&const { A::desktop(130).or(&[EXT_texture_array]) }, reserved_300),
        (_, D2) if arrayed && is_float => (&const { V130.or(&[EXT_texture_array]) }, NEVER),
        _ if !is_float || shadow && dimension == Cube => (&V130, NEVER),
        (_, D3) => (&const { A::since(110, 300).or(&[OES_texture_3D]) }, &ALWAYS),
        _ if shadow => (&const { A::since(110, 300).or(&[EXT_shadow_samplers]) }, &ALWAYS),
        _ => (&ALWAYS, NEVER),
    };
    let texture = TextureType { arrayed, multisampled, shadow, scalar, ..TextureType::new(class, dimension) };
    exists.then_some(Special { meaning: Meaning::Type(Type::Texture(texture)), available, reserved })
}

static WORDS: WordTable<Special, 512> = {
    use {Keyword as K, StorageWord as S};

    const fn keyword(keyword: K) -> Meaning {
        Meaning::Keyword(keyword)
    }
    const fn storage(word: S) -> Meaning {
        keyword(K::Storage(word))
    }
    const fn global(kind: Storage) -> Meaning {
        storage(S::Global(kind))
    }
    const fn flag(flag: Flags) -> Meaning {
        keyword(K::Flag(flag))
    }
    const fn scalar(scalar: Scalar) -> Meaning {
        Meaning::Type(Type::Numeric(scalar, Shape::Scalar))
    }
    const ES_300: A = A::since(N, 300);

    macro_rules! words {
        ($($word:literal $meaning:expr, $available:expr $(, $reserved:expr)?;)* reserved: $($in:expr => $($only:literal)*;)*) => {&[
            $(($word, Special { meaning: $meaning, available: &$available, reserved: [$(&$reserved,)? NEVER][0] }),)*
            $($(($only, Special { meaning: Meaning::Nothing, available: NEVER, reserved: &$in }),)*)*
        ]};
    }
    // Each word, its meaning, where it has that, and where else it is reserved.
    const ROWS: &[(&str, Special)] = words! {
        "if" keyword(K::If), ALWAYS;
        "else" keyword(K::Else), ALWAYS;
        "for" keyword(K::For), ALWAYS;
        "while" keyword(K::While), ALWAYS;
        "do" keyword(K::Do), ALWAYS;
        "switch" keyword(K::Switch), V130, ALWAYS;
        "case" keyword(K::Case), V130;
        "default" keyword(K::Default), V130, ALWAYS;
        "break" keyword(K::Break), ALWAYS;
        "continue" keyword(K::Continue), ALWAYS;
        "return" keyword(K::Return), ALWAYS;
        "discard" keyword(K::Discard), ALWAYS;
        "terminateInvocation" keyword(K::Discard), A::with(&[EXT_terminate_invocation]);
        "demote" keyword(K::Statement(Op::Demote)), A::with(&[EXT_demote_to_helper_invocation]);
        "ignoreIntersectionEXT" keyword(K::Statement(Op::IgnoreIntersection)), RAYS;
        "terminateRayEXT" keyword(K::Statement(Op::TerminateRay)), RAYS;
        "true" keyword(K::Bool(true)), ALWAYS;
        "false" keyword(K::Bool(false)), ALWAYS;
        "struct" keyword(K::Struct), ALWAYS;

        "const" keyword(K::Const), ALWAYS;
        "in" storage(S::In), ALWAYS;
        "out" storage(S::Out), ALWAYS;
        "inout" storage(S::InOut), ALWAYS;
        "attribute" storage(S::Attribute), A::ALWAYS.until(N, 300), ALWAYS;
        "varying" storage(S::Varying), A::ALWAYS.until(N, 300), ALWAYS;
        "uniform" global(Storage::Uniform), ALWAYS;
        "buffer" global(Storage::Buffer), STORAGE_BLOCKS;
        "shared" global(Storage::Shared), A::since(140, 300).or(&[ARB_uniform_buffer_object]);
        "rayPayloadEXT" global(Storage::RayPayload), RAYS;
        "rayPayloadInEXT" global(Storage::IncomingRayPayload), RAYS;
        "hitAttributeEXT" global(Storage::HitAttribute), RAYS;
        "callableDataEXT" global(Storage::CallableData), RAYS;
        "callableDataInEXT" global(Storage::IncomingCallableData), RAYS;
        "taskPayloadSharedEXT" global(Storage::TaskPayload), MESH;
        "layout" keyword(K::Layout), LAYOUT;
        "subroutine" keyword(K::Subroutine), SUBROUTINES, A::since(400, 300);
        "centroid" flag(Flags::CENTROID), V120;
        "sample" flag(Flags::SAMPLE), A::since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]), ES_300;
        "patch" flag(Flags::PATCH), TESSELLATION, ES_300;
        "perprimitiveEXT" flag(Flags::PER_PRIMITIVE), MESH;
        "invariant" flag(Flags::INVARIANT), A::since(120, 100);
        "precise" flag(Flags::PRECISE), A::since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5]), A::since(N, 310);
        "coherent" flag(Flags::COHERENT), MEMORY, ES_300;
        "volatile" flag(Flags::VOLATILE), MEMORY, ALWAYS;
        "restrict" flag(Flags::RESTRICT), MEMORY, ES_300;
        "readonly" flag(Flags::READ_ONLY), MEMORY, ES_300;
        "writeonly" flag(Flags::WRITE_ONLY), MEMORY, ES_300;
        "nontemporal" keyword(K::Nontemporal), A::with(&[EXT_nontemporal_keyword]);
        "nonuniformEXT" flag(Flags::NON_UNIFORM), NON_UNIFORM;
        "smooth" keyword(K::Interpolation(Interpolation::Smooth)), V130;
        "flat" keyword(K::Interpolation(Interpolation::Flat)), V130, A::since(N, 100);
        "noperspective" keyword(K::Interpolation(Interpolation::NoPerspective)),
            A::desktop(130).or(&[NV_shader_noperspective_interpolation]), ES_300;
        "pervertexEXT" keyword(K::Interpolation(Interpolation::PerVertex)), A::with(&[EXT_fragment_shader_barycentric]);
        "precision" keyword(K::DefaultPrecision), A::since(120, 100);
        "lowp" keyword(K::Precision(Precision::Low)), A::since(120, 100);
        "mediump" keyword(K::Precision(Precision::Medium)), A::since(120, 100);
        "highp" keyword(K::Precision(Precision::High)), A::since(120, 100);

        "void" Meaning::Type(Type::Void), ALWAYS;
        "bool" scalar(Scalar::Bool), ALWAYS;
        "int" scalar(Scalar::I32), ALWAYS;
        "uint" scalar(Scalar::U32), V130;
        "float" scalar(Scalar::F32), ALWAYS;
        "double" scalar(Scalar::F64), DOUBLE, ALWAYS;
        "int8_t" scalar(Scalar::I8), INT8;
        "uint8_t" scalar(Scalar::U8), INT8;
        "int16_t" scalar(Scalar::I16), INT16;
        "uint16_t" scalar(Scalar::U16), INT16;
        "int32_t" scalar(Scalar::I32), INT32;
        "uint32_t" scalar(Scalar::U32), INT32;
        "int64_t" scalar(Scalar::I64), INT64;
        "uint64_t" scalar(Scalar::U64), INT64;
        "float16_t" scalar(Scalar::F16), FLOAT16;
        "float32_t" scalar(Scalar::F32), FLOAT32;
        "float64_t" scalar(Scalar::F64), FLOAT64;
        "sampler" Meaning::Type(Type::Sampler), VULKAN;
        "samplerShadow" Meaning::Type(Type::ComparisonSampler), VULKAN;
        "atomic_uint" Meaning::Type(Type::AtomicCounter),
            A::since(420, 310).or(&[ARB_shader_atomic_counters]).under(Api::OpenGl), A::since(420, 300);
        "accelerationStructureEXT" Meaning::Type(Type::AccelerationStructure), A::with(&[EXT_ray_tracing, EXT_ray_query]);
        "rayQueryEXT" Meaning::Type(Type::RayQuery), A::with(&[EXT_ray_query]);

        reserved:
        ALWAYS => "asm" "class" "union" "enum" "typedef" "template" "this" "goto" "inline" "noinline" "public" "static"
            "extern" "external" "interface" "long" "short" "half" "fixed" "unsigned" "input" "output" "sampler3DRect"
            "sizeof" "cast" "namespace" "using";
        A { desktop_end: 140, es_end: 300, ..ALWAYS } => "packed";
        A::since(130, 100) => "superp";
        V130 => "common" "partition" "active" "filter";
        A::since(420, 300) => "resource";
    };
    WordTable::new(ROWS)
};
