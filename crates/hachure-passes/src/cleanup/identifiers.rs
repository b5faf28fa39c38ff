//! Hashes or shortens names, if the host asks. Whatever then collides is left to the pass that keeps names apart.

use hachure_ir::{Module, Storage, StructKind};
use hachure_source::Symbol;

use crate::Identifiers;

const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub(super) fn run(module: &mut Module, style: Identifiers) {
    if style == Identifiers::Keep {
        return;
    }
    let mut renamer = Renamer { style, short: vec![None; module.symbols.count()], count: 0 };
    for id in module.variables.ids().filter(|&id| module[id].qualifiers.built_in.is_none()).collect::<Vec<_>>() {
        let is_linked =
            matches!(module[id].storage, Storage::Input | Storage::Output | Storage::Uniform | Storage::Buffer);
        let name = module[id].name;
        module[id].name = if is_linked { renamer.hashed(module, name) } else { renamer.private(module, name) };
    }
    for id in module.functions.ids() {
        if module.entry != Some(id) {
            module[id].name = renamer.private(module, module[id].name);
        }
    }
    for id in module.structs.ids() {
        if module[id].kind != StructKind::BuiltIn {
            module[id].name = renamer.hashed(module, module[id].name);
            for at in 0..module[id].members.len() {
                module[id].members[at].name = renamer.hashed(module, module[id].members[at].name);
            }
        }
    }
}

struct Renamer {
    style: Identifiers,
    /// The short name of each symbol that has got one.
    short: Vec<Option<Symbol>>,
    count: u64,
}

impl Renamer {
    /// A name that depends on nothing but `name`, and so is the same in every stage and on every machine.
    fn hashed(&self, module: &mut Module, name: Symbol) -> Symbol {
        // FNV-1a.
        let hash = module[name]
            .bytes()
            .fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
        let length = if self.style == Identifiers::Minify { 5 } else { 10 };
        module.symbols.intern(&format!("_{}", &letters(hash | 1 << 63)[..length]))
    }

    /// The name for something that nothing outside the shader looks for.
    fn private(&mut self, module: &mut Module, name: Symbol) -> Symbol {
        if self.style == Identifiers::Hash {
            return self.hashed(module, name);
        }
        *self.short[name.index()].get_or_insert_with(|| {
            self.count += 1;
            module.symbols.intern(&letters(self.count - 1))
        })
    }
}

/// Counts `a` to `Z`, and on with `aa`, `ba`.
fn letters(number: u64) -> String {
    let base = LETTERS.len() as u64;
    let quotients = std::iter::successors(Some(number), |rest| (rest / base).checked_sub(1));
    quotients.map(|rest| char::from(LETTERS[(rest % base) as usize])).collect()
}
