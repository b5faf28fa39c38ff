//! Functions and calls.
//!
//! A parameter that is only copied in is passed by value, one that is copied out by a pointer to a temporary, and a
//! resource by a pointer to itself. An image's format is part of its type, and the use of a resource that differs
//! between invocations is decorated. So a function is written once for each mix of those that it is called with.

use hachure_ir::{Direction, ExprId, Flags, FunctionId, Storage, Type, TypeId, VariableId, Writes};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Decoration, FunctionControl, Op, StorageClass};

use super::{
    MOST_IDS, Writer,
    binary::{Id, Section, Words},
    places::{Binding, Place, Root},
    types::Form,
};

/// The state of the function being written.
#[derive(Default)]
pub struct Frame {
    /// Its variables, which have to come first.
    variables: Section,
    pub body: Section,
    /// The label of the block being written. There is none after a jump.
    pub block: Option<Id>,
    /// Where `break` goes.
    pub break_target: Id,
    /// Where `continue` goes.
    pub continue_target: Id,
    /// The latest result, until it gets a precision.
    pub undecorated: Id,
    /// Whether what is being computed must not be fused or reordered.
    pub precise: bool,
    /// Whether the same goes for the function's result.
    pub precise_result: bool,
    /// Whether operations are being declared as specialization constants, instead of being run.
    pub specializing: bool,
}

impl Frame {
    pub fn with_capacity(words: usize) -> Self {
        Self { variables: Section::with_capacity(64), body: Section::with_capacity(words), ..Self::default() }
    }
}

/// The form of a resource, and whether it differs between invocations.
type Resource = (Form, bool);
/// A function, with the resources that it is given.
type Instance = (FunctionId, SmallVec<[Resource; 2]>);

/// The functions that have been called.
#[derive(Default)]
pub struct Instances {
    ids: FxHashMap<Instance, Id>,
    unwritten: Vec<(Instance, Id)>,
}

/// How an argument reaches its parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    Value,
    Temporary,
    /// A pointer into this storage class.
    Handle(StorageClass),
}

impl Writer<'_> {
    /// Writes `entry` and all that it calls, and returns its id.
    pub(super) fn write_functions(&mut self, entry: FunctionId) -> Id {
        let entry_id = self.out.id();
        self.write_function(entry, &[], entry_id);
        while let Some(((function, resources), id)) =
            self.instances.unwritten.pop().filter(|_| self.out.bound <= MOST_IDS)
        {
            self.write_function(function, &resources, id);
        }
        entry_id
    }

    fn passing(&self, parameter: VariableId) -> Passing {
        let (module, variable) = (self.module, &self.module[parameter]);
        match module.types.innermost_type(variable.ty) {
            Type::RayQuery => Passing::Handle(StorageClass::Private),
            _ if module.is_opaque(variable.ty) => Passing::Handle(StorageClass::UniformConstant),
            _ if variable.is_copied_out() => Passing::Temporary,
            _ => Passing::Value,
        }
    }

    fn write_function(&mut self, function_id: FunctionId, resources: &[Resource], id: Id) {
        let (module, function) = (self.module, &self.module[function_id]);
        self.span = function.span;
        let result = self.plain_type(function.result);
        self.require_arithmetic(function.result);
        let (mut signature, mut parameters, mut resources) =
            (Words::from_slice(&[result]), Words::new(), resources.iter());
        for &parameter in &function.parameters {
            let (variable, pointer) = (&module[parameter], self.out.id());
            let root = match self.passing(parameter) {
                Passing::Value => None,
                Passing::Temporary => Some(Root::new(pointer, StorageClass::Function, Form::Plain)),
                Passing::Handle(class) => {
                    resources.next().map(|&(form, non_uniform)| Root { pointer, class, form, non_uniform })
                }
            };
            let ty = self.stored_type(variable.ty, root.map_or(Form::Plain, |root| root.form));
            self.require_arithmetic(variable.ty);
            signature.push(root.map_or(ty, |root| self.pointer_type(root.class, ty)));
            parameters.push(pointer);
            self.bindings[parameter.index()] = root.map_or(Binding::Value(pointer), Binding::Place);
            self.name_private(pointer, variable.name);
            match module.types.innermost_type(variable.ty) {
                Type::BufferReference(_) if root.is_none() => self.out.decorate(pointer, Decoration::Aliased, &[]),
                _ => self.decorate_variable(pointer, variable),
            }
        }
        self.limit(parameters.len(), 255, "parameters");
        let ty = self.out.intern(Op::TypeFunction, None, &signature);
        self.name_private(id, function.name);
        self.decorate_precision(id, function.result, &function.result_qualifiers);

        let first = self.out.id();
        self.function.block = Some(first);
        self.function.precise_result = function.result_qualifiers.flags.contains(Flags::PRECISE);
        self.copy_parameters(function_id);
        if module.entry == Some(function_id) {
            std::mem::take(&mut self.deferred).into_iter().for_each(|global| self.initialize(global));
        }
        self.statements(&function.body);
        if self.function.block.is_some() {
            // Running off the end of a function with a result yields some value, and no more harm.
            let value = (function.result != TypeId::VOID).then(|| self.emit_typed(Op::Undef, result, &[]));
            self.leave(value);
        }

        let (code, frame) = (&mut self.code, &mut self.function);
        code.words.reserve(16 + frame.variables.words.len() + frame.body.words.len());
        code.push(Op::Function, &[result, id, FunctionControl::NONE.bits(), ty]);
        signature[1..].iter().zip(parameters).for_each(|(&ty, id)| code.push(Op::FunctionParameter, &[ty, id]));
        code.push(Op::Label, &[first]);
        code.words.append(&mut frame.variables.words);
        code.words.append(&mut frame.body.words);
        code.push(Op::FunctionEnd, &[]);
        code.overflowed |= frame.body.overflowed;
    }

    /// Gives a variable to each parameter that is passed by value, but may be changed or indexed.
    fn copy_parameters(&mut self, function: FunctionId) {
        let (module, function) = (self.module, &self.module[function]);
        if function.parameters.is_empty() {
            return;
        }
        let written = Writes::of(module, &function.body).locals;
        for &parameter in &function.parameters {
            if let Binding::Value(value) = self.bindings[parameter.index()]
                && (!module[parameter].ty.is_numeric() || written.contains(&parameter))
            {
                let pointer = self.declare_local(parameter);
                self.perform(Op::Store, &[pointer, value]);
            }
        }
    }

    /// A new variable of the present function.
    pub(super) fn temporary(&mut self, ty: TypeId) -> Place {
        let pointee = self.plain_type(ty);
        self.require_arithmetic(ty);
        let (pointer_type, pointer) = (self.pointer_type(StorageClass::Function, pointee), self.out.id());
        self.function.variables.push(Op::Variable, &[pointer_type, pointer, StorageClass::Function as u32]);
        Place::new(Root::new(pointer, StorageClass::Function, Form::Plain), ty)
    }

    /// A new variable that holds no variable of the source.
    pub(super) fn scratch(&mut self, ty: TypeId) -> Place {
        let place = self.temporary(ty);
        if matches!(self.module.types.innermost_type(ty), Type::BufferReference(_)) {
            self.out.decorate(place.root.pointer, Decoration::AliasedPointer, &[]);
        }
        place
    }

    pub(super) fn declare_local(&mut self, id: VariableId) -> Id {
        let (module, variable) = (self.module, &self.module[id]);
        if module.is_opaque(variable.ty) {
            return match module.types.innermost_type(variable.ty) {
                // A query is private, so that a function can take it whether it is a local or a global.
                Type::RayQuery => self.declare_global(id).pointer,
                _ => self.needs_direct3d("a local variable that holds a resource"),
            };
        }
        let root = self.temporary(variable.ty).root;
        self.name_private(root.pointer, variable.name);
        self.decorate_variable(root.pointer, variable);
        self.bindings[id.index()] = Binding::Place(root);
        root.pointer
    }

    /// Returns from the function.
    pub(super) fn leave(&mut self, value: Option<Id>) {
        self.end_block(if value.is_some() { Op::ReturnValue } else { Op::Return }, value.as_slice());
    }

    pub(super) fn call(&mut self, function: FunctionId, arguments: &[ExprId]) -> Id {
        let (module, precise) = (self.module, self.function.precise);
        let (mut operands, mut resources) = (Words::from_slice(&[0]), SmallVec::new());
        let mut copied_out = Vec::new();
        for (&parameter, &argument) in module[function].parameters.iter().zip(arguments) {
            self.function.precise = precise || module[parameter].is(Flags::PRECISE);
            operands.push(match self.passing(parameter) {
                Passing::Value => self.value(argument),
                Passing::Temporary => {
                    let (place, temporary) = (self.place(argument), self.scratch(module[parameter].ty));
                    if module[parameter].storage == Storage::Parameter(Direction::InOut) {
                        let value = self.load(&place);
                        self.store(&temporary, value);
                    }
                    let pointer = temporary.root.pointer;
                    copied_out.push((place, temporary));
                    pointer
                }
                Passing::Handle(_) => {
                    let place = self.place(argument);
                    resources.push((place.root.form, place.root.non_uniform));
                    self.pointer(&place)
                }
            });
        }
        self.function.precise = precise;
        let Instances { ids, unwritten } = &mut self.instances;
        operands[0] = *ids.entry((function, resources)).or_insert_with_key(|instance| {
            let id = self.out.id();
            unwritten.push((instance.clone(), id));
            id
        });
        let result = self.emit(Op::FunctionCall, module[function].result, &operands);
        for (place, temporary) in copied_out {
            let value = self.load(&temporary);
            self.store(&place, value);
        }
        result
    }
}
