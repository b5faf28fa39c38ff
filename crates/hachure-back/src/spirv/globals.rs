//! Global variables and their decorations.

use hachure_ir::{
    Flags, Interpolation, Item, Packing, Qualifiers, Scalar, Scalars, Stage, Storage, StructKind, TextureClass, Type,
    TypeId, Variable, VariableId, VulkanVersion, layout::Rules,
};
use spirv::{Capability, Decoration, Op, StorageClass};

use super::{
    Writer,
    binary::{Id, Subject, Words},
    places::{Binding, Root},
    types::Form,
};

impl Writer<'_> {
    /// Declares what the host or another stage can see, whether it is used or not, and what has to be initialized.
    pub(super) fn declare_globals(&mut self) {
        let module = self.module;
        for &item in &module.items {
            let Item::Variable(id) = item else { continue };
            let variable = &module[id];
            self.span = variable.span;

            let is_needed = match variable.storage {
                Storage::Constant | Storage::Specialization(_) => self.bind_constant(id),
                Storage::Private | Storage::Shared => variable.initializer.is_some_and(|value| !self.is_known(value)),
                _ => variable.qualifiers.built_in.is_none() || variable.qualifiers.xfb_offset.is_some(),
            };
            if is_needed {
                self.declare_global(id);
            }
        }
    }

    /// Where a global lives, and in what form.
    fn storage_of(&self, variable: &Variable) -> (StorageClass, Form) {
        let module = self.module;
        let innermost = module.types.innermost_type(variable.ty);
        let rules = if let Type::Struct(id) = innermost { module.block_rules(id) } else { Rules::new(Packing::Std140) };
        let class = match (variable.storage, innermost) {
            (Storage::Uniform, Type::Struct(_)) => return (StorageClass::Uniform, Form::Laid(rules)),
            (Storage::Uniform, Type::Texture(texture)) if texture.class == TextureClass::Storage => {
                return (StorageClass::UniformConstant, variable.qualifiers.format.map_or(Form::Plain, Form::Image));
            }
            (Storage::Buffer, _) if self.vulkan == VulkanVersion::V1_0 => {
                return (StorageClass::Uniform, Form::BufferBlock(rules));
            }
            (Storage::Buffer, _) => return (StorageClass::StorageBuffer, Form::Laid(rules)),
            (Storage::PushConstant, _) => return (StorageClass::PushConstant, Form::Laid(rules)),
            (Storage::ShaderRecord, _) => return (StorageClass::ShaderRecordBufferKHR, Form::Laid(rules)),
            (Storage::Uniform, _) => StorageClass::UniformConstant,
            (Storage::Input, _) => StorageClass::Input,
            (Storage::Output, _) => StorageClass::Output,
            (Storage::Shared, _) => StorageClass::Workgroup,
            (Storage::RayPayload, _) => StorageClass::RayPayloadKHR,
            (Storage::IncomingRayPayload, _) => StorageClass::IncomingRayPayloadKHR,
            (Storage::HitAttribute, _) => StorageClass::HitAttributeKHR,
            (Storage::CallableData, _) => StorageClass::CallableDataKHR,
            (Storage::IncomingCallableData, _) => StorageClass::IncomingCallableDataKHR,
            (Storage::TaskPayload, _) => StorageClass::TaskPayloadWorkgroupEXT,
            _ => StorageClass::Private,
        };
        (class, Form::Plain)
    }

    /// Declares a variable outside any function, with its first value if that is a constant.
    pub(super) fn global_variable(&mut self, class: StorageClass, ty: Id, initial: Option<Id>) -> Id {
        let pointer = self.pointer_type(class, ty);
        let operands: Words = [class as u32].into_iter().chain(initial).collect();
        let id = self.out.declare(Op::Variable, Some(pointer), &operands);
        // From SPIR-V 1.4 on, the entry point lists all globals.
        if matches!(class, StorageClass::Input | StorageClass::Output) || self.vulkan >= VulkanVersion::V1_2 {
            self.interface.push(id);
        }
        id
    }

    pub(super) fn declare_global(&mut self, id: VariableId) -> Root {
        let (module, variable) = (self.module, &self.module[id]);
        let (class, form) = self.storage_of(variable);
        let ty = self.stored_type(variable.ty, form);
        let is_buffer = variable.storage == Storage::Buffer;
        self.require_storage(variable.ty, if is_buffer { StorageClass::StorageBuffer } else { class });
        if class == StorageClass::UniformConstant && !module.is_opaque(variable.ty) {
            self.needs_opengl(&format!("the uniform `{}` outside a block", &module[variable.source_name]));
        }

        let value = variable.initializer.filter(|_| !variable.storage.is_in_function() && form == Form::Plain);
        let initial = value.and_then(|value| self.constant(value));
        if value.is_some() && initial.is_none() {
            self.deferred.push(id);
        }
        let initial = if class == StorageClass::Workgroup { initial.map(|_| self.null(variable.ty)) } else { initial };
        let pointer = self.global_variable(class, ty, initial);
        match class {
            StorageClass::Private | StorageClass::Workgroup => self.name_private(pointer, variable.name),
            _ => self.out.name(pointer, if variable.is(Flags::ANONYMOUS) { "" } else { &module[variable.name] }),
        }
        self.decorate_variable(pointer, variable);

        let qualifiers = &variable.qualifiers;
        match class {
            StorageClass::Input | StorageClass::Output => self.decorate_interface(pointer, variable),
            StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer => {
                self.out.decorate(pointer, Decoration::DescriptorSet, &[qualifiers.set.unwrap_or(0)]);
                self.out.decorate_with(pointer, Decoration::Binding, qualifiers.binding);
                self.out.decorate_with(pointer, Decoration::InputAttachmentIndex, qualifiers.input_attachment);
                let texture = module.types.innermost_texture(variable.ty);
                if is_buffer || texture.is_some_and(|texture| texture.class == TextureClass::Storage) {
                    self.decorate_memory(pointer.into(), qualifiers.flags);
                }
            }
            _ => {}
        }
        let root = Root::new(pointer, class, form);
        self.bindings[id.index()] = Binding::Place(root);
        root
    }

    /// The decorations that any variable may have.
    pub(super) fn decorate_variable(&mut self, pointer: Id, variable: &Variable) {
        let types = &self.module.types;
        if variable.qualifiers.built_in.is_none() {
            self.decorate_precision(pointer, variable.ty, &variable.qualifiers);
        }
        if !variable.ty.is_numeric() && matches!(types.innermost_type(variable.ty), Type::BufferReference(_)) {
            let alone = variable.is(Flags::RESTRICT);
            self.out.decorate(
                pointer,
                if alone { Decoration::RestrictPointer } else { Decoration::AliasedPointer },
                &[],
            );
        }
    }

    fn decorate_interface(&mut self, pointer: Id, variable: &Variable) {
        let (module, mut qualifiers) = (self.module, variable.qualifiers);
        if let Some(built_in) = qualifiers.built_in {
            qualifiers = self.decorate_built_in(pointer, built_in, variable);
        } else if module.type_contains(variable.ty, &|part| matches!(part, Type::Numeric(Scalar::Bool, _))) {
            self.needs_direct3d("a `bool` between stages");
        }
        let element = module.types.innermost(variable.ty);
        let Some(block) = module.types.as_struct(element).filter(|&id| module[id].kind == StructKind::Interface) else {
            self.decorate_varying(pointer.into(), variable.ty, variable.storage, &qualifiers);
            return self.decorate_capture(pointer, qualifiers.xfb_offset.map(|_| &qualifiers));
        };

        // A location is either on the variable or on every member, and only the former suits an array of blocks.
        let members = &module[block].members;
        let start = qualifiers.location.or(members.first().and_then(|first| first.qualifiers.location));
        let locations = members.iter().scan(start, |next, member| {
            let (implied, location) = (*next, member.qualifiers.location.or(*next));
            *next = location.map(|location| location.saturating_add(module.slots(member.ty)));
            Some((member, location, location == implied && member.qualifiers.component.is_none()))
        });
        let in_order = locations.clone().all(|(_, _, is_implied)| is_implied);
        let ty = self.plain_type(element);
        let shared = qualifiers.flags & (Flags::PATCH | Flags::PER_PRIMITIVE);
        let outer = Qualifiers { flags: shared, location: start.filter(|_| in_order), ..Qualifiers::default() };
        self.decorate_varying(pointer.into(), TypeId::VOID, variable.storage, &outer);
        for (index, (member, location, _)) in (0..).zip(locations) {
            let inner = Qualifiers {
                flags: member.qualifiers.flags | qualifiers.flags,
                interpolation: member.qualifiers.interpolation.or(qualifiers.interpolation),
                location: location.filter(|_| !in_order),
                stream: None,
                ..member.qualifiers
            };
            self.decorate_varying(Subject::Member(ty, index), member.ty, variable.storage, &inner);
        }
        self.decorate_stream(pointer.into(), qualifiers.stream.or(members.iter().find_map(|it| it.qualifiers.stream)));
        let captured = members.iter().map(|member| &member.qualifiers).find(|it| it.xfb_offset.is_some());
        self.decorate_capture(pointer, captured);
    }

    /// Decorates an input or output, or a member of a block of them.
    fn decorate_varying(&mut self, subject: Subject, ty: TypeId, storage: Storage, qualifiers: &Qualifiers) {
        let (module, flags) = (self.module, qualifiers.flags);
        self.out.decorate_with(subject, Decoration::Location, qualifiers.location);
        self.out.decorate_with(subject, Decoration::Component, qualifiers.component);
        self.out.decorate_with(subject, Decoration::Index, qualifiers.index);
        self.out.decorate_with(subject, Decoration::Offset, qualifiers.xfb_offset);
        self.decorate_stream(subject, qualifiers.stream);

        let is_rasterized = (module.stage, storage) == (Stage::Fragment, Storage::Input);
        let between_stages =
            !matches!((module.stage, storage), (Stage::Vertex, Storage::Input) | (Stage::Fragment, Storage::Output));
        let exact = Scalars::INTEGERS | Scalars::of(&[Scalar::F64]);
        let is_exact = || module.type_contains(ty, &|part| matches!(part, Type::Numeric(it, _) if exact.has(it)));
        let interpolation = match qualifiers.interpolation {
            Some(Interpolation::PerVertex) if is_rasterized => Some(Decoration::PerVertexKHR),
            _ if is_rasterized && is_exact() => Some(Decoration::Flat),
            Some(Interpolation::Flat) => Some(Decoration::Flat),
            Some(Interpolation::NoPerspective) => Some(Decoration::NoPerspective),
            _ => None,
        };
        let decorations = [
            interpolation.filter(|_| between_stages),
            (between_stages && flags.contains(Flags::CENTROID)).then_some(Decoration::Centroid),
            (between_stages && flags.contains(Flags::SAMPLE)).then_some(Decoration::Sample),
            flags.contains(Flags::PATCH).then_some(Decoration::Patch),
            flags.contains(Flags::PER_PRIMITIVE).then_some(Decoration::PerPrimitiveEXT),
            flags.contains(Flags::INVARIANT).then_some(Decoration::Invariant),
        ];
        for decoration in decorations.into_iter().flatten() {
            self.out.decorate(subject, decoration, &[]);
            match decoration {
                Decoration::PerVertexKHR => self.require(Capability::FragmentBarycentricKHR),
                Decoration::Sample => self.require(Capability::SampleRateShading),
                Decoration::PerPrimitiveEXT => self.require(Capability::MeshShadingEXT),
                _ => {}
            }
        }
    }

    fn decorate_stream(&mut self, subject: Subject, stream: Option<u8>) {
        if let Some(stream @ 1..) = stream {
            self.require(Capability::GeometryStreams);
            self.out.decorate(subject, Decoration::Stream, &[stream.into()]);
        }
    }

    /// Says which transform-feedback buffer an output goes to, if it or one of its members is `captured`.
    fn decorate_capture(&mut self, pointer: Id, captured: Option<&Qualifiers>) {
        let (module, Some(captured)) = (self.module, captured) else { return };
        let buffer = captured.xfb_buffer.unwrap_or(0);
        let stated = module.modes.xfb_strides.iter().find(|&&(number, _)| number == buffer).map(|&(_, stride)| stride);
        let stride = stated.unwrap_or_else(|| {
            let parts = module.globals().flat_map(|id| {
                let members = module.members(module.types.innermost(module[id].ty));
                members.iter().map(|it| (it.ty, &it.qualifiers)).chain([(module[id].ty, &module[id].qualifiers)])
            });
            let extents = parts.filter(|(_, it)| it.xfb_buffer.unwrap_or(0) == buffer).filter_map(|(ty, it)| {
                let (offset, layout) = (it.xfb_offset?, module.layout(ty, Rules::new(Packing::Structured)));
                Some((offset.saturating_add(layout.size), layout.alignment))
            });
            let (end, alignment) = extents.fold((0, 4), |most, it| (it.0.max(most.0), it.1.max(most.1)));
            hachure_ir::layout::align_up(end, alignment)
        });
        self.require(Capability::TransformFeedback);
        self.out.decorate(pointer, Decoration::XfbBuffer, &[buffer.into()]);
        self.out.decorate(pointer, Decoration::XfbStride, &[stride]);
    }
}
