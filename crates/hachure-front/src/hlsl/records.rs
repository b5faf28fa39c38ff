//! Structs, classes and enumerations.

use hachure_ir::{
    Comments, ExprFlags, Item, Literal, Scalar, Scalars, Storage, StructId, StructKind, TypeId, Variable,
};
use hachure_source::{Placement, Result, Span, Symbol, TokenKind, bail};

use super::{
    Parser,
    declarations::Declarator,
    names::Binding,
    placement::Declared,
    types::{Bits, Field, Flavor, Traits, Ty},
    words::Keyword,
};

impl Parser<'_> {
    /// Reads a use, declaration or definition of a struct, from after its keyword.
    pub(super) fn record_type(&mut self, keyword: Keyword) -> Result<Ty> {
        self.attributes()?;
        let defines = |kind| matches!(kind, TokenKind::LeftBrace | TokenKind::Colon | TokenKind::Semicolon);
        if !self.at(TokenKind::LeftBrace) && !defines(self.peek_at(1).kind) {
            let span = self.peek().span;
            return match self.try_type()? {
                Some(ty) if self.user_struct(ty.id).is_some() => Ok(ty),
                _ => bail!(span, "this is not the name of a struct"),
            };
        }
        let (name, span) = self.eat_name().unwrap_or((Symbol::EMPTY, self.previous()));
        let ty = match self.names.get_here(name) {
            Some(Binding::Type(ty)) if self.user_struct(ty.id).is_some() => ty,
            _ => {
                let output_name = if name == Symbol::EMPTY { name } else { self.output_name(name) };
                let ty = self.begin_record(output_name, span);
                if name != Symbol::EMPTY {
                    self.declare(name, span, Binding::Type(ty))?;
                }
                ty
            }
        };
        if !self.at(TokenKind::Semicolon) {
            self.define_record(ty, span)?;
        }
        if let (Keyword::Interface, Some(id)) = (keyword, self.user_struct(ty.id))
            && !self.module[id].members.is_empty()
        {
            bail!(span, "an interface has only methods");
        }
        Ok(ty)
    }

    /// An incomplete struct.
    pub(super) fn begin_record(&mut self, name: Symbol, span: Span) -> Ty {
        let kind = if self.names.context.frame == 0 { StructKind::Global } else { StructKind::Inner };
        self.module.span = span;
        let (id, ty) = self.add_record(name, kind);
        self.records[id.index()].space = Some(self.add_space(name, Some(id)));
        ty.into()
    }

    /// Reads the bases and the body of a struct.
    pub(super) fn define_record(&mut self, ty: Ty, span: Span) -> Result<()> {
        let Some(id) = self.user_struct(ty.id).filter(|id| !self.records[id.index()].complete) else {
            bail!(span, "`{}` is already defined", self.describe(ty));
        };
        if self.eat(TokenKind::Colon) {
            self.bases(id)?;
        }
        self.expect(TokenKind::LeftBrace)?;
        let (heading, first_method) = (self.take_heading(), self.callables.len());
        self.within(self.records[id.index()].space, |parser| parser.members(id))?;
        self.check_extent(ty.id, span)?;
        self.records[id.index()].complete = true;
        self.list_item(heading, Item::Struct(id));
        if self.templates.is_instantiating() { Ok(()) } else { self.define_methods(id, first_method) }
    }

    fn bases(&mut self, id: StructId) -> Result<()> {
        loop {
            if self.keyword() == Some(Keyword::Reserved) {
                self.advance();
            }
            let span = self.peek().span;
            let base = self.abstract_type()?;
            self.require_complete(base, span)?;
            let Some(base_id) = self.user_struct(base.id) else { bail!(span, "only a struct can be derived from") };
            let has_data = |id: StructId| !self.module[id].members.is_empty();
            match self.records[id.index()].base {
                Some(first) if has_data(first) && has_data(base_id) => bail!(span, "only one base can have members"),
                Some(_) if !has_data(base_id) => {}
                _ => self.records[id.index()].base = Some(base_id),
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        if let Some(base) = self.records[id.index()].base {
            let ty = self.module.types.intern(hachure_ir::Type::Struct(base)).into();
            let member = self.new_member(Symbol::EMPTY, ty, self.previous());
            self.add_field(id, member, ty, Default::default());
            self.core.module[id].members[0].name = self.module.symbols.intern("base");
            self.core.module[id].members[0].source_name = self.module[id].members[0].name;
        }
        Ok(())
    }

    fn members(&mut self, id: StructId) -> Result<()> {
        loop {
            let mut comments = Comments::default();
            self.gather_comments(&mut comments, None);
            if self.eat(TokenKind::RightBrace) {
                return Ok(());
            }
            let (first, methods) = (self.module[id].members.len(), self.callables.len());
            self.declaration()?;
            if first < self.module[id].members.len() && self.at_last_comments(comments) {
                self.gather_comments(&mut comments, Some(Placement::Trailing));
            }
            if let Some(member) = self.module[id].members.get_mut(first) {
                member.comments = comments;
            } else if let Some(method) = self.callables.get_mut(methods) {
                method.heading = comments;
            }
        }
    }

    /// Adds a data member to the struct being defined.
    pub(super) fn declare_field(&mut self, id: StructId, mut declarator: Declarator) -> Result<()> {
        let Declarator { name, span, ty, .. } = declarator;
        let is_bit_field = self.at(TokenKind::Colon)
            && self.peek_at(1).symbol().is_none_or(|next| {
                ty.id.is_of(Scalars::INTEGERS) && matches!(self.look_up(next), Some(Binding::Constant(..)))
            });
        let width = if is_bit_field && self.eat(TokenKind::Colon) { Some(self.conditional()?) } else { None };
        self.suffixes(&mut declarator.notes)?;
        Declared::Field.check(&declarator.notes, span)?;
        self.require_complete(ty, span)?;
        if self.is_unsized(ty.id) {
            bail!(span, "an array in a struct needs a length");
        } else if self.at(TokenKind::Assign) {
            bail!(self.peek().span, "a member can't have an initializer");
        } else if name != Symbol::EMPTY && self.records[id.index()].field(name).is_some() {
            bail!(span, "there is already a member named `{}`", &self.module[name]);
        }
        if let Some(width) = width {
            let width = self.count(width.expr)?;
            return self.declare_bit_field(id, &declarator, width);
        }
        if name == Symbol::EMPTY {
            return Err(self.expected("a name"));
        }
        self.records[id.index()].free_bits = 0;
        let mut member = self.new_member(name, ty, span);
        member.written_length = declarator.length.filter(|_| self.names.context.frame == 0);
        member.qualifiers.flags = declarator.flags();
        member.qualifiers.offset = declarator.notes.offset;
        self.add_field(id, member, ty, declarator.notes);
        if let Some(base) = self.module[id].members.first().filter(|base| base.name == name && base.span != span) {
            let hidden = self.module[base.name].to_owned();
            self.core.module[id].members[0].name = self.fresh_name(hidden);
        }
        Ok(())
    }

    /// Bit-fields share a member for as long as they fit in it.
    fn declare_bit_field(&mut self, id: StructId, declarator: &Declarator, width: u32) -> Result<()> {
        let &Declarator { name, span, ty, notes: annotations, .. } = declarator;
        self.require_2021("bit-fields", span)?;
        let least = u32::from(name != Symbol::EMPTY);
        if !matches!(ty.id, TypeId::INT | TypeId::UINT) || !(least..=32).contains(&width) {
            bail!(span, "a bit-field has 1 to 32 bits of an `int`, a `uint` or an enumeration");
        }
        let (width, mut free) = (width as u8, self.records[id.index()].free_bits);
        if width > free {
            let word = if name == Symbol::EMPTY { self.fresh_name("bits".to_owned()) } else { name };
            let member = self.new_member(word, ty, span);
            self.module[id].members.push(member);
            free = 32;
        }
        // A width of zero ends the member.
        self.records[id.index()].free_bits = if width == 0 { 0 } else { free - width };
        if name != Symbol::EMPTY {
            let (member, offset) = (self.module[id].members.len() as u32 - 1, 32 - free);
            self.names.note_member(name);
            self.records[id.index()]
                .push(Field { name, ty, member, bits: Some(Bits { offset, width }), annotations, span }, 1);
        }
        Ok(())
    }

    /// Reads a use or definition of an enumeration, from after `enum`. Its values become named constants.
    pub(super) fn enumeration(&mut self) -> Result<Ty> {
        let is_scoped = self.eat_keyword(Keyword::Struct);
        let (name, span) = self.eat_name().unwrap_or((Symbol::EMPTY, self.previous()));
        if !self.at(TokenKind::LeftBrace) && !self.at(TokenKind::Colon) {
            return match self.look_up(name) {
                Some(Binding::Type(ty @ Ty { flavor: Flavor::Enum(_), .. })) => Ok(ty),
                _ => bail!(span, "this is not the name of an enumeration"),
            };
        }
        let underlying = if self.eat(TokenKind::Colon) { self.abstract_type()? } else { Ty::INT };
        let Some(scalar) = underlying.id.scalar().filter(|scalar| underlying.id.is_scalar() && !scalar.is_float())
        else {
            bail!(span, "an enumeration is based on an integer type");
        };
        let space = self.add_space(name, None);
        let mut ty = Ty::new(underlying.id, Flavor::Enum(space));
        ty.traits.set(Traits::SCOPED, is_scoped);
        if name != Symbol::EMPTY {
            self.declare(name, span, Binding::Type(ty))?;
        }
        self.expect(TokenKind::LeftBrace)?;
        let mut next = 0_i64;
        while !self.at(TokenKind::RightBrace) {
            next = self.enumerator(ty, scalar, next)?.wrapping_add(1);
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::RightBrace)?;
        Ok(ty)
    }

    /// Reads one value of an enumeration, which is `value` unless it says otherwise.
    fn enumerator(&mut self, ty: Ty, scalar: Scalar, mut value: i64) -> Result<i64> {
        let Flavor::Enum(space) = ty.flavor else { return Ok(value) };
        let (name, span) = self.name()?;
        let mut spelling = ExprFlags::empty();
        if self.eat(TokenKind::Assign) {
            let stated = match ty.is(Traits::SCOPED) {
                true => self.within(Some(space), |parser| parser.unevaluated(Self::conditional))?,
                false => self.unevaluated(Self::conditional)?,
            };
            spelling = self.module[stated.expr].flags & ExprFlags::HEXADECIMAL;
            let stated = self.cast(stated, TypeId::of(Scalar::I64).into())?.expr;
            let Some(stated) = self.module.evaluate_integer(stated) else {
                bail!(span, "this value must be a constant")
            };
            value = stated;
        }
        let output_name =
            if ty.is(Traits::SCOPED) { self.joined(self.space_name(space), name) } else { self.output_name(name) };
        let literal = hachure_ir::ExprKind::Literal(Literal::integer(value, scalar));
        let mut constant = Variable::new(output_name, ty.id, Storage::Constant, span);
        constant.initializer = Some(self.module.at(span).add_spelled(literal, ty.id, spelling));
        let id = self.module.variables.push(constant);
        self.module.items.push(Item::Variable(id));
        let binding = Binding::Variable(id, Ty { traits: (ty.traits - Traits::SCOPED) | Traits::CONST, ..ty });
        self.names.set_in(space, name, binding);
        if !ty.is(Traits::SCOPED) {
            self.declare(name, span, binding)?;
        }
        Ok(value)
    }
}
