//! A block drawn as rows of 16 bytes.

use std::fmt::Write as _;

use hachure_ir::layout::ROW;

use crate::{Block, Placement, Variable};

/// The characters for one byte.
const SCALE: usize = 4;
/// An array with more elements is drawn as its first, the ones between, and its last.
const MOST_ELEMENTS: u32 = 3;
/// Once there are so many stretches, arrays and structs are no longer taken apart.
const MOST_STRETCHES: usize = 512;

/// Bytes that are drawn as one box.
struct Stretch {
    start: u64,
    end: u64,
    /// Padding has none.
    label: Option<String>,
}

/// The bytes of `members` that hold data. A run-time array counts as empty.
pub(super) fn data_bytes(members: &[Variable<Placement>]) -> u64 {
    let of_member = |member: &Variable<Placement>| {
        let one = member.vectors().map_or_else(|| data_bytes(&member.members), |it| (it.count * it.bytes()).into());
        one.saturating_mul(member.ty.elements().unwrap_or(0).into())
    };
    members.iter().map(of_member).fold(0, u64::saturating_add)
}

pub(super) fn draw(block: &Block, out: &mut String) {
    let stretches = stretches(block);
    let row_bytes = u64::from(ROW);
    let mut is_row_open = false;
    for stretch in &stretches {
        let mut at = stretch.start;
        while at < stretch.end {
            if !is_row_open {
                if at > stretch.start && stretch.end - at > 2 * row_bytes {
                    out.push_str("       :\n");
                    at = (stretch.end - 1) / row_bytes * row_bytes;
                }
                let _ = write!(out, "  {at:>6} |");
            }
            let end = stretch.end.min((at / row_bytes + 1) * row_bytes);
            let width = (end - at) as usize * SCALE - 1;
            let _ = match &stretch.label {
                Some(label) => write!(out, "{:width$}|", shortened(label, width)),
                None => write!(out, "{:.<width$}|", ""),
            };
            (at, is_row_open) = (end, end % row_bytes != 0);
            if !is_row_open {
                out.push('\n');
            }
        }
    }
    if is_row_open {
        out.push('\n');
    }
}

/// The end of `label`, which tells the most, in at most `width` characters.
fn shortened(label: &str, width: usize) -> String {
    match label.chars().count().checked_sub(width) {
        Some(excess @ 1..) => std::iter::once('~').chain(label.chars().skip(excess + 1)).collect(),
        _ => label.to_owned(),
    }
}

/// The block's data and padding, in order and without gaps.
fn stretches(block: &Block) -> Vec<Stretch> {
    let mut data = Vec::new();
    for member in &block.members {
        add(member, member.name().to_owned(), member.detail.offset.into(), 0, &mut data);
    }
    data.sort_by_key(|stretch| stretch.start);
    let last = u64::from(block.padded_size);
    let (mut all, mut cursor) = (Vec::new(), 0);
    for stretch in data.into_iter().chain([Stretch { start: last, end: last, label: None }]) {
        let start = stretch.start.max(cursor);
        all.push(Stretch { start: cursor, end: start, label: None });
        cursor = stretch.end.max(start);
        all.push(Stretch { start, ..stretch });
    }
    all
}

/// Adds the part of `member` that is called `path`, which is past `depth` of its array dimensions.
fn add(member: &Variable<Placement>, path: String, start: u64, depth: usize, out: &mut Vec<Stretch>) {
    let stretch = |label, start, size| Stretch { start, end: start + size, label: Some(label) };
    let may_split = out.len() < MOST_STRETCHES;
    if let Some((&length, stride)) = member.ty.array.get(depth).zip(member.detail.strides().nth(depth)) {
        let stride = u64::from(stride);
        let element = |index: u32, out: &mut _| {
            add(member, format!("{path}[{index}]"), start + u64::from(index) * stride, depth + 1, out);
        };
        match length {
            _ if stride == 0 => {}
            Some(length) if !may_split => out.push(stretch(path, start, stride * u64::from(length))),
            Some(length @ ..=MOST_ELEMENTS) => (0..length).for_each(|index| element(index, out)),
            Some(length) => {
                element(0, out);
                let between = u64::from(length - 2) * stride;
                out.push(stretch(format!("{path}[1..{}]", length - 2), start + stride, between));
                element(length - 1, out);
            }
            None => {
                element(0, out);
                out.push(stretch(format!("{path}[1..]"), start + stride, stride));
            }
        }
    } else if let Some(vectors) = member.vectors() {
        let starts = (0..vectors.count).map(|index| start + u64::from(index * vectors.stride));
        out.extend(starts.map(|start| stretch(path.clone(), start, vectors.bytes().into())));
    } else {
        for inner in &member.members {
            add(inner, format!("{path}.{}", inner.name()), start + u64::from(inner.detail.offset), 0, out);
        }
    }
}
