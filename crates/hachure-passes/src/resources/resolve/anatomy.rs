//! Divides each struct that holds resources into its data, which stays in it, and its resources, which leave.

use std::{mem, ops::Range};

use hachure_ir::{Module, Qualifiers, StructId, Type, TypeId};
use hachure_source::Span;

use crate::resources::is_resource;

/// A resource inside a type. Inside an array of structs, it is an array with an element for each struct.
#[derive(Clone)]
pub struct Leaf {
    pub ty: TypeId,
    /// The members that lead to it, each after a dot.
    pub path: String,
    /// Its declaration as a member, if it is one.
    pub member: Option<(Qualifiers, Span)>,
}

/// What became of one member.
#[derive(Clone)]
pub struct Part {
    /// Its number among the members that stay, if it has any data.
    pub data: Option<u32>,
    /// Its resources among those of the struct.
    pub leaves: Range<usize>,
}

#[derive(Clone, Default)]
struct Division {
    parts: Vec<Part>,
    leaves: Vec<Leaf>,
}

/// The division of every struct. One that holds no resource has no leaves.
pub struct Anatomy(Vec<Option<Division>>);

impl Anatomy {
    /// Takes the resources out of every struct of `module`.
    pub fn divide(module: &mut Module) -> Self {
        let mut anatomy = Self(vec![None; module.structs.len()]);
        module.structs.ids().for_each(|id| anatomy.divide_struct(module, id));
        anatomy
    }

    fn divide_struct(&mut self, module: &mut Module, id: StructId) {
        if self.0[id.index()].is_some() || is_resource(module, Type::Struct(id)) {
            return;
        }
        let mut division = Division::default();
        for member in mem::take(&mut module[id].members) {
            if let Type::Struct(inner) = module.types.innermost_type(member.ty) {
                self.divide_struct(module, inner);
            }
            let first = division.leaves.len();
            for leaf in self.leaves(module, member.ty) {
                let path = [".", &module[member.source_name], &leaf.path].concat();
                let member = leaf.member.or(Some((member.qualifiers, member.span)));
                division.leaves.push(Leaf { ty: leaf.ty, path, member });
            }
            let data = self.has_data(module, member.ty).then(|| module[id].members.len() as u32);
            module[id].members.extend(data.map(|_| member));
            division.parts.push(Part { data, leaves: first..division.leaves.len() });
        }
        self.0[id.index()] = Some(division);
    }

    fn division(&self, ty: Type) -> Option<&Division> {
        let Type::Struct(id) = ty else { return None };
        self.0.get(id.index())?.as_ref().filter(|division| !division.leaves.is_empty())
    }

    /// Whether a `ty` is or held any resource.
    pub fn holds(&self, module: &Module, ty: TypeId) -> bool {
        let ty = module.types.innermost_type(ty);
        is_resource(module, ty) || self.division(ty).is_some()
    }

    /// Whether anything is left of a `ty` without its resources.
    pub fn has_data(&self, module: &Module, ty: TypeId) -> bool {
        let inner = module.types.innermost_type(ty);
        match self.division(inner) {
            Some(division) => division.parts.iter().any(|part| part.data.is_some()),
            None => !is_resource(module, inner),
        }
    }

    /// Whether nothing is left of the struct.
    pub fn is_emptied(&self, module: &Module, id: StructId) -> bool {
        self.division(Type::Struct(id)).is_some() && module[id].members.is_empty()
    }

    /// What became of member number `index` of a `ty`, if that is a struct that held resources.
    pub fn part(&self, module: &Module, ty: TypeId, index: u32) -> Option<Part> {
        Some(self.division(module.types.get(ty))?.parts[index as usize].clone())
    }

    /// The resources of a `ty`, in order.
    pub fn leaves(&self, module: &mut Module, ty: TypeId) -> Vec<Leaf> {
        let inner = module.types.innermost_type(ty);
        if is_resource(module, inner) {
            return vec![Leaf { ty, path: String::new(), member: None }];
        }
        let leaves = self.division(inner).map_or(&[][..], |division| &division.leaves);
        leaves.iter().map(|leaf| Leaf { ty: module.types.with_innermost(ty, leaf.ty), ..leaf.clone() }).collect()
    }
}
