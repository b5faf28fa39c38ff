//! Gathers inputs and outputs into the structs that an entry point takes and returns.
//!
//! Direct3D matches stages by register as well as by semantic, so the order of the fields must not depend on the stage:
//! the position comes first, whether or not it is used, then the user's variables by location, then other system
//! values. Variables that came with semantics keep the source's order, which is the one that linked.

use hachure_ir::{
    BuiltIn, Comments, DepthPromise, Flags, Interpolation, Item, Member, Module, ShaderModel, Stage, Storage,
    StructKind, Target, TypeId, VariableId,
};
use hachure_source::{GlslVersion, Result};

use super::{
    Model,
    semantics::{self, Carriage},
    stages,
};

/// How many rows of four components a signature has.
const REGISTERS: u32 = 32;
/// Three full signatures, with a variable in each component.
pub(super) const MOST_PORTS: usize = 3 * 4 * REGISTERS as usize;

/// What carries a variable into or out of the entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Carrier {
    /// The struct of one vertex or pixel, coming in.
    Input,
    /// The struct of one vertex or pixel, going out.
    Output,
    /// The struct of a vertex on one of a geometry shader's later streams.
    Stream(u8),
    /// The struct of a tessellation patch's own values.
    Patch,
    /// The struct of a mesh shader's primitive.
    Primitive,
    /// A parameter of its own.
    Parameter,
}

impl Carrier {
    pub(super) fn of(module: &Module, id: VariableId) -> Self {
        let variable = &module[id];
        let levels = matches!(variable.qualifiers.built_in, Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner));
        let of_primitive = variable.is(Flags::PER_PRIMITIVE)
            || matches!(variable.qualifiers.built_in, Some(it) if it > BuiltIn::CullDistance);
        match (module.stage, variable.storage) {
            _ if levels || variable.is(Flags::PATCH) => Self::Patch,
            (Stage::Mesh, Storage::Output) if of_primitive => Self::Primitive,
            (_, Storage::Output) => variable.qualifiers.stream.filter(|&it| it > 0).map_or(Self::Output, Self::Stream),
            (Stage::Vertex | Stage::Fragment, _) => Self::Input,
            _ if variable.is(Flags::ARRAYED) => Self::Input,
            _ => Self::Parameter,
        }
    }

    fn struct_name(self, stage: Stage) -> &'static str {
        let [input, output] = match stage {
            Stage::Vertex => ["VertexInput", "VertexOutput"],
            Stage::TessControl => ["HullInput", "HullOutput"],
            Stage::TessEvaluation => ["DomainInput", "DomainOutput"],
            Stage::Geometry => ["GeometryInput", "GeometryOutput"],
            Stage::Mesh => ["", "MeshVertex"],
            _ => ["PixelInput", "PixelOutput"],
        };
        match self {
            Self::Input | Self::Parameter => input,
            Self::Output | Self::Stream(_) => output,
            Self::Patch => "PatchConstants",
            Self::Primitive => "MeshPrimitive",
        }
    }
}

/// An input or output, and where in its carrier's struct it lies.
#[derive(Clone, Copy)]
pub(super) struct Port {
    pub(super) variable: VariableId,
    pub(super) carrier: Carrier,
    pub(super) carriage: Carriage,
    pub(super) first_field: u32,
    pub(super) field_count: u32,
    /// The comments that stood with its declaration.
    comments: Comments,
}

impl Port {
    pub(super) fn new(module: &Module, variable: VariableId) -> Self {
        let (carrier, comments) = (Carrier::of(module, variable), Comments::default());
        Self { variable, carrier, carriage: Carriage::Whole, first_field: 0, field_count: 0, comments }
    }
}

/// Builds the struct for the ports that have `carrier`, if it needs one, and notes in them where their fields lie.
pub(super) fn build(module: &mut Module, model: Model, carrier: Carrier, ports: &mut [Port]) -> Result<Option<TypeId>> {
    let stage = module.stage;
    let between_stages = match carrier {
        Carrier::Input => stage != Stage::Vertex,
        Carrier::Output => stage != Stage::Fragment,
        _ => false,
    };
    let always_there = between_stages && matches!(stage, Stage::TessControl | Stage::TessEvaluation | Stage::Geometry)
        || matches!((stage, carrier), (Stage::Mesh, Carrier::Output) | (_, Carrier::Stream(_)));
    if ports.is_empty() && !always_there {
        return Ok(None);
    }
    let leads = |module: &Module, port: &Port| {
        use BuiltIn::*;
        matches!(
            module[port.variable].qualifiers.built_in,
            Some(Position | FragCoord | TessLevelOuter | TessLevelInner)
        )
    };
    let mut members = Vec::with_capacity(ports.len() + 1);
    let has_semantics = ports.iter().any(|port| module[port.variable].qualifiers.semantic.is_some());
    if !has_semantics {
        ports.sort_by_key(|port| {
            let qualifiers = &module[port.variable].qualifiers;
            (!leads(module, port), qualifiers.built_in, qualifiers.location, qualifiers.component, qualifiers.index)
        });
        if between_stages
            && !(carrier == Carrier::Output && stages::is_silent(module))
            && !ports.first().is_some_and(|port| leads(module, port))
        {
            members.push(unused_position(module, model));
        }
    }
    for port in ports.iter_mut() {
        let (carriage, fields) = semantics::fields(module, model, port.variable)?;
        (port.carriage, port.first_field, port.field_count) = (carriage, members.len() as u32, fields.len() as u32);
        members.extend(fields);
        if let Some(first) = members.get_mut(port.first_field as usize) {
            first.comments = port.comments;
        }
    }
    if (stage, carrier) == (Stage::Fragment, Carrier::Output) {
        merge_colours(module, model, &mut members, ports)?;
    }
    if !has_semantics {
        check_registers(module, model, &members, !between_stages && carrier == Carrier::Input)?;
    }
    yield_names(module, &mut members);
    let name = module.symbols.intern(carrier.struct_name(stage));
    Ok(Some(module.add_struct(name, StructKind::Inner, members).1))
}

/// Makes one field of the colour outputs that share a location, since a render target has one semantic.
fn merge_colours(module: &Module, model: Model, members: &mut Vec<Member>, ports: &mut [Port]) -> Result<()> {
    if members.iter().all(|member| member.qualifiers.component.unwrap_or(0) == 0) {
        return Ok(());
    }
    // Each output of a pixel shader has one field, and they are in order of location and component.
    for (mut member, port) in std::mem::take(members).into_iter().zip(ports) {
        let first = member.qualifiers.component.take().unwrap_or(0);
        if member.qualifiers.built_in.is_none() && member.ty.is_numeric() {
            port.carriage = Carriage::Components(first);
            member.ty = member.ty.with_size((first + module[port.variable].ty.rows()).min(4));
        }
        match members.last_mut().filter(|last| last.qualifiers.semantic == member.qualifiers.semantic) {
            Some(last) if last.ty.is_numeric() => last.ty = member.ty,
            Some(_) => {
                return Err(model.lacks(member.span, "sharing a location with an array of colours", Target::Vulkan));
            }
            None => members.push(member),
        }
        port.first_field = members.len() as u32 - 1;
    }
    Ok(())
}

/// Checks that fields with locations have registers of their own, and that there are enough.
fn check_registers(module: &Module, model: Model, members: &[Member], are_attributes: bool) -> Result<()> {
    let (mut ends, mut rows) = ([0; 4], 0);
    for member in members {
        let qualifiers = &member.qualifiers;
        let slots = module.slots(member.ty);
        let added = match qualifiers.location.filter(|_| qualifiers.built_in.is_none()) {
            Some(location) => {
                let location = location.saturating_add(qualifiers.index.map_or(0, u32::from));
                let component = usize::from(qualifiers.component.unwrap_or(0) & 3);
                let end = location.saturating_add(slots);
                let before = ends.into_iter().max().unwrap_or(0).max(location);
                if std::mem::replace(&mut ends[component], end) > location {
                    return Err(model.lacks(
                        member.span,
                        "two variables at one location",
                        Target::Glsl(GlslVersion::desktop(450)),
                    ));
                }
                // Attributes aren't packed.
                if are_attributes { slots } else { end.saturating_sub(before) }
            }
            None => slots,
        };
        rows = added.saturating_add(rows);
        if rows > REGISTERS {
            return Err(model.lacks(member.span, &format!("more than {REGISTERS} inputs or outputs"), Target::Vulkan));
        }
    }
    Ok(())
}

fn unused_position(module: &mut Module, model: Model) -> Member {
    let mut field = semantics::system_field(module, "position", "SV_Position", TypeId::VEC4);
    field.qualifiers.built_in =
        Some(if module.stage == Stage::Fragment { BuiltIn::FragCoord } else { BuiltIn::Position });
    field.qualifiers.flags |= Flags::GENERATED;
    let promised = matches!(semantics::depth_promise(module), Some(DepthPromise::Greater | DepthPromise::Less));
    if promised && model.0 >= ShaderModel::V5_0 {
        field.qualifiers.interpolation = Some(Interpolation::NoPerspective);
        field.qualifiers.flags |= Flags::CENTROID;
    }
    field
}

/// Gives a suffix to a field whose name another has: a system value's, or that of a later block's member.
fn yield_names(module: &mut Module, members: &mut [Member]) {
    for at in 0..members.len() {
        let rivals = if members[at].qualifiers.built_in.is_some() { members.len() } else { at };
        while (0..rivals).any(|other| other != at && members[other].name == members[at].name) {
            let longer = [&module[members[at].name], "_"].concat();
            members[at].name = module.symbols.intern(&longer);
        }
    }
}

/// Takes the comments beside and directly above the declaration at `position` out of the items, for its field.
pub(super) fn take_comments(module: &mut Module, position: usize, port: &mut Port) {
    let run_at = |position: Option<usize>| match position.and_then(|position| module.items.get(position)) {
        Some(&Item::Comments(run)) => run,
        _ => Comments::default(),
    };
    let (above, below) = (run_at(position.checked_sub(1)), run_at(Some(position + 1)));
    let starts_file = module.items[..position.saturating_sub(1)]
        .iter()
        .all(|item| matches!(item, Item::Variable(id) if module[*id].qualifiers.built_in.is_some()));
    let mut leading = module.comments.count_leading(above);
    if starts_file && leading == above.len() {
        // With no empty line below it, a file's heading looks like the first declaration's comment.
        leading = 0;
    }
    let trailing = module.comments.count_trailing(below);
    if leading + trailing == 0 {
        return;
    }
    let ((stays_above, moves_down), (moves_along, stays_below)) =
        (above.split_at(above.len() - leading), below.split_at(trailing));
    port.comments = module.comments.join(moves_down, moves_along);
    if leading > 0 {
        module.items[position - 1] = Item::Comments(stays_above);
    }
    if trailing > 0 {
        module.items[position + 1] = Item::Comments(stays_below);
    }
}
