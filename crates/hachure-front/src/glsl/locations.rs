//! Overlaps among locations and among transform-feedback offsets.

use std::ops::Range;

use hachure_ir::{Flags, Interpolation, Packing, Qualifiers, Scalar, Stage, Storage, Type, TypeId, layout::Rules};
use hachure_source::{Diagnostic, Result, Span, bail};
use smallvec::SmallVec;

use super::parser::Parser;

/// Something that takes up part of a numbered space.
struct Claim {
    /// Claims of different spaces never clash.
    space: (Storage, u8),
    range: Range<u32>,
    /// One bit for each component that it takes at each location.
    components: u8,
    /// What claims that share a location must agree on.
    kind: Option<(Scalar, Interpolation, Flags)>,
    span: Span,
}

impl Parser<'_> {
    /// Checks that no two inputs, outputs or uniforms claim one location.
    pub fn check_locations(&self) -> Result<()> {
        let mut claims = SmallVec::<[Claim; 16]>::new();
        for id in self.module.globals() {
            let variable = &self.module[id];
            let storage = variable.storage;
            let is_attribute = storage == Storage::Input && self.stage() == Stage::Vertex && !self.is_vulkan();
            let members = self.module.members(self.module.types.innermost(variable.ty));
            // Desktop OpenGL lets attributes alias, so long as no run of the shader reads both.
            if is_attribute && !self.is_es() || variable.qualifiers.location.is_none() && members.is_empty() {
                continue;
            }
            let mut claim = |ty: TypeId, qualifiers: &Qualifiers, location: u32, span| {
                let part = self.module.types.innermost(ty);
                let count = match storage {
                    Storage::Input | Storage::Output => self.module.slots(ty),
                    Storage::Uniform => self.module.uniform_locations(ty),
                    _ => 1,
                };
                let width = part
                    .scalar()
                    .filter(|_| !part.is_matrix() && storage != Storage::Uniform)
                    .map_or(4, |it| part.rows() * (1 + u8::from(it.bits() == 64)));
                let is_subroutine = matches!(self.module.types.get(part), Type::Subroutine(_));
                let storage = match storage {
                    Storage::IncomingRayPayload => Storage::RayPayload,
                    Storage::IncomingCallableData => Storage::CallableData,
                    other => other,
                };
                let space = (storage, qualifiers.index.unwrap_or(0) + u8::from(is_subroutine));
                let components = ((1 << width.min(4)) - 1) << qualifiers.component.unwrap_or(0);
                claims.push(Claim {
                    space,
                    range: location..location.saturating_add(count),
                    components,
                    kind: part.scalar().map(|it| {
                        let sampling = qualifiers.flags & (Flags::CENTROID | Flags::SAMPLE | Flags::PATCH);
                        (
                            if it.is_integer() { it.signed() } else { it },
                            qualifiers.interpolation.unwrap_or(Interpolation::Smooth),
                            sampling,
                        )
                    }),
                    span,
                });
                location.saturating_add(count)
            };
            let ty = self.module.per_vertex_type(id);
            if members.iter().any(|member| member.qualifiers.location.is_some()) {
                let mut next = variable.qualifiers.location.unwrap_or(0);
                for member in members {
                    next =
                        claim(member.ty, &member.qualifiers, member.qualifiers.location.unwrap_or(next), member.span);
                }
            } else if let Some(location) = variable.qualifiers.location {
                claim(ty, &variable.qualifiers, location, variable.span);
            }
        }
        check_claims(&mut claims, "location")
    }

    /// The bytes that transform feedback writes for a `ty`.
    pub fn captured_size(&self, ty: TypeId) -> u32 {
        self.module.layout(ty, Rules::new(Packing::Scalar)).size.next_multiple_of(self.captured_alignment(ty))
    }

    pub fn captured_alignment(&self, ty: TypeId) -> u32 {
        self.module.layout(ty, Rules::new(Packing::Scalar)).alignment.max(4)
    }

    /// Checks that captured outputs are aligned, apart, and inside their buffers' strides.
    pub fn check_transform_feedback(&self) -> Result<()> {
        let mut claims = Vec::new();
        for id in self.module.globals().filter(|&id| self.module[id].storage == Storage::Output) {
            let variable = &self.module[id];
            let own = (
                if variable.is(Flags::ARRAYED) { self.module.per_vertex_type(id) } else { variable.ty },
                &variable.qualifiers,
                variable.span,
            );
            let members = self
                .module
                .members(self.module.types.innermost(variable.ty))
                .iter()
                .map(|it| (it.ty, &it.qualifiers, it.span));
            for (ty, qualifiers, span) in members.chain([own]) {
                let Some(offset) = qualifiers.xfb_offset else { continue };
                let (buffer, alignment) = (qualifiers.xfb_buffer.unwrap_or(0), self.captured_alignment(ty));
                let end = offset.saturating_add(self.captured_size(ty));
                let stride =
                    self.module.modes.xfb_strides.iter().find(|(other, _)| *other == buffer).map(|&(_, stride)| stride);
                if offset % alignment != 0 || stride.is_some_and(|stride| stride % alignment != 0) {
                    bail!(span, "the offset and stride of {} must be multiples of {alignment}", self.describe(ty));
                } else if end > stride.unwrap_or(256) {
                    bail!(
                        span,
                        "this output ends at byte {end}, past its buffer's stride of {}",
                        stride.unwrap_or(256)
                    );
                }
                claims.push(Claim {
                    space: (Storage::Output, buffer),
                    range: offset..end,
                    components: 1,
                    kind: None,
                    span,
                });
            }
        }
        check_claims(&mut claims, "transform-feedback offset")
    }
}

fn check_claims(claims: &mut [Claim], what: &str) -> Result<()> {
    claims.sort_by_key(|claim| claim.range.start);
    for (at, first) in claims.iter().enumerate() {
        let overlapping = claims[at + 1..].iter().take_while(|later| later.range.start < first.range.end);
        let clashes = |later: &&Claim| {
            later.space == first.space && (later.components & first.components != 0 || later.kind != first.kind)
        };
        if let Some(later) = overlapping.into_iter().find(clashes) {
            let error = Diagnostic::error(later.span, format!("the {what} {} is taken already", later.range.start));
            return Err(error.with_label(first.span, "by this"));
        }
    }
    Ok(())
}
