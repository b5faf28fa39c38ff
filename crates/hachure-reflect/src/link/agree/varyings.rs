//! Makes one stage's outputs and the next one's inputs agree.

use hachure_ir::{
    ArraySize, BuiltIn, ExprKind, Flags, Item, Module, Qualifiers, Stage, StmtKind, Storage, StructKind, Taken, Target,
    Type, TypeId, Variable as Global, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Unread,
    declarations::{arrange, import, unused_name},
};
use crate::{
    Reflection, Variable, Varying,
    link::varyings::{is_narrower, pairs},
};

/// An output, and the input that reads it.
struct Link<'a> {
    port: &'a Variable<Varying>,
    output: VariableId,
    input: Option<VariableId>,
}

pub(super) fn agree(
    (producer, written): (&mut Module, &Reflection),
    (consumer, read): (&mut Module, &Reflection),
    target: Target,
    unread: Unread,
) {
    let mentioned = mentioned(consumer);
    let mut readers = FxHashMap::<VariableId, VariableId>::default();
    let mut is_piecemeal = false;
    for (input, output) in pairs(written, read) {
        match (input.declaration.id, output.map(|it| (it, it.declaration.id))) {
            (Some(id), _) if !mentioned.contains(&id) && (output.is_none() || unread == Unread::Drop) => {
                consumer.items.retain(|&item| item != Item::Variable(id));
            }
            (Some(id), Some((output, Some(output_id)))) => {
                let id = if is_narrower(input, output) { widen(consumer, id, producer, output_id) } else { id };
                readers.insert(output_id, id);
            }
            (_, None) => {}
            _ => is_piecemeal = true,
        }
    }
    // Where a block meets loose variables, every one has a location, and that is all that they have in common.
    if is_piecemeal {
        return;
    }
    let mut links = Vec::new();
    for (port, output) in written.outputs.iter().filter_map(|it| Some((it, it.declaration.id?))) {
        let input = readers.get(&output).copied();
        let is_captured = std::iter::once(port).chain(&port.members).any(|it| it.detail.capture.is_some());
        // A control shader's invocations read each other's outputs.
        if unread == Unread::Drop && input.is_none() && !is_captured && producer.stage != Stage::TessControl {
            make_private(producer, output);
        } else {
            links.push(Link { port, output, input });
        }
    }

    let is_hlsl = target.is_hlsl();
    let keeps_semantics = is_hlsl
        && links.iter().all(|link| {
            producer[link.output].qualifiers.semantic.is_some()
                && link.input.is_none_or(|id| consumer[id].qualifiers.semantic.is_some())
        });
    let mut taken = Taken::default();
    for port in links.iter().flat_map(|link| std::iter::once(link.port).chain(&link.port.members)) {
        port.detail.location.into_iter().for_each(|first| taken.take((), first, port.detail.slots));
    }
    for link in &links {
        if let Some(input) = link.input {
            copy_interpolation((producer, link.output), (consumer, input));
        }
        if !keeps_semantics {
            connect(link, producer, consumer, target, &mut taken);
        }
    }
    if is_hlsl && !links.is_empty() {
        match_signatures(&links, producer, consumer, keeps_semantics);
    }
}

/// The variables that any function names, whether or not it may run.
fn mentioned(module: &Module) -> FxHashSet<VariableId> {
    let mut found = FxHashSet::default();
    let mut note = |expr: hachure_ir::ExprId| {
        if let ExprKind::Variable(id) = module[expr].kind {
            found.insert(id);
        }
    };
    module.definitions().for_each(|id| module.walk_block(&module[id].body, &mut note));
    module.globals().filter_map(|id| module[id].initializer).for_each(|value| module.walk(value, &mut note));
    found
}

fn make_private(module: &mut Module, id: VariableId) {
    let plain = |qualifiers: Qualifiers| Qualifiers {
        precision: qualifiers.precision,
        flags: qualifiers.flags & Flags::PRECISE,
        ..Qualifiers::default()
    };
    if let Some(block) = module.block_of(id) {
        if module[id].is(Flags::ANONYMOUS) {
            let name = unused_name(&module[module[id].name], &[module]);
            module[id].name = module.symbols.intern(&name);
        }
        module[block].kind = StructKind::Inner;
        module[block].members.iter_mut().for_each(|member| member.qualifiers = plain(member.qualifiers));
        let position = module.items.iter().position(|&item| item == Item::Variable(id)).unwrap_or(0);
        module.items.insert(position, Item::Struct(block));
    }
    (module[id].storage, module[id].qualifiers) = (Storage::Private, plain(module[id].qualifiers));
}

/// Replaces the vector `input` by one as wide as `output`, and fills a private variable from its first components.
fn widen(consumer: &mut Module, input: VariableId, producer: &Module, output: VariableId) -> VariableId {
    let narrow = consumer[input].clone();
    let ty = consumer.types.with_innermost(narrow.ty, producer.per_vertex_type(output));
    let name = unused_name(&consumer[narrow.name], &[consumer]);
    consumer[input].name = consumer.symbols.intern(&name);
    make_private(consumer, input);
    let wide = consumer.variables.push(Global { ty, ..narrow });
    let position = consumer.items.iter().position(|&item| item == Item::Variable(input)).unwrap_or(0);
    consumer.items.insert(position, Item::Variable(wide));

    let (to, from) = (consumer.at(narrow.span).variable(input), consumer.variable(wide));
    let parts = match consumer.types.as_array(ty) {
        Some(_) => (0..consumer.part_count(ty)).map(|at| (consumer.part(to, at), consumer.part(from, at))).collect(),
        None => vec![(to, from)],
    };
    let copies = parts.into_iter().map(|(to, from)| {
        let value = consumer.components(from, 0, consumer.ty(to).rows());
        consumer.statement(StmtKind::assign(to, value))
    });
    let copies = copies.collect();
    consumer.prepend_to_entry(copies);
    wide
}

/// Gives an output the interpolation of its input, since some targets want both stages to say the same.
fn copy_interpolation((producer, output): (&mut Module, VariableId), (consumer, input): (&Module, VariableId)) {
    let copy = |to: &mut Qualifiers, from: &Qualifiers| {
        let sampling = Flags::CENTROID | Flags::SAMPLE;
        if from.interpolation != Some(hachure_ir::Interpolation::PerVertex) {
            (to.interpolation, to.flags) = (from.interpolation, (to.flags - sampling) | from.flags & sampling);
        }
    };
    copy(&mut producer[output].qualifiers, &consumer[input].qualifiers);
    if let Some((to, from)) = producer.block_of(output).zip(consumer.block_of(input)) {
        let members = producer[to].members.iter_mut().zip(&consumer[from].members);
        members.for_each(|(to, from)| copy(&mut to.qualifiers, &from.qualifiers));
    }
}

/// Gives both ends of `link` what `target` matches them by: a location, or else a name.
fn connect(link: &Link<'_>, producer: &mut Module, consumer: &mut Module, target: Target, taken: &mut Taken) {
    let Varying { location, slots, component, .. } = link.port.detail;
    let (location, component) = match target {
        Target::Glsl(version) if !version.at_least(410, 310) => (None, None),
        Target::Glsl(_) => (location, component),
        _ => {
            let first = location.unwrap_or_else(|| taken.first_free((), 0, slots));
            taken.take((), first, slots);
            (Some(first), component)
        }
    };
    let place = |module: &mut Module, id: VariableId| {
        let members = module.block_of(id).map_or(&mut [][..], |block| &mut module[block].members);
        for (member, port) in members.iter_mut().zip(&link.port.members) {
            let Qualifiers { location: own, component, .. } = &mut member.qualifiers;
            (*own, *component) = location.map_or((None, None), |_| (port.detail.location, port.detail.component));
        }
        let qualifiers = &mut module[id].qualifiers;
        (qualifiers.location, qualifiers.component, qualifiers.semantic) = (location, component, None);
    };
    place(producer, link.output);
    let Some(input) = link.input else { return };
    place(consumer, input);
    if matches!(target, Target::Glsl(_)) {
        share_names((producer, link.output), (consumer, input), location.is_none());
    }
}

/// Gives both ends the names that OpenGL compares: those of a block and its members, or else their own.
fn share_names(
    (producer, output): (&mut Module, VariableId),
    (consumer, input): (&mut Module, VariableId),
    is_matched_by_name: bool,
) {
    let blocks = producer.block_of(output).zip(consumer.block_of(input));
    let (written, read) = match blocks {
        Some((written, read)) => (producer[written].name, consumer[read].name),
        None if is_matched_by_name => (producer[output].name, consumer[input].name),
        None => return,
    };
    let name = match (&producer[written], &consumer[read]) {
        (written, read) if written == read || consumer.symbols.get(written).is_none() => written.to_owned(),
        (_, read) => unused_name(read, &[producer]),
    };
    let name = if name == consumer[read] || name == producer[written] {
        name
    } else {
        unused_name(&name, &[producer, consumer])
    };
    let (written, read) = (producer.symbols.intern(&name), consumer.symbols.intern(&name));
    let Some((written_block, read_block)) = blocks else {
        return (producer[output].name, consumer[input].name) = (written, read);
    };
    (producer[written_block].name, consumer[read_block].name) = (written, read);
    for number in 0..producer[written_block].members.len() {
        let name = consumer.symbols.intern(&producer[producer[written_block].members[number].name]);
        let was = std::mem::replace(&mut consumer[read_block].members[number].name, name);
        // Under their new names, the members of a block with no instance name could collide with other globals.
        if was != name && consumer[input].is(Flags::ANONYMOUS) {
            let instance = unused_name("inputs", &[consumer]);
            consumer[input].name = consumer.symbols.intern(&instance);
            consumer[input].qualifiers.flags -= Flags::ANONYMOUS;
        }
    }
}

/// Direct3D matches by register too, so the consumer declares every output, in the producer's order.
fn match_signatures(links: &[Link<'_>], producer: &mut Module, consumer: &mut Module, keeps_order: bool) {
    let position = producer.find_built_in(BuiltIn::Position, Storage::Output).filter(|_| keeps_order);
    let as_input = if consumer.stage == Stage::Fragment { BuiltIn::FragCoord } else { BuiltIn::Position };
    let mut ends: Vec<_> = links.iter().map(|link| (link.output, link.input)).collect();
    if let Some(output) = position {
        let input = match as_input {
            BuiltIn::FragCoord => Some(consumer.declare_built_in(as_input, Storage::Input, TypeId::VEC4)),
            _ => consumer.find_built_in(as_input, Storage::Input),
        };
        let earlier: FxHashSet<_> = producer.globals().take_while(|&id| id != output).collect();
        ends.insert(ends.partition_point(|(id, _)| earlier.contains(id)), (output, input));
    }
    let mut inputs: Vec<_> =
        ends.iter().map(|&(output, input)| input.unwrap_or_else(|| mirror(consumer, producer, output))).collect();
    let mut outputs: Vec<_> = ends.iter().map(|&(output, _)| output).collect();
    for (module, order, storage) in [(producer, &mut outputs, Storage::Output), (consumer, &mut inputs, Storage::Input)]
    {
        if keeps_order {
            let shared: FxHashSet<_> = order.iter().copied().collect();
            order.extend(module.globals().filter(|id| module[*id].storage == storage && !shared.contains(id)));
        }
        arrange(module, order);
    }
}

/// A new input of `consumer` for the `output` of `producer`.
fn mirror(consumer: &mut Module, producer: &Module, output: VariableId) -> VariableId {
    let id = import(consumer, producer, output);
    let vertices = match consumer.stage {
        _ if consumer[id].is(Flags::PATCH) => None,
        Stage::Geometry => consumer.modes.input_primitive.map(hachure_ir::Primitive::vertices),
        Stage::TessControl | Stage::TessEvaluation => {
            let arrayed = consumer
                .globals()
                .find(|&it| consumer[it].storage == Storage::Input && consumer[it].is(Flags::ARRAYED));
            let declared = arrayed.and_then(|it| consumer.types.as_array(consumer[it].ty)?.1.count());
            Some(declared.or(consumer.modes.input_vertices).unwrap_or(MOST_PATCH_VERTICES))
        }
        _ => None,
    };
    let single = consumer.per_vertex_type(id);
    let ty = vertices.map_or(single, |count| consumer.types.intern(Type::Array(single, ArraySize::Fixed(count))));
    let for_input = |qualifiers: &mut Qualifiers| {
        (qualifiers.xfb_buffer, qualifiers.xfb_offset, qualifiers.stream) = (None, None, None);
        qualifiers.flags -= Flags::INVARIANT | Flags::PRECISE;
    };
    if let Some(block) = consumer.block_of(id) {
        consumer[block].members.iter_mut().for_each(|member| for_input(&mut member.qualifiers));
    }
    let input = &mut consumer[id];
    (input.storage, input.ty) = (Storage::Input, ty);
    for_input(&mut input.qualifiers);
    input.qualifiers.flags.set(Flags::ARRAYED, vertices.is_some());
    id
}

/// `gl_MaxPatchVertices`, which is the length of a tessellation shader's inputs unless it says otherwise.
const MOST_PATCH_VERTICES: u32 = 32;
