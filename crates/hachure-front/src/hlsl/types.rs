//! HLSL's types, which tell apart more than the IR's do, and the values that have them.

use hachure_ir::{
    ArraySize, BufferAccess, BufferForm, Dimension, ExprId, Flags, MatrixOrder, Member, Packing, Precision, Scalar,
    Scalars, Shape, StructId, StructKind, TextureClass, Type, TypeId,
};
use hachure_source::{Result, Span, Symbol, bail};

use super::{Parser, attributes::Annotations, names::SpaceId};

/// The most scalars that a type may have.
const MOST_SCALARS: u64 = 1 << 28;
/// How deep arrays and structs may nest.
const DEEPEST_TYPE: u8 = 32;

/// Which of the HLSL scalars that share one of the IR's is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
    /// The scalar itself.
    #[default]
    Plain,
}

bitflags::bitflags! {
    /// What a type says beside its shape and scalar.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
        /// Either kind of patch.
        const PATCH = Self::INPUT_PATCH.bits() | Self::OUTPUT_PATCH.bits();
        /// Either order.
        const ORDER = Self::ROW_MAJOR.bits() | Self::COLUMN_MAJOR.bits();
    }
}

/// An HLSL type. Of an array or a texture, the flavor and traits are those of the elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        let flavor = if self.flavor == Flavor::Literal { Flavor::Plain } else { self.flavor };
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
    /// How many structs and members a walk over its type meets.
    pub nodes: u32,
    pub depth: u8,
}

impl Parser<'_> {
    /// A value with the plain type of `expr`.
    pub(super) fn plain(&self, expr: ExprId) -> Value {
        Value::new(expr, self.ir.ty(expr).into())
    }

    /// The precision that a declaration of type `ty` states.
    pub(super) fn precision(&self, ty: Ty) -> Option<Precision> {
        let full = self.full_precision?;
        let innermost = self.ir.types.innermost(ty.id);
        let has_precision = innermost.is_of(Scalars::of(&[Scalar::F32, Scalar::I32, Scalar::U32]))
            || self.ir.types.as_texture(innermost).is_some();
        has_precision.then_some(match ty.flavor {
            Flavor::Min10 | Flavor::Min16 | Flavor::Half => Precision::Medium,
            _ => full,
        })
    }

    /// A member of the IR for a field of type `ty`.
    pub(super) fn new_member(&self, name: Symbol, ty: Ty, span: Span) -> Member {
        let mut member = Member::new(name, ty.id, span);
        member.qualifiers.precision = self.precision(ty);
        if self.ir.types.innermost(ty.id).is_matrix() {
            member.qualifiers.matrix_order = Some(ty.order());
        }
        member
    }

    /// Adds a struct with no members yet.
    pub(super) fn add_record(&mut self, name: Symbol, kind: StructKind) -> (StructId, TypeId) {
        let added = self.ir.add_struct(name, kind, Vec::new());
        self.records.resize_with(self.ir.structs.len(), Record::default);
        added
    }

    /// Adds a field that has a member to itself, and returns the member's number.
    pub(super) fn add_field(&mut self, to: StructId, member: Member, ty: Ty, annotations: Annotations) -> Result<u32> {
        const MOST_NODES: u32 = 1 << 16;
        let (scalars, depth) = (self.scalar_count(ty.id), self.depth(ty.id) + 1);
        let nodes = self.record(self.ir.types.innermost(ty.id)).map_or(0, |inner| inner.nodes);
        let (number, Member { name, span, .. }) = (self.ir[to].members.len() as u32, &member);
        let record = &mut self.records[to.index()];
        record.fields.push(Field { name: *name, ty, member: number, bits: None, annotations, span: *span });
        (record.scalars, record.depth) = (record.scalars + scalars, record.depth.max(depth));
        record.nodes += nodes + 1;
        if record.scalars > MOST_SCALARS || record.depth > DEEPEST_TYPE || record.nodes > MOST_NODES {
            bail!(*span, "this type is too large, or nested too deeply");
        }
        self.ir[to].members.push(member);
        Ok(number)
    }

    pub(super) fn record(&self, ty: TypeId) -> Option<&Record> {
        self.records.get(self.ir.types.as_struct(ty)?.index())
    }

    /// The struct that the user declared, if `ty` is one.
    pub(super) fn user_struct(&self, ty: TypeId) -> Option<StructId> {
        self.ir.types.as_struct(ty).filter(|&id| !self.ir[id].is_block())
    }

    /// The form and element type, if `ty` is a buffer object.
    pub(super) fn as_buffer(&self, ty: TypeId) -> Option<(BufferForm, Ty)> {
        let id = self.ir.types.as_struct(ty)?;
        let StructKind::Buffer(_, form) = self.ir[id].kind else { return None };
        let contents = self.records[id.index()].fields.first()?.ty;
        Some(match self.ir.types.as_array(contents.id) {
            Some((element, ArraySize::Runtime)) => (form, contents.with_id(element)),
            _ => (form, contents),
        })
    }

    /// The type of a buffer object. All buffers of one form and element share it, so that they can be passed around.
    pub(super) fn buffer_type(&mut self, form: BufferForm, element: Ty) -> Result<TypeId> {
        let element = element.settled();
        if let Some(&(_, _, known)) = self.buffer_types.iter().find(|known| (known.0, known.1) == (form, element)) {
            return Ok(known);
        }
        let (packing, contents) = match form {
            BufferForm::Constant | BufferForm::TextureBuffer => (Packing::Cbuffer, element.id),
            _ => (Packing::Structured, self.ir.types.intern(Type::Array(element.id, ArraySize::Runtime))),
        };
        let (name, data) = (self.ir.symbols.intern(buffer_name(form)), self.ir.symbols.intern("data"));
        let (id, ty) = self.add_record(name, StructKind::Buffer(packing, form));
        let mut member = self.new_member(data, element.with_id(contents), self.ir.span);
        if matches!(form, BufferForm::Structured(BufferAccess::Read) | BufferForm::Bytes(BufferAccess::Read)) {
            member.qualifiers.flags |= Flags::READ_ONLY;
        }
        self.add_field(id, member, element.with_id(contents), Annotations::default())?;
        let record = &mut self.records[id.index()];
        (record.complete, record.scalars) = (true, 1);
        self.buffer_types.push((form, element, ty));
        Ok(ty)
    }

    pub(super) fn array_of(&mut self, element: Ty, size: ArraySize, span: Span) -> Result<Ty> {
        let scalars = self.scalar_count(element.id).max(1) * u64::from(size.count().unwrap_or(1));
        if element.id == TypeId::VOID {
            bail!(span, "there are no arrays of `void`");
        } else if self.is_unsized(element.id) {
            bail!(span, "only the first dimension of an array may be left out");
        } else if scalars > MOST_SCALARS || self.depth(element.id) >= DEEPEST_TYPE {
            bail!(span, "this array is too large, or nested too deeply");
        }
        Ok(element.with_id(self.ir.types.intern(Type::Array(element.id, size))))
    }

    pub(super) fn is_unsized(&self, ty: TypeId) -> bool {
        matches!(self.ir.types.get(ty), Type::Array(_, ArraySize::Runtime))
    }

    /// How many values an initializer list needs for a `ty`. A resource counts as one.
    pub(super) fn scalar_count(&self, ty: TypeId) -> u64 {
        match self.ir.types.get(ty) {
            Type::Numeric(..) => ty.components().into(),
            Type::Array(element, size) => self.scalar_count(element) * u64::from(size.count().unwrap_or(1)),
            Type::Struct(id) => self.records[id.index()].scalars,
            _ => 1,
        }
    }

    fn depth(&self, ty: TypeId) -> u8 {
        match self.ir.types.get(ty) {
            Type::Array(element, _) => self.depth(element) + 1,
            Type::Struct(id) => self.records[id.index()].depth,
            _ => 0,
        }
    }

    /// Fails unless a variable or member can have type `ty`.
    pub(super) fn require_complete(&self, ty: Ty, span: Span) -> Result<()> {
        let innermost = self.ir.types.innermost(ty.id);
        if innermost == TypeId::VOID || self.record(innermost).is_some_and(|record| !record.complete) {
            bail!(span, "`{}` is an incomplete type", self.describe(ty));
        }
        Ok(())
    }

    /// `ty` for a message, in HLSL's words.
    #[cold]
    pub(super) fn describe(&self, ty: Ty) -> String {
        let innermost = self.ir.types.innermost(ty.id);
        let mut text = match (self.ir.types.get(innermost), ty.flavor) {
            (Type::Numeric(_, Shape::Scalar), Flavor::Enum(space)) => self.ir[self.space_name(space)].to_owned(),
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
            _ => self.ir.describe(innermost),
        };
        for size in self.ir.types.dimensions(ty.id).map(ArraySize::count) {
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
