//! The view for people.

mod bytes;

use std::fmt::Write as _;

use hachure_ir::MatrixOrder;

use crate::{
    Access, Addition, Block, BlockForm, BlockKind, Capture, Declaration, Direction, Placement, Reflection, Resource,
    Variable, Varying, brackets, json::Word,
};

/// Lines of cells, to be set in columns.
type Rows = Vec<Vec<String>>;

impl Reflection {
    /// The reflection as text for people, with each block drawn as rows of 16 bytes.
    pub fn to_table(&self) -> String {
        let mut out = format!("{} shader `{}` ({})\n", self.stage.description(), self.entry, self.language.word());
        columns(&self.execution_rows(), &mut out);
        self.blocks.iter().for_each(|it| block(it, block_title(it), &mut out));
        self.referenced_blocks.iter().for_each(|it| block(it, "referenced block", &mut out));

        let resources = tree(&self.resources, |it| (vec![it.detail.binding.to_string()], resource_notes(&it.detail)));
        section("resources", &["name", "type", "bound at"], resources, &mut out);
        for (title, uniforms) in [("uniforms", &self.uniforms), ("subroutine uniforms", &self.subroutine_uniforms)] {
            let rows = tree(uniforms, |it| (vec![number(it.detail.location), it.detail.locations.to_string()], vec![]));
            section(title, &["name", "type", "location", "locations"], rows, &mut out);
        }
        let subroutines =
            self.subroutines.iter().map(|it| vec![it.name.clone(), it.types.join(", "), number(it.index)]);
        section("subroutines", &["name", "types", "index"], subroutines.collect(), &mut out);
        let constants = tree(&self.specialization_constants, |it| (vec![it.detail.id.to_string()], vec![]));
        section("specialization constants", &["name", "type", "id"], constants, &mut out);
        for (title, varyings) in [("inputs", &self.inputs), ("outputs", &self.outputs)] {
            let rows = tree(varyings, |Variable { detail, .. }| {
                let cells = vec![number(detail.location), detail.slots.to_string(), detail.varyings.to_string()];
                (cells, varying_notes(detail))
            });
            section(title, &["name", "type", "location", "slots", "varyings"], rows, &mut out);
        }
        let builtins = tree(&self.builtins, |Variable { detail, .. }| {
            let direction = if detail.direction == Direction::Input { "input" } else { "output" };
            (vec![direction.to_owned()], detail.capture.map(capture_note).into_iter().collect())
        });
        section("built-ins", &["name", "type", "direction"], builtins, &mut out);
        let feedback = self.transform_feedback.iter().map(|it| vec![it.buffer.to_string(), it.stride.to_string()]);
        section("transform feedback", &["buffer", "stride"], feedback.collect(), &mut out);
        out
    }

    fn execution_rows(&self) -> Rows {
        let it = &self.execution;
        let (word, count) = (str::to_owned, |count: u32| count.to_string());
        let switches = it.switches.iter().map(|switch| ("layout", Some(word(switch.word()))));
        let facts = [
            ("workgroup size", it.workgroup_size.map(|size| size.map(count).join(" x "))),
            ("shared bytes", it.shared_bytes.map(count)),
            ("input primitive", it.input_primitive.map(Word::word).map(word)),
            ("output primitive", it.output_primitive.map(Word::word).map(word)),
            ("output vertices", it.output_vertices.map(count)),
            ("output primitives", it.output_primitives.map(count)),
            ("invocations", it.invocations.map(count)),
            ("spacing", it.spacing.map(Word::word).map(word)),
            ("winding", it.winding.map(Word::word).map(word)),
        ];
        facts.into_iter().chain(switches).filter_map(|(label, value)| Some(vec![word(label), value?])).collect()
    }
}

fn block_title(block: &Block) -> &'static str {
    match (block.form, block.kind) {
        (BlockForm::ShaderRecord, _) => "shader record",
        (BlockForm::TextureBuffer, _) => "texture buffer",
        (BlockForm::Bytes, _) => "byte address buffer",
        (BlockForm::Structured | BlockForm::Append | BlockForm::Consume, _) => "structured buffer",
        (_, BlockKind::Uniform) => "uniform block",
        (_, BlockKind::Storage) => "storage block",
        (_, BlockKind::PushConstant) => "push constants",
    }
}

fn block(block: &Block, title: &str, out: &mut String) {
    let mut facts = vec![block.layout.word().to_owned()];
    facts.extend(block.binding.binding.map(|_| block.binding.to_string()));
    facts.extend(access_note(block.access).filter(|_| block.kind == BlockKind::Storage));
    facts.extend(block.counter.then(|| "with a counter".to_owned()));
    facts.extend(declaration_notes(&block.declaration));
    let _ = writeln!(out, "\n{title} {}{}: {}", block.declaration.name, brackets(&block.array), facts.join(", "));
    if block.members.is_empty() {
        return;
    }
    let members = tree(&block.members, |Variable { detail, .. }| {
        (vec![detail.offset.to_string(), detail.size.to_string()], placement_notes(detail))
    });
    headed(&["name", "type", "offset", "size"], members, out);
    out.push('\n');
    bytes::draw(block, out);

    let open_array = block.members.last().filter(|it| it.ty.elements().is_none());
    let size = if open_array.is_some() { block.size } else { block.padded_size };
    let wasted = u64::from(size).saturating_sub(bytes::data_bytes(&block.members));
    let each = if block.form.is_structured() { " for each element" } else { "" };
    let _ = write!(out, "  {size} bytes{each}, {wasted} of them padding");
    if let Some(array) = open_array {
        let _ = write!(out, ", and then {} for each of `{}`", number(array.detail.array_stride), array.name());
    }
    out.push('\n');
}

/// A row for each variable and member: its name, its type, the cells that `describe` gives, and all its notes.
fn tree<D>(variables: &[Variable<D>], describe: impl Fn(&Variable<D>) -> (Vec<String>, Vec<String>)) -> Rows {
    let mut rows = Rows::new();
    let mut pending: Vec<_> = variables.iter().rev().map(|variable| (0, variable)).collect();
    while let Some((indent, variable)) = pending.pop() {
        let (cells, mut notes) = describe(variable);
        notes.extend(variable.default.as_ref().map(|value| format!("default {value}")));
        notes.extend(declaration_notes(&variable.declaration));
        let precision = variable.precision.map(|it| format!("{} ", it.word())).unwrap_or_default();
        let start = [format!("{:indent$}{}", "", variable.name()), format!("{precision}{}", variable.ty)];
        rows.push(start.into_iter().chain(cells).chain([notes.join(", ")]).collect());
        pending.extend(variable.members.iter().rev().map(|member| (indent + 2, member)));
    }
    rows
}

fn declaration_notes(declaration: &Declaration) -> impl Iterator<Item = String> {
    let added = declaration.added.as_ref().map(|addition| match addition {
        Addition::LooseUniforms => "added for the loose uniforms".to_owned(),
        Addition::Sampler { of } => format!("added as the sampler of `{of}`"),
        Addition::Pair { texture, sampler: Some(sampler) } => format!("added for `{texture}` with `{sampler}`"),
        Addition::Counter { of } => format!("added as the counter of `{of}`"),
        Addition::Member { of, member } => format!("added for `{of}.{member}`"),
        Addition::Pair { texture: of, sampler: None } | Addition::Builtin { of } => format!("added for `{of}`"),
        Addition::Other => "added".to_owned(),
    });
    let renamed = || declaration.source_name.as_ref().map(|name| format!("was `{name}`"));
    added.or_else(renamed).into_iter().chain((!declaration.used).then(|| "unused".to_owned()))
}

fn placement_notes(placement: &Placement) -> Vec<String> {
    let strides: Vec<_> = placement.strides().map(|stride| stride.to_string()).collect();
    let order = if placement.matrix_order == Some(MatrixOrder::RowMajor) { "row" } else { "column" };
    let array = (!strides.is_empty()).then(|| format!("array stride {}", strides.join(" and ")));
    array.into_iter().chain(placement.matrix_stride.map(|stride| format!("{order} stride {stride}"))).collect()
}

fn resource_notes(resource: &Resource) -> Vec<String> {
    let is_image = resource.kind == crate::ResourceKind::Image;
    let notes = [
        resource.texture.and_then(|it| it.format).map(|format| format.word().to_owned()),
        access_note(resource.access).filter(|_| is_image),
        resource.offset.map(|offset| format!("offset {offset}")),
        resource.input_attachment.map(|index| format!("attachment {index}")),
    ];
    notes.into_iter().flatten().collect()
}

fn access_note(access: Access) -> Option<String> {
    match access {
        Access::Read => Some("read-only".to_owned()),
        Access::Write => Some("write-only".to_owned()),
        Access::ReadWrite => None,
    }
}

fn varying_notes(varying: &Varying) -> Vec<String> {
    let numbered = [("component", varying.component), ("index", varying.index), ("stream", varying.stream)];
    let flags = [
        ("centroid", varying.centroid),
        ("sample", varying.sample),
        ("patch", varying.patch),
        ("per primitive", varying.per_primitive),
        ("invariant", varying.invariant),
        ("arrayed", varying.arrayed),
    ];
    let words = varying.interpolation.map(Word::word).into_iter().chain(flags.iter().filter(|it| it.1).map(|it| it.0));
    (varying.semantic.iter().cloned())
        .chain(numbered.into_iter().filter_map(|(word, value)| Some(format!("{word} {}", value?))))
        .chain(words.map(str::to_owned))
        .chain(varying.capture.map(capture_note))
        .collect()
}

fn capture_note(capture: Capture) -> String {
    format!("captured in buffer {} at {}", capture.xfb_buffer, capture.xfb_offset)
}

fn number(value: Option<u32>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}

fn section(title: &str, headings: &[&str], rows: Rows, out: &mut String) {
    if !rows.is_empty() {
        let _ = writeln!(out, "\n{title}");
        headed(headings, rows, out);
    }
}

fn headed(headings: &[&str], mut rows: Rows, out: &mut String) {
    rows.insert(0, headings.iter().map(|heading| heading.to_uppercase()).collect());
    columns(&rows, out);
}

fn columns(rows: &Rows, out: &mut String) {
    /// A longer cell pushes only its own row aside.
    const WIDEST: usize = 48;
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(String::len).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(|it| width(it).min(WIDEST)).collect();
    for row in rows {
        for (cell, width) in row.iter().zip(&widths) {
            let _ = write!(out, "  {cell:width$}");
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
}
