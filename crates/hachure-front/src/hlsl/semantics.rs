//! From semantics to the inputs and outputs of a stage.

use hachure_ir::{
    ArraySize, BuiltIn, BuiltInLength, BuiltInUse, DepthPromise, Flags, Interpolation, Item, Scalar, Scalars, Semantic,
    Stage, Stages, Storage, Type, TypeId, Variable, VariableId,
};
use hachure_source::{Diagnostic, Result, Span, Symbol, bail};

use super::{
    Parser,
    attributes::Annotations,
    types::Ty,
    wires::{Wire, WireKind},
    words::Modifiers,
};

/// The most inputs, or outputs, that a stage may have. Each element of an array of structs counts.
const MOST_LEAVES: usize = 256;

/// A system value: its name after `SV_`, what it is, and the stages that read and write it.
/// To any other stage it is an ordinary semantic.
type SystemValue = (&'static str, BuiltIn, &'static [Stage], &'static [Stage]);

#[rustfmt::skip]
const SYSTEM_VALUES: &[SystemValue] = {
    use {BuiltIn::*, Stage::*};
    const READS_VERTICES: &[Stage] = &[TessControl, TessEvaluation, Geometry];
    const READS_DISTANCES: &[Stage] = &[TessControl, TessEvaluation, Geometry, Fragment];
    const WRITES_VERTICES: &[Stage] = &[Vertex, TessControl, TessEvaluation, Geometry, Mesh];
    const PICKS_TARGET: &[Stage] = &[Vertex, TessEvaluation, Geometry, Mesh];
    const GROUPS: &[Stage] = &[Compute, Task, Mesh];
    &[
        ("Position", FragCoord, &[Fragment], &[]), ("Position", Position, READS_VERTICES, WRITES_VERTICES),
        ("DispatchThreadID", GlobalInvocationId, GROUPS, &[]), ("GroupID", WorkgroupId, GROUPS, &[]),
        ("GroupThreadID", LocalInvocationId, GROUPS, &[]), ("GroupIndex", LocalInvocationIndex, GROUPS, &[]),
        ("VertexID", VertexIndex, &[Vertex], &[]), ("InstanceID", InstanceIndex, &[Vertex], &[]),
        ("StartVertexLocation", BaseVertex, &[Vertex], &[]), ("StartInstanceLocation", BaseInstance, &[Vertex], &[]),
        ("ClipDistance", ClipDistance, READS_DISTANCES, WRITES_VERTICES),
        ("CullDistance", CullDistance, READS_DISTANCES, WRITES_VERTICES),
        ("PrimitiveID", PrimitiveId, READS_DISTANCES, &[Geometry, Mesh]),
        ("RenderTargetArrayIndex", Layer, &[Fragment], PICKS_TARGET),
        ("ViewportArrayIndex", ViewportIndex, &[Fragment], PICKS_TARGET),
        ("ViewID", ViewIndex, &[Vertex, TessControl, TessEvaluation, Geometry, Mesh, Fragment], &[]),
        ("ShadingRate", ShadingRate, &[Fragment], &[Vertex, Geometry, Mesh]),
        ("IsFrontFace", FrontFacing, &[Fragment], &[]), ("SampleIndex", SampleId, &[Fragment], &[]),
        ("Coverage", SampleMask, &[Fragment], &[Fragment]), ("Barycentrics", Barycentrics, &[Fragment], &[]),
        ("Depth", FragDepth, &[], &[Fragment]), ("DepthGreaterEqual", FragDepth, &[], &[Fragment]),
        ("DepthLessEqual", FragDepth, &[], &[Fragment]), ("StencilRef", FragStencil, &[], &[Fragment]),
        ("GSInstanceID", InvocationId, &[Geometry], &[]), ("OutputControlPointID", InvocationId, &[TessControl], &[]),
        ("DomainLocation", TessCoord, &[TessEvaluation], &[]), ("CullPrimitive", CullPrimitive, &[], &[Mesh]),
        ("TessFactor", TessLevelOuter, &[TessEvaluation], &[TessControl]),
        ("InsideTessFactor", TessLevelInner, &[TessEvaluation], &[TessControl]),
    ]
};

/// What a semantic makes of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Meaning {
    Ordinary,
    ColourTarget,
    System(BuiltIn),
    /// Direct3D 9's `VPOS`, whose pixels have whole coordinates.
    PixelCorner,
    /// Direct3D 9's `VFACE`, which is 1 or -1.
    FaceSign,
}

/// Some of a stage's inputs, or some of its outputs.
pub struct Side {
    /// `Input` or `Output`.
    pub storage: Storage,
    /// The number of vertices or primitives, if each variable is an array with an element for each.
    pub arrayed: Option<u32>,
    /// What each variable gets, such as `PATCH`.
    pub flags: Flags,
    /// The semantic that runs on through a struct.
    running: Option<Semantic>,
    /// Each semantic so far in upper case, with its first index and the number of them that it takes.
    taken: Vec<(Semantic, u32)>,
    /// Each clip or cull distance so far, with its semantic's index and its number of components.
    pub distances: Vec<(BuiltIn, u32, u32)>,
}

impl Side {
    pub fn new(storage: Storage) -> Self {
        Self { storage, arrayed: None, flags: Flags::empty(), running: None, taken: Vec::new(), distances: Vec::new() }
    }
}

impl Parser<'_> {
    /// Declares the globals for a parameter or result. They are listed after the present items.
    pub(super) fn connect(
        &mut self,
        side: &mut Side,
        name: Symbol,
        ty: Ty,
        mut notes: Annotations,
        span: Span,
    ) -> Result<Wire> {
        self.module.span = span;
        let starts_run = side.running.is_none() && notes.semantic.is_some();
        if let (true, Some(written)) = (starts_run, notes.semantic) {
            side.running = Some(self.split_semantic(written));
        }
        let meaning = self.meaning(side, ty, &notes, span)?;
        let is_split =
            meaning == Meaning::ColourTarget || self.user_struct(self.module.types.innermost(ty.id)).is_some();
        let mut parts = Vec::new();
        let kind = match self.module.types.get(ty.id) {
            Type::Struct(id) if !self.module[id].is_block() => {
                for at in 0..self.records[id.index()].fields.len() {
                    let mut field = self.records[id.index()].fields[at];
                    if field.bits.is_some() {
                        bail!(field.span, "a bit-field can't be an input or an output");
                    } else if !field.annotations.modifiers.intersects(Modifiers::INTERPOLATION) {
                        field.annotations.modifiers |= notes.modifiers & Modifiers::INTERPOLATION;
                    }
                    field.annotations.location = notes.location.or(field.annotations.location);
                    parts.push(self.connect(side, field.name, field.ty, field.annotations, field.span)?);
                    notes.location =
                        notes.location.map(|location| location.saturating_add(self.module.slots(field.ty.id)));
                }
                WireKind::Parts(parts)
            }
            Type::Array(element, ArraySize::Fixed(count)) if is_split => {
                for _ in 0..count.min(MOST_LEAVES as u32 + 1) {
                    parts.push(self.connect(side, name, ty.with_id(element), notes, span)?);
                    notes.location = notes.location.map(|location| location.saturating_add(self.module.slots(element)));
                }
                WireKind::Parts(parts)
            }
            _ if !self.module.types.innermost(ty.id).is_numeric() => {
                bail!(span, "a `{}` can't be an input or an output", self.describe(ty));
            }
            _ => self.connect_leaf(side, meaning, name, ty, &notes)?,
        };
        self.connected += 1;
        if self.connected > 4 * MOST_LEAVES
            || self.scalar_count(ty.id) > 4 * MOST_LEAVES as u64
            || side.taken.len() > MOST_LEAVES
        {
            bail!(span, "this passes the limit of {MOST_LEAVES} inputs or outputs");
        } else if starts_run {
            side.running = None;
        }
        Ok(Wire { ty, kind })
    }

    fn split_semantic(&mut self, written: Symbol) -> Semantic {
        let text = &self.module[written];
        let (name, digits) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        match (digits.parse().ok(), name.len()) {
            (None, _) => Semantic { name: written, index: None },
            (index, length) => Semantic { name: self.module.symbols.intern_prefix(written, length), index },
        }
    }

    fn meaning(&mut self, side: &Side, ty: Ty, notes: &Annotations, span: Span) -> Result<Meaning> {
        let (stage, is_input) = (self.module.stage, side.storage == Storage::Input);
        if let Some(built_in) = notes.built_in {
            let is_here = |it: &BuiltInUse| {
                it.storage == side.storage
                    && it.availability.stages.has(stage)
                    && it.block.is_some() == side.arrayed.is_some()
            };
            // A pixel shader may take the very struct that the vertex shader returns.
            let is_left_over = built_in == BuiltIn::PointSize && stage == Stage::Fragment && is_input;
            if !is_left_over && !built_in.uses().iter().any(is_here) {
                bail!(span, "a {} shader can't have this built-in here", stage.description());
            }
            return Ok(Meaning::System(built_in));
        }
        let Some(semantic) = side.running else { return Ok(Meaning::Ordinary) };
        let name = &self.module[semantic.name];
        let is = |word: &str| name.eq_ignore_ascii_case(word);
        let Some(system) = name.get(..3).filter(|prefix| prefix.eq_ignore_ascii_case("SV_")).map(|_| &name[3..]) else {
            let is_old = |word| {
                is(word) && semantic.index.unwrap_or(0) == 0 && notes.location.is_none() && self.is_for_direct3d_9()
            };
            return Ok(match (stage, is_input) {
                (Stage::Fragment, false) if is("COLOR") => Meaning::ColourTarget,
                (Stage::Fragment, false) if is("DEPTH") => Meaning::System(BuiltIn::FragDepth),
                (Stage::Fragment, true) if is("VPOS") => Meaning::PixelCorner,
                (Stage::Fragment, true) if is("VFACE") => Meaning::FaceSign,
                (Stage::Fragment, true) if ty.id == TypeId::VEC4 && is_old("POSITION") => {
                    Meaning::System(BuiltIn::FragCoord)
                }
                (Stage::Vertex, false) if ty.id == TypeId::VEC4 && is_old("POSITION") => {
                    Meaning::System(BuiltIn::Position)
                }
                (Stage::Vertex, false) if is_old("PSIZE") => Meaning::System(BuiltIn::PointSize),
                _ => Meaning::Ordinary,
            });
        };
        let mut rows = SYSTEM_VALUES.iter().filter(|row| row.0.eq_ignore_ascii_case(system)).peekable();
        if is("SV_Target") && stage == Stage::Fragment && !is_input {
            return Ok(Meaning::ColourTarget);
        } else if rows.peek().is_none() {
            bail!(span, "`{name}` is not a system value that can be translated here");
        }
        let found = rows.find(|row| if is_input { row.2 } else { row.3 }.contains(&stage)).map(|row| row.1);
        let promise = [("SV_DepthGreaterEqual", DepthPromise::Greater), ("SV_DepthLessEqual", DepthPromise::Less)];
        self.module.modes.depth = promise.into_iter().find(|it| is(it.0)).map(|it| it.1).or(self.module.modes.depth);
        Ok(match found {
            Some(BuiltIn::Barycentrics) if notes.modifiers.contains(Modifiers::NO_PERSPECTIVE) => {
                Meaning::System(BuiltIn::LinearBarycentrics)
            }
            Some(BuiltIn::Position | BuiltIn::ClipDistance | BuiltIn::CullDistance)
                if side.flags.contains(Flags::PATCH) =>
            {
                Meaning::Ordinary
            }
            Some(BuiltIn::Position | BuiltIn::ClipDistance | BuiltIn::CullDistance)
                if is_input && stage != Stage::Fragment && side.arrayed.is_none() =>
            {
                bail!(span, "this belongs to one vertex, so it must be in the array of vertices")
            }
            found => found.map_or(Meaning::Ordinary, Meaning::System),
        })
    }

    /// Whether the source has nothing that came with Direct3D 10, so that `POSITION` is still the position.
    fn is_for_direct3d_9(&self) -> bool {
        let is_new = |text: &str| {
            text.get(..3).is_some_and(|it| it.eq_ignore_ascii_case("SV_"))
                || matches!(text, "cbuffer" | "ConstantBuffer")
        };
        !self.tokens().iter().filter_map(|token| token.symbol()).any(|name| is_new(&self.module[name]))
    }

    fn connect_leaf(
        &mut self,
        side: &mut Side,
        meaning: Meaning,
        name: Symbol,
        ty: Ty,
        notes: &Annotations,
    ) -> Result<WireKind> {
        let (span, stage, is_input) = (self.module.span, self.module.stage, side.storage == Storage::Input);
        let semantic = side.running;
        let index = semantic.and_then(|semantic| semantic.index).unwrap_or(0);
        if let Some(semantic) = semantic {
            self.take_semantic(side, semantic, ty)?;
        }
        match meaning {
            Meaning::System(built_in) => return self.connect_built_in(side, built_in, ty, index),
            Meaning::PixelCorner => {
                return Ok(WireKind::PixelCorner(self.built_in_variable(side, BuiltIn::FragCoord, TypeId::VEC4)?));
            }
            Meaning::FaceSign => {
                return Ok(WireKind::FaceSign(self.built_in_variable(side, BuiltIn::FrontFacing, TypeId::BOOL)?));
            }
            Meaning::ColourTarget if index >= 8 || ty.id.is_matrix() => {
                bail!(span, "there are 8 render targets, each a scalar or a vector")
            }
            Meaning::Ordinary if semantic.is_none() => bail!(span, "this needs a semantic"),
            Meaning::Ordinary
                if Stages::WORKGROUP.has(stage) && is_input
                    || stage == Stage::Compute
                    || stage == Stage::Fragment && !is_input =>
            {
                let what = if is_input { "input" } else { "output" };
                bail!(span, "a {} shader has no {what} with this semantic", stage.description());
            }
            _ => {}
        }
        // No stage passes bools to another.
        let innermost = self.module.types.innermost(ty.id);
        let carried = if innermost.is_of(Scalars::BOOL) { innermost.with_scalar(Scalar::U32) } else { innermost };
        let carried = self.module.types.with_innermost(ty.id, carried);
        let mut variable = Variable::new(name, self.per_vertex(side, carried), side.storage, span);
        let qualifiers = &mut variable.qualifiers;
        (qualifiers.precision, qualifiers.location, qualifiers.flags) =
            (self.precision(ty), notes.location, side.flags);
        qualifiers.flags.set(Flags::ARRAYED, side.arrayed.is_some());
        qualifiers.flags.set(Flags::PRECISE, !is_input && notes.modifiers.contains(Modifiers::PRECISE));
        qualifiers.matrix_order = innermost.is_matrix().then(|| ty.order());
        if meaning == Meaning::ColourTarget {
            (qualifiers.location, qualifiers.index) = (notes.location.or(Some(index)), notes.index);
        } else {
            qualifiers.semantic = semantic;
        }
        if meaning == Meaning::Ordinary && !(stage == Stage::Vertex && is_input) && !side.flags.contains(Flags::PATCH) {
            let has = |modifier| notes.modifiers.contains(modifier);
            if has(Modifiers::FLAT) || !innermost.is_of(Scalars::of(&[Scalar::F16, Scalar::F32])) {
                qualifiers.interpolation = Some(Interpolation::Flat);
            } else {
                qualifiers.interpolation = has(Modifiers::NO_PERSPECTIVE).then_some(Interpolation::NoPerspective);
                qualifiers.flags.set(Flags::SAMPLE, has(Modifiers::SAMPLE));
                qualifiers.flags.set(Flags::CENTROID, has(Modifiers::CENTROID) && !has(Modifiers::SAMPLE));
            }
        }
        let id = self.module.variables.push(variable);
        self.module.items.push(Item::Variable(id));
        Ok(WireKind::Whole(id))
    }

    /// Claims the indices of `semantic` that a `ty` needs, and moves the running semantic past them.
    fn take_semantic(&mut self, side: &mut Side, semantic: Semantic, ty: Ty) -> Result<()> {
        let innermost = self.module.types.innermost(ty.id);
        let is_by_columns = innermost.is_matrix() && !ty.is(super::Traits::ROW_MAJOR);
        let registers = u32::from(if is_by_columns { innermost.rows() } else { innermost.columns() });
        let count = self
            .module
            .types
            .dimensions(ty.id)
            .fold(registers, |count, size| count.saturating_mul(size.count().unwrap_or(1)));
        let first = semantic.index.unwrap_or(0);
        let clashes = |&(other, length): &(Semantic, u32)| {
            let start = other.index.unwrap_or(0);
            start < first.saturating_add(count)
                && first < start.saturating_add(length)
                && self.module[other.name].eq_ignore_ascii_case(&self.module[semantic.name])
        };
        if side.taken.iter().any(clashes) {
            bail!(self.module.span, "the semantic `{}{first}` is used twice", &self.module[semantic.name]);
        }
        side.taken.push((semantic, count));
        side.running = Some(Semantic { index: Some(first.saturating_add(count)), ..semantic });
        Ok(())
    }

    fn per_vertex(&mut self, side: &Side, ty: TypeId) -> TypeId {
        side.arrayed.map_or(ty, |count| self.module.types.array(ty, count))
    }

    /// The global for `built_in`, where one vertex has a `ty`.
    fn built_in_variable(&mut self, side: &Side, built_in: BuiltIn, ty: TypeId) -> Result<VariableId> {
        if let Some(id) = self.module.find_built_in(built_in, side.storage) {
            let array = self.module.types.as_array(self.module[id].ty).filter(|_| self.module[id].is(Flags::ARRAYED));
            if array.and_then(|(_, size)| size.count()) != side.arrayed {
                bail!(self.module.span, "`{}` is used twice, for different numbers of vertices", built_in.hlsl_name());
            }
        }
        let ty = self.per_vertex(side, ty);
        let known = self.module.items.len();
        let id = self.module.declare_built_in(built_in, side.storage, ty);
        if self.module.items.len() > known {
            // Direct3D links stages by the order of their signatures, so it is listed in its turn.
            self.module.items.rotate_left(1);
        }
        self.module[id].ty = ty;
        self.module[id].qualifiers.flags |=
            side.flags | if side.arrayed.is_some() { Flags::ARRAYED } else { Flags::empty() };
        Ok(id)
    }

    fn connect_built_in(&mut self, side: &mut Side, built_in: BuiltIn, ty: Ty, index: u32) -> Result<WireKind> {
        let (element, count) = (built_in.element_type(), self.scalar_count(ty.id).min(u32::MAX.into()) as u32);
        let length = match built_in.length() {
            BuiltInLength::Single if ty.id.is_numeric() && !ty.id.is_matrix() && ty.id.rows() <= element.rows() => {
                let id = self.built_in_variable(side, built_in, element)?;
                return Ok(if built_in == BuiltIn::FragCoord {
                    WireKind::PixelPosition(id)
                } else {
                    WireKind::Whole(id)
                });
            }
            BuiltInLength::Fixed(length) if count <= length => length,
            BuiltInLength::UpTo(most) if count <= most => {
                side.distances.push((built_in, index, count));
                if side.distances.iter().map(|it| it.2).sum::<u32>() > most {
                    bail!(self.module.span, "there are at most {most} clip and cull distances");
                }
                side.distances.iter().filter(|it| it.0 == built_in).map(|it| it.2).sum()
            }
            _ => {
                let message = format!("`{}` can't be a `{}`", built_in.hlsl_name(), self.describe(ty));
                return Err(Diagnostic::error(self.module.span, message));
            }
        };
        let array = self.module.types.array(element, length);
        Ok(WireKind::Elements(self.built_in_variable(side, built_in, array)?, index))
    }
}
