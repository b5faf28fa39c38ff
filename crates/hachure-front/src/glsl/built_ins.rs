//! Built-in variables, which are declared when they are first named, and their redeclarations.

use hachure_ir::{
    ArraySize, Availability, BuiltIn, BuiltInLength, BuiltInUse, Extension, Flags, Interpolation, Item, Precision,
    Qualifiers, Stage, Storage, Switch, Type, TypeId, Variable, VariableId,
};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};

use super::{
    arrays::{Declared, ImplicitArray, Unsized},
    constants,
    expressions::Operand,
    features,
    layout::{LayoutId, Site},
    parser::Parser,
    qualifiers::Written,
};

/// The arrays of blocks that hold built-ins: their names, their blocks' names and their storage.
const BLOCKS: [(&str, &str, Storage); 4] = [
    ("gl_in", "gl_PerVertex", Storage::Input),
    ("gl_out", "gl_PerVertex", Storage::Output),
    ("gl_MeshVerticesEXT", "gl_MeshPerVertexEXT", Storage::Output),
    ("gl_MeshPrimitivesEXT", "gl_MeshPerPrimitiveEXT", Storage::Output),
];

struct Known {
    id: VariableId,
    block: Option<&'static str>,
    /// Whether code has named it. One that is only redeclared is no item.
    is_used: bool,
    /// The layout qualifiers of its first redeclaration, a bit for each.
    conventions: Option<u8>,
}

/// The built-in variables that the shader has named.
#[derive(Default)]
pub struct BuiltIns {
    known: smallvec::SmallVec<[Known; 4]>,
    /// The storages whose `gl_PerVertex` has been redeclared, so that its other members are gone.
    narrowed: Vec<Storage>,
}

fn is_per_vertex(built_in: BuiltIn) -> bool {
    built_in.uses().iter().any(|it| it.block == Some("gl_in"))
}

impl Parser<'_> {
    /// The way in which this shader is offered `name`, as a member of `block` if there is one.
    fn find_use(
        &self,
        name: Symbol,
        block: Option<&str>,
        span: Span,
    ) -> Result<Option<(BuiltIn, &'static BuiltInUse)>> {
        let text = &self.module[name];
        let uses = |built_in: BuiltIn| {
            built_in.uses().iter().filter(move |it| it.name == text && it.block == block).map(move |it| (built_in, it))
        };
        let is_offered = |(_, it): &(BuiltIn, &BuiltInUse)| self.has(&it.availability);
        let usual = BuiltIn::from_glsl_name(text).into_iter().flat_map(uses).find(is_offered);
        if let Some(found) = usual.or_else(|| BuiltIn::all().flat_map(uses).find(is_offered)) {
            return Ok(Some(found));
        }
        match BuiltIn::all().flat_map(uses).max_by_key(|(_, it)| it.availability.stages.has(self.stage())) {
            Some((_, it)) => Err(self.unavailable(&it.availability, &format!("`{text}`"), span)),
            None => Ok(None),
        }
    }

    /// The variable for a built-in, which is made if it is new. Returns its index among the known ones.
    fn known(&mut self, built_in: BuiltIn, offer: &BuiltInUse, span: Span) -> Result<usize> {
        let is_same = |it: &Known| {
            it.block == offer.block
                && self.module[it.id].storage == offer.storage
                && self.module[it.id].qualifiers.built_in == Some(built_in)
        };
        if let Some(at) = self.built_ins.known.iter().position(is_same) {
            return Ok(at);
        }
        let element = built_in.element_type();
        let mut ty = match built_in.length() {
            BuiltInLength::Single => element,
            BuiltInLength::Fixed(count) => self.module.types.array(element, count),
            BuiltInLength::UpTo(_) => self.module.types.intern(Type::Array(element, ArraySize::Runtime)),
        };
        let is_implicit = self.is_unsized(ty);
        let is_indices = matches!(built_in, BuiltIn::PointIndices | BuiltIn::LineIndices | BuiltIn::TriangleIndices);
        let mut qualifiers = Qualifiers { built_in: Some(built_in), ..Qualifiers::default() };
        if offer.block.is_some() || is_indices {
            ty = self.module.types.intern(Type::Array(ty, ArraySize::Runtime));
            qualifiers.flags |= Flags::ARRAYED;
        }
        qualifiers.flags.set(Flags::PER_PRIMITIVE, is_indices || offer.block == Some("gl_MeshPrimitivesEXT"));
        qualifiers.flags.set(
            Flags::PATCH,
            matches!(built_in, BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter | BuiltIn::BoundingBox),
        );
        qualifiers.flags.set(Flags::BROADCAST, built_in == BuiltIn::FragColor);
        qualifiers.flags.set(Flags::INVARIANT, self.defaults.all_invariant && built_in == BuiltIn::Position);
        if self.is_es() && element != TypeId::BOOL {
            let is_medium = !self.at_least(0, 300) && matches!(built_in, BuiltIn::FragCoord | BuiltIn::PointSize);
            qualifiers.precision = Some(if is_medium { Precision::Medium } else { built_in.precision() });
        }
        let name = self.module.symbols.intern(offer.name);
        let id = self.module.variables.push(Variable { qualifiers, ..Variable::new(name, ty, offer.storage, span) });
        if qualifiers.flags.contains(Flags::ARRAYED) {
            self.size_arrayed(id, span)?;
        }
        if is_implicit || self.is_unsized(self.module[id].ty) {
            self.implicit_arrays.push(ImplicitArray { of: Unsized::Variable(id), length: Some(0) });
        }
        self.built_ins.known.push(Known { id, block: offer.block, is_used: false, conventions: None });
        Ok(self.built_ins.known.len() - 1)
    }

    /// The variable that code means by `name`, listed among the items.
    fn use_built_in(&mut self, name: Symbol, block: Option<&str>, span: Span) -> Result<Option<VariableId>> {
        let is_named = |it: &&Known| it.is_used && it.block == block && self.module[it.id].name == name;
        if let Some(known) = self.built_ins.known.iter().find(is_named) {
            return Ok(Some(known.id));
        }
        let Some((built_in, offer)) = self.find_use(name, block, span)? else { return Ok(None) };
        let count = self.built_ins.known.len();
        let at = self.known(built_in, offer, span)?;
        if at == count
            && self.built_ins.narrowed.contains(&offer.storage)
            && is_per_vertex(built_in)
            && self.stage() != Stage::Fragment
        {
            self.liberty(Diagnostic::error(
                span,
                format!("`{}` was left out when its block was redeclared", offer.name),
            ))?;
        }
        let id = self.built_ins.known[at].id;
        if !std::mem::replace(&mut self.built_ins.known[at].is_used, true) {
            self.declare_ahead(Item::Variable(id));
        }
        Ok(Some(id))
    }

    /// The built-in variable called `name`, if there is one.
    pub fn built_in_variable(&mut self, name: Symbol, span: Span) -> Result<Option<VariableId>> {
        match self.use_built_in(name, None, span)? {
            None => self.fixed_state(name, span),
            found => Ok(found),
        }
    }

    /// Reads a name that the shader hasn't declared.
    pub fn built_in(&mut self, name: Symbol) -> Result<Operand> {
        let span = self.advance().span;
        if !self.module[name].starts_with("gl_") {
            return Err(self.unknown(name, span));
        } else if let Some(&(block, _, storage)) = BLOCKS.iter().find(|(block, ..)| *block == &self.module[name]) {
            return self.block_member(block, storage, span);
        } else if let Some(id) = self.built_in_variable(name, span)? {
            return Ok(Operand { expr: self.module.at(span).variable(id), is_place: true });
        }
        constants::look_up(self, name, span)?.map(Operand::from).ok_or_else(|| self.unknown(name, span))
    }

    /// Reads `[index].member` or `.length()` after the name of an array of built-in blocks.
    fn block_member(&mut self, block: &'static str, storage: Storage, start: Span) -> Result<Operand> {
        if !BuiltIn::all().flat_map(BuiltIn::uses).any(|it| it.block == Some(block) && self.has(&it.availability)) {
            bail!(start, "`{block}` is not available in a {} shader", self.stage().description());
        }
        let index = if self.eat(TokenKind::LeftBracket) {
            let index = self.value()?;
            self.expect(TokenKind::RightBracket).map(|_| Some(index))?
        } else {
            None
        };
        self.expect(TokenKind::Dot)?;
        let (member, member_span) = self.name()?;
        let span = self.since(start);
        let Some(index) = index else {
            let flags = if block == "gl_MeshPrimitivesEXT" { Flags::PER_PRIMITIVE } else { Flags::empty() };
            let Some(length) = self.arrayed_length(storage, flags).filter(|_| &self.module[member] == "length") else {
                bail!(span, "`{block}` needs an index here, or a layout that gives its `length()`")
            };
            self.expect(TokenKind::LeftParen)?;
            return self.expect(TokenKind::RightParen).map(|_| self.module.int(length as i32).into());
        };
        let Some(id) = self.use_built_in(member, Some(block), member_span)? else {
            bail!(member_span, "`{block}` has no member `{}`", &self.module[member])
        };
        let array = self.module.at(span).variable(id);
        Ok(Operand { expr: self.index(array, index, span)?, is_place: true })
    }

    /// Obeys a global declaration whose name starts with `gl_`.
    pub fn redeclare_built_in(
        &mut self,
        written: &Written,
        declared: Declared,
        storage: Storage,
        name: Symbol,
        span: Span,
    ) -> Result<()> {
        use BuiltIn::*;
        let Some((built_in, offer)) = self.find_use(name, None, span)? else { return self.check_name(name, span) };
        let feature = match built_in {
            FragCoord => Availability::desktop(150).or(&[Extension::ARB_fragment_coord_conventions]),
            FragDepth => {
                Availability::desktop(420).or(&[Extension::ARB_conservative_depth, Extension::EXT_conservative_depth])
            }
            ClipDistance | CullDistance | TexCoord | SampleMask | PointIndices | LineIndices | TriangleIndices => {
                features::ALWAYS
            }
            FrontColor | BackColor | FrontSecondaryColor | BackSecondaryColor => features::V130,
            _ if is_per_vertex(built_in) => Availability::with(&[Extension::ARB_separate_shader_objects]),
            _ => Availability::NOWHERE,
        };
        self.tolerate(&feature, &format!("a redeclaration of `{}`", offer.name), span)?;
        if storage != offer.storage || written.flags.intersects(Flags::MEMORY) {
            bail!(span, "a redeclaration of `{}` must keep its storage", offer.name);
        }
        if self.built_ins.narrowed.contains(&storage) && is_per_vertex(built_in) {
            bail!(span, "`{}` is already declared by its block", offer.name);
        }
        let at = self.known(built_in, offer, span)?;
        let (mut qualifiers, mut rest, mut conventions) = (written.qualifiers(), Vec::new(), 0);
        for &item in &written.layout {
            match (built_in, item.id) {
                (FragCoord, LayoutId::Switch(switch @ (Switch::OriginUpperLeft | Switch::PixelCenterInteger))) => {
                    conventions |= 1 << switch as u8;
                    self.switch_on(switch);
                }
                (FragDepth, LayoutId::Depth(promise)) => {
                    conventions = 1 << promise as u8;
                    self.module.modes.depth = Some(promise);
                }
                _ => rest.push(item),
            }
        }
        let Known { id, is_used, conventions: ref mut earlier, .. } = self.built_ins.known[at];
        if matches!(built_in, FragCoord | FragDepth)
            && earlier.replace(conventions).map_or(is_used, |it| it != conventions)
        {
            bail!(span, "`{}` must be redeclared before it is used, and always alike", offer.name);
        }
        self.apply_layout(&rest, Site::Variable, storage, &mut qualifiers)?;
        self.adopt_redeclaration(id, declared.ty, &qualifiers, span)
    }

    /// Gives a built-in the size and qualifiers of its redeclaration.
    fn adopt_redeclaration(&mut self, id: VariableId, ty: TypeId, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let variable = &self.module[id];
        let built_in = variable.qualifiers.built_in.unwrap_or(BuiltIn::Position);
        let (name, length) = (built_in.glsl_name(), built_in.length());
        let is_indices = variable.is(Flags::ARRAYED)
            && matches!(built_in, BuiltIn::PointIndices | BuiltIn::LineIndices | BuiltIn::TriangleIndices);
        let array = self.module.types.as_array(ty);
        if array.map_or(ty, |(element, _)| element) != built_in.element_type()
            || array.is_some() != (length != BuiltInLength::Single || is_indices)
        {
            bail!(span, "a redeclaration of `{name}` must keep its type");
        } else if qualifiers.location.is_some() {
            bail!(span, "a built-in variable has no location");
        }
        if let (BuiltInLength::UpTo(most), Some((element, ArraySize::Fixed(count)))) = (length, array) {
            if count > most {
                bail!(span, "`{name}` has at most {most} elements");
            } else if variable.is(Flags::ARRAYED) {
                let size = self.module.types.as_array(variable.ty).map_or(ArraySize::Runtime, |(_, size)| size);
                self.module[id].ty = self.module.types.intern(Type::Array(ty, size));
            } else if self.is_unsized(variable.ty) {
                self.resize(Unsized::Variable(id), element, count, span)?;
            } else if variable.ty != ty {
                bail!(span, "`{name}` already has another size");
            }
        }
        let own = &mut self.module[id].qualifiers;
        own.flags |= qualifiers.flags;
        own.interpolation = qualifiers.interpolation.filter(|&it| it != Interpolation::Smooth && built_in.is_legacy());
        (own.xfb_buffer, own.xfb_offset, own.stream) = (
            qualifiers.xfb_buffer.filter(|_| qualifiers.xfb_offset.is_some()),
            qualifiers.xfb_offset,
            qualifiers.stream,
        );
        Ok(())
    }

    /// Reads a block whose name starts with `gl_`, from its `{` on.
    pub fn redeclare_built_in_block(
        &mut self,
        storage: Storage,
        qualifiers: &Qualifiers,
        name: Symbol,
        span: Span,
    ) -> Result<()> {
        let mut members = self.members(|parser, written, member| {
            let is_bool = member.ty == TypeId::BOOL;
            if is_bool { Ok(()) } else { parser.qualify_member(written, member, storage, qualifiers) }
        })?;
        self.place_interface_members(&mut members, &mut qualifiers.clone(), span)?;
        let instance = if self.at(TokenKind::Semicolon) { None } else { Some(self.name()?.0) };
        let declared = self.dimensions(Declared { ty: TypeId::FLOAT, written_length: None })?;
        self.expect(TokenKind::Semicolon)?;
        let (text, instance) = (&self.module[name], instance.map(|it| &self.module[it]));
        let block =
            BLOCKS.into_iter().find(|&it| Some(it.0) == instance && it.1 == text && it.2 == storage).map(|it| it.0);
        let is_loose = instance.is_none()
            && matches!((text, storage), ("gl_PerVertex", Storage::Output) | ("gl_PerFragment", Storage::Input));
        let size =
            self.module.types.as_array(declared.ty).filter(|(element, _)| element.is_numeric()).map(|(_, size)| size);
        if !is_loose && (block.is_none() || size.is_none()) {
            bail!(span, "this is not how a built-in block is redeclared");
        }
        let is_member = |it: &Known| {
            it.block == block
                && self.module[it.id].storage == storage
                && self.module[it.id].qualifiers.built_in.is_some_and(is_per_vertex)
        };
        if self.built_ins.known.iter().any(is_member) {
            bail!(span, "a built-in block is redeclared once, before any of its members is used");
        }
        let expected = self.arrayed_length(storage, qualifiers.flags);
        if let (Some(count), Some(expected)) = (size.and_then(ArraySize::count), expected)
            && count != expected
        {
            self.liberty(Diagnostic::error(
                span,
                format!("this array has {count} elements, where this stage has {expected}"),
            ))?;
        }
        // A mesh shader may list this one without its extension, though not use it.
        members.retain(|it| {
            &self.module[it.name] != "gl_PrimitiveShadingRateEXT"
                || self.extensions.has(Extension::EXT_fragment_shading_rate)
        });
        for member in members {
            let Some((built_in, offer)) = self.find_use(member.name, block, member.span)? else {
                bail!(member.span, "`{}` is not a member of this built-in block", &self.module[member.name])
            };
            let at = self.known(built_in, offer, member.span)?;
            let qualifiers = Qualifiers { flags: member.qualifiers.flags | Flags::REDECLARED, ..member.qualifiers };
            self.adopt_redeclaration(self.built_ins.known[at].id, member.ty, &qualifiers, member.span)?;
        }
        self.built_ins.narrowed.push(storage);
        Ok(())
    }
}
