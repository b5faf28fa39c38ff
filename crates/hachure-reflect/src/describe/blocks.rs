//! Buffers and the places of their members.

use hachure_ir::{
    self as ir, BufferAccess, BufferForm, Flags, MatrixOrder, Module, Origin, Packing, Qualifiers, Storage, StructId,
    StructKind, Type, TypeId,
    layout::{Placed, ROW, Rules, align_up},
};
use hachure_source::Symbol;

use super::{
    Describer, Subject,
    resources::{access, memory},
    uses::{Root, Use},
};
use crate::{
    Access, Binding, Block, BlockForm, BlockKind, Declaration, Language, Memory, Placement, Register, Variable,
};

/// What DXC calls the element of a structured buffer, which stands for a `T` that is no struct.
const ELEMENT: &str = "$Element";

/// The buffer's block that `ty` is, or is an array of.
pub(super) fn block_of(module: &Module, ty: TypeId) -> Option<StructId> {
    module.types.innermost_struct(ty).filter(|&id| module[id].packing().is_some())
}

/// Whether the host knows a buffer by its block's name, rather than by its variable's.
pub(super) fn is_named_by_type(module: &Module, block: StructId) -> bool {
    matches!(form_of(module, block), BufferForm::Members | BufferForm::TextureBuffer)
}

fn form_of(module: &Module, block: StructId) -> BufferForm {
    if let StructKind::Buffer(_, form) = module[block].kind { form } else { BufferForm::Members }
}

impl<'a> Describer<'a> {
    /// The buffer `subject`, of the block `id`, which is `variable` or a part of it.
    pub(super) fn block(&self, subject: Subject<'a>, id: StructId, variable: &ir::Variable) -> Block {
        let module = self.module;
        let Subject { mut declaration, qualifiers, used, .. } = subject;
        // The host fills a repacked buffer as it would the original.
        let (contents, used) = match variable.origin {
            Some(Origin::Repacked(original)) => {
                (block_of(module, module[original].ty).unwrap_or(id), self.uses.of(Root::Original(id)))
            }
            _ => (id, used),
        };
        let declared_form = if self.language == Language::Hlsl { form_of(module, id) } else { BufferForm::Members };
        let mut instance = None;
        if matches!(declared_form, BufferForm::Members | BufferForm::TextureBuffer) {
            instance = (!qualifiers.flags.contains(Flags::ANONYMOUS)).then(|| declaration.name.clone());
            declaration.name = module[module[id].name].to_owned();
        }
        let source_name = match is_named_by_type(module, contents) {
            true => module[module[contents].source_name].to_owned(),
            false => declaration.source_name.take().unwrap_or_else(|| module[variable.source_name].to_owned()),
        };
        let is_part = block_of(module, variable.ty).is_none();
        declaration.source_name = Some(source_name).filter(|it| !is_part && !it.is_empty() && *it != declaration.name);

        // What was an HLSL buffer object goes on describing its `T`, in a language that has only blocks.
        let described_form = if self.language == Language::Hlsl { declared_form } else { form_of(module, contents) };
        let (form, kind, register) = match described_form {
            _ if variable.storage == Storage::PushConstant => (BlockForm::Block, BlockKind::PushConstant, Register::B),
            _ if variable.storage == Storage::ShaderRecord => {
                (BlockForm::ShaderRecord, BlockKind::Storage, Register::B)
            }
            BufferForm::Members if variable.storage == Storage::Buffer => {
                (BlockForm::Block, BlockKind::Storage, Register::U)
            }
            BufferForm::Members => (BlockForm::Block, BlockKind::Uniform, Register::B),
            BufferForm::TextureBuffer if variable.storage == Storage::Buffer => {
                (BlockForm::TextureBuffer, BlockKind::Storage, Register::T)
            }
            BufferForm::TextureBuffer => (BlockForm::TextureBuffer, BlockKind::Uniform, Register::T),
            BufferForm::Constant => (BlockForm::ConstantBuffer, BlockKind::Uniform, Register::B),
            BufferForm::Structured(access) => (BlockForm::Structured, BlockKind::Storage, buffer_register(access)),
            BufferForm::Append => (BlockForm::Append, BlockKind::Storage, Register::U),
            BufferForm::Consume => (BlockForm::Consume, BlockKind::Storage, Register::U),
            BufferForm::Bytes(access) => (BlockForm::Bytes, BlockKind::Storage, buffer_register(access)),
        };
        let is_bound = kind != BlockKind::PushConstant && form != BlockForm::ShaderRecord;
        let members = &module[contents].members;
        let common_flags = members.iter().map(|it| it.qualifiers.flags).reduce(|a, b| a & b).unwrap_or_default();
        let flags = qualifiers.flags | common_flags;
        let mut block = Block {
            instance,
            kind,
            form,
            binding: if is_bound { self.binding(&qualifiers, register) } else { Binding::default() },
            array: self.dimensions(subject.ty),
            access: if register == Register::U { access(flags) } else { Access::Read },
            memory: memory(flags),
            counter: self.language == Language::Hlsl
                && form.is_structured()
                && (form != BlockForm::Structured
                    || declaration.id.is_some_and(|id| self.uses.steps_counter(module, id))),
            ..self.contents(declaration, contents, used)
        };
        let contents_form = form_of(module, contents);
        if described_form == contents_form || contents_form == BufferForm::Constant {
            unwrap_object(&mut block, contents_form);
        }
        // `cbuffer x { T x; }` is what `ConstantBuffer<T> x` stands for, and Direct3D describes the two alike.
        if let (BufferForm::Members, Packing::Cbuffer, [only]) = (contents_form, block.layout, &block.members[..])
            && only.declaration.original_name() == block.declaration.original_name()
            && (only.ty.class, only.detail.offset, only.detail.array_stride) == (crate::Class::Struct, 0, None)
        {
            block.form = BlockForm::ConstantBuffer;
            unwrap_object(&mut block, BufferForm::Constant);
        }
        block
    }

    pub(super) fn referenced_block(&self, id: StructId) -> Block {
        let doc = self.struct_docs.get(&id).cloned().unwrap_or_default();
        let (block, used) = (&self.module[id], self.uses.of(Root::Referenced(id)));
        let declaration = Declaration { doc, ..self.declaration(block.name, block.source_name, block.span, used) };
        let flags = block.members.iter().map(|it| it.qualifiers.flags).reduce(|a, b| a & b).unwrap_or_default();
        Block {
            kind: BlockKind::Storage,
            access: access(flags),
            memory: memory(flags),
            ..self.contents(declaration, id, used)
        }
    }

    /// The `$Globals` buffer that Direct3D makes of the loose `uniforms`, if there are any.
    pub(super) fn globals_block(&self, uniforms: &[Subject<'a>]) -> Option<Block> {
        let span = uniforms.first()?.declaration.span;
        let as_member =
            |it: &Subject<'_>| ir::Member { qualifiers: it.qualifiers, ..ir::Member::new(Symbol::EMPTY, it.ty, span) };
        let members: Vec<_> = uniforms.iter().map(as_member).collect();
        let placed = self.module.place_members(&members, Rules::new(Packing::Cbuffer));
        let members: Vec<_> = uniforms.iter().zip(placed).map(|(it, placed)| self.placed(it.clone(), placed)).collect();
        let used = uniforms.iter().any(|it| it.used.any());
        let declaration = Declaration { name: "$Globals".to_owned(), used, span, ..Declaration::default() };
        let block = uniform_block(declaration, Packing::Cbuffer, members, ROW);
        Some(Block { binding: self.binding(&Qualifiers::default(), Register::B), ..block })
    }

    /// The block `id`, as if it were an unbound uniform block.
    fn contents(&self, declaration: Declaration, id: StructId, used: &'a Use) -> Block {
        let (module, block) = (self.module, &self.module[id]);
        let rules = module.block_rules(id);
        let alignment = module.place_block(id).map(|it| it.layout.alignment).max().unwrap_or(1);
        let in_rows = matches!(rules.packing, Packing::Std140 | Packing::Cbuffer);
        let members = self.placed_members(&block.members, rules, used);
        let layout = block.packing().unwrap_or(rules.packing);
        uniform_block(declaration, layout, members, if in_rows { alignment.max(ROW) } else { alignment })
    }

    fn placed_members(&self, members: &[ir::Member], rules: Rules, used: &'a Use) -> Vec<Variable<Placement>> {
        let placed = members.iter().zip(self.module.place_members(members, rules)).enumerate();
        placed
            .filter(|(_, (member, _))| self.has_bytes(member.ty) && !is_padding(member))
            .map(|(number, (member, placed))| self.placed(self.member(member, used.member(number)), placed))
            .collect()
    }

    fn placed(&self, subject: Subject<'a>, Placed { offset, layout, rules }: Placed) -> Variable<Placement> {
        let module = self.module;
        let element_of = |&ty: &TypeId| module.types.as_array(ty).map(|(element, _)| element);
        let inner: Vec<_> =
            std::iter::successors(element_of(&subject.ty), element_of).map(|ty| module.layout(ty, rules)).collect();
        let order = match (self.language, rules.order) {
            (Language::Hlsl, MatrixOrder::ColumnMajor) => MatrixOrder::RowMajor,
            (Language::Hlsl, MatrixOrder::RowMajor) => MatrixOrder::ColumnMajor,
            (_, order) => order,
        };
        let placement = Placement {
            offset,
            size: layout.size,
            array_stride: layout.array_stride,
            inner_array_strides: inner.iter().filter_map(|it| it.array_stride).collect(),
            element_size: inner.last().map(|it| it.size),
            matrix_stride: layout.matrix_stride,
            matrix_order: layout.matrix_stride.map(|_| order),
        };
        let members = self.placed_members(self.members_of(subject.ty), rules, subject.used);
        self.variable(subject, placement, members)
    }

    /// Whether `ty` is anything but resources, so that it belongs in a buffer.
    pub(super) fn has_bytes(&self, ty: TypeId) -> bool {
        match self.module.types.innermost_type(ty) {
            Type::Numeric(..) | Type::BufferReference(_) => true,
            Type::Struct(id) if !self.module[id].is_block() => {
                let members = &self.module[id].members;
                members.is_empty() || members.iter().any(|member| self.has_bytes(member.ty))
            }
            _ => false,
        }
    }
}

/// Makes `block`, the one member of which holds the `T` of an HLSL buffer object, describe that `T`.
fn unwrap_object(block: &mut Block, form: BufferForm) {
    let is_array = match form {
        BufferForm::Members | BufferForm::TextureBuffer => return,
        BufferForm::Bytes(_) => return block.members.clear(),
        BufferForm::Constant => false,
        BufferForm::Structured(_) | BufferForm::Append | BufferForm::Consume => true,
    };
    let Some(mut element) = block.members.pop() else { return };
    if is_array {
        let (placement, strides) = (&mut element.detail, &mut element.ty.array);
        strides.remove(0);
        block.size = placement.array_stride.take().unwrap_or(0);
        block.padded_size = block.size;
        placement.size = block.size;
        if strides.is_empty() {
            placement.element_size = None;
        } else {
            placement.array_stride = Some(placement.inner_array_strides.remove(0));
        }
    }
    if element.ty.class == crate::Class::Struct && element.ty.array.is_empty() {
        block.element_type = Some(element.ty.name);
        block.members = element.members;
    } else {
        (element.declaration.name, element.declaration.source_name) = (ELEMENT.to_owned(), None);
        block.members.push(element);
    }
}

/// Whether a pass made `member` up to keep the next one in its place.
fn is_padding(member: &ir::Member) -> bool {
    member.qualifiers.flags & (Flags::GENERATED | Flags::ADDED) == Flags::GENERATED
}

const fn buffer_register(access: BufferAccess) -> Register {
    match access {
        BufferAccess::Read => Register::T,
        BufferAccess::ReadWrite => Register::U,
    }
}

fn uniform_block(declaration: Declaration, layout: Packing, members: Vec<Variable<Placement>>, unit: u32) -> Block {
    let size = members.iter().map(|it| it.detail.offset.saturating_add(it.detail.size)).max().unwrap_or(0);
    Block {
        declaration,
        instance: None,
        kind: BlockKind::Uniform,
        form: BlockForm::Block,
        element_type: None,
        layout,
        binding: Binding::default(),
        array: Vec::new(),
        access: Access::Read,
        memory: Memory::default(),
        counter: false,
        size,
        padded_size: align_up(size, unit),
        members,
    }
}
