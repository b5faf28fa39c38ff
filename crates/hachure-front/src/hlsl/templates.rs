//! Templates. Their tokens are read anew for each set of arguments, with the parameters bound in a space of their own.

use hachure_ir::{ArraySize, FunctionId, Scalar, Type, TypeId};
use hachure_source::{Result, Span, Symbol, TokenKind, bail};
use smallvec::SmallVec;

use super::{
    Parser,
    attributes::Annotations,
    functions::Body,
    names::{Binding, Overload, SpaceId},
    type_syntax::Angles,
    types::{Traits, Ty, Value},
    words::{Keyword, Word},
};

/// How many instances a source may make, and how many may be in the making at once.
const MOST_INSTANCES: usize = 4096;
const DEEPEST_INSTANCE: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TemplateId(usize);

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Type(Ty),
    Number(i64),
}

pub type TemplateArguments = SmallVec<[Argument; 3]>;

impl Argument {
    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    fn same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Type(left), Self::Type(right)) => left.same(right),
            _ => self.number().is_some() && self.number() == other.number(),
        }
    }
}

#[derive(Clone, Copy)]
struct TemplateParameter {
    name: Symbol,
    /// The first token of its type, if it is a number.
    ty: Option<usize>,
    /// The first token of its default.
    default: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Function,
    Struct,
    Alias,
}

#[derive(Clone, Copy)]
enum Instance {
    Function(FunctionId),
    Type(Ty),
}

#[derive(Clone)]
struct Template {
    kind: Kind,
    name: Symbol,
    parameters: SmallVec<[TemplateParameter; 3]>,
    space: Option<SpaceId>,
    /// The first token after `template<...>`.
    start: usize,
    /// The token after the name.
    after_name: usize,
    /// The template that this one is a partial specialization of.
    primary: Option<TemplateId>,
}

/// Arguments that are being deduced, one for each of `parameters`.
struct Deduction<'a> {
    parameters: &'a [TemplateParameter],
    found: SmallVec<[Option<Argument>; 3]>,
    /// How many were stated, and so aren't deduced.
    stated: usize,
    fits: bool,
}

#[derive(Default)]
pub struct Templates {
    all: Vec<Template>,
    instances: Vec<(TemplateId, TemplateArguments, Instance)>,
    depth: u32,
    /// How many lists of arguments have been read or deduced, some of them more than once.
    lists: usize,
}

impl Templates {
    pub fn is_instantiating(&self) -> bool {
        self.depth > 0
    }

    /// How much a template loses by, to an overload that suits a call as well: the more parameters, the more.
    pub fn generality(&self, template: TemplateId) -> u64 {
        (1 + self.all[template.0].parameters.len() as u64).min(super::calls::TEMPLATE_RANKS - 1)
    }

    fn instance(&self, template: TemplateId, arguments: &[Argument]) -> Option<Instance> {
        let matches =
            |known: &[Argument]| known.len() == arguments.len() && known.iter().zip(arguments).all(|(a, b)| a.same(*b));
        self.instances.iter().find(|known| known.0 == template && matches(&known.1)).map(|known| known.2)
    }

    /// The template and the arguments that made `ty`.
    fn origin(&self, ty: TypeId) -> Option<(TemplateId, &TemplateArguments)> {
        let made = |known: &&(TemplateId, _, _)| {
            matches!(known.2, Instance::Type(made) if made.id == ty) && self.all[known.0.0].kind == Kind::Struct
        };
        self.instances.iter().find(made).map(|known| (known.0, &known.1))
    }
}

impl Parser<'_> {
    /// Runs `read` on the tokens from `position` on, as if they stood in `space`, and comes back here.
    pub(super) fn replay<T>(
        &mut self,
        position: usize,
        space: Option<SpaceId>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let bookmark = self.jump(position);
        let outer =
            (std::mem::take(&mut self.angles), self.type_ahead.take(), self.statement_start.take(), self.module.span);
        let result = self.descend().and_then(|()| self.within(space, read));
        (self.angles, self.type_ahead, self.statement_start, self.core.module.span) = outer;
        self.resume(bookmark);
        result
    }

    /// Reads `<float, 3>`.
    pub(super) fn template_arguments(&mut self) -> Result<TemplateArguments> {
        let span = self.expect(TokenKind::Less)?;
        self.count_list(span)?;
        self.descend()?;
        let (outer, mut arguments) = (std::mem::replace(&mut self.angles, Angles::Inside), TemplateArguments::new());
        while !self.at(TokenKind::Greater) && (arguments.is_empty() || self.eat(TokenKind::Comma)) {
            arguments.push(self.template_argument()?);
        }
        self.ascend();
        self.close_angle(outer)?;
        Ok(arguments)
    }

    /// Bounds the work that templates can cause, which could otherwise double with each level of nesting.
    fn count_list(&mut self, span: Span) -> Result<()> {
        const MOST_LISTS: usize = 1 << 18;
        self.templates.lists += 1;
        if self.templates.lists > MOST_LISTS {
            bail!(span, "this passes the limit of {MOST_LISTS} uses of templates");
        }
        Ok(())
    }

    fn template_argument(&mut self) -> Result<Argument> {
        if self.at_type()? {
            return self.abstract_type().map(Argument::Type);
        }
        let value = self.unevaluated(Self::conditional)?;
        let is_known = value.ty.id.is_scalar() && self.module[value.expr].is_constant();
        let wide = is_known.then(|| self.module.convert(value.expr, Scalar::I64));
        match wide.and_then(|wide| self.module.evaluate_integer(wide)) {
            Some(number) => Ok(Argument::Number(number)),
            None => bail!(self.module[value.expr].span, "a template's argument is a type or a constant integer"),
        }
    }

    /// Skips to the `,` or the closing bracket that ends an item of a list.
    fn skip_item(&mut self) {
        let (mut angles, mut brackets) = (0_u32, 0_u32);
        loop {
            match self.peek().kind {
                TokenKind::End => return,
                TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace => brackets += 1,
                TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace if brackets > 0 => {
                    brackets -= 1
                }
                _ if brackets > 0 => {}
                TokenKind::Less => angles += 1,
                TokenKind::Greater if angles > 0 => angles -= 1,
                TokenKind::ShiftRight if angles > 1 => angles -= 2,
                TokenKind::Comma if angles > 0 => {}
                TokenKind::Comma
                | TokenKind::Greater
                | TokenKind::ShiftRight
                | TokenKind::RightParen
                | TokenKind::Semicolon => return,
                _ => {}
            }
            self.position += 1;
        }
    }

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
    pub(super) fn template_declaration(&mut self) -> Result<()> {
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
            let end = pairs.find(|(a, b)| a.kind == TokenKind::Semicolon || (a.kind, a.symbol()) != (b.kind, b.symbol()));
            old.parameters.len() == new.parameters.len()
                && end.is_some_and(|(a, b)| a.kind == TokenKind::Semicolon && matches!(b.kind, TokenKind::LeftBrace | TokenKind::Colon | TokenKind::Semicolon))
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
        let (mut last, mut angles) = (None, 0_u32);
        loop {
            match self.peek().kind {
                TokenKind::Identifier if self.keyword() == Some(Keyword::Operator) => {
                    self.advance();
                    return self.operator_name().map(|(name, span)| (Kind::Function, name, span));
                }
                TokenKind::Identifier if angles == 0 => last = Some(self.position),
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
        if self.previous_kind() == TokenKind::ColonColon {
            bail!(self.peek().span, "a template's method must be defined inside its struct");
        }
        self.name().map(|(name, span)| (Kind::Function, name, span))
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

    /// Reads the signature of a function template within `space`. Its parameters start at the token `parameters`.
    fn instance_signature(
        &mut self,
        template: &Template,
        space: Option<SpaceId>,
        parameters: usize,
        arguments: &[Argument],
    ) -> Result<FunctionId> {
        self.replay(template.start, space, |parser| {
            let (mut notes, attributes) = (Annotations::default(), parser.attributes()?);
            let result = parser.modified_type(&mut notes)?;
            let (span, name) = (parser.peek().span, parser.instance_name(template.name, arguments));
            parser.position = parameters;
            let function = parser.signature(template.name, span, result, notes, template.space)?;
            parser.module[function].name = name;
            let body = if parser.at(TokenKind::LeftBrace) { Body::Deferred(parser.position) } else { Body::Missing };
            (parser.callables[function.index()].body, parser.callables[function.index()].attributes) =
                (body, attributes);
            Ok(function)
        })
    }

    /// `Stack_float_4` for `Stack<float, 4>`.
    fn instance_name(&mut self, template: Symbol, arguments: &[Argument]) -> Symbol {
        let mut name = self.module[template].trim_matches('_').to_owned();
        for argument in arguments {
            let text = match *argument {
                Argument::Type(ty) => self.describe(ty),
                Argument::Number(number) => number.to_string(),
            };
            name.push('_');
            name.extend(text.chars().filter(char::is_ascii_alphanumeric).take(24));
        }
        self.fresh_name(name)
    }

    /// Fills in the defaults of the arguments that are missing, and binds them all in a new space.
    fn complete(
        &mut self,
        template: &Template,
        given: SmallVec<[Option<Argument>; 3]>,
        span: Span,
    ) -> Result<(TemplateArguments, SpaceId)> {
        if given.len() > template.parameters.len() {
            bail!(
                span,
                "`{}` takes only {} template arguments",
                &self.module[template.name],
                template.parameters.len()
            );
        }
        let space = self.within(template.space, |parser| parser.add_space(Symbol::EMPTY, None));
        let mut arguments = TemplateArguments::new();
        for (at, parameter) in template.parameters.iter().enumerate() {
            let argument = match (given.get(at).copied().flatten(), parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => self.replay(default, Some(space), |parser| {
                    parser.angles = Angles::Inside;
                    parser.template_argument()
                })?,
                (None, None) => bail!(span, "`{}` needs more template arguments", &self.module[template.name]),
            };
            let binding = match (argument, parameter.ty) {
                (Argument::Type(ty), None) => Binding::Type(ty),
                (Argument::Number(number), Some(position)) => {
                    let ty =
                        self.replay(position, Some(space), |parser| parser.modified_type(&mut Annotations::default()))?;
                    let number = self.literal_integer(number);
                    Binding::Constant(self.cast(number, ty)?.expr, ty)
                }
                _ => bail!(span, "argument {} of `{}` is of the wrong kind", at + 1, &self.module[template.name]),
            };
            self.names.set_in(space, parameter.name, binding);
            arguments.push(argument);
        }
        Ok((arguments, space))
    }

    /// The template that `binding` is, or that it is an instance of under the template's own `name`.
    pub(super) fn template_of(&self, binding: Binding, name: Symbol) -> Option<TemplateId> {
        match binding {
            Binding::Template(template) => Some(template),
            Binding::Type(ty) => {
                self.templates.origin(ty.id).map(|origin| origin.0).filter(|id| self.templates.all[id.0].name == name)
            }
            _ => None,
        }
    }

    /// Runs `make` as one more level of instantiation.
    fn instantiating<T>(&mut self, span: Span, make: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.templates.depth >= DEEPEST_INSTANCE || self.templates.instances.len() >= MOST_INSTANCES {
            bail!(
                span,
                "this passes the limit of {MOST_INSTANCES} instances of templates, {DEEPEST_INSTANCE} inside each other"
            );
        }
        self.templates.depth += 1;
        let result = make(self);
        self.templates.depth -= 1;
        result
    }

    /// Reads the arguments of a struct or alias template, and returns its instance.
    pub(super) fn instantiate_type(&mut self, id: TemplateId, span: Span) -> Result<Ty> {
        let stated = self.template_arguments()?;
        let mut template = self.templates.all[id.0].clone();
        let (arguments, mut space) = self.complete(&template, stated.into_iter().map(Some).collect(), span)?;
        if let Some(Instance::Type(known)) = self.templates.instance(id, &arguments) {
            return Ok(known);
        }
        let (name, mut body) = (template.name, template.after_name);
        if let Some(found) = self.partial_specialization(id, &arguments, span) {
            (template, space, body) = found;
        }
        let make = |parser: &mut Self| {
            if template.kind == Kind::Alias {
                parser.expect(TokenKind::Assign)?;
                return parser.abstract_type();
            }
            let output_name = parser.instance_name(name, &arguments);
            let ty = parser.begin_record(output_name, span);
            parser.names.set_in(space, name, Binding::Type(ty));
            parser.templates.instances.push((id, arguments, Instance::Type(ty)));
            if !parser.at(TokenKind::Semicolon) {
                parser.define_record(ty, span)?;
            }
            Ok(ty)
        };
        self.instantiating(span, |parser| parser.replay(body, Some(space), make))
            .map_err(|error| if error.labels.len() < 4 { error.with_label(span, "in this instance") } else { error })
    }

    /// The partial specialization that matches `arguments`, with its own arguments and the token that starts its body.
    fn partial_specialization(
        &mut self,
        primary: TemplateId,
        arguments: &[Argument],
        span: Span,
    ) -> Option<(Template, SpaceId, usize)> {
        let mut partial: Vec<_> = self.templates.all.iter().filter(|it| it.primary == Some(primary)).cloned().collect();
        partial.sort_by_key(|it| it.parameters.len());
        partial.into_iter().find_map(|template| {
            let mut deduction = Deduction::new(&template.parameters, &[]);
            self.replay(
                template.after_name,
                template.space,
                |parser| Ok(parser.deduce_list(&mut deduction, arguments)),
            )
            .ok()?;
            let (_, space) = self.complete(&template, deduction.fits.then_some(deduction.found)?, span).ok()?;
            let read = |parser: &mut Self| Ok((parser.template_arguments()?, parser.position));
            let (pattern, body) = self.replay(template.after_name, Some(space), read).ok()?;
            pattern.iter().zip(arguments).all(|(a, b)| a.same(*b)).then_some((template, space, body))
        })
    }

    /// The instance of a function template that a call with `values` could mean. Its body is read only if it is called.
    pub(super) fn instantiate_function(
        &mut self,
        id: TemplateId,
        stated: &[Argument],
        values: &[Value],
    ) -> Result<Option<FunctionId>> {
        self.count_list(self.module.span)?;
        let Some((arguments, space)) = self.deduce_call(id, stated, values) else { return Ok(None) };
        if let Some(Instance::Function(known)) = self.templates.instance(id, &arguments) {
            return Ok(Some(known));
        }
        let template = self.templates.all[id.0].clone();
        // A signature that makes no sense for these arguments only rules this overload out.
        let function = self.instantiating(self.module.span, |parser| {
            Ok(parser.instance_signature(&template, Some(space), template.after_name, &arguments).ok())
        })?;
        self.templates.instances.extend(function.map(|function| (id, arguments, Instance::Function(function))));
        Ok(function)
    }

    fn deduce_call(
        &mut self,
        id: TemplateId,
        stated: &[Argument],
        values: &[Value],
    ) -> Option<(TemplateArguments, SpaceId)> {
        let template = self.templates.all[id.0].clone();
        let mut deduction = Deduction::new(&template.parameters, stated);
        // Literals have a say only where nothing else does.
        for literals in [false, true] {
            let read = |parser: &mut Self| {
                for value in values {
                    parser.advance();
                    let (start, known) = (parser.position, deduction.found.clone());
                    if (value.ty.flavor == super::Flavor::Literal) == literals {
                        let fitted = deduction.fits;
                        parser.deduce_parameter(&mut deduction, value.ty.settled());
                        if literals && known.iter().all(Option::is_some) {
                            deduction.fits = fitted;
                        }
                    }
                    parser.position = start;
                    parser.skip_item();
                }
                Ok(())
            };
            self.replay(template.after_name, template.space, read).ok()?;
        }
        self.complete(&template, deduction.fits.then_some(deduction.found)?, self.module.span).ok()
    }

    /// Matches the declaration of one parameter against `ty`.
    fn deduce_parameter(&mut self, deduction: &mut Deduction<'_>, mut ty: Ty) {
        let start = self.position;
        self.skip_item();
        let end = std::mem::replace(&mut self.core.position, start);
        for ahead in (0..end - start).filter(|&ahead| self.peek_at(ahead).kind == TokenKind::LeftBracket) {
            let Some((element, ArraySize::Fixed(count))) = self.module.types.as_array(ty.id) else { break };
            deduction.learn(
                self.peek_at(ahead + 1).symbol().filter(|_| self.peek_at(ahead + 2).kind == TokenKind::RightBracket),
                Argument::Number(count.into()),
            );
            ty.id = element;
        }
        self.deduce(deduction, Argument::Type(ty));
    }

    /// Matches the type or number that is written here against `argument`.
    fn deduce(&mut self, deduction: &mut Deduction<'_>, argument: Argument) {
        while self.modifier().is_some() {
            self.position += 1;
        }
        while self.peek_at(1).kind == TokenKind::ColonColon && deduction.position(self.peek().symbol()).is_none() {
            self.position += 2;
        }
        let (word, name) = (self.word_at(0), self.advance().symbol());
        match (self.peek().kind, argument) {
            (TokenKind::Less, Argument::Type(ty)) if self.descend().is_ok() => {
                let inner = self.arguments_of(ty, word);
                self.deduce_list(deduction, &inner);
                self.ascend();
            }
            (TokenKind::Identifier | TokenKind::Comma | TokenKind::RightParen | TokenKind::LeftBracket, _)
            | (TokenKind::Greater | TokenKind::ShiftRight, _) => deduction.learn(name, argument),
            _ => {}
        }
    }

    fn deduce_list(&mut self, deduction: &mut Deduction<'_>, arguments: &[Argument]) {
        for &argument in arguments {
            if !self.eat(TokenKind::Less) && !self.eat(TokenKind::Comma) {
                return;
            }
            let start = self.position;
            self.deduce(deduction, argument);
            self.position = start;
            self.skip_item();
        }
    }

    /// The arguments that the template named `word` would need to make `ty`.
    fn arguments_of(&self, ty: Ty, word: Option<Word>) -> TemplateArguments {
        use super::words::Object;
        let (number, id) = (|count: u8| Argument::Number(count.into()), ty.id);
        let element = |id: TypeId| Argument::Type(Ty::new(id, ty.flavor));
        let list = TemplateArguments::from_slice;
        match (self.module.types.get(id), word) {
            (Type::Numeric(..), Some(Word::Object(Object::Matrix))) if id.is_matrix() => {
                list(&[element(id.component()), number(id.columns()), number(id.rows())])
            }
            (Type::Numeric(..), Some(Word::Object(Object::Vector))) if id.is_vector() || ty.is(Traits::SINGLE) => {
                list(&[element(id.component()), number(id.rows())])
            }
            (Type::Texture(texture), _) => list(&[element(TypeId::vector(texture.scalar, texture.components))]),
            (Type::Array(point, ArraySize::Fixed(count)), _) => list(&[element(point), Argument::Number(count.into())]),
            (Type::Native { element: Some(vertex), .. }, _) => list(&[element(vertex)]),
            _ => match self.as_buffer(id) {
                Some((_, element)) => list(&[Argument::Type(element)]),
                None => self.templates.origin(id).map(|origin| origin.1.clone()).unwrap_or_default(),
            },
        }
    }
}

impl<'a> Deduction<'a> {
    fn new(parameters: &'a [TemplateParameter], stated: &[Argument]) -> Self {
        let found = (0..parameters.len().max(stated.len())).map(|at| stated.get(at).copied()).collect();
        Self { parameters, found, stated: stated.len(), fits: true }
    }

    fn position(&self, name: Option<Symbol>) -> Option<usize> {
        self.parameters.iter().position(|parameter| Some(parameter.name) == name)
    }

    /// Notes that `name`, if it is a parameter, stands for `argument`.
    fn learn(&mut self, name: Option<Symbol>, argument: Argument) {
        if let Some(at) = self.position(name).filter(|&at| at >= self.stated) {
            self.fits &= self.found[at].get_or_insert(argument).same(argument);
        }
    }
}
