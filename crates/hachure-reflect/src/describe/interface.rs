//! Inputs, outputs and transform feedback.

use std::collections::BTreeMap;

use hachure_ir::{
    Flags, Packing, Qualifiers, Scalar, Stage, Type,
    layout::{Rules, align_up},
};

use super::{
    Describer, Subject,
    uses::{Root, Use},
};
use crate::{Builtin, Capture, Class, Declaration, Direction, FeedbackBuffer, Language, Reflection, Variable, Varying};

/// Transform feedback packs components tightly, and aligns whatever holds a `double` to 8 bytes.
const FEEDBACK: Rules = Rules::new(Packing::Structured);

impl<'a> Describer<'a> {
    /// Lists the inputs and outputs that lowering for HLSL has made parameters and results of.
    pub(super) fn add_entry_signature(&self, out: &mut Reflection) {
        let module = self.module;
        for function in module.entry.into_iter().chain(module.modes.patch_function).map(|id| &module[id]) {
            for &id in &function.parameters {
                let (parameter, used) = (&module[id], self.uses.of(Root::Variable(id)));
                let declaration = self.declaration(parameter.name, parameter.source_name, parameter.span, used);
                let subject =
                    Subject { declaration, ty: parameter.ty, qualifiers: parameter.qualifiers, default: None, used };
                let direction = if parameter.is_copied_out() { Direction::Output } else { Direction::Input };
                self.add_signature(subject, direction, out);
            }
            let used = &Use::Whole;
            let declaration = self.declaration(function.name, function.name, function.span, used);
            let (ty, qualifiers) = (function.result, function.result_qualifiers);
            self.add_signature(Subject { declaration, ty, qualifiers, default: None, used }, Direction::Output, out);
        }
    }

    fn add_signature(&self, mut subject: Subject<'a>, direction: Direction, out: &mut Reflection) {
        let Qualifiers { semantic, built_in, location, .. } = subject.qualifiers;
        if semantic.is_some() || built_in.is_some() || location.is_some() {
            return self.add_varying(subject, direction, out);
        }
        let types = &self.module.types;
        let is_arrayed = match types.get(subject.ty) {
            Type::Native { element: Some(element), count, .. } => {
                subject.ty = element;
                count.is_some()
            }
            other => matches!(other, Type::Array(..)),
        };
        for mut member in self.members(subject.ty, subject.used) {
            // The member itself has no dimension for the vertices.
            member.qualifiers.flags.remove(Flags::ARRAYED);
            let firsts = (out.inputs.len(), out.outputs.len());
            self.add_signature(member, direction, out);
            for varying in out.inputs[firsts.0..].iter_mut().chain(&mut out.outputs[firsts.1..]) {
                varying.detail.arrayed |= is_arrayed;
            }
        }
    }

    pub(super) fn add_varying(&self, mut subject: Subject<'a>, direction: Direction, out: &mut Reflection) {
        let module = self.module;
        if subject.qualifiers.flags.contains(Flags::ARRAYED) {
            subject.ty = module.types.as_array(subject.ty).map_or(subject.ty, |(element, _)| element);
        }
        subject.default = None;
        if let Some(builtin) = subject.qualifiers.built_in {
            let invariant = subject.qualifiers.flags.contains(Flags::INVARIANT);
            let detail = Builtin { builtin, direction, invariant, capture: self.capture(&subject) };
            if self.language == Language::Hlsl && !builtin.hlsl_name().is_empty() {
                (subject.declaration.name, subject.declaration.source_name) = (builtin.hlsl_name().to_owned(), None);
            }
            return out.builtins.push(self.variable(subject, detail, Vec::new()));
        }
        let is_attribute = self.language.is_opengl() && (module.stage, direction) == (Stage::Vertex, Direction::Input);
        let varying = self.varying(subject, is_attribute);
        match direction {
            Direction::Input => out.inputs.push(varying),
            Direction::Output => out.outputs.push(varying),
        }
    }

    fn varying(&self, subject: Subject<'a>, is_attribute: bool) -> Variable<Varying> {
        let (module, ty) = (self.module, subject.ty);
        let Qualifiers { flags, location, xfb_buffer, xfb_offset, .. } = subject.qualifiers;
        let (mut next_location, mut next_offset) = (location, xfb_offset);
        let members = self.members(ty, subject.used).map(|mut member| {
            let own = &mut member.qualifiers;
            let layout = module.layout(member.ty, FEEDBACK);
            own.location = own.location.or(next_location);
            own.xfb_buffer = own.xfb_buffer.or(xfb_buffer);
            own.xfb_offset = own.xfb_offset.or(next_offset.map(|offset| align_up(offset, layout.alignment)));
            next_location = own.location.map(|first| first.saturating_add(module.slots(member.ty)));
            next_offset = xfb_offset.and(own.xfb_offset).map(|offset| offset.saturating_add(layout.size));
            self.varying(member, is_attribute)
        });
        let members: Vec<_> = members.collect();
        let qualifiers = subject.qualifiers;
        let detail = Varying {
            location: location.or_else(|| members.first()?.detail.location),
            component: qualifiers.component,
            index: qualifiers.index,
            semantic: qualifiers.semantic.map(|it| format!("{}{}", &module[it.name], it.index.unwrap_or(0))),
            interpolation: qualifiers.interpolation,
            centroid: flags.contains(Flags::CENTROID),
            sample: flags.contains(Flags::SAMPLE),
            patch: flags.contains(Flags::PATCH),
            per_primitive: flags.contains(Flags::PER_PRIMITIVE),
            invariant: flags.contains(Flags::INVARIANT),
            arrayed: flags.contains(Flags::ARRAYED),
            stream: qualifiers.stream,
            capture: self.capture(&subject),
            slots: if is_attribute { module.attribute_slots(ty) } else { module.slots(ty) },
            varyings: module.varyings(ty),
            locations: module.uniform_locations(ty),
        };
        self.variable(subject, detail, members)
    }

    fn capture(&self, subject: &Subject<'_>) -> Option<Capture> {
        let xfb_offset = subject.qualifiers.xfb_offset?;
        let xfb_size = self.module.layout(subject.ty, FEEDBACK).size;
        Some(Capture { xfb_buffer: subject.qualifiers.xfb_buffer.unwrap_or(0), xfb_offset, xfb_size })
    }
}

/// One output that transform feedback captures.
pub(crate) struct Captured<'a> {
    pub declaration: &'a Declaration,
    pub capture: Capture,
    /// What the stride of its buffer must be a multiple of.
    pub alignment: u32,
}

impl Reflection {
    /// The captured outputs. Each element of an array of blocks goes to the buffer after that of the one before.
    pub(crate) fn captured(&self) -> Vec<Captured<'_>> {
        fn alignment<D>(variable: &Variable<D>) -> u32 {
            let own = variable.ty.class.scalar().map_or(0, Scalar::bits) / 8;
            variable.members.iter().map(alignment).fold(own.max(4), u32::max)
        }
        fn entry<D>(variable: &Variable<D>, capture: Option<Capture>) -> Option<Captured<'_>> {
            Some(Captured { declaration: &variable.declaration, capture: capture?, alignment: alignment(variable) })
        }
        let mut list: Vec<_> = self.builtins.iter().filter_map(|it| entry(it, it.detail.capture)).collect();
        for output in &self.outputs {
            if output.ty.class != Class::Block {
                list.extend(entry(output, output.detail.capture));
                continue;
            }
            for element in 0..output.ty.elements().map_or(1, |count| count.try_into().unwrap_or(u8::MAX)) {
                let shift = |it: Capture| Capture { xfb_buffer: it.xfb_buffer.saturating_add(element), ..it };
                list.extend(output.members.iter().filter_map(|it| entry(it, it.detail.capture.map(shift))));
            }
        }
        list
    }
}

/// The buffers that capture something or that have one of the `stated` strides.
pub(super) fn feedback_buffers(reflection: &Reflection, stated: &[(u8, u32)]) -> Vec<FeedbackBuffer> {
    let mut needs = BTreeMap::<u8, (u32, u32)>::new();
    for Captured { capture, alignment, .. } in reflection.captured() {
        let (end, unit) = needs.entry(capture.xfb_buffer).or_default();
        (*end, *unit) = ((*end).max(capture.xfb_offset.saturating_add(capture.xfb_size)), (*unit).max(alignment));
    }
    let needed = needs.into_iter().map(|(buffer, (end, unit))| (buffer, align_up(end, unit)));
    let strides: BTreeMap<_, _> = needed.chain(stated.iter().copied()).collect();
    strides.into_iter().map(|(buffer, stride)| FeedbackBuffer { buffer, stride }).collect()
}
