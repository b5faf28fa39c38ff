//! Which variables, and which of their members, the entry point uses.

use std::ops::Range;

use hachure_ir::{
    ExprId, ExprKind, Member, Module, Op, Origin, Reached, Storage, StructId, Type, TypeId, VariableId,
    for_each_statement,
    layout::{Placed, Rules},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::block_of;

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

    /// Adds the bytes that are used of `members`, which start at `base`. One element stands for a whole array.
    fn bytes(&self, module: &Module, members: &[Member], rules: Rules, base: u32, found: &mut Vec<Range<u32>>) {
        for (number, (member, placed)) in members.iter().zip(module.place_members(members, rules)).enumerate() {
            let (used, extent) = (self.member(number), extent(placed, base));
            match used {
                Self::Nothing => {}
                Self::Members(_) if let inner @ [_, ..] = inner_members(module, member) => {
                    used.bytes(module, inner, placed.rules, extent.start, found);
                }
                _ => found.push(extent),
            }
        }
    }

    /// The use of `members`, which start at `base`, that touches `bytes`. Those are in order and apart.
    fn of_bytes(module: &Module, members: &[Member], rules: Rules, base: u32, bytes: &[Range<u32>]) -> Self {
        let placed = (0..).zip(members.iter().zip(module.place_members(members, rules)));
        let used = placed.filter_map(|(number, (member, placed))| {
            let extent = extent(placed, base);
            bytes.get(bytes.partition_point(|it| it.end <= extent.start)).filter(|it| it.start < extent.end)?;
            Some(match inner_members(module, member) {
                [] => (number, Self::Whole),
                inner => (number, Self::of_bytes(module, inner, placed.rules, extent.start, bytes)),
            })
        });
        Self::Members(used.collect())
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

/// The bytes of a member whose struct starts at `base`. A run-time array takes all that follow.
fn extent(placed: Placed, base: u32) -> Range<u32> {
    let is_endless = placed.layout.size == 0 && placed.layout.array_stride.is_some();
    base.saturating_add(placed.offset)..if is_endless { u32::MAX } else { base.saturating_add(placed.end()) }
}

fn inner_members<'a>(module: &'a Module, member: &Member) -> &'a [Member] {
    module.types.as_struct(module.types.innermost(member.ty)).map_or(&[], |id| &module[id].members)
}

/// What a chain of members and indices starts from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Variable(VariableId),
    /// Any reference to this block.
    Referenced(StructId),
    /// The block whose bytes this one holds in another shape.
    Original(StructId),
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
        module.globals().for_each(|id| uses.trace_to_original(module, id));
        uses
    }

    /// If `id` is a repacked buffer, marks the original's members that lie in the bytes which are used of it.
    fn trace_to_original(&mut self, module: &Module, id: VariableId) {
        let Some(Origin::Repacked(original)) = module[id].origin else { return };
        let [Some(new), Some(old)] = [id, original].map(|it| block_of(module, module[it].ty)) else { return };
        let used = match self.of(Root::Variable(id)) {
            Use::Nothing => return,
            Use::Whole => Use::Whole,
            used => {
                let mut bytes = Vec::new();
                used.bytes(module, &module[new].members, module.block_rules(new), 0, &mut bytes);
                bytes.sort_unstable_by_key(|it| it.start);
                Use::of_bytes(module, &module[old].members, module.block_rules(old), 0, &bytes)
            }
        };
        self.roots.insert(Root::Original(new), used);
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
