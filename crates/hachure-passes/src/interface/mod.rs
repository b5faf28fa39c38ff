//! A stage's inputs and outputs, and OpenGL's subroutines.

mod draw_buffers;
mod legacy;
mod linking;
mod locations;
mod split;
mod subroutines;
mod varyings;

use hachure_ir::{Item, Module, Stage, Storage, Variable, VariableId};
use hachure_source::{Result, Symbol};

use crate::Lowering;

/// Gives the stage an interface that the target can declare, and that fits those of the stages around it.
///
/// It may add loose uniforms, so it runs before those are gathered.
pub fn run(lowering: &mut Lowering) -> Result<()> {
    lowering.run("subroutines", subroutines::run)?;
    lowering.run("legacy built-ins", legacy::run)?;
    lowering.run("locations", locations::run)?;
    lowering.run("linking names", linking::run)?;
    lowering.run("varyings", varyings::run)?;
    lowering.run("indexed colours", draw_buffers::shadow_indexed)?;
    lowering.run("draw buffers", draw_buffers::run)
}

/// What an input or output connects to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The vertex buffers.
    Attribute,
    /// Another stage.
    Varying,
    /// The render targets.
    Colour,
}

/// The role of `variable`, if it is an input or output that the shader declares itself.
#[inline]
fn role(module: &Module, variable: &Variable) -> Option<Role> {
    match (variable.storage, module.stage) {
        _ if variable.qualifiers.built_in.is_some() => None,
        (Storage::Input, Stage::Vertex) => Some(Role::Attribute),
        (Storage::Output, Stage::Fragment) => Some(Role::Colour),
        (Storage::Input | Storage::Output, _) => Some(Role::Varying),
        _ => None,
    }
}

/// `wanted`, with as many `_`s after it as keep it apart from the other names of the global scope.
///
/// The host and other stages know such a variable by its name, so the names of locals must not affect it.
fn free_name(module: &mut Module, wanted: &str) -> Symbol {
    let mut name = wanted.to_owned();
    let is_taken = |module: &Module, symbol| {
        module.items.iter().any(|&item| match item {
            Item::Variable(id) => module[id].name == symbol,
            Item::Struct(id) => module[id].name == symbol,
            Item::Function(id) | Item::Prototype(id) => module[id].name == symbol,
            Item::Comments(_) => false,
        })
    };
    while module.symbols.get(&name).is_some_and(|symbol| is_taken(module, symbol)) {
        // GLSL reserves names with two `_`s in a row.
        name.push(if name.ends_with('_') { '1' } else { '_' });
    }
    module.symbols.intern(&name)
}

/// Gives a global the [free name](free_name) for `wanted`.
pub(crate) fn rename(module: &mut Module, id: VariableId, wanted: &str) {
    module[id].name = Symbol::EMPTY;
    module[id].name = free_name(module, wanted);
}
