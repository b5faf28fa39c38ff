//! Textures and images: their types, the operations on them, and GLSL's names for those.

use hachure_source::WordTable;

use crate::{
    Api, Availability, ExprId, ExprKind, Exprs, Extension::*, Module, Op, Scalar, Stage, TypeId, qualifiers::word_enum,
};

word_enum! {
    /// The geometry of a texture.
    Dimension {
        D1 "1D" D2 "2D" D3 "3D" Cube "Cube" Rectangle "2DRect" Buffer "Buffer" External "ExternalOES" Subpass "subpassInput"
    }
}

/// How a texture is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureClass {
    /// With a sampler of its own: `sampler2D`. [`Op::Combine`](crate::Op) makes one from a `Separate` texture.
    Combined,
    /// Read-only, with no sampler: `texture2D`, `Texture2D`, a subpass input.
    Separate,
    /// A storage image: `image2D`, `RWTexture2D`.
    Storage,
}

/// The type of a texture or image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureType {
    /// How it is accessed.
    pub class: TextureClass,
    /// Its geometry.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples to a texel.
    pub multisampled: bool,
    /// Whether its sampler compares depths.
    pub shadow: bool,
    /// The scalar of its texels.
    pub scalar: Scalar,
    /// The size of HLSL's element type, and 4 where nothing says. Operations read and write four components regardless.
    pub components: u8,
}

impl TextureType {
    /// A plain texture of four floats.
    pub const fn new(class: TextureClass, dimension: Dimension) -> Self {
        Self {
            class,
            dimension,
            arrayed: false,
            multisampled: false,
            shadow: false,
            scalar: Scalar::F32,
            components: 4,
        }
    }

    /// The components of a gradient or offset: those of a coordinate, without the layer.
    pub const fn axes(self) -> u8 {
        [1, 2, 3, 3, 2, 1, 2, 2][self.dimension as usize]
    }

    /// The components of a coordinate, with the layer. A cube image counts its layers and faces in one.
    pub const fn coordinates(self) -> u8 {
        let cube_image = matches!((self.class, self.dimension), (TextureClass::Storage, Dimension::Cube));
        self.axes() + (self.arrayed && !cube_image) as u8
    }

    /// The components of its size, with the layers.
    pub const fn size_components(self) -> u8 {
        self.axes() - matches!(self.dimension, Dimension::Cube) as u8 + self.arrayed as u8
    }

    /// Whether it has levels of detail.
    pub const fn has_levels(self) -> bool {
        !matches!(self.class, TextureClass::Storage)
            && !self.multisampled
            && !matches!(self.dimension, Dimension::Rectangle | Dimension::Buffer | Dimension::Subpass)
    }

    /// The type of a texel: four of its scalar.
    pub const fn texel(self) -> TypeId {
        TypeId::vector(self.scalar, 4)
    }
}

word_enum! {
    /// A read-modify-write of a texel, which yields the old value.
    AtomicOp { Add "Add" Min "Min" Max "Max" And "And" Or "Or" Xor "Xor" Exchange "Exchange" CompareExchange "CompSwap" }
}

impl AtomicOp {
    /// What the atomic function `op` does to memory.
    pub fn of(op: Op) -> Self {
        Self::ALL[op as usize - Op::AtomicAdd as usize]
    }

    /// The function that does this to memory.
    pub fn on_memory(self) -> Op {
        Op::ALL[Op::AtomicAdd as usize + self as usize]
    }
}

/// An operation on a texture or image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    /// Filters a combined texture. Yields a texel, or a `float` if it compares.
    ///
    /// With no level or gradients it uses derivatives in a fragment shader, and level 0 in other stages.
    Sample,
    /// One component, or the comparison, of each of four texels.
    Gather,
    /// One texel of a texture, by `int` coordinates.
    Fetch,
    /// One texel of an image; or of a subpass input, which takes no coordinate.
    Load,
    /// Writes one texel of an image.
    Store,
    /// Changes one texel of an image. `CompareExchange` has a `compare` operand.
    Atomic(AtomicOp),
    /// The size as `int`s, at `level` if it has levels.
    Size,
    /// The number of levels, as an `int`.
    Levels,
    /// The samples to a texel, as an `int`.
    Samples,
    /// A `vec2` of the level that sampling would use, clamped and unclamped.
    LevelOfDetail,
}

impl TextureOp {
    /// Whether it yields the contents of the texture.
    pub const fn reads_texels(self) -> bool {
        matches!(self, Self::Sample | Self::Gather | Self::Fetch | Self::Load)
    }

    /// Whether it changes the image.
    pub const fn has_effects(self) -> bool {
        matches!(self, Self::Store | Self::Atomic(_))
    }

    pub(crate) const fn number(self) -> u16 {
        match self {
            Self::Sample => 0,
            Self::Gather => 1,
            Self::Fetch => 2,
            Self::Load => 3,
            Self::Store => 4,
            Self::Atomic(_) => 5,
            Self::Size => 6,
            Self::Levels => 7,
            Self::Samples => 8,
            Self::LevelOfDetail => 9,
        }
    }
}

macro_rules! operands {
    ($($(#[doc = $doc:literal])* $field:ident $flag:ident $bit:literal;)*) => {
        bitflags::bitflags! {
            /// Which operands of a [`TextureCall`] are present, in the order that its list has them, and their form.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct Operands: u16 {
                /// The texture, which is always there.
                const TEXTURE = 1;
                $($(#[doc = $doc])* const $flag = 1 << $bit;)*
                /// The last component of the coordinate divides the others, and the depth to compare with.
                const PROJECTIVE = 1 << 14;
                /// The depth to compare with is inside the coordinate: after the layer, and no earlier than `z`.
                const COMPARE_IN_COORDINATE = 1 << 15;
            }
        }

        /// A texture operation with its operands by name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct TextureCall {
            /// The operation.
            pub op: TextureOp,
            /// [`Operands::PROJECTIVE`] and [`Operands::COMPARE_IN_COORDINATE`], as they apply.
            pub form: Operands,
            /// The texture or image.
            pub texture: ExprId,
            $($(#[doc = $doc])* pub $field: Option<ExprId>,)*
        }

        impl TextureCall {
            /// An operation with no other operand yet.
            pub const fn new(op: TextureOp, texture: ExprId) -> Self {
                Self { op, form: Operands::empty(), texture, $($field: None,)* }
            }

            /// The operands other than the texture, each with its flag, in the order of GLSL's arguments.
            pub const fn slots(&mut self) -> [(Operands, &mut Option<ExprId>); [$($bit),*].len()] {
                [$((Operands::$flag, &mut self.$field),)*]
            }
        }
    };
}

operands! {
    /// Where to look, with the layer last: `float`s to sample or gather, and `int`s otherwise.
    coordinate COORDINATE 1;
    /// Which sample of a texel, as an `int`.
    sample SAMPLE 2;
    /// The depth to compare with, or the value that an atomic expects.
    compare COMPARE 3;
    /// The level of detail: a `float` to sample, and an `int` otherwise.
    level LEVEL 4;
    /// The coordinate's change along x.
    gradient_x GRADIENT_X 5;
    /// The coordinate's change along y.
    gradient_y GRADIENT_Y 6;
    /// A shift in texels, as `int`s; for a gather, perhaps an array of four.
    offset OFFSET 7;
    /// The least level of detail to use.
    min_level MIN_LEVEL 8;
    /// A place for the texel. The operation then yields an `int` for [`Op::TexelsResident`](crate::Op), and has effects.
    sparse_texel SPARSE_TEXEL 9;
    /// Added to the level of detail.
    bias BIAS 10;
    /// The component to gather, as a constant `int`; 0 if absent.
    component COMPONENT 11;
    /// The texel to store, or an atomic's operand.
    value VALUE 12;
}

impl Module {
    /// The operands of `expr` by name, if it is a texture operation.
    pub fn texture_call(&self, expr: ExprId) -> Option<TextureCall> {
        let ExprKind::Texture(op, operands, list) = self[expr].kind else { return None };
        let mut arguments = self[list].iter().copied();
        let mut call = TextureCall::new(op, arguments.next()?);
        call.form = operands & (Operands::PROJECTIVE | Operands::COMPARE_IN_COORDINATE);
        for (_, slot) in call.slots().into_iter().filter(|&(flag, _)| operands.contains(flag)) {
            *slot = arguments.next();
        }
        Some(call)
    }

    /// Builds a texture operation.
    pub fn texture(&mut self, mut call: TextureCall) -> ExprId {
        let (mut operands, mut arguments) = (Operands::TEXTURE | call.form, Exprs::from_slice(&[call.texture]));
        for (flag, slot) in call.slots() {
            operands.set(flag, slot.is_some());
            arguments.extend(*slot);
        }
        let compares = operands.intersects(Operands::COMPARE | Operands::COMPARE_IN_COORDINATE);
        let ty = self.types.as_texture(self.ty(call.texture)).map_or(TypeId::VOID, |texture| match call.op {
            _ if call.sparse_texel.is_some() => TypeId::INT,
            TextureOp::Sample if compares => TypeId::FLOAT,
            TextureOp::Sample | TextureOp::Gather | TextureOp::Fetch | TextureOp::Load => texture.texel(),
            TextureOp::Store => TypeId::VOID,
            TextureOp::Atomic(_) => TypeId::of(texture.scalar),
            TextureOp::Size => TypeId::vector(Scalar::I32, texture.size_components()),
            TextureOp::Levels | TextureOp::Samples => TypeId::INT,
            TextureOp::LevelOfDetail => TypeId::VEC2,
        });
        let kind = ExprKind::Texture(call.op, operands, self.list(&arguments));
        let flags = call.sparse_texel.map_or(crate::ExprFlags::empty(), |_| crate::ExprFlags::EFFECTS);
        self.add_spelled(kind, ty, flags)
    }
}

/// One of GLSL's texture or image functions. The rest of its arguments follow from the texture's type.
#[derive(Clone, Copy, Debug)]
pub struct TextureFunction {
    /// What it does.
    pub op: TextureOp,
    /// What its name says of its operands: `PROJECTIVE`, `LEVEL`, `GRADIENT_X`, `OFFSET`, `MIN_LEVEL`, `SPARSE_TEXEL`.
    pub named: Operands,
    /// The textures that it takes.
    pub takes: Takes,
    /// Where it exists.
    pub availability: Availability,
}

/// The textures that a [`TextureFunction`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// Any that the operation makes sense for, other than images.
    Textures,
    /// The same, with an array of four offsets.
    FourOffsets,
    /// Storage images.
    Images,
    /// Subpass inputs.
    Subpasses,
    /// Only this type, as functions did before GLSL 130. On desktop, those that compare yield a `vec4` of the result.
    Only(TextureType),
}

impl TextureFunction {
    /// The function with this name.
    pub fn from_name(name: &str) -> Option<&'static Self> {
        FUNCTIONS.get(name)
    }

    /// Every function with its name.
    pub fn all() -> &'static [(&'static str, Self)] {
        FUNCTIONS.entries()
    }
}

static FUNCTIONS: WordTable<TextureFunction, 256> = {
    use {Dimension::*, Takes::*, TextureOp::*};

    const fn only(dimension: Dimension, arrayed: bool, shadow: bool) -> Takes {
        Only(TextureType { arrayed, shadow, ..TextureType::new(TextureClass::Combined, dimension) })
    }
    const fn plain(dimension: Dimension) -> Takes {
        only(dimension, false, false)
    }
    const fn shadow(dimension: Dimension) -> Takes {
        only(dimension, false, true)
    }
    const MODERN: Availability = Availability::since(130, 300);
    const GATHER: Availability = Availability::since(400, 310).or(&[ARB_gpu_shader5, ARB_texture_gather]);
    const GATHER_4: Availability = Availability::since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5]);
    const IMAGE: Availability = Availability::since(420, 310).or(&[ARB_shader_image_load_store]);
    const ATOMIC: Availability =
        Availability::since(420, 320).or(&[ARB_shader_image_load_store, OES_shader_image_atomic]);
    const SAMPLES: Availability = Availability::desktop(450).or(&[ARB_shader_texture_image_samples]);
    const SPARSE: Availability = Availability::with(&[ARB_sparse_texture2]);
    const CLAMP: Availability = Availability::with(&[ARB_sparse_texture_clamp]);
    const OLD: Availability = Availability::ALWAYS.until(420, 300).under(Api::OpenGl);
    const OLD_GL: Availability = Availability::desktop(110).until(420, 300).under(Api::OpenGl);
    const OLD_3D: Availability = OLD_GL.or(&[OES_texture_3D]);
    const OLD_ARRAY: Availability = Availability::with(&[EXT_texture_array]);
    const ARB_GRAD: Availability = Availability::with(&[ARB_shader_texture_lod]);
    const EXT_LOD: Availability = Availability::with(&[EXT_shader_texture_lod]).until(0, 300);
    const EXT_SHADOW: Availability = Availability::with(&[EXT_shadow_samplers]).until(0, 300);

    macro_rules! functions {
        ($($name:literal $op:expr, [$($flag:ident)*] $takes:expr, $availability:expr;)*) => {
            &[$(($name, TextureFunction {
                op: $op,
                named: Operands::empty()$(.union(Operands::$flag))*,
                takes: $takes,
                availability: $availability,
            })),*]
        };
    }
    const ROWS: &[(&str, TextureFunction)] = functions! {
        "texture" Sample, [] Textures, MODERN;
        "textureLod" Sample, [LEVEL] Textures, MODERN;
        "textureGrad" Sample, [GRADIENT_X] Textures, MODERN;
        "textureOffset" Sample, [OFFSET] Textures, MODERN;
        "textureLodOffset" Sample, [LEVEL OFFSET] Textures, MODERN;
        "textureGradOffset" Sample, [GRADIENT_X OFFSET] Textures, MODERN;
        "textureProj" Sample, [PROJECTIVE] Textures, MODERN;
        "textureProjLod" Sample, [PROJECTIVE LEVEL] Textures, MODERN;
        "textureProjGrad" Sample, [PROJECTIVE GRADIENT_X] Textures, MODERN;
        "textureProjOffset" Sample, [PROJECTIVE OFFSET] Textures, MODERN;
        "textureProjLodOffset" Sample, [PROJECTIVE LEVEL OFFSET] Textures, MODERN;
        "textureProjGradOffset" Sample, [PROJECTIVE GRADIENT_X OFFSET] Textures, MODERN;
        "texelFetch" Fetch, [] Textures, MODERN;
        "texelFetchOffset" Fetch, [OFFSET] Textures, MODERN;
        "textureGather" Gather, [] Textures, GATHER;
        "textureGatherOffset" Gather, [OFFSET] Textures, GATHER;
        "textureGatherOffsets" Gather, [OFFSET] FourOffsets, GATHER_4;
        "textureSize" Size, [] Textures, MODERN;
        "textureQueryLevels" Levels, [] Textures, Availability::desktop(430).or(&[ARB_texture_query_levels]);
        "textureQueryLod" LevelOfDetail, [] Textures, Availability::desktop(400).only(&[Stage::Fragment]);
        "textureQueryLOD" LevelOfDetail, [] Textures, Availability::with(&[ARB_texture_query_lod]).only(&[Stage::Fragment]);
        "textureSamples" Samples, [] Textures, SAMPLES;
        "subpassLoad" Load, [] Subpasses, Availability::ALWAYS.under(Api::Vulkan).only(&[Stage::Fragment]);

        "imageLoad" Load, [] Images, IMAGE;
        "imageStore" Store, [] Images, IMAGE;
        "imageSize" Size, [] Images, Availability::since(430, 310).or(&[ARB_shader_image_size]);
        "imageSamples" Samples, [] Images, SAMPLES;
        "imageAtomicAdd" Atomic(AtomicOp::Add), [] Images, ATOMIC;
        "imageAtomicMin" Atomic(AtomicOp::Min), [] Images, ATOMIC;
        "imageAtomicMax" Atomic(AtomicOp::Max), [] Images, ATOMIC;
        "imageAtomicAnd" Atomic(AtomicOp::And), [] Images, ATOMIC;
        "imageAtomicOr" Atomic(AtomicOp::Or), [] Images, ATOMIC;
        "imageAtomicXor" Atomic(AtomicOp::Xor), [] Images, ATOMIC;
        "imageAtomicExchange" Atomic(AtomicOp::Exchange), [] Images, ATOMIC;
        "imageAtomicCompSwap" Atomic(AtomicOp::CompareExchange), [] Images, ATOMIC;

        "sparseTextureARB" Sample, [SPARSE_TEXEL] Textures, SPARSE;
        "sparseTextureLodARB" Sample, [SPARSE_TEXEL LEVEL] Textures, SPARSE;
        "sparseTextureGradARB" Sample, [SPARSE_TEXEL GRADIENT_X] Textures, SPARSE;
        "sparseTextureOffsetARB" Sample, [SPARSE_TEXEL OFFSET] Textures, SPARSE;
        "sparseTextureLodOffsetARB" Sample, [SPARSE_TEXEL LEVEL OFFSET] Textures, SPARSE;
        "sparseTextureGradOffsetARB" Sample, [SPARSE_TEXEL GRADIENT_X OFFSET] Textures, SPARSE;
        "sparseTexelFetchARB" Fetch, [SPARSE_TEXEL] Textures, SPARSE;
        "sparseTexelFetchOffsetARB" Fetch, [SPARSE_TEXEL OFFSET] Textures, SPARSE;
        "sparseTextureGatherARB" Gather, [SPARSE_TEXEL] Textures, SPARSE;
        "sparseTextureGatherOffsetARB" Gather, [SPARSE_TEXEL OFFSET] Textures, SPARSE;
        "sparseTextureGatherOffsetsARB" Gather, [SPARSE_TEXEL OFFSET] FourOffsets, SPARSE;
        "sparseImageLoadARB" Load, [SPARSE_TEXEL] Images, SPARSE;
        "textureClampARB" Sample, [MIN_LEVEL] Textures, CLAMP;
        "textureGradClampARB" Sample, [MIN_LEVEL GRADIENT_X] Textures, CLAMP;
        "textureOffsetClampARB" Sample, [MIN_LEVEL OFFSET] Textures, CLAMP;
        "textureGradOffsetClampARB" Sample, [MIN_LEVEL GRADIENT_X OFFSET] Textures, CLAMP;
        "sparseTextureClampARB" Sample, [SPARSE_TEXEL MIN_LEVEL] Textures, CLAMP;
        "sparseTextureGradClampARB" Sample, [SPARSE_TEXEL MIN_LEVEL GRADIENT_X] Textures, CLAMP;
        "sparseTextureOffsetClampARB" Sample, [SPARSE_TEXEL MIN_LEVEL OFFSET] Textures, CLAMP;
        "sparseTextureGradOffsetClampARB" Sample, [SPARSE_TEXEL MIN_LEVEL GRADIENT_X OFFSET] Textures, CLAMP;

        "texture1D" Sample, [] plain(D1), OLD_GL;
        "texture1DLod" Sample, [LEVEL] plain(D1), OLD_GL;
        "texture1DProj" Sample, [PROJECTIVE] plain(D1), OLD_GL;
        "texture1DProjLod" Sample, [PROJECTIVE LEVEL] plain(D1), OLD_GL;
        "texture2D" Sample, [] plain(D2), OLD;
        "texture2DLod" Sample, [LEVEL] plain(D2), OLD;
        "texture2DProj" Sample, [PROJECTIVE] plain(D2), OLD;
        "texture2DProjLod" Sample, [PROJECTIVE LEVEL] plain(D2), OLD;
        "texture3D" Sample, [] plain(D3), OLD_3D;
        "texture3DLod" Sample, [LEVEL] plain(D3), OLD_3D;
        "texture3DProj" Sample, [PROJECTIVE] plain(D3), OLD_3D;
        "texture3DProjLod" Sample, [PROJECTIVE LEVEL] plain(D3), OLD_3D;
        "textureCube" Sample, [] plain(Cube), OLD;
        "textureCubeLod" Sample, [LEVEL] plain(Cube), OLD;
        "texture2DRect" Sample, [] plain(Rectangle), OLD_GL;
        "texture2DRectProj" Sample, [PROJECTIVE] plain(Rectangle), OLD_GL;
        "shadow1D" Sample, [] shadow(D1), OLD_GL;
        "shadow1DLod" Sample, [LEVEL] shadow(D1), OLD_GL;
        "shadow1DProj" Sample, [PROJECTIVE] shadow(D1), OLD_GL;
        "shadow1DProjLod" Sample, [PROJECTIVE LEVEL] shadow(D1), OLD_GL;
        "shadow2D" Sample, [] shadow(D2), OLD_GL;
        "shadow2DLod" Sample, [LEVEL] shadow(D2), OLD_GL;
        "shadow2DProj" Sample, [PROJECTIVE] shadow(D2), OLD_GL;
        "shadow2DProjLod" Sample, [PROJECTIVE LEVEL] shadow(D2), OLD_GL;
        "shadow2DRect" Sample, [] shadow(Rectangle), OLD_GL;
        "shadow2DRectProj" Sample, [PROJECTIVE] shadow(Rectangle), OLD_GL;
        "shadow2DEXT" Sample, [] shadow(D2), EXT_SHADOW;
        "shadow2DProjEXT" Sample, [PROJECTIVE] shadow(D2), EXT_SHADOW;
        "texture1DArray" Sample, [] only(D1, true, false), OLD_ARRAY;
        "texture1DArrayLod" Sample, [LEVEL] only(D1, true, false), OLD_ARRAY;
        "texture2DArray" Sample, [] only(D2, true, false), OLD_ARRAY;
        "texture2DArrayLod" Sample, [LEVEL] only(D2, true, false), OLD_ARRAY;
        "shadow1DArray" Sample, [] only(D1, true, true), OLD_ARRAY;
        "shadow1DArrayLod" Sample, [LEVEL] only(D1, true, true), OLD_ARRAY;
        "shadow2DArray" Sample, [] only(D2, true, true), OLD_ARRAY;
        "texture2DLodEXT" Sample, [LEVEL] plain(D2), EXT_LOD;
        "texture2DProjLodEXT" Sample, [PROJECTIVE LEVEL] plain(D2), EXT_LOD;
        "textureCubeLodEXT" Sample, [LEVEL] plain(Cube), EXT_LOD;
        "texture2DGradEXT" Sample, [GRADIENT_X] plain(D2), EXT_LOD;
        "texture2DProjGradEXT" Sample, [PROJECTIVE GRADIENT_X] plain(D2), EXT_LOD;
        "textureCubeGradEXT" Sample, [GRADIENT_X] plain(Cube), EXT_LOD;
        "texture1DGradARB" Sample, [GRADIENT_X] plain(D1), ARB_GRAD;
        "texture1DProjGradARB" Sample, [PROJECTIVE GRADIENT_X] plain(D1), ARB_GRAD;
        "texture2DGradARB" Sample, [GRADIENT_X] plain(D2), ARB_GRAD;
        "texture2DProjGradARB" Sample, [PROJECTIVE GRADIENT_X] plain(D2), ARB_GRAD;
        "texture3DGradARB" Sample, [GRADIENT_X] plain(D3), ARB_GRAD;
        "texture3DProjGradARB" Sample, [PROJECTIVE GRADIENT_X] plain(D3), ARB_GRAD;
        "textureCubeGradARB" Sample, [GRADIENT_X] plain(Cube), ARB_GRAD;
        "texture2DRectGradARB" Sample, [GRADIENT_X] plain(Rectangle), ARB_GRAD;
        "shadow1DGradARB" Sample, [GRADIENT_X] shadow(D1), ARB_GRAD;
        "shadow2DGradARB" Sample, [GRADIENT_X] shadow(D2), ARB_GRAD;
        "shadow2DProjGradARB" Sample, [PROJECTIVE GRADIENT_X] shadow(D2), ARB_GRAD;
    };
    WordTable::new(ROWS)
};
