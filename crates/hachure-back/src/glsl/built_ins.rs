//! Built-in variables: their names in the dialect, and the redeclarations that give them sizes and qualifiers.

use hachure_ir::{
    Availability, BuiltIn, BuiltInLength, BuiltInUse, ExprId, ExprKind, Flags, Qualifiers, Stage, Storage, Switch,
    Variable,
};

use super::{Glsl, features::*};
use crate::text::{Expressions, Printer};

impl Glsl<'_> {
    /// How the dialect offers `variable`, which is `built_in`. Enables what that needs.
    fn offer(&mut self, variable: &Variable, built_in: BuiltIn) -> Option<&'static BuiltInUse> {
        let stage = self.module.stage;
        let mut offers = built_in
            .uses()
            .iter()
            .filter(move |it| it.storage == variable.storage && it.availability.stages.has(stage));
        let first = offers.clone().next();
        let core = offers.clone().find(|it| it.availability.is_core(self.dialect));
        let found = core.or_else(|| offers.find(|it| self.enable(&it.availability)));
        if found.is_none() {
            let what =
                format!("`{}` in a {} shader", first.map_or(built_in.glsl_name(), |it| it.name), stage.description());
            self.lacks(&what, first.map_or(&Availability::NOWHERE, |it| &it.availability));
        }
        found
    }

    /// Writes a built-in, or its element number `index`. That of a member of `gl_in` is `gl_in[index].member`.
    pub(super) fn built_in(&mut self, variable: &Variable, built_in: BuiltIn, index: Option<ExprId>) {
        let offer = if built_in == BuiltIn::FixedState { None } else { self.offer(variable, built_in) };
        match (offer.map(|it| (it.block, it.name)), index) {
            (Some((Some(block), name)), Some(index)) => {
                self.push(block);
                self.subscript(index);
                return self.out.extend([".", name]);
            }
            (Some((Some(_), _)), None) => self.lacks("a built-in of all vertices at once", &Availability::NOWHERE),
            (Some((None, name)), _) => self.push(name),
            (None, _) => self.name(variable.name),
        }
        if let Some(index) = index {
            if built_in == BuiltIn::FragData && self.module.evaluate_integer(index) != Some(0) {
                self.require(DRAW_BUFFERS);
            }
            self.subscript(index);
        }
    }

    /// The array of blocks that `array` is a member of, if it is such a built-in.
    pub(super) fn built_in_block(&mut self, array: ExprId) -> Option<&'static str> {
        let module = self.module;
        let ExprKind::Variable(id) = module[array].kind else { return None };
        self.offer(&module[id], module[id].qualifiers.built_in?)?.block
    }

    pub(super) fn redeclare_built_ins(&mut self) {
        let module = self.module;
        if module.stage == Stage::Fragment {
            self.redeclare_fragment_built_ins();
        }
        let built_ins = || module.globals().filter_map(|id| Some((&module[id], module[id].qualifiers.built_in?)));
        let may_be_separable = !self.is_vulkan() && self.at_least(410, 320) && module.stage < Stage::Task;
        let keeps_block = |variable: &Variable| may_be_separable && variable.is(Flags::REDECLARED);
        let says_more = |&(variable, built_in): &(&Variable, BuiltIn)| {
            variable.is(Flags::INVARIANT | Flags::PRECISE)
                || keeps_block(variable)
                || variable.qualifiers.xfb_offset.is_some()
                || built_in.is_legacy() && variable.qualifiers.interpolation.is_some()
                || matches!(built_in.length(), BuiltInLength::UpTo(_)) && built_in != BuiltIn::FragData
        };
        if !built_ins().any(|it| says_more(&it)) {
            return;
        }
        for storage in [Storage::Input, Storage::Output] {
            let of_storage = || built_ins().filter(move |(variable, _)| variable.storage == storage);
            let needs_block = of_storage().filter(says_more).any(|(variable, built_in)| {
                is_per_vertex(built_in)
                    && (variable.is(Flags::ARRAYED)
                        || variable.qualifiers.xfb_offset.is_some()
                        || keeps_block(variable))
            });
            if needs_block {
                let mut members: Vec<_> = of_storage().filter(|&(_, built_in)| is_per_vertex(built_in)).collect();
                members.sort_by_key(|&(_, built_in)| built_in);
                self.redeclare_block(&members, storage);
            }
            for (variable, built_in) in of_storage().filter(says_more) {
                if !(variable.is(Flags::ARRAYED) || needs_block && is_per_vertex(built_in)) {
                    self.redeclare(variable, built_in);
                }
            }
        }
    }

    fn redeclare_fragment_built_ins(&mut self) {
        let module = self.module;
        if !module.modes.switches.is_empty() && module.find_built_in(BuiltIn::FragCoord, Storage::Input).is_some() {
            self.declare_mode("in vec4 gl_FragCoord;\n", |layout| {
                for &switch in &module.modes.switches {
                    if switch == Switch::PixelCenterInteger
                        || switch == Switch::OriginUpperLeft && !layout.printer.is_vulkan()
                    {
                        layout.printer.require(COORDINATE_CONVENTIONS);
                        layout.word(switch.word());
                    }
                }
            });
        }
        // The promise only allows a faster test, so it isn't worth an extension.
        if let Some(promise) = module.modes.depth.filter(|_| self.at_least(420, u16::MAX)) {
            self.declare_mode("out float gl_FragDepth;\n", |layout| layout.word(promise.word()));
        }
    }

    fn redeclare(&mut self, variable: &Variable, built_in: BuiltIn) {
        self.span = variable.span;
        let Some(offer) = self.offer(variable, built_in) else { return };
        let is_sized = matches!(built_in.length(), BuiltInLength::UpTo(_)) && built_in != BuiltIn::FragData;
        if is_sized || built_in.is_legacy() && variable.qualifiers.interpolation.is_some() {
            self.line();
            self.interpolation(&variable.qualifiers, Flags::empty(), variable.ty, variable.storage);
            self.storage(variable.storage);
            self.typed_built_in(variable, offer);
        }
        let may_be_invariant = variable.storage == Storage::Output || !self.at_least(420, 300);
        for (flag, feature, word) in
            [(Flags::INVARIANT, INVARIANT, "invariant "), (Flags::PRECISE, PRECISE, "precise ")]
        {
            if variable.is(flag) && may_be_invariant {
                self.line();
                self.qualifier(feature, word);
                self.out.extend([offer.name, ";\n"]);
            }
        }
    }

    fn redeclare_block(&mut self, members: &[(&Variable, BuiltIn)], storage: Storage) {
        let captured = members.iter().find(|(variable, _)| variable.qualifiers.xfb_offset.is_some());
        let shared = Qualifiers { xfb_offset: None, ..captured.map(|(it, _)| it.qualifiers).unwrap_or_default() };
        self.require(BUILT_IN_BLOCK);
        self.line();
        self.layout(|layout| layout.feedback(&shared, &Qualifiers::default()));
        self.storage(storage);
        let is_mesh = self.module.stage == Stage::Mesh;
        self.push(if is_mesh { "gl_MeshPerVertexEXT " } else { "gl_PerVertex " });
        self.open();
        let mut instance = None;
        for &(variable, built_in) in members {
            self.span = variable.span;
            let Some(offer) = self.offer(variable, built_in) else { continue };
            instance = offer.block;
            self.line();
            self.layout(|layout| layout.feedback(&variable.qualifiers, &shared));
            self.interpolation(&variable.qualifiers, variable.qualifiers.flags, variable.ty, storage);
            self.typed_built_in(variable, offer);
        }
        self.close();
        self.out.extend(instance.into_iter().flat_map(|name| [" ", name, "[]"]));
        self.push(";\n");
    }

    /// Writes the rest of a redeclaration, from the precision on.
    fn typed_built_in(&mut self, variable: &Variable, offer: &BuiltInUse) {
        let ty = self
            .module
            .types
            .as_array(variable.ty)
            .filter(|_| variable.is(Flags::ARRAYED))
            .map_or(variable.ty, |it| it.0);
        self.precision(ty, None);
        self.type_name(ty);
        self.out.extend([" ", offer.name]);
        self.dimensions(ty, None);
        self.push(";\n");
    }
}

/// Whether it is a member of `gl_PerVertex`.
fn is_per_vertex(built_in: BuiltIn) -> bool {
    built_in.uses().iter().any(|it| it.block == Some("gl_in"))
}
