//! Which variables, and which of their members, the entry point uses.

use hachure_ir::{ExprId, ExprKind, Module, Reached, StructId, Type, VariableId, for_each_statement};
use rustc_hash::FxHashMap;

/// The parts of a value that code names. The elements of an array aren't told apart.
#[derive(Debug, Default)]
pub(super) enum Use {
    /// None of it.
    #[default]
    Nothing,
    /// These members, by number.
    Members(FxHashMap<u32, Use>),
    /// All of it.
    Whole,
}

impl Use {
    pub fn any(&self) -> bool {
        !matches!(self, Self::Nothing)
    }

    pub fn member(&self, number: usize) -> &Self {
        match self {
            Self::Members(members) => members.get(&(number as u32)).unwrap_or(&Self::Nothing),
            _ => self,
        }
    }

    /// The same answer for every member, for a value whose members are reached under other names.
    pub fn coarse(&self) -> &'static Self {
        if self.any() { &Self::Whole } else { &Self::Nothing }
    }

    /// Marks the member that `path` leads to. The path starts with the innermost member.
    fn mark(&mut self, path: &[u32]) {
        let Some((&outermost, rest)) = path.split_last() else { return *self = Self::Whole };
        if !self.any() {
            *self = Self::Members(FxHashMap::default());
        }
        if let Self::Members(members) = self {
            members.entry(outermost).or_default().mark(rest);
        }
    }
}

/// What a chain of members and indices starts from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Variable(VariableId),
    /// Any reference to this block.
    Referenced(StructId),
}

pub(super) struct Uses {
    pub reached: Reached,
    roots: FxHashMap<Root, Use>,
}

impl Uses {
    pub fn find(module: &Module) -> Self {
        let mut uses = Self { reached: module.reached(), roots: FxHashMap::default() };
        for id in module.definitions() {
            if uses.reached.function(id) {
                for_each_statement(&module[id].body, &mut |statement| {
                    module.for_each_root(&statement.kind, |root| uses.visit(module, root));
                });
            }
        }
        for id in module.globals() {
            if uses.reached.variable(id) {
                module[id].initializer.into_iter().for_each(|value| uses.visit(module, value));
            }
        }
        uses
    }

    pub fn of(&self, root: Root) -> &Use {
        self.roots.get(&root).unwrap_or(match root {
            Root::Variable(id) if self.reached.variable(id) => &Use::Whole,
            _ => &Use::Nothing,
        })
    }

    fn visit(&mut self, module: &Module, mut expr: ExprId) {
        let mut path = Vec::new();
        loop {
            expr = match module[expr].kind {
                ExprKind::Member(base, number) => {
                    path.push(number);
                    if let Type::BufferReference(block) = module.types.get(module.ty(base)) {
                        self.roots.entry(Root::Referenced(block)).or_default().mark(&path);
                        path.clear();
                    }
                    base
                }
                ExprKind::Index(base, index) => {
                    self.visit(module, index);
                    base
                }
                ExprKind::Variable(id) => return self.roots.entry(Root::Variable(id)).or_default().mark(&path),
                kind => return module.for_each_operand(kind, |operand| self.visit(module, operand)),
            };
        }
    }
}
