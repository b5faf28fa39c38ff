//! Pairing one stage's inputs with the outputs of the stage before.

use std::collections::BTreeMap;

use hachure_ir::{Interpolation, Stage};
use hachure_source::{Diagnostic, Severity};

use super::{
    Difference, Report, Side, error_if,
    types::{Likeness, first_difference, no_details},
};
use crate::{Class, Language, Reflection, Variable, Varying};

type Port = Variable<Varying>;

/// What an input and an output can have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Semantic(String),
    /// Whether it is per patch, its location and its component.
    Place(bool, u32, u8),
    Name(&'a str),
}

fn semantic(port: &Port) -> Option<Key<'static>> {
    Some(Key::Semantic(port.detail.semantic.as_ref()?.to_ascii_uppercase()))
}

fn place(port: &Port, location: Option<u32>) -> Option<Key<'static>> {
    Some(Key::Place(port.detail.patch, location?, port.detail.component.unwrap_or(0)))
}

/// The name that OpenGL matches `port` by.
pub(super) fn link_name(port: &Port) -> &str {
    if port.ty.class == Class::Block { &port.ty.name } else { port.name() }
}

/// Each of `ports` with its location. HLSL's are numbered in order where they state none, as DXC does.
fn located(ports: &[Port], language: Language) -> impl Iterator<Item = (&Port, Option<u32>)> {
    ports.iter().scan(0u32, move |next, port| {
        let location = port.detail.location.or((language == Language::Hlsl).then_some(*next));
        *next = location.unwrap_or(0).saturating_add(port.detail.slots);
        Some((port, location))
    })
}

/// Each input of `consumer` with the output that it reads. A block that meets no block is paired member by member.
pub(super) fn pairs<'a>(producer: &'a Reflection, consumer: &'a Reflection) -> Vec<(&'a Port, Option<&'a Port>)> {
    let mut outputs = BTreeMap::new();
    let mut members = BTreeMap::new();
    for (output, location) in located(&producer.outputs, producer.language) {
        let keys = [semantic(output), place(output, location), Some(Key::Name(link_name(output)))];
        outputs.extend(keys.into_iter().flatten().map(|key| (key, output)));
        let parts = if output.ty.class == Class::Block { &output.members[..] } else { std::slice::from_ref(output) };
        members.extend(parts.iter().filter_map(|it| Some((place(it, it.detail.location)?, it))));
    }
    let languages = [producer.language, consumer.language];
    let is_opengl = languages.iter().all(|it| it.is_opengl());
    let mut pairs = Vec::new();
    for (input, location) in located(&consumer.inputs, consumer.language) {
        let find = |key: Option<Key<'a>>| outputs.get(&key?).copied();
        let (by_name, by_place) = (find(Some(Key::Name(link_name(input)))), find(place(input, location)));
        let is_stated = |port: &Port| port.detail.location.is_some();
        let output = match languages {
            [Language::Hlsl, Language::Hlsl] if input.detail.semantic.is_some() => find(semantic(input)),
            _ if languages.contains(&Language::Hlsl) && languages.iter().any(|it| it.is_opengl()) => {
                by_name.or(by_place)
            }
            _ => by_place.or(by_name.filter(|output| !is_stated(output) || !is_stated(input))),
        };
        let by_member = |part: &'a Port| place(part, part.detail.location).and_then(|key| members.get(&key).copied());
        let is_same_block = |it: &Port| it.ty.class == Class::Block && it.members.len() == input.members.len();
        if is_opengl || !is_stated(input) {
            pairs.push((input, output));
        } else if input.ty.class != Class::Block {
            let whole = output.filter(|it| it.ty.class != Class::Block || input.ty.class == Class::Struct);
            pairs.push((input, whole.or_else(|| by_member(input))));
        } else if output.is_some_and(is_same_block) {
            pairs.push((input, output));
        } else {
            pairs.extend(input.members.iter().map(|member| (member, by_member(member))));
        }
    }
    pairs
}

/// Whether `input` reads only the first components of the vector `output`.
pub(super) fn is_narrower(input: &Port, output: &Port) -> bool {
    let (Class::Vector { scalar, components: read }, Class::Vector { scalar: other, components: written }) =
        (input.ty.class, output.ty.class)
    else {
        return false;
    };
    scalar == other && read < written && input.ty.array.is_empty() && output.ty.array.is_empty()
}

pub(super) fn check(producer: &Reflection, consumer: &Reflection, report: &mut Report<'_>) {
    let writer = producer.stage.description();
    for (input, output) in pairs(producer, consumer) {
        let (name, span) = (link_name(input), input.declaration.span);
        let Some(output) = output else {
            let missing = Diagnostic::error(span, format!("the {writer} shader has no output for the input `{name}`"));
            let missing = match (&input.detail.semantic, input.detail.location) {
                (Some(semantic), _) => missing.with_note(format!("its semantic is `{semantic}`")),
                (None, Some(location)) => missing.with_note(format!("its location is {location}")),
                (None, None) => missing.with_suggestion(name, producer.outputs.iter().take(256).map(link_name)),
            };
            let missing = missing.with_label(producer.span, format!("the {writer} shader is here"));
            report.add(Box::new(Diagnostic { severity: error_if(input.declaration.used), ..*missing }));
            continue;
        };
        if input.declaration.used && !output.declaration.used {
            let warning = Diagnostic::warning(span, format!("the {writer} shader never writes `{name}`"));
            report.add(warning.with_label(output.declaration.span, "it is declared here"));
        }
        check_pair((consumer, input), (producer, output), report);
    }
    if let (Stage::TessControl, Some(written), Some(read)) =
        (producer.stage, producer.execution.input_primitive, consumer.execution.input_primitive)
    {
        let sides =
            (Side { stage: consumer.stage, span: consumer.span }, Side { stage: producer.stage, span: producer.span });
        let spell = |it: hachure_ir::Primitive| format!("tessellates {}", it.word());
        report.mismatch(Severity::Error, sides, Difference::between(&consumer.entry, read, written, spell));
    }
}

fn check_pair(
    (consumer, input): (&Reflection, &Port),
    (producer, output): (&Reflection, &Port),
    report: &mut Report<'_>,
) {
    let sides = (Side::of(consumer, &input.declaration), Side::of(producer, &output.declaration));
    let version = match (consumer.language, producer.language) {
        (Language::OpenGl(version), Language::OpenGl(_)) => Some(version),
        _ => None,
    };
    let likeness = match version {
        Some(_) if input.detail.location.is_none() || input.ty.class == Class::Block => Likeness::Names,
        _ if (consumer.language == Language::Hlsl) != (producer.language == Language::Hlsl) => {
            Likeness::TransposedShape
        }
        _ => Likeness::Shape,
    };
    let name = link_name(input);
    if let Some(difference) = first_difference(name, (input, output), likeness, &no_details) {
        // Direct3D lets an input be the narrower, and so does Vulkan with `maintenance4`.
        let is_allowed = version.is_none() && is_narrower(input, output);
        if !is_allowed || consumer.language != Language::Hlsl {
            report.mismatch(error_if(!is_allowed), sides, Some(difference));
        }
        return;
    }
    let mut compare = |severity, qualifier: fn(&Varying) -> &'static str| {
        let differ = |path: &str, here: &Port, there: &Port| {
            Difference::between(path, qualifier(&here.detail), qualifier(&there.detail), |it| format!("is {it}"))
        };
        report.mismatch(severity, sides, first_difference(name, (input, output), likeness, &differ));
    };
    compare(Severity::Error, |it| if it.patch { "per patch" } else { "not per patch" });
    compare(Severity::Error, |it| if it.per_primitive { "per primitive" } else { "not per primitive" });
    // Elsewhere the fragment shader alone decides how a value is interpolated.
    let Some(version) = version else { return };
    compare(error_if(!version.at_least(440, u16::MAX)), |it| match it.interpolation {
        Some(Interpolation::Flat) => "`flat`",
        Some(Interpolation::NoPerspective) => "`noperspective`",
        None | Some(Interpolation::Smooth | Interpolation::PerVertex) => "`smooth`",
    });
    if !version.at_least(430, 310) {
        compare(Severity::Warning, |it| match (it.centroid, it.sample) {
            (true, _) => "`centroid`",
            (_, true) => "`sample`",
            _ => "neither `centroid` nor `sample`",
        });
    }
    if !version.at_least(420, 300) {
        compare(Severity::Error, |it| if it.invariant { "`invariant`" } else { "not `invariant`" });
    }
}

/// Checks that the outputs which `stage` captures neither overlap nor run past their buffers' strides.
pub(super) fn check_feedback(stage: &Reflection, report: &mut Report<'_>) {
    let mut captured = stage.captured();
    captured.sort_by_key(|it| (it.capture.xfb_buffer, it.capture.xfb_offset));
    for buffer in &stage.transform_feedback {
        let (number, stride) = (buffer.buffer, buffer.stride);
        let mut furthest: Option<(u32, &crate::Declaration)> = None;
        for output in captured.iter().filter(|it| it.capture.xfb_buffer == number) {
            let (name, span) = (&output.declaration.name, output.declaration.span);
            let end = output.capture.xfb_offset.saturating_add(output.capture.xfb_size);
            if let Some((other_end, other)) = furthest.filter(|&(end, _)| end > output.capture.xfb_offset) {
                let message = format!("`{name}` overlaps `{}` in transform-feedback buffer {number}", other.name);
                report.add(Diagnostic::error(span, message).with_label(other.span, format!("ends at {other_end}")));
            }
            if end > stride {
                let message =
                    format!("`{name}` ends at {end}, past the stride {stride} of its transform-feedback buffer");
                report.add(Diagnostic::error(span, message));
            }
            furthest = furthest.filter(|&(other_end, _)| other_end >= end).or(Some((end, output.declaration)));
        }
    }
}
