//! An array of arrays becomes an array of structs that each hold an array, which `std140` lays out alike.

use hachure_ir::{
    Editor, ExprId, ExprKind, Exprs, Item, Member, Module, Rewrite, StructKind, Target, Type, TypeId, VariableId,
};
use hachure_source::{GlslVersion, Result};
use rustc_hash::FxHashMap;

use crate::{Lowering, retype};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let is_nested = |ty| matches!(ty, Type::Array(element, _) if module.types.as_array(element).is_some());
    if !lowering.target.is_glsl_before(430, 310) || !module.types.iter().any(|(_, ty)| is_nested(ty)) {
        return Ok(());
    }
    let is_blocks = |&id: &VariableId| module.block_of(id).is_some() && is_nested(module.types.get(module[id].ty));
    if let Some(id) = module.globals().find(is_blocks) {
        return Err(lowering.target.lacks(
            module[id].span,
            "an array of arrays of blocks",
            Target::Glsl(GlslVersion::desktop(430)),
        ));
    }
    let mut pass = Wrappers::default();
    retype::declarations(module, |module, ty| pass.lowered(module, ty));
    module.rewrite(&mut pass)?;
    pass.declare(module);
    Ok(())
}

/// Structs whose one member is an array.
#[derive(Default)]
pub(super) struct Wrappers {
    by_array: FxHashMap<TypeId, TypeId>,
    /// Each with the type at the bottom of its array.
    made: Vec<(Item, TypeId)>,
}

impl Wrappers {
    /// The struct that holds an `array`.
    pub fn around(&mut self, module: &mut Module, array: TypeId) -> TypeId {
        if let Some(&wrapper) = self.by_array.get(&array) {
            return wrapper;
        }
        let (innermost, elements) = (module.types.innermost(array), self.lowered(module, array));
        // Stages match structs by name, so it follows from the type alone.
        let name = format!("Array_{}", module.describe(array).replace('[', "_").replace(']', "")).replace("__", "_");
        let member = Member::new(module.symbols.intern("at"), elements, module.span);
        let name = module.symbols.intern(&name);
        let (id, wrapper) = module.add_struct(name, StructKind::Inner, vec![member]);
        self.by_array.insert(array, wrapper);
        self.made.push((Item::Struct(id), innermost));
        wrapper
    }

    /// Lists the structs, each as early as it can be. Going backwards puts each before those that hold it.
    pub fn declare(self, module: &mut Module) {
        for (wrapper, innermost) in self.made.into_iter().rev() {
            let element = module.types.as_struct(innermost).map(Item::Struct);
            let after_element = module.items.iter().position(|&item| Some(item) == element).map(|at| at + 1);
            if element.is_some() && after_element.is_none() {
                // The element was dropped along with the only code that used the array.
                continue;
            }
            let after_heading = usize::from(matches!(module.items.first(), Some(Item::Comments(_))));
            module.items.insert(after_element.unwrap_or(after_heading), wrapper);
        }
    }

    fn lowered(&mut self, module: &mut Module, ty: TypeId) -> TypeId {
        match module.types.as_array(ty) {
            Some((row, size)) if module.types.as_array(row).is_some() => {
                let wrapper = self.around(module, row);
                module.types.intern(Type::Array(wrapper, size))
            }
            _ => ty,
        }
    }
}

impl Rewrite for Wrappers {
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
