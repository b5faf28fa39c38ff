//! Interned types, structs and blocks.

use hachure_source::{Span, Symbol};
use rustc_hash::FxHashMap;

use crate::{
    Comments, ExprId, Flags, FunctionId, Module, Qualifiers, Scalar, Shape, StructId, TextureType, TypeId, VariableId,
};

/// The length of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArraySize {
    /// Known now, and at least 1.
    Fixed(u32),
    /// Computed from specialization constants.
    Specialized {
        /// The expression that gives it.
        length: ExprId,
        /// Its value when no constant is specialized.
        default: u32,
    },
    /// Up to the host: the last member of a storage block, or an unbounded array of resources.
    Runtime,
}

impl ArraySize {
    /// The length, taking specialization constants at their defaults.
    pub const fn count(self) -> Option<u32> {
        match self {
            Self::Fixed(count) | Self::Specialized { default: count, .. } => Some(count),
            Self::Runtime => None,
        }
    }
}

/// What a [`TypeId`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// A scalar, vector or matrix. [`TypeId`] answers questions about these by itself.
    Numeric(Scalar, Shape),
    /// Elements of one type. In an array of arrays the outermost is the one indexed first.
    Array(TypeId, ArraySize),
    /// A struct or a block.
    Struct(StructId),
    /// A texture, with or without its sampler, or a storage image.
    Texture(TextureType),
    /// A sampler alone.
    Sampler,
    /// A sampler for depth comparisons.
    ComparisonSampler,
    /// OpenGL's `atomic_uint`.
    AtomicCounter,
    /// The 64-bit address of a storage block. Its members are reached as those of a struct are.
    BufferReference(StructId),
    /// A scene to trace rays in.
    AccelerationStructure,
    /// The state of an inline ray trace.
    RayQuery,
    /// A choice among the functions that implement a [`FunctionKind::SubroutineType`](crate::FunctionKind).
    Subroutine(FunctionId),
    /// The format of a debug print.
    String,
    /// A type that only one language has, such as HLSL's `TriangleStream<T>` or `InputPatch<T, N>`.
    ///
    /// Lowering for that language introduces it. No front end leaves one in a finished module.
    Native {
        /// Its name there.
        name: Symbol,
        /// Its type argument.
        element: Option<TypeId>,
        /// Its numeric argument.
        count: Option<u32>,
    },
}

/// The types of a module, other than the numeric ones.
#[derive(Clone, Debug, Default)]
pub struct Types {
    entries: Vec<Type>,
    handles: FxHashMap<Type, TypeId>,
}

impl Types {
    /// The handle for `ty`.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Numeric(scalar, Shape::Scalar) => TypeId::of(scalar),
            Type::Numeric(scalar, Shape::Vector(size)) => TypeId::vector(scalar, size),
            Type::Numeric(scalar, Shape::Matrix { columns, rows }) => TypeId::matrix(scalar, columns, rows),
            _ if self.entries.len() < Self::SEARCHED => match self.entries.iter().position(|&entry| entry == ty) {
                Some(position) => Self::handle(position),
                None => self.push(ty),
            },
            _ => {
                let unhashed = self.entries.iter().enumerate().skip(self.handles.len());
                self.handles.extend(unhashed.map(|(position, &entry)| (entry, Self::handle(position))));
                self.handles.get(&ty).copied().unwrap_or_else(|| self.push(ty))
            }
        }
    }

    /// Most shaders have a handful of types, and searching so few is quicker than setting up a hash table.
    const SEARCHED: usize = 16;

    fn push(&mut self, ty: Type) -> TypeId {
        self.entries.push(ty);
        Self::handle(self.entries.len() - 1)
    }

    const fn handle(position: usize) -> TypeId {
        TypeId::new(TypeId::VOID.index() + 1 + position)
    }

    /// What `id` stands for.
    #[inline]
    pub fn get(&self, id: TypeId) -> Type {
        match (id.scalar(), id.shape()) {
            (Some(scalar), Some(shape)) => Type::Numeric(scalar, shape),
            _ if id == TypeId::VOID => Type::Void,
            _ => self.entries[id.index() - TypeId::VOID.index() - 1],
        }
    }

    /// Every type that isn't numeric or void, whether or not anything still uses it.
    pub fn iter(&self) -> impl Iterator<Item = (TypeId, Type)> {
        self.entries.iter().enumerate().map(|(position, &ty)| (Self::handle(position), ty))
    }

    /// One more than the index of the highest handle, for side tables.
    pub fn bound(&self) -> usize {
        Self::handle(self.entries.len()).index()
    }

    /// An array of `count` elements.
    pub fn array(&mut self, element: TypeId, count: u32) -> TypeId {
        self.intern(Type::Array(element, ArraySize::Fixed(count)))
    }

    /// The element type and size, if `id` is an array.
    #[inline]
    pub fn as_array(&self, id: TypeId) -> Option<(TypeId, ArraySize)> {
        if let Type::Array(element, size) = self.get(id) { Some((element, size)) } else { None }
    }

    /// The struct or block, if `id` is one.
    #[inline]
    pub fn as_struct(&self, id: TypeId) -> Option<StructId> {
        if let Type::Struct(id) = self.get(id) { Some(id) } else { None }
    }

    /// The texture or image type, if `id` is one.
    #[inline]
    pub fn as_texture(&self, id: TypeId) -> Option<TextureType> {
        if let Type::Texture(texture) = self.get(id) { Some(texture) } else { None }
    }

    /// What is left of `id` without its array dimensions.
    #[inline]
    pub fn innermost(&self, mut id: TypeId) -> TypeId {
        while let Some((element, _)) = self.as_array(id) {
            id = element;
        }
        id
    }

    /// The struct or block that `id` is, or is an array of.
    #[inline]
    pub fn innermost_struct(&self, id: TypeId) -> Option<StructId> {
        self.as_struct(self.innermost(id))
    }

    /// The texture or image type that `id` is, or is an array of.
    #[inline]
    pub fn innermost_texture(&self, id: TypeId) -> Option<TextureType> {
        self.as_texture(self.innermost(id))
    }

    /// What [`Self::innermost`] stands for.
    #[inline]
    pub fn innermost_type(&self, id: TypeId) -> Type {
        self.get(self.innermost(id))
    }

    /// The array dimensions of `id`, outermost first.
    pub fn dimensions(&self, id: TypeId) -> impl Iterator<Item = ArraySize> {
        std::iter::successors(self.as_array(id), |&(element, _)| self.as_array(element)).map(|(_, size)| size)
    }

    /// The array dimensions of `id` around another innermost type.
    pub fn with_innermost(&mut self, id: TypeId, innermost: TypeId) -> TypeId {
        let Some((element, size)) = self.as_array(id) else { return innermost };
        let element = self.with_innermost(element, innermost);
        self.intern(Type::Array(element, size))
    }

    /// What indexing `id` yields: an element, a column or a component.
    #[inline]
    pub fn element(&self, id: TypeId) -> Option<TypeId> {
        match self.get(id) {
            Type::Array(element, _) => Some(element),
            Type::Numeric(_, Shape::Matrix { .. }) => Some(id.column()),
            Type::Numeric(_, Shape::Vector(_)) => Some(id.component()),
            _ => None,
        }
    }
}

/// The rule that gives a buffer's members their offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// GLSL's `std140`.
    Std140,
    /// GLSL's `std430`.
    Std430,
    /// `GL_EXT_scalar_block_layout`.
    Scalar,
    /// OpenGL's `shared`: the driver's choice, which is taken as `std140` wherever there is no driver to ask.
    Shared,
    /// OpenGL's `packed`, taken as [`Self::Shared`] is.
    Packed,
    /// Direct3D's legacy constant buffer, in rows of 16 bytes.
    Cbuffer,
    /// Direct3D's structured buffer.
    Structured,
}

/// Whether a shader may write to a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferAccess {
    /// Direct3D's `t` registers.
    Read,
    /// Direct3D's `u` registers.
    ReadWrite,
}

/// How a buffer is presented to the shader.
///
/// Every form but `Members` and `TextureBuffer` is an object in HLSL, which locals, members and parameters can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferForm {
    /// A GLSL block or a `cbuffer`.
    Members,
    /// A `tbuffer`.
    TextureBuffer,
    /// `ConstantBuffer<T>`: the one member is the `T`.
    Constant,
    /// `StructuredBuffer<T>`: the one member is a run-time array of `T`.
    Structured(BufferAccess),
    /// `AppendStructuredBuffer<T>`, laid out as `Structured`.
    Append,
    /// `ConsumeStructuredBuffer<T>`, laid out as `Structured`.
    Consume,
    /// `ByteAddressBuffer`: the one member is a run-time array of `uint`. See [`Op::BytesAt`](crate::Op).
    Bytes(BufferAccess),
}

/// What a [`Struct`] declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructKind {
    /// A struct of the global scope. Stages match these by name.
    Global,
    /// A struct of an inner scope or of a pass, listed among the globals all the same. Its name need not be unique.
    Inner,
    /// A struct that OpenGL declares, such as `gl_DepthRangeParameters`.
    BuiltIn,
    /// A block of inputs or outputs.
    Interface,
    /// A uniform, storage or push-constant block. Its variable declares it, so it is no item of its own.
    Buffer(Packing, BufferForm),
    /// The block behind a [`Type::BufferReference`].
    Referenced {
        /// Its layout.
        packing: Packing,
        /// `buffer_reference_align`, if stated.
        alignment: Option<u32>,
    },
}

/// A member of a struct or block. What the block says of all its members has been copied to each.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its name in the output.
    pub name: Symbol,
    /// Its name in the source, for reflection.
    pub source_name: Symbol,
    /// Its type.
    pub ty: TypeId,
    /// Its qualifiers.
    pub qualifiers: Qualifiers,
    /// See [`Variable::written_length`](crate::Variable::written_length).
    pub written_length: Option<ExprId>,
    /// What the host should supply unless it knows better: a constant expression. The shader never evaluates it.
    pub default: Option<ExprId>,
    /// The comments above it and after it on its line.
    pub comments: Comments,
    /// Its name in the source.
    pub span: Span,
}

impl Member {
    /// A member with no qualifiers.
    pub fn new(name: Symbol, ty: TypeId, span: Span) -> Self {
        let (qualifiers, comments) = Default::default();
        Self { name, source_name: name, ty, qualifiers, written_length: None, default: None, comments, span }
    }
}

/// A struct or a block.
#[derive(Clone, Debug)]
pub struct Struct {
    /// Its name in the output. An anonymous struct's is [`Symbol::EMPTY`] until a pass names it.
    pub name: Symbol,
    /// Its name in the source, for reflection.
    pub source_name: Symbol,
    /// What it declares.
    pub kind: StructKind,
    /// Its members. Only HLSL allows none.
    pub members: Vec<Member>,
    /// Its name in the source.
    pub span: Span,
}

impl Struct {
    /// The layout rule, if this is a buffer's block.
    pub const fn packing(&self) -> Option<Packing> {
        match self.kind {
            StructKind::Buffer(packing, _) | StructKind::Referenced { packing, .. } => Some(packing),
            _ => None,
        }
    }

    /// Whether this is a block of any kind.
    pub const fn is_block(&self) -> bool {
        !matches!(self.kind, StructKind::Global | StructKind::Inner | StructKind::BuiltIn)
    }
}

impl Module {
    /// Adds a struct, without listing it among the items.
    pub fn add_struct(&mut self, name: Symbol, kind: StructKind, members: Vec<Member>) -> (StructId, TypeId) {
        let id = self.structs.push(Struct { name, source_name: name, kind, members, span: self.span });
        (id, self.types.intern(Type::Struct(id)))
    }

    /// The members of a struct, a block or the block behind a reference. Other types have none.
    ///
    /// A block can hold a reference to itself, so a recursive walk uses [`Types::as_struct`] instead.
    #[inline]
    pub fn members(&self, ty: TypeId) -> &[Member] {
        match self.types.get(ty) {
            Type::Struct(id) | Type::BufferReference(id) => &self.structs[id].members,
            _ => &[],
        }
    }

    /// The block that the variable `id` is, or is an array of.
    #[inline]
    pub fn block_of(&self, id: VariableId) -> Option<StructId> {
        self.types.innermost_struct(self[id].ty).filter(|&block| self[block].is_block())
    }

    /// Whether the buffer `id` is declared `readonly`, as a whole or in each member.
    pub fn is_read_only(&self, id: VariableId) -> bool {
        let members = self.members(self.types.innermost(self[id].ty));
        self[id].is(Flags::READ_ONLY) || members.iter().all(|it| it.qualifiers.flags.contains(Flags::READ_ONLY))
    }

    /// Whether `test` holds for `ty` or for any element or member inside it. References are not followed.
    ///
    /// Front ends bound the nesting and the total size of a type, and so the cost of this.
    pub fn type_contains(&self, ty: TypeId, test: &impl Fn(Type) -> bool) -> bool {
        match self.types.get(ty) {
            found if test(found) => true,
            Type::Array(element, _) => self.type_contains(element, test),
            Type::Struct(id) => self.structs[id].members.iter().any(|member| self.type_contains(member.ty, test)),
            _ => false,
        }
    }

    /// Whether `ty` is or holds a handle to a resource: a texture, a sampler, an HLSL buffer object or the like.
    pub fn is_opaque(&self, ty: TypeId) -> bool {
        !ty.is_numeric() && self.type_contains(ty, &|ty| self.is_handle(ty))
    }

    /// Whether `ty` is itself such a handle.
    #[inline]
    pub(crate) fn is_handle(&self, ty: Type) -> bool {
        match ty {
            Type::Void | Type::Numeric(..) | Type::Array(..) | Type::BufferReference(_) => false,
            Type::Struct(id) => {
                use BufferForm::{Members, TextureBuffer};
                matches!(self.structs[id].kind, StructKind::Buffer(_, form) if !matches!(form, Members | TextureBuffer))
            }
            _ => true,
        }
    }
}
