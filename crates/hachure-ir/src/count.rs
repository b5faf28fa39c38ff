//! How many locations and varyings a type takes up, as Mesa counts them.
//!
//! Counts saturate at `u32::MAX`, and an array whose length is up to the host counts as one element.

use crate::{Flags, Module, Type, TypeId, VariableId};

impl Module {
    /// The interface locations of a `ty`: one for each column or vector, and two for one of more than 16 bytes.
    pub fn slots(&self, ty: TypeId) -> u32 {
        self.count(ty, &|leaf| {
            let is_wide = leaf.rows() > 2 && leaf.scalar().is_some_and(|scalar| scalar.bits() == 64);
            u32::from(leaf.columns()) << u32::from(is_wide)
        })
    }

    /// The locations of an OpenGL vertex input, where even a `dvec4` takes only one.
    pub fn attribute_slots(&self, ty: TypeId) -> u32 {
        self.count(ty, &|leaf| leaf.columns().into())
    }

    /// The locations of a loose uniform: one for each plain value or handle. An atomic counter has none.
    pub fn uniform_locations(&self, ty: TypeId) -> u32 {
        self.count(ty, &|leaf| u32::from(self.types.get(leaf) != Type::AtomicCounter))
    }

    /// The varyings that OpenGL lists for a `ty`. The innermost array of a plain type is a single one.
    pub fn varyings(&self, ty: TypeId) -> u32 {
        match self.types.get(ty) {
            Type::Array(element, size) if matches!(self.types.get(element), Type::Array(..) | Type::Struct(_)) => {
                self.varyings(element).saturating_mul(size.count().unwrap_or(1))
            }
            Type::Struct(id) => self[id].members.iter().map(|it| self.varyings(it.ty)).fold(0, u32::saturating_add),
            _ => 1,
        }
    }

    /// The type of an input or output for one vertex or primitive: without the dimension that [`Flags::ARRAYED`] marks.
    pub fn per_vertex_type(&self, id: VariableId) -> TypeId {
        let variable = &self[id];
        match self.types.as_array(variable.ty) {
            Some((element, _)) if variable.is(Flags::ARRAYED) => element,
            _ => variable.ty,
        }
    }

    /// The sum of `weight` over everything in `ty` that is neither an array nor a struct.
    fn count(&self, ty: TypeId, weight: &impl Fn(TypeId) -> u32) -> u32 {
        match self.types.get(ty) {
            Type::Array(element, size) => self.count(element, weight).saturating_mul(size.count().unwrap_or(1)),
            Type::Struct(id) => {
                self[id].members.iter().map(|it| self.count(it.ty, weight)).fold(0, u32::saturating_add)
            }
            _ => weight(ty),
        }
    }
}
