//! Makes up names: for what the language doesn't allow, and for what has to give way.

use std::fmt::Write;

use hachure_ir::Storage;
use hachure_source::Symbol;

use super::{ALL_FUNCTIONS, Claim, Entity, Language, Namer};
use crate::cleanup::words::Meaning;

impl Namer<'_> {
    /// Gives `entity` a name that the language allows it. Returns whether that hides a built-in function.
    pub(super) fn make_legal(&mut self, entity: Entity) -> bool {
        let name = *self.name(entity);
        let text = &self.module[name];
        let is_well_formed = self.language.is_well_formed(text);
        let is_global = self.function_number == 0 && self.scope_start == 0;
        let is_legal = is_well_formed
            && match (self.language.meaning(text), entity) {
                (Meaning::Free, _) => true,
                (Meaning::Reserved, _) => false,
                // GLSL takes `.length` for the method.
                (_, Entity::Member(..)) if !is_global => self.language == Language::Hlsl || text != "length",
                (Meaning::Function, Entity::Variable(_) | Entity::Member(..)) if self.may_hide(entity, is_global) => {
                    return true;
                }
                _ => false,
            };
        if !is_legal {
            *self.name(entity) = self.substitute(name);
        }
        false
    }

    /// Whether a variable can keep the name of a built-in function, as long as no call of that is in its scope.
    fn may_hide(&self, entity: Entity, is_global: bool) -> bool {
        // Stages must agree on the names of varyings, whatever each calls.
        let is_varying = matches!(entity, Entity::Variable(id) if matches!(self.module[id].storage, Storage::Input | Storage::Output));
        let shares_scope_with_built_ins =
            matches!(self.language, Language::Glsl(it) if it.version.is_es() && it.version.number >= 300);
        self.claim(entity) != Claim::Generated && !(is_global && (is_varying || shares_scope_with_built_ins))
    }

    #[cold]
    fn substitute(&mut self, name: Symbol) -> Symbol {
        if let Some(&known) = self.made.substitutes.get(&name) {
            return known;
        }
        let repaired = self.language.repair(&self.module[name]);
        let is_free = self.module.symbols.get(&repaired).is_none() && self.language.meaning(&repaired) == Meaning::Free;
        let repaired = self.module.symbols.intern(&repaired);
        let substitute = if is_free { repaired } else { self.fresh(repaired, ALL_FUNCTIONS) };
        self.made.substitutes.insert(name, substitute);
        substitute
    }

    /// `name_`, `name_2` or a later one: the first that nothing has, or only a local of another function.
    #[cold]
    pub(super) fn fresh(&mut self, name: Symbol, function: u32) -> Symbol {
        let mut text = [self.module[name].trim_end_matches('_'), "_"].concat();
        if !self.language.is_well_formed(&text) {
            text.insert_str(0, "x_");
        }
        let stem = text.len();
        let mut suffix = self.made.suffixes.get(&name).filter(|it| it.1 == function).map_or(0, |it| it.0);
        loop {
            suffix += 1;
            if suffix > 1 {
                text.truncate(stem);
                _ = write!(text, "{suffix}");
            }
            let is_free = self.module.symbols.get(&text).is_none_or(|known| {
                function != ALL_FUNCTIONS && self.made.lent.get(&known).is_some_and(|&borrower| borrower < function)
            });
            if is_free {
                let symbol = self.module.symbols.intern(&text);
                self.made.lent.insert(symbol, function);
                self.made.suffixes.insert(name, (suffix, function));
                return symbol;
            }
        }
    }

    /// Gives `entity` a name that needs no binding, since nothing else can have it.
    pub(super) fn rename(&mut self, entity: Entity) {
        let is_local = matches!(entity, Entity::Variable(id) if self.module[id].storage.is_in_function());
        let name = *self.name(entity);
        *self.name(entity) = self.fresh(name, if is_local { self.function_number } else { ALL_FUNCTIONS });
    }
}
