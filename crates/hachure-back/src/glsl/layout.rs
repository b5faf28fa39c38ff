//! `layout(…)`, and the qualifiers that follow it.

use hachure_ir::{Flags, Interpolation, Qualifiers, Scalars, Stage, Storage, Type, TypeId};

use super::{Glsl, features::*};

/// A `layout(…)` that is being written. Nothing is written if it stays empty.
pub(super) struct Layout<'p, 'm> {
    pub printer: &'p mut Glsl<'m>,
    is_open: bool,
}

impl Layout<'_, '_> {
    pub fn word(&mut self, word: &str) {
        let separator = if std::mem::replace(&mut self.is_open, true) { ", " } else { "layout(" };
        self.printer.out.extend([separator, word]);
    }

    #[inline]
    pub fn value(&mut self, name: &str, value: Option<impl Into<u32>>) {
        if let Some(value) = value {
            self.word(name);
            self.printer.push(" = ");
            self.printer.number(value.into());
        }
    }

    /// Like [`Self::value`], for a qualifier that needs `feature`.
    #[inline]
    pub fn required(&mut self, feature: &Feature, name: &str, value: Option<impl Into<u32>>) {
        if value.is_some() {
            self.printer.require(feature);
            self.value(name, value);
        }
    }

    /// The qualifiers of transform feedback, as far as they say more than those of the block around.
    pub fn feedback(&mut self, qualifiers: &Qualifiers, block: &Qualifiers) {
        self.required(STREAM, "stream", qualifiers.stream.filter(|&it| it != block.stream.unwrap_or(0)));
        let buffer = qualifiers.xfb_buffer.filter(|&it| it != block.xfb_buffer.unwrap_or(0));
        self.required(ENHANCED_LAYOUT, "xfb_buffer", buffer);
        self.required(ENHANCED_LAYOUT, "xfb_offset", qualifiers.xfb_offset);
    }
}

impl<'m> Glsl<'m> {
    /// Writes a `layout(…)` with what `fill` puts in it, and a space. Returns whether there was anything.
    #[inline]
    pub(super) fn layout(&mut self, fill: impl FnOnce(&mut Layout<'_, 'm>)) -> bool {
        let mut layout = Layout { printer: self, is_open: false };
        fill(&mut layout);
        let is_open = layout.is_open;
        if is_open {
            self.push(") ");
        }
        is_open
    }

    /// Whether variables in `storage` pass between two programmable stages.
    pub(super) fn is_varying(&self, storage: Storage) -> bool {
        match storage {
            Storage::Input => self.module.stage != Stage::Vertex,
            Storage::Output => self.module.stage != Stage::Fragment,
            _ => false,
        }
    }

    /// Whether a variable in `storage` can state its location. Where it can't, OpenGL goes by its name.
    pub(super) fn has_locations(&self, storage: Storage) -> bool {
        match storage {
            _ if self.is_varying(storage) => self.at_least(410, 310),
            Storage::Input | Storage::Output => self.at_least(330, 300),
            Storage::Uniform => self.at_least(430, 310) && !self.is_vulkan(),
            _ => true,
        }
    }

    /// Writes how an input or output is computed and interpolated, in the order that the oldest versions insist on.
    pub(super) fn interpolation(&mut self, qualifiers: &Qualifiers, flags: Flags, ty: TypeId, storage: Storage) {
        if flags.contains(Flags::PRECISE) {
            self.qualifier(PRECISE, "precise ");
        }
        // Later versions match stages whatever the input says, and some forbid it to say anything.
        if flags.contains(Flags::INVARIANT) && (storage == Storage::Output || !self.at_least(420, 300)) {
            self.qualifier(INVARIANT, "invariant ");
        }
        if !self.is_varying(storage) {
            return;
        }
        match qualifiers.interpolation {
            Some(Interpolation::PerVertex) => self.qualifier(PER_VERTEX, "pervertexEXT "),
            Some(Interpolation::Flat) => self.qualifier(FLAT, "flat "),
            _ if self.must_be_flat(ty, storage) && !qualifiers.flags.contains(Flags::PATCH) => {
                self.qualifier(FLAT, "flat ")
            }
            Some(Interpolation::NoPerspective) => self.qualifier(NO_PERSPECTIVE, "noperspective "),
            Some(Interpolation::Smooth) if self.at_least(130, 300) => self.push("smooth "),
            Some(Interpolation::Smooth) | None => {}
        }
        if flags.contains(Flags::SAMPLE) {
            self.qualifier(SAMPLE, "sample ");
        } else if flags.contains(Flags::CENTROID) {
            self.qualifier(CENTROID, "centroid ");
        }
        if flags.contains(Flags::PATCH) {
            self.push("patch ");
        }
        if flags.contains(Flags::PER_PRIMITIVE) {
            self.qualifier(MESH, "perprimitiveEXT ");
        }
    }

    /// Integers and doubles reach a fragment shader only flat, and before GLSL 430 the other stages must say so too.
    fn must_be_flat(&self, ty: TypeId, storage: Storage) -> bool {
        let is_stepwise = |ty| matches!(ty, Type::Numeric(it, _) if Scalars::INTEGERS.has(it) || it.bits() == 64);
        (storage == Storage::Input && self.module.stage == Stage::Fragment || !self.at_least(430, u16::MAX))
            && self.module.type_contains(ty, &is_stepwise)
    }

    #[inline]
    pub(super) fn memory_qualifiers(&mut self, flags: Flags) {
        const WORDS: [(Flags, &str); 5] = [
            (Flags::COHERENT, "coherent "),
            (Flags::VOLATILE, "volatile "),
            (Flags::RESTRICT, "restrict "),
            (Flags::READ_ONLY, "readonly "),
            (Flags::WRITE_ONLY, "writeonly "),
        ];
        if flags.intersects(Flags::MEMORY) {
            self.require(MEMORY_QUALIFIER);
            self.out.extend(WORDS.iter().filter(|(flag, _)| flags.contains(*flag)).map(|&(_, word)| word));
        }
    }

    pub(super) fn qualifier(&mut self, feature: &Feature, word: &str) {
        self.require(feature);
        self.push(word);
    }
}
