//! The numbers that a host binds things by.

use hachure_ir::Stage;
use hachure_reflect::{Binding, Declaration, Reflection};

use super::{Constant, Host, names::upper_snake};

impl Host {
    pub(super) fn add_constants(&mut self, reflection: &Reflection) {
        let stage = reflection.stage;
        let blocks = reflection.blocks.iter().map(|it| (&it.declaration, it.binding));
        let resources = reflection.resources.iter().map(|it| (&it.declaration, it.detail.binding));
        for (declaration, Binding { set, binding, register }) in blocks.chain(resources) {
            let [set_word, binding_word] = if register.is_some() { ["space", "register"] } else { ["set", "binding"] };
            self.add_number(declaration, set_word, binding.and(set), stage);
            self.add_number(declaration, binding_word, binding, stage);
        }
        for uniform in &reflection.uniforms {
            self.add_number(&uniform.declaration, "location", uniform.detail.location, stage);
        }
        for constant in &reflection.specialization_constants {
            self.add_number(&constant.declaration, "id", Some(constant.detail.id), stage);
        }
        let facing_the_host = match stage {
            Stage::Vertex => &reflection.inputs[..],
            Stage::Fragment => &reflection.outputs,
            _ => &[],
        };
        for variable in facing_the_host {
            self.add_number(&variable.declaration, "location", variable.detail.location, stage);
        }
    }

    fn add_number(&mut self, declaration: &Declaration, what: &str, value: Option<u32>, stage: Stage) {
        let Some(value) = value else { return };
        let doc = format!("The {what} of `{}`.\n{}", declaration.name, declaration.doc);
        self.add_constant(&format!("{}_{what}", declaration.name), doc, value, stage);
    }

    /// Adds a constant unless it is there already. If its name has another value, the stage tells them apart.
    pub(super) fn add_constant(&mut self, name: &str, doc: String, value: u32, stage: Stage) {
        let wanted = upper_snake(name);
        if self.known_constants.insert((wanted.clone(), value)) {
            let name = self.names.take(&wanted, &format!("{}_{wanted}", upper_snake(stage.word())));
            self.constants.push(Constant { name, doc, value });
        }
    }
}
