//! Interface blocks and buffer references.

use hachure_ir::{
    ArraySize, BufferForm, Extension, Flags, Item, Member, Packing, Qualifiers, Stage, Storage, StructId, StructKind,
    Type, TypeId, Variable, layout::Rules,
};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};

use super::{
    arrays::{Declared, ImplicitArray, Unsized},
    features,
    layout::{LayoutId, Site, value_of},
    modes::BlockDefaults,
    parser::{Binding, Parser},
    qualifiers::Written,
};

impl Parser<'_> {
    /// Reads a block, from its name on.
    pub fn block(&mut self, written: &Written, qualifier_span: Span) -> Result<()> {
        let (name, span) = self.name()?;
        let storage = self.block_storage(written, qualifier_span)?;
        let mut qualifiers = written.qualifiers();
        self.apply_layout(&written.layout, Site::Block, storage, &mut qualifiers)?;
        self.check_interpolation(storage, &mut qualifiers, span)?;
        if storage == Storage::Uniform && self.is_vulkan() {
            // glslang takes this, and it only says what is so.
            qualifiers.flags.remove(Flags::READ_ONLY);
        }
        if qualifiers.flags.intersects(Flags::MEMORY) && !matches!(storage, Storage::Buffer | Storage::ShaderRecord) {
            bail!(qualifier_span, "only a `buffer` block takes memory qualifiers");
        } else if self.module[name].starts_with("gl_") {
            return self.redeclare_built_in_block(storage, &qualifiers, name, span);
        }
        self.check_name(name, span)?;
        let defaults = match storage {
            Storage::Uniform => Some(self.defaults.uniform),
            Storage::Buffer => Some(self.defaults.buffer),
            Storage::PushConstant | Storage::ShaderRecord => {
                Some(BlockDefaults { packing: Packing::Std430, order: None })
            }
            _ => None,
        };
        let layout = defaults.map(|defaults| defaults.with(&written.layout));
        qualifiers.matrix_order = layout.and_then(|layout| layout.order);
        let reference =
            value_of(&written.layout, LayoutId::Reference).map(|_| self.reference_type(name, span)).transpose()?;
        let mut members = self.members(|parser, written, member| {
            parser.check_name(member.name, member.span)?;
            parser.qualify_member(written, member, storage, &qualifiers)
        })?;
        match layout {
            Some(layout) => self.check_offsets(&members, layout.packing)?,
            None if matches!(storage, Storage::Input | Storage::Output) => {
                self.place_interface_members(&mut members, &mut qualifiers, span)?
            }
            None => {}
        }
        (qualifiers.matrix_order, qualifiers.align) = (None, None);
        if let (Some(id), Some(layout)) = (reference, layout) {
            self.module[id].kind = StructKind::Referenced {
                packing: layout.packing,
                alignment: value_of(&written.layout, LayoutId::ReferenceAlign),
            };
            self.module[id].members = members;
            self.module.items.push(Item::Struct(id));
            return self.expect(TokenKind::Semicolon).map(drop);
        }
        let kind =
            layout.map_or(StructKind::Interface, |layout| StructKind::Buffer(layout.packing, BufferForm::Members));
        let (id, ty) = self.module.at(span).add_struct(name, kind, members);
        self.check_extent(ty, span)?;
        self.note_unsized_members(id, storage)?;
        let mut variable = Variable::new(name, ty, storage, span);
        variable.qualifiers = qualifiers;
        self.block_instance(variable, name)
    }

    fn block_storage(&mut self, written: &Written, span: Span) -> Result<Storage> {
        let has = |id| value_of(&written.layout, id).is_some();
        if self.function.is_some() {
            bail!(span, "a block belongs in the global scope");
        } else if written.precision.is_some()
            || written.subroutine.is_some()
            || written.interpolation.is_some() && !self.is_vulkan()
            || written.flags.contains(Flags::INVARIANT)
        {
            bail!(span, "a block can't have this qualifier, though its members may");
        }
        let (storage, feature) = match (self.global_storage(written)?, self.stage()) {
            (Storage::Uniform, _) if has(LayoutId::PushConstant) => (Storage::PushConstant, features::VULKAN),
            (Storage::Buffer, _) if has(LayoutId::ShaderRecord) => (Storage::ShaderRecord, features::RAYS),
            (Storage::Uniform, _) => (Storage::Uniform, features::UNIFORM_BLOCKS),
            (Storage::Buffer, _) => (Storage::Buffer, features::STORAGE_BLOCKS),
            (Storage::Input, Stage::Vertex) | (Storage::Output, Stage::Fragment) => {
                bail!(span, "a vertex shader's inputs and a fragment shader's outputs can't be in blocks")
            }
            (Storage::Private | Storage::Constant | Storage::Shared, _) => {
                bail!(span, "a block is `uniform`, `buffer`, `in` or `out`")
            }
            (storage, _) => (storage, features::IO_BLOCKS),
        };
        self.require(&feature, "this kind of block", span)?;
        if storage == Storage::PushConstant && self.module.globals().any(|id| self.module[id].storage == storage) {
            bail!(span, "a shader has at most one push-constant block");
        }
        Ok(storage)
    }

    /// Checks a block's member, and gives it what the block says of all its members.
    pub fn qualify_member(
        &mut self,
        written: &Written,
        member: &mut Member,
        storage: Storage,
        block: &Qualifiers,
    ) -> Result<()> {
        let (span, qualifiers) = (member.span, &mut member.qualifiers);
        let own = written.storage.map(|_| self.global_storage(written)).transpose()?;
        let is_same = |own| {
            own == storage
                || matches!(
                    (own, storage),
                    (Storage::Uniform, Storage::PushConstant) | (Storage::Buffer, Storage::ShaderRecord)
                )
        };
        let is_old = matches!(
            written.storage,
            Some(super::keywords::StorageWord::Attribute | super::keywords::StorageWord::Varying)
        );
        if written.constant || written.subroutine.is_some() || is_old || !own.is_none_or(is_same) {
            bail!(span, "a member's storage qualifier must be its block's");
        } else if self.module.is_opaque(member.ty) {
            bail!(span, "a block can't hold {}", self.describe(member.ty));
        }
        let is_reference = matches!(self.module.types.get(member.ty), Type::BufferReference(_));
        if qualifiers.flags.intersects(Flags::MEMORY) && storage != Storage::Buffer && !is_reference {
            bail!(span, "only the members of a `buffer` block take memory qualifiers");
        }
        (qualifiers.xfb_buffer, qualifiers.stream) = (block.xfb_buffer, block.stream);
        self.apply_layout(&written.layout, Site::Member, storage, qualifiers)?;
        let buffer = |it: &Qualifiers| it.xfb_buffer.unwrap_or(self.defaults.xfb_buffer);
        if buffer(qualifiers) != buffer(block) || qualifiers.stream.unwrap_or(0) != block.stream.unwrap_or(0) {
            bail!(span, "a member's stream and transform-feedback buffer must be its block's");
        }
        qualifiers.flags |= block.flags;
        qualifiers.interpolation = qualifiers.interpolation.or(block.interpolation);
        qualifiers.align = qualifiers.align.or(block.align);
        if self
            .module
            .type_contains(member.ty, &|part| matches!(part, Type::Numeric(_, hachure_ir::Shape::Matrix { .. })))
        {
            qualifiers.matrix_order = qualifiers.matrix_order.or(block.matrix_order);
        } else {
            qualifiers.matrix_order = None;
        }
        self.check_interpolation(storage, qualifiers, span)?;
        if matches!(storage, Storage::Input | Storage::Output) {
            self.check_interface_type(member.ty, storage, qualifiers, span)
        } else {
            Ok(())
        }
    }

    /// Checks stated offsets and alignments against a buffer's packing.
    fn check_offsets(&mut self, members: &[Member], packing: Packing) -> Result<()> {
        let Some(stated) = members.iter().find(|it| it.qualifiers.offset.is_some() || it.qualifiers.align.is_some())
        else {
            return Ok(());
        };
        if matches!(packing, Packing::Shared | Packing::Packed) {
            bail!(stated.span, "`offset` and `align` need a `std140` or `std430` block");
        }
        let mut placed: Vec<_> = members.iter().zip(self.module.place_members(members, Rules::new(packing))).collect();
        // Vulkan takes members in any order.
        if self.is_vulkan() {
            placed.sort_by_key(|(_, it)| it.offset);
        }
        let mut end = 0;
        for (member, placed) in placed {
            if let Some(offset) = member.qualifiers.offset {
                // Vulkan lets a vector start at any of its components' alignments.
                let relaxed = member
                    .ty
                    .scalar()
                    .filter(|_| self.is_vulkan() && !member.ty.is_matrix())
                    .map(|scalar| scalar.bits() / 8);
                let alignment = relaxed.unwrap_or(placed.layout.alignment);
                if offset % alignment != 0 {
                    bail!(member.span, "the offset {offset} is not a multiple of this member's alignment, {alignment}");
                }
            }
            let offset = member.qualifiers.offset.filter(|_| !self.is_vulkan()).unwrap_or(placed.offset);
            if end == u32::MAX {
                bail!(member.span, "the offset {offset} is inside an array that runs to the end of the buffer");
            } else if offset < end {
                bail!(member.span, "the offset {offset} is inside an earlier member, which ends at {end}");
            }
            let is_endless = self.module.types.as_array(member.ty).is_some_and(|(_, size)| size == ArraySize::Runtime);
            end = if is_endless { u32::MAX } else { placed.end() };
        }
        Ok(())
    }

    /// Checks the locations in a block of inputs or outputs, and gives its members their transform-feedback offsets.
    pub fn place_interface_members(
        &mut self,
        members: &mut [Member],
        block: &mut Qualifiers,
        span: Span,
    ) -> Result<()> {
        let located = members.iter().filter(|member| member.qualifiers.location.is_some()).count();
        if block.location.is_none() && located != 0 && located != members.len() {
            bail!(span, "a block with no location has one on every member, or on none");
        } else if block.location.is_none()
            && located == 0
            && members.iter().any(|member| member.qualifiers.component.is_some())
        {
            bail!(span, "`component` needs a `location`");
        }
        if let Some(mut next) = block.xfb_offset.take() {
            if next % members.first().map_or(4, |first| self.captured_alignment(first.ty)) != 0 {
                bail!(span, "this block's `xfb_offset` is not aligned for its first member");
            }
            for member in members {
                let offset = *member
                    .qualifiers
                    .xfb_offset
                    .get_or_insert(next.next_multiple_of(self.captured_alignment(member.ty)));
                member.qualifiers.xfb_buffer = block.xfb_buffer;
                next = offset.saturating_add(self.captured_size(member.ty));
            }
        }
        Ok(())
    }

    fn note_unsized_members(&mut self, id: StructId, storage: Storage) -> Result<()> {
        for index in 0..self.module[id].members.len() {
            let Member { ty, span, .. } = self.module[id].members[index];
            let is_last = index + 1 == self.module[id].members.len()
                && matches!(storage, Storage::Buffer | Storage::ShaderRecord);
            if self.module.types.dimensions(ty).skip(1).any(|size| size == ArraySize::Runtime) {
                bail!(span, "only an array's outermost dimension may lack a size");
            } else if self.is_unsized(ty) && !is_last {
                self.require(
                    &features::DESKTOP,
                    "an array with no size, other than at the end of a `buffer` block,",
                    span,
                )?;
                self.implicit_arrays.push(ImplicitArray { of: Unsized::Member(id, index as u32), length: Some(0) });
            }
        }
        Ok(())
    }

    /// Reads the instance name, if any, and declares the block.
    fn block_instance(&mut self, mut variable: Variable, block_name: Symbol) -> Result<()> {
        let (block, block_span, storage) = (variable.ty, variable.span, variable.storage);
        let is_anonymous = self.at(TokenKind::Semicolon);
        if !is_anonymous {
            (variable.name, variable.span) = self.name()?;
            self.require(&hachure_ir::Availability::since(150, 300), "a block's instance name", variable.span)?;
            let declared = self.dimensions(Declared { ty: block, written_length: None })?;
            (variable.source_name, variable.ty, variable.written_length) =
                (variable.name, declared.ty, declared.written_length);
        }
        self.expect(TokenKind::Semicolon)?;
        let members = self.module.members(block);
        let is_per_patch = members.iter().all(|member| member.qualifiers.flags.contains(Flags::PATCH));
        let is_located = variable.qualifiers.location.is_some() || members[0].qualifiers.location.is_some();
        variable.qualifiers.flags.set(Flags::PATCH, is_per_patch);
        variable.qualifiers.flags.set(Flags::ANONYMOUS, is_anonymous);
        let is_arrayed = self.is_arrayed(storage, &variable.qualifiers);
        variable.qualifiers.flags.set(Flags::ARRAYED, is_arrayed);
        let (name, span, is_unsized) = (variable.name, variable.span, self.is_unsized(variable.ty));
        if is_unsized && self.is_es() && !is_arrayed && !self.extensions.has(Extension::EXT_nonuniform_qualifier) {
            bail!(span, "this array of blocks needs a size");
        } else if self.is_es() && self.module.types.dimensions(variable.ty).count() > 1 + usize::from(is_arrayed) {
            bail!(span, "ESSL has no arrays of arrays of blocks");
        } else if members[0].qualifiers.location.is_some()
            && self.module.types.dimensions(variable.ty).count() > usize::from(is_arrayed)
        {
            bail!(span, "the members of an array of blocks can't have locations of their own");
        } else if storage == Storage::PushConstant && variable.ty != block {
            bail!(span, "a push-constant block can't be an array");
        }
        match storage {
            Storage::Uniform | Storage::Buffer if self.is_vulkan() && variable.qualifiers.binding.is_none() => {
                self.liberty(Diagnostic::error(block_span, "Vulkan needs a `binding` on every resource"))?;
            }
            Storage::Input | Storage::Output if self.is_vulkan() && !is_located => {
                self.liberty(Diagnostic::error(block_span, "Vulkan needs a `location` on every input and output"))?;
            }
            _ => {}
        }
        let id = self.module.variables.push(variable);
        // Each interface has its own names for blocks.
        let clashes =
            |earlier: &Binding| !matches!(*earlier, Binding::Block(other) if self.module[other].storage != storage);
        if let Some(earlier) = self.scopes.all(block_name).find(clashes) {
            return Err(self.redeclared(block_name, earlier, block_span));
        }
        self.scopes.declare(block_name, Binding::Block(id));
        if is_anonymous {
            for index in 0..self.module.members(block).len() {
                let Member { name, span, .. } = self.module.members(block)[index];
                self.declare(name, Binding::Member(id, index as u32), span)?;
            }
        } else {
            self.declare(name, Binding::Variable(id), span)?;
        }
        if is_unsized {
            self.implicit_arrays.push(ImplicitArray { of: Unsized::Variable(id), length: Some(0) });
        }
        self.module.items.push(Item::Variable(id));
        if is_arrayed { self.size_arrayed(id, span) } else { Ok(()) }
    }

    /// The block behind the buffer reference `name`, which is declared now unless a forward declaration did that.
    pub fn reference_type(&mut self, name: Symbol, span: Span) -> Result<StructId> {
        self.require(&features::BUFFER_REFERENCES, "a buffer reference", span)?;
        if let Some(Binding::Type(ty)) = self.scopes.get(name)
            && let Type::BufferReference(id) = self.module.types.get(ty)
            && self.module[id].members.is_empty()
        {
            return Ok(id);
        }
        let (id, _) = self.module.at(span).add_struct(
            name,
            StructKind::Referenced { packing: Packing::Std430, alignment: None },
            Vec::new(),
        );
        let ty: TypeId = self.module.types.intern(Type::BufferReference(id));
        self.declare(name, Binding::Type(ty), span)?;
        Ok(id)
    }
}
