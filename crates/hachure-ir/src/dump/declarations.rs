//! The global scope: modes, structs, variables and functions.

use super::{Dumper, put};
use crate::{FunctionId, FunctionKind, Item, Qualifiers, Storage, StructId, StructKind, VariableId};

/// Appends ` field=value` for each of some optional fields that has a value.
macro_rules! present {
    ($dumper:expr, $holder:expr, $($field:ident)*) => {$(
        if let Some(value) = &$holder.$field {
            put!($dumper, " {}={value:?}", stringify!($field));
        }
    )*};
}

impl Dumper<'_> {
    pub(super) fn module(&mut self) {
        let (module, modes) = (self.module, &self.module.modes);
        put!(self, "stage {}", module.stage.word());
        modes.switches.iter().for_each(|switch| put!(self, " {}", switch.word()));
        present!(self, modes, workgroup_size subgroup_size depth input_primitive output_primitive input_vertices);
        present!(self, modes, output_vertices output_primitives invocations spacing winding max_tess_factor views);
        for &item in &module.items {
            match item {
                Item::Comments(_) => {}
                Item::Struct(id) => self.structure(id),
                Item::Variable(id) => {
                    let block = module.types.as_struct(module.types.innermost(module[id].ty));
                    block.into_iter().filter(|&it| module[it].is_block()).for_each(|it| self.structure(it));
                    self.line("");
                    self.variable(id);
                }
                Item::Prototype(id) => self.signature(id),
                Item::Function(id) => {
                    self.out.push('\n');
                    self.signature(id);
                    self.block(&module[id].body);
                }
            }
        }
        self.out.push('\n');
    }

    fn structure(&mut self, id: StructId) {
        let (module, structure) = (self.module, &self.module[id]);
        self.line(if structure.is_block() { "block " } else { "struct " });
        self.out.push_str(&module[structure.name]);
        if structure.kind != StructKind::Global {
            put!(self, " {:?}", structure.kind);
        }
        self.braced(|this| {
            for member in &structure.members {
                this.line(&format!("{}: {}", &module[member.name], module.describe(member.ty)));
                this.qualifiers(&member.qualifiers);
            }
        });
    }

    pub(super) fn variable(&mut self, id: VariableId) {
        let variable = &self.module[id];
        let storage = match variable.storage {
            Storage::Parameter(direction) => format!("{direction:?}"),
            storage => format!("{storage:?}"),
        };
        put!(self, "{} ", storage.to_lowercase());
        self.name(variable.name, id.index());
        put!(self, ": {}", self.module.describe(variable.ty));
        self.qualifiers(&variable.qualifiers);
        if let Some(value) = variable.initializer {
            self.out.push_str(" = ");
            self.expression(value);
        }
    }

    fn signature(&mut self, id: FunctionId) {
        let function = &self.module[id];
        self.line(if self.module.entry == Some(id) { "entry " } else { "function " });
        self.name(function.name, id.index());
        self.list(function.parameters.iter().copied(), Self::variable);
        put!(self, ": {}", self.module.describe(function.result));
        self.qualifiers(&function.result_qualifiers);
        if function.kind != FunctionKind::Plain {
            put!(self, " {:?}", function.kind);
        }
        function.effects.iter_names().for_each(|(effect, _)| put!(self, " writes_{}", effect.to_lowercase()));
    }

    fn qualifiers(&mut self, qualifiers: &Qualifiers) {
        qualifiers.flags.iter_names().for_each(|(flag, _)| put!(self, " {}", flag.to_lowercase()));
        let words = [
            qualifiers.precision.map(|it| it.word()),
            qualifiers.interpolation.map(|it| it.word()),
            qualifiers.matrix_order.map(|it| it.word()),
            qualifiers.format.map(|it| it.word()),
        ];
        words.into_iter().flatten().for_each(|word| put!(self, " {word}"));
        if let Some(semantic) = qualifiers.semantic {
            put!(self, " semantic={}{}", &self.module[semantic.name], semantic.index.unwrap_or(0));
        }
        present!(self, qualifiers, built_in location component index stream set binding);
        if qualifiers.binding.is_some() {
            put!(self, "({:?})", qualifiers.binding_class);
        }
        present!(self, qualifiers, offset align input_attachment xfb_buffer xfb_offset);
    }
}
