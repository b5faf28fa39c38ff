//! Copying declarations from one module to another, and putting them in order.

use hachure_ir::{
    ArraySize, Flags, Item, Member, Module, Qualifiers, Semantic, Struct, StructId, StructKind, Type, TypeId, Variable,
    VariableId,
};
use hachure_source::Symbol;
use rustc_hash::FxHashSet;

/// `wanted`, with as many suffixes as it takes to be no name in any of `modules`.
pub(super) fn unused_name(wanted: &str, modules: &[&Module]) -> String {
    let mut name = wanted.to_owned();
    while modules.iter().any(|module| module.symbols.get(&name).is_some()) {
        // GLSL reserves names with two `_`s in a row.
        name.push(if name.ends_with('_') { '1' } else { '_' });
    }
    name
}

/// A copy in `to` of the variable `id` of `from`, with no initializer. It is no item yet.
pub(super) fn import(to: &mut Module, from: &Module, id: VariableId) -> VariableId {
    let original = &from[id];
    let ty = import_type(to, from, original.ty);
    let name = unused_name(&from[original.name], &[to]);
    let mut copy = Variable::new(to.symbols.intern(&name), ty, original.storage, original.span);
    copy.source_name = symbol(to, from, original.source_name);
    copy.qualifiers = import_qualifiers(to, from, original.qualifiers);
    if copy.qualifiers.built_in.is_some() {
        copy.name = copy.source_name;
    }
    // With an instance name, its members can't collide with anything.
    copy.qualifiers.flags -= Flags::ANONYMOUS;
    to.variables.push(copy)
}

fn symbol(to: &mut Module, from: &Module, name: Symbol) -> Symbol {
    to.symbols.intern(&from[name])
}

fn import_qualifiers(to: &mut Module, from: &Module, qualifiers: Qualifiers) -> Qualifiers {
    let semantic = qualifiers.semantic.map(|it| Semantic { name: symbol(to, from, it.name), ..it });
    Qualifiers { semantic, ..qualifiers }
}

fn import_type(to: &mut Module, from: &Module, ty: TypeId) -> TypeId {
    let imported = match from.types.get(ty) {
        Type::Array(element, size) => {
            Type::Array(import_type(to, from, element), size.count().map_or(ArraySize::Runtime, ArraySize::Fixed))
        }
        Type::Struct(id) => Type::Struct(import_struct(to, from, &from[id])),
        // Only its bytes matter to a stage that never reads it.
        Type::BufferReference(_) => return TypeId::of(hachure_ir::Scalar::U64),
        other => other,
    };
    to.types.intern(imported)
}

fn import_struct(to: &mut Module, from: &Module, original: &Struct) -> StructId {
    let import_member = |member: &Member| Member {
        qualifiers: import_qualifiers(to, from, member.qualifiers),
        ..Member::new(symbol(to, from, member.name), import_type(to, from, member.ty), member.span)
    };
    let members: Vec<_> = original.members.iter().map(import_member).collect();
    let source_name = symbol(to, from, original.source_name);
    let facts = |it: &Member| (it.name, it.ty, it.qualifiers.matrix_order);
    let is_same = |it: &Struct| {
        !it.is_block() && it.source_name == source_name && it.members.iter().map(facts).eq(members.iter().map(facts))
    };
    if let Some((id, _)) = to.structs.iter().find(|(_, it)| !original.is_block() && is_same(it)) {
        return id;
    }
    let kind = if original.is_block() { original.kind } else { StructKind::Inner };
    to.structs.push(Struct { name: source_name, source_name, kind, members, span: original.span })
}

/// Makes items of all the globals in `order`, in that order. Those that are items already stay put if they can.
pub(super) fn arrange(module: &mut Module, order: &[VariableId]) {
    let wanted: FxHashSet<_> = order.iter().copied().collect();
    let is_wanted = |item: &Item| matches!(item, Item::Variable(id) if wanted.contains(id));
    let old = std::mem::take(&mut module.items);
    let last = old.iter().rposition(is_wanted).or(old.iter().position(|it| !matches!(it, Item::Comments(_))));
    let mut list = List { items: Vec::new(), structs: FxHashSet::default(), variables: FxHashSet::default() };
    let mut waiting = order.iter().copied();
    // What is missing at the end goes after the comment that trails the last one.
    let is_trailing = |item| matches!(item, Some(&Item::Comments(run)) if module.comments.trails(run));
    let end = last.map(|at| if is_wanted(&old[at]) { at + 1 + usize::from(is_trailing(old.get(at + 1))) } else { at });
    for (position, &item) in old.iter().enumerate() {
        if Some(position) == end {
            waiting.by_ref().for_each(|id| list.hoist(module, id));
        }
        match item {
            Item::Variable(id) if list.variables.contains(&id) => {}
            Item::Variable(id) if wanted.contains(&id) => {
                waiting.by_ref().take_while(|&it| it != id).for_each(|it| list.hoist(module, it));
                list.items.push(item);
            }
            Item::Struct(id) if !list.structs.insert(id) => {}
            _ => list.items.push(item),
        }
    }
    waiting.for_each(|id| list.hoist(module, id));
    module.items = list.items;
}

/// The new items, with the structs among them and the variables that have been moved up.
struct List {
    items: Vec<Item>,
    structs: FxHashSet<StructId>,
    variables: FxHashSet<VariableId>,
}

impl List {
    /// Declares `id` here, which may be above the constants that its declaration names.
    fn hoist(&mut self, module: &mut Module, id: VariableId) {
        self.hoist_type(module, module[id].ty);
        module[id].written_length = None;
        module[id].initializer = module[id].initializer.and_then(|value| module.fold(value));
        self.variables.insert(id);
        self.items.push(Item::Variable(id));
    }

    fn hoist_type(&mut self, module: &mut Module, ty: TypeId) {
        let Some(id) = module.types.innermost_struct(ty).filter(|&id| self.structs.insert(id)) else {
            return;
        };
        for number in 0..module[id].members.len() {
            module[id].members[number].written_length = None;
            self.hoist_type(module, module[id].members[number].ty);
        }
        if !module[id].is_block() {
            self.items.push(Item::Struct(id));
        }
    }
}
