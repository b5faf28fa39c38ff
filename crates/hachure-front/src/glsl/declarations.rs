//! Declarations of variables, and their initializers.

use hachure_ir::{ArraySize, ExprId, Exprs, Flags, Item, StmtKind, Storage, Type, TypeId, Variable, VariableId};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};

use super::{
    arrays::{Declared, ImplicitArray, Unsized},
    features,
    keywords::Keyword,
    layout::{LayoutId, Site, value_of},
    parser::{Binding, Parser, Word},
    qualifiers::Written,
};

impl Parser<'_> {
    /// Reads the whole shader, and goes on after declarations with errors.
    pub fn external_declarations(&mut self) {
        loop {
            self.directives();
            self.keep_comments_here();
            let start = self.checkpoint();
            let result = match self.peek().kind {
                TokenKind::End => return,
                TokenKind::Semicolon => {
                    let span = self.advance().span;
                    self.tolerate(&hachure_ir::Availability::desktop(460), "a stray `;`", span)
                }
                _ => self.declaration(),
            };
            if let Err(error) = result {
                self.scopes.close(0);
                self.recover(error, start);
            }
        }
    }

    /// Reads any declaration, global or local.
    pub fn declaration(&mut self) -> Result<()> {
        if self.keyword() == Some(Keyword::DefaultPrecision) {
            return self.precision_statement();
        }
        let written = self.qualifiers()?;
        if let Some(span) = written.span {
            let next = self.peek();
            if self.eat(TokenKind::Semicolon) {
                return self.default_declaration(&written, span);
            } else if self.word(next) == Word::Name {
                match self.peek_at(1).kind {
                    TokenKind::LeftBrace => return self.block(&written, span),
                    TokenKind::Semicolon | TokenKind::Comma if self.type_named(next).is_none() => {
                        return self.requalify(&written, span);
                    }
                    _ => {}
                }
            }
        }
        let base = self.type_specifier()?;
        if self.eat(TokenKind::Semicolon) {
            return self.empty_declaration(&written, base.ty);
        }
        // The grammar lets the first declarator of a list be empty.
        let is_list = self.eat(TokenKind::Comma);
        let (mut name, mut span) = self.name()?;
        if self.at(TokenKind::LeftParen) && !is_list {
            return self.function_declaration(&written, base.ty, name, span);
        }
        loop {
            let declared = self.dimensions(base)?;
            if self.function.is_some() {
                self.local_variable(&written, declared, name, span)?;
            } else {
                self.global_variable(&written, declared, name, span)?;
            }
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::Semicolon).map(drop);
            }
            (name, span) = self.name()?;
        }
    }

    /// A type with no name after it. For an atomic counter, that sets the offset of the next.
    fn empty_declaration(&mut self, written: &Written, ty: TypeId) -> Result<()> {
        let span = self.previous();
        if self.is_unsized(ty) && self.is_es() {
            bail!(span, "this array needs a size");
        } else if self.module.types.get(ty) == Type::AtomicCounter {
            if let (Some(binding), Some(offset)) =
                (value_of(&written.layout, LayoutId::Binding), value_of(&written.layout, LayoutId::Offset))
            {
                self.defaults.counter_offsets.push((binding, offset));
            }
        } else if written.precision.is_some() {
            self.precision_of(ty, written.precision, span)?;
        }
        Ok(())
    }

    /// `invariant x, y;` or `precise x;`, or the forward declaration of a buffer reference.
    fn requalify(&mut self, written: &Written, span: Span) -> Result<()> {
        if value_of(&written.layout, LayoutId::Reference).is_some() {
            let (name, span) = self.name()?;
            self.reference_type(name, span)?;
            return self.expect(TokenKind::Semicolon).map(drop);
        }
        written.allow_only(Flags::INVARIANT | Flags::PRECISE, false, "a variable that is already declared")?;
        if written.flags.is_empty() || written.precision.is_some() {
            bail!(span, "only `invariant` and `precise` can be added to a variable that is already declared");
        } else if written.flags.contains(Flags::INVARIANT) && self.function.is_some() {
            bail!(span, "`invariant` belongs in the global scope");
        }
        loop {
            let (name, span) = self.name()?;
            let (id, member) = match self.scopes.get(name) {
                Some(Binding::Variable(id)) => (id, None),
                Some(Binding::Member(id, index)) => {
                    (id, self.module.types.as_struct(self.module[id].ty).map(|block| (block, index)))
                }
                _ => (self.built_in_variable(name, span)?.ok_or_else(|| self.unknown(name, span))?, None),
            };
            if written.flags.contains(Flags::INVARIANT) {
                self.check_invariant(self.module[id].storage, self.module[id].qualifiers.built_in, span)?;
                if member.is_none() && self.is_used(id) {
                    self.liberty(Diagnostic::error(span, "a variable must be made invariant before it is used"))?;
                }
            }
            match member {
                Some((block, index)) => self.module[block].members[index as usize].qualifiers.flags |= written.flags,
                None => self.module[id].qualifiers.flags |= written.flags,
            }
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::Semicolon).map(drop);
            }
        }
    }

    /// Whether a function that has been read uses the variable.
    pub fn is_used(&self, id: VariableId) -> bool {
        let mut used = false;
        for function in self.module.definitions() {
            self.module.walk_block(&self.module[function].body, &mut |expr| {
                used |= self.module[expr].kind == hachure_ir::ExprKind::Variable(id)
            });
        }
        used
    }

    /// A variable as declared, with its initializer if one follows. It isn't in scope yet.
    fn variable(
        &mut self,
        written: &Written,
        declared: Declared,
        storage: Storage,
        name: Symbol,
        span: Span,
    ) -> Result<Variable> {
        let mut variable = Variable::new(name, declared.ty, storage, span);
        variable.written_length = declared.written_length;
        (variable.qualifiers.flags, variable.qualifiers.interpolation) = (written.flags, written.interpolation);
        variable.qualifiers.precision = self.precision_of(declared.ty, written.precision, span)?;
        if declared.ty == TypeId::VOID {
            bail!(span, "a variable can't be `void`");
        }
        if self.eat(TokenKind::Assign) {
            let (mark, impurities) = (self.mark(), self.impurities);
            let value = self.initializer(declared.ty)?;
            variable.ty = self.module.ty(value);
            let is_constant = self.module[value].is_constant_or_specialized()
                && mark == self.mark()
                && !self.impure_since(impurities);
            if !is_constant {
                self.check_variable_initializer(&mut variable, self.module[value].span)?;
            }
            variable.initializer = Some(if self.function.is_some() { self.adopt(value, mark) } else { value });
        } else if written.constant {
            bail!(span, "the constant `{}` needs a value", &self.module[name]);
        }
        if !variable.ty.is_numeric() {
            self.check_composite_variable(&variable)?;
        }
        Ok(variable)
    }

    /// Checks that `variable` may have an initializer that isn't constant.
    fn check_variable_initializer(&mut self, variable: &mut Variable, span: Span) -> Result<()> {
        let is_local = self.function.is_some();
        match variable.storage {
            Storage::Constant => {
                let what = "a `const` whose value isn't constant";
                self.tolerate(
                    if is_local { &features::PACK_420 } else { &hachure_ir::Availability::NOWHERE },
                    what,
                    span,
                )?;
                variable.storage = if is_local { Storage::Local } else { Storage::Private };
                variable.qualifiers.flags |= Flags::IMMUTABLE;
                Ok(())
            }
            Storage::Private => {
                self.tolerate(&features::GLOBAL_INITIALIZERS, "a global initializer that isn't constant", span)
            }
            Storage::Uniform => bail!(span, "a uniform's initializer must be constant"),
            _ => Ok(()),
        }
    }

    fn check_composite_variable(&mut self, variable: &Variable) -> Result<()> {
        let (ty, span) = (variable.ty, variable.span);
        let innermost = self.module.types.get(self.module.types.innermost(ty));
        if self.module.is_opaque(ty) {
            let is_query = innermost == Type::RayQuery && matches!(variable.storage, Storage::Local | Storage::Private);
            if variable.storage != Storage::Uniform && !is_query {
                bail!(span, "{} can only be the type of a uniform or a parameter", self.describe(ty));
            } else if variable.initializer.is_some() {
                bail!(span, "{} can't have an initializer", self.describe(ty));
            }
        }
        let outer =
            if self.is_arrayed(variable.storage, &variable.qualifiers) { 1 } else { usize::from(!self.is_es()) };
        if self.module.types.dimensions(ty).skip(outer).any(|size| size == ArraySize::Runtime) {
            bail!(span, "the array `{}` needs a size", &self.module[variable.name]);
        }
        Ok(())
    }

    /// Reads an expression or a list in braces, as a `ty` whose open sizes it settles.
    fn initializer(&mut self, ty: TypeId) -> Result<ExprId> {
        let start = self.peek().span;
        if !ty.is_numeric() && self.module.type_contains(ty, &|part| matches!(part, Type::Array(..))) {
            self.require(&features::V120, "an array's initializer", start)?;
        }
        if !self.eat(TokenKind::LeftBrace) {
            let value = self.value()?;
            let ty = if ty.is_numeric() { ty } else { self.sized_like(ty, self.module.ty(value)) };
            self.check_whole_value(self.module.ty(value), start)?;
            return self.convert(value, ty);
        }
        self.tolerate(&features::PACK_420, "an initializer list", start)?;
        self.descend()?;
        let (mut parts, mut marks) = (Exprs::new(), smallvec::SmallVec::<[_; 8]>::new());
        while !self.at(TokenKind::RightBrace) {
            let member = self.module.types.as_struct(ty).and_then(|id| self.module[id].members.get(parts.len()));
            let first = parts.first().filter(|_| member.is_none() && self.module.types.element(ty).is_some());
            let part_ty = member
                .map(|member| member.ty)
                .or(first.map(|&first| self.module.ty(first)))
                .or(self.module.types.element(ty));
            let Some(part_ty) = part_ty else {
                bail!(self.peek().span, "{} has no place for this value", self.describe(ty))
            };
            parts.push(self.initializer(part_ty)?);
            marks.push(self.mark());
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::RightBrace)?;
        self.ascend();
        self.settle_all(&mut parts, &marks, |_| false);
        let span = self.since(start);
        let Some(&first) = parts.first() else {
            self.require(
                &hachure_ir::Availability::with(&[hachure_ir::Extension::EXT_null_initializer]),
                "an empty list",
                span,
            )?;
            return Ok(self.module.zero(ty));
        };
        let listed = self.module.ty(first);
        let listed = self.module.types.array(listed, parts.len() as u32);
        let ty = self.sized_like(ty, listed);
        if parts.len() != self.module.part_count(ty) as usize {
            bail!(span, "{} takes {} values, not {}", self.describe(ty), self.module.part_count(ty), parts.len());
        }
        Ok(if ty.is_matrix() || parts.len() > 1 || !ty.is_numeric() {
            self.module.construct(ty, &parts)
        } else {
            first
        })
    }

    /// Reads the rest of a local's declaration, and returns the local.
    pub fn local_variable(
        &mut self,
        written: &Written,
        declared: Declared,
        name: Symbol,
        span: Span,
    ) -> Result<VariableId> {
        let memory = if matches!(self.module.types.get(declared.ty), Type::BufferReference(_)) {
            Flags::MEMORY
        } else {
            Flags::empty()
        };
        written.allow_only(Flags::PRECISE | Flags::NON_UNIFORM | memory, true, "a local variable")?;
        let variable = self.variable(
            written,
            declared,
            if written.constant { Storage::Constant } else { Storage::Local },
            name,
            span,
        )?;
        if let Some(id) = self.give_size(&variable)? {
            return Ok(id);
        }
        let id = self.add_variable(variable)?;
        self.module.span = span;
        self.emit(StmtKind::Declare(id));
        Ok(id)
    }

    fn global_variable(&mut self, written: &Written, declared: Declared, name: Symbol, span: Span) -> Result<()> {
        let storage = self.global_storage(written)?;
        if self.module[name].starts_with("gl_") {
            return self.redeclare_built_in(written, declared, storage, name, span);
        }
        let mut variable = self.variable(written, declared, storage, name, span)?;
        self.apply_layout(&written.layout, Site::Variable, storage, &mut variable.qualifiers)?;
        if let Some(id) = value_of(&written.layout, LayoutId::ConstantId) {
            if !variable.ty.is_scalar() || !variable.initializer.is_some_and(|value| self.module[value].is_constant()) {
                bail!(span, "a specialization constant is a scalar with a constant value");
            } else if !self.constant_ids.insert(id) {
                bail!(span, "another specialization constant has the id {id}");
            }
            variable.storage = Storage::Specialization(id);
        }
        self.check_global(written, &mut variable)?;
        if self.give_size(&variable)?.is_some() {
            return Ok(());
        }
        let id = self.add_variable(variable)?;
        if self.module[id].storage == Storage::Private {
            self.declare_private(id);
        } else {
            self.module.items.push(Item::Variable(id));
        }
        if self.module[id].is(Flags::ARRAYED) { self.size_arrayed(id, span) } else { Ok(()) }
    }

    fn add_variable(&mut self, variable: Variable) -> Result<VariableId> {
        let (name, span, is_unsized) = (variable.name, variable.span, self.is_unsized(variable.ty));
        let id = self.module.variables.push(variable);
        if is_unsized {
            self.implicit_arrays.push(ImplicitArray { of: Unsized::Variable(id), length: Some(0) });
        }
        self.declare(name, Binding::Variable(id), span)?;
        Ok(id)
    }

    /// If `variable` declares again an array that had no size, gives that array the size and returns it.
    fn give_size(&mut self, variable: &Variable) -> Result<Option<VariableId>> {
        let Some((element, size)) = self.module.types.as_array(variable.ty) else { return Ok(None) };
        let Some(Binding::Variable(id)) = self.scopes.get_innermost(variable.name) else { return Ok(None) };
        let earlier = &self.module[id];
        if self.module.types.as_array(earlier.ty) != Some((element, ArraySize::Runtime))
            || earlier.storage != variable.storage
            || self.is_es()
        {
            return Ok(None);
        }
        if let Some(count) = size.count() {
            self.resize(Unsized::Variable(id), element, count, variable.span)?;
            self.module[id].initializer = variable.initializer;
        }
        Ok(Some(id))
    }
}
