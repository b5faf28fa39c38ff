//! Variables at module scope, and what has to be known about all variables before any is declared.

use hachure_ir::{
    ExprId, ExprKind, Flags, FunctionId, Module, Stage, StmtKind, Storage, Target, TextureOp, Type, VariableId,
    for_each_statement, intrinsic::Traits,
};
use hachure_source::Result;
use naga::{AddressSpace, Handle, MemoryDecorations, ResourceBinding, StorageAccess, TypeInner};

use crate::{Converter, Home, types};

/// What code does with one variable.
#[derive(Clone, Default)]
pub(crate) struct Uses {
    pub(crate) is_named: bool,
    pub(crate) is_named_outside_entry: bool,
    pub(crate) is_written: bool,
    /// Whether a case of a `switch` declares it, and so later cases can see it.
    pub(crate) is_shared_by_cases: bool,
    /// The members that lead to each of its atomics.
    pub(crate) atomics: Vec<Vec<u32>>,
}

pub(crate) struct Facts {
    variables: Vec<Uses>,
    /// By function, those that it calls.
    pub(crate) callees: Vec<Vec<FunctionId>>,
}

impl Facts {
    pub(crate) fn of(module: &Module) -> Self {
        let mut variables = vec![Uses::default(); module.variables.len()];
        let mut callees = vec![Vec::new(); module.functions.len()];
        for function in module.definitions() {
            let mut written = Vec::new();
            for_each_statement(&module[function].body, &mut |statement| match &statement.kind {
                StmtKind::Assign { target, .. } => written.push(*target),
                StmtKind::Switch { cases, .. } => {
                    for inner in cases.iter().rev().skip(1).flat_map(|case| &case.body) {
                        if let StmtKind::Declare(id) = inner.kind {
                            variables[id.index()].is_shared_by_cases = module[id].storage == Storage::Local;
                        }
                    }
                }
                _ => {}
            });
            module.walk_block(&module[function].body, &mut |expr| {
                if module[expr].has_effects() {
                    module.for_each_written_argument(expr, |place| written.push(place));
                }
                match module[expr].kind {
                    ExprKind::Variable(id) => {
                        variables[id.index()].is_named = true;
                        variables[id.index()].is_named_outside_entry |= module.entry != Some(function);
                    }
                    ExprKind::Texture(TextureOp::Atomic(_), _, operands) => {
                        if let Some(id) = module.root_variable(module[operands][0]) {
                            variables[id.index()].atomics = vec![Vec::new()];
                        }
                    }
                    ExprKind::Call(callee, _) => callees[function.index()].push(callee),
                    ExprKind::Intrinsic(op, arguments) if op.is(Traits::ATOMIC) => {
                        if let Some(id) = module.root_variable(module[arguments][0]) {
                            let (path, known) =
                                (member_path(module, module[arguments][0]), &mut variables[id.index()].atomics);
                            known.extend((!known.contains(&path)).then_some(path));
                        }
                    }
                    _ => {}
                }
            });
            for id in written.into_iter().filter_map(|place| module.root_variable(place)) {
                variables[id.index()].is_written = true;
            }
        }
        Self { variables, callees }
    }
}

impl std::ops::Index<VariableId> for Facts {
    type Output = Uses;

    fn index(&self, id: VariableId) -> &Uses {
        &self.variables[id.index()]
    }
}

/// The members on the way from its variable to `place`.
pub(crate) fn member_path(module: &Module, mut place: ExprId) -> Vec<u32> {
    let mut path = Vec::new();
    while let ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) = module[place].kind {
        if let ExprKind::Member(_, index) = module[place].kind {
            path.insert(0, index);
        }
        place = base;
    }
    path
}

impl Converter<'_> {
    pub(crate) fn globals(&mut self) -> Result<()> {
        let source = self.source;
        for id in source.globals() {
            let variable = &source[id];
            let space = match variable.storage {
                Storage::Constant | Storage::Specialization(_) => {
                    self.declare_constant(id)?;
                    continue;
                }
                // The entry point has these to itself, unless another function names them.
                Storage::Input | Storage::Output if !self.facts[id].is_named_outside_entry => continue,
                Storage::Private | Storage::Input | Storage::Output => AddressSpace::Private,
                Storage::Shared if source.stage == Stage::Compute => AddressSpace::WorkGroup,
                Storage::Shared => AddressSpace::Private,
                Storage::Uniform | Storage::PushConstant if source.is_opaque(variable.ty) => AddressSpace::Handle,
                Storage::Uniform | Storage::PushConstant => AddressSpace::Uniform,
                Storage::Buffer if source.is_read_only(id) => AddressSpace::Storage { access: StorageAccess::LOAD },
                Storage::Buffer => AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE },
                _ => return Err(self.lacks(variable.span, "a variable of the ray-tracing or mesh pipeline")),
            };
            match self.global(id, space) {
                Ok(global) => self.homes[id.index()] = Home::Global(global),
                Err(_) if !self.facts[id].is_named => {}
                Err(fault) => return Err(fault),
            }
        }
        Ok(())
    }

    /// One that can't be named, for lack of a finite value, is spelled out at each use.
    pub(crate) fn declare_constant(&mut self, id: VariableId) -> Result<()> {
        let variable = &self.source[id];
        if let Ok(ty) = self.ty(variable.ty, variable.span)
            && let Some(init) = variable.initializer.map(|value| self.global_value(value)).transpose()?.flatten()
        {
            let constant = naga::Constant { name: self.name(variable.name).or(Some("constant".into())), ty, init };
            self.homes[id.index()] = Home::Constant(self.out.constants.append(constant, crate::span(variable.span)));
        }
        Ok(())
    }

    fn global(&mut self, id: VariableId, space: AddressSpace) -> Result<Handle<naga::GlobalVariable>> {
        let (source, atomics) = (self.source, self.facts[id].atomics.clone());
        let (variable, paths) = (&source[id], atomics.iter().map(Vec::as_slice).collect());
        let is_bound = !matches!(space, AddressSpace::Private | AddressSpace::WorkGroup);
        let array = source.types.as_array(variable.ty).filter(|_| is_bound);
        let one = array.map_or(variable.ty, |(element, _)| element);
        let (mut ty, mut metal_table) = match source.types.get(one) {
            Type::Texture(texture) => (self.image_type(id, texture)?, 1),
            sampler @ (Type::Sampler | Type::ComparisonSampler) => {
                (self.insert(TypeInner::Sampler { comparison: sampler == Type::ComparisonSampler }, variable.span), 2)
            }
            _ => (self.stored(one, &paths, variable.span)?, 0),
        };
        if let Some((_, count)) = array {
            ty = self.insert(TypeInner::BindingArray { base: ty, size: types::length(count) }, variable.span);
            metal_table = 0;
        }
        // Metal's three tables of indices overlap, which naga allows only in different groups.
        let group = if self.target == Target::Msl { metal_table } else { variable.qualifiers.set.unwrap_or(0) };
        let binding =
            variable.qualifiers.binding.filter(|_| is_bound).map(|binding| ResourceBinding { group, binding });
        let initializer = variable.initializer.filter(|_| variable.storage == Storage::Private);
        let init = initializer.map(|value| self.global_value(value)).transpose()?.flatten();
        let mut name = self.name(variable.name).map(|name| name.replace('$', ""));
        if let Some(initial) =
            name.as_mut().filter(|_| variable.is(Flags::ANONYMOUS)).and_then(|name| name.get_mut(..1))
        {
            // The block's type has the name as it stands.
            initial.make_ascii_lowercase();
        }
        let mut memory_decorations = MemoryDecorations::empty();
        if matches!(space, AddressSpace::Storage { .. }) && self.target == Target::Msl {
            memory_decorations.set(MemoryDecorations::COHERENT, variable.is(Flags::COHERENT));
        }
        let global = naga::GlobalVariable { name, space, binding, ty, init, memory_decorations };
        Ok(self.out.global_variables.append(global, crate::span(variable.span)))
    }
}
