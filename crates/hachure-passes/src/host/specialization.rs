//! The host's values for specialization constants, which become plain constants in targets that have no others.

use hachure_ir::{
    ArraySize, Editor, ExprFlags, ExprId, ExprKind, Flags, Item, Literal, Module, Scalar, Storage, Target, Type,
    TypeId, VariableId,
};
use hachure_source::{Diagnostic, Result, Span, bail};

use crate::{Lowering, retype, scan};

/// The longest array that specialization may make.
const LONGEST: i64 = 1 << 24;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let freezes = !matches!(lowering.target, Target::Vulkan | Target::Spirv);
    let module = &mut *lowering.module;
    let is_specialization = |module: &Module, id: VariableId| matches!(module[id].storage, Storage::Specialization(_));
    if lowering.options.specialization.is_empty()
        && !(freezes && module.globals().any(|id| is_specialization(module, id)))
    {
        return Ok(());
    }
    let constants: Vec<_> = module.globals().filter(|&id| is_specialization(module, id)).collect();
    for (key, text) in &lowering.options.specialization {
        let is_named = |id: VariableId| {
            module[module[id].source_name] == **key
                || key.parse().is_ok_and(|number| module[id].storage == Storage::Specialization(number))
        };
        let named: Vec<_> = constants.iter().copied().filter(|&id| is_named(id)).collect();
        if named.is_empty() {
            let message = format!("this shader has no specialization constant `{key}`");
            lowering.warnings.push(*Diagnostic::warning(Span::NONE, message));
        }
        for id in named {
            let (ty, span) = (module[id].ty, module[id].span);
            let Some((value, scalar)) = ty.scalar().and_then(|scalar| Some((parse(text, scalar)?, scalar))) else {
                bail!(span, "`{text}` is no `{}`, so it can't be the value of `{key}`", module.describe(ty));
            };
            module[id].initializer = Some(module.at(span).literal(value, scalar));
        }
    }
    resize_workgroup(module)?;
    if freezes {
        constants.iter().for_each(|&id| module[id].storage = Storage::Constant);
    }
    resize_arrays(module, freezes)?;
    if freezes {
        drop_workgroup_constants(module);
    }
    Ok(())
}

/// Reads a literal of either language.
fn parse(text: &str, scalar: Scalar) -> Option<Literal> {
    let text = text.trim().to_ascii_lowercase();
    match scalar {
        Scalar::Bool if matches!(&*text, "true" | "1") => Some(Literal::bool(true)),
        Scalar::Bool => matches!(&*text, "false" | "0").then_some(Literal::ZERO),
        _ if scalar.is_float() => {
            text.trim_end_matches(['f', 'l', 'h']).parse().ok().filter(|it: &f64| it.is_finite()).map(Literal::float)
        }
        _ => {
            let digits = text.trim_end_matches(['u', 'l']);
            let value = match digits.strip_prefix("0x") {
                Some(hexadecimal) => i128::from_str_radix(hexadecimal, 16).ok()?,
                None => digits.parse().ok()?,
            };
            let lowest = if scalar.is_signed() { -1 << (scalar.bits() - 1) } else { 0 };
            (lowest..lowest + (1 << scalar.bits())).contains(&value).then(|| Literal::integer(value as i64, scalar))
        }
    }
}

fn resize_workgroup(module: &mut Module) -> Result<()> {
    for (axis, constant) in module.modes.workgroup_size_constants.into_iter().enumerate() {
        let Some(id) = constant else { continue };
        let Some(size @ 1..) = module[id].initializer.and_then(|value| module.evaluate_integer(value)) else {
            bail!(module[id].span, "the size of a workgroup must be at least 1");
        };
        module.modes.workgroup_size.get_or_insert([1; 3])[axis] = size as u32;
    }
    Ok(())
}

fn drop_workgroup_constants(module: &mut Module) {
    for id in std::mem::take(&mut module.modes.workgroup_size_constants).into_iter().flatten() {
        let is_used = scan::any_expression(module, |expr| module[expr].kind == ExprKind::Variable(id));
        if !is_used && module[id].is(Flags::GENERATED) {
            module.items.retain(|&item| item != Item::Variable(id));
        }
    }
}

/// Brings the lengths of arrays up to date, and with them the types and the constness of expressions.
fn resize_arrays(module: &mut Module, freezes: bool) -> Result<()> {
    // An array's element is interned before it, so one pass in order maps arrays of arrays too.
    let mut resized: Vec<TypeId> = (0..module.types.bound()).map(TypeId::new).collect();
    for (id, ty) in module.types.iter().collect::<Vec<_>>() {
        let Type::Array(element, mut size) = ty else { continue };
        if let ArraySize::Specialized { length, default } = size {
            let count = module.evaluate_integer(length).unwrap_or(default.into());
            if !(1..=LONGEST).contains(&count) {
                bail!(module[length].span, "the specialization constants make this length {count}");
            }
            let count = count as u32;
            size = if freezes { ArraySize::Fixed(count) } else { ArraySize::Specialized { length, default: count } };
        }
        resized[id.index()] = module.types.intern(Type::Array(resized[element.index()], size));
    }
    if freezes {
        keep_written_lengths(module);
    }
    let resize = |ty: TypeId| resized.get(ty.index()).copied().unwrap_or(ty);
    retype::declarations(module, |_, ty| resize(ty));
    module.map_expressions(|editor: &mut Editor<'_>, expr| {
        let (kind, ty) = (editor[expr].kind, resize(editor.ty(expr)));
        if let ExprKind::Length(array) = kind
            && let Some((_, ArraySize::Fixed(count))) = editor.types.as_array(editor.ty(array))
        {
            return Ok(editor.int(count as i32));
        }
        if matches!(kind, ExprKind::Construct(parts) if !ty.is_numeric() && parts.len() != editor.part_count(ty) as usize) {
            bail!(editor.span, "the specialization constants change this array's length, but not its elements");
        }
        let is_stale = ty != editor.ty(expr) || freezes && editor[expr].flags.contains(ExprFlags::SPECIALIZED);
        Ok(if is_stale { editor.rebuild(expr, kind, ty) } else { expr })
    })
}

/// Has each declaration go on naming the constant that gives its length.
fn keep_written_lengths(module: &mut Module) {
    let types = &module.types;
    let keep = |ty, written: &mut Option<ExprId>| {
        if let Some((_, ArraySize::Specialized { length, .. })) = types.as_array(ty) {
            *written = Some(length);
        }
    };
    module.variables.values_mut().for_each(|variable| keep(variable.ty, &mut variable.written_length));
    let members = module.structs.values_mut().flat_map(|it| &mut it.members);
    members.for_each(|member| keep(member.ty, &mut member.written_length));
}
