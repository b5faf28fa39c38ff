//! Declarations in any scope, and the variables of functions.

use hachure_ir::{Comments, ExprId, Flags, Item, StmtKind, Storage, TypeId, Variable, VariableId};
use hachure_source::{Aside, AsideKind, Placement, Result, Span, Symbol, TokenKind, bail};

use super::{
    Parser, Version,
    attributes::{Annotations, Attribute},
    names::Binding,
    placement::Declared,
    types::{Traits, Ty, Value, Values},
    words::{Keyword, Modifiers, Object, Word},
};

/// One name of a declaration, with all that is said about it.
#[derive(Clone, Copy)]
pub struct Declarator {
    pub name: Symbol,
    pub span: Span,
    pub ty: Ty,
    /// See [`Variable::written_length`].
    pub length: Option<ExprId>,
    pub notes: Annotations,
}

impl Declarator {
    pub fn has(&self, modifiers: Modifiers) -> bool {
        self.notes.modifiers.intersects(modifiers)
    }

    /// The IR's qualifiers for its type and modifiers.
    pub fn flags(&self) -> Flags {
        let mut flags = if self.ty.id.is_numeric() { Flags::empty() } else { self.ty.flags() };
        flags.set(Flags::PRECISE, self.has(Modifiers::PRECISE));
        flags.set(Flags::COHERENT, self.has(Modifiers::COHERENT));
        flags
    }
}

impl Parser<'_> {
    /// Reads the declarations of the file, a namespace or a `cbuffer`, and goes on after those with errors.
    pub(super) fn declarations_until(&mut self, end: TokenKind) {
        loop {
            self.keep_comments_here();
            if self.at(end) || self.at(TokenKind::End) {
                return;
            }
            let (start, context, depth) = (self.checkpoint(), self.names.context, self.names.scopes.depth());
            if let Err(error) = self.declaration() {
                (self.names.context, self.angles) = (context, Default::default());
                self.names.scopes.close(depth);
                self.recover(error, start);
            }
            self.trailing_comments();
        }
    }

    /// Keeps the comments on the line of the last declaration with it.
    fn trailing_comments(&mut self) {
        let member = self.blocks.last_member.take();
        let mut run = member.map(|(block, at)| self.module[block].members[at].comments).unwrap_or_default();
        match member {
            Some((block, at)) if self.at_last_comments(run) => {
                self.gather_comments(&mut run, Some(Placement::Trailing));
                self.module[block].members[at].comments = run;
            }
            _ => {
                run = Comments::default();
                self.gather_comments(&mut run, Some(Placement::Trailing));
                self.module.items.extend((!run.is_empty()).then_some(Item::Comments(run)));
            }
        }
    }

    /// Whether more comments can be added to `run`.
    pub(super) fn at_last_comments(&self, run: Comments) -> bool {
        self.module.comments.can_extend(run)
    }

    /// Takes back the comments above a global declaration, so that they can stay with it.
    pub(super) fn take_heading(&mut self) -> Comments {
        match self.module.items.last() {
            Some(&Item::Comments(run)) if self.names.context.frame == 0 && self.is_heading(run) => {
                self.module.items.pop();
                run
            }
            _ => Comments::default(),
        }
    }

    /// Whether `run` is about what follows it. Neither the file's first comments are, nor trailing ones.
    pub(super) fn is_heading(&self, run: Comments) -> bool {
        let is_trailing =
            matches!(self.module.comments.get(run).next(), Some(hachure_ir::Comment::Text(_, Placement::Trailing)));
        !is_trailing && run != self.header
    }

    pub(super) fn list_item(&mut self, heading: Comments, item: Item) {
        self.module.items.extend((!heading.is_empty()).then_some(Item::Comments(heading)));
        self.module.items.push(item);
    }

    fn directives(&mut self) {
        while let Some(Aside { kind, .. }) = self.next_directive() {
            if let AsideKind::Pragma(tokens) = kind
                && let [name, _, order, ..] = **tokens
                && self.spelling(name) == "pack_matrix"
            {
                self.matrix_order =
                    if self.spelling(order) == "row_major" { Traits::ROW_MAJOR } else { Traits::COLUMN_MAJOR };
            }
        }
    }

    /// Reads one declaration of any kind.
    pub(super) fn declaration(&mut self) -> Result<()> {
        if !self.names.context.is_local {
            self.directives();
        }
        let attributes = self.attributes()?;
        self.attributed_declaration(attributes)
    }

    pub(super) fn attributed_declaration(&mut self, attributes: Vec<Attribute>) -> Result<()> {
        let mut notes = Annotations::default();
        self.annotate(&attributes, &mut notes)?;
        let context = self.names.context;
        let is_outer = context.frame == 0 && self.names.class(context.space).is_none();
        match self.keyword() {
            None if self.eat(TokenKind::Semicolon) => return Ok(()),
            Some(Keyword::Typedef) => return self.typedef(),
            Some(Keyword::Using) => return self.using(),
            Some(Keyword::StaticAssert) => return self.static_assertion(),
            Some(Keyword::Template) if !context.is_local => return self.template_declaration(),
            Some(Keyword::Namespace) if is_outer && self.blocks.open.is_none() => return self.namespace(),
            Some(keyword @ (Keyword::Cbuffer | Keyword::Tbuffer)) if is_outer => return self.block(keyword, notes),
            _ if is_outer && self.at_effect_declaration() => return self.skip_effect_declaration(),
            _ => {}
        }
        let in_for = self.position > 0 && self.previous_kind() == TokenKind::LeftParen;
        let base = self.modified_type(&mut notes)?;
        if self.at(TokenKind::Semicolon) && !matches!(self.previous_kind(), TokenKind::Greater) {
            return self.expect(TokenKind::Semicolon).map(drop);
        }
        if self.at_function() {
            return self.function_declaration(base, notes, attributes);
        }
        loop {
            let is_padding =
                self.at(TokenKind::Colon) && !context.is_local && self.names.class(context.space).is_some();
            let (owner, name, span) =
                if is_padding { (context.space, Symbol::EMPTY, self.peek().span) } else { self.declared_name()? };
            let (ty, length) = self.dimensions(base)?;
            let declarator = Declarator { name, span, ty, length, notes };
            match self.names.class(context.space) {
                _ if owner != context.space => self.within(owner, |parser| parser.define_static_member(declarator))?,
                _ if context.is_local => self.declare_local(declarator, in_for)?,
                Some(class) if !declarator.has(Modifiers::STATIC) => self.declare_field(class, declarator)?,
                _ => self.declare_global(declarator)?,
            }
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::Semicolon).map(drop);
            }
        }
    }

    /// Whether something starts here that only the effects framework, or a ray-tracing pipeline, reads.
    fn at_effect_declaration(&self) -> bool {
        let mut start = 0;
        while matches!(self.word_at(start), Some(Word::Modifier(_))) {
            start += 1;
        }
        let Some(name) = self.peek_at(start).symbol() else { return false };
        let is_effect = match self.words[name.index()] {
            Word::Object(object) => matches!(object, Object::EffectState | Object::EffectTexture),
            Word::Name => {
                matches!(&self.module[name], "technique" | "technique10" | "technique11" | "Technique" | "fxgroup")
            }
            _ => false,
        };
        is_effect && self.look_up(name).is_none()
    }

    fn skip_effect_declaration(&mut self) -> Result<()> {
        loop {
            match self.peek().kind {
                TokenKind::Less => self.skip_brackets(TokenKind::Less, TokenKind::Greater)?,
                TokenKind::LeftBrace => return self.skip_brackets(TokenKind::LeftBrace, TokenKind::RightBrace),
                TokenKind::Semicolon | TokenKind::End => return self.expect(TokenKind::Semicolon).map(drop),
                _ => self.position += 1,
            }
        }
    }

    fn typedef(&mut self) -> Result<()> {
        self.advance();
        let mut notes = Annotations::default();
        let base = self.modified_type(&mut notes)?;
        loop {
            let (name, span) = self.name()?;
            Declared::Typedef.check(&notes, span)?;
            let ty = self.dimensions(base)?.0;
            if let Some(id) = self.user_struct(ty.id).filter(|&id| self.module[id].name == Symbol::EMPTY) {
                (self.core.module[id].name, self.core.module[id].source_name) = (self.output_name(name), name);
            }
            self.declare(name, span, Binding::Type(ty))?;
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::Semicolon).map(drop);
            }
        }
    }

    fn using(&mut self) -> Result<()> {
        self.advance();
        let is_namespace = self.eat_keyword(Keyword::Namespace);
        if !is_namespace && self.peek_at(1).kind == TokenKind::Assign {
            let (name, span) = self.name()?;
            self.advance();
            let ty = self.abstract_type()?;
            self.declare(name, span, Binding::Type(ty))?;
        } else {
            let path = self.path()?;
            match (path.binding, is_namespace) {
                (None, _) => return Err(self.unknown_name(path.name, path.span)),
                (Some(Binding::Namespace(used)), true) => self.use_namespace(used, path.span)?,
                (Some(binding), false) => self.names.set(path.name, binding),
                _ => bail!(path.span, "`{}` is not a namespace", &self.module[path.name]),
            }
        }
        self.expect(TokenKind::Semicolon).map(drop)
    }

    fn static_assertion(&mut self) -> Result<()> {
        let span = self.advance().span;
        let arguments = self.arguments()?.values;
        let Some(&claim) = arguments.first() else { bail!(span, "an assertion needs a condition") };
        let claim = self.coerce(claim, Ty::BOOL)?;
        if self.count(claim)? == 0 {
            bail!(span, "this assertion fails");
        }
        self.expect(TokenKind::Semicolon).map(drop)
    }

    fn namespace(&mut self) -> Result<()> {
        self.advance();
        let space = match self.eat_name() {
            None => self.names.context.space,
            Some((name, span)) => Some(match self.names.get_here(name) {
                Some(Binding::Namespace(space)) => space,
                _ => {
                    let prefix = self.output_name(name);
                    let space = self.add_space(prefix, None);
                    self.declare(name, span, Binding::Namespace(space))?;
                    space
                }
            }),
        };
        self.within(space, Self::braced_declarations)
    }

    pub(super) fn braced_declarations(&mut self) -> Result<()> {
        self.expect(TokenKind::LeftBrace)?;
        self.descend()?;
        self.declarations_until(TokenKind::RightBrace);
        self.ascend();
        self.expect(TokenKind::RightBrace).map(drop)
    }

    /// Reads `= value` or `= { values }`, if it is there. An array without a length gets one.
    pub(super) fn initializer(&mut self, ty: &mut Ty) -> Result<Option<ExprId>> {
        if !self.eat(TokenKind::Assign) {
            return Ok(None);
        }
        let value = self.initial_value(*ty)?;
        ty.id = value.ty.id;
        Ok(Some(value.expr))
    }

    pub(super) fn initial_value(&mut self, mut ty: Ty) -> Result<Value> {
        let start = self.peek().span;
        self.require_complete(ty, start)?;
        if self.at(TokenKind::LeftBrace) {
            let mut list = super::calls::Arguments::default();
            self.initializer_list(&mut list)?;
            let values: Values = self.settled(list, 0);
            let span = self.since(start);
            return self.assemble(ty, values, span);
        }
        let value = self.assignment()?;
        if self.is_unsized(ty.id)
            && self.module.types.as_array(value.ty.id).map(|array| array.0) == self.module.types.element(ty.id)
        {
            ty.id = value.ty.id;
        }
        Ok(Value::new(self.coerce(value, ty)?, ty))
    }

    /// Braces only group the values, and have no bearing on which goes where.
    fn initializer_list(&mut self, list: &mut super::calls::Arguments) -> Result<()> {
        self.expect(TokenKind::LeftBrace)?;
        self.descend()?;
        while !self.at(TokenKind::RightBrace) {
            if self.at(TokenKind::LeftBrace) {
                self.initializer_list(list)?;
            } else {
                let value = self.assignment()?;
                list.push(value, self.mark());
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.ascend();
        self.expect(TokenKind::RightBrace).map(drop)
    }

    /// Adds the variable for a declarator, without declaring or listing it.
    pub(super) fn add_variable(&mut self, declarator: &Declarator, storage: Storage) -> VariableId {
        let mut variable = Variable::new(declarator.name, declarator.ty.id, storage, declarator.span);
        variable.qualifiers.precision = self.precision(declarator.ty);
        variable.qualifiers.flags = declarator.flags();
        variable.written_length = declarator.length;
        self.module.variables.push(variable)
    }

    /// Fails unless a variable can have the type that its declarator and initializer have settled on.
    pub(super) fn require_sized(&self, declarator: &Declarator) -> Result<()> {
        self.require_complete(declarator.ty, declarator.span)?;
        if self.is_unsized(declarator.ty.id) {
            bail!(declarator.span, "this array needs a length or an initializer");
        }
        Ok(())
    }

    /// Reads the rest of a local variable's declaration.
    pub(super) fn declare_local(&mut self, mut declarator: Declarator, in_for: bool) -> Result<()> {
        let Declarator { name, span, .. } = declarator;
        if self.module.types.get(declarator.ty.id) == hachure_ir::Type::String {
            bail!(span, "a string can be declared only in the global scope");
        }
        self.suffixes(&mut declarator.notes)?;
        Declared::Local.check(&declarator.notes, span)?;
        let mark = self.mark();
        let value = self.initializer(&mut declarator.ty)?;
        self.require_sized(&declarator)?;
        let (ty, is_static) = (declarator.ty, declarator.has(Modifiers::STATIC));
        let is_constant = value.is_some_and(|value| self.module[value].is_constant_or_specialized());
        let storage = match (ty.is(Traits::CONST) && is_constant, is_static) {
            _ if ty.id == TypeId::VOID
                || ty.is(Traits::CONST) && !ty.is(Traits::PATCH) && value.is_none() && !is_static =>
            {
                bail!(span, "a constant needs an initializer");
            }
            (true, _) => Storage::Constant,
            (false, true) => Storage::Private,
            (false, false) => Storage::Local,
        };
        let id = self.add_variable(&declarator, storage);
        self.module.span = span;
        if storage == Storage::Private {
            self.declare_static_local(id, value, mark);
        } else {
            self.core.module[id].initializer = value.map(|value| self.adopt(value, mark));
            self.module[id].qualifiers.flags.set(Flags::IMMUTABLE, ty.is(Traits::CONST) && storage == Storage::Local);
            self.emit(StmtKind::Declare(id));
        }
        if in_for && self.options.version == Version::V2018 {
            self.loop_variables.push((id, ty));
        }
        self.declare(name, span, Binding::Variable(id, ty))
    }

    /// A `static` local is a global. Unless its `value` is constant, it is set when control first gets here.
    fn declare_static_local(&mut self, id: VariableId, value: Option<ExprId>, mark: crate::shared::Mark) {
        self.module[id].written_length = None;
        self.module.items.push(Item::Variable(id));
        let Some(value) = value else { return self.start_at_zero(id) };
        if let Some(folded) = self.module[value].is_constant().then(|| self.module.fold(value)).flatten() {
            self.module[id].initializer = Some(folded);
            return;
        }
        let hint = self.module.symbols.intern("initialized");
        let flag = self.module.generate(hint, TypeId::BOOL, Storage::Private);
        self.start_at_zero(flag);
        self.module.items.push(Item::Variable(flag));
        let (target, flag, yes) = (self.module.variable(id), self.module.variable(flag), self.module.bool(true));
        self.emit(StmtKind::assign(target, value));
        self.emit(StmtKind::assign(flag, yes));
        let (body, first_time) = (self.take(mark), self.module.not(flag));
        self.emit(StmtKind::branch(first_time, body, Vec::new()));
    }

    pub(super) fn start_at_zero(&mut self, id: VariableId) {
        let ty = self.module[id].ty;
        self.core.module[id].initializer = (!self.module.is_opaque(ty)).then(|| self.module.zero(ty));
    }
}
