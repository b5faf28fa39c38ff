//! How much may pass between stages.

use std::{cmp::Reverse, fmt, str::FromStr};

use hachure_ir::{BuiltIn, Scalar, Stage};
use hachure_source::{Diagnostic, Span};

use super::{Interface, Report, varyings};
use crate::{Class, Reflection, Variable, Varying};

/// How the slots of an interface are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Counting {
    /// Every output takes whole locations, and gaps between stated locations count.
    #[default]
    Locations,
    /// The varyings that are read are packed into rows of four components, by the rule of ESSL's appendix A.
    Packed,
    /// Likewise, along with `gl_FragCoord`, `gl_FrontFacing` and `gl_PointCoord`, as in WebGL 1.
    PackedWithBuiltins,
}

/// The most that a program may use. What is `None` isn't checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// How `varying_slots` are counted.
    pub counting: Counting,
    /// The slots between two stages.
    pub varying_slots: Option<u32>,
    /// The 32-bit components between two stages.
    pub varying_components: Option<u32>,
    /// The locations of a vertex shader's inputs.
    pub vertex_inputs: Option<u32>,
    /// The locations of a fragment shader's outputs.
    pub colour_outputs: Option<u32>,
}

/// What every implementation of an API allows. One of Direct3D's 32 registers is the position's.
const NAMED: [(&str, Limits); 4] = [
    ("webgl1", Limits::new(Counting::PackedWithBuiltins, 8, 8, 1)),
    ("webgl2", Limits::new(Counting::Packed, 15, 16, 4)),
    ("vulkan", Limits::new(Counting::Locations, 16, 16, 4)),
    ("d3d11", Limits::new(Counting::Locations, 31, 32, 8)),
];

/// A name that no set of [`Limits`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownLimits(String);

impl fmt::Display for UnknownLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there are no limits called `{}`; there are {}", self.0, NAMED.map(|(name, _)| name).join(", "))
    }
}

impl std::error::Error for UnknownLimits {}

impl FromStr for Limits {
    type Err = UnknownLimits;

    fn from_str(name: &str) -> Result<Self, UnknownLimits> {
        NAMED.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| UnknownLimits(name.to_owned()))
    }
}

impl Limits {
    /// No limits.
    pub const NONE: Self = Self {
        counting: Counting::Locations,
        varying_slots: None,
        varying_components: None,
        vertex_inputs: None,
        colour_outputs: None,
    };

    const fn new(counting: Counting, slots: u32, vertex_inputs: u32, colour_outputs: u32) -> Self {
        Self {
            counting,
            varying_slots: Some(slots),
            varying_components: Some(4 * slots),
            vertex_inputs: Some(vertex_inputs),
            colour_outputs: Some(colour_outputs),
        }
    }

    pub(super) fn check_interface(
        &self,
        producer: &Reflection,
        consumer: &Reflection,
        report: &mut Report<'_>,
    ) -> Interface {
        let counted: Vec<_> = match self.counting {
            Counting::Locations => producer.outputs.iter().collect(),
            Counting::Packed | Counting::PackedWithBuiltins => {
                let read = varyings::pairs(producer, consumer).into_iter().filter(|(input, _)| input.declaration.used);
                read.filter_map(|(_, output)| output).collect()
            }
        };
        let mut shapes = Vec::new();
        counted.iter().for_each(|output| add_shapes(output, 1, &mut shapes));
        let components = shapes.iter().map(|it| it.components).fold(0, u32::saturating_add);
        if self.counting == Counting::PackedWithBuiltins {
            use BuiltIn::{FragCoord, FrontFacing, PointCoord};
            let is_counted = |it| matches!(it, FragCoord | FrontFacing | PointCoord);
            let builtins = consumer.builtins.iter().filter(|it| it.declaration.used && is_counted(it.detail.builtin));
            builtins.for_each(|builtin| add_shapes(builtin, 1, &mut shapes));
        }
        let slots = if self.counting == Counting::Locations { locations(&counted) } else { packed_rows(shapes) };
        let span = counted.last().map_or(producer.span, |it| it.declaration.span);
        let what = format!("the {} shader's outputs", producer.stage.description());
        if !exceeds(span, &what, (slots, "slots"), self.varying_slots, report) {
            exceeds(span, &what, (components, "components"), self.varying_components, report);
        }
        let varyings = counted.iter().map(|it| it.detail.varyings).fold(0, u32::saturating_add);
        Interface { from: producer.stage, to: consumer.stage, varyings, slots, components }
    }

    pub(super) fn check_stage(&self, stage: &Reflection, report: &mut Report<'_>) {
        let (variables, what, limit) = match stage.stage {
            Stage::Vertex => (&stage.inputs, "the vertex inputs", self.vertex_inputs),
            Stage::Fragment => (&stage.outputs, "the colour outputs", self.colour_outputs),
            _ => return,
        };
        let counted: Vec<_> =
            variables.iter().filter(|it| it.declaration.used || it.detail.location.is_some()).collect();
        if let Some(last) = counted.last() {
            exceeds(last.declaration.span, what, (locations(&counted), "locations"), limit, report);
        }
    }
}

fn exceeds(span: Span, what: &str, (count, unit): (u32, &str), limit: Option<u32>, report: &mut Report<'_>) -> bool {
    let Some(limit) = limit.filter(|&limit| count > limit) else { return false };
    report.add(Diagnostic::error(span, format!("{what} take {count} {unit}, and the limit is {limit}")));
    true
}

/// The locations that `variables` need: up to the last stated one, and room for those that state none.
fn locations(variables: &[&Variable<Varying>]) -> u32 {
    let mut stated = Vec::new();
    let mut unstated = 0u32;
    for &variable in variables {
        let is_spread = variable.ty.class == Class::Block && variable.ty.array.is_empty();
        for Variable { detail, .. } in if is_spread { &variable.members } else { std::slice::from_ref(variable) } {
            match detail.location {
                Some(first) => stated.push((first, first.saturating_add(detail.slots))),
                None => unstated = unstated.saturating_add(detail.slots),
            }
        }
    }
    stated.sort_unstable();
    let (end, taken) = stated.into_iter().fold((0, 0), |(end, taken), (first, last): (u32, u32)| {
        (last.max(end), taken + last.saturating_sub(first.max(end)))
    });
    end.max(unstated.saturating_add(taken))
}

/// Alike rectangles in the grid of varyings.
struct Shape {
    width: u32,
    rows: u32,
    /// How many there are: one for each element of the arrays of structs around them.
    copies: u32,
    /// The components of them all.
    components: u32,
}

fn add_shapes<D>(variable: &Variable<D>, copies: u32, out: &mut Vec<Shape>) {
    let elements = variable.ty.elements().unwrap_or(1);
    let (scalar, width, rows, components) = match variable.ty.class {
        Class::Vector { scalar, components } => (scalar, components, 1, components),
        // A matrix takes a square, and one of 2 by 2 takes two whole rows.
        Class::Matrix { scalar, columns, rows } => {
            let side = columns.max(rows);
            (scalar, if side == 3 { 3 } else { 4 }, side, columns * rows)
        }
        Class::Reference => (Scalar::U64, 1, 1, 1),
        Class::Struct | Class::Block | Class::Opaque => {
            return variable.members.iter().for_each(|it| add_shapes(it, copies.saturating_mul(elements), out));
        }
    };
    let words = scalar.bits().div_ceil(32);
    let width = u32::from(width) * words;
    out.push(Shape {
        width: width.min(4),
        rows: elements.saturating_mul(u32::from(rows) * width.div_ceil(4)),
        copies,
        components: elements.saturating_mul(copies).saturating_mul(u32::from(components) * words),
    });
}

/// The fewest rows that the packing rule fits `shapes` into. Beyond any real limit they are counted unpacked.
fn packed_rows(mut shapes: Vec<Shape>) -> u32 {
    const MOST_PACKED: u32 = 1024;
    shapes.sort_by_key(|it| Reverse((it.width, it.rows)));
    let unpacked = shapes.iter().map(|it| it.rows.saturating_mul(it.copies)).fold(0, u32::saturating_add);
    (0..unpacked)
        .take_while(|_| unpacked <= MOST_PACKED)
        .find(|&rows| fits(&shapes, rows).is_some())
        .unwrap_or(unpacked)
}

/// Packs `shapes`, the widest and then the tallest first, into a grid of `rows`.
fn fits(shapes: &[Shape], rows: u32) -> Option<()> {
    // The free rows of each column stay in one piece, so their number is all that matters.
    let mut free = [rows; 4];
    for shape in shapes.iter().flat_map(|shape| std::iter::repeat_n(shape, shape.copies as usize)) {
        let first = match shape.width {
            1 => (0..4).filter(|&column| free[column] >= shape.rows).min_by_key(|&column| free[column])?,
            2 if free[0] < shape.rows => 2,
            _ => 0,
        };
        for column in &mut free[first..][..shape.width as usize] {
            *column = column.checked_sub(shape.rows)?;
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(shapes: &[(u32, u32)]) -> u32 {
        packed_rows(shapes.iter().map(|&(width, rows)| Shape { width, rows, copies: 1, components: 0 }).collect())
    }

    #[test]
    fn narrow_varyings_share_rows() {
        assert_eq!(rows(&[(1, 1), (3, 1), (2, 1), (2, 1)]), 2);
        assert_eq!(rows(&[(1, 8), (3, 8)]), 8);
    }

    #[test]
    fn an_array_is_never_split_across_columns() {
        assert_eq!(rows(&[(1, 9)]), 9);
        assert_eq!(rows(&[(2, 5), (2, 5), (2, 5)]), 10);
    }
}
