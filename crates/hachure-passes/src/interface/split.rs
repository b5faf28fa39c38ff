//! Taking an input or output apart, or putting one of another type in its place.

use hachure_ir::{
    Editor, ExprId, ExprKind, Flags, Interpolation, Item, Module, Op, Qualifiers, Rewrite, Stage, StmtKind, Storage,
    StructKind, Type, TypeId, Variable, VariableId,
};
use hachure_source::{Result, bail};

use super::{Role, free_name, linking::link_name, role};
use crate::scan;

/// More slots than any pipeline has.
const MOST_SLOTS: u32 = 512;

/// Which parts of a variable get variables of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parts {
    All,
    /// Those that the code names.
    Used,
}

/// Replaces an input or output by one for each of its members, elements or columns.
pub(super) fn into_parts(module: &mut Module, id: VariableId, wanted: Parts) -> Result<Vec<VariableId>> {
    let ty = module.per_vertex_type(id);
    check_size(module, id)?;
    module.span = module[id].span;
    let mut next = module[id].qualifiers.location;
    let mut parts: Vec<_> = (0..module.part_count(ty)).map(|at| declare_part(module, id, at, &mut next)).collect();
    let mut paths = Paths { whole: id, parts: &parts, used: vec![false; parts.len()], is_dry: true, others: 0 };
    module.rewrite(&mut paths)?;
    if paths.others > 0 {
        insert_before(module, id, &parts);
        let values: Vec<_> = parts.iter().map(|&part| module.variable(part)).collect();
        let copy =
            |module: &mut Module, whole| (0..).zip(&values).map(|(at, &it)| (it, module.part(whole, at))).collect();
        shadow(module, id, |module| module.construct(ty, &values), copy)?;
        return Ok(parts);
    }
    paths.is_dry = false;
    module.rewrite(&mut paths)?;
    let mut used = paths.used.into_iter();
    parts.retain(|_| used.next() == Some(true) || wanted == Parts::All);
    insert_before(module, id, &parts);
    module.items.retain(|&item| item != Item::Variable(id));
    Ok(parts)
}

/// Each change walks the whole module, so their number needs a limit.
fn check_size(module: &Module, id: VariableId) -> Result<()> {
    let variables = module.globals().filter(|&it| role(module, &module[it]).is_some());
    let slots = variables.map(|it| module.slots(module.per_vertex_type(it))).fold(0, u32::saturating_add);
    if slots > MOST_SLOTS {
        bail!(module[id].span, "a stage's inputs and outputs can't take up more than {MOST_SLOTS} locations");
    }
    Ok(())
}

fn declare_part(module: &mut Module, id: VariableId, at: u32, next_location: &mut Option<u32>) -> VariableId {
    let (whole, ty) = (module[id].clone(), module.per_vertex_type(id));
    let (base, mut qualifiers) = (link_name(module, id), whole.qualifiers);
    let source = if module.block_of(id).is_some() { base } else { &module[whole.source_name] };
    qualifiers.flags -= Flags::ANONYMOUS;
    let (name, source_name, part_ty) = match module.members(ty).get(at as usize) {
        Some(member) => {
            let own = member.qualifiers;
            qualifiers = Qualifiers {
                flags: own.flags | qualifiers.flags,
                interpolation: own.interpolation.or(qualifiers.interpolation),
                ..own
            };
            let name = module[member.name].trim_start_matches('_');
            let base = base.trim_end_matches('_');
            (format!("{base}_{name}"), format!("{source}.{}", &module[member.source_name]), member.ty)
        }
        None => {
            qualifiers.location = None;
            let base = module[whole.name].trim_end_matches('_');
            (format!("{base}_{at}"), format!("{source}[{at}]"), module.types.element(ty).unwrap_or(ty))
        }
    };
    qualifiers.location = qualifiers.location.or(*next_location);
    *next_location = qualifiers.location.map(|location| location.saturating_add(module.slots(part_ty)));
    let ty = match module.types.as_array(whole.ty) {
        Some((_, size)) if whole.is(Flags::ARRAYED) => module.types.intern(Type::Array(part_ty, size)),
        _ => part_ty,
    };
    let name = free_name(module, &name);
    let source_name = module.symbols.intern(&source_name);
    module.variables.push(Variable { name, source_name, ty, qualifiers, written_length: None, ..whole })
}

fn insert_before(module: &mut Module, id: VariableId, new: &[VariableId]) {
    let at = module.items.iter().position(|&item| item == Item::Variable(id)).unwrap_or(0);
    module.items.splice(at..at, new.iter().map(|&part| Item::Variable(part)));
}

/// Replaces each constant path to a part by that part's variable, and counts the other uses of the whole.
struct Paths<'a> {
    whole: VariableId,
    parts: &'a [VariableId],
    used: Vec<bool>,
    /// Whether it only counts.
    is_dry: bool,
    others: usize,
}

impl Rewrite for Paths<'_> {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let (base, at) = match editor[expr].kind {
            ExprKind::Variable(id) if id == self.whole => {
                self.others += 1;
                return Ok(None);
            }
            ExprKind::Member(base, at) => (base, Some(at.into())),
            ExprKind::Index(base, at) if editor[at].is_constant() && editor.root_variable(base) == Some(self.whole) => {
                (base, editor.evaluate_integer(at))
            }
            _ => return Ok(None),
        };
        let (root, vertex) = match (editor[base].kind, editor[self.whole].is(Flags::ARRAYED)) {
            (ExprKind::Index(root, vertex), true) => (root, Some(vertex)),
            (_, true) => return Ok(None),
            _ => (base, None),
        };
        let at = at.and_then(|at| usize::try_from(at).ok()).filter(|&at| at < self.parts.len());
        let Some(at) = at.filter(|_| editor[root].kind == ExprKind::Variable(self.whole)) else { return Ok(None) };
        self.used[at] = true;
        let (part, vertex) = (editor.variable(self.parts[at]), vertex.map(|it| editor.visit(self, it)).transpose()?);
        Ok(Some(if self.is_dry { expr } else { vertex.map_or(part, |vertex| editor.index(part, vertex)) }))
    }
}

/// Makes an input or output a private variable. An input starts as `value`; an output is stored as `stores` says.
pub(super) fn shadow(
    module: &mut Module,
    id: VariableId,
    value: impl FnOnce(&mut Module) -> ExprId,
    stores: impl FnOnce(&mut Module, ExprId) -> Vec<(ExprId, ExprId)>,
) -> Result<()> {
    let Variable { storage, span, qualifiers, .. } = module[id];
    let is_interpolated = scan::any_expression(module, |expr| {
        matches!(module[expr].kind, ExprKind::Intrinsic(op, arguments)
            if (Op::InterpolateAtCentroid..=Op::InterpolateAtOffset).contains(&op)
                && module.root_variable(module[arguments][0]) == Some(id))
    });
    if is_interpolated
        || qualifiers.flags.contains(Flags::ARRAYED)
        || storage == Storage::Output && module.stage == Stage::TessControl
    {
        bail!(span, "this target needs the parts of this variable declared, and used, one by one");
    }
    if let Some(block) = module.block_of(id) {
        let members = module[block].members.iter().cloned().map(|mut member| {
            member.qualifiers = Qualifiers { precision: member.qualifiers.precision, ..Qualifiers::default() };
            member
        });
        module[block].members = members.collect();
        module[block].kind = StructKind::Inner;
        let is_user = |item: &Item| matches!(*item, Item::Variable(id) if module.types.innermost_struct(module[id].ty) == Some(block));
        let at = module.items.iter().position(is_user).unwrap_or(0);
        module.items.insert(at, Item::Struct(block));
    }
    module[id].storage = Storage::Private;
    let flags = qualifiers.flags & Flags::PRECISE;
    module[id].qualifiers = Qualifiers { flags, precision: qualifiers.precision, ..Qualifiers::default() };
    if storage == Storage::Input {
        module[id].initializer = Some(value(module.at(span)));
        return Ok(());
    }
    let whole = module.at(span).variable(id);
    let stores = stores(module, whole).into_iter().map(|(target, value)| StmtKind::assign(target, value));
    let stores: Vec<_> = stores.map(|kind| module.statement(kind)).collect();
    if module.stage != Stage::Geometry {
        module.append_to_entry(&stores);
        return Ok(());
    }
    module.map_expressions(|editor, expr| {
        if matches!(editor[expr].kind, ExprKind::Intrinsic(Op::EmitVertex | Op::EmitStreamVertex, _)) {
            stores.iter().for_each(|store| editor.push(store.clone()));
        }
        Ok(expr)
    })
}

/// Has a scalar or vector pass through the interface as a `ty`, which has the same shape.
pub(super) fn convert(module: &mut Module, id: VariableId, ty: TypeId) -> Result<()> {
    let (Some(inside), Some(outside)) = (module[id].ty.scalar(), ty.scalar()) else { return Ok(()) };
    check_size(module, id)?;
    let carrier = module.variables.push(Variable { ty, ..module[id].clone() });
    if outside.is_integer() && role(module, &module[id]) == Some(Role::Varying) {
        module[carrier].qualifiers.interpolation = Some(Interpolation::Flat);
    }
    insert_before(module, id, &[carrier]);
    if module[id].storage == Storage::Input {
        module.items.retain(|&item| item != Item::Variable(id));
        return module.map_expressions(|editor, expr| {
            if editor[expr].kind != ExprKind::Variable(id) {
                return Ok(expr);
            }
            let carried = editor.variable(carrier);
            Ok(editor.convert(carried, inside))
        });
    }
    let name = format!("{}_value", module[module[id].name].trim_end_matches('_'));
    module[id].name = free_name(module, &name);
    let place = module.variable(carrier);
    shadow(module, id, |_| place, |module, whole| vec![(place, module.convert(whole, outside))])
}
