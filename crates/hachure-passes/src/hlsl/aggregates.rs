//! Structs and arrays as values. HLSL constructs them only in initializers, and has no `?:` for them.

use hachure_ir::{
    Direction, Editor, ExprId, ExprKind, Exprs, Function, FunctionId, FunctionKind, Item, StmtKind, Storage, StructId,
    Target, TypeId,
};
use hachure_source::Result;

use super::code::Code;

impl Code<'_> {
    /// Rewrites the leaves of an initializer, and keeps its constructors.
    pub(super) fn braces(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let ty = editor.ty(expr);
        let (ExprKind::Construct(list), false) = (editor[expr].kind, ty.is_numeric()) else {
            return editor.visit(self, expr);
        };
        let mut parts = editor.arguments(list);
        for part in &mut parts {
            *part = self.braces(editor, *part)?;
        }
        if parts[..] == editor[list] {
            return Ok(expr);
        }
        Ok(editor.rebuild_with(expr, &parts))
    }

    /// Lowers a constructor or a `?:`. An array's constructor stays a list until it is clear what it is wanted for.
    pub(super) fn aggregate(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let ty = editor.ty(expr);
        match (editor[expr].kind, editor.types.as_struct(ty)) {
            (ExprKind::Select(..), _) if editor.function.is_none() => self.folded(editor, expr),
            (ExprKind::Select(condition, accept, reject), _) => {
                let chosen = editor.local("chosen", ty);
                let mut store = |value| {
                    editor.nested(|editor| {
                        let value = self.list_to_value(editor, value);
                        editor.emit(StmtKind::assign(chosen, value));
                        Ok(())
                    })
                };
                let (accept, reject) = (store(accept)?, store(reject)?);
                editor.emit(StmtKind::branch(condition, accept, reject));
                Ok(chosen)
            }
            (ExprKind::Construct(list), Some(id)) if editor.function.is_some() => {
                if list.is_empty() {
                    return Ok(editor.zero(ty));
                }
                let constructor = self.constructor(editor, id, ty);
                let call = editor.add(ExprKind::Call(constructor, list), ty);
                Ok(self.call(editor, call, constructor, list))
            }
            _ => Ok(expr),
        }
    }

    /// Lowers a member or element of something that may be a list.
    pub(super) fn part_of_aggregate(&mut self, editor: &mut Editor<'_>, expr: ExprId, base: ExprId) -> Result<ExprId> {
        if !matches!(editor[base].kind, ExprKind::Construct(_) | ExprKind::Zero) {
            return Ok(expr);
        }
        let index = match editor[expr].kind {
            ExprKind::Member(_, index) => return Ok(editor.member(base, index)),
            ExprKind::Index(_, index) => index,
            _ => return Ok(expr),
        };
        let count = editor.part_count(editor.ty(base));
        match editor.evaluate_integer(index).and_then(|index| u32::try_from(index).ok()) {
            Some(index) if index < count => Ok(editor.part(base, index)),
            _ if editor.function.is_none() => self.folded(editor, expr),
            _ => {
                let array = editor.capture(base);
                Ok(editor.index(array, index))
            }
        }
    }

    /// Puts `value` in a temporary if it is a list.
    #[inline]
    pub(super) fn list_to_value(&self, editor: &mut Editor<'_>, value: ExprId) -> ExprId {
        let is_list = !editor.ty(value).is_numeric() && matches!(editor[value].kind, ExprKind::Construct(_));
        if is_list && editor.function.is_some() { editor.capture(value) } else { value }
    }

    /// The value of a constant that has no place for the statements that it would need.
    pub(super) fn folded(&self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        editor.fold(expr).ok_or_else(|| self.model.lacks(editor[expr].span, "this in a constant", Target::Vulkan))
    }

    /// The function `makeS`, which takes the members of an `S`.
    fn constructor(&mut self, editor: &mut Editor<'_>, id: StructId, ty: TypeId) -> FunctionId {
        if self.constructors.len() <= id.index() {
            self.constructors.resize(id.index() + 1, None);
        }
        *self.constructors[id.index()].get_or_insert_with(|| {
            let parameters: Vec<_> = (0..editor[id].members.len())
                .map(|index| {
                    let (name, ty) = (editor[id].members[index].name, editor[id].members[index].ty);
                    editor.generate(name, ty, Storage::Parameter(Direction::In))
                })
                .collect();
            let members: Exprs = parameters.iter().map(|&parameter| editor.variable(parameter)).collect();
            let members = editor.list(&members);
            let list = editor.add(ExprKind::Construct(members), ty);
            let value = editor.temporary(list);
            let result = editor.variable(value);

            let mut name = ["make", &editor[editor[id].name]].concat();
            name.get_mut(4..5).into_iter().for_each(str::make_ascii_uppercase);
            let name = editor.symbols.intern(&name);
            let mut function = Function::new(name, FunctionKind::Generated, parameters, ty, editor.span);
            function.body =
                [StmtKind::Declare(value), StmtKind::Return(Some(result))].map(|it| editor.statement(it)).into();
            let function = editor.functions.push(function);
            editor.declare(Item::Function(function));
            function
        })
    }
}
