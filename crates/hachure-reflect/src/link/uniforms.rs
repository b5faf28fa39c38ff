//! The uniforms, blocks and resources that two stages share.

use std::{fmt::Display, hash::Hash};

use hachure_source::Severity;
use rustc_hash::FxHashMap;

use super::{
    Difference, Report, Side, error_if,
    types::{Likeness, first_difference, members_difference, no_details},
};
use crate::{
    Binding, Block, BlockKind, Declaration, Language, Placement, Reflection, Uniform, Variable, Vectors, brackets,
    json::Word,
};

/// What makes declarations in two stages one thing for the host.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Name(&'a str),
    Register(&'a str, Option<u32>, u32),
    Descriptor(u32, u32),
    PushConstants,
}

pub(super) fn check(earlier: &Reflection, later: &Reflection, report: &mut Report<'_>) {
    let sides = |here: &Declaration, there: &Declaration| (Side::of(later, here), Side::of(earlier, there));
    let is_opengl = earlier.language.is_opengl() && later.language.is_opengl();
    let by_descriptor = [earlier, later].iter().all(|it| !it.language.is_opengl())
        && [earlier, later].iter().any(|it| it.language == Language::Vulkan);
    let identity = |declaration, binding| match descriptor(binding) {
        Some((set, binding)) if by_descriptor => Identity::Descriptor(set, binding),
        _ => identify(declaration, binding),
    };

    for (here, there) in shared(&later.uniforms, &earlier.uniforms, |it| it.name()) {
        let is_lenient = matches!(later.language, Language::OpenGl(version) if version.number == 100)
            && !(here.declaration.used && there.declaration.used);
        check_uniform((here, there), error_if(!is_lenient), sides(&here.declaration, &there.declaration), report);
    }
    for (here, there) in shared(&later.resources, &earlier.resources, |it| identity(&it.declaration, it.detail.binding))
    {
        let (name, sides) = (here.name(), sides(&here.declaration, &there.declaration));
        let (this, that) = (&here.detail, &there.detail);
        let shape = |it: &crate::Resource| it.texture.map(|it| (it.dimension, it.arrayed, it.multisampled, it.texel));
        // OpenGL's resources are uniforms too, and their types have been compared as such.
        if !is_opengl && shape(this).zip(shape(that)).is_some_and(|(a, b)| a != b) {
            let difference = Difference::between(name, &here.ty, &there.ty, |ty| format!("is `{ty}`"));
            report.mismatch(error_if(here.declaration.used && there.declaration.used), sides, difference);
        }
        report.mismatch(error_if(is_opengl), sides, binding_difference(name, this.binding, that.binding));
        report.mismatch(Severity::Error, sides, stated_difference(name, "offset", this.offset, that.offset));
    }
    let block_identity = |block| {
        let &Block { kind, ref declaration, binding, .. } = block;
        if kind == BlockKind::PushConstant { Identity::PushConstants } else { identity(declaration, binding) }
    };
    for (here, there) in shared(&later.blocks, &earlier.blocks, block_identity) {
        let (name, sides) = (&here.declaration.name, sides(&here.declaration, &there.declaration));
        let spell = |kind| format!("is a {} block", if kind == BlockKind::Storage { "storage" } else { "uniform" });
        match Difference::between(name, here.kind, there.kind, spell) {
            // OpenGL keeps the names of uniform and storage blocks apart.
            Some(_) if is_opengl => continue,
            Some(difference) => report.mismatch(Severity::Error, sides, Some(difference)),
            None if is_opengl => check_opengl_block((here, there), sides, report),
            None => check_block_bytes((here, there), sides, report),
        }
        report.mismatch(error_if(is_opengl), sides, binding_difference(name, here.binding, there.binding));
    }
    for (here, there) in shared(&later.specialization_constants, &earlier.specialization_constants, |it| it.name()) {
        let difference =
            Difference::between(here.name(), here.detail.id, there.detail.id, |id| format!("has the id {id}"));
        report.mismatch(Severity::Warning, sides(&here.declaration, &there.declaration), difference);
    }
    if by_descriptor {
        check_descriptor_kinds(later, earlier, report);
        check_descriptor_kinds(earlier, later, report);
    }
}

/// The set and binding, where those are a descriptor's.
fn descriptor(binding: Binding) -> Option<(u32, u32)> {
    binding.set.zip(binding.binding).filter(|_| binding.register.is_none())
}

fn identify(declaration: &Declaration, binding: Binding) -> Identity<'_> {
    match binding {
        // Direct3D 11 gives each stage registers of its own.
        Binding { set, binding: Some(binding), register: Some(_) } => {
            Identity::Register(&declaration.name, set, binding)
        }
        _ => Identity::Name(&declaration.name),
    }
}

/// Each of `these` with the one of `those` that has the same `key`.
fn shared<'a, T, K: Eq + Hash>(these: &'a [T], those: &'a [T], key: impl Fn(&'a T) -> K) -> Vec<(&'a T, &'a T)> {
    let by_key: FxHashMap<_, _> = those.iter().map(|it| (key(it), it)).collect();
    these.iter().filter_map(|it| Some((it, *by_key.get(&key(it))?))).collect()
}

/// The difference between two numbers that are both stated.
fn stated_difference<T: PartialEq + Display>(
    name: &str,
    what: &str,
    here: Option<T>,
    there: Option<T>,
) -> Option<Difference> {
    Difference::between(name, here?, there?, |value| format!("has the {what} {value}"))
}

fn binding_difference(name: &str, here: Binding, there: Binding) -> Option<Difference> {
    let numbers = |it: Binding| Some((it.set.unwrap_or(0), it.binding?));
    (numbers(here)? != numbers(there)?).then(|| Difference::between(name, here, there, |it| format!("has {it}")))?
}

fn precision_difference<D>(path: &str, here: &Variable<D>, there: &Variable<D>) -> Option<Difference> {
    Difference::between(path, here.precision?, there.precision?, |it| format!("is `{}`", it.word()))
}

fn check_uniform(
    pair @ (here, there): (&Variable<Uniform>, &Variable<Uniform>),
    precision_severity: Severity,
    sides: (Side, Side),
    report: &mut Report<'_>,
) {
    let name = here.name();
    if let Some(difference) = first_difference(name, pair, Likeness::Names, &no_details) {
        return report.mismatch(Severity::Error, sides, Some(difference));
    }
    report.mismatch(precision_severity, sides, first_difference(name, pair, Likeness::Names, &precision_difference));
    let locations = stated_difference(name, "location", here.detail.location, there.detail.location);
    report.mismatch(Severity::Error, sides, locations);
    report.mismatch(
        Severity::Error,
        sides,
        stated_difference(name, "default", here.default.as_ref(), there.default.as_ref()),
    );
}

fn placement_difference(path: &str, here: &Variable<Placement>, there: &Variable<Placement>) -> Option<Difference> {
    let (this, that) = (&here.detail, &there.detail);
    let order = |it: &Variable<Placement>| Some(format!("`{}`", it.detail.matrix_order?.word()));
    stated_difference(path, "offset", Some(this.offset), Some(that.offset))
        .or_else(|| stated_difference(path, "array stride", this.array_stride, that.array_stride))
        .or_else(|| stated_difference(path, "order", order(here), order(there)))
        .or_else(|| stated_difference(path, "matrix stride", this.matrix_stride, that.matrix_stride))
}

/// OpenGL wants the very same declaration of a block in each stage.
pub(super) fn opengl_difference(here: &Block, there: &Block) -> Option<Difference> {
    let name = &here.declaration.name;
    let spell = |lengths: &Vec<_>| {
        if lengths.is_empty() { "is no array".into() } else { format!("is `{}`", brackets(lengths)) }
    };
    members_difference(name, (&here.members, &there.members), Likeness::Names, &placement_difference)
        .or_else(|| Difference::between(name, &here.array, &there.array, spell))
        .or_else(|| Difference::between(name, here.layout, there.layout, |it| format!("is `{}`", it.word())))
}

fn check_opengl_block((here, there): (&Block, &Block), sides: (Side, Side), report: &mut Report<'_>) {
    if let Some(difference) = opengl_difference(here, there) {
        return report.mismatch(Severity::Error, sides, Some(difference));
    }
    let (name, members) = (&here.declaration.name, (&here.members[..], &there.members[..]));
    report.mismatch(
        Severity::Warning,
        sides,
        members_difference(name, members, Likeness::Names, &precision_difference),
    );
}

/// Elsewhere a stage may declare only the members that it needs, but they must be the same bytes.
fn check_block_bytes((here, there): (&Block, &Block), sides: (Side, Side), report: &mut Report<'_>) {
    // Direct3D gives each stage a `$Globals` of its own.
    let is_one_buffer = here.declaration.id.is_some() || there.declaration.id.is_some();
    let path = |member: &Variable<Placement>| format!("{}.{}", here.declaration.name, member.name());
    for pair @ (member, _) in shared(&here.members, &there.members, |it| it.name()) {
        let difference = match is_one_buffer {
            true => first_difference(&path(member), pair, Likeness::Shape, &placement_difference),
            false => first_difference(member.name(), pair, Likeness::Shape, &no_details),
        };
        report.mismatch(Severity::Error, sides, difference);
    }
    for (member, other) in shared(&here.members, &there.members, |it| it.detail.offset) {
        let bytes = |it: &Variable<Placement>| it.vectors().map(|Vectors { scalar, count, .. }| (scalar, count));
        if is_one_buffer && member.name() != other.name() && bytes(member) != bytes(other) {
            let spell =
                |it: &Variable<Placement>| format!("has `{} {}` at offset {}", it.ty, it.name(), it.detail.offset);
            let spans = Some((member.declaration.span, other.declaration.span));
            let difference = Difference::between(&here.declaration.name, member, other, spell);
            report.mismatch(Severity::Warning, sides, difference.map(|it| Difference { spans, ..it }));
        }
    }
}

/// Checks that no block in use by `first` has the descriptor of a resource in use by `second`.
fn check_descriptor_kinds(first: &Reflection, second: &Reflection, report: &mut Report<'_>) {
    let resources = second.resources.iter().filter(|it| it.declaration.used);
    let resources: FxHashMap<_, _> = resources.filter_map(|it| Some((descriptor(it.detail.binding)?, it))).collect();
    for block in first.blocks.iter().filter(|it| it.declaration.used) {
        if let Some(resource) = descriptor(block.binding).and_then(|it| resources.get(&it)) {
            let (here, there) =
                (format!("is the block `{}`", block.declaration.name), format!("is `{}`", resource.name()));
            let difference = Difference { subject: block.binding.to_string(), here, there, spans: None };
            let sides = (Side::of(first, &block.declaration), Side::of(second, &resource.declaration));
            report.mismatch(Severity::Error, sides, Some(difference));
        }
    }
}
