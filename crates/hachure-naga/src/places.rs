//! Reading and writing variables and their parts.

use hachure_ir::{ExprId, ExprKind, Swizzle, TypeId, VariableId};
use hachure_source::Result;
use naga::{AddressSpace, Expression, Handle};

use crate::{
    Home,
    function::Body,
    globals::member_path,
    types::{AtomicPaths, through},
};

/// Memory that holds atomics is copied part by part, and this many parts are too many for that.
const MOST_COPIED: u32 = 4096;

/// A place whose indices have been evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    expr: ExprId,
    pub(crate) pointer: Handle<Expression>,
    /// Several components of the vector behind the pointer.
    swizzle: Option<Swizzle>,
}

impl Body<'_, '_> {
    pub(crate) fn part(&mut self, base: Handle<Expression>, index: u32) -> Handle<Expression> {
        self.add(Expression::AccessIndex { base, index })
    }

    /// An element of `base`, which is a `ty` or points to one. A constant index beyond the end takes the last.
    pub(crate) fn element(
        &mut self,
        base: Handle<Expression>,
        ty: TypeId,
        index: ExprId,
    ) -> Result<Handle<Expression>> {
        if let Some(constant) = self.source.constant_integer(index) {
            let last = self.source.part_count(ty).checked_sub(1).unwrap_or(i32::MAX as u32);
            return Ok(self.part(base, constant.clamp(0, last.into()) as u32));
        }
        let index = self.value(index)?;
        Ok(self.add(Expression::Access { base, index }))
    }

    pub(crate) fn pointer_to(&mut self, id: VariableId) -> Option<Handle<Expression>> {
        match self.converter.homes[id.index()] {
            Home::Pointer(pointer) => Some(pointer),
            Home::Global(global) if self.converter.out.global_variables[global].space != AddressSpace::Handle => {
                Some(self.add(Expression::GlobalVariable(global)))
            }
            _ => None,
        }
    }

    /// Where `expr` is, if it is in memory.
    pub(crate) fn place(&mut self, expr: ExprId) -> Result<Option<Place>> {
        let source = self.source;
        let base = match source[expr].kind {
            ExprKind::Variable(id) => {
                return Ok(self.pointer_to(id).map(|pointer| Place { expr, pointer, swizzle: None }));
            }
            ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => base,
            _ => return Ok(None),
        };
        let Some(Place { pointer, swizzle: outer, .. }) = self.place(base)? else { return Ok(None) };
        let (pointer, swizzle) = match (source[expr].kind, outer) {
            (ExprKind::Member(_, index), _) => (self.part(pointer, index), None),
            (ExprKind::Index(_, index), None) => (self.element(pointer, source.ty(base), index)?, None),
            (ExprKind::Index(_, index), Some(outer)) => {
                let numbers =
                    outer.components().iter().map(|&it| self.number(it as i8, TypeId::UINT)).collect::<Result<_>>()?;
                let numbers = self.compose(TypeId::UINT.with_size(source.ty(base).rows()), numbers)?;
                let index = self.element(numbers, source.ty(base), index)?;
                (self.add(Expression::Access { base: pointer, index }), None)
            }
            (ExprKind::Swizzle(_, swizzle), _) => {
                let in_vector =
                    |&component: &u8| outer.map_or(component, |outer| outer.components()[usize::from(component)]);
                match swizzle.components().iter().map(in_vector).collect::<smallvec::SmallVec<[u8; 4]>>()[..] {
                    [only] => (self.part(pointer, only.into()), None),
                    ref several => (pointer, Some(Swizzle::new(several))),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(Place { expr, pointer, swizzle }))
    }

    pub(crate) fn writable_place(&mut self, expr: ExprId) -> Result<Place> {
        self.place(expr)?.ok_or_else(|| self.lacks("an assignment to this"))
    }

    /// The members that lead from `place` to atomics inside it, unless it is one itself or has none.
    fn atomics_inside(&self, place: ExprId) -> Vec<Vec<u32>> {
        let root = self.source.root_variable(place).filter(|_| !self.source.ty(place).is_numeric());
        let Some(all) = root.map(|id| &self.converter.facts[id].atomics).filter(|all| !all.is_empty()) else {
            return Vec::new();
        };
        let path = member_path(self.source, place);
        all.iter().filter_map(|atomic| Some(atomic.strip_prefix(&path[..])?.to_vec())).collect()
    }

    pub(crate) fn read(&mut self, place: Place) -> Result<Handle<Expression>> {
        let atomics = self.atomics_inside(place.expr);
        let value =
            self.load(place.pointer, self.source.ty(place.expr), &atomics.iter().map(Vec::as_slice).collect())?;
        Ok(place.swizzle.map_or(value, |swizzle| self.swizzle(value, swizzle.components())))
    }

    fn load(
        &mut self,
        pointer: Handle<Expression>,
        ty: TypeId,
        atomics: &AtomicPaths<'_>,
    ) -> Result<Handle<Expression>> {
        if atomics.is_empty() || ty.is_numeric() {
            return Ok(self.add(Expression::Load { pointer }));
        }
        let mut components = Vec::new();
        for at in 0..self.copied_parts(ty)? {
            let pointer = self.part(pointer, at);
            components.push(self.load(
                pointer,
                self.source.part_type(ty, at),
                &self.atomics_of_part(ty, atomics, at),
            )?);
        }
        self.compose(ty, components)
    }

    pub(crate) fn write(&mut self, place: Place, value: Handle<Expression>) -> Result<()> {
        let Some(swizzle) = place.swizzle else {
            let atomics = self.atomics_inside(place.expr);
            return self.save(
                place.pointer,
                value,
                self.source.ty(place.expr),
                &atomics.iter().map(Vec::as_slice).collect(),
            );
        };
        for (from, &to) in (0..).zip(swizzle.components()) {
            let (pointer, value) = (self.part(place.pointer, to.into()), self.part(value, from));
            self.store(pointer, value);
        }
        Ok(())
    }

    fn save(
        &mut self,
        pointer: Handle<Expression>,
        value: Handle<Expression>,
        ty: TypeId,
        atomics: &AtomicPaths<'_>,
    ) -> Result<()> {
        if atomics.is_empty() || ty.is_numeric() {
            self.store(pointer, value);
            return Ok(());
        }
        (0..self.copied_parts(ty)?).try_for_each(|at| {
            let (pointer, value) = (self.part(pointer, at), self.part(value, at));
            self.save(pointer, value, self.source.part_type(ty, at), &self.atomics_of_part(ty, atomics, at))
        })
    }

    fn atomics_of_part<'p>(&self, ty: TypeId, atomics: &AtomicPaths<'p>, at: u32) -> AtomicPaths<'p> {
        if self.source.types.as_array(ty).is_some() { atomics.clone() } else { through(atomics, at) }
    }

    /// How many parts a `ty` has, unless going through it part by part would take too much code.
    pub(crate) fn copied_parts(&self, ty: TypeId) -> Result<u32> {
        if self.source.slots(ty) > MOST_COPIED {
            Err(self.lacks("this for so large a value"))
        } else {
            Ok(self.source.part_count(ty))
        }
    }
}
