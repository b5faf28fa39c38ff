//! Chooses the declaration that a buffer gets in the target.

use std::rc::Rc;

use hachure_ir::{
    Api, ArraySize, BufferAccess, BufferForm, Flags, Member, Module, Origin, Packing, Scalars, ShaderModel, Storage,
    StructId, StructKind, Target, Type, TypeId, Variable, VariableId,
};
use hachure_source::Symbol;

use super::fit::{Fitter, Gaps, Shape};
use crate::{downlevel, resources::suffixed};

/// The largest element of a structured buffer in Direct3D, in bytes.
const LARGEST_ELEMENT: u32 = 2048;

/// A buffer as the source declares it.
#[derive(Clone, Copy)]
pub struct Source {
    pub variable: VariableId,
    block: StructId,
    packing: Packing,
    form: BufferForm,
}

/// A buffer as the target declares it.
pub struct Declared {
    pub variable: VariableId,
    /// How the source's variable is stored in it.
    pub shape: Shape,
    /// A struct that was made to hold its members.
    pub contents: Option<StructId>,
}

/// The block of a new declaration, and the variable's name and storage.
struct Plan {
    kind: StructKind,
    block_name: Symbol,
    members: Vec<Member>,
    shape: Shape,
    storage: Storage,
    /// None if the block is anonymous.
    instance: Option<Symbol>,
}

impl Source {
    /// The buffer that a global is, or is an array of.
    pub fn of(module: &Module, variable: VariableId) -> Option<Self> {
        let block = module.types.innermost_struct(module[variable].ty)?;
        let StructKind::Buffer(packing, form) = module[block].kind else { return None };
        (module[variable].storage != Storage::Private).then_some(Self { variable, block, packing, form })
    }

    /// Whether the target can declare it as it is.
    pub fn is_native(self, module: &Module, target: Target) -> bool {
        let (variable, members) = (&module[self.variable], &module[self.block].members);
        if target.is_naga() {
            let is_plain = |it: &Member| {
                it.qualifiers.offset.or(it.qualifiers.align).is_none()
                    && !it.ty.is_matrix()
                    && it.ty.is_of(Scalars::NUMBERS)
            };
            return matches!(self.packing, Packing::Std140 | Packing::Std430)
                && self.form == BufferForm::Members
                && variable.storage != Storage::PushConstant
                && !members.is_empty()
                && members.iter().all(is_plain);
        }
        let Some(dialect) = target.dialect() else {
            return matches!(variable.storage, Storage::Uniform | Storage::Buffer)
                && matches!(self.packing, Packing::Cbuffer | Packing::Structured)
                && (self.form != BufferForm::Members || variable.is(Flags::ANONYMOUS));
        };
        let is_opengl = dialect.api == Api::OpenGl;
        let has_packing = match self.packing {
            Packing::Std140 => true,
            Packing::Std430 => !is_opengl || variable.storage == Storage::Buffer,
            Packing::Scalar => !is_opengl,
            Packing::Shared | Packing::Packed => is_opengl,
            Packing::Cbuffer | Packing::Structured => false,
        };
        let states_offset = |member: &Member| member.qualifiers.offset.or(member.qualifiers.align).is_some();
        // Only Vulkan's GLSL takes members out of order, or overlapping.
        let is_in_order =
            || module.place_block(self.block).try_fold(0, |end, it| (it.offset >= end).then(|| it.end())).is_some();
        let has_offsets = || has_offsets(target) && (target == Target::Vulkan || is_in_order());
        // What only HLSL can say.
        let is_foreign = |ty: Type| match ty {
            Type::Numeric(scalar, hachure_ir::Shape::Matrix { columns, rows }) => {
                downlevel::lacks_matrix(TypeId::matrix(scalar, columns, rows), dialect.version)
            }
            Type::Struct(id) => {
                module[id].members.is_empty()
                    || module[id].members.iter().any(|it| it.qualifiers.matrix_order.is_some() || states_offset(it))
            }
            _ => false,
        };
        has_packing
            && self.form == BufferForm::Members
            && !(is_opengl && variable.storage == Storage::PushConstant)
            && (!members.iter().any(states_offset) || has_offsets())
            && !members.iter().any(|member| module.type_contains(member.ty, &is_foreign))
    }

    /// Makes the target's declaration. There is none for a block with no bytes.
    pub fn declare(self, module: &mut Module, target: Target, fitter: &mut Fitter) -> Option<Declared> {
        module.span = module[self.variable].span;
        let mut contents = None;
        let plan = match target {
            Target::Hlsl(_) if module[self.variable].storage == Storage::Buffer => self.hlsl_storage(module, fitter),
            Target::Hlsl(model) => self.hlsl_constants(module, model, fitter, &mut contents),
            _ => self.glsl_block(module, target, fitter),
        };
        let (block, ty) = module.add_struct(plan.block_name, plan.kind, plan.members);
        module[block].source_name = module[self.block].source_name;
        let source = module[self.variable].clone();
        let shape = module.types.dimensions(source.ty).fold(plan.shape, |shape, _| Shape::Array(Rc::new(shape)));
        let mut variable = Variable {
            name: plan.instance.unwrap_or(plan.block_name),
            ty: module.types.with_innermost(source.ty, ty),
            storage: plan.storage,
            origin: Some(Origin::Repacked(self.variable)),
            ..source
        };
        variable.qualifiers.flags.set(Flags::ANONYMOUS, plan.instance.is_none());
        variable.qualifiers.matrix_order = None;
        if target.is_hlsl() {
            let shared =
                module[self.block].members.iter().fold(Flags::empty(), |flags, it| flags | it.qualifiers.flags);
            variable.qualifiers.flags |= shared & Flags::COHERENT;
        } else if self.access(module) == BufferAccess::Read && plan.storage == Storage::Buffer {
            variable.qualifiers.flags |= Flags::READ_ONLY;
        }
        if !target.is_hlsl() {
            let flags = variable.qualifiers.flags & Flags::MEMORY;
            module[block].members.iter_mut().for_each(|member| member.qualifiers.flags |= flags);
        }
        if module[block].members.is_empty() {
            return None;
        }
        if self.form == BufferForm::Members && shape.keeps_members(module[block].members.len()) {
            // The new declaration takes over the handles of the old, so that code can stay as it is.
            module.structs.swap(self.block, block);
            std::mem::swap(&mut variable.ty, &mut module[self.variable].ty);
            variable.origin = Some(Origin::Repacked(module.variables.push(module[self.variable].clone())));
            module[self.variable] = variable;
            return Some(Declared { variable: self.variable, shape: Shape::Same, contents });
        }
        Some(Declared { variable: module.variables.push(variable), shape, contents })
    }

    fn access(self, module: &Module) -> BufferAccess {
        match self.form {
            BufferForm::Structured(access) | BufferForm::Bytes(access) => access,
            BufferForm::TextureBuffer | BufferForm::Constant => BufferAccess::Read,
            BufferForm::Members if module.is_read_only(self.variable) => BufferAccess::Read,
            _ => BufferAccess::ReadWrite,
        }
    }

    fn instance(self, module: &Module) -> Option<Symbol> {
        (!module[self.variable].is(Flags::ANONYMOUS)).then(|| module[self.variable].name)
    }

    fn glsl_block(self, module: &mut Module, target: Target, fitter: &mut Fitter) -> Plan {
        let storage = match module[self.variable].storage {
            Storage::PushConstant if !matches!(target, Target::Vulkan | Target::Spirv) => Storage::Uniform,
            storage => storage,
        };
        let is_tight = storage != Storage::Uniform
            && !matches!(module.block_rules(self.block).packing, Packing::Std140 | Packing::Cbuffer);
        let is_naga = target.is_naga();
        fitter.keeps_to_rows = is_naga && storage == Storage::Uniform;
        let packing = if is_tight || is_naga { Packing::Std430 } else { Packing::Std140 };
        let gaps = if has_offsets(target) { Gaps::Offsets } else { Gaps::Padding };
        let mut fitted = fitter.fit_block(module, self.block, packing, gaps);
        let (mut block_name, mut instance) = (module[self.block].name, self.instance(module));
        if let Some(name) = instance.filter(|_| self.form != BufferForm::Members) {
            // An HLSL object. Its one member takes its name, so that code reads as it did.
            block_name = suffixed(module, name, "block");
            instance = instance.filter(|_| module.types.as_array(module[self.variable].ty).is_some());
            let member = if instance.is_some() { module.symbols.intern("data") } else { name };
            fitted.members.iter_mut().for_each(|only| only.name = member);
        } else if let Some(name) = module[block_name].strip_prefix('$') {
            let name = name.to_owned();
            block_name = module.symbols.intern(&name);
        }
        let kind = StructKind::Buffer(packing, BufferForm::Members);
        Plan {
            kind,
            block_name,
            members: fitted.members,
            shape: Shape::Struct(fitted.fields.into()),
            storage,
            instance,
        }
    }

    fn hlsl_constants(
        self,
        module: &mut Module,
        model: ShaderModel,
        fitter: &mut Fitter,
        contents: &mut Option<StructId>,
    ) -> Plan {
        let (block_name, mut instance) = (module[self.block].name, self.instance(module));
        let gaps = if instance.is_none() { Gaps::Offsets } else { Gaps::Padding };
        let fitted = fitter.fit_block(module, self.block, Packing::Cbuffer, gaps);
        let (mut members, mut shape) = (fitted.members, Shape::Struct(fitted.fields.into()));
        if let Some(instance) = instance.filter(|_| self.form == BufferForm::Members) {
            // Members that are reached through an instance are those of a struct. A `cbuffer` will need the block's name.
            let name = if model < ShaderModel::V5_1 { suffixed(module, block_name, "t") } else { block_name };
            let (id, ty) = module.add_struct(name, StructKind::Inner, members);
            (members, shape) = (vec![Member::new(instance, ty, module.span)], Shape::Wrapped(Rc::new(shape)));
            *contents = Some(id);
        }
        // Without `ConstantBuffer`, the struct is the one member of a `cbuffer`. Arrays have a pass of their own.
        instance.take_if(|_| {
            contents.is_some() && model < ShaderModel::V5_1 && module.types.as_array(module[self.variable].ty).is_none()
        });
        let form = if instance.is_some() { BufferForm::Constant } else { BufferForm::Members };
        Plan {
            kind: StructKind::Buffer(Packing::Cbuffer, form),
            block_name,
            members,
            shape,
            storage: Storage::Uniform,
            instance,
        }
    }

    /// A structured buffer if the block is nothing but an array of what can be its element, and otherwise bytes.
    fn hlsl_storage(self, module: &mut Module, fitter: &mut Fitter) -> Plan {
        let (access, block_name) = (self.access(module), module[self.block].name);
        let only = if let [only] = &module[self.block].members[..] { Some((only.name, only.ty)) } else { None };
        let instance = self.instance(module).or(only.map(|(name, _)| name)).or(Some(block_name));
        let plan = |form, members, shape| Plan {
            kind: StructKind::Buffer(Packing::Structured, form),
            block_name,
            members,
            shape,
            storage: Storage::Buffer,
            instance,
        };
        let stride = module.place_block(self.block).next().and_then(|placed| placed.layout.array_stride);
        if let Some((element, ArraySize::Runtime)) = only.and_then(|(_, ty)| module.types.as_array(ty))
            // A matrix has no way to state its order as an element.
            && !element.is_matrix()
            && module.types.as_array(element).is_none()
            && stride.is_some_and(|stride| stride % 4 == 0 && stride <= LARGEST_ELEMENT)
        {
            let fitted = fitter.fit_block(module, self.block, Packing::Structured, Gaps::Padding);
            if !fitter.has_words && fitted.members.len() == 1 {
                return plan(BufferForm::Structured(access), fitted.members, Shape::Struct(fitted.fields.into()));
            }
        }
        let words = module.types.intern(Type::Array(TypeId::UINT, ArraySize::Runtime));
        let members = vec![Member::new(module.symbols.intern("data"), words, module.span)];
        plan(BufferForm::Bytes(access), members, Shape::Bytes(module.place_block(self.block).collect()))
    }
}

/// Whether a member of a GLSL block can state its offset.
fn has_offsets(target: Target) -> bool {
    !target.is_naga() && !target.is_glsl_before(440, u16::MAX)
}
