//! What geometry, tessellation, task and mesh shaders need of their entry points.

use hachure_ir::{
    BinaryOp, BuiltIn, Direction, Editor, ExprFlags, ExprId, ExprKind, Exprs, Flags, Item, Module, NativeForm, Op,
    Primitive, ShaderModel, Stage, StmtKind, Storage, Target, Type, TypeId, VariableId, for_each_statement,
};
use hachure_source::{Diagnostic, Result};

use super::{
    Model,
    code::Code,
    entry::Entry,
    intrinsics::{act, nothing},
    rays,
    signature::Carrier,
    users::Users,
};

/// The most control points that a patch can have.
const LARGEST_PATCH: u32 = 32;

/// How many elements of the globals that pass `test` the code reaches, or none if it computes an index.
fn extent(module: &Module, test: impl Fn(VariableId) -> bool) -> Option<u32> {
    let mut extent = Some(0);
    for function in module.definitions() {
        module.walk_block(&module[function].body, &mut |expr| {
            if let ExprKind::Index(base, index) = module[expr].kind
                && matches!(module[base].kind, ExprKind::Variable(id) if test(id))
            {
                let index = module.evaluate_integer(index).map(|index| index.clamp(0, 31) as u32);
                extent = extent.zip(index).map(|(extent, index)| extent.max(index + 1));
            }
        });
    }
    extent
}

/// Infers what GLSL leaves to the other tessellation stage or to the host, and HLSL wants in the text.
pub(super) fn complete_modes(module: &mut Module, warnings: &mut Vec<Diagnostic>) {
    if !matches!(module.stage, Stage::TessControl | Stage::TessEvaluation) {
        return;
    }
    let span = module.entry_span();
    let mut warn = |message: String, note| warnings.push(*Diagnostic::warning(span, message).with_note(note));
    let unlinked = "to settle it, link this shader with a tessellation stage that states it";
    if module.modes.input_primitive.is_none() {
        let levels = |built_in| extent(module, |id| module[id].qualifiers.built_in == Some(built_in));
        let domain = match (levels(BuiltIn::TessLevelOuter), levels(BuiltIn::TessLevelInner)) {
            (Some(4..), _) | (_, Some(2..) | None) => Primitive::Quads,
            (Some(1..=2), Some(0)) => Primitive::Isolines,
            _ => Primitive::Triangles,
        };
        module.modes.input_primitive = Some(domain);
        warn(format!("the shader states no domain, so it is taken to tessellate `{}` evenly", domain.word()), unlinked);
    }
    if module.modes.input_vertices.is_none() {
        let used = extent(module, |id| module[id].storage == Storage::Input && module[id].is(Flags::ARRAYED));
        let size = match (module.modes.output_vertices, used) {
            (Some(size), _) => size.max(used.unwrap_or(0)),
            (None, Some(0)) => module.modes.input_primitive.map_or(3, Primitive::vertices),
            (None, used) => used.unwrap_or(LARGEST_PATCH),
        };
        module.modes.input_vertices = Some(size);
        let note =
            if module.stage == Stage::TessControl { "the host must draw patches of that size" } else { unlinked };
        warn(format!("the shader states no size for its input patch, so it is taken to be {size}"), note);
    }
}

/// How many vertices the stage reads at once.
pub(super) fn input_vertices(module: &Module) -> u32 {
    match module.stage {
        Stage::Geometry => module.modes.input_primitive.map_or(3, Primitive::vertices),
        _ => module.modes.input_vertices.unwrap_or(LARGEST_PATCH),
    }
}

/// Deals with the globals that belong in no struct of the signature.
pub(super) fn prepare(module: &mut Module, model: Model, entry: &mut Entry, users: &Users) -> Result<()> {
    let span = module.span;
    match module.stage {
        Stage::Task => {
            let payload = rays::as_struct(module, entry, Storage::TaskPayload, "Payload", TypeId::UINT);
            module[payload].storage = Storage::Shared;
            entry.payload = Some(module.variable(payload));
            Ok(())
        }
        Stage::Mesh => {
            let built_in = match module.modes.output_primitive {
                Some(Primitive::Lines) => BuiltIn::LineIndices,
                Some(Primitive::Triangles) => BuiltIn::TriangleIndices,
                _ => return Err(model.lacks(span, "a mesh of points", Target::Vulkan)),
            };
            check_mesh_outputs(module, model, users)?;
            if module.globals().any(|id| module[id].storage == Storage::TaskPayload) {
                let payload = rays::as_struct(module, entry, Storage::TaskPayload, "Payload", TypeId::UINT);
                rays::make_parameter(module, entry, payload, Direction::In);
            }
            let ty = module.types.array(built_in.element_type(), module.modes.output_primitives.unwrap_or(1).max(1));
            let name = if built_in == BuiltIn::LineIndices { "lines" } else { "triangles" };
            let indices = entry.parameter(module, name, ty, Direction::Out);
            module[indices].qualifiers.built_in = Some(built_in);
            if let Some(id) = module.find_built_in(built_in, Storage::Output) {
                entry.replace(id, module.variable(indices));
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// HLSL's mesh outputs can only be written, and only by the entry point.
fn check_mesh_outputs(module: &Module, model: Model, users: &Users) -> Result<()> {
    let is_output = |id: VariableId| module[id].storage == Storage::Output;
    if let Some(id) = module.globals().find(|&id| is_output(id) && users.beside(None, id)) {
        return Err(model.lacks(module[id].span, "a mesh output that other functions use", Target::Vulkan));
    }
    let mut read = None;
    for_each_statement(module.entry.map_or(&[][..], |entry| &module[entry].body), &mut |statement| {
        module.for_each_root(&statement.kind, |root| {
            let is_target = matches!(statement.kind, StmtKind::Assign { target, .. } if target == root);
            if !is_target
                && module.any(root, &mut |it| matches!(module[it].kind, ExprKind::Variable(id) if is_output(id)))
            {
                read.get_or_insert(module[root].span);
            }
        });
    });
    read.map_or(Ok(()), |span| Err(model.lacks(span, "reading a mesh shader's outputs", Target::Vulkan)))
}

/// Adds the parameter that holds the vertices, the primitives or the patch's values.
pub(super) fn struct_parameter(module: &mut Module, entry: &mut Entry, carrier: Carrier, ty: TypeId) -> ExprId {
    let (stage, inputs) = (module.stage, input_vertices(module));
    let outputs = module.modes.output_vertices.unwrap_or(1).max(1);
    let (name, ty, direction) = match (stage, carrier) {
        (Stage::Geometry, _) => ("input", module.types.array(ty, inputs), Direction::In),
        (_, Carrier::Input) => {
            let name = module.symbols.intern(if stage == Stage::TessControl { "InputPatch" } else { "OutputPatch" });
            ("input", module.types.intern(Type::Native { name, element: Some(ty), count: Some(inputs) }), Direction::In)
        }
        (Stage::TessEvaluation, _) => ("patch", ty, Direction::In),
        (_, Carrier::Patch) => ("patch", ty, Direction::InOut),
        (Stage::TessControl, _) => ("output", module.types.array(ty, outputs), Direction::InOut),
        (_, Carrier::Output) => ("output", module.types.array(ty, outputs), Direction::Out),
        _ => ("primitive", module.types.array(ty, module.modes.output_primitives.unwrap_or(1).max(1)), Direction::Out),
    };
    let id = entry.common_parameter(module, name, ty, direction);
    // The printer goes by these for `triangle`, `vertices` and `primitives`.
    module[id].qualifiers.flags.set(Flags::ARRAYED, matches!(stage, Stage::Geometry | Stage::Mesh));
    module[id].qualifiers.flags.set(Flags::PER_PRIMITIVE, carrier == Carrier::Primitive);
    module.variable(id)
}

/// Declares the tessellation levels, which HLSL wants in both stages' signatures whether or not they are used.
pub(super) fn declare_levels(module: &mut Module) {
    let storage = match module.stage {
        Stage::TessControl => Storage::Output,
        Stage::TessEvaluation => Storage::Input,
        _ => return,
    };
    for (built_in, count) in [(BuiltIn::TessLevelInner, 2), (BuiltIn::TessLevelOuter, 4)] {
        let ty = module.types.array(TypeId::FLOAT, count);
        module.declare_built_in(built_in, storage, ty);
    }
}

/// Reads `gl_SamplePosition` from the render target, by the index of the sample.
pub(super) fn lower_sample_position(module: &mut Module) -> Result<()> {
    let Some(position) = module.find_built_in(BuiltIn::SamplePosition, Storage::Input) else { return Ok(()) };
    module.span = module[position].span;
    let sample = module.declare_built_in(BuiltIn::SampleId, Storage::Input, TypeId::INT);
    module.items.retain(|&item| item != Item::Variable(position));
    module.map_expressions(|editor, expr| {
        if editor[expr].kind != ExprKind::Variable(position) {
            return Ok(expr);
        }
        let (sample, centre) = (editor.variable(sample), editor.float(0.5));
        let name = "GetRenderTargetSamplePosition";
        let offset = editor.native(NativeForm::Function, name, &[sample], TypeId::VEC2, ExprFlags::empty());
        Ok(editor.binary(BinaryOp::Add, offset, centre))
    })
}

const fn takes_stream(op: Op) -> bool {
    matches!(op, Op::EmitStreamVertex | Op::EndStreamPrimitive)
}

/// One more than the highest vertex stream that the shader names.
pub(super) fn stream_count(module: &Module, model: Model) -> Result<u8> {
    if module.stage != Stage::Geometry {
        return Ok(1);
    }
    let mut last = (0, module.span);
    let mut note = |number: u64, span| last = if number > last.0 { (number, span) } else { last };
    for id in module.globals().filter(|&id| module[id].storage == Storage::Output) {
        note(module[id].qualifiers.stream.map_or(0, u64::from), module[id].span);
    }
    for function in module.definitions() {
        module.walk_block(&module[function].body, &mut |expr| match module[expr].kind {
            ExprKind::Intrinsic(op, arguments) if takes_stream(op) => {
                note(module.evaluate_integer(module[arguments][0]).unwrap_or(0) as u64, module[expr].span);
            }
            _ => {}
        });
    }
    match last {
        (0, _) => Ok(1),
        (number @ 1..4, span) if module.modes.output_primitive == Some(Primitive::Points) => {
            model.require(ShaderModel::V5_0, span, "several vertex streams").map(|()| number as u8 + 1)
        }
        (_, span) => Err(model.lacks(span, "this vertex stream: it has four, and only for points", Target::Vulkan)),
    }
}

/// Whether this is a geometry shader that emits no vertex.
pub(super) fn is_silent(module: &Module) -> bool {
    module.stage == Stage::Geometry
        && ![Op::EmitVertex, Op::EmitStreamVertex].iter().any(|&op| module.usage.has_intrinsic(op))
}

/// Whether a function other than the entry point emits vertices.
pub(super) fn emits_outside_entry(module: &Module) -> bool {
    let mut found = false;
    for item in &module.items {
        if let Item::Function(id) = *item
            && Some(id) != module.entry
        {
            module.walk_block(&module[id].body, &mut |expr| {
                found |= matches!(module[expr].kind, ExprKind::Intrinsic(Op::EmitVertex | Op::EmitStreamVertex, _));
            });
        }
    }
    found
}

/// Lowers the functions that emit vertices, primitives and tasks.
pub(super) fn intrinsic(
    editor: &mut Editor<'_>,
    code: &Code<'_>,
    expr: ExprId,
    op: Op,
    arguments: &[ExprId],
) -> Result<ExprId> {
    let entry = code.entry;
    let number = if takes_stream(op) { editor.evaluate_integer(arguments[0]).unwrap_or(0) } else { 0 };
    match (op, entry.streams.get(number as usize)) {
        (Op::EmitVertex | Op::EmitStreamVertex, Some(stream_and_vertex)) => {
            entry.epilogue.iter().for_each(|statement| editor.push(statement.clone()));
            Ok(editor.native(NativeForm::Method, "Append", stream_and_vertex, TypeId::VOID, ExprFlags::EFFECTS))
        }
        (Op::EndPrimitive | Op::EndStreamPrimitive, Some(&[stream, _])) => {
            Ok(editor.native(NativeForm::Method, "RestartStrip", &[stream], TypeId::VOID, ExprFlags::EFFECTS))
        }
        (Op::EmitMeshTasks, _) => {
            let arguments: Exprs = arguments.iter().copied().chain(entry.payload).collect();
            act(editor, NativeForm::Function, "DispatchMesh", &arguments);
            Ok(nothing(editor))
        }
        _ => Ok(expr),
    }
}
