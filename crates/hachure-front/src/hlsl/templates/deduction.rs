//! Deducing a template's arguments, by matching the tokens of its parameters against types.

use hachure_ir::{ArraySize, Type, TypeId};
use hachure_source::{Span, Symbol, TokenKind};
use smallvec::SmallVec;

use super::{Argument, Template, TemplateArguments, TemplateId, TemplateParameter};
use crate::hlsl::{
    Parser,
    names::SpaceId,
    types::{Flavor, Traits, Ty, Value},
    words::{Object, Word},
};

/// Arguments that are being deduced, one for each of `parameters`.
struct Deduction<'a> {
    parameters: &'a [TemplateParameter],
    found: SmallVec<[Option<Argument>; 3]>,
    /// How many were stated, and so aren't deduced.
    stated: usize,
    fits: bool,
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

impl Parser<'_> {
    /// The partial specialization that matches `arguments`, with its own arguments and the token that starts its body.
    pub(super) fn partial_specialization(
        &mut self,
        primary: TemplateId,
        arguments: &[Argument],
        span: Span,
    ) -> Option<(Template, SpaceId, usize)> {
        let mut partial: Vec<_> = self.templates.all.iter().filter(|it| it.primary == Some(primary)).cloned().collect();
        partial.sort_by_key(|it| it.parameters.len());
        partial.into_iter().find_map(|template| {
            let mut deduction = Deduction::new(&template.parameters, &[]);
            self.replay(template.after_name, template.space, |parser| {
                parser.deduce_list(&mut deduction, arguments);
                Ok(())
            })
            .ok()?;
            let (_, space) = self.complete(&template, deduction.fits.then_some(deduction.found)?, span).ok()?;
            let read = |parser: &mut Self| Ok((parser.template_arguments()?, parser.position));
            let (pattern, body) = self.replay(template.after_name, Some(space), read).ok()?;
            pattern.iter().zip(arguments).all(|(a, b)| a.same(*b)).then_some((template, space, body))
        })
    }

    pub(super) fn deduce_call(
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
                    if (value.ty.flavor == Flavor::Literal) == literals {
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
