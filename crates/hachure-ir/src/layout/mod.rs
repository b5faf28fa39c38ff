//! Where the bytes of a buffer lie: every [`Packing`], written once for front ends, passes, printers and reflection.
//!
//! Sums saturate, so a size or offset of `u32::MAX` means "too large".

#[cfg(test)]
mod tests;

use crate::{MatrixOrder, Member, Module, Packing, Scalar, Shape, StructId, Type, TypeId};

/// The bytes in a row of a constant buffer, which is also what `std140` rounds arrays and structs to.
pub const ROW: u32 = 16;

/// The least multiple of `alignment` that isn't below `offset`.
#[inline]
pub fn align_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

/// All that decides the layout of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// The block's rule.
    pub packing: Packing,
    /// The order of the matrices that have none of their own.
    pub order: MatrixOrder,
}

impl Rules {
    /// The rules at the top of a block.
    pub const fn new(packing: Packing) -> Self {
        let packing = if matches!(packing, Packing::Shared | Packing::Packed) { Packing::Std140 } else { packing };
        Self { packing, order: MatrixOrder::ColumnMajor }
    }

    /// The rules inside `member`.
    #[must_use]
    pub fn within(self, member: &Member) -> Self {
        Self { order: member.qualifiers.matrix_order.unwrap_or(self.order), ..self }
    }

    /// How many vectors a matrix is stored as, and how many components each has.
    pub const fn vectors(self, matrix: TypeId) -> (u8, u8) {
        match self.order {
            MatrixOrder::ColumnMajor => (matrix.columns(), matrix.rows()),
            MatrixOrder::RowMajor => (matrix.rows(), matrix.columns()),
        }
    }

    /// The alignment of an array or struct whose parts need `alignment`.
    fn aggregate_alignment(self, alignment: u32) -> u32 {
        match self.packing {
            Packing::Std430 | Packing::Scalar | Packing::Structured => alignment,
            Packing::Std140 | Packing::Shared | Packing::Packed | Packing::Cbuffer => alignment.max(ROW),
        }
    }

    /// Whether the padding at the end of an array or struct is its own, so that the next member can't lie there.
    const fn owns_padding(self) -> bool {
        !matches!(self.packing, Packing::Scalar | Packing::Cbuffer)
    }

    fn vector(self, scalar: Scalar, components: u8) -> Layout {
        let (bytes, components) = (scalar.bits() / 8, u32::from(components));
        let alignment = match self.packing {
            Packing::Scalar | Packing::Cbuffer | Packing::Structured => bytes,
            _ => bytes * components.next_power_of_two(),
        };
        Layout::plain(bytes * components, alignment)
    }

    /// The distance between array elements that are each laid out as `element`.
    pub fn stride(self, element: Layout) -> u32 {
        align_up(element.size, self.aggregate_alignment(element.alignment))
    }

    fn sequence(self, element: Layout, count: u32) -> Layout {
        let stride = self.stride(element);
        let size = match count.checked_sub(1) {
            Some(others) if !self.owns_padding() => stride.saturating_mul(others).saturating_add(element.size),
            _ => stride.saturating_mul(count),
        };
        Layout { size, alignment: self.aggregate_alignment(element.alignment), array_stride: Some(stride), ..element }
    }

    fn matrix(self, scalar: Scalar, ty: TypeId) -> Layout {
        let (count, components) = self.vectors(ty);
        let vector = self.vector(scalar, components);
        // In a constant buffer a matrix of one vector packs as that vector does.
        let whole =
            if count == 1 && self.packing == Packing::Cbuffer { vector } else { self.sequence(vector, count.into()) };
        Layout { array_stride: None, matrix_stride: Some(self.stride(vector)), ..whole }
    }

    /// The first offset from `cursor` on where something laid out as `layout` may start.
    pub fn place(self, cursor: u32, layout: Layout) -> u32 {
        match self.packing {
            Packing::Cbuffer if layout.size == 0 => cursor,
            Packing::Cbuffer if (cursor % ROW).saturating_add(layout.size) > ROW => align_up(cursor, ROW),
            _ => align_up(cursor, layout.alignment),
        }
    }
}

/// How a type lies in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The bytes that it occupies: the next member may start here. A run-time array, or a resource, takes none.
    pub size: u32,
    /// What its offset is a multiple of. In a constant buffer a vector also keeps within a row: see [`Rules::place`].
    pub alignment: u32,
    /// The distance between the elements of the outermost dimension, if it is an array.
    pub array_stride: Option<u32>,
    /// The distance between columns, or rows if it is row-major, if it is a matrix or an array of them.
    pub matrix_stride: Option<u32>,
}

impl Layout {
    const fn plain(size: u32, alignment: u32) -> Self {
        Self { size, alignment, array_stride: None, matrix_stride: None }
    }
}

/// Where a member lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    /// From the start of its struct or block.
    pub offset: u32,
    /// The layout of its type.
    pub layout: Layout,
    /// The rules inside it, with its own matrix order.
    pub rules: Rules,
}

impl Placed {
    /// The offset after its last byte.
    pub const fn end(&self) -> u32 {
        self.offset.saturating_add(self.layout.size)
    }
}

impl Module {
    /// How `ty` lies in a buffer.
    pub fn layout(&self, ty: TypeId, rules: Rules) -> Layout {
        match self.types.get(ty) {
            Type::Numeric(scalar, Shape::Matrix { .. }) => rules.matrix(scalar, ty),
            Type::Numeric(scalar, _) => rules.vector(scalar, ty.rows()),
            Type::BufferReference(_) => rules.vector(Scalar::U64, 1),
            Type::AtomicCounter => rules.vector(Scalar::U32, 1),
            Type::Array(element, size) => rules.sequence(self.layout(element, rules), size.count().unwrap_or(0)),
            Type::Struct(id) => {
                let (end, alignment) = self
                    .place_members(&self[id].members, rules)
                    .fold((0, 1), |(end, alignment), it| (it.end().max(end), it.layout.alignment.max(alignment)));
                let alignment = rules.aggregate_alignment(alignment);
                Layout::plain(if rules.owns_padding() { align_up(end, alignment) } else { end }, alignment)
            }
            _ => Layout::plain(0, 1),
        }
    }

    /// Where each of `members` lies, in order, heeding `offset` and `align`.
    pub fn place_members<'a>(&'a self, members: &'a [Member], rules: Rules) -> impl Iterator<Item = Placed> + 'a {
        // In a constant buffer, members with no `packoffset` come after all that have one.
        let stated_come_first = rules.packing == Packing::Cbuffer;
        let is_mixed = stated_come_first && members.iter().any(|member| member.qualifiers.offset.is_none());
        let stated_end = |member: &Member| {
            Some(member.qualifiers.offset?.saturating_add(self.layout(member.ty, rules.within(member)).size))
        };
        let mut cursor = if is_mixed { members.iter().filter_map(stated_end).max().unwrap_or(0) } else { 0 };
        members.iter().map(move |member| {
            let rules = rules.within(member);
            let layout = self.layout(member.ty, rules);
            let offset = member.qualifiers.offset.unwrap_or_else(|| rules.place(cursor, layout));
            let placed = Placed { offset: align_up(offset, member.qualifiers.align.unwrap_or(1)), layout, rules };
            if !stated_come_first || member.qualifiers.offset.is_none() {
                cursor = placed.end();
            }
            placed
        })
    }

    /// The rules of a buffer's block. Any other struct is taken as `std140`.
    pub fn block_rules(&self, block: StructId) -> Rules {
        Rules::new(self[block].packing().unwrap_or(Packing::Std140))
    }

    /// Where each member of a buffer's block lies.
    pub fn place_block(&self, block: StructId) -> impl Iterator<Item = Placed> {
        self.place_members(&self[block].members, self.block_rules(block))
    }

    /// The offset after the last member of a buffer's block. A run-time array counts as empty.
    pub fn block_size(&self, block: StructId) -> u32 {
        self.place_block(block).map(|placed| placed.end()).max().unwrap_or(0)
    }
}
