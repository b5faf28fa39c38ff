//! Globals, structs and blocks.

use hachure_ir::{
    ArraySize, Availability, Flags, MatrixOrder, Member, Packing, Qualifiers, Scalar, Shape, Stage, Storage, Struct,
    StructId, StructKind, TextureClass, Type, TypeId, Variable, VariableId,
};

use super::{Glsl, features::*, layout::Layout};
use crate::text::{Expressions, Printer, Statements};

/// What a block says once, if all its members have it.
const SHARED_BY_MEMBERS: Flags = Flags::MEMORY.union(Flags::PATCH).union(Flags::PER_PRIMITIVE);

impl Glsl<'_> {
    pub(super) fn struct_definition(&mut self, id: StructId) {
        let definition = &self.module[id];
        if definition.kind == StructKind::BuiltIn {
            return;
        }
        self.span = definition.span;
        self.gap_unless_commented();
        self.line_at(definition.span);
        if let StructKind::Referenced { packing, alignment } = definition.kind {
            self.require(BUFFER_REFERENCE);
            self.layout(|layout| {
                layout.word("buffer_reference");
                layout.packing(packing, Storage::Buffer);
                layout.value("buffer_reference_align", alignment);
            });
            let shared = Qualifiers { flags: shared_flags(definition), ..Qualifiers::default() };
            self.memory_qualifiers(shared.flags);
            self.push("buffer ");
            self.members(definition, |printer, member| printer.buffer_member(member, &shared, Storage::Buffer));
            self.defined_references.push(id);
        } else {
            self.push("struct ");
            self.members(definition, |_, _| {});
        }
        self.push(";\n");
        self.gap();
    }

    /// Writes a struct's or block's name and its members in braces, each after what `qualify` writes for it.
    fn members(&mut self, definition: &Struct, mut qualify: impl FnMut(&mut Self, &Member)) {
        self.name(definition.name);
        self.push(" ");
        self.open();
        for member in &definition.members {
            self.span = member.span;
            self.comments_above(member.comments);
            self.line_at(member.span);
            qualify(self, member);
            self.precision(member.ty, member.qualifiers.precision);
            self.type_name(member.ty);
            self.push(" ");
            self.name(member.name);
            self.dimensions(member.ty, member.written_length);
            self.push(";\n");
            self.comments_after(member.comments);
        }
        if definition.members.is_empty() {
            self.line();
            self.push("bool empty;\n");
        }
        self.close();
    }

    fn buffer_member(&mut self, member: &Member, block: &Qualifiers, storage: Storage) {
        let is_matrix = |ty| matches!(ty, Type::Numeric(_, Shape::Matrix { .. }));
        let is_row_major = member.qualifiers.matrix_order.or(block.matrix_order) == Some(MatrixOrder::RowMajor)
            && self.module.type_contains(member.ty, &is_matrix);
        self.layout(|layout| {
            if is_row_major {
                layout.word("row_major");
            }
            layout.required(ENHANCED_LAYOUT, "offset", member.qualifiers.offset);
            layout.required(ENHANCED_LAYOUT, "align", member.qualifiers.align);
        });
        if storage == Storage::Buffer {
            self.memory_qualifiers(member.qualifiers.flags - block.flags);
        }
    }

    pub(super) fn global(&mut self, id: VariableId) {
        let module = self.module;
        let variable = &module[id];
        if variable.qualifiers.built_in.is_some() || self.workgroup_axis(id).is_some() {
            return;
        }
        self.span = variable.span;
        let innermost = module.types.innermost(variable.ty);
        if let Some(block) = module.block_of(id) {
            return self.block(variable, &module[block]);
        }
        let qualifiers = &variable.qualifiers;
        let is_image = module.types.as_texture(innermost).is_some_and(|it| it.class == TextureClass::Storage);
        self.line_at(variable.span);
        self.layout(|layout| {
            layout.variable(qualifiers, variable.storage, innermost);
            if is_image {
                layout.image_format(qualifiers);
            }
        });
        self.interpolation(qualifiers, qualifiers.flags, variable.ty, variable.storage);
        if matches!(module.types.get(innermost), Type::Subroutine(_)) {
            self.push("subroutine ");
        }
        self.storage(variable.storage);
        if is_image {
            self.memory_qualifiers(qualifiers.flags);
        }
        if variable.storage == Storage::Input
            && module.stage == Stage::Vertex
            && innermost.scalar() == Some(Scalar::F64)
        {
            self.require(DOUBLE_ATTRIBUTE);
        }
        self.precision(variable.ty, qualifiers.precision);
        self.type_name(variable.ty);
        self.push(" ");
        if matches!(variable.storage, Storage::Input | Storage::Output) || variable.initializer.is_none() {
            self.instance(variable);
        } else {
            self.declarator(id);
        }
        self.push(";\n");
    }

    /// Writes a global's name and array dimensions. The stage says how many vertices there are.
    fn instance(&mut self, variable: &Variable) {
        self.name(variable.name);
        match self.module.types.as_array(variable.ty) {
            None => {}
            Some((element, _))
                if variable.is(Flags::ARRAYED) && !(self.is_es() && self.module.stage == Stage::Fragment) =>
            {
                self.push("[]");
                self.dimensions(element, None);
            }
            Some((_, size)) => {
                if size == ArraySize::Runtime {
                    self.require(UNBOUNDED_ARRAY);
                }
                self.dimensions(variable.ty, variable.written_length);
            }
        }
    }

    fn block(&mut self, variable: &Variable, block: &Struct) {
        let (module, storage) = (self.module, variable.storage);
        if block.members.is_empty() {
            return;
        }
        let shared = Qualifiers {
            flags: (variable.qualifiers.flags & SHARED_BY_MEMBERS) | shared_flags(block),
            xfb_buffer: variable
                .qualifiers
                .xfb_buffer
                .or_else(|| block.members.iter().find_map(|it| it.qualifiers.xfb_buffer)),
            location: block.members[0].qualifiers.location.or(variable.qualifiers.location),
            ..variable.qualifiers
        };
        self.require(match storage {
            Storage::Input | Storage::Output => INTERFACE_BLOCK,
            Storage::Buffer => STORAGE_BLOCK,
            _ => UNIFORM_BLOCK,
        });
        if shared.location.is_some() && self.has_locations(storage) {
            self.require(MEMBER_LOCATION);
        }
        self.gap_unless_commented();
        self.line_at(block.span);
        self.layout(|layout| {
            block.packing().into_iter().for_each(|packing| layout.packing(packing, storage));
            layout.variable(&shared, storage, TypeId::VOID);
        });
        if storage == Storage::Buffer {
            self.memory_qualifiers(shared.flags);
        }
        self.interpolation(&Qualifiers::default(), shared.flags - Flags::MEMORY, TypeId::VOID, storage);
        self.storage(storage);
        let mut next = shared.location;
        self.members(block, |printer, member| {
            if block.kind != StructKind::Interface {
                return printer.buffer_member(member, &shared, storage);
            }
            let mut own = member.qualifiers;
            own.interpolation = own.interpolation.or(shared.interpolation);
            printer.layout(|layout| {
                if layout.printer.has_locations(storage) {
                    let is_implied = own.location == next && own.component.is_none();
                    layout.required(MEMBER_LOCATION, "location", own.location.filter(|_| !is_implied));
                    layout.required(ENHANCED_LAYOUT, "component", own.component);
                }
                layout.feedback(&own, &shared);
            });
            next = own.location.or(next).map(|it| it.saturating_add(module.slots(member.ty)));
            own.flags |= variable.qualifiers.flags | shared.flags;
            printer.interpolation(&own, own.flags - shared.flags, member.ty, storage);
        });
        if !variable.is(Flags::ANONYMOUS) {
            self.span = variable.span;
            self.require_type(variable.ty);
            self.push(" ");
            self.instance(variable);
        }
        self.push(";\n");
        self.gap();
    }

    pub(super) fn storage(&mut self, storage: Storage) {
        let is_old = !self.at_least(130, 300);
        let word = match storage {
            Storage::Local | Storage::Parameter(_) | Storage::Private => return,
            Storage::Input if is_old && self.module.stage == Stage::Vertex => "attribute ",
            Storage::Input | Storage::Output if is_old => "varying ",
            Storage::Input => "in ",
            Storage::Output => "out ",
            Storage::Constant | Storage::Specialization(_) => "const ",
            Storage::Shared => "shared ",
            Storage::Uniform | Storage::PushConstant => "uniform ",
            Storage::Buffer | Storage::ShaderRecord => "buffer ",
            Storage::RayPayload => "rayPayloadEXT ",
            Storage::IncomingRayPayload => "rayPayloadInEXT ",
            Storage::HitAttribute => "hitAttributeEXT ",
            Storage::CallableData => "callableDataEXT ",
            Storage::IncomingCallableData => "callableDataInEXT ",
            Storage::TaskPayload => "taskPayloadSharedEXT ",
        };
        self.push(word);
    }
}

fn shared_flags(block: &Struct) -> Flags {
    block.members.iter().fold(SHARED_BY_MEMBERS, |flags, member| flags & member.qualifiers.flags)
}

impl Layout<'_, '_> {
    fn packing(&mut self, packing: Packing, storage: Storage) {
        let is_uniform = storage == Storage::Uniform;
        let usual = match (self.printer.is_vulkan(), is_uniform) {
            (false, _) => Packing::Shared,
            (true, true) => Packing::Std140,
            (true, false) => Packing::Std430,
        };
        if packing == usual {
            return;
        }
        if packing == Packing::Scalar || packing == Packing::Std430 && is_uniform {
            self.printer.require(SCALAR_LAYOUT);
        }
        match packing {
            Packing::Std140 => self.word("std140"),
            Packing::Std430 => self.word("std430"),
            Packing::Scalar => self.word("scalar"),
            Packing::Packed => self.word("packed"),
            Packing::Shared => self.word("shared"),
            Packing::Cbuffer | Packing::Structured => {
                self.printer.lacks("Direct3D's packing", &Availability::NOWHERE);
            }
        }
    }

    /// Where a global is to be found, as far as the dialect can say. Reflection tells the host the rest.
    fn variable(&mut self, qualifiers: &Qualifiers, storage: Storage, innermost: TypeId) {
        let location = qualifiers.location;
        if self.printer.has_locations(storage) {
            self.value("location", location);
            self.required(ENHANCED_LAYOUT, "component", qualifiers.component);
        } else if storage == Storage::Output && !self.printer.is_varying(storage) && self.printer.has_several_colours()
        {
            self.required(OUTPUT_LOCATION, "location", location);
        }
        match storage {
            Storage::Output => {
                self.required(BLEND_SOURCE, "index", qualifiers.index.filter(|&index| index > 0));
                self.feedback(qualifiers, &Qualifiers::default());
            }
            Storage::Specialization(id) => self.required(VULKAN_ONLY, "constant_id", Some(id)),
            Storage::PushConstant | Storage::ShaderRecord => {
                self.printer.require(VULKAN_ONLY);
                self.word(if storage == Storage::PushConstant { "push_constant" } else { "shaderRecordEXT" });
            }
            Storage::Uniform | Storage::Buffer => {
                let is_counter = self.printer.module.types.get(innermost) == Type::AtomicCounter;
                if self.printer.is_vulkan() {
                    self.value("input_attachment_index", qualifiers.input_attachment);
                    self.value("set", qualifiers.set);
                }
                if self.printer.at_least(420, 310) || is_counter {
                    self.required(COUNTER_BINDING, "binding", qualifiers.binding);
                }
                self.value("offset", qualifiers.offset.filter(|_| is_counter));
            }
            _ => {}
        }
    }

    fn image_format(&mut self, qualifiers: &Qualifiers) {
        match qualifiers.format {
            Some(format) => {
                if !format.is_in_es() {
                    self.printer.require(IMAGE_FORMAT);
                }
                self.word(format.word());
            }
            None => {
                self.printer.require(UNFORMATTED_IMAGE);
                if !qualifiers.flags.contains(Flags::WRITE_ONLY) {
                    self.printer.require(UNFORMATTED_LOAD);
                }
            }
        }
    }
}

impl Glsl<'_> {
    /// Whether any colour output is elsewhere than OpenGL puts a lone one.
    fn has_several_colours(&self) -> bool {
        self.module.globals().map(|id| &self.module[id]).any(|it| {
            it.storage == Storage::Output && (it.qualifiers.location > Some(0) || it.qualifiers.index > Some(0))
        })
    }
}
