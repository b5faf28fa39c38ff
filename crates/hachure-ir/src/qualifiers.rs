//! What a declaration says beside its name and type.

use hachure_source::Symbol;

use crate::{BuiltIn, Scalar};

/// Declares an enum whose variants are words of GLSL, with the conversions between the two.
macro_rules! word_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $word:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// How it is written.
            pub const fn word(self) -> &'static str {
                [$($word),*][self as usize]
            }

            /// The value that is written as `word`.
            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use word_enum;

word_enum! {
    /// The least range and accuracy that a value needs. Where there is none, full precision is meant.
    ///
    /// HLSL's `min16` types, and its `half` without 16-bit types, are 32-bit types at `Medium`.
    Precision { Low "lowp" Medium "mediump" High "highp" }
}

word_enum! {
    /// How a value varies across a primitive.
    Interpolation { Smooth "smooth" Flat "flat" NoPerspective "noperspective" PerVertex "pervertexEXT" }
}

word_enum! {
    /// How a matrix lies in memory, in terms of the IR's columns. HLSL's `row_major` is `ColumnMajor` here.
    MatrixOrder { ColumnMajor "column_major" RowMajor "row_major" }
}

word_enum! {
    /// The texel format of a storage image.
    ImageFormat {
        Rgba32f "rgba32f" Rgba16f "rgba16f" Rg32f "rg32f" Rg16f "rg16f" R11fG11fB10f "r11f_g11f_b10f" R32f "r32f"
        R16f "r16f" Rgba16 "rgba16" Rgb10A2 "rgb10_a2" Rgba8 "rgba8" Rg16 "rg16" Rg8 "rg8" R16 "r16" R8 "r8"
        Rgba16Snorm "rgba16_snorm" Rgba8Snorm "rgba8_snorm" Rg16Snorm "rg16_snorm" Rg8Snorm "rg8_snorm"
        R16Snorm "r16_snorm" R8Snorm "r8_snorm"
        Rgba32i "rgba32i" Rgba16i "rgba16i" Rgba8i "rgba8i" Rg32i "rg32i" Rg16i "rg16i" Rg8i "rg8i" R32i "r32i"
        R16i "r16i" R8i "r8i"
        Rgba32ui "rgba32ui" Rgba16ui "rgba16ui" Rgb10A2ui "rgb10_a2ui" Rgba8ui "rgba8ui" Rg32ui "rg32ui"
        Rg16ui "rg16ui" Rg8ui "rg8ui" R32ui "r32ui" R16ui "r16ui" R8ui "r8ui"
        R64i "r64i" R64ui "r64ui"
    }
}

impl ImageFormat {
    /// The scalar that a shader reads from a texel.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::R64i => Scalar::I64,
            Self::R64ui => Scalar::U64,
            _ if self >= Self::Rgba32ui => Scalar::U32,
            _ if self >= Self::Rgba32i => Scalar::I32,
            _ => Scalar::F32,
        }
    }

    /// How many channels a texel has.
    pub fn channels(self) -> u8 {
        let word = self.word().trim_end_matches("_snorm");
        word.bytes().filter(|letter| b"rgba".contains(letter)).count() as u8
    }

    /// Whether ESSL has this format without an extension.
    pub const fn is_in_es(self) -> bool {
        use ImageFormat::*;
        matches!(self, Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm)
            || matches!(self, Rgba32i | Rgba16i | Rgba8i | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui)
    }
}

bitflags::bitflags! {
    /// The qualifiers that are either there or not.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// Interpolated inside the covered part of the pixel.
        const CENTROID = 1 << 0;
        /// Interpolated at each sample.
        const SAMPLE = 1 << 1;
        /// One value for a whole tessellation patch.
        const PATCH = 1 << 2;
        /// One value for a mesh shader's primitive.
        const PER_PRIMITIVE = 1 << 3;
        /// Computed alike in every shader that computes it alike.
        const INVARIANT = 1 << 4;
        /// Computed without fusing or reordering.
        const PRECISE = 1 << 5;
        /// Writes are seen by other invocations.
        const COHERENT = 1 << 6;
        /// May change at any time.
        const VOLATILE = 1 << 7;
        /// Reached through no other variable.
        const RESTRICT = 1 << 8;
        /// Never written.
        const READ_ONLY = 1 << 9;
        /// Never read.
        const WRITE_ONLY = 1 << 10;
        /// A local or parameter declared `const`, whose value isn't a constant expression.
        const IMMUTABLE = 1 << 11;
        /// The value may differ between invocations, so that a resource which it indexes may too.
        const NON_UNIFORM = 1 << 12;
        /// A block with no instance name, whose members are in the global scope.
        const ANONYMOUS = 1 << 13;
        /// Made up by the compiler. Its name is only a hint, and it may be optimised away.
        const GENERATED = 1 << 14;
        /// Added by the translation to stay: a uniform or input that the host must supply, or a local that raises precision.
        const ADDED = 1 << 15;
        /// The outermost array dimension counts the vertices or primitives of a stage, and takes up no locations.
        const ARRAYED = 1 << 16;
        /// HLSL's `unorm` texels.
        const UNORM = 1 << 17;
        /// HLSL's `snorm` texels.
        const SNORM = 1 << 18;
        /// HLSL's rasterizer-ordered resources.
        const RASTER_ORDERED = 1 << 19;
        /// `gl_FragColor`: one output that goes to every draw buffer.
        const BROADCAST = 1 << 20;
        /// A built-in whose block the source redeclared, as a separable OpenGL program must.
        const REDECLARED = 1 << 21;
        /// The qualifiers of images and storage blocks.
        const MEMORY = Self::COHERENT.bits() | Self::VOLATILE.bits() | Self::RESTRICT.bits()
            | Self::READ_ONLY.bits() | Self::WRITE_ONLY.bits();
    }
}

/// The set of numbers that a binding is one of. Equal numbers of different classes don't clash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BindingClass {
    /// Vulkan: one set of numbers for all resources.
    #[default]
    Descriptor,
    /// OpenGL: separate numbers for uniform blocks, storage blocks, textures, images and atomic counters.
    OpenGl,
    /// Direct3D's `b` registers.
    ConstantBuffer,
    /// Direct3D's `t` registers.
    ShaderResource,
    /// Direct3D's `u` registers.
    UnorderedAccess,
    /// Direct3D's `s` registers.
    Sampler,
}

/// An HLSL semantic that is no system value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Semantic {
    /// The name without its trailing digits, in the source's letter case.
    pub name: Symbol,
    /// The trailing digits, if any.
    pub index: Option<u32>,
}

/// The qualifiers of a variable, member or function result. Defaults that the source set have been applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    /// The ones that are either there or not.
    pub flags: Flags,
    /// Always present in ESSL for a type that can have one.
    pub precision: Option<Precision>,
    /// As stated.
    pub interpolation: Option<Interpolation>,
    /// For the matrices here, and those in nested structs that have no order of their own. Column-major if nothing says.
    pub matrix_order: Option<MatrixOrder>,
    /// Of a storage image.
    pub format: Option<ImageFormat>,
    /// What the pipeline makes of this input or output.
    pub built_in: Option<BuiltIn>,
    /// Of an input or output from or for HLSL. A colour output has a `location` instead.
    pub semantic: Option<Semantic>,
    /// Of an input, an output, a loose uniform or a ray payload.
    pub location: Option<u32>,
    /// The first component within the location.
    pub component: Option<u8>,
    /// The blend source of a colour output.
    pub index: Option<u8>,
    /// The vertex stream of a geometry shader's output.
    pub stream: Option<u8>,
    /// The descriptor set or register space.
    pub set: Option<u32>,
    /// The binding or register.
    pub binding: Option<u32>,
    /// What `binding` counts.
    pub binding_class: BindingClass,
    /// In bytes, from the start of the block or the atomic counter buffer: `offset` or `packoffset`.
    pub offset: Option<u32>,
    /// The least alignment of a block's member, in bytes.
    pub align: Option<u32>,
    /// The attachment that a subpass input reads.
    pub input_attachment: Option<u32>,
    /// The transform-feedback buffer.
    pub xfb_buffer: Option<u8>,
    /// The offset there. Only an output that has one is captured.
    pub xfb_offset: Option<u32>,
}
