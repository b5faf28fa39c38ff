//! Finds members that have a block's bytes under another packing.
//!
//! A member keeps its type if the target can put that type at its offset. A struct that would be laid out otherwise gets
//! a mirror, with padding. What is left becomes plain words: rows in a uniform block, and scalars in a storage block.

mod filler;

use std::{ops::Range, rc::Rc};

use hachure_ir::{
    ArraySize, MatrixOrder, Member, Module, Packing, Qualifiers, Scalars, StructId, StructKind, Target, Type, TypeId,
    layout::{Layout, Placed, ROW, Rules, align_up},
};
use hachure_source::GlslVersion;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{downlevel, resources::suffixed};

/// How a value of the source's type is stored.
#[derive(Clone)]
pub enum Shape {
    /// As it is.
    Same,
    /// As an array of as many elements.
    Array(Rc<Shape>),
    /// As another struct, with one field for each of the source's members.
    Struct(Rc<[Field]>),
    /// As the only member of a block.
    Wrapped(Rc<Shape>),
    /// As a whole byte-address buffer, with its members at these places.
    Bytes(Rc<[Placed]>),
}

impl Shape {
    /// Whether this is a struct of `count` members, each with the number and the type that it has in the source.
    pub fn keeps_members(&self, count: usize) -> bool {
        let has_stayed =
            |(at, field): (usize, &Field)| matches!(*field, Field::Typed(index, Self::Same) if index as usize == at);
        matches!(self, Self::Struct(fields) if fields.len() == count && fields.iter().enumerate().all(has_stayed))
    }
}

/// Where one member went.
#[derive(Clone)]
pub enum Field {
    /// Into the member with this number.
    Typed(u32, Shape),
    /// Into a member that is plain words, at this offset in bytes.
    Words { member: u32, offset: u32, rules: Rules },
    /// Nowhere, since it has no bytes.
    Absent,
}

/// The members that stand for those of a struct or block.
pub struct Fitted {
    pub members: Vec<Member>,
    pub fields: Vec<Field>,
}

impl Fitted {
    /// Whether the members differ from `originals` in nothing that a struct could say.
    fn matches(&self, originals: &[Member]) -> bool {
        let key = |member: &Member| {
            let Qualifiers { offset, align, matrix_order, .. } = member.qualifiers;
            (member.ty, offset, align, matrix_order.unwrap_or(MatrixOrder::ColumnMajor))
        };
        let has_stayed =
            |(at, field): (usize, &Field)| matches!(*field, Field::Typed(index, _) if index as usize == at);
        self.fields.iter().enumerate().all(has_stayed) && self.members.iter().map(key).eq(originals.iter().map(key))
    }
}

/// How the room between members is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gaps {
    /// Members state their offsets.
    Offsets,
    Padding,
}

/// What the surroundings ask of a type.
#[derive(Clone, Copy)]
struct Room {
    /// The largest alignment that its offsets allow.
    alignment: u32,
    /// The stride that it must have, as an element of an array.
    stride: Option<u32>,
    /// The order that GLSL gives to every matrix inside a member of a block. None at the top, and in HLSL.
    order: Option<MatrixOrder>,
}

/// One member of the result.
struct Piece {
    bytes: Range<u32>,
    /// The source's members that it holds, as positions in the order of their offsets.
    held: Range<usize>,
    /// None if it is words.
    typed: Option<(Member, Shape, Layout)>,
}

/// Fits blocks to one target.
pub struct Fitter {
    target: Target,
    packing: Packing,
    /// Each struct with a mirror that was made of it, whether or not that came to be used.
    pub mirrors: FxHashMap<StructId, Vec<StructId>>,
    /// Whether the last block needed words anywhere.
    pub has_words: bool,
    /// Whether the block is a uniform one of naga's, which has `std430`'s layout but keeps aggregates to whole rows.
    pub keeps_to_rows: bool,
}

/// The largest power of two that divides `offset`, up to the largest alignment that there is.
fn alignment_of(offset: u32) -> u32 {
    1 << offset.trailing_zeros().min(5)
}

impl Fitter {
    pub fn new(target: Target) -> Self {
        Self { target, packing: Packing::Std140, mirrors: FxHashMap::default(), has_words: false, keeps_to_rows: false }
    }

    /// The members of `block` under `packing`.
    pub fn fit_block(&mut self, module: &mut Module, block: StructId, packing: Packing, gaps: Gaps) -> Fitted {
        (self.packing, self.has_words) = (packing, false);
        let room = Room { alignment: alignment_of(0), stride: None, order: None };
        self.fit_members(module, block, module.block_rules(block), room, gaps)
    }

    /// Whether arrays take whole rows.
    fn has_rows(&self) -> bool {
        self.keeps_to_rows || matches!(self.packing, Packing::Std140 | Packing::Cbuffer)
    }

    fn rules(&self, room: Room) -> Rules {
        Rules { packing: self.packing, order: room.order.unwrap_or(MatrixOrder::ColumnMajor) }
    }

    /// A type whose parts have the offsets that those of `ty` have under `source`.
    fn fit(&mut self, module: &mut Module, ty: TypeId, source: Rules, room: Room) -> Option<(TypeId, Shape)> {
        let target = Rules { packing: self.packing, order: room.order.unwrap_or(source.order) };
        match module.types.get(ty) {
            // naga's buffers hold no bools.
            _ if self.target.is_naga() && ty.is_of(Scalars::BOOL) => None,
            // naga's SPIR-V writer, which wgpu runs, indexes these wrongly inside a struct of a uniform buffer.
            _ if self.keeps_to_rows && ty.is_matrix() && ty.rows() == 2 => None,
            _ if ty.is_matrix() => {
                let version = self.target.dialect().map_or(GlslVersion::desktop(460), |dialect| dialect.version);
                let fits = source.order == target.order
                    && (self.target.is_hlsl() || !downlevel::lacks_matrix(ty, version))
                    && module.layout(ty, source).matrix_stride == module.layout(ty, target).matrix_stride;
                fits.then_some((ty, Shape::Same))
            }
            Type::Array(element, size) => {
                let stride =
                    Some(source.stride(module.layout(element, source))).filter(|_| size != ArraySize::Fixed(1));
                let alignment = room.alignment.min(alignment_of(stride.unwrap_or(0)));
                let (stored, shape) = self.fit(module, element, source, Room { alignment, stride, ..room })?;
                let target = if module.types.innermost(stored).is_matrix() { target } else { self.rules(room) };
                let natural = target.stride(module.layout(stored, target));
                if stride.is_some_and(|stride| stride != natural) || self.keeps_to_rows && natural % ROW != 0 {
                    return None;
                }

                Some(match shape {
                    Shape::Same => (ty, shape),
                    _ => (module.types.intern(Type::Array(stored, size)), Shape::Array(Rc::new(shape))),
                })
            }
            Type::Struct(id) => {
                let rows = self.keeps_to_rows.then(|| align_up(module.layout(ty, source).size, ROW));
                let fitted =
                    self.fit_members(module, id, source, Room { stride: room.stride.or(rows), ..room }, Gaps::Padding);
                Some(if fitted.matches(&module[id].members) {
                    (ty, Shape::Same)
                } else {
                    (self.mirror(module, id, fitted.members), Shape::Struct(fitted.fields.into()))
                })
            }
            _ => Some((ty, Shape::Same)),
        }
    }

    fn mirror(&mut self, module: &mut Module, original: StructId, members: Vec<Member>) -> TypeId {
        let key = |member: &Member| (member.name, member.ty, member.qualifiers.matrix_order);
        let is_alike = |&&mirror: &&StructId| module[mirror].members.iter().map(key).eq(members.iter().map(key));
        let mirrors = self.mirrors.entry(original).or_default();
        if let Some(&mirror) = mirrors.iter().find(is_alike) {
            return module.types.intern(Type::Struct(mirror));
        }
        let name = suffixed(module, module[original].name, "stored");
        let span = module[original].span;
        let (mirror, ty) = module.at(span).add_struct(name, StructKind::Inner, members);
        mirrors.push(mirror);
        ty
    }

    /// `member` with a type that the target can put at its offset, and that ends by `next`.
    fn fit_member(
        &mut self,
        module: &mut Module,
        member: &Member,
        placed: Placed,
        next: u32,
        room: Room,
    ) -> Option<(Member, Shape, Layout)> {
        let mut member = member.clone();
        let is_matrix = module.types.innermost(member.ty).is_matrix();
        let mut order = room.order;
        if self.target.is_hlsl() {
            // Each matrix states its own order.
            member.qualifiers.matrix_order = is_matrix.then_some(placed.rules.order);
        } else if self.target.is_naga() {
            (order, member.qualifiers.matrix_order) = (Some(MatrixOrder::ColumnMajor), None);
        } else if order.is_none() {
            order = Some(first_order(module, member.ty, placed.rules).unwrap_or(MatrixOrder::ColumnMajor));
            member.qualifiers.matrix_order = order.filter(|&order| order == MatrixOrder::RowMajor);
        }
        (member.qualifiers.offset, member.qualifiers.align) = (None, None);
        let room = Room { alignment: room.alignment.min(alignment_of(placed.offset)), stride: None, order };
        let target = self.rules(room).within(&member);
        // A struct is padded to its alignment. With less of that, it may end in time.
        let tighter = Some(alignment_of(next)).filter(|&alignment| alignment < room.alignment && !self.has_rows());
        [room.alignment].into_iter().chain(tighter).find_map(|alignment| {
            let (ty, shape) = self.fit(module, member.ty, placed.rules, Room { alignment, ..room })?;
            let layout = module.layout(ty, target);
            let fits = layout.alignment <= alignment
                && (!self.keeps_to_rows || ty.is_numeric() || placed.offset.is_multiple_of(ROW))
                && target.place(placed.offset, layout) == placed.offset
                && placed.offset.saturating_add(layout.size) <= next;
            fits.then(|| (Member { ty, ..member.clone() }, shape, layout))
        })
    }

    /// Divides the bytes of `originals`, in the order that `sorted` has them, into pieces that don't overlap.
    fn divide(
        &mut self,
        module: &mut Module,
        originals: &[Member],
        sorted: &[(usize, Placed)],
        room: Room,
        gaps: Gaps,
    ) -> Vec<Piece> {
        let has_rows = self.has_rows();
        let as_words =
            |bytes: Range<u32>| if has_rows { bytes.start / ROW * ROW..align_up(bytes.end, ROW) } else { bytes };
        let mut pieces: Vec<Piece> = Vec::with_capacity(sorted.len());
        for (position, &(at, placed)) in sorted.iter().enumerate() {
            let next = sorted.get(position + 1).map(|&(_, next)| next);
            let mut typed =
                self.fit_member(module, &originals[at], placed, next.map_or(u32::MAX, |it| it.offset), room);
            if let Some(((member, _, layout), next)) = typed.as_ref().zip(next)
                && self.packing == Packing::Cbuffer
                && ends_in_row_major(module, member)
            {
                // Neither the next member nor padding may go in what is left of the row.
                let end = placed.offset.saturating_add(layout.size);
                let row_end = align_up(end, ROW);
                let is_skipped = gaps == Gaps::Offsets || next.offset == row_end && next.layout.size > row_end - end;
                typed.take_if(|_| end < row_end && (next.offset < row_end || !is_skipped));
            }
            let bytes = placed.offset..if is_unbounded(module, &originals[at]) { u32::MAX } else { placed.end() };
            let bytes = if typed.is_some() { bytes } else { as_words(bytes) };
            let mut piece = Piece { bytes, held: position..position + 1, typed };
            // Words take in whatever shares a row with them.
            while let Some(earlier) = pieces.pop_if(|earlier| earlier.bytes.end > piece.bytes.start) {
                let bytes = earlier.bytes.start.min(piece.bytes.start)..earlier.bytes.end.max(piece.bytes.end);
                piece = Piece { bytes: as_words(bytes), held: earlier.held.start..piece.held.end, typed: None };
            }
            pieces.push(piece);
        }
        pieces
    }

    fn fit_members(&mut self, module: &mut Module, id: StructId, source: Rules, room: Room, gaps: Gaps) -> Fitted {
        let originals = module[id].members.clone();
        let placed = module.place_members(&originals, source).enumerate();
        let mut sorted: SmallVec<[_; 8]> =
            placed.filter(|&(at, it)| it.layout.size > 0 || is_unbounded(module, &originals[at])).collect();
        sorted.sort_by_key(|(_, placed)| placed.offset);
        let pieces = self.divide(module, &originals, &sorted, room, gaps);
        let rules = self.rules(room);
        let mut fitted =
            Fitted { members: Vec::with_capacity(pieces.len()), fields: vec![Field::Absent; originals.len()] };
        let (mut cursor, mut offsets, mut states_offsets) = (0, SmallVec::<[u32; 8]>::new(), false);
        for Piece { bytes, held, typed } in pieces {
            let held = &sorted[held];
            let (mut member, shape, layout) = match typed {
                Some((member, shape, layout)) => (member, Some(shape), layout),
                None => {
                    let member = self.words(module, held.iter().map(|&(at, _)| &originals[at]), bytes.clone());
                    let layout = module.layout(member.ty, rules);
                    (member, None, layout)
                }
            };
            if gaps == Gaps::Offsets && rules.place(cursor, layout) != bytes.start {
                (member.qualifiers.offset, states_offsets) = (Some(bytes.start), true);
            } else {
                self.pad(module, &mut fitted.members, &member, cursor..bytes.start, |cursor| {
                    rules.place(cursor, layout)
                });
            }
            let index = fitted.members.len() as u32;
            for &(at, placed) in held {
                fitted.fields[at] = match shape.clone() {
                    Some(shape) => Field::Typed(index, shape),
                    None => Field::Words { member: index, offset: placed.offset - bytes.start, rules: placed.rules },
                };
            }
            fitted.members.push(member);
            offsets.push(bytes.start);
            cursor = bytes.start.saturating_add(layout.size);
        }
        if states_offsets && self.target.is_hlsl() {
            // FXC wants `packoffset` on every member or on none.
            fitted.members.iter_mut().zip(offsets).for_each(|(member, offset)| member.qualifiers.offset = Some(offset));
        }
        if let Some((stride, last)) = room.stride.zip(fitted.members.last().cloned()) {
            let alignment =
                module.place_members(&fitted.members, rules).map(|it| it.layout.alignment).max().unwrap_or(1);
            let padded = |size| rules.stride(Layout { size, alignment, array_stride: None, matrix_stride: None });
            self.pad(module, &mut fitted.members, &last, cursor..stride, padded);
        }
        filler::avoid_names(module, &mut fitted.members, &originals);
        fitted
    }
}

fn is_unbounded(module: &Module, member: &Member) -> bool {
    matches!(module.types.as_array(member.ty), Some((_, ArraySize::Runtime)))
}

/// Whether a member ends in what HLSL calls a `row_major` matrix. DXC's SPIR-V allows nothing else in its last row.
pub fn ends_in_row_major(module: &Module, member: &Member) -> bool {
    let ty = module.types.innermost(member.ty);
    match module.types.as_struct(ty).and_then(|id| module[id].members.last()) {
        Some(last) => ends_in_row_major(module, last),
        None => ty.is_matrix() && member.qualifiers.matrix_order != Some(MatrixOrder::RowMajor),
    }
}

/// The order of the first matrix inside a `ty`.
fn first_order(module: &Module, ty: TypeId, rules: Rules) -> Option<MatrixOrder> {
    match module.types.innermost_type(ty) {
        Type::Struct(id) => {
            module[id].members.iter().find_map(|member| first_order(module, member.ty, rules.within(member)))
        }
        _ => module.types.innermost(ty).is_matrix().then_some(rules.order),
    }
}
