//! Everything that is bound, and OpenGL's loose uniforms.

use hachure_ir::{self as ir, BindingClass, Dimension, Flags, Qualifiers, TextureClass, Type, TypeId};

use super::{Describer, Subject, blocks::block_of, gl_types::gl_type};
use crate::{
    Access, Binding, Class, FlatUniform, Language, Memory, Normalized, Reflection, Register, Resource, ResourceKind,
    Texture, Uniform, Variable,
};

pub(super) fn access(flags: Flags) -> Access {
    match (flags.contains(Flags::READ_ONLY), flags.contains(Flags::WRITE_ONLY)) {
        (true, _) => Access::Read,
        (false, true) => Access::Write,
        (false, false) => Access::ReadWrite,
    }
}

pub(super) fn memory(flags: Flags) -> Memory {
    Memory {
        coherent: flags.intersects(Flags::COHERENT | Flags::VOLATILE),
        raster_ordered: flags.contains(Flags::RASTER_ORDERED),
    }
}

impl<'a> Describer<'a> {
    /// Lists the blocks and resources in `subject`, which lies within arrays of the `outer` lengths in `variable`.
    pub(super) fn add_bound(
        &self,
        subject: Subject<'a>,
        variable: &ir::Variable,
        outer: &[Option<u32>],
        out: &mut Reflection,
    ) {
        let module = self.module;
        let array = [outer, &self.dimensions(subject.ty)].concat();
        let block = block_of(module, subject.ty);
        if let Some(id) = block {
            out.blocks.push(crate::Block { array: array.clone(), ..self.block(subject.clone(), id, variable) });
        } else if let Some(detail) = self.resource(subject.ty, &subject.qualifiers) {
            let mut resource = self.variable(subject, detail, Vec::new());
            resource.ty.array = array;
            return out.resources.push(resource);
        }
        let is_anonymous = subject.qualifiers.flags.contains(Flags::ANONYMOUS);
        for mut member in self.members(subject.ty, subject.used).filter(|it| module.is_opaque(it.ty)) {
            if !is_anonymous {
                let (outer, inner) = (&subject.declaration, &mut member.declaration);
                let source_name = format!("{}.{}", outer.original_name(), inner.original_name());
                inner.name = format!("{}.{}", outer.name, inner.name);
                inner.source_name = Some(source_name).filter(|it| *it != inner.name);
            }
            self.add_bound(member, variable, &array, out);
        }
    }

    /// Where something with `qualifiers` is bound, which in HLSL takes a `register`.
    pub(super) fn binding(&self, qualifiers: &Qualifiers, register: Register) -> Binding {
        let is_descriptor = qualifiers.binding.is_some() && qualifiers.binding_class == BindingClass::Descriptor;
        Binding {
            set: (!self.language.is_opengl()).then(|| qualifiers.set.unwrap_or(0)),
            binding: qualifiers.binding,
            register: (self.language == Language::Hlsl && !is_descriptor).then_some(register),
        }
    }

    fn resource(&self, ty: TypeId, qualifiers: &Qualifiers) -> Option<Resource> {
        let ty = self.module.types.innermost_type(ty);
        let (kind, register) = match ty {
            Type::Texture(it) if it.dimension == Dimension::Subpass => (ResourceKind::SubpassInput, Register::T),
            Type::Texture(it) => match it.class {
                TextureClass::Combined => (ResourceKind::CombinedSampler, Register::T),
                TextureClass::Separate => (ResourceKind::Texture, Register::T),
                TextureClass::Storage => (ResourceKind::Image, Register::U),
            },
            Type::Sampler | Type::ComparisonSampler => (ResourceKind::Sampler, Register::S),
            Type::AtomicCounter => (ResourceKind::AtomicCounter, Register::U),
            Type::AccelerationStructure => (ResourceKind::AccelerationStructure, Register::T),
            _ => return None,
        };
        let flags = qualifiers.flags;
        let texture = if let Type::Texture(texture) = ty { Some(texture) } else { None };
        let ranges = [(Flags::UNORM, Normalized::Unorm), (Flags::SNORM, Normalized::Snorm)];
        Some(Resource {
            kind,
            binding: self.binding(qualifiers, register),
            texture: texture.map(|it| Texture {
                dimension: it.dimension,
                arrayed: it.arrayed,
                multisampled: it.multisampled,
                texel: it.scalar,
                format: qualifiers.format,
                normalized: ranges.into_iter().find(|&(flag, _)| flags.contains(flag)).map(|(_, range)| range),
            }),
            comparison: ty == Type::ComparisonSampler || texture.is_some_and(|it| it.shadow),
            access: if register == Register::U { access(flags) } else { Access::Read },
            memory: memory(flags),
            offset: qualifiers.offset.filter(|_| kind == ResourceKind::AtomicCounter),
            input_attachment: qualifiers.input_attachment,
        })
    }

    pub(super) fn add_loose_uniform(&self, subject: Subject<'a>, out: &mut Reflection) {
        let types = &self.module.types;
        let is_subroutine = matches!(types.innermost_type(subject.ty), Type::Subroutine(_));
        let uniform = self.uniform(subject);
        if is_subroutine {
            return out.subroutine_uniforms.push(uniform);
        }
        let mut location = uniform.detail.location;
        flatten(&uniform, uniform.name(), &uniform.ty.array, &mut location, &mut out.flat_uniforms);
        out.uniforms.push(uniform);
    }

    fn uniform(&self, subject: Subject<'a>) -> Variable<Uniform> {
        let types = &self.module.types;
        let detail = Uniform {
            gl_type: gl_type(types.innermost_type(subject.ty)),
            location: subject.qualifiers.location,
            locations: self.module.uniform_locations(subject.ty),
        };
        let members = self.members(subject.ty, subject.used).map(|member| self.uniform(member)).collect();
        self.variable(subject, detail, members)
    }
}

/// Lists the part of `uniform` that is called `path` and still has the `array` dimensions, from `location` on.
fn flatten(
    uniform: &Variable<Uniform>,
    path: &str,
    array: &[Option<u32>],
    location: &mut Option<u32>,
    out: &mut Vec<FlatUniform>,
) {
    let is_struct = uniform.ty.class == Class::Struct;
    match array {
        [_, ..] if is_struct && uniform.detail.locations == 0 => {}
        [length, inner @ ..] if is_struct || !inner.is_empty() => {
            for index in 0..length.unwrap_or(1) {
                flatten(uniform, &format!("{path}[{index}]"), inner, location, out);
            }
        }
        [] if is_struct => {
            for member in &uniform.members {
                flatten(member, &format!("{path}.{}", member.name()), &member.ty.array, location, out);
            }
        }
        _ => {
            let size = array.first().map_or(1, |length| length.unwrap_or(1));
            out.push(FlatUniform {
                name: format!("{path}{}", if array.is_empty() { "" } else { "[0]" }),
                gl_type: uniform.detail.gl_type.clone(),
                precision: uniform.precision,
                size,
                location: *location,
                used: uniform.declaration.used,
            });
            *location = location.map(|first| first.saturating_add(size));
        }
    }
}
