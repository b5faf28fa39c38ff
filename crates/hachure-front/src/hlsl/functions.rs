//! Declaring and defining functions and methods.

use hachure_ir::{
    Block, Comments, Direction, Effects, ExprId, Flags, Function, FunctionId, FunctionKind, Item, StmtKind, Storage,
    StructId, Type, TypeId, VariableId, Writes,
};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};

use super::{
    Parser,
    attributes::{Annotations, Attribute},
    declarations::Declarator,
    names::{Binding, Context, Overload, SpaceId},
    placement::Declared,
    types::{Access, Traits, Ty, Value},
    words::{Keyword, Modifiers, Word},
};
use crate::shared::{Grammar, limits::OVERLOADS};

/// The operators that a struct can overload, each with the word for it in the output.
#[rustfmt::skip]
const OPERATORS: [(TokenKind, &str); 23] = {
    use TokenKind::*;
    [
        (Plus, "add"), (Minus, "subtract"), (Star, "multiply"), (Slash, "divide"), (Percent, "remainder"),
        (ShiftLeft, "shiftLeft"), (ShiftRight, "shiftRight"), (Ampersand, "bitAnd"), (Pipe, "bitOr"), (Caret, "bitXor"),
        (Tilde, "complement"), (Bang, "not"), (AndAnd, "and"), (OrOr, "or"), (Less, "less"), (Greater, "greater"),
        (LessEqual, "lessEqual"), (GreaterEqual, "greaterEqual"), (EqualEqual, "equal"), (BangEqual, "notEqual"),
        (Comma, "comma"), (LeftParen, "call"), (LeftBracket, "index"),
    ]
};

#[derive(Clone, Copy)]
pub struct Parameter {
    pub variable: VariableId,
    pub ty: Ty,
    pub direction: Direction,
    pub default: Option<ExprId>,
    pub notes: Annotations,
}

/// How far a function's definition has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    Missing,
    /// Skipped for now. Its brace is the token with this index.
    Deferred(usize),
    Open,
    Done,
}

/// What HLSL knows about a function beyond the IR.
pub struct Callable {
    /// Without the object of a method, which the IR has as the first parameter.
    pub parameters: Vec<Parameter>,
    pub result: Ty,
    pub result_notes: Annotations,
    pub attributes: Vec<Attribute>,
    pub this: Option<(VariableId, Ty)>,
    pub body: Body,
    /// The comments above it.
    pub heading: Comments,
    /// Where the names in its body are looked up from.
    pub space: Option<SpaceId>,
    has_prototype: bool,
    /// Whether it may involve other invocations.
    is_convergent: bool,
}

impl Parser<'_> {
    /// Whether the name that starts here is that of a function.
    pub(super) fn at_function(&self) -> bool {
        let mut ahead = 0;
        while self.peek_at(ahead + 1).kind == TokenKind::ColonColon {
            ahead += 2;
        }
        self.peek_at(ahead + 1).kind == TokenKind::LeftParen && !self.names.context.is_local
            || self.word_at(ahead) == Some(Word::Keyword(Keyword::Operator))
    }

    /// Reads the name that a declaration declares, and returns the space that it is in as well.
    pub(super) fn declared_name(&mut self) -> Result<(Option<SpaceId>, Symbol, Span)> {
        let mut owner = None;
        while self.peek_at(1).kind == TokenKind::ColonColon {
            let (name, span) = self.name()?;
            let binding = if owner.is_some() { self.look_up_in(owner, name) } else { self.look_up(name) };
            owner = binding.and_then(|binding| self.space_of(binding));
            if owner.is_none() || self.names.context.is_local {
                bail!(span, "nothing can be declared in `{}` from here", &self.module[name]);
            }
            self.advance();
        }
        let (name, span) = if self.eat_keyword(Keyword::Operator) { self.operator_name()? } else { self.name()? };
        Ok((owner.or(self.names.context.space), name, span))
    }

    /// Reads the punctuation after `operator`.
    pub(super) fn operator_name(&mut self) -> Result<(Symbol, Span)> {
        let token = self.advance();
        self.require_2021("operator overloads", token.span)?;
        match token.kind {
            TokenKind::LeftParen => drop(self.expect(TokenKind::RightParen)?),
            TokenKind::LeftBracket => drop(self.expect(TokenKind::RightBracket)?),
            _ => {}
        }
        let Some(name) = self.operator_symbol(token.kind) else {
            bail!(token.span, "this operator can't be overloaded")
        };
        Ok((name, token.span))
    }

    /// The name of the method that overloads `operator`.
    pub(super) fn operator_symbol(&mut self, operator: TokenKind) -> Option<Symbol> {
        let (_, word) = OPERATORS.iter().find(|(kind, _)| *kind == operator)?;
        Some(self.module.symbols.intern(&["_", word, "Operator"].concat()))
    }

    /// Reads a function's declaration or definition, from its name on.
    pub(super) fn function_declaration(
        &mut self,
        result: Ty,
        notes: Annotations,
        attributes: Vec<Attribute>,
    ) -> Result<()> {
        let (heading, is_member) = (self.take_heading(), self.names.class(self.names.context.space).is_some());
        let (owner, name, span) = self.declared_name()?;
        let is_qualified = owner != self.names.context.space;
        self.within(owner, |parser| {
            let mut id = parser.signature(name, span, result, notes, owner)?;
            (parser.callables[id.index()].attributes, parser.callables[id.index()].heading) = (attributes, heading);
            match parser.earlier_declaration(name, id)? {
                Some(earlier) => id = parser.redeclare(earlier, id)?,
                None if is_qualified => {
                    bail!(span, "no `{}` with these parameters is declared there", &parser.module[name])
                }
                None => parser.declare_overload(name, span, Overload::Function(id))?,
            }
            let parameters = &parser.callables[id.index()].parameters;
            if let Some(bare) = parameters.iter().skip_while(|it| it.default.is_none()).find(|it| it.default.is_none())
            {
                bail!(parser.module[bare.variable].span, "a parameter after one with a default needs a default too");
            }
            if is_member && parser.at(TokenKind::LeftBrace) {
                parser.defer_body(id)
            } else if parser.at(TokenKind::LeftBrace) {
                parser.function_body(id)
            } else {
                parser.expect(TokenKind::Semicolon).map(drop)
            }
        })
    }

    /// Reads a function's parameters and semantic, and adds it with no body and in no scope.
    pub(super) fn signature(
        &mut self,
        name: Symbol,
        span: Span,
        result: Ty,
        mut notes: Annotations,
        owner: Option<SpaceId>,
    ) -> Result<FunctionId> {
        let space = self.names.context.space;
        let parameters = self.parameters()?;
        let result = self.dimensions(result)?.0;
        let is_const = self.word_at(0) == Some(Word::Modifier(Modifiers::CONST));
        if is_const {
            self.position += 1;
        }
        self.suffixes(&mut notes)?;
        Declared::Function.check(&notes, span)?;
        if self.is_unsized(result.id) {
            bail!(span, "a function can't return an array without a length");
        }
        let class = self.names.class(owner).filter(|_| !notes.modifiers.contains(Modifiers::STATIC));
        let this = class.map(|class| self.this_parameter(class, is_const, span));
        let variables = this.map(|this| this.0).into_iter().chain(parameters.iter().map(|it| it.variable)).collect();
        let mut function = Function::new(self.output_name(name), FunctionKind::Plain, variables, result.id, span);
        function.effects = Effects::all();
        function.result_qualifiers.precision = self.precision(result);
        self.callables.push(Callable {
            parameters,
            result: result.settled(),
            result_notes: notes,
            attributes: Vec::new(),
            this,
            body: Body::Missing,
            heading: Comments::default(),
            space,
            has_prototype: false,
            is_convergent: true,
        });
        Ok(self.module.functions.push(function))
    }

    fn this_parameter(&mut self, class: StructId, is_const: bool, span: Span) -> (VariableId, Ty) {
        let mut ty = Ty::from(self.module.types.intern(Type::Struct(class)));
        ty.traits.set(Traits::CONST, is_const);
        let name = self.module.symbols.intern("self");
        let storage = Storage::Parameter(if is_const { Direction::In } else { Direction::InOut });
        (self.module.at(span).generate(name, ty.id, storage), ty)
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>> {
        let mut parameters = Vec::<Parameter>::new();
        self.expect(TokenKind::LeftParen)?;
        if self.peek_at(1).kind == TokenKind::RightParen {
            self.eat_keyword(Keyword::Void);
        }
        let first = self.position;
        while self.at_argument(first)? {
            parameters.push(self.parameter()?);
        }
        Ok(parameters)
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let (attributes, mut notes) = (self.attributes()?, Annotations::default());
        self.annotate(&attributes, &mut notes)?;
        let base = self.modified_type(&mut notes)?;
        let (name, span) = self.eat_name().unwrap_or((Symbol::EMPTY, self.previous()));
        let ty = self.dimensions(base)?.0;
        self.suffixes(&mut notes)?;
        Declared::Parameter.check(&notes, span)?;
        let direction = match (notes.modifiers.contains(Modifiers::IN), notes.modifiers.contains(Modifiers::OUT)) {
            (_, false) => Direction::In,
            (false, true) => Direction::Out,
            (true, true) => Direction::InOut,
        };
        if self.module.types.innermost(ty.id) == TypeId::VOID {
            bail!(span, "a parameter can't be `void`");
        } else if self.is_unsized(ty.id) && !self.module.is_opaque(ty.id) {
            bail!(span, "this array needs a length");
        } else if matches!(self.module.types.get(ty.id), Type::Native { .. }) && direction != Direction::InOut {
            bail!(span, "a stream must be `inout`");
        }
        let mark = self.mark();
        let default = self.initializer(&mut { ty })?;
        if mark != self.mark() {
            bail!(span, "a default argument can't have side effects");
        }
        let variable =
            self.add_variable(&Declarator { name, span, ty, length: None, notes }, Storage::Parameter(direction));
        Ok(Parameter { variable, ty, direction, default, notes })
    }

    /// The function of the present scope that `new` declares again.
    fn earlier_declaration(&mut self, name: Symbol, new: FunctionId) -> Result<Option<FunctionId>> {
        let Some(Binding::Functions(overloads)) = self.names.get_here(name) else { return Ok(None) };
        let (ours, mut looks_alike) = (&self.callables[new.index()].parameters, false);
        for (count, overload) in self.names.overloads(overloads).enumerate() {
            let Overload::Function(old) = overload else { continue };
            let theirs = &self.callables[old.index()].parameters;
            if count == OVERLOADS {
                bail!(self.module[new].span, "this passes the limit of {OVERLOADS} overloads");
            } else if ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.ty.id == b.ty.id) {
                let is_input = |it: &Parameter| it.direction == Direction::In;
                if ours.iter().zip(theirs).all(|(a, b)| a.ty.same(b.ty) && is_input(a) == is_input(b)) {
                    return Ok(Some(old));
                }
                looks_alike = true;
            }
        }
        // Overloads on `half` and `float`, say, are one function to the IR.
        if looks_alike && self.module[new].name == name {
            self.core.module[new].name = self.fresh_name(self.module[name].to_owned());
        }
        Ok(None)
    }

    /// Merges the declaration that was just read into an `earlier` one.
    fn redeclare(&mut self, earlier: FunctionId, new: FunctionId) -> Result<FunctionId> {
        let (span, defines) = (self.module[new].span, self.at(TokenKind::LeftBrace));
        let Ok([old, fresh]) = self.callables.get_disjoint_mut([earlier.index(), new.index()]) else { return Ok(new) };
        let same_directions = old.parameters.iter().zip(&fresh.parameters).all(|(a, b)| a.direction == b.direction);
        if !old.result.same(fresh.result) || !same_directions || defines && old.body != Body::Missing {
            let error = Diagnostic::error(span, "a function with this name and these parameters already exists");
            return Err(error.with_label(self.module[earlier].span, "here"));
        }
        old.attributes.append(&mut fresh.attributes);
        for (old, fresh) in old.parameters.iter_mut().zip(&fresh.parameters) {
            if old.default.and(fresh.default).is_some() {
                bail!(self.core.module[fresh.variable].span, "this parameter has a default already");
            }
            old.default = old.default.or(fresh.default);
            if defines {
                let semantic = fresh.notes.semantic.or(old.notes.semantic);
                (old.ty, old.notes) = (fresh.ty, Annotations { semantic, ..fresh.notes });
                self.core.module[old.variable] = self.core.module[fresh.variable].clone();
            }
        }
        if defines {
            old.result_notes.semantic = fresh.result_notes.semantic.or(old.result_notes.semantic);
            old.heading = if fresh.heading.is_empty() { old.heading } else { fresh.heading };
            self.module[earlier].span = span;
        }
        Ok(earlier)
    }

    /// Skips a body, to be read when its class is complete or when it is first called.
    pub(super) fn defer_body(&mut self, id: FunctionId) -> Result<()> {
        self.callables[id.index()].body = Body::Deferred(self.position);
        self.skip_brackets(TokenKind::LeftBrace, TokenKind::RightBrace)?;
        self.skip_comments();
        Ok(())
    }

    /// Reads the bodies of the methods of `class`, which are among the functions from number `first` on.
    pub(super) fn define_methods(&mut self, class: StructId, first: usize) -> Result<()> {
        // The methods of a nested struct may use all of the outer one.
        if self
            .names
            .class(self.names.context.space)
            .is_some_and(|outer| outer != class && !self.records[outer.index()].complete)
        {
            return Ok(());
        }
        (first..self.callables.len()).try_for_each(|at| self.define_deferred(FunctionId::new(at)))
    }

    fn define_deferred(&mut self, id: FunctionId) -> Result<()> {
        let Body::Deferred(position) = self.callables[id.index()].body else { return Ok(()) };
        self.replay(position, self.callables[id.index()].space, |parser| parser.function_body(id))
    }

    /// Makes sure that a call of `id` can follow: it is defined by now, or else has a prototype.
    pub(super) fn prepare_call(&mut self, id: FunctionId) -> Result<()> {
        if self.callables[id.index()].body == Body::Missing {
            self.define_from_outside(id)?;
        }
        self.define_deferred(id)?;
        if self.callables[id.index()].is_convergent {
            self.convergent += 1;
        }
        let callable = &mut self.callables[id.index()];
        if callable.body != Body::Done && !std::mem::replace(&mut callable.has_prototype, true) {
            self.module.items.push(Item::Prototype(id));
        }
        Ok(())
    }

    /// Reads a body, perhaps in the middle of another function's.
    pub(super) fn function_body(&mut self, id: FunctionId) -> Result<()> {
        let callable = &mut self.callables[id.index()];
        callable.body = Body::Open;
        let (this, space, heading) = (callable.this, callable.space, callable.heading);
        let object = this.map(|(variable, ty)| self.variable_value(variable, ty));
        let context = Context { space, frame: self.names.context.frame + 1, is_local: true };
        let outer = (
            std::mem::replace(&mut self.names.context, context),
            std::mem::replace(&mut self.this, object),
            self.function.replace(id),
            std::mem::take(&mut self.jumps),
            std::mem::take(&mut self.outliving),
        );
        let convergent = self.convergent;
        let (depth, mark, used) = (self.names.scopes.open(), self.mark(), self.names.used.len());
        let result = self.declare_parameters(id).and_then(|()| {
            self.expect(TokenKind::LeftBrace)?;
            self.statements_to_brace()
        });
        let mut body = self.take(mark);
        if !self.outliving.is_empty() {
            free_loop_variables(&mut body, &self.outliving);
        }
        self.names.scopes.close(depth);
        self.names.used.truncate(used);
        (self.names.context, self.this, self.core.function, self.core.jumps, self.outliving) = outer;
        result?;
        self.require_return(id, &body);
        // A method that leaves its object alone can take it by value, and so be called on any expression.
        if let Some((this, _)) = this.filter(|(this, _)| !Writes::of(self.module, &body).locals.contains(this)) {
            self.module[this].storage = Storage::Parameter(Direction::In);
        }
        self.module[id].body = body;
        self.module.summarize_effects(id);
        let callable = &mut self.callables[id.index()];
        (callable.body, callable.is_convergent) = (Body::Done, convergent != self.convergent);
        self.list_item(heading, Item::Function(id));
        Ok(())
    }

    fn declare_parameters(&mut self, id: FunctionId) -> Result<()> {
        for at in 0..self.callables[id.index()].parameters.len() {
            let Parameter { variable, ty, direction, .. } = self.callables[id.index()].parameters[at];
            let (name, span) = (self.module[variable].name, self.module[variable].span);
            self.require_complete(ty, span)?;
            let is_immutable = ty.is(Traits::CONST) && ty.id.is_numeric() && direction == Direction::In;
            self.module[variable].qualifiers.flags.set(Flags::IMMUTABLE, is_immutable);
            if name != Symbol::EMPTY {
                self.declare(name, span, Binding::Variable(variable, ty))?;
            }
        }
        Ok(())
    }

    /// A function with a result must return one somewhere.
    fn require_return(&mut self, id: FunctionId, body: &Block) {
        if self.module[id].result != TypeId::VOID
            && !hachure_ir::always_jumps(body)
            && !crate::shared::Core::returns(body)
        {
            let what = format!("`{}` must return a value", &self.module[self.module[id].name]);
            self.refusals
                .push(super::prune::Refusal { function: Some(id), error: Diagnostic::error(self.previous(), what) });
        }
    }

    /// A variable as an expression.
    pub(super) fn variable_value(&mut self, id: VariableId, ty: Ty) -> Value {
        let access = if ty.is(Traits::CONST) { Access::Read } else { Access::Write };
        Value { expr: self.module.variable(id), ty: ty.with_id(self.module[id].ty), access }
    }
}

/// Moves the `init` of each loop that declares one of `variables` out in front of it.
fn free_loop_variables(block: &mut Block, variables: &[VariableId]) {
    for mut statement in std::mem::take(block) {
        statement.kind.for_each_block_mut(|inner| free_loop_variables(inner, variables));
        if let StmtKind::Loop(it) = &mut statement.kind
            && it.init.iter().any(|first| matches!(first.kind, StmtKind::Declare(id) if variables.contains(&id)))
        {
            block.append(&mut it.init);
        }
        block.push(statement);
    }
}
