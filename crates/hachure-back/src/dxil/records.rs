//! Each resource in the terms of DXIL's `dx.resources` metadata.

use std::fmt::Write as _;

use hachure_ir::{Dimension, Scalar};
use hachure_reflect::{
    Binding, Block, BlockForm, BlockKind, Memory, Normalized, Reflection, Register, Resource, ResourceKind, Texture,
    Variable,
};

/// How the listing speaks of one kind of register.
pub(super) struct RegisterClass {
    pub word: &'static str,
    pub prefix: &'static str,
    /// What the name of a resource's symbol ends in.
    suffix: &'static str,
    /// Its place among the four lists of `dx.resources`.
    list: usize,
}

/// In the order of [`Register`], which is the listing's.
static CLASSES: [RegisterClass; 4] = [
    RegisterClass { word: "cbuffer", prefix: "cb", suffix: ".cb.", list: 2 },
    RegisterClass { word: "sampler", prefix: "s", suffix: "", list: 3 },
    RegisterClass { word: "texture", prefix: "t", suffix: "", list: 0 },
    RegisterClass { word: "UAV", prefix: "u", suffix: "", list: 1 },
];

/// A resource's shape: its word in the listing, and its `DXIL::ResourceKind`.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub word: &'static str,
    kind: u32,
}

const NO_SHAPE: Shape = Shape { word: "NA", kind: 0 };

/// What ends a record.
#[derive(Clone, Copy)]
enum Tail {
    /// A constant buffer's bytes.
    Size(u32),
    /// Whether a sampler compares.
    Comparison(bool),
    /// A view, with its extra property as a tag and a value.
    View { memory: Memory, counter: bool, property: Option<(u32, u32)> },
}

const ELEMENT_TYPE_TAG: u32 = 0;
const STRIDE_TAG: u32 = 1;

/// One resource.
pub(super) struct Record<'a> {
    pub name: &'a str,
    pub block: Option<&'a Block>,
    pub id: usize,
    pub space: u32,
    pub first: u32,
    pub count: Option<u32>,
    pub format: String,
    pub shape: Shape,
    register: Register,
    is_stated: bool,
    tail: Tail,
}

impl<'a> Record<'a> {
    fn new(name: &'a str, binding: Binding, array: &[Option<u32>], register: Register, tail: Tail) -> Self {
        // A Vulkan binding says nothing about Direct3D.
        let (space, stated) = if binding.register.is_some() { (binding.set, binding.binding) } else { (None, None) };
        Self {
            name,
            block: None,
            id: 0,
            space: space.unwrap_or(0),
            first: stated.unwrap_or(0),
            count: array.iter().try_fold(1u32, |product, &length| Some(product.saturating_mul(length?))),
            format: "NA".to_owned(),
            shape: NO_SHAPE,
            register,
            is_stated: stated.is_some(),
            tail,
        }
    }

    pub fn class(&self) -> &'static RegisterClass {
        &CLASSES[self.register as usize]
    }
}

/// The resources in the listing's order, each with its id and registers.
pub(super) fn collect(reflection: &Reflection) -> Vec<Record<'_>> {
    let resources = reflection.resources.iter().map(of_resource);
    let mut records: Vec<_> = reflection.blocks.iter().map(of_block).chain(resources).collect();
    records.sort_by_key(|record| record.register);
    for class in records.chunk_by_mut(|a, b| a.register == b.register) {
        let mut taken = hachure_ir::Taken::default();
        class.iter_mut().enumerate().for_each(|(id, record)| record.id = id);
        let mut by_need: Vec<_> = class.iter_mut().collect();
        by_need.sort_by_key(|record| (!record.is_stated, record.count.is_none()));
        for record in by_need {
            let count = record.count.unwrap_or(u32::MAX);
            if !record.is_stated {
                record.first = taken.first_free(record.space, 0, count);
            }
            taken.take(record.space, record.first, count);
        }
    }
    records
}

fn of_block(block: &Block) -> Record<'_> {
    let is_writable =
        block.binding.register.map_or(block.access != hachure_reflect::Access::Read, |it| it == Register::U);
    let (register, word) = match (is_writable, block.counter) {
        (false, _) => (Register::T, "r/o"),
        (true, false) => (Register::U, "r/w"),
        (true, true) => (Register::U, "r/w+cnt"),
    };
    let view = |property| Tail::View { memory: block.memory, counter: block.counter, property };
    let (register, format, shape, tail) = match (block.form, block.kind) {
        (BlockForm::TextureBuffer, _) => {
            (Register::T, "u32", Shape { word: "tbuffer", kind: 15 }, view(Some((ELEMENT_TYPE_TAG, 5))))
        }
        (form, _) if form.is_structured() => {
            (register, "struct", Shape { word, kind: 12 }, view(Some((STRIDE_TAG, block.size))))
        }
        (form, BlockKind::Storage) if form != BlockForm::ShaderRecord => {
            (register, "byte", Shape { word, kind: 11 }, view(None))
        }
        _ => (Register::B, "NA", NO_SHAPE, Tail::Size(block.size)),
    };
    let record = Record::new(&block.declaration.name, block.binding, &block.array, register, tail);
    Record { block: Some(block), format: format.to_owned(), shape, ..record }
}

fn of_resource(resource: &Variable<Resource>) -> Record<'_> {
    let Resource { kind, binding, texture, comparison, memory, .. } = resource.detail;
    let record = |register, tail| Record::new(resource.name(), binding, &resource.ty.array, register, tail);
    if kind == ResourceKind::Sampler {
        return record(Register::S, Tail::Comparison(comparison));
    }
    let acceleration_structure = (("i32".to_owned(), 4), Shape { word: "ras", kind: 16 });
    let ((format, element), shape) = texture.map_or(acceleration_structure, |it| (element_type(it), texture_shape(it)));
    let tail = Tail::View { memory, counter: false, property: Some((ELEMENT_TYPE_TAG, element)) };
    Record { format, shape, ..record(if kind == ResourceKind::Image { Register::U } else { Register::T }, tail) }
}

fn texture_shape(texture: Texture) -> Shape {
    let (word, kind) = match (texture.dimension, texture.arrayed) {
        (_, false) if texture.multisampled => ("2dMS", 3),
        (_, true) if texture.multisampled => ("2darrayMS", 8),
        (Dimension::D1, false) => ("1d", 1),
        (Dimension::D1, true) => ("1darray", 6),
        (Dimension::D3, _) => ("3d", 4),
        (Dimension::Cube, false) => ("cube", 5),
        (Dimension::Cube, true) => ("cubearray", 9),
        (Dimension::Buffer, _) => ("buf", 10),
        (_, false) => ("2d", 2),
        (_, true) => ("2darray", 7),
    };
    Shape { word, kind }
}

/// The word for a texture's components, and their `DXIL::ComponentType`.
fn element_type(texture: Texture) -> (String, u32) {
    let (word, number) = match texture.texel {
        Scalar::I8 | Scalar::I16 => ("i16", 2),
        Scalar::U8 | Scalar::U16 => ("u16", 3),
        Scalar::I32 => ("i32", 4),
        Scalar::Bool | Scalar::U32 => ("u32", 5),
        Scalar::I64 => ("i64", 6),
        Scalar::U64 => ("u64", 7),
        Scalar::F16 => ("f16", 8),
        Scalar::F32 => ("f32", 9),
        Scalar::F64 => ("f64", 10),
    };
    // Each float type has a signed and an unsigned normalized one, from 11 on.
    match texture.normalized.filter(|_| texture.texel.is_float()) {
        Some(Normalized::Snorm) => (format!("snorm_{word}"), 2 * number - 5),
        Some(Normalized::Unorm) => (format!("unorm_{word}"), 2 * number - 4),
        None => (word.to_owned(), number),
    }
}

/// Prints `!dx.resources`: a list for each kind of register, and a record for each resource.
pub(super) fn print_metadata(records: &[Record<'_>], out: &mut String) {
    if records.is_empty() {
        return;
    }
    let mut nodes = vec![String::new()];
    let mut lists = [const { None }; 4];
    let mut classes: Vec<_> = records.chunk_by(|a, b| a.register == b.register).collect();
    classes.sort_by_key(|class| class[0].class().list);
    for class in classes {
        let list = nodes.len();
        nodes.push(String::new());
        let entries: Vec<_> = class.iter().map(|record| format!("!{}", add_record(record, &mut nodes))).collect();
        nodes[list] = entries.join(", ");
        lists[class[0].class().list] = Some(format!("!{list}"));
    }
    nodes[0] = lists.map(|list| list.unwrap_or_else(|| "null".to_owned())).join(", ");
    out.push_str("!dx.resources = !{!0}\n");
    for (number, node) in nodes.iter().enumerate() {
        let _ = writeln!(out, "!{number} = !{{{node}}}");
    }
}

/// Adds the node for `record` and any that it refers to, and returns its number.
fn add_record(record: &Record<'_>, nodes: &mut Vec<String>) -> usize {
    let Record { name, id, space, first, .. } = *record;
    let (number, suffix, range) = (nodes.len(), record.class().suffix, record.count.map_or(-1, i64::from));
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"$._".contains(&byte));
    let quote = if is_plain { "" } else { "\"" };
    let head = format!("i32 {id}, ptr @{quote}{name}{suffix}{quote}, !\"\", i32 {space}, i32 {first}, i32 {range}");
    match record.tail {
        Tail::Size(size) => nodes.push(format!("{head}, i32 {size}")),
        Tail::Comparison(compares) => nodes.push(format!("{head}, i32 {}", u32::from(compares))),
        Tail::View { memory: Memory { coherent, raster_ordered }, counter, property } => {
            let details = match record.register {
                Register::U => format!("i1 {coherent}, i1 {counter}, i1 {raster_ordered}"),
                _ => "i32 0".to_owned(),
            };
            let extra = property.map_or_else(|| "null".to_owned(), |_| format!("!{}", number + 1));
            nodes.push(format!("{head}, i32 {}, {details}, {extra}", record.shape.kind));
            nodes.extend(property.map(|(tag, value)| format!("i32 {tag}, i32 {value}")));
        }
    }
    number
}
