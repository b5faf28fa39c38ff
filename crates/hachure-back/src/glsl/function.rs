//! Functions, their parameters and their locals.

use hachure_ir::{Direction, Flags, FunctionId, FunctionKind, Storage, TextureClass, VariableId};

use super::{Glsl, features::*};
use crate::text::{Expressions, Printer, Statements};

impl Glsl<'_> {
    pub(super) fn prototype(&mut self, id: FunctionId) {
        self.signature(id);
        self.push(";\n");
    }

    pub(super) fn function(&mut self, id: FunctionId) {
        if self.module[id].kind == FunctionKind::SubroutineType {
            return self.prototype(id);
        }
        self.gap_unless_commented();
        self.signature(id);
        self.push(" ");
        let module = self.module;
        self.braced(&module[id].body);
        self.push("\n");
        self.gap();
    }

    fn signature(&mut self, id: FunctionId) {
        let module = self.module;
        let function = &module[id];
        self.span = function.span;
        self.line_at(function.span);
        match &function.kind {
            FunctionKind::Plain | FunctionKind::Generated => {}
            FunctionKind::SubroutineType => self.qualifier(SUBROUTINE, "subroutine "),
            FunctionKind::Subroutine { types, index } => {
                self.layout(|layout| layout.value("index", index.filter(|_| layout.printer.at_least(430, 310))));
                self.qualifier(SUBROUTINE, "subroutine(");
                self.list(types, |printer, &ty| printer.name(module[ty].name));
                self.push(") ");
            }
        }
        if module.types.as_array(function.result).is_some() {
            self.require(ARRAY_VALUE);
        }
        self.precision(function.result, function.result_qualifiers.precision);
        self.type_name(function.result);
        self.dimensions(function.result, None);
        self.push(" ");
        self.name(function.name);
        self.push("(");
        self.list(&function.parameters, |printer, &parameter| {
            printer.local_specifiers(parameter);
            printer.push(" ");
            printer.name(module[parameter].name);
            printer.dimensions(module[parameter].ty, module[parameter].written_length);
        });
        self.push(")");
    }

    /// Writes the qualifiers and type of a local or parameter.
    pub(super) fn local_specifiers(&mut self, id: VariableId) {
        let module = self.module;
        let variable = &module[id];
        self.span = variable.span;
        if variable.is(Flags::PRECISE) {
            self.qualifier(PRECISE, "precise ");
        }
        if variable.is(Flags::NON_UNIFORM) {
            self.qualifier(NON_UNIFORM, "nonuniformEXT ");
        }
        let is_immutable = variable.is(Flags::IMMUTABLE);
        let word = match variable.storage {
            Storage::Constant => "const ",
            Storage::Local if is_immutable && variable.initializer.is_some() && self.at_least(420, u16::MAX) => {
                "const "
            }
            Storage::Parameter(_) if module.is_opaque(variable.ty) => "",
            Storage::Parameter(Direction::In) if is_immutable => "const ",
            Storage::Parameter(Direction::Out) => "out ",
            Storage::Parameter(Direction::InOut) => "inout ",
            _ => "",
        };
        self.push(word);
        if variable.is(Flags::MEMORY)
            && module.types.innermost_texture(variable.ty).is_none_or(|it| it.class == TextureClass::Storage)
        {
            self.memory_qualifiers(variable.qualifiers.flags);
        }
        self.precision(variable.ty, variable.qualifiers.precision);
        self.type_name(variable.ty);
    }
}
