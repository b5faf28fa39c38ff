//! Templates. Their tokens are read anew for each set of arguments, with the parameters bound in a space of their own.

mod declarations;
mod deduction;

use hachure_ir::{FunctionId, Scalar, TypeId};
use hachure_source::{Result, Span, Symbol, TokenKind, bail};
use smallvec::SmallVec;

use super::{
    Parser,
    attributes::Annotations,
    functions::Body,
    names::{Binding, SpaceId},
    type_syntax::Angles,
    types::{Ty, Value},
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
    /// A method of this struct template, defined outside it.
    Method(TemplateId),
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
        // A body that is read in the middle of a call takes as much stack as several levels of nesting.
        let result = (0..4).try_for_each(|_| self.descend()).and_then(|()| self.within(space, read));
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

    /// The instance of a function template that a call with `values` could mean. Its body is read only if it is called.
    pub(super) fn instantiate_function(
        &mut self,
        id: TemplateId,
        stated: &[Argument],
        values: &[Value],
    ) -> Result<Option<FunctionId>> {
        self.count_list(self.module.span)?;
        // What follows takes any failure for a template that doesn't fit, so the limit on nesting is met here first.
        self.replay(self.position, None, |parser| parser.replay(parser.position, None, |_| Ok(())))?;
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
}
