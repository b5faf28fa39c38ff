//! Places: pointers to variables and their parts, and loads and stores through them.

use hachure_ir::{
    ArraySize, Dimension, ExprId, ExprKind, Flags, Literal, Scalar, Scalars, StructKind, Swizzle, TextureClass, Type,
    TypeId, VariableId,
};
use spirv::{Capability, Decoration, MemoryAccess, Op, StorageClass};

use super::{
    Writer,
    binary::{Id, Words},
    types::Form,
};

/// What a variable stands for.
#[derive(Clone, Copy)]
pub enum Binding {
    Undeclared,
    /// A constant or a specialization constant.
    Constant(Id),
    /// A parameter that never changes.
    Value(Id),
    Place(Root),
}

/// A pointer, with what its type says.
#[derive(Clone, Copy)]
pub struct Root {
    pub pointer: Id,
    pub class: StorageClass,
    pub form: Form,
    /// Whether it is in a resource that differs between invocations.
    pub non_uniform: bool,
}

impl Root {
    pub const fn new(pointer: Id, class: StorageClass, form: Form) -> Self {
        Self { pointer, class, form, non_uniform: false }
    }
}

/// A variable or a part of one, whose indices have been evaluated.
#[derive(Clone)]
pub struct Place {
    /// Where the path starts. Its form is that of the part.
    pub root: Root,
    path: Words,
    /// The type at the end of the path.
    pub ty: TypeId,
    /// The components of that which are meant, if several are.
    swizzle: Option<Swizzle>,
    /// What its address is a multiple of, if it is behind a buffer reference.
    alignment: Option<u32>,
}

impl Place {
    pub fn new(root: Root, ty: TypeId) -> Self {
        Self { root, path: Words::new(), ty, swizzle: None, alignment: None }
    }

    /// Moves to a part, which lies at a multiple of `offset()` bytes from here.
    fn descend(&mut self, index: Id, ty: TypeId, offset: impl FnOnce() -> u32) {
        self.path.push(index);
        self.ty = ty;
        self.alignment = self.alignment.map(|alignment| 1 << (alignment | offset()).trailing_zeros());
    }
}

/// The most locations' worth of an array that is copied or compared without a loop.
const MOST_UNROLLED: u32 = 32;

impl Writer<'_> {
    /// Whether `expr` can be loaded through a pointer that exists already.
    pub(super) fn is_place(&self, expr: ExprId) -> bool {
        let module = self.module;
        match module[expr].kind {
            ExprKind::Variable(id) => {
                !module[expr].is_constant()
                    && !matches!(self.bindings[id.index()], Binding::Constant(_) | Binding::Value(_))
            }
            ExprKind::Member(base, _) if matches!(module.types.get(module.ty(base)), Type::BufferReference(_)) => true,
            ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => self.is_place(base),
            ExprKind::Intrinsic(hachure_ir::Op::NonUniform, operand) => self.is_place(module[operand][0]),
            _ => false,
        }
    }

    pub(super) fn variable_place(&mut self, id: VariableId) -> Place {
        let root = match self.bindings[id.index()] {
            Binding::Place(root) => root,
            _ => self.declare_global(id),
        };
        Place::new(root, self.module[id].ty)
    }

    /// The place that `expr` is, or else a new one that holds its value.
    pub(super) fn place(&mut self, expr: ExprId) -> Place {
        let module = self.module;
        match module[expr].kind {
            ExprKind::Variable(id) if self.is_place(expr) => self.variable_place(id),
            _ if module[expr].is_constant() => self.spill_expression(expr),
            ExprKind::Member(base, index) => {
                let mut place = match module.types.get(module.ty(base)) {
                    Type::BufferReference(block) => {
                        let form = Form::Laid(module.block_rules(block));
                        let root = Root::new(self.value(base), StorageClass::PhysicalStorageBuffer, form);
                        let stated = if let StructKind::Referenced { alignment, .. } = module[block].kind {
                            alignment
                        } else {
                            None
                        };
                        Place { alignment: stated.or(Some(16)), ..Place::new(root, module.ty(base)) }
                    }
                    _ => self.place(base),
                };
                self.enter_part(&mut place, index);
                place
            }
            ExprKind::Index(base, index) => {
                let mut place = self.place(base);
                let mut value = self.value(index);
                if let Some(swizzle) = place.swizzle.take() {
                    let components: Words = swizzle.components().iter().map(|&it| self.uint(it.into())).collect();
                    let table = self.composite_constant(TypeId::UINT.with_size(components.len() as u8), &components);
                    value = self.emit(Op::VectorExtractDynamic, TypeId::UINT, &[table, value]);
                }
                if !module[index].is_constant_or_specialized() && place.path.is_empty() {
                    self.note_descriptor_index(&mut place, index);
                }
                self.enter_element(&mut place, value);
                place
            }
            ExprKind::Swizzle(base, swizzle) => {
                let mut place = self.place(base);
                let outer = place.swizzle.take().unwrap_or(Swizzle::range(0, 4));
                let picked = swizzle.components().iter().map(|&at| outer.components()[usize::from(at)]);
                match *picked.collect::<smallvec::SmallVec<[u8; 4]>>() {
                    [only] => self.enter_part(&mut place, only.into()),
                    ref several => place.swizzle = Some(Swizzle::new(several)),
                }
                place
            }
            ExprKind::Intrinsic(hachure_ir::Op::NonUniform, operand) => {
                let mut place = self.place(module[operand][0]);
                self.mark_non_uniform(&mut place);
                place
            }
            _ => self.spill_expression(expr),
        }
    }

    fn spill_expression(&mut self, expr: ExprId) -> Place {
        let ty = self.module.ty(expr);
        if self.module.is_opaque(ty) {
            self.span = self.module[expr].span;
            self.needs_direct3d("a resource that is chosen in this way");
        }
        let Some(constant) = self.known_constant(expr) else {
            let value = self.value(expr);
            return self.spill(value, ty);
        };
        let pointer = self.tables.get(&constant).copied().unwrap_or_else(|| {
            let pointee = self.plain_type(ty);
            let pointer = self.global_variable(StorageClass::Private, pointee, Some(constant));
            if let ExprKind::Variable(id) = self.module[expr].kind {
                self.name_private(pointer, self.module[id].name);
            }
            self.tables.insert(constant, pointer);
            pointer
        });
        Place::new(Root::new(pointer, StorageClass::Private, Form::Plain), ty)
    }

    /// A new place that holds `value`.
    pub(super) fn spill(&mut self, value: Id, ty: TypeId) -> Place {
        let place = self.scratch(ty);
        self.store(&place, value);
        place
    }

    /// Moves to the member, element, column or component with this number.
    fn enter_part(&mut self, place: &mut Place, index: u32) {
        let (module, id) = (self.module, self.literal(Literal::integer(index.into(), Scalar::I32), Scalar::I32));
        let members = module.members(place.ty);
        let Some(member) = members.get(index as usize) else { return self.enter_element(place, id) };
        let (Form::Laid(rules) | Form::BufferBlock(rules)) = place.root.form else {
            return place.descend(id, member.ty, || 0);
        };
        place.root.form = Form::Laid(rules.within(member));
        place.descend(id, member.ty, || {
            module.place_members(members, rules).nth(index as usize).map_or(0, |it| it.offset)
        });
    }

    pub(super) fn enter_element(&mut self, place: &mut Place, index: Id) {
        let (module, whole, form) = (self.module, place.ty, place.root.form);
        place.descend(index, module.types.element(whole).unwrap_or(TypeId::VOID), || match (whole.scalar(), form) {
            (None, Form::Laid(rules)) => module.layout(whole, rules).array_stride.unwrap_or(0),
            (scalar, _) => scalar.map_or(0, |scalar| scalar.bits() / 8),
        });
    }

    /// The capabilities to index the descriptors in `place`: by a uniform value, and by any.
    fn indexing_capabilities(&self, place: &Place) -> Option<(Option<Capability>, Capability)> {
        use Capability::*;
        let types = &self.module.types;
        Some(match (place.root.class, place.root.form, types.innermost_type(place.ty)) {
            (StorageClass::StorageBuffer, ..) | (_, Form::BufferBlock(_), _) => {
                (None, StorageBufferArrayNonUniformIndexing)
            }
            (StorageClass::Uniform, ..) => (None, UniformBufferArrayNonUniformIndexing),
            (_, _, Type::Texture(texture)) => match (texture.dimension, texture.class) {
                (Dimension::Subpass, _) => {
                    (Some(InputAttachmentArrayDynamicIndexing), InputAttachmentArrayNonUniformIndexing)
                }
                (Dimension::Buffer, TextureClass::Storage) => {
                    (Some(StorageTexelBufferArrayDynamicIndexing), StorageTexelBufferArrayNonUniformIndexing)
                }
                (Dimension::Buffer, _) => {
                    (Some(UniformTexelBufferArrayDynamicIndexing), UniformTexelBufferArrayNonUniformIndexing)
                }
                (_, TextureClass::Storage) => (None, StorageImageArrayNonUniformIndexing),
                _ => (None, SampledImageArrayNonUniformIndexing),
            },
            (StorageClass::UniformConstant, ..) => (None, SampledImageArrayNonUniformIndexing),
            _ => return None,
        })
    }

    /// Notes that the variable `place` is indexed by something that isn't constant.
    fn note_descriptor_index(&mut self, place: &mut Place, index: ExprId) {
        let (module, Some((uniform, _))) = (self.module, self.indexing_capabilities(place)) else { return };
        uniform.into_iter().for_each(|capability| self.require(capability));
        let differs = module.any(index, &mut |part| match module[part].kind {
            ExprKind::Variable(id) => module[id].is(Flags::NON_UNIFORM),
            kind => matches!(kind, ExprKind::Intrinsic(hachure_ir::Op::NonUniform, _)),
        });
        if differs {
            self.mark_non_uniform(place);
        }
    }

    fn mark_non_uniform(&mut self, place: &mut Place) {
        if let Some((_, capability)) = self.indexing_capabilities(place) {
            self.require(Capability::ShaderNonUniform);
            self.require(capability);
            place.root.non_uniform = true;
        }
    }

    /// Returns `id`, decorated if it is `non_uniform`.
    pub(super) fn diverging(&mut self, id: Id, non_uniform: bool) -> Id {
        if non_uniform {
            self.out.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }

    /// A pointer to the end of the path of `place`.
    pub(super) fn pointer(&mut self, place: &Place) -> Id {
        if place.path.is_empty() {
            return place.root.pointer;
        }
        let pointee = self.stored_type(place.ty, place.root.form);
        let ty = self.pointer_type(place.root.class, pointee);
        let id = self.out.id();
        self.function.body.push_joined(Op::AccessChain, &[ty, id, place.root.pointer], &place.path);
        self.diverging(id, place.root.non_uniform)
    }

    /// The operands that say how a load or store is aligned, where one has to.
    fn access_operands(place: &Place, first: &[u32]) -> Words {
        let least = place.ty.scalar().map_or(8, |scalar| scalar.bits() / 8);
        let aligned = place.alignment.map(|alignment| [MemoryAccess::ALIGNED.bits(), alignment.max(least)]);
        first.iter().copied().chain(aligned.into_iter().flatten()).collect()
    }

    /// Whether `place` is a struct or array in a buffer, whose SPIR-V type is not that of its value.
    fn is_laid_aggregate(&self, place: &Place) -> bool {
        matches!(place.root.form, Form::Laid(_) | Form::BufferBlock(_))
            && matches!(self.module.types.get(place.ty), Type::Struct(_) | Type::Array(..))
    }

    /// Whether to go through a `ty` with a loop, rather than part by part.
    pub(super) fn needs_loop(&self, ty: TypeId) -> bool {
        match self.module.types.as_array(ty) {
            Some((_, ArraySize::Fixed(_))) => self.module.slots(ty) > MOST_UNROLLED,
            other => other.is_some(),
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Id {
        let ty = place.ty;
        if self.is_laid_aggregate(place) {
            self.require_arithmetic(ty);
            if self.needs_loop(ty) {
                let copy = self.scratch(ty);
                self.copy_elements(place, &copy);
                return self.load(&copy);
            }
            let parts = (0..self.module.part_count(ty)).map(|index| {
                let mut part = place.clone();
                self.enter_part(&mut part, index);
                self.load(&part)
            });
            let parts: Words = parts.collect();
            return self.emit(Op::CompositeConstruct, ty, &parts);
        }
        let (pointer, stored) = (self.pointer(place), self.stored_type(ty, place.root.form));
        let mut value = self.emit_typed(Op::Load, stored, &Self::access_operands(place, &[pointer]));
        if place.root.class == StorageClass::UniformConstant {
            self.diverging(value, place.root.non_uniform);
        }
        if ty.is_of(Scalars::BOOL) && place.root.form != Form::Plain {
            value = self.convert(value, ty.with_scalar(Scalar::U32), ty);
        }
        place.swizzle.map_or(value, |swizzle| self.swizzle(value, ty, swizzle.components()))
    }

    pub(super) fn store(&mut self, place: &Place, mut value: Id) {
        let ty = place.ty;
        if let Some(swizzle) = place.swizzle {
            // One at a time, since other invocations may be writing to the rest.
            for (at, &component) in (0..).zip(swizzle.components()) {
                let mut part = Place { swizzle: None, ..place.clone() };
                self.store_part(&mut part, component.into(), value, at);
            }
        } else if self.is_laid_aggregate(place) && self.needs_loop(ty) {
            let copy = self.spill(value, ty);
            self.copy_elements(&copy, place);
        } else if self.is_laid_aggregate(place) {
            (0..self.module.part_count(ty)).for_each(|index| self.store_part(&mut place.clone(), index, value, index));
        } else {
            if ty.is_of(Scalars::BOOL) && place.root.form != Form::Plain {
                value = self.convert(value, ty, ty.with_scalar(Scalar::U32));
            }
            let pointer = self.pointer(place);
            self.perform(Op::Store, &Self::access_operands(place, &[pointer, value]));
        }
    }

    /// Stores part number `from` of `whole` in part number `to` of `place`.
    fn store_part(&mut self, place: &mut Place, to: u32, whole: Id, from: u32) {
        self.enter_part(place, to);
        self.require_arithmetic(place.ty);
        let value = self.emit(Op::CompositeExtract, place.ty, &[whole, from]);
        self.store(place, value);
    }

    /// Loads the element of an array at `index`.
    pub(super) fn load_element(&mut self, array: &Place, index: Id) -> Id {
        let mut element = array.clone();
        self.enter_element(&mut element, index);
        self.load(&element)
    }

    fn copy_elements(&mut self, from: &Place, to: &Place) {
        self.for_each_index(from.ty, &mut |this, index| {
            let (value, mut element) = (this.load_element(from, index), to.clone());
            this.enter_element(&mut element, index);
            this.store(&element, value);
        });
    }
}
