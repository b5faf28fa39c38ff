//! The items of the global scope.

use hachure_ir::{
    BindingClass, BufferForm, Direction, Flags, FunctionId, Interpolation, Item, MatrixOrder, Member, Qualifiers,
    ShaderModel, Stage, Storage, StructId, StructKind, Type, TypeId, VariableId,
};

use smallvec::SmallVec;

use super::Hlsl;
use crate::text::{Expressions, Printer, Statements};

impl Hlsl<'_> {
    pub(super) fn item(&mut self, item: Item) {
        let module = self.module;
        match item {
            Item::Comments(run) => self.comments(run),
            Item::Struct(id) => {
                self.gap_unless_commented();
                self.line_at(module[id].span);
                self.push("struct ");
                self.name(module[id].name);
                self.members(id);
            }
            Item::Variable(id) => self.global(id),
            Item::Prototype(id) if Some(id) == self.module.entry => {}
            Item::Prototype(id) => {
                self.signature(id);
                self.push(";\n");
            }
            Item::Function(id) => {
                self.gap_unless_commented();
                self.signature(id);
                self.push(" ");
                self.braced(&module[id].body);
                self.push("\n");
                self.gap();
            }
        }
    }

    fn members(&mut self, id: StructId) {
        let module = self.module;
        self.push(" ");
        self.open();
        let mut members: SmallVec<[&Member; 16]> = module[id].members.iter().collect();
        if module[id].is_block() {
            // DXC's SPIR-V takes a `packoffset` that goes backwards for an overlap.
            members.sort_by_key(|member| member.qualifiers.offset);
        }
        for member in members {
            self.comments_above(member.comments);
            self.line_at(member.span);
            self.interpolation(&member.qualifiers);
            self.matrix_order(member);
            self.qualified_type(member.ty, member.qualifiers.flags);
            self.push(" ");
            self.name(member.name);
            self.dimensions(member.ty, member.written_length);
            match member.qualifiers.offset {
                Some(offset) if module[id].is_block() => {
                    self.push(" : packoffset(c");
                    self.number(offset / 16);
                    self.push([")", ".y)", ".z)", ".w)"][offset as usize / 4 % 4]);
                }
                _ if module[id].is_block() => {}
                _ => self.semantic(&member.qualifiers),
            }
            self.push(";\n");
            self.comments_after(member.comments);
        }
        self.close();
        self.push(";\n");
        self.gap();
    }

    /// HLSL's rows are the IR's columns, so the IR's usual order is the one that HLSL must be told of.
    pub(super) fn matrix_order(&mut self, member: &Member) {
        let is_matrix = self.module.types.innermost(member.ty).is_matrix();
        if is_matrix && member.qualifiers.matrix_order != Some(MatrixOrder::RowMajor) {
            self.push("row_major ");
        }
    }

    #[inline]
    fn interpolation(&mut self, qualifiers: &Qualifiers) {
        match qualifiers.interpolation {
            Some(Interpolation::Flat) => self.push("nointerpolation "),
            Some(Interpolation::NoPerspective) => self.push("noperspective "),
            _ => {}
        }
        for (flag, word) in [(Flags::CENTROID, "centroid "), (Flags::SAMPLE, "sample "), (Flags::PRECISE, "precise ")] {
            if qualifiers.flags.contains(flag) {
                self.push(word);
            }
        }
    }

    fn semantic(&mut self, qualifiers: &Qualifiers) {
        if let Some(semantic) = qualifiers.semantic {
            self.push(" : ");
            self.name(semantic.name);
            semantic.index.into_iter().for_each(|index| self.number(index));
        }
    }

    fn register(&mut self, qualifiers: &Qualifiers) {
        let Some(binding) = qualifiers.binding else { return };
        self.push(match qualifiers.binding_class {
            BindingClass::ConstantBuffer => " : register(b",
            BindingClass::ShaderResource => " : register(t",
            BindingClass::UnorderedAccess => " : register(u",
            BindingClass::Sampler => " : register(s",
            BindingClass::Descriptor | BindingClass::OpenGl => return,
        });
        self.number(binding);
        if let Some(set) = qualifiers.set.filter(|&set| set != 0 && self.model >= ShaderModel::V5_1) {
            self.push(", space");
            self.number(set);
        }
        self.push(")");
    }

    fn global(&mut self, id: VariableId) {
        let module = self.module;
        let variable = &module[id];
        if let Some(block) = module.types.as_struct(variable.ty)
            && let StructKind::Buffer(_, form @ (BufferForm::Members | BufferForm::TextureBuffer)) = module[block].kind
            && variable.is(Flags::ANONYMOUS)
        {
            self.gap_unless_commented();
            self.line_at(variable.span);
            self.push(if form == BufferForm::Members { "cbuffer " } else { "tbuffer " });
            self.name(module[block].name);
            self.register(&variable.qualifiers);
            return self.members(block);
        }
        self.line_at(variable.span);
        match variable.storage {
            Storage::Shared => self.push("groupshared "),
            Storage::Uniform | Storage::Buffer => {}
            _ => self.push("static "),
        }
        self.specifiers(id);
        self.push(" ");
        if variable.storage == Storage::Shared {
            self.name(variable.name);
            self.dimensions(variable.ty, variable.written_length);
        } else {
            self.declarator(id);
        }
        self.register(&variable.qualifiers);
        self.push(";\n");
    }

    /// The name of an array type that a function returns. FXC reads no other way to say that, so this declares one.
    fn array_result(&mut self, ty: TypeId) -> usize {
        self.array_results.iter().position(|&(known, _)| known == ty).unwrap_or_else(|| {
            self.line();
            self.push("typedef ");
            let start = self.out.len();
            self.type_name(ty);
            let mut name = format!("{}_array", &self.out[start..]);
            for size in self.module.types.dimensions(ty) {
                name += &format!("_{}", size.count().unwrap_or(0));
            }
            while self.module.symbols.get(&name).is_some() {
                name.push('_');
            }
            self.push(" ");
            self.push(&name);
            self.dimensions(ty, None);
            self.push(";\n");
            self.array_results.push((ty, name));
            self.array_results.len() - 1
        })
    }

    fn signature(&mut self, id: FunctionId) {
        let module = self.module;
        let (function, is_entry) = (&module[id], module.entry == Some(id));
        let array = module.types.as_array(function.result).map(|_| self.array_result(function.result));
        if is_entry {
            self.attributes();
        }
        self.line_at(function.span);
        if function.result_qualifiers.flags.contains(Flags::PRECISE) {
            self.push("precise ");
        }
        match array {
            Some(at) => self.writer.push(&self.array_results[at].1),
            None => self.type_name(function.result),
        }
        self.push(" ");
        self.name(function.name);
        self.push("(");
        self.list(function.parameters.iter().enumerate(), |printer, (position, &parameter)| {
            printer.parameter(parameter, is_entry);
            if module[parameter].name == hachure_source::Symbol::EMPTY {
                printer.unused_name(position);
            }
            printer.declarator(parameter);
            if is_entry || module.modes.patch_function == Some(id) {
                printer.semantic(&module[parameter].qualifiers);
            }
        });
        self.push(")");
    }

    /// FXC wants a name for every parameter.
    #[cold]
    fn unused_name(&mut self, position: usize) {
        let mut name = format!("unused{position}");
        while self.module.symbols.get(&name).is_some() {
            name.push('_');
        }
        self.push(&name);
    }

    /// Writes what stands before a parameter's name.
    fn parameter(&mut self, id: VariableId, is_entry: bool) {
        let module = self.module;
        let variable = &module[id];
        self.push(match variable.storage {
            Storage::Parameter(Direction::Out) => "out ",
            Storage::Parameter(Direction::InOut) => "inout ",
            _ if module.types.get(variable.ty) == Type::RayQuery => "inout ",
            _ => "",
        });
        match module.stage {
            Stage::Geometry if is_entry && variable.is(Flags::ARRAYED) => self.input_primitive(),
            Stage::Mesh if is_entry && variable.qualifiers.semantic.is_none() => self.push(match variable.storage {
                Storage::Parameter(Direction::In) => "in payload ",
                _ if variable.is(Flags::PER_PRIMITIVE) => "primitives ",
                _ if variable.is(Flags::ARRAYED) => "vertices ",
                _ => "indices ",
            }),
            _ => {}
        }
        if matches!(module.types.get(variable.ty), Type::Native { count: Some(_), .. }) {
            self.push("const ");
        }
        self.specifiers(id);
        self.push(" ");
    }
}
