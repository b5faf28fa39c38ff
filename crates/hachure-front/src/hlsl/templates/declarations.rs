//! Declaring and specializing templates. Only their parameters and names are read; the rest is skipped.

use hachure_ir::FunctionId;
use hachure_source::{Result, Span, Symbol, TokenKind, bail};
use smallvec::SmallVec;

use super::{Instance, Kind, Template, TemplateArguments, TemplateId, TemplateParameter};
use crate::hlsl::{
    Parser,
    attributes::Annotations,
    names::{Binding, Overload},
    types::Value,
    words::Keyword,
};

impl Parser<'_> {
    fn template_parameters(&mut self) -> Result<SmallVec<[TemplateParameter; 3]>> {
        let mut parameters = SmallVec::new();
        self.expect(TokenKind::Less)?;
        while !self.at(TokenKind::Greater) && (parameters.is_empty() || self.eat(TokenKind::Comma)) {
            let is_type = self.peek_at(2).kind != TokenKind::ColonColon
                && (self.eat_keyword(Keyword::Typename) || self.eat_keyword(Keyword::Struct));
            let ty = (!is_type).then_some(self.position);
            let names_parameter = |it: &TemplateParameter| Some(it.name) == self.peek().symbol();
            if !is_type && parameters.iter().any(names_parameter) {
                self.advance();
            } else if !is_type {
                self.modified_type(&mut Annotations::default())?;
            }
            let name = self.eat_name().map_or(Symbol::EMPTY, |(name, _)| name);
            let default = self.eat(TokenKind::Assign).then_some(self.position);
            if default.is_some() {
                self.skip_item();
            }
            parameters.push(TemplateParameter { name, ty, default });
        }
        self.expect(TokenKind::Greater)?;
        Ok(parameters)
    }

    /// Reads a declaration that starts with `template`.
    pub(in crate::hlsl) fn template_declaration(&mut self) -> Result<()> {
        let span = self.advance().span;
        self.require_2021("templates", span)?;
        if !self.at(TokenKind::Less) {
            // An explicit instantiation: whatever is called is instantiated anyway.
            return self.skip_declaration();
        }
        let parameters = self.template_parameters()?;
        let (start, space) = (self.position, self.names.context.space);
        let (kind, name, span) = self.templated_name()?;
        let mut template = Template { kind, name, parameters, space, start, after_name: self.position, primary: None };
        self.take_heading();
        if let Some(earlier) = self.declared_earlier(&template) {
            let defaults = self.templates.all[earlier.0].parameters.iter().map(|it| it.default);
            template.parameters.iter_mut().zip(defaults).for_each(|(it, default)| it.default = it.default.or(default));
            self.templates.all[earlier.0] = template;
            return self.skip_declaration();
        }
        match (kind, self.names.get_here(name), self.at(TokenKind::Less)) {
            (Kind::Function, Some(Binding::Functions(_)), _) if template.parameters.is_empty() => {
                return self.specialize_function(&template, span);
            }
            (Kind::Struct, Some(Binding::Template(primary)), true) if template.parameters.is_empty() => {
                return self.specialize_struct(primary, span);
            }
            (Kind::Struct, Some(Binding::Template(primary)), true) => template.primary = Some(primary),
            (Kind::Method(_), _, false) => {}
            (_, _, true) => bail!(span, "`{}` is not a template that can be specialized", &self.module[name]),

            (Kind::Function, ..) => {
                self.declare_overload(name, span, Overload::Template(TemplateId(self.templates.all.len())))?
            }
            _ => self.declare(name, span, Binding::Template(TemplateId(self.templates.all.len())))?,
        }
        self.templates.all.push(template);
        self.skip_declaration()
    }

    /// The template without a body that `new` declares again, in the same words.
    fn declared_earlier(&self, new: &Template) -> Option<TemplateId> {
        let is_same = |&id: &TemplateId| {
            let old = &self.templates.all[id.0];
            let mut pairs = self.tokens()[old.start..].iter().zip(&self.tokens()[new.start..]);
            let end =
                pairs.find(|(a, b)| a.kind == TokenKind::Semicolon || (a.kind, a.symbol()) != (b.kind, b.symbol()));
            old.parameters.len() == new.parameters.len()
                && end.is_some_and(|(a, b)| {
                    a.kind == TokenKind::Semicolon
                        && matches!(b.kind, TokenKind::LeftBrace | TokenKind::Colon | TokenKind::Semicolon)
                })
        };
        match self.names.get_here(new.name)? {
            Binding::Template(earlier) => Some(earlier).filter(is_same),
            Binding::Functions(overloads) => self.names.overloads(overloads).find_map(|overload| match overload {
                Overload::Template(earlier) => Some(earlier).filter(is_same),
                Overload::Function(_) => None,
            }),
            _ => None,
        }
    }

    /// Finds and reads the name that a template declares.
    fn templated_name(&mut self) -> Result<(Kind, Symbol, Span)> {
        for (keyword, kind) in [(Keyword::Struct, Kind::Struct), (Keyword::Using, Kind::Alias)] {
            if self.eat_keyword(keyword) {
                return self.name().map(|(name, span)| (kind, name, span));
            }
        }
        self.attributes()?;
        let (mut last, mut owner, mut angles) = (None, None, 0_u32);
        loop {
            match self.peek().kind {
                TokenKind::Identifier if self.keyword() == Some(Keyword::Operator) => {
                    self.advance();
                    return self.operator_name().map(|(name, span)| (Kind::Function, name, span));
                }
                TokenKind::Identifier if angles == 0 => last = Some(self.position),
                TokenKind::ColonColon if angles == 0 => owner = last.and_then(|at: usize| self.tokens()[at].symbol()),
                TokenKind::Less => angles += 1,
                TokenKind::Greater => angles = angles.saturating_sub(1),
                TokenKind::ShiftRight => angles = angles.saturating_sub(2),
                TokenKind::LeftParen if angles == 0 => break,
                TokenKind::Semicolon | TokenKind::LeftBrace | TokenKind::End => {
                    return Err(self.expected("a function or a struct"));
                }
                _ => {}
            }
            self.position += 1;
        }
        self.position = last.unwrap_or(self.position);
        let kind = match owner.and_then(|owner| self.look_up(owner)) {
            _ if self.previous_kind() != TokenKind::ColonColon => Kind::Function,
            Some(Binding::Template(class)) => Kind::Method(class),
            _ => bail!(self.peek().span, "this template must be defined where it is declared"),
        };
        self.name().map(|(name, span)| (kind, name, span))
    }

    /// Skips to the end of a declaration's body, or past its semicolon.
    fn skip_declaration(&mut self) -> Result<()> {
        while !matches!(self.peek().kind, TokenKind::LeftBrace | TokenKind::Semicolon | TokenKind::End) {
            self.position += 1;
        }
        if self.at(TokenKind::LeftBrace) {
            self.skip_brackets(TokenKind::LeftBrace, TokenKind::RightBrace)?;
            self.skip_comments();
            return Ok(());
        }
        self.expect(TokenKind::Semicolon).map(drop)
    }

    fn specialize_struct(&mut self, primary: TemplateId, span: Span) -> Result<()> {
        let stated = self.template_arguments()?;
        let template = self.templates.all[primary.0].clone();
        let (arguments, _) = self.complete(&template, stated.into_iter().map(Some).collect(), span)?;
        let name = self.instance_name(template.name, &arguments);
        let ty = self.begin_record(name, span);
        self.templates.instances.insert(0, (primary, arguments, Instance::Type(ty)));
        self.define_record(ty, span)?;
        self.expect(TokenKind::Semicolon).map(drop)
    }

    /// Reads `template<> int f<uint>(uint x) { ... }`, which takes the place of an instance.
    fn specialize_function(&mut self, special: &Template, span: Span) -> Result<()> {
        let stated = if self.at(TokenKind::Less) { self.template_arguments()? } else { TemplateArguments::new() };
        let function = self.instance_signature(special, special.space, self.position, &stated)?;
        let placeholder = self.void();
        let values: Vec<_> =
            self.callables[function.index()].parameters.iter().map(|it| Value::new(placeholder, it.ty)).collect();
        let Some(Binding::Functions(overloads)) = self.names.get_here(special.name) else { return Ok(()) };
        for overload in self.names.overloads(overloads).collect::<Vec<_>>() {
            if let Overload::Template(id) = overload
                && let Some((arguments, _)) = self.deduce_call(id, &stated, &values)
            {
                self.templates.instances.insert(0, (id, arguments, Instance::Function(function)));
                return self.skip_declaration();
            }
        }
        bail!(span, "this matches no template")
    }

    /// Defines `method`, of an instance of a struct template, by the definition outside the struct that matches it.
    pub(in crate::hlsl) fn define_from_outside(&mut self, method: FunctionId) -> Result<()> {
        let class_space = self.callables[method.index()].space;
        let class = self.names.class(class_space).map(|id| self.module.types.intern(hachure_ir::Type::Struct(id)));
        let Some((primary, arguments)) = class.and_then(|class| self.templates.origin(class)) else { return Ok(()) };
        let (arguments, span) =
            (arguments.iter().copied().map(Some).collect::<SmallVec<_>>(), self.module[method].span);
        let is_outside = |it: &&Template| it.kind == Kind::Method(primary);
        for mut template in self.templates.all.iter().filter(is_outside).cloned().collect::<Vec<_>>() {
            let Some(Binding::Functions(overloads)) = self.look_up_in(class_space, template.name) else { continue };
            if !self.names.overloads(overloads).any(|overload| overload == Overload::Function(method)) {
                continue;
            }
            template.space = class_space;
            let (_, space) = self.complete(&template, arguments.clone(), span)?;
            let definition = self.instance_signature(&template, Some(space), template.after_name, &[])?;
            let [ours, theirs] = [method, definition].map(|id| &self.callables[id.index()]);
            let pairs = || ours.parameters.iter().zip(&theirs.parameters);
            if ours.parameters.len() == theirs.parameters.len() && pairs().all(|(a, b)| a.ty.same(b.ty)) {
                pairs().for_each(|(a, b)| self.core.module[a.variable].name = self.core.module[b.variable].name);
                let body = theirs.body;
                (self.callables[method.index()].body, self.callables[method.index()].space) = (body, Some(space));
                break;
            }
        }
        Ok(())
    }
}
