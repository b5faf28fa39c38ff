//! Type specifiers, struct definitions and precision.

use hachure_ir::{
    ArraySize, Dimension, Flags, Item, Member, Precision, Scalar, Stage, StructKind, TextureClass, Type, TypeId,
};
use hachure_source::{Diagnostic, Placement, Result, Span, Symbol, Token, TokenKind, bail};
use rustc_hash::FxHashMap;

use super::{
    arrays::Declared,
    features,
    keywords::Keyword,
    parser::{Binding, Parser, Word},
    qualifiers::Written,
};
use crate::shared::SEARCHED_MEMBERS;

impl Parser<'_> {
    /// The type that a token names, if it names one.
    #[inline]
    pub fn type_named(&mut self, token: Token) -> Option<TypeId> {
        match self.word(token) {
            Word::Type(ty) => Some(ty),
            Word::Name => match self.scopes.get(token.symbol()?) {
                Some(Binding::Type(ty)) => Some(ty),
                None if self.peek_at(1).kind == TokenKind::Identifier => self.fixed_type(token.symbol()?, token.span),
                _ => None,
            },
            _ => None,
        }
    }

    /// Reads a type, which may be a struct's definition, and any array dimensions after it.
    pub fn type_specifier(&mut self) -> Result<Declared> {
        let token = self.peek();
        let ty = match (self.type_named(token), token.symbol()) {
            (Some(ty), _) => {
                self.advance();
                ty
            }
            (None, _) if self.keyword() == Some(Keyword::Struct) => self.struct_definition()?,
            (None, Some(name)) if self.keyword().is_none() && self.scopes.get(name).is_none() => {
                return Err(self.unknown(name, token.span));
            }
            _ => return Err(self.expected("a type")),
        };
        if self.at(TokenKind::LeftBracket) {
            self.require(&features::V120, "an array size before the name", self.peek().span)?;
        }
        self.dimensions(Declared { ty, written_length: None })
    }

    fn struct_definition(&mut self) -> Result<TypeId> {
        let keyword = self.advance().span;
        let (name, span) = if self.at(TokenKind::LeftBrace) { (Symbol::EMPTY, keyword) } else { self.name()? };
        self.descend()?;
        let is_global = self.function.is_none() && name != Symbol::EMPTY;
        let mut members = self.members(|parser, written, member| {
            written.allow_only(Flags::PRECISE, false, "a struct's member")?;
            if parser.module.types.dimensions(member.ty).any(|size| size == ArraySize::Runtime) {
                bail!(member.span, "an array in a struct needs a size");
            }
            Ok(())
        })?;
        self.ascend();
        if self.function.is_some() {
            // The struct is about to be listed outside the function, where its constants can't be seen.
            members.iter_mut().for_each(|member| member.written_length = None);
        }
        let kind = if is_global { StructKind::Global } else { StructKind::Inner };
        let (id, ty) = self.module.at(span).add_struct(name, kind, members);
        self.check_extent(ty, span)?;
        if name != Symbol::EMPTY {
            self.declare(name, Binding::Type(ty), span)?;
        }
        if self.function.is_some() {
            self.declare_ahead(Item::Struct(id))
        } else {
            self.module.items.push(Item::Struct(id))
        }
        Ok(ty)
    }

    /// Reads the braces of a struct or block. `qualify` checks each member, and completes its qualifiers.
    pub fn members(
        &mut self,
        mut qualify: impl FnMut(&mut Self, &Written, &mut Member) -> Result<()>,
    ) -> Result<Vec<Member>> {
        self.expect(TokenKind::LeftBrace)?;
        let mut members: Vec<Member> = Vec::with_capacity(8);
        let mut later_names = FxHashMap::default();
        while members.is_empty() || !self.at(TokenKind::RightBrace) {
            let mut comments = hachure_ir::Comments::default();
            self.gather_comments(&mut comments, None);
            let written = self.qualifiers()?;
            if self.keyword() == Some(Keyword::Struct) && self.at_least(120, 100) {
                self.liberty(Diagnostic::error(
                    self.peek().span,
                    "a struct can't be defined inside a struct or block",
                ))?;
            }
            let base = self.type_specifier()?;
            loop {
                let (name, span) = self.name()?;
                let Declared { ty, written_length } = self.dimensions(base)?;
                let mut member = Member { written_length, ..Member::new(name, ty, span) };
                if ty == TypeId::VOID {
                    bail!(span, "a member can't be `void`");
                }
                let earlier =
                    members.iter().take(SEARCHED_MEMBERS).find(|other| other.name == name).map(|other| other.span);
                if let Some(first) = earlier.or_else(|| later_names.get(&name).copied()) {
                    let message = format!("there is a member named `{}` already", &self.module[name]);
                    return Err(Diagnostic::error(span, message).with_label(first, "here"));
                } else if members.len() >= SEARCHED_MEMBERS {
                    later_names.insert(name, span);
                }
                member.qualifiers = written.qualifiers();
                member.qualifiers.precision = self.precision_of(ty, written.precision, span)?;
                qualify(self, &written, &mut member)?;
                let is_last = !self.eat(TokenKind::Comma);
                if is_last {
                    self.expect(TokenKind::Semicolon)?;
                    let only = (!self.at(TokenKind::RightBrace)).then_some(Placement::Trailing);
                    self.gather_comments(&mut comments, only);
                }
                member.comments = std::mem::take(&mut comments);
                members.push(member);
                if is_last {
                    break;
                }
            }
        }
        self.advance();
        Ok(members)
    }

    /// The type whose default precision a `ty` takes, if it can have a precision.
    fn precision_class(&self, ty: TypeId) -> Option<TypeId> {
        let ty = self.module.types.innermost(ty);
        match self.module.types.get(ty) {
            Type::Numeric(Scalar::F32, _) => Some(TypeId::FLOAT),
            Type::Numeric(Scalar::I32 | Scalar::U32, _) => Some(TypeId::INT),
            Type::Texture(_) | Type::Sampler | Type::ComparisonSampler | Type::AtomicCounter => Some(ty),
            _ => None,
        }
    }

    /// The precision of something declared as a `ty`. In desktop OpenGL, where it means nothing, there is none.
    #[inline]
    pub fn precision_of(&mut self, ty: TypeId, written: Option<Precision>, span: Span) -> Result<Option<Precision>> {
        if written.is_none() && self.precisions.is_empty() && !self.is_es() {
            return Ok(None);
        }
        let Some(class) = self.precision_class(ty) else {
            if written.is_some() {
                bail!(span, "{} can't have a precision", self.describe(ty));
            }
            return Ok(None);
        };
        if !self.is_es() && !self.is_vulkan() {
            return Ok(None);
        }
        let stated = self.precisions.iter().rfind(|&&(_, other, _)| other == class).map(|&(.., precision)| precision);
        let is_fragment = self.stage() == Stage::Fragment;
        let implied = match self.module.types.get(class) {
            _ if !self.is_es() => return Ok(written.or(stated)),
            Type::Numeric(Scalar::F32, _) if is_fragment => None,
            Type::Numeric(..) if is_fragment => Some(Precision::Medium),
            Type::AtomicCounter if written.is_some_and(|it| it != Precision::High) => {
                bail!(span, "an atomic counter is `highp`")
            }
            Type::Texture(it) => {
                let is_plain = it.class != TextureClass::Storage
                    && it.scalar == Scalar::F32
                    && !(it.arrayed || it.shadow || it.multisampled);
                (is_plain && matches!(it.dimension, Dimension::D2 | Dimension::Cube | Dimension::External))
                    .then_some(Precision::Low)
            }
            _ => Some(Precision::High),
        };
        let precision = written.or(stated).or(implied);
        if precision.is_none() {
            let name = self.module.describe(class);
            let error = Diagnostic::error(span, format!("`{name}` has no default precision here"));
            self.liberty(error.with_note(format!("state one, or put `precision highp {name};` first")))?;
            self.precisions.insert(0, (0, class, Precision::High));
        }
        Ok(precision.or(Some(Precision::High)))
    }

    /// Reads `precision mediump float;`.
    pub fn precision_statement(&mut self) -> Result<()> {
        let start = self.advance().span;
        self.tolerate(&features::PRECISION, "a `precision` statement", start)?;
        let Some(Keyword::Precision(precision)) = self.keyword() else {
            return Err(self.expected("`lowp`, `mediump` or `highp`"));
        };
        self.advance();
        let ty = self.type_specifier()?.ty;
        let span = self.since(start);
        if self.precision_class(ty) != Some(ty) {
            bail!(span, "only `float`, `int` and opaque types have a default precision");
        }
        self.precision_of(ty, Some(precision), span)?;
        let depth = self.scopes.depth();
        self.precisions.retain(|&(other_depth, other, _)| (other_depth, other) != (depth, ty));
        self.precisions.push((depth, ty, precision));
        self.expect(TokenKind::Semicolon).map(drop)
    }
}
