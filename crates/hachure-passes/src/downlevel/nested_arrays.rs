//! An array of arrays becomes an array of structs that each hold an array, which `std140` lays out alike.

use hachure_ir::{Editor, ExprId, ExprKind, Exprs, Item, Member, Module, Rewrite, StructKind, Type, TypeId};
use hachure_source::Result;
use rustc_hash::FxHashMap;

use super::is_before;
use crate::{Lowering, retype};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let is_nested = |ty| matches!(ty, Type::Array(element, _) if module.types.as_array(element).is_some());
    if !is_before(lowering.target, 430, 310) || !module.types.iter().any(|(_, ty)| is_nested(ty)) {
        return Ok(());
    }
    let mut pass = Rows::default();
    retype::declarations(module, |module, ty| pass.lowered(module, ty));
    module.rewrite(&mut pass)?;
    // Going backwards puts each row's struct before those that hold it.
    for &(row, innermost) in pass.made.iter().rev() {
        let element = module.types.as_struct(innermost).map(Item::Struct);
        let after_element = module.items.iter().position(|&item| Some(item) == element).map(|at| at + 1);
        let after_heading = usize::from(matches!(module.items.first(), Some(Item::Comments(_))));
        module.items.insert(after_element.unwrap_or(after_heading), row);
    }
    Ok(())
}

#[derive(Default)]
struct Rows {
    /// The struct around each array that is an element.
    wrappers: FxHashMap<TypeId, TypeId>,
    /// Those structs, each with the type at the bottom of its array.
    made: Vec<(Item, TypeId)>,
}

impl Rows {
    fn lowered(&mut self, module: &mut Module, ty: TypeId) -> TypeId {
        let Some((row, size)) = module.types.as_array(ty).filter(|&(row, _)| module.types.as_array(row).is_some())
        else {
            return ty;
        };
        if !self.wrappers.contains_key(&row) {
            let (innermost, elements) = (module.types.innermost(row), self.lowered(module, row));
            // Stages match structs by name, so it follows from the type alone.
            let name = format!("Row_{}", module.describe(row).replace('[', "_").replace(']', "")).replace("__", "_");
            let member = Member::new(module.symbols.intern("at"), elements, module.span);
            let name = module.symbols.intern(&name);
            let (id, wrapper) = module.add_struct(name, StructKind::Inner, vec![member]);
            self.wrappers.insert(row, wrapper);
            self.made.push((Item::Struct(id), innermost));
        }
        module.types.intern(Type::Array(self.wrappers[&row], size))
    }
}

impl Rewrite for Rows {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let old = editor.ty(expr);
        if editor.types.as_array(old).is_none() {
            return Ok(None);
        }
        let (visited, ty) = (editor.visit_operands(self, expr)?, self.lowered(editor, old));
        Ok(Some(match (editor[visited].kind, editor.types.element(ty)) {
            (ExprKind::Index(..), _) => editor.member(visited, 0),
            (ExprKind::Construct(rows), Some(wrapper)) if ty != old => {
                let rows: Exprs =
                    editor.arguments(rows).into_iter().map(|row| editor.construct(wrapper, &[row])).collect();
                editor.construct(ty, &rows)
            }
            (kind, _) => editor.rebuild(visited, kind, ty),
        }))
    }
}
