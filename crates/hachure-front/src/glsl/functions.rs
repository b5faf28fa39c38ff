//! Function prototypes and definitions.

use hachure_ir::{
    Availability, Direction, Effects, Flags, Function, FunctionId, FunctionKind, Item, Op, Storage, TextureFunction,
    Type, TypeId, Variable, VariableId,
};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};

use super::{
    features,
    keywords::StorageWord,
    layout::{LayoutId, value_of},
    parser::{Binding, Mode, Parser, Word},
    qualifiers::Written,
};
use crate::shared::{Core, Grammar, limits};

impl Parser<'_> {
    /// Reads a function, from its `(` on.
    pub fn function_declaration(&mut self, written: &Written, result: TypeId, name: Symbol, span: Span) -> Result<()> {
        let kind = match &written.subroutine {
            None => written
                .allow_only(Flags::PRECISE | Flags::NON_UNIFORM, false, "a function's result")
                .map(|()| FunctionKind::Plain)?,
            Some(types) if types.is_empty() => FunctionKind::SubroutineType,
            Some(types) => {
                FunctionKind::Subroutine { types: types.clone(), index: value_of(&written.layout, LayoutId::Index) }
            }
        };
        self.check_name(name, span)?;
        if !result.is_numeric() && result != TypeId::VOID {
            if self.module.is_opaque(result) || self.is_unsized(result) {
                bail!(span, "a function can't return {}", self.describe(result));
            }
            self.check_whole_value(result, span)?;
        }
        let precision = self.precision_of(result, written.precision, span)?;
        let mut function = Function::new(name, kind, self.parameters()?, result, span);
        (function.result_qualifiers.flags, function.result_qualifiers.precision) = (written.flags, precision);
        function.effects = Effects::all();
        let is_definition = self.at(TokenKind::LeftBrace);
        if self.function.is_some() && (is_definition || self.at_least(120, 100)) {
            let error = Diagnostic::error(span, "a function can't be declared inside another");
            if is_definition { return Err(error) } else { self.liberty(error)? }
        }
        if &self.module[name] == "main" && (result != TypeId::VOID || !function.parameters.is_empty()) {
            bail!(span, "`main` takes nothing and returns `void`");
        }
        if function.kind == FunctionKind::SubroutineType {
            let id = self.module.functions.push(function);
            let ty = self.module.types.intern(Type::Subroutine(id));
            self.declare(name, Binding::Type(ty), span)?;
            self.module.items.push(Item::Prototype(id));
            return self.expect(TokenKind::Semicolon).map(drop);
        }
        let id = self.merge_declaration(function, is_definition)?;
        if is_definition { self.function_body(id) } else { self.expect(TokenKind::Semicolon).map(drop) }
    }

    fn parameters(&mut self) -> Result<Vec<VariableId>> {
        self.expect(TokenKind::LeftParen)?;
        if self.word(self.peek()) == Word::Type(TypeId::VOID) && self.peek_at(1).kind == TokenKind::RightParen {
            self.advance();
        }
        let mut parameters = Vec::new();
        while !self.eat(TokenKind::RightParen) {
            if !parameters.is_empty() && !self.eat(TokenKind::Comma) {
                return Err(self.expected("`,` or `)`"));
            }
            parameters.push(self.parameter()?);
        }
        Ok(parameters)
    }

    fn parameter(&mut self) -> Result<VariableId> {
        let start = self.peek().span;
        let mut written = self.qualifiers()?;
        let direction = match written.storage.take() {
            None | Some(StorageWord::In) => Direction::In,
            Some(StorageWord::Out) if !written.constant => Direction::Out,
            Some(StorageWord::InOut) if !written.constant => Direction::InOut,
            _ => bail!(start, "a parameter is `in`, `const in`, `out` or `inout`"),
        };
        written.allow_only(Flags::PRECISE | Flags::MEMORY | Flags::NON_UNIFORM, true, "a parameter")?;
        if self.keyword() == Some(super::keywords::Keyword::Struct) && self.is_es() {
            bail!(start, "a struct can't be defined in a parameter");
        }
        let mut declared = self.type_specifier()?;
        let (mut name, mut span) = (Symbol::EMPTY, start);
        if self.at(TokenKind::Identifier) {
            (name, span) = self.name()?;
            declared = self.dimensions(declared)?;
        }
        let ty = declared.ty;
        if ty == TypeId::VOID
            || self.is_unsized(ty)
            || direction != Direction::In && self.module.is_opaque(ty) && self.module.types.get(ty) != Type::RayQuery
        {
            bail!(span, "this parameter can't have the type {}", self.describe(ty));
        } else if written.flags.intersects(Flags::MEMORY) && ty.is_numeric() {
            bail!(span, "only images and buffers take memory qualifiers");
        }
        let mut parameter = Variable::new(name, ty, Storage::Parameter(direction), span);
        parameter.written_length = declared.written_length;
        parameter.qualifiers.flags = written.flags | if written.constant { Flags::IMMUTABLE } else { Flags::empty() };
        parameter.qualifiers.precision = self.precision_of(ty, written.precision, span)?;
        Ok(self.module.variables.push(parameter))
    }

    /// The overloads that `name` stands for here.
    pub fn overloads(&self, name: Symbol) -> impl Iterator<Item = FunctionId> {
        // In GLSL 110 a variable doesn't hide a function.
        let is_hidden = move |binding: &Binding| !matches!(binding, Binding::Function(_)) && self.at_least(120, 100);
        let visible = self.scopes.all(name).take_while(move |binding| !is_hidden(binding));
        visible.filter_map(|binding| if let Binding::Function(id) = binding { Some(id) } else { None })
    }

    fn declare_function(&mut self, id: FunctionId) {
        let name = self.module[id].name;
        self.scopes.declare(name, Binding::Function(id));
    }

    fn parameter_types<'f>(&'f self, function: &'f Function) -> impl Iterator<Item = TypeId> + 'f {
        function.parameters.iter().map(|&parameter| self.module[parameter].ty)
    }

    /// Adds a function, or merges it with an earlier declaration of the same overload.
    fn merge_declaration(&mut self, function: Function, is_definition: bool) -> Result<FunctionId> {
        let (name, span) = (function.name, function.span);
        match self.scopes.get_innermost(name) {
            Some(earlier) if !matches!(earlier, Binding::Function(_)) && self.at_least(120, 100) => {
                return Err(self.redeclared(name, earlier, span));
            }
            _ => self.check_against_built_ins(&function)?,
        }
        if let FunctionKind::Subroutine { types, .. } = &function.kind
            && let Some(&other) = types.iter().find(|&&other| !self.agree(&function, &self.module[other]))
        {
            let error = Diagnostic::error(span, "this function doesn't match its subroutine type");
            return Err(error.with_label(self.module[other].span, "the type"));
        }
        let is_same = |id: &FunctionId| {
            self.module[*id].name == name && self.parameter_types(&self.module[*id]).eq(self.parameter_types(&function))
        };
        // A prototype inside a function goes out of scope, but still declares the same function.
        let earlier =
            self.overloads(name).find(is_same).or_else(|| self.local_prototypes.iter().copied().find(is_same));
        let Some(id) = earlier else {
            if self.overloads(name).nth(limits::OVERLOADS - 1).is_some() {
                bail!(span, "this passes the limit of {} overloads of one function", limits::OVERLOADS);
            }
            let id = self.module.functions.push(function);
            self.declare_function(id);
            if !is_definition {
                self.undefined.insert(id);
                self.local_prototypes.extend(self.function.map(|_| id));
                self.module.items.push(Item::Prototype(id));
            }
            return Ok(id);
        };
        let error = |message: &str| Diagnostic::error(span, message).with_label(self.module[id].span, "declared here");
        if !self.agree(&function, &self.module[id]) {
            return Err(error(
                "this function differs from its earlier declaration only in its result or its qualifiers",
            ));
        } else if is_definition && !self.undefined.contains(&id) {
            return Err(error("this function is already defined"));
        } else if !is_definition && !self.at_least(110, 300) && self.undefined.contains(&id) {
            self.liberty(error("ESSL 100 allows one prototype for a function"))?;
        }
        if !self.overloads(name).any(|other| other == id) {
            self.declare_function(id);
        }
        if is_definition {
            self.undefined.remove(&id);
            self.module[id] = function;
        }
        Ok(id)
    }

    /// Whether two declarations have the same result, parameters and qualifiers.
    fn agree(&self, a: &Function, b: &Function) -> bool {
        let facts = |&id: &VariableId| {
            let parameter = &self.module[id];
            (
                parameter.ty,
                parameter.storage,
                parameter.is(Flags::IMMUTABLE),
                parameter.qualifiers.precision.filter(|_| self.is_es()),
            )
        };
        a.result == b.result
            && (a.result_qualifiers.precision == b.result_qualifiers.precision || !self.is_es())
            && a.parameters.iter().map(facts).eq(b.parameters.iter().map(facts))
    }

    /// ESSL 100 may overload a built-in function but not replace it, and later ESSL may do neither.
    fn check_against_built_ins(&mut self, function: &Function) -> Result<()> {
        if !self.is_es() {
            return Ok(());
        }
        let (name, types) = (&self.module[function.name], self.parameter_types(function).collect::<Vec<_>>());
        let signatures = Op::from_glsl_name(name).map_or(&[][..], |op| op.row().signatures);
        let may_overload = !self.at_least(Availability::NEVER, 300);
        let clashes =
            signatures.iter().any(|it| self.has(&it.availability) && (!may_overload || it.exact(&types).is_some()))
                || !may_overload && TextureFunction::from_name(name).is_some_and(|it| self.has(&it.availability));
        if clashes {
            self.liberty(Diagnostic::error(
                function.span,
                format!("ESSL can't declare the built-in function `{name}` again"),
            ))?;
        }
        Ok(())
    }

    fn function_body(&mut self, id: FunctionId) -> Result<()> {
        let (depth, mark) = (self.open_scope(), self.mark());
        for at in 0..self.module[id].parameters.len() {
            let parameter = self.module[id].parameters[at];
            let Variable { name, span, .. } = self.module[parameter];
            if name != Symbol::EMPTY {
                self.declare(name, Binding::Variable(parameter), span)?;
            }
        }
        if !self.at_least(110, 300) {
            // In ESSL 100 the body is a scope inside that of the parameters.
            self.open_scope();
        }
        self.function = Some(id);
        self.advance();
        let parsed = self.statements_to_brace();
        self.module[id].body = self.take(mark);
        parsed?;
        self.function = None;
        self.close_scopes(depth);
        self.module.summarize_effects(id);
        self.module.items.push(Item::Function(id));
        let function = &self.module[id];
        if function.result != TypeId::VOID && !self.failed() && !Core::returns(&function.body) {
            bail!(function.span, "`{}` never returns a value", &self.module[function.name]);
        } else if &self.module[function.name] == "main" && self.mode != Mode::Helpers {
            self.module.entry = Some(id);
        }
        Ok(())
    }

    /// Reads a `return` statement, after its keyword.
    pub fn return_statement(&mut self) -> Result<()> {
        let (start, expected) = (self.previous(), self.function.map_or(TypeId::VOID, |id| self.module[id].result));
        let value = match (self.at(TokenKind::Semicolon), expected == TypeId::VOID) {
            (true, true) => None,
            (true, false) => bail!(start, "this function must return {}", self.describe(expected)),
            (false, true) => bail!(self.peek().span, "a `void` function can't return a value"),
            (false, false) => {
                let operand = self.expression()?;
                let value = self.read(operand)?;
                let converted = self.convert(value, expected)?;
                if converted != value && !self.is_es() {
                    self.tolerate(&features::PACK_420, "an implicit conversion in `return`", self.module[value].span)?;
                }
                Some(converted)
            }
        };
        self.since(start);
        self.emit(hachure_ir::StmtKind::Return(value));
        self.expect(TokenKind::Semicolon).map(drop)
    }
}
