//! Types. One type of the IR has a SPIR-V type for each way in which it is stored.

use hachure_ir::{
    ArraySize, BufferAccess, BufferForm, Dimension, Flags, ImageFormat, MatrixOrder, Module, Packing, Precision,
    Qualifiers, Scalar, Scalars, Shape, StructId, StructKind, TextureClass, TextureType, Type, TypeId, VulkanVersion,
    layout::{Placed, Rules},
};
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Dim, Op, StorageClass};

use super::{
    Writer,
    binary::{Id, Subject, Words},
    requirements::NARROW,
};

/// How a value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// As every value is while it is computed with.
    Plain,
    /// In a buffer, where composites have offsets and strides, and a bool is a `uint`.
    Laid(Rules),
    /// A block, or an array of them, that is bound as a storage buffer before SPIR-V has a storage class for that.
    BufferBlock(Rules),
    /// A storage image of this format, or an array of them.
    Image(ImageFormat),
}

/// The types that have been declared.
pub struct Cache {
    plain: Vec<Id>,
    others: FxHashMap<(TypeId, Form), Id>,
    /// The references that are only declared forward, since their blocks may hold them.
    unfinished: Vec<(Id, StructId)>,
}

impl Cache {
    pub fn new(module: &Module) -> Self {
        Self { plain: vec![0; module.types.bound()], others: FxHashMap::default(), unfinished: Vec::new() }
    }
}

impl Writer<'_> {
    #[inline]
    pub(super) fn plain_type(&mut self, ty: TypeId) -> Id {
        match self.types.plain[ty.index()] {
            0 => self.stored_type(ty, Form::Plain),
            id => id,
        }
    }

    pub(super) fn stored_type(&mut self, ty: TypeId, form: Form) -> Id {
        let id = self.part_type(ty, form);
        while let Some((pointer, block)) = self.types.unfinished.pop() {
            let pointee = self.struct_type(block, Form::Laid(self.module.block_rules(block)));
            for member in &self.module[block].members {
                self.require_storage(member.ty, StorageClass::PhysicalStorageBuffer);
            }
            self.out.globals.push(Op::TypePointer, &[pointer, StorageClass::PhysicalStorageBuffer as u32, pointee]);
        }
        id
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.out.intern(Op::TypePointer, None, &[class as u32, pointee])
    }

    /// The struct that an instruction with two results yields.
    pub(super) fn pair_type(&mut self, first: TypeId, second: TypeId) -> Id {
        let members = [self.plain_type(first), self.plain_type(second)];
        self.out.intern(Op::TypeStruct, None, &members)
    }

    /// Like [`Self::stored_type`], but leaves references unfinished.
    fn part_type(&mut self, ty: TypeId, form: Form) -> Id {
        let (ty, form) = match (self.module.types.get(ty), form) {
            (Type::Numeric(Scalar::Bool, _), Form::Laid(_)) => (ty.with_scalar(Scalar::U32), Form::Plain),
            (Type::Numeric(..) | Type::BufferReference(_), _) => (ty, Form::Plain),
            _ => (ty, form),
        };
        let known =
            if form == Form::Plain { self.types.plain.get(ty.index()) } else { self.types.others.get(&(ty, form)) };
        if let Some(&id @ 1..) = known {
            return id;
        }
        let id = self.new_type(ty, form);
        if form == Form::Plain {
            self.types.plain[ty.index()] = id;
        } else {
            self.types.others.insert((ty, form), id);
        }
        id
    }

    fn new_type(&mut self, ty: TypeId, form: Form) -> Id {
        let (op, operands): (_, &[u32]) = match self.module.types.get(ty) {
            Type::Void => (Op::TypeVoid, &[]),
            Type::Numeric(scalar, Shape::Scalar) => return self.scalar_type(scalar),
            Type::Numeric(_, Shape::Vector(size)) => {
                (Op::TypeVector, &[self.part_type(ty.component(), form), size.into()])
            }
            Type::Numeric(scalar, Shape::Matrix { columns: columns @ 2.., rows: 2.. }) if scalar.is_float() => {
                (Op::TypeMatrix, &[self.part_type(ty.column(), form), columns.into()])
            }
            Type::Array(element, size) => return self.array_type(ty, element, size, form),
            Type::Struct(id) => return self.struct_type(id, form),
            Type::Texture(texture) if texture.class == TextureClass::Combined => {
                let image = self.image_type(texture, form);
                return self.out.intern(Op::TypeSampledImage, None, &[image]);
            }
            Type::Texture(texture) => return self.image_type(texture, form),
            Type::Sampler | Type::ComparisonSampler => return self.out.intern(Op::TypeSampler, None, &[]),
            Type::BufferReference(block) => {
                self.require(Capability::PhysicalStorageBufferAddresses);
                let id = self.out.id();
                self.out.globals.push(Op::TypeForwardPointer, &[id, StorageClass::PhysicalStorageBuffer as u32]);
                self.types.unfinished.push((id, block));
                return id;
            }
            Type::AccelerationStructure => {
                if !self.capabilities.contains(&Capability::RayTracingKHR) {
                    self.require(Capability::RayQueryKHR);
                }
                (Op::TypeAccelerationStructureKHR, &[])
            }
            Type::RayQuery => {
                self.require(Capability::RayQueryKHR);
                (Op::TypeRayQueryKHR, &[])
            }
            Type::AtomicCounter | Type::Subroutine(_) => return self.needs_opengl(&self.type_phrase(ty)),
            Type::Numeric(..) | Type::String | Type::Native { .. } => {
                return self.needs_direct3d(&self.type_phrase(ty));
            }
        };
        self.out.declare(op, None, operands)
    }

    fn type_phrase(&self, ty: TypeId) -> String {
        format!("the type `{}`", self.module.describe(ty))
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        self.narrow |= Scalars::of(&[scalar]) & NARROW;
        if scalar.bits() == 64 {
            self.require(if scalar.is_float() { Capability::Float64 } else { Capability::Int64 });
        }
        match scalar {
            Scalar::Bool => self.out.declare(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => self.out.declare(Op::TypeFloat, None, &[scalar.bits()]),
            _ => self.out.declare(Op::TypeInt, None, &[scalar.bits(), scalar.is_signed().into()]),
        }
    }

    fn array_type(&mut self, ty: TypeId, element: TypeId, size: ArraySize, form: Form) -> Id {
        let module = self.module;
        let mut operands = Words::from_slice(&[self.part_type(element, form)]);
        operands.extend(self.array_length(size));
        let op = if size == ArraySize::Runtime { Op::TypeRuntimeArray } else { Op::TypeArray };
        let of_blocks = module.types.innermost_struct(element).is_some_and(|id| module[id].is_block());
        match form {
            Form::Laid(rules) if !of_blocks => {
                let id = self.out.declare(op, None, &operands);
                self.out.decorate_with(id, Decoration::ArrayStride, module.layout(ty, rules).array_stride);
                id
            }
            _ => {
                if size == ArraySize::Runtime {
                    self.require(Capability::RuntimeDescriptorArray);
                }
                self.out.intern(op, None, &operands)
            }
        }
    }

    fn struct_type(&mut self, id: StructId, form: Form) -> Id {
        let (module, structure) = (self.module, &self.module[id]);
        let rules = if let Form::Laid(rules) | Form::BufferBlock(rules) = form { Some(rules) } else { None };
        let inner = |member| rules.map_or(Form::Plain, |rules| Form::Laid(rules.within(member)));
        let members: Words = structure.members.iter().map(|member| self.part_type(member.ty, inner(member))).collect();
        self.limit(members.len(), 16_383, "members in a struct");
        let ty = self.out.declare(Op::TypeStruct, None, &members);
        self.out.name(ty, &module[structure.name]);
        match form {
            Form::BufferBlock(_) => self.out.decorate(ty, Decoration::BufferBlock, &[]),
            Form::Laid(_) if structure.is_block() => self.out.decorate(ty, Decoration::Block, &[]),
            _ if structure.kind == StructKind::Interface => self.out.decorate(ty, Decoration::Block, &[]),
            _ => {}
        }
        let read_only = matches!(
            structure.kind,
            StructKind::Buffer(_, BufferForm::Structured(BufferAccess::Read) | BufferForm::Bytes(BufferAccess::Read))
        );
        let mut placed = rules.map(|rules| module.place_members(&structure.members, rules));
        for (index, member) in (0..).zip(&structure.members) {
            let subject = Subject::Member(ty, index);
            self.out.name(subject, &module[member.name]);
            self.decorate_precision(subject, member.ty, &member.qualifiers);
            if let Some(placed) = placed.as_mut().and_then(Iterator::next) {
                self.decorate_layout(subject, member.ty, placed);
                let implied = if read_only { Flags::READ_ONLY } else { Flags::empty() };
                if structure.is_block() {
                    self.decorate_memory(subject, (member.qualifiers.flags | implied) - Flags::RESTRICT);
                }
            }
        }
        ty
    }

    fn decorate_layout(&mut self, member: Subject, ty: TypeId, placed: Placed) {
        self.out.decorate(member, Decoration::Offset, &[placed.offset]);
        if let Some(stride) = placed.layout.matrix_stride.filter(|_| self.module.types.innermost(ty).is_matrix()) {
            let by_rows = placed.rules.order == MatrixOrder::RowMajor;
            self.out.decorate(member, if by_rows { Decoration::RowMajor } else { Decoration::ColMajor }, &[]);
            self.out.decorate(member, Decoration::MatrixStride, &[stride]);
        }
        let is_aligned = || placed.offset.is_multiple_of(self.module.layout(ty, Rules::new(Packing::Std430)).alignment);
        if ty.is_vector() && placed.rules.packing != Packing::Scalar && !is_aligned() {
            self.require_version(VulkanVersion::V1_1, "a vector at an offset that isn't a multiple of its size");
        }
    }

    pub(super) fn decorate_memory(&mut self, subject: Subject, flags: Flags) {
        const DECORATIONS: [(Flags, Decoration); 5] = [
            (Flags::COHERENT.union(Flags::VOLATILE), Decoration::Coherent),
            (Flags::VOLATILE, Decoration::Volatile),
            (Flags::RESTRICT, Decoration::Restrict),
            (Flags::READ_ONLY, Decoration::NonWritable),
            (Flags::WRITE_ONLY, Decoration::NonReadable),
        ];
        for (_, decoration) in DECORATIONS.into_iter().filter(|&(flag, _)| flags.intersects(flag)) {
            self.out.decorate(subject, decoration, &[]);
        }
    }

    pub(super) fn decorate_precision(&mut self, subject: impl Into<Subject>, ty: TypeId, qualifiers: &Qualifiers) {
        if is_relaxed(qualifiers.precision) {
            let ty = self.module.types.innermost(ty);
            if may_relax(ty) || self.module.types.as_texture(ty).is_some() {
                self.out.decorate(subject, Decoration::RelaxedPrecision, &[]);
            }
        }
    }

    /// The type of an image, or of the image inside a combined texture.
    pub(super) fn image_type(&mut self, texture: TextureType, form: Form) -> Id {
        let is_storage = texture.class == TextureClass::Storage;
        let either = |sampled, storage| Some(if is_storage { storage } else { sampled });
        let (dimension, capability) = match texture.dimension {
            Dimension::D1 => (Dim::Dim1D, either(Capability::Sampled1D, Capability::Image1D)),
            Dimension::D2 | Dimension::External => (Dim::Dim2D, None),
            Dimension::D3 => (Dim::Dim3D, None),
            Dimension::Cube if texture.arrayed => {
                (Dim::DimCube, either(Capability::SampledCubeArray, Capability::ImageCubeArray))
            }
            Dimension::Cube => (Dim::DimCube, None),
            Dimension::Buffer => (Dim::DimBuffer, either(Capability::SampledBuffer, Capability::ImageBuffer)),
            Dimension::Subpass => (Dim::DimSubpassData, Some(Capability::InputAttachment)),
            Dimension::Rectangle => return self.needs_opengl("a rectangle texture"),
        };
        let format = if let Form::Image(format) = form { Some(format) } else { None };
        let scalar = sampled_scalar(texture);
        let needs = [
            capability,
            (is_storage && texture.multisampled).then_some(Capability::StorageImageMultisample),
            (is_storage && texture.multisampled && texture.arrayed).then_some(Capability::ImageMSArray),
            (scalar.bits() == 64).then_some(Capability::Int64ImageEXT),
            format.filter(|&it| is_extended(it)).map(|_| Capability::StorageImageExtendedFormats),
        ];
        needs.into_iter().flatten().for_each(|capability| self.require(capability));
        let operands = [
            self.plain_type(TypeId::of(scalar)),
            dimension as u32,
            (texture.shadow && texture.class == TextureClass::Combined).into(),
            texture.arrayed.into(),
            texture.multisampled.into(),
            if is_storage || texture.dimension == Dimension::Subpass { 2 } else { 1 },
            format.map_or(spirv::ImageFormat::Unknown, |format| FORMATS[format as usize]) as u32,
        ];
        self.out.intern(Op::TypeImage, None, &operands)
    }
}

/// The scalar that Vulkan reads a texture's texels as: never one narrower than 32 bits.
pub const fn sampled_scalar(texture: TextureType) -> Scalar {
    match texture.scalar {
        Scalar::I64 | Scalar::U64 => texture.scalar,
        scalar if scalar.is_float() => Scalar::F32,
        scalar if scalar.is_signed() => Scalar::I32,
        _ => Scalar::U32,
    }
}

pub const fn is_relaxed(precision: Option<Precision>) -> bool {
    matches!(precision, Some(Precision::Low | Precision::Medium))
}

/// Whether `RelaxedPrecision` means anything for a `ty`.
pub const fn may_relax(ty: TypeId) -> bool {
    ty.is_of(Scalars::of(&[Scalar::I32, Scalar::U32, Scalar::F32]))
}

const fn is_extended(format: ImageFormat) -> bool {
    !format.is_in_es() && !matches!(format, ImageFormat::R64i | ImageFormat::R64ui)
}

/// SPIR-V's name for each [`ImageFormat`].
#[rustfmt::skip]
const FORMATS: [spirv::ImageFormat; ImageFormat::ALL.len()] = {
    use spirv::ImageFormat::*;
    [
        Rgba32f, Rgba16f, Rg32f, Rg16f, R11fG11fB10f, R32f, R16f, Rgba16, Rgb10A2, Rgba8, Rg16, Rg8, R16, R8,
        Rgba16Snorm, Rgba8Snorm, Rg16Snorm, Rg8Snorm, R16Snorm, R8Snorm,
        Rgba32i, Rgba16i, Rgba8i, Rg32i, Rg16i, Rg8i, R32i, R16i, R8i,
        Rgba32ui, Rgba16ui, Rgb10a2ui, Rgba8ui, Rg32ui, Rg16ui, Rg8ui, R32ui, R16ui, R8ui, R64i, R64ui,
    ]
};
