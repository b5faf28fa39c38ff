//! Types. Every offset and stride is naga's natural one, since its writers heed no other.

use std::num::NonZeroU32;

use hachure_ir::{ArraySize, Scalar, Shape, StructId, Type, TypeId};
use hachure_source::{Result, Span};
use naga::{
    Handle, ScalarKind, StructMember, TypeInner, VectorSize,
    proc::{Alignment, TypeLayout},
};

use crate::Converter;

/// The members that lead from a variable to each of its atomics. Arrays on the way don't count.
pub(crate) type AtomicPaths<'a> = smallvec::SmallVec<[&'a [u32]; 2]>;

/// The rest of those `paths` that go through `member`.
pub(crate) fn through<'a>(paths: &AtomicPaths<'a>, member: u32) -> AtomicPaths<'a> {
    paths.iter().filter_map(|path| path.strip_prefix(&[member])).collect()
}

pub(crate) fn scalar(scalar: Scalar) -> naga::Scalar {
    let kind = match scalar {
        Scalar::Bool => return naga::Scalar::BOOL,
        _ if scalar.is_float() => ScalarKind::Float,
        _ if scalar.is_signed() => ScalarKind::Sint,
        _ => ScalarKind::Uint,
    };
    naga::Scalar { kind, width: (scalar.bits() / 8) as u8 }
}

pub(crate) const fn size(components: u8) -> VectorSize {
    match components {
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

pub(crate) fn length(size: ArraySize) -> naga::ArraySize {
    size.count().and_then(NonZeroU32::new).map_or(naga::ArraySize::Dynamic, naga::ArraySize::Constant)
}

impl Converter<'_> {
    pub(crate) fn insert(&mut self, inner: TypeInner, at: Span) -> Handle<naga::Type> {
        self.out.types.insert(naga::Type { name: None, inner }, crate::span(at))
    }

    /// The type of a value. `at` is blamed if naga has none such.
    pub(crate) fn ty(&mut self, ty: TypeId, at: Span) -> Result<Handle<naga::Type>> {
        if let Some(known) = self.types[ty.index()] {
            return Ok(known);
        }
        let made = self.make_type(ty, &AtomicPaths::new(), at)?;
        self.types[ty.index()] = Some(made);
        Ok(made)
    }

    /// The type of memory that holds a `ty`, with atomics at `paths`.
    pub(crate) fn stored(&mut self, ty: TypeId, paths: &AtomicPaths<'_>, at: Span) -> Result<Handle<naga::Type>> {
        if paths.is_empty() { self.ty(ty, at) } else { self.make_type(ty, paths, at) }
    }

    pub(crate) fn check_scalar(&self, scalar: Scalar, at: Span) -> Result<()> {
        match scalar {
            Scalar::I8 | Scalar::U8 => Err(self.lacks(at, "8-bit integers")),
            Scalar::F64 => Err(self.lacks(at, "doubles")),
            _ => Ok(()),
        }
    }

    fn make_type(&mut self, ty: TypeId, paths: &AtomicPaths<'_>, at: Span) -> Result<Handle<naga::Type>> {
        let inner = match self.source.types.get(ty) {
            Type::Numeric(component, shape) => {
                self.check_scalar(component, at)?;
                let scalar = scalar(component);
                match shape {
                    Shape::Scalar if paths.is_empty() => TypeInner::Scalar(scalar),
                    Shape::Scalar => TypeInner::Atomic(scalar),
                    _ if !paths.is_empty() => return Err(self.lacks(at, "an atomic on a component of a vector")),
                    Shape::Vector(components) => TypeInner::Vector { size: size(components), scalar },
                    Shape::Matrix { columns, rows } => {
                        TypeInner::Matrix { columns: size(columns), rows: size(rows), scalar }
                    }
                }
            }
            Type::Array(element, count) => {
                let base = self.stored(element, paths, at)?;
                TypeInner::Array { base, size: length(count), stride: self.layout(base, at)?.to_stride() }
            }
            Type::Struct(id) => return self.make_struct(id, paths),
            Type::AccelerationStructure | Type::RayQuery => return Err(self.lacks(at, "ray queries")),
            _ => return Err(self.lacks(at, &format!("a value of type `{}`", self.source.describe(ty)))),
        };
        Ok(self.insert(inner, at))
    }

    fn make_struct(&mut self, id: StructId, paths: &AtomicPaths<'_>) -> Result<Handle<naga::Type>> {
        let declared = &self.source[id];
        let mut members = Vec::with_capacity(declared.members.len());
        for (index, member) in (0..).zip(&declared.members) {
            let ty = self.stored(member.ty, &through(paths, index), member.span)?;
            members.push(StructMember { name: self.name(member.name), ty, binding: None, offset: 0 });
        }
        if members.is_empty() {
            let ty = self.ty(TypeId::UINT, declared.span)?;
            members.push(StructMember { name: Some("unused".into()), ty, binding: None, offset: 0 });
        }
        let name = self.name(declared.name).map(|name| name.replace('$', "")).unwrap_or_else(|| "Unnamed".into());
        self.lay_out(name, members, declared.span)
    }

    /// A struct of `members`, each at its natural offset.
    pub(crate) fn lay_out(
        &mut self,
        name: String,
        mut members: Vec<StructMember>,
        at: Span,
    ) -> Result<Handle<naga::Type>> {
        let (mut end, mut alignment) = (0u32, Alignment::ONE);
        for member in &mut members {
            let layout = self.layout(member.ty, at)?;
            member.offset = layout.alignment.round_up(end);
            end = member
                .offset
                .checked_add(layout.size)
                .filter(|&end| end < 1 << 31)
                .ok_or_else(|| self.too_large(at))?;
            alignment = alignment.max(layout.alignment);
        }
        let inner = TypeInner::Struct { members, span: alignment.round_up(end) };
        let ty = self.out.types.insert(naga::Type { name: Some(name), inner }, crate::span(at));
        self.struct_alignments.insert(ty, alignment);
        Ok(ty)
    }

    /// naga's `Layouter` would do, but it steps through all earlier types whenever there is a new one.
    fn layout(&self, ty: Handle<naga::Type>, at: Span) -> Result<TypeLayout> {
        let size = self.out.types[ty].inner.try_size(self.out.to_ctx()).ok_or_else(|| self.too_large(at))?;
        Ok(TypeLayout { size, alignment: self.alignment(ty) })
    }

    fn alignment(&self, ty: Handle<naga::Type>) -> Alignment {
        match self.out.types[ty].inner {
            TypeInner::Scalar(it) | TypeInner::Atomic(it) => Alignment::from_width(it.width),
            TypeInner::Vector { size, scalar } | TypeInner::Matrix { rows: size, scalar, .. } => {
                Alignment::from(size) * Alignment::from_width(scalar.width)
            }
            TypeInner::Array { base, .. } => self.alignment(base),
            _ => self.struct_alignments.get(&ty).copied().unwrap_or(Alignment::ONE),
        }
    }

    fn too_large(&self, at: Span) -> Box<hachure_source::Diagnostic> {
        self.lacks(at, "so large a type")
    }
}
