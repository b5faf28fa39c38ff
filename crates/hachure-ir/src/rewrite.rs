//! The shared walker that passes change code with.

use std::{
    mem,
    ops::{Deref, DerefMut},
};

use hachure_source::Result;

use crate::{
    Arm, Block, ExprFlags, ExprId, ExprKind, ExprList, FunctionId, Item, Module, Stmt, StmtKind, Storage, StructId,
    Type, TypeId, VariableId,
};

/// A change to code, as callbacks. Run it with [`Module::rewrite`].
///
/// What a callback returns or emits is not visited again.
pub trait Rewrite: Sized {
    /// Whether it needs to see expressions that have nothing but scalars, vectors and matrices in them, as most do.
    #[inline]
    fn sees_plain_arithmetic(&self) -> bool {
        true
    }
    /// Sees an expression before its operands. Returning a replacement skips them, unless it calls [`Editor::visit`].
    #[inline]
    fn enter(&mut self, _editor: &mut Editor<'_>, _expr: ExprId) -> Result<Option<ExprId>> {
        Ok(None)
    }

    /// Sees an expression whose operands have been rewritten, and returns what is to stand for it.
    #[inline]
    fn expression(&mut self, _editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        Ok(expr)
    }

    /// Sees a statement before anything inside it. Returning `None` drops it; what was emitted takes its place.
    #[inline]
    fn enter_statement(&mut self, _editor: &mut Editor<'_>, statement: Stmt) -> Result<Option<Stmt>> {
        Ok(Some(statement))
    }

    /// Sees a statement whose expressions and blocks have been rewritten, and emits what is to stand for it.
    #[inline]
    fn statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<()> {
        editor.output.push(statement);
        Ok(())
    }
}

/// A pass that only replaces expressions.
struct MapExpressions<F>(F);

impl<F: FnMut(&mut Editor<'_>, ExprId) -> Result<ExprId>> Rewrite for MapExpressions<F> {
    #[inline]
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        self.0(editor, expr)
    }
}

/// The module, with a cursor at the statement being rewritten. Its span is that of the present node.
pub struct Editor<'a> {
    module: &'a mut Module,
    /// The function being rewritten, whose body is out of the module meanwhile. None in a global's initializer.
    pub function: Option<FunctionId>,
    /// The finished statements of all the open blocks.
    output: Vec<Stmt>,
    /// The new item list, up to the present item.
    items: Vec<Item>,
}

impl Deref for Editor<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Editor<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl Module {
    /// Runs `pass` over every initializer and function among the items. After an error the module is of no more use.
    ///
    /// Meanwhile `items` is the old list, and changes to it are lost: add to it with [`Editor::declare`].
    pub fn rewrite(&mut self, pass: &mut impl Rewrite) -> Result<()> {
        let items = Vec::with_capacity(self.items.len() + 4);
        let mut editor = Editor { items, ..Editor::new(self) };
        for position in 0..editor.module.items.len() {
            let item = editor.module.items[position];
            match item {
                Item::Variable(id) => {
                    editor.visit_variable(pass, id)?;
                    if let Some(id) = editor
                        .types
                        .as_struct(editor.types.innermost(editor[id].ty))
                        .filter(|&id| editor[id].is_block())
                    {
                        editor.visit_struct(pass, id)?;
                    }
                }
                Item::Struct(id) => editor.visit_struct(pass, id)?,
                Item::Function(id) => editor.visit_function(pass, id)?,
                Item::Comments(_) | Item::Prototype(_) => {}
            }
            editor.items.push(item);
        }
        self.items = editor.items;
        Ok(())
    }

    /// Replaces every expression, after its operands, by what `replace` returns for it.
    pub fn map_expressions(&mut self, replace: impl FnMut(&mut Editor<'_>, ExprId) -> Result<ExprId>) -> Result<()> {
        self.rewrite(&mut MapExpressions(replace))
    }
}

impl<'a> Editor<'a> {
    /// A cursor outside any function, for a pass that picks what to visit itself. What it declares is lost.
    pub fn new(module: &'a mut Module) -> Self {
        Self { module, function: None, output: Vec::with_capacity(32), items: Vec::new() }
    }

    /// Puts a statement before the one being rewritten. Only inside a function.
    #[inline]
    pub fn emit(&mut self, kind: StmtKind) {
        self.push(self.module.statement(kind));
    }

    /// Like [`Self::emit`], for a statement that has its own span.
    #[inline]
    pub fn push(&mut self, statement: Stmt) {
        debug_assert!(self.function.is_some(), "a global's initializer has no place for a statement");
        self.output.push(statement);
    }

    /// Collects what `fill` emits as a block of its own.
    pub fn nested(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Block> {
        let mark = self.output.len();
        fill(self)?;
        Ok(self.output.split_off(mark))
    }

    /// An expression for `value` that may be used several times: a new temporary, unless `value` is simple or constant.
    pub fn bind(&mut self, value: ExprId) -> ExprId {
        let repeatable = self.is_simple(value) || self[value].is_constant() && self[value].depth < 2;
        if repeatable || self.function.is_none() || self.is_opaque(self.ty(value)) {
            value
        } else {
            self.capture(value)
        }
    }

    /// A new temporary with the value that `value` has now. Only inside a function.
    pub fn capture(&mut self, value: ExprId) -> ExprId {
        let temporary = self.temporary(value);
        self.emit(StmtKind::Declare(temporary));
        self.variable(temporary)
    }

    /// Declares a new local with no value. Only inside a function.
    pub fn local(&mut self, hint: &str, ty: TypeId) -> ExprId {
        let hint = self.symbols.intern(hint);
        let local = self.generate(hint, ty, Storage::Local);
        self.emit(StmtKind::Declare(local));
        self.variable(local)
    }

    /// Lists `item` before the item being rewritten, and before the comments above that.
    pub fn declare(&mut self, item: Item) {
        self.items.insert(self.module.comments.start_of_last_run(&self.items), item);
    }

    /// Rewrites an expression and all inside it.
    #[inline]
    pub fn visit(&mut self, pass: &mut impl Rewrite, expr: ExprId) -> Result<ExprId> {
        let is_wanted = pass.sees_plain_arithmetic() || self.module[expr].flags.contains(ExprFlags::NON_NUMERIC);
        if is_wanted { self.visit_wanted(pass, expr) } else { Ok(expr) }
    }

    fn visit_wanted(&mut self, pass: &mut impl Rewrite, expr: ExprId) -> Result<ExprId> {
        self.module.span = self.module[expr].span;
        if let Some(replacement) = pass.enter(self, expr)? {
            return Ok(replacement);
        }
        let rebuilt = self.visit_operands(pass, expr)?;
        self.module.span = self.module[expr].span;
        pass.expression(self, rebuilt)
    }

    /// Rewrites the operands of an expression. If any changes, so does the expression.
    ///
    /// A variable, member or element whose declaration has a new type gets that type; other nodes keep theirs.
    pub fn visit_operands(&mut self, pass: &mut impl Rewrite, expr: ExprId) -> Result<ExprId> {
        use ExprKind::*;
        let (old_ty, mut changed) = (self.module[expr].ty, false);
        let mut visit =
            |editor: &mut Self, operand| editor.visit(pass, operand).inspect(|&new| changed |= new != operand);
        let kind = match self.module[expr].kind {
            Literal(_) | Zero | String(_) => return Ok(expr),
            Variable(id) if self.module[id].ty == old_ty => return Ok(expr),
            Variable(id) => Variable(id),
            Member(base, index) => Member(visit(self, base)?, index),
            Index(base, index) => Index(visit(self, base)?, visit(self, index)?),
            Swizzle(base, swizzle) => Swizzle(visit(self, base)?, swizzle),
            Unary(op, operand) => Unary(op, visit(self, operand)?),
            Binary(op, left, right) => Binary(op, visit(self, left)?, visit(self, right)?),
            Select(a, b, c) => Select(visit(self, a)?, visit(self, b)?, visit(self, c)?),
            Convert(operand) => Convert(visit(self, operand)?),
            Splat(operand) => Splat(visit(self, operand)?),
            Diagonal(operand) => Diagonal(visit(self, operand)?),
            Resize(operand) => Resize(visit(self, operand)?),
            Length(operand) => Length(visit(self, operand)?),
            Construct(list) => Construct(self.visit_list(list, visit)?),
            Call(function, list) => Call(function, self.visit_list(list, visit)?),
            Intrinsic(op, list) => Intrinsic(op, self.visit_list(list, visit)?),
            Texture(op, operands, list) => Texture(op, operands, self.visit_list(list, visit)?),
            Native(form, name, list) => Native(form, name, self.visit_list(list, visit)?),
        };
        let ty = match kind {
            Variable(id) => self.module[id].ty,
            Member(base, index) => self.members(self.ty(base)).get(index as usize).map_or(old_ty, |member| member.ty),
            Index(base, _) if changed && !matches!(self.types.get(self.ty(base)), Type::Native { .. }) => {
                self.types.element(self.ty(base)).unwrap_or(old_ty)
            }
            _ => old_ty,
        };
        Ok(if changed || ty != old_ty { self.rebuild(expr, kind, ty) } else { expr })
    }

    fn visit_list(
        &mut self,
        list: ExprList,
        mut visit: impl FnMut(&mut Self, ExprId) -> Result<ExprId>,
    ) -> Result<ExprList> {
        let mut changed = None;
        for at in 0..list.len() {
            let old = self.module[list][at];
            let new = visit(self, old)?;
            if new != old {
                changed.get_or_insert_with(|| self.module.arguments(list))[at] = new;
            }
        }
        Ok(changed.map_or(list, |operands| self.module.list(&operands)))
    }

    fn visit_optional(&mut self, pass: &mut impl Rewrite, expr: Option<ExprId>) -> Result<Option<ExprId>> {
        expr.map(|expr| self.visit(pass, expr)).transpose()
    }

    /// Rewrites an expression that must stay constant, and so gets no temporaries.
    fn visit_constant(&mut self, pass: &mut impl Rewrite, expr: Option<ExprId>) -> Result<Option<ExprId>> {
        let function = self.function.take();
        let expr = self.visit_optional(pass, expr);
        self.function = function;
        expr
    }

    fn visit_variable(&mut self, pass: &mut impl Rewrite, id: VariableId) -> Result<()> {
        self.module[id].written_length = self.visit_constant(pass, self.module[id].written_length)?;
        self.module[id].initializer = match self.module[id].storage {
            Storage::Constant => self.visit_constant(pass, self.module[id].initializer)?,
            _ => self.visit_optional(pass, self.module[id].initializer)?,
        };
        Ok(())
    }

    fn visit_struct(&mut self, pass: &mut impl Rewrite, id: StructId) -> Result<()> {
        for at in 0..self.module[id].members.len() {
            self.module[id].members[at].written_length =
                self.visit_constant(pass, self.module[id].members[at].written_length)?;
        }
        Ok(())
    }

    /// Rewrites a function: one that the pass has just made, say, and that the walk would not come to.
    pub fn visit_function(&mut self, pass: &mut impl Rewrite, id: FunctionId) -> Result<()> {
        let outer = self.function.replace(id);
        for at in 0..self.module[id].parameters.len() {
            self.visit_variable(pass, self.module[id].parameters[at])?;
        }
        let mut body = mem::take(&mut self.module[id].body);
        self.visit_block(pass, &mut body)?;
        self.module[id].body = body;
        self.function = outer;
        Ok(())
    }

    /// Rewrites the statements of a block.
    pub fn visit_block(&mut self, pass: &mut impl Rewrite, block: &mut Block) -> Result<()> {
        if block.is_empty() {
            return Ok(());
        }
        let mark = self.output.len();
        for statement in block.drain(..) {
            self.visit_statement(pass, statement)?;
        }
        block.extend(self.output.drain(mark..));
        Ok(())
    }

    /// Rewrites a statement, and emits the result.
    pub fn visit_statement(&mut self, pass: &mut impl Rewrite, statement: Stmt) -> Result<()> {
        self.module.span = statement.span;
        let Some(mut statement) = pass.enter_statement(self, statement)? else { return Ok(()) };
        match &mut statement.kind {
            StmtKind::Comments(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Discard => {}
            StmtKind::Declare(id) => self.visit_variable(pass, *id)?,
            StmtKind::Assign { target, value, .. } => {
                *target = self.visit(pass, *target)?;
                *value = self.visit(pass, *value)?;
            }
            StmtKind::Evaluate(expr) => *expr = self.visit(pass, *expr)?,
            StmtKind::Return(value) => *value = self.visit_optional(pass, *value)?,
            StmtKind::Scope(block) => self.visit_block(pass, block)?,
            StmtKind::If { arms, otherwise, .. } => self.visit_arms(pass, arms, otherwise)?,
            StmtKind::Switch { selector, cases, .. } => {
                *selector = self.visit(pass, *selector)?;
                for case in cases {
                    case.label = self.visit_constant(pass, case.label)?;
                    self.visit_block(pass, &mut case.body)?;
                }
            }
            StmtKind::Loop(it) => {
                self.visit_block(pass, &mut it.init)?;
                self.visit_block(pass, &mut it.test)?;
                let mark = self.output.len();
                it.condition = self.visit_optional(pass, it.condition)?;
                it.test.extend(self.output.drain(mark..));
                self.visit_block(pass, &mut it.body)?;
                self.visit_block(pass, &mut it.step)?;
            }
        }
        self.module.span = statement.span;
        pass.statement(self, statement)
    }

    fn visit_arms(&mut self, pass: &mut impl Rewrite, arms: &mut Vec<Arm>, otherwise: &mut Block) -> Result<()> {
        let mut preludes = Vec::new();
        for (at, arm) in arms.iter_mut().enumerate() {
            let mark = self.output.len();
            arm.condition = self.visit(pass, arm.condition)?;
            if at > 0 && self.output.len() > mark {
                preludes.push((at, self.output.split_off(mark)));
            }
            self.visit_block(pass, &mut arm.body)?;
        }
        self.visit_block(pass, otherwise)?;
        self.place_preludes(arms, otherwise, preludes);
        Ok(())
    }

    /// Finds a place for the statements that the conditions of later arms need before them.
    fn place_preludes(&mut self, arms: &mut Vec<Arm>, otherwise: &mut Block, preludes: Vec<(usize, Block)>) {
        /// Beyond this many, nesting them would make the tree too deep.
        const MOST_NESTED: usize = 8;
        if preludes.len() > MOST_NESTED {
            // They only compute temporaries for pure conditions, so it does no harm to run them all first.
            return self.output.extend(preludes.into_iter().flat_map(|(_, prelude)| prelude));
        }
        for (at, mut prelude) in preludes.into_iter().rev() {
            let rest = StmtKind::If { arms: arms.split_off(at), otherwise: mem::take(otherwise), hint: None };
            prelude.push(self.module.statement(rest));
            *otherwise = prelude;
        }
    }
}
