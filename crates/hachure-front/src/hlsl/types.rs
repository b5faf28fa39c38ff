//! HLSL's types, which tell apart more than the IR's do, and the values that have them.

use hachure_ir::{
    ArraySize, BufferAccess, BufferForm, Dimension, ExprId, Flags, MatrixOrder, Member, Packing, Precision, Scalar,
    Scalars, Shape, StructId, StructKind, TextureClass, Type, TypeId,
};
use hachure_source::{Result, Span, Symbol, bail};
use rustc_hash::FxHashMap;

use super::{Parser, attributes::Annotations, names::SpaceId};
use crate::shared::SEARCHED_MEMBERS;

/// Which of the HLSL scalars that share one of the IR's is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flavor {
    /// A literal without a suffix, which takes on the type of whatever it meets.
    Literal,
    /// `min10float` or `min12int`.
    Min10,
    /// `min16float`, `min16int` or `min16uint`.
    Min16,
    /// `half`, without 16-bit types.
    Half,
    /// The enumeration whose names are in this space.
    Enum(SpaceId),
    /// A `RayQuery` with these flags.
    Query(u32),
    /// An entry of a descriptor heap, which converts to any resource.
    Descriptor,
    /// A texture whose texels are read as this struct or matrix.
    Texels(TypeId),
    /// The scalar itself.
    #[default]
    Plain,
}

bitflags::bitflags! {
    /// What a type says beside its shape and scalar.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u16 {
        /// `const`.
        const CONST = 1 << 0;
        /// A vector of one component, which the IR holds as a scalar.
        const SINGLE = 1 << 1;
        /// `row_major`.
        const ROW_MAJOR = 1 << 2;
        /// `column_major`.
        const COLUMN_MAJOR = 1 << 3;
        /// `unorm`.
        const UNORM = 1 << 4;
        /// `snorm`.
        const SNORM = 1 << 5;
        /// A `RasterizerOrdered` resource.
        const RASTER_ORDERED = 1 << 6;
        /// An `InputPatch`, which the IR holds as an array.
        const INPUT_PATCH = 1 << 7;
        /// An `OutputPatch`, likewise.
        const OUTPUT_PATCH = 1 << 8;
        /// An `enum class`, which converts to nothing by itself.
        const SCOPED = 1 << 9;
        /// A texture of bools, which the IR holds as `uint`s.
        const BOOL_TEXELS = 1 << 10;
        /// Direct3D 9's `sampler`, which doesn't say what it samples.
        const ANY_DIMENSION = 1 << 11;
        /// Either kind of patch.
        const PATCH = Self::INPUT_PATCH.bits() | Self::OUTPUT_PATCH.bits();
        /// Either order.
        const ORDER = Self::ROW_MAJOR.bits() | Self::COLUMN_MAJOR.bits();
    }
}

/// An HLSL type. Of an array or a texture, the flavor and traits are those of the elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    pub id: TypeId,
    pub flavor: Flavor,
    pub traits: Traits,
}

impl From<TypeId> for Ty {
    fn from(id: TypeId) -> Self {
        Self::new(id, Flavor::Plain)
    }
}

impl Ty {
    pub const VOID: Self = Self::new(TypeId::VOID, Flavor::Plain);
    pub const BOOL: Self = Self::new(TypeId::BOOL, Flavor::Plain);
    pub const INT: Self = Self::new(TypeId::INT, Flavor::Plain);
    pub const UINT: Self = Self::new(TypeId::UINT, Flavor::Plain);
    pub const FLOAT: Self = Self::new(TypeId::FLOAT, Flavor::Plain);

    pub const fn new(id: TypeId, flavor: Flavor) -> Self {
        Self { id, flavor, traits: Traits::empty() }
    }

    /// The same flavor and traits on another of the IR's types.
    pub const fn with_id(self, id: TypeId) -> Self {
        Self { id, ..self }
    }

    /// This numeric type's scalar, in the shape of `like`.
    pub fn shaped(self, like: TypeId) -> Self {
        Self::new(self.id.scalar().map_or(like, |scalar| like.with_scalar(scalar)), self.flavor)
    }

    /// This numeric type's scalar, `size` times.
    pub const fn sized(self, size: u8) -> Self {
        Self::new(self.id.with_size(size), self.flavor)
    }

    pub const fn is(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Whether overloads on the two would be one function.
    pub fn same(self, other: Self) -> bool {
        self.id == other.id && self.flavor == other.flavor && self.is(Traits::SINGLE) == other.is(Traits::SINGLE)
    }

    /// The type of a variable that holds such a value.
    pub fn settled(self) -> Self {
        let flavor =
            if matches!(self.flavor, Flavor::Literal | Flavor::Descriptor) { Flavor::Plain } else { self.flavor };
        Self { id: self.id, flavor, traits: self.traits - Traits::CONST }
    }

    /// The stated order, in terms of the IR's columns, which are HLSL's rows.
    pub const fn order(self) -> MatrixOrder {
        if self.is(Traits::ROW_MAJOR) { MatrixOrder::ColumnMajor } else { MatrixOrder::RowMajor }
    }

    /// The qualifiers that the type of a resource implies.
    pub fn flags(self) -> Flags {
        let mut flags = Flags::empty();
        flags.set(Flags::UNORM, self.is(Traits::UNORM));
        flags.set(Flags::SNORM, self.is(Traits::SNORM));
        flags.set(Flags::RASTER_ORDERED, self.is(Traits::RASTER_ORDERED));
        flags
    }
}

/// Whether a value may be assigned to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// The expression reads the value, and [`Parser::store`] can tell from its form how to write it.
    Write,
}

/// An expression with its HLSL type.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub expr: ExprId,
    pub ty: Ty,
    pub access: Access,
}

impl Value {
    /// A value that can't be assigned to.
    pub const fn new(expr: ExprId, ty: Ty) -> Self {
        Self { expr, ty, access: Access::Read }
    }
}

/// A few values, on the stack.
pub type Values = smallvec::SmallVec<[Value; 6]>;

/// A run of bits within a member.
#[derive(Clone, Copy, Debug)]
pub struct Bits {
    pub offset: u8,
    pub width: u8,
}

/// A data member as the source sees it. A base class is a field with no name.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Symbol,
    pub ty: Ty,
    /// The number of the IR's member that holds it.
    pub member: u32,
    pub bits: Option<Bits>,
    pub annotations: Annotations,
    pub span: Span,
}

/// What HLSL knows about a struct or buffer beyond the IR's members.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub fields: Vec<Field>,
    /// Where its methods, nested types and static members are.
    pub space: Option<SpaceId>,
    pub base: Option<StructId>,
    /// Whether its closing brace has been seen.
    pub complete: bool,
    pub scalars: u64,
    /// How many bits its last member has left for bit-fields.
    pub free_bits: u8,
    /// The fields past [`SEARCHED_MEMBERS`], by name.
    later_fields: FxHashMap<Symbol, usize>,
}

impl Record {
    /// Its own field of this name.
    pub fn field(&self, name: Symbol) -> Option<&Field> {
        let early = self.fields.iter().take(SEARCHED_MEMBERS).find(|field| field.name == name);
        early.or_else(|| self.later_fields.get(&name).map(|&at| &self.fields[at]))
    }

    pub fn push(&mut self, field: Field, scalars: u64) {
        if self.fields.len() >= SEARCHED_MEMBERS {
            self.later_fields.insert(field.name, self.fields.len());
        }
        self.fields.push(field);
        self.scalars = self.scalars.saturating_add(scalars);
    }
}

impl Parser<'_> {
    /// A value with the plain type of `expr`.
    pub(super) fn plain(&self, expr: ExprId) -> Value {
        Value::new(expr, self.module.ty(expr).into())
    }

    /// The precision that a declaration of type `ty` states.
    pub(super) fn precision(&self, ty: Ty) -> Option<Precision> {
        let full = self.full_precision?;
        let innermost = self.module.types.innermost(ty.id);
        let has_precision = innermost.is_of(Scalars::of(&[Scalar::F32, Scalar::I32, Scalar::U32]))
            || self.module.types.as_texture(innermost).is_some();
        has_precision.then_some(match ty.flavor {
            Flavor::Min10 | Flavor::Min16 | Flavor::Half => Precision::Medium,
            _ => full,
        })
    }

    /// A member of the IR for a field of type `ty`.
    pub(super) fn new_member(&self, name: Symbol, ty: Ty, span: Span) -> Member {
        let mut member = Member::new(name, ty.id, span);
        member.qualifiers.precision = self.precision(ty);
        if self.module.types.innermost(ty.id).is_matrix() {
            member.qualifiers.matrix_order = Some(ty.order());
        }
        member
    }

    /// Adds a struct with no members yet.
    pub(super) fn add_record(&mut self, name: Symbol, kind: StructKind) -> (StructId, TypeId) {
        let added = self.module.add_struct(name, kind, Vec::new());
        self.records.resize_with(self.module.structs.len(), Record::default);
        added
    }

    /// Adds a field that has a member to itself, and returns the member's number.
    pub(super) fn add_field(&mut self, to: StructId, member: Member, ty: Ty, annotations: Annotations) -> u32 {
        let (number, scalars) = (self.module[to].members.len() as u32, self.scalar_count(ty.id));
        let field = Field { name: member.name, ty, member: number, bits: None, annotations, span: member.span };
        self.names.note_member(field.name);
        self.records[to.index()].push(field, scalars);
        self.module[to].members.push(member);
        number
    }

    pub(super) fn record(&self, ty: TypeId) -> Option<&Record> {
        self.records.get(self.module.types.as_struct(ty)?.index())
    }

    /// The struct that the user declared, if `ty` is one.
    pub(super) fn user_struct(&self, ty: TypeId) -> Option<StructId> {
        self.module.types.as_struct(ty).filter(|&id| !self.module[id].is_block())
    }

    /// The form and element type, if `ty` is a buffer object.
    pub(super) fn as_buffer(&self, ty: TypeId) -> Option<(BufferForm, Ty)> {
        let id = self.module.types.as_struct(ty)?;
        let StructKind::Buffer(_, form) = self.module[id].kind else { return None };
        let contents = self.records[id.index()].fields.first()?.ty;
        Some(match self.module.types.as_array(contents.id) {
            Some((element, ArraySize::Runtime)) => (form, contents.with_id(element)),
            _ => (form, contents),
        })
    }

    /// The type of a buffer object. All buffers of one form and element share it, so that they can be passed around.
    pub(super) fn buffer_type(&mut self, form: BufferForm, element: Ty) -> TypeId {
        let element = element.settled();
        if let Some(&known) = self.buffer_types.get(&(form, element)) {
            return known;
        }
        let (packing, contents) = match form {
            BufferForm::Constant | BufferForm::TextureBuffer => (Packing::Cbuffer, element.id),
            _ => (Packing::Structured, self.module.types.intern(Type::Array(element.id, ArraySize::Runtime))),
        };
        let (name, data) = (self.module.symbols.intern(buffer_name(form)), self.module.symbols.intern("data"));
        let (id, ty) = self.add_record(name, StructKind::Buffer(packing, form));
        let mut member = self.new_member(data, element.with_id(contents), self.module.span);
        if matches!(form, BufferForm::Structured(BufferAccess::Read) | BufferForm::Bytes(BufferAccess::Read)) {
            member.qualifiers.flags |= Flags::READ_ONLY;
        }
        self.add_field(id, member, element.with_id(contents), Annotations::default());
        let record = &mut self.records[id.index()];
        (record.complete, record.scalars) = (true, 1);
        self.buffer_types.insert((form, element), ty);
        ty
    }

    pub(super) fn array_of(&mut self, element: Ty, size: ArraySize, span: Span) -> Result<Ty> {
        self.require_complete(element, span)?;
        if self.is_unsized(element.id) {
            bail!(span, "only the first dimension of an array may be left out");
        }
        let array = self.module.types.intern(Type::Array(element.id, size));
        self.check_extent(array, span)?;
        Ok(element.with_id(array))
    }

    pub(super) fn is_unsized(&self, ty: TypeId) -> bool {
        matches!(self.module.types.get(ty), Type::Array(_, ArraySize::Runtime))
    }

    /// How many values an initializer list needs for a `ty`. A resource counts as one.
    pub(super) fn scalar_count(&self, ty: TypeId) -> u64 {
        match self.module.types.get(ty) {
            Type::Numeric(..) => ty.components().into(),
            Type::Array(element, size) => self.scalar_count(element) * u64::from(size.count().unwrap_or(1)),
            Type::Struct(id) => self.records[id.index()].scalars,
            _ => 1,
        }
    }

    /// Fails unless a variable or member can have type `ty`.
    pub(super) fn require_complete(&self, ty: Ty, span: Span) -> Result<()> {
        let innermost = self.module.types.innermost(ty.id);
        if innermost == TypeId::VOID || self.record(innermost).is_some_and(|record| !record.complete) {
            bail!(span, "`{}` is an incomplete type", self.describe(ty));
        }
        Ok(())
    }

    /// `ty` for a message, in HLSL's words.
    #[cold]
    pub(super) fn describe(&self, ty: Ty) -> String {
        let innermost = self.module.types.innermost(ty.id);
        let mut text = match (self.module.types.get(innermost), ty.flavor) {
            (Type::Numeric(_, Shape::Scalar), Flavor::Enum(space)) => self.module[self.space_name(space)].to_owned(),
            (Type::Numeric(scalar, shape), flavor) => {
                let name = scalar_name(scalar, flavor);
                match shape {
                    Shape::Scalar if ty.is(Traits::SINGLE) => format!("{name}1"),
                    Shape::Scalar => name.to_owned(),
                    Shape::Vector(size) => format!("{name}{size}"),
                    Shape::Matrix { columns, rows } => format!("{name}{columns}x{rows}"),
                }
            }
            (Type::Texture(texture), _) if texture.class != TextureClass::Combined => {
                let when = |condition: bool, word| if condition { word } else { "" };
                match texture.dimension {
                    Dimension::Subpass => "SubpassInput".to_owned(),
                    dimension => [
                        when(texture.class == TextureClass::Storage, "RW"),
                        when(dimension != Dimension::Buffer, "Texture"),
                        dimension.word(),
                        when(texture.multisampled, "MS"),
                        when(texture.arrayed, "Array"),
                    ]
                    .concat(),
                }
            }
            (Type::Sampler, _) => "SamplerState".to_owned(),
            (Type::ComparisonSampler, _) => "SamplerComparisonState".to_owned(),
            (Type::AccelerationStructure, _) => "RaytracingAccelerationStructure".to_owned(),
            (Type::RayQuery, _) => "RayQuery".to_owned(),
            _ => self.module.describe(innermost),
        };
        for size in self.module.types.dimensions(ty.id).map(ArraySize::count) {
            text += &size.map_or_else(|| "[]".to_owned(), |count| format!("[{count}]"));
        }
        text
    }
}

const fn scalar_name(scalar: Scalar, flavor: Flavor) -> &'static str {
    match (scalar, flavor) {
        (Scalar::F32, Flavor::Half) | (Scalar::F16, _) => "half",
        (Scalar::F32, Flavor::Min16) => "min16float",
        (Scalar::F32, Flavor::Min10) => "min10float",
        (Scalar::I32, Flavor::Min16) => "min16int",
        (Scalar::I32, Flavor::Min10) => "min12int",
        (Scalar::U32, Flavor::Min16) => "min16uint",
        _ => scalar.glsl_name(),
    }
}

const fn buffer_name(form: BufferForm) -> &'static str {
    match form {
        BufferForm::Members | BufferForm::Constant => "ConstantBuffer",
        BufferForm::TextureBuffer => "TextureBuffer",
        BufferForm::Structured(BufferAccess::Read) => "StructuredBuffer",
        BufferForm::Structured(BufferAccess::ReadWrite) => "RWStructuredBuffer",
        BufferForm::Append => "AppendStructuredBuffer",
        BufferForm::Consume => "ConsumeStructuredBuffer",
        BufferForm::Bytes(BufferAccess::Read) => "ByteAddressBuffer",
        BufferForm::Bytes(BufferAccess::ReadWrite) => "RWByteAddressBuffer",
    }
}
