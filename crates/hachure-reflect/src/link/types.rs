//! Comparing the types that two stages give one thing.

use super::Difference;
use crate::{Class, Type, Variable};

/// What must be the same beside the shapes of the types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    /// Nothing.
    Shape,
    /// Nothing, and one side is HLSL, whose rows are the other's columns.
    TransposedShape,
    /// The names of members too.
    Names,
}

/// The first difference between `here` and `there`, which are called `path`.
///
/// `compare` looks for one in the details of each pair of variables or members whose types agree.
pub(super) fn first_difference<D>(
    path: &str,
    (here, there): (&Variable<D>, &Variable<D>),
    likeness: Likeness,
    compare: &impl Fn(&str, &Variable<D>, &Variable<D>) -> Option<Difference>,
) -> Option<Difference> {
    let class = match there.ty.class {
        Class::Matrix { scalar, columns, rows } if likeness == Likeness::TransposedShape => {
            Class::Matrix { scalar, columns: rows, rows: columns }
        }
        Class::Struct | Class::Block if likeness != Likeness::Names && !here.members.is_empty() => here.ty.class,
        class => class,
    };
    let is_named = class == Class::Opaque || class == Class::Struct && likeness == Likeness::Names;
    let is_alike =
        here.ty.class == class && here.ty.array == there.ty.array && (!is_named || here.ty.name == there.ty.name);
    let spans = Some((here.declaration.span, there.declaration.span));
    let is = |ty: &Type| format!("is `{ty}`");
    let found = match is_alike {
        true => compare(path, here, there),
        false => Some(Difference { subject: path.to_owned(), here: is(&here.ty), there: is(&there.ty), spans }),
    };
    let found = found.or_else(|| members_difference(path, (&here.members, &there.members), likeness, compare))?;
    Some(Difference { spans: found.spans.or(spans), ..found })
}

/// The first difference between the members of two structs or blocks.
pub(super) fn members_difference<D>(
    path: &str,
    (here, there): (&[Variable<D>], &[Variable<D>]),
    likeness: Likeness,
    compare: &impl Fn(&str, &Variable<D>, &Variable<D>) -> Option<Difference>,
) -> Option<Difference> {
    let in_member = here.iter().zip(there).find_map(|(here, there)| {
        if likeness == Likeness::Names && here.name() != there.name() {
            let renamed = Difference::between(path, here.name(), there.name(), |it| format!("has the member `{it}`"))?;
            return Some(Difference { spans: Some((here.declaration.span, there.declaration.span)), ..renamed });
        }
        first_difference(&format!("{path}.{}", here.name()), (here, there), likeness, compare)
    });
    let counted = |count| format!("has {count} member{}", if count == 1 { "" } else { "s" });
    in_member.or_else(|| Difference::between(path, here.len(), there.len(), counted))
}

/// Compares no details.
pub(super) fn no_details<D>(_: &str, _: &Variable<D>, _: &Variable<D>) -> Option<Difference> {
    None
}
