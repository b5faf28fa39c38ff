//! Follows the names that code uses, and renames whatever would hide them.

use hachure_ir::{ArraySize, ExprId, ExprKind, Flags, NativeForm, StructKind, Type, TypeId, VariableId};
use hachure_source::Symbol;

use super::{Entity, Language, Namer};

impl Namer<'_> {
    /// Sees to it that the name of `entity` means it here.
    fn reveal(&mut self, entity: Entity) {
        let name = *self.name(entity);
        while let Some((position, found)) = self.find(name) {
            if found == entity || matches!((found, entity), (Entity::Function(_), Entity::Function(_))) {
                return;
            }
            self.evict(position);
        }
    }

    /// Sees to it that `name` means the built-in function here.
    fn reveal_built_in(&mut self, name: Option<Symbol>) {
        while let Some((position, Entity::Variable(_) | Entity::Member(..))) = name.and_then(|name| self.find(name)) {
            self.evict(position);
        }
    }

    pub(super) fn check_variable(&mut self, id: VariableId) {
        if self.hiding > 0 {
            self.check_type(self.module[id].ty);
            self.check(self.module[id].written_length);
            self.check(self.module[id].initializer);
        }
    }

    pub(super) fn check_type(&mut self, ty: TypeId) {
        match self.module.types.get(ty) {
            Type::Struct(id) | Type::BufferReference(id) => match self.module[id].kind {
                StructKind::Global | StructKind::Inner | StructKind::Referenced { .. } => {
                    self.reveal(Entity::Struct(id))
                }
                _ => {}
            },
            Type::Array(element, size) => {
                self.check_type(element);
                if let ArraySize::Specialized { length, .. } = size {
                    self.check(Some(length));
                }
            }
            Type::Native { element: Some(element), .. } => self.check_type(element),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn check(&mut self, expr: Option<ExprId>) {
        if let Some(expr) = expr.filter(|_| self.hiding > 0) {
            self.check_names_in(expr);
        }
    }

    fn check_names_in(&mut self, expr: ExprId) {
        let (kind, ty) = (self.module[expr].kind, self.module.ty(expr));
        match kind {
            ExprKind::Variable(id)
                if self.module[id].qualifiers.built_in.is_some() && self.language != Language::Hlsl => {}
            ExprKind::Variable(id) => self.reveal(Entity::Variable(id)),
            ExprKind::Member(base, at) => {
                if let ExprKind::Variable(id) = self.module[base].kind
                    && self.module[id].is(Flags::ANONYMOUS)
                    && let Some(block) = self.module.types.as_struct(self.module[id].ty)
                {
                    return self.reveal(Entity::Member(block, at as usize));
                }
            }
            ExprKind::Call(id, _) => self.reveal(Entity::Function(id)),
            ExprKind::Intrinsic(op, _) => self.reveal_built_in(self.module.symbols.get(self.language.name_of(op))),
            ExprKind::Native(NativeForm::Function, name, _) => self.reveal_built_in(Some(name)),
            ExprKind::Construct(_) | ExprKind::Zero | ExprKind::Convert(_) => self.check_type(ty),
            _ => {}
        }
        self.module.operands_of(kind).into_iter().for_each(|operand| self.check_names_in(operand));
    }
}
