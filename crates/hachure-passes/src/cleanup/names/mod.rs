//! Renames what the target's language reserves, and what would clash with or hide another name there.
//!
//! It follows the scopes as the target's compiler will. Code is only read while some name hides another, and a name
//! that is changed afterwards is one that nothing else has, so what has been checked stays right.

mod fresh;
mod uses;

use std::mem::take;

use hachure_ir::{
    BufferForm, Flags, FunctionId, FunctionKind, Item, Module, Stmt, StmtKind, Storage, StructId, StructKind,
    TextureType, Type, VariableId,
};
use hachure_source::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::Language;

pub(super) fn run(module: &mut Module, language: Language) {
    let mut namer = Namer {
        innermost: vec![0; module.symbols.count()],
        bindings: Vec::with_capacity(module.items.len() + 16),
        scope_start: 0,
        hiding: 0,
        function_number: 0,
        named_functions: vec![false; module.functions.len()],
        made: Made::default(),
        module,
        language,
    };
    namer.global_scope();
}

/// Something that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Entity {
    Variable(VariableId),
    /// A function, and with it the overloads that come later.
    Function(FunctionId),
    Struct(StructId),
    Member(StructId, usize),
}

/// Of two things that can't share a name, the one with the lesser claim gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Generated,
    /// Only the shader's own code knows it.
    Private,
    /// The host or another stage may look for it.
    Linked,
    Block,
    Entry,
}

#[derive(Clone, Copy)]
struct Binding {
    name: Symbol,
    /// None once it has been renamed.
    entity: Option<Entity>,
    /// One more than the position of the binding that it hides.
    hidden: u32,
    /// Whether it hides anything, built-in functions included.
    hides: bool,
    /// Whether it is the variable of a finished `for`, which HLSL 2018 keeps in scope.
    lingers: bool,
}

/// The names that were made up here. Most shaders need none.
#[derive(Default)]
struct Made {
    /// What stands for each reserved or ill-formed name.
    substitutes: FxHashMap<Symbol, Symbol>,
    /// The function whose local last took each name. Those of globals are lent to all.
    lent: FxHashMap<Symbol, u32>,
    /// The last suffix tried for a name, and in which function.
    suffixes: FxHashMap<Symbol, (u32, u32)>,
    /// The name that generated overloads share where the source has one like theirs.
    generated: FxHashMap<Symbol, Symbol>,
    overloads: FxHashSet<(Symbol, Vec<Type>)>,
}

const ALL_FUNCTIONS: u32 = u32::MAX;

struct Namer<'m> {
    module: &'m mut Module,
    language: Language,
    /// For each symbol, one more than the position of its innermost binding.
    innermost: Vec<u32>,
    bindings: Vec<Binding>,
    scope_start: usize,
    /// How many bindings hide something.
    hiding: u32,
    function_number: u32,
    named_functions: Vec<bool>,
    made: Made,
}

impl Namer<'_> {
    fn global_scope(&mut self) {
        if let Some(entry) = self.module.entry {
            if self.language != Language::Hlsl {
                self.module[entry].name = self.module.symbols.intern("main");
            }
            self.declare_function(entry);
        }
        // Every global is bound before any code is read, so that no local is given a name that one needs.
        for position in 0..self.module.items.len() {
            match self.module.items[position] {
                Item::Struct(id) => self.declare_struct(id),
                Item::Variable(id) => self.declare_global(id),
                Item::Function(id) | Item::Prototype(id) => self.declare_function(id),
                Item::Comments(_) => {}
            }
        }
        for position in 0..self.module.items.len() {
            match self.module.items[position] {
                Item::Variable(id) => self.check_variable(id),
                Item::Function(id) => self.function(id),
                Item::Prototype(id) if self.module[id].body.is_empty() => self.function(id),
                _ => {}
            }
        }
    }

    fn declare_struct(&mut self, id: StructId) {
        if self.module[id].name == Symbol::EMPTY {
            // Stages agree on a name that follows the variable.
            let module = &*self.module;
            let holds = |ty| module.types.innermost_struct(ty) == Some(id);
            let variable = module.globals().take(256).find(|&it| holds(module[it].ty));
            let name = variable.map_or("Anonymous".to_owned(), |it| format!("{}_type", &module[module[it].name]));
            self.module[id].name = self.module.symbols.intern(&name);
        }
        if self.module[id].kind != StructKind::BuiltIn {
            self.declare(Entity::Struct(id));
            self.declare_members(id);
        }
    }

    fn declare_members(&mut self, id: StructId) {
        let outer = self.open();
        for at in 0..self.module[id].members.len() {
            let member = &self.module[id].members[at];
            let (ty, written_length, is_built_in) = (member.ty, member.written_length, member.qualifiers.built_in);
            if self.language == Language::Hlsl {
                self.check_type(ty);
                self.check(written_length);
            }
            if is_built_in.is_none() || self.language == Language::Hlsl {
                self.declare(Entity::Member(id, at));
            }
        }
        self.close(outer);
    }

    fn declare_global(&mut self, id: VariableId) {
        let variable = &self.module[id];
        if variable.qualifiers.built_in.is_some() && self.language != Language::Hlsl {
            return;
        }
        let is_anonymous = variable.is(Flags::ANONYMOUS);
        let block = self.module.types.innermost_struct(variable.ty);
        if let Some(block) = block.filter(|&it| self.module[it].is_block()) {
            match (self.language, self.module[block].kind) {
                (Language::Glsl(_), _) => self.declare(Entity::Struct(block)),
                // A `cbuffer`'s name is in no scope, and an object's block has none.
                (_, StructKind::Buffer(_, BufferForm::Members | BufferForm::TextureBuffer)) => {
                    self.make_legal(Entity::Struct(block));
                }
                _ => return self.declare(Entity::Variable(id)),
            }
            if is_anonymous {
                return (0..self.module[block].members.len()).for_each(|at| self.declare(Entity::Member(block, at)));
            }
            self.declare_members(block);
        }
        self.declare(Entity::Variable(id));
    }

    fn declare_function(&mut self, id: FunctionId) {
        if std::mem::replace(&mut self.named_functions[id.index()], true) {
            return;
        }
        let entity = Entity::Function(id);
        self.make_legal(entity);
        if self.claim(entity) == Claim::Generated
            && let Some((_, other)) = self.find(self.module[id].name)
            && !matches!(other, Entity::Function(_) if self.claim(other) == Claim::Generated)
        {
            let hint = self.module[id].name;
            let shared = self.made.generated.get(&hint).copied().unwrap_or_else(|| self.fresh(hint, ALL_FUNCTIONS));
            self.made.generated.insert(hint, shared);
            self.module[id].name = shared;
        }
        let name = self.module[id].name;
        match self.find(name) {
            Some((_, Entity::Function(first))) => {
                self.made.overloads.insert((name, self.signature(first)));
                if Some(first) == self.module.entry || !self.made.overloads.insert((name, self.signature(id))) {
                    self.rename(entity);
                }
            }
            _ => self.declare(entity),
        }
    }

    /// The types of the parameters, as far as a language tells them apart.
    fn signature(&self, id: FunctionId) -> Vec<Type> {
        let spelled = |&parameter: &VariableId| match self.module.types.get(self.module[parameter].ty) {
            Type::Texture(it) => Type::Texture(TextureType { components: 4, shadow: false, ..it }),
            Type::ComparisonSampler => Type::Sampler,
            other => other,
        };
        self.module[id].parameters.iter().map(spelled).collect()
    }

    fn function(&mut self, id: FunctionId) {
        self.function_number += 1;
        let outer = self.open();
        for at in 0..self.module[id].parameters.len() {
            self.declare_local(self.module[id].parameters[at]);
        }
        let body = take(&mut self.module[id].body);
        self.statements(&body);
        self.module[id].body = body;
        self.close(outer);
    }

    fn declare_local(&mut self, id: VariableId) {
        // In HLSL a variable is in scope in its own initializer.
        if self.language == Language::Hlsl {
            self.check_type(self.module[id].ty);
            self.declare(Entity::Variable(id));
            self.check(self.module[id].written_length);
            self.check(self.module[id].initializer);
        } else {
            self.check_variable(id);
            self.declare(Entity::Variable(id));
        }
    }

    fn scope(&mut self, block: &[Stmt]) {
        let outer = self.open();
        self.statements(block);
        self.close(outer);
    }

    fn statements(&mut self, block: &[Stmt]) {
        for statement in block {
            match &statement.kind {
                StmtKind::Declare(id) => self.declare_local(*id),
                StmtKind::Assign { target, value, .. } => {
                    self.check(Some(*target));
                    self.check(Some(*value));
                }
                StmtKind::Evaluate(expr) | StmtKind::Return(Some(expr)) => self.check(Some(*expr)),
                StmtKind::Scope(inner) => self.scope(inner),
                StmtKind::If { arms, otherwise, .. } => {
                    for arm in arms {
                        self.check(Some(arm.condition));
                        self.scope(&arm.body);
                    }
                    self.scope(otherwise);
                }
                StmtKind::Switch { selector, cases, .. } => {
                    self.check(Some(*selector));
                    let outer = self.open();
                    for case in cases {
                        self.check(case.label);
                        self.statements(&case.body);
                    }
                    self.close(outer);
                }
                StmtKind::Loop(it) => {
                    let outer = (self.language != Language::Hlsl).then(|| self.open());
                    let start = self.bindings.len();
                    self.retire_loop_variables(&it.init);
                    self.statements(&it.init);
                    self.check(it.condition);
                    self.statements(&it.step);
                    // The body shares its scope with the header.
                    let enclosing = std::mem::replace(&mut self.scope_start, start);
                    let header_end = self.bindings.len();
                    self.statements(&it.body);
                    self.scope_start = header_end;
                    self.close(enclosing);
                    self.bindings[start..].iter_mut().for_each(|binding| binding.lingers = true);
                    outer.into_iter().for_each(|outer| self.close(outer));
                }
                _ => {}
            }
        }
    }

    /// Lets a `for` declare again the variables of an earlier one.
    fn retire_loop_variables(&mut self, init: &[Stmt]) {
        for statement in init {
            if let StmtKind::Declare(id) = statement.kind
                && let Some((position, _)) = self.find(self.module[id].name)
                && self.bindings[position].lingers
                && position >= self.scope_start
            {
                self.bindings[position].entity = None;
            }
        }
    }

    fn open(&mut self) -> usize {
        std::mem::replace(&mut self.scope_start, self.bindings.len())
    }

    fn close(&mut self, outer: usize) {
        for binding in self.bindings.drain(self.scope_start..).rev() {
            self.innermost[binding.name.index()] = binding.hidden;
            if binding.hides {
                self.hiding -= 1;
            }
        }
        self.scope_start = outer;
    }

    /// What `name` means here, and the position of its binding.
    #[inline]
    fn find(&mut self, name: Symbol) -> Option<(usize, Entity)> {
        let slot = self.innermost.get_mut(name.index())?;
        loop {
            let position = slot.checked_sub(1)? as usize;
            match self.bindings[position] {
                Binding { entity: Some(entity), .. } => return Some((position, entity)),
                Binding { hidden, .. } => *slot = hidden,
            }
        }
    }

    fn name(&mut self, entity: Entity) -> &mut Symbol {
        match entity {
            Entity::Variable(id) => &mut self.module[id].name,
            Entity::Function(id) => &mut self.module[id].name,
            Entity::Struct(id) => &mut self.module[id].name,
            Entity::Member(id, at) => &mut self.module[id].members[at].name,
        }
    }

    fn claim(&self, entity: Entity) -> Claim {
        match entity {
            Entity::Variable(id) => match self.module[id].storage {
                _ if self.module[id].is(Flags::GENERATED) => Claim::Generated,
                Storage::Input | Storage::Output | Storage::Uniform | Storage::Buffer => Claim::Linked,
                _ => Claim::Private,
            },
            Entity::Function(id) if self.module.entry == Some(id) => Claim::Entry,
            Entity::Function(id) if self.module[id].kind == FunctionKind::Generated => Claim::Generated,
            Entity::Function(_) => Claim::Private,
            Entity::Struct(id) if self.module[id].is_block() => Claim::Block,
            Entity::Struct(id) if self.module[id].kind == StructKind::Inner => Claim::Generated,
            Entity::Struct(_) => Claim::Private,
            Entity::Member(..) => Claim::Linked,
        }
    }

    /// Takes its name from what is bound at `position`.
    fn evict(&mut self, position: usize) {
        let Some(entity) = self.bindings[position].entity.take() else { return };
        let old = *self.name(entity);
        self.rename(entity);
        if let Entity::Function(first) = entity {
            let new = self.module[first].name;
            for id in self.module.functions.ids().filter(|id| self.named_functions[id.index()]) {
                if self.module[id].name == old {
                    self.module[id].name = new;
                }
            }
        }
    }

    fn declare(&mut self, entity: Entity) {
        let mut hides = self.make_legal(entity);
        let name = *self.name(entity);
        if let Some((position, other)) = self.find(name) {
            let is_block = |it| matches!(it, Entity::Struct(id) if self.module[id].kind == StructKind::Interface);
            if other == entity || is_block(entity) && is_block(other) {
                return;
            }
            let (claim, other_claim) = (self.claim(entity), self.claim(other));
            if claim == Claim::Generated || position >= self.scope_start && claim <= other_claim {
                return self.rename(entity);
            }
            if position >= self.scope_start {
                self.evict(position);
            }
            hides |= self.find(name).is_some();
        }
        if self.innermost.len() <= name.index() {
            self.innermost.resize(self.module.symbols.count(), 0);
        }
        let hidden = std::mem::replace(&mut self.innermost[name.index()], self.bindings.len() as u32 + 1);
        self.bindings.push(Binding { name, entity: Some(entity), hidden, hides, lingers: false });
        if hides {
            self.hiding += 1;
        }
    }
}
