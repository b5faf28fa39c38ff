//! Which variables, and which of their members, the entry point uses.

use hachure_ir::{
    ExprId, ExprKind, Module, Op, Reached, Storage, StructId, Type, TypeId, VariableId, for_each_statement,
};
use rustc_hash::{FxHashMap, FxHashSet};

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
    /// The structured buffers whose counters are stepped.
    counted: FxHashSet<VariableId>,
    /// The types of those that are stepped through a local or a parameter.
    counted_types: FxHashSet<TypeId>,
}

impl Uses {
    pub fn find(module: &Module) -> Self {
        let (roots, counted, counted_types) = Default::default();
        let mut uses = Self { reached: module.reached(), roots, counted, counted_types };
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

    /// Whether code may step the counter of the structured buffer `id`.
    pub fn steps_counter(&self, module: &Module, id: VariableId) -> bool {
        self.counted.contains(&id) || self.counted_types.contains(&module.types.innermost(module[id].ty))
    }

    fn note_counter(&mut self, module: &Module, call: ExprKind) {
        let buffer = match call {
            ExprKind::Intrinsic(Op::IncrementCounter | Op::DecrementCounter, list) => module[list][0],
            ExprKind::Native(_, name, list) if matches!(&module[name], "IncrementCounter" | "DecrementCounter") => {
                module[list][0]
            }
            _ => return,
        };
        match module.root_variable(buffer) {
            Some(id) if module[id].storage == Storage::Buffer => self.counted.insert(id),
            _ => self.counted_types.insert(module.ty(buffer)),
        };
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
                kind => {
                    self.note_counter(module, kind);
                    return module.for_each_operand(kind, |operand| self.visit(module, operand));
                }
            };
        }
    }
}
