//! The members that are made up: padding, and plain words for what no type can be put at its offset.

use std::{cell::LazyCell, ops::Range};

use hachure_ir::{ArraySize, Flags, Member, Module, Qualifiers, Scalar, Scalars, Type, TypeId, layout::ROW};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Fitter, alignment_of};
use crate::resources::suffixed;

impl Fitter {
    /// A member of plain words for `bytes`, named after the first and the last that it holds.
    pub(super) fn words<'a>(
        &mut self,
        module: &mut Module,
        held: impl Iterator<Item = &'a Member>,
        bytes: Range<u32>,
    ) -> Member {
        self.has_words = true;
        let held: SmallVec<[&Member; 4]> = held.collect();
        let scalars = held.iter().fold(Scalars::empty(), |scalars, member| scalars | scalars_in(module, member.ty));
        let mut present = Scalar::ALL.into_iter().filter(|&scalar| scalars.has(scalar));
        let narrowest = present.clone().min_by_key(|scalar| scalar.bits()).unwrap_or(Scalar::U32);
        let scalar = match (present.next(), present.next()) {
            (Some(only), None) if only != Scalar::Bool && (only.bits() == 32 || !self.has_rows()) => only,
            _ if narrowest.bits() < 32 && !self.has_rows() => narrowest.unsigned(),
            _ => Scalar::U32,
        };
        let (element, size) =
            if self.has_rows() { (TypeId::vector(scalar, 4), ROW) } else { (TypeId::of(scalar), scalar.bits() / 8) };
        let ty = match bytes.len() as u32 / size {
            _ if bytes.end == u32::MAX => module.types.intern(Type::Array(element, ArraySize::Runtime)),
            1 if self.has_rows() => element,
            count => module.types.array(element, count),
        };
        let mut name = held[0].name;
        if let [_, .., last] = held[..] {
            let suffix = module[last.name].to_owned();
            name = suffixed(module, name, &suffix);
        }
        let mut flags = held.iter().fold(Flags::MEMORY, |flags, member| flags & member.qualifiers.flags);
        flags.set(Flags::GENERATED, held.len() > 1);
        let qualifiers = Qualifiers { flags, ..Qualifiers::default() };
        Member { qualifiers, comments: held[0].comments, ..Member::new(name, ty, held[0].span) }
    }

    /// Adds padding from the start of `gap` on, until what `lands` makes of the cursor is its end.
    pub(super) fn pad(
        &self,
        module: &mut Module,
        members: &mut Vec<Member>,
        like: &Member,
        gap: Range<u32>,
        lands: impl Fn(u32) -> u32,
    ) {
        let mut cursor = gap.start;
        while lands(cursor) < gap.end {
            let left = gap.end - cursor;
            let (element, size, count) = match alignment_of(cursor).min(1 << left.ilog2()) {
                1 => (TypeId::of(Scalar::U8), 1, 1),
                2 => (TypeId::of(Scalar::U16), 2, 1),
                _ if !self.has_rows() => (TypeId::FLOAT, 4, left / 4),
                4 => (TypeId::FLOAT, 4, 1),
                8 => (TypeId::VEC2, 8, 1),
                _ => (TypeId::VEC4, ROW, left / ROW),
            };
            let ty = if count == 1 { element } else { module.types.array(element, count) };
            let name = suffixed(module, like.name, &format!("pad{cursor}"));
            let qualifiers =
                Qualifiers { flags: like.qualifiers.flags & Flags::MEMORY | Flags::GENERATED, ..Qualifiers::default() };
            members.push(Member { qualifiers, ..Member::new(name, ty, like.span) });
            cursor += size * count;
        }
    }
}

/// Renames the members that were made up, where the source has their names already.
pub(super) fn avoid_names(module: &mut Module, members: &mut [Member], originals: &[Member]) {
    let taken = LazyCell::new(|| originals.iter().map(|original| original.name).collect::<FxHashSet<_>>());
    for member in members.iter_mut().filter(|member| member.qualifiers.flags.contains(Flags::GENERATED)) {
        while taken.contains(&member.name) {
            member.name = suffixed(module, member.name, "1");
        }
    }
}

fn scalars_in(module: &Module, ty: TypeId) -> Scalars {
    match module.types.innermost_type(ty) {
        Type::Numeric(scalar, _) => Scalars::of(&[scalar]),
        Type::Struct(id) => {
            module[id].members.iter().fold(Scalars::empty(), |all, member| all | scalars_in(module, member.ty))
        }
        _ => Scalars::of(&[Scalar::U64]),
    }
}
