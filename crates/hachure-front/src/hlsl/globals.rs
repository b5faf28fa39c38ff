//! Global variables: statics, resources, and the members of `cbuffer`s and of `$Globals`.

use hachure_ir::{
    BindingClass, BufferAccess, BufferForm, ExprId, Flags, Item, Module, Packing, Scalars, Stage, Storage, StructId,
    StructKind, TextureClass, Type, TypeId, Variable, VariableId,
};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};

use super::{
    Parser,
    attributes::{Annotations, Register, Role},
    declarations::Declarator,
    names::Binding,
    placement::Declared,
    types::{Flavor, Traits, Ty},
    words::{Keyword, Modifiers},
};

/// A block whose members are in the global scope.
#[derive(Clone, Copy)]
pub struct Block {
    variable: VariableId,
    record: StructId,
}

#[derive(Default)]
pub struct Blocks {
    /// The `cbuffer` being read.
    pub open: Option<Block>,
    /// The comments above it.
    opening: Option<hachure_ir::Comments>,
    /// `$Globals`.
    loose: Option<Block>,
    /// The member that the last declaration added.
    pub last_member: Option<(StructId, usize)>,
    /// Whether a block has a member whose struct may be listed after it.
    structs_are_late: bool,
    all: Vec<Block>,
}

/// The `[[vk::binding]]`s of resources that have a `register` too, which is what their module has.
#[derive(Clone, Debug, Default)]
pub struct VulkanBindings(Vec<(VariableId, Register)>);

impl VulkanBindings {
    /// Puts them in the place of the registers, for a target that isn't HLSL.
    pub fn apply(&self, module: &mut Module) {
        self.0.iter().for_each(|&(id, binding)| bind(&mut module[id], binding));
    }
}

fn bind(variable: &mut Variable, to: Register) {
    let qualifiers = &mut variable.qualifiers;
    (qualifiers.binding_class, qualifiers.binding, qualifiers.set) = (to.class, to.number, to.space);
}

impl Parser<'_> {
    /// Reads a `cbuffer` or `tbuffer`.
    pub(super) fn block(&mut self, keyword: Keyword, mut notes: Annotations) -> Result<()> {
        self.advance();
        let (name, span) =
            self.eat_name().unwrap_or_else(|| (self.module.symbols.intern("Constants"), self.previous()));
        self.suffixes(&mut notes)?;
        let form = if keyword == Keyword::Cbuffer { BufferForm::Members } else { BufferForm::TextureBuffer };
        let block = self.add_block(name, span, form, &notes)?;
        let outer = self.blocks.open.replace(block);
        self.blocks.opening = if let Some(&Item::Comments(run)) = self.module.items.last() { Some(run) } else { None };
        let result = self.braced_declarations();
        self.blocks.open = outer;
        result
    }

    fn add_block(&mut self, name: Symbol, span: Span, form: BufferForm, notes: &Annotations) -> Result<Block> {
        self.module.span = span;
        let (record, ty) = self.add_record(name, StructKind::Buffer(Packing::Cbuffer, form));
        let mut variable = Variable::new(name, ty, self.resource_storage(ty, notes), span);
        variable.qualifiers.flags = Flags::ANONYMOUS;
        let block = Block { variable: self.module.variables.push(variable), record };
        self.bind_resource(block.variable, ty, notes)?;
        self.blocks.all.push(block);
        Ok(block)
    }

    /// Reads the rest of a global variable's declaration.
    pub(super) fn declare_global(&mut self, mut declarator: Declarator) -> Result<()> {
        self.suffixes(&mut declarator.notes)?;
        let innermost = self.module.types.innermost(declarator.ty.id);
        Declared::Global.check(&declarator.notes, declarator.span)?;
        self.require_complete(declarator.ty, declarator.span)?;
        if self.module.types.get(innermost) == Type::String {
            if self.names.context.space.is_some() {
                bail!(declarator.span, "a string can be declared only in the global scope");
            }
            let text = self.initializer(&mut declarator.ty)?;
            return text.map_or(Ok(()), |text| {
                self.declare(declarator.name, declarator.span, Binding::Constant(text, declarator.ty))
            });
        }
        match declarator.notes.role {
            Some(Role::Specialization(id)) => self.declare_specialization(declarator, id),
            _ if declarator.has(Modifiers::STATIC | Modifiers::GROUPSHARED) => self.declare_static(declarator),
            Some(Role::PushConstant | Role::ShaderRecord) if self.user_struct(declarator.ty.id).is_some() => {
                declarator.ty = self.buffer_type(BufferForm::Constant, declarator.ty).into();
                self.declare_resource(declarator)
            }
            _ if self.module.is_opaque(innermost) || self.as_buffer(innermost).is_some() => {
                self.declare_resource(declarator)
            }
            _ => self.declare_uniform(declarator),
        }
    }

    /// Adds a global to the module and to the present scope.
    fn add_global(&mut self, declarator: &Declarator, storage: Storage) -> Result<VariableId> {
        let id = self.add_variable(declarator, storage);
        self.core.module[id].name = self.output_name(declarator.name);
        self.declare(declarator.name, declarator.span, Binding::Variable(id, declarator.ty))?;
        Ok(id)
    }

    fn declare_specialization(&mut self, mut declarator: Declarator, number: u32) -> Result<()> {
        let value = self.initializer(&mut declarator.ty)?;
        let Some(value) = value.filter(|&value| declarator.ty.id.is_scalar() && self.module[value].is_constant())
        else {
            bail!(declarator.span, "a specialization constant is a scalar with a constant initializer");
        };
        declarator.ty.traits |= Traits::CONST;
        let id = self.add_global(&declarator, Storage::Specialization(number))?;
        self.module[id].initializer = Some(value);
        self.module.items.push(Item::Variable(id));
        Ok(())
    }

    fn declare_static(&mut self, mut declarator: Declarator) -> Result<()> {
        let heading = self.take_heading();
        let value = self.initializer(&mut declarator.ty)?;
        self.module.items.extend((!heading.is_empty()).then_some(Item::Comments(heading)));
        self.require_sized(&declarator)?;
        let is_known = value.is_some_and(|value| self.module[value].is_constant_or_specialized());
        let storage = match () {
            _ if declarator.has(Modifiers::GROUPSHARED) && self.module.is_opaque(declarator.ty.id) => {
                bail!(declarator.span, "shared memory can't hold a resource")
            }
            _ if declarator.has(Modifiers::GROUPSHARED) => Storage::Shared,
            _ if declarator.ty.is(Traits::CONST) && is_known => Storage::Constant,
            _ => Storage::Private,
        };
        let id = self.add_global(&declarator, storage)?;
        match value {
            // DXC ignores the initializer of shared memory.
            _ if storage == Storage::Shared => {}
            Some(_) => self.module[id].initializer = value,
            None => self.start_at_zero(id),
        }
        if storage == Storage::Private {
            self.declare_private(id);
        } else {
            self.module.items.push(Item::Variable(id));
        }
        Ok(())
    }

    /// Reads the rest of `int Class::member = 1`, within the class.
    pub(super) fn define_static_member(&mut self, declarator: Declarator) -> Result<()> {
        let Some(Binding::Variable(id, mut ty)) = self.names.get_here(declarator.name) else {
            bail!(declarator.span, "`{}` is not a static member", &self.module[declarator.name]);
        };
        if let Some(value) = self.initializer(&mut ty)? {
            if self.module[id].storage != Storage::Private {
                bail!(declarator.span, "`{}` already has a value", &self.module[declarator.name]);
            }
            let is_constant = ty.is(Traits::CONST) && self.module[value].is_constant();
            if let Some(folded) = is_constant.then(|| self.module.fold(value)).flatten() {
                (self.module[id].storage, self.module[id].initializer) = (Storage::Constant, Some(folded));
            } else {
                let target = self.module.variable(id);
                self.emit(hachure_ir::StmtKind::assign(target, value));
            }
        }
        Ok(())
    }

    fn declare_resource(&mut self, mut declarator: Declarator) -> Result<()> {
        // An effect's sampler state is for the host to apply.
        if self.at(TokenKind::Assign) && self.spelling(self.peek_at(1)) == "sampler_state" {
            self.position += 2;
        } else if self.at(TokenKind::Assign) && self.peek_at(1).kind == TokenKind::LeftBrace {
            self.position += 1;
        }
        if self.at(TokenKind::LeftBrace) {
            self.skip_brackets(TokenKind::LeftBrace, TokenKind::RightBrace)?;
        }
        declarator.ty.traits |= Traits::CONST;
        let id = self.add_resource(&declarator)?;
        self.declare(declarator.name, declarator.span, Binding::Variable(id, declarator.ty))
    }

    pub(super) fn add_resource(&mut self, declarator: &Declarator) -> Result<VariableId> {
        let innermost = self.module.types.innermost(declarator.ty.id);
        if matches!(declarator.notes.role, Some(Role::PushConstant | Role::ShaderRecord))
            && self.register_class(innermost) != Some(BindingClass::ConstantBuffer)
        {
            bail!(declarator.span, "only a struct or a constant buffer can be a push constant or a shader record");
        }
        let id = self.add_variable(declarator, self.resource_storage(innermost, &declarator.notes));
        self.core.module[id].name = self.output_name(declarator.name);
        self.bind_resource(id, innermost, &declarator.notes)?;
        if self.module[id].storage == Storage::Buffer
            && self.register_class(innermost) == Some(BindingClass::ShaderResource)
        {
            self.module[id].qualifiers.flags |= Flags::READ_ONLY;
        }
        self.module.items.push(Item::Variable(id));
        Ok(id)
    }

    fn resource_storage(&self, ty: TypeId, notes: &Annotations) -> Storage {
        let kind = self.module.types.as_struct(ty).map(|id| self.module[id].kind);
        match (kind, notes.role) {
            (Some(StructKind::Buffer(..)), Some(Role::PushConstant)) => Storage::PushConstant,
            (Some(StructKind::Buffer(..)), Some(Role::ShaderRecord)) if self.module.stage >= Stage::RayGeneration => {
                Storage::ShaderRecord
            }
            (Some(StructKind::Buffer(_, BufferForm::Members | BufferForm::Constant)), _) => Storage::Uniform,
            (Some(StructKind::Buffer(..)), _) => Storage::Buffer,
            _ => Storage::Uniform,
        }
    }

    /// The kind of register that a resource takes. A struct of resources has no one kind.
    fn register_class(&self, ty: TypeId) -> Option<BindingClass> {
        use {BufferAccess::Read, BufferForm::*};
        Some(match self.module.types.get(ty) {
            Type::Sampler | Type::ComparisonSampler => BindingClass::Sampler,
            Type::Texture(texture) => match texture.class {
                TextureClass::Combined => BindingClass::Sampler,
                TextureClass::Separate => BindingClass::ShaderResource,
                TextureClass::Storage => BindingClass::UnorderedAccess,
            },
            Type::Struct(id) => match self.module[id].kind {
                StructKind::Buffer(_, Members | Constant) => BindingClass::ConstantBuffer,
                StructKind::Buffer(_, TextureBuffer | Structured(Read) | Bytes(Read)) => BindingClass::ShaderResource,
                StructKind::Buffer(..) => BindingClass::UnorderedAccess,
                _ => return None,
            },
            _ => BindingClass::ShaderResource,
        })
    }

    fn bind_resource(&mut self, id: VariableId, ty: TypeId, notes: &Annotations) -> Result<()> {
        let class = self.register_class(ty);
        let mut register = notes.register;
        if let (Some(stated), Some(class)) = (&mut register, class) {
            if stated.number.is_some() && stated.class != class {
                let letter = ["b", "t", "u", "s"][class as usize - BindingClass::ConstantBuffer as usize];
                bail!(self.module[id].span, "this resource takes a `{letter}` register");
            }
            stated.class = class;
        }
        self.extras.vulkan_bindings.0.extend(register.and(notes.binding).map(|binding| (id, binding)));
        let unbound = Register { class: class.unwrap_or_default(), number: None, space: None };
        bind(&mut self.module[id], register.or(notes.binding).unwrap_or(unbound));
        let qualifiers = &mut self.module[id].qualifiers;
        qualifiers.format = notes.format;
        if let Some(Role::InputAttachment(index)) = notes.role {
            qualifiers.input_attachment = Some(index);
        }
        Ok(())
    }

    /// Adds a member to the open `cbuffer`, or else to `$Globals`.
    fn declare_uniform(&mut self, mut declarator: Declarator) -> Result<()> {
        let mark = self.mark();
        let default = self.initializer(&mut declarator.ty)?;
        self.take(mark);
        if default.is_some() && declarator.ty.is(Traits::CONST) {
            let warning =
                Diagnostic::warning(declarator.span, "this is a uniform, and the shader doesn't see its initializer");
            self.report(warning.with_note("a constant is `static const`"));
        }
        let binding = self.add_uniform(declarator, default)?;
        self.declare(declarator.name, declarator.span, binding)
    }

    /// A `uniform` parameter of the entry point, or one that is a resource, as a global.
    pub(super) fn uniform_parameter(&mut self, declarator: Declarator, default: Option<ExprId>) -> Result<ExprId> {
        let Declarator { name, span, ty, .. } = declarator;
        let binding = match self.module.is_opaque(ty.id) {
            true => Binding::Variable(self.add_resource(&declarator)?, ty),
            false => self.add_uniform(declarator, default)?,
        };
        Ok(self.named_value(super::names::Path { name, span, binding: Some(binding) })?.expr)
    }

    fn add_uniform(&mut self, declarator: Declarator, default: Option<ExprId>) -> Result<Binding> {
        let Declarator { name, span, notes, .. } = declarator;
        let block = match self.blocks.open.or(self.blocks.loose) {
            Some(block) => block,
            None => {
                let name = self.module.symbols.intern("$Globals");
                let block = self.add_block(name, span, BufferForm::Members, &Annotations::default())?;
                *self.blocks.loose.insert(block)
            }
        };
        let comments = self.take_member_comments(block);
        self.require_sized(&declarator)?;
        let ty = Ty { traits: declarator.ty.traits | Traits::CONST, ..declarator.ty };
        let mut member = self.new_member(name, ty, span);
        member.name = self.output_name(name);
        member.default =
            default.filter(|&value| self.module[value].is_constant()).and_then(|value| self.module.fold(value));
        (member.qualifiers.offset, member.comments) = (notes.offset, comments);
        if self.module[block.record].members.is_empty() {
            self.module.items.push(Item::Variable(block.variable));
        }
        if self.module.items.iter().rfind(|item| !matches!(item, Item::Comments(_)))
            == Some(&Item::Variable(block.variable))
        {
            member.written_length = declarator.length;
        } else {
            self.blocks.structs_are_late |= !self.module.types.innermost(ty.id).is_of(Scalars::all());
        }
        // Numbers of minimum precision share no row with others.
        let is_minimal =
            |ty: Ty| matches!(ty.flavor, Flavor::Min10 | Flavor::Min16) && !self.options.native_16_bit_types;
        let previous = self.records[block.record.index()].fields.last();
        if notes.offset.is_none() && previous.is_some_and(|previous| is_minimal(previous.ty) != is_minimal(ty)) {
            member.qualifiers.align = Some(16);
        }
        let number = self.add_field(block.record, member, ty, notes);
        self.blocks.last_member = Some((block.record, number as usize));
        Ok(Binding::BlockMember(block.variable, number, ty))
    }

    /// The comments above a member. Those above the first loose global stay above its block.
    fn take_member_comments(&mut self, block: Block) -> hachure_ir::Comments {
        let has_own = match self.module.items.last() {
            Some(&Item::Comments(run)) if self.module[block.record].members.is_empty() => {
                self.blocks.open.is_some() && self.blocks.opening != Some(run)
            }
            _ => true,
        };
        if has_own { self.take_heading() } else { Default::default() }
    }

    /// Checks the blocks, now that they are complete, and puts the structs of their members before them.
    pub(super) fn finish_blocks(&mut self) -> Result<()> {
        for at in 0..self.blocks.all.len() {
            let Block { variable, record } = self.blocks.all[at];
            let Variable { ty, span, .. } = self.module[variable];
            self.check_extent(ty, span)?;
            self.state_offsets(record);
            self.check_offsets(record)?;
        }
        if self.blocks.structs_are_late {
            self.module.items.sort_by_key(|item| !matches!(item, Item::Struct(_)));
            let structs = self.module.structs.values_mut().filter(|it| !it.is_block());
            structs.flat_map(|it| &mut it.members).for_each(|member| member.written_length = None);
        }
        Ok(())
    }

    /// Where minimum precision has moved members, their offsets say so to every target.
    fn state_offsets(&mut self, block: StructId) {
        if self.module[block].members.iter().any(|member| member.qualifiers.align.is_some()) {
            let offsets: Vec<_> = self.module.place_block(block).map(|placed| placed.offset).collect();
            for (member, offset) in self.module[block].members.iter_mut().zip(offsets) {
                (member.qualifiers.offset, member.qualifiers.align) = (Some(offset), None);
            }
        }
    }

    /// Members that state their offsets must be aligned, and may not overlap.
    fn check_offsets(&self, block: StructId) -> Result<()> {
        let members = &self.module[block].members;
        if members.iter().all(|member| member.qualifiers.offset.is_none()) {
            return Ok(());
        }
        let mut placed: Vec<_> = self.module.place_block(block).zip(members).collect();
        placed.sort_by_key(|(placed, _)| placed.offset);
        let mut end = 0;
        for (placed, member) in placed {
            if placed.offset < end || placed.offset != placed.rules.place(placed.offset, placed.layout) {
                bail!(member.span, "this member overlaps another, or isn't aligned as its type needs");
            }
            end = placed.end();
        }
        Ok(())
    }
}
