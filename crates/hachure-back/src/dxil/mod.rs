//! The buffer definitions, resource bindings and resource metadata of an HLSL shader, as DXC's listing has them.

mod records;

use std::fmt::Write as _;

use hachure_ir::MatrixOrder;
use hachure_reflect::{Block, BlockForm, Class, Placement, Reflection, Variable};

use self::records::Record;

/// The room for a declaration, before the comment with its offset.
const CODE_WIDTH: usize = 51;

/// The listing for a shader that is described in HLSL.
///
/// Everything declared is listed, used or not. What has no register gets the lowest that is free.
pub fn print(reflection: &Reflection) -> String {
    let records = records::collect(reflection);
    let mut out = String::from("; Buffer Definitions:\n;\n");
    records.iter().filter_map(|record| record.block).for_each(|block| definition(block, &mut out));
    out.push_str(";\n; Resource Bindings:\n;\n");
    binding_row(["Name", "Type", "Format", "Dim", "ID", "HLSL Bind", "Count"], &mut out);
    binding_row([30, 10, 7, 11, 7, 14, 6].map(|width| "-".repeat(width)).each_ref().map(String::as_str), &mut out);
    records.iter().for_each(|record| binding(record, &mut out));
    out.push_str(";\n");
    records::print_metadata(&records, &mut out);
    out
}

fn definition(block: &Block, out: &mut String) {
    let name = &block.declaration.name;
    let (heading, whole) = match block.form {
        BlockForm::Bytes => return,
        BlockForm::TextureBuffer => ("tbuffer", name.as_str()),
        form if form.is_structured() => ("Resource bind info for", "$Element"),
        _ => ("cbuffer", name.as_str()),
    };
    let _ = writeln!(out, "; {heading} {name}\n; {{\n;");
    let element = block.element_type.as_ref().map(|name| format!("struct.{name}"));
    let last_line = match (&element, &block.members[..]) {
        (None, [only]) if block.form.is_structured() => format!("  {};", declarator(only)),
        _ => {
            match &element {
                Some(element) if block.form == BlockForm::ConstantBuffer => {
                    let _ = writeln!(out, ";   struct {name}\n;   {{\n;");
                    structure(element, &block.members, 0, 6, out);
                    offset_line(&format!("      }} {name};"), 0, out);
                    out.push_str("\n;\n");
                }
                _ => structure(element.as_ref().unwrap_or(name), &block.members, 0, 2, out),
            }
            format!("  }} {whole};")
        }
    };
    offset_line(&last_line, 0, out);
    let _ = writeln!(out, " Size: {:>5}\n;\n; }}\n;", block.size);
}

/// A struct at `base`, up to its closing brace.
fn structure(name: &str, members: &[Variable<Placement>], base: u32, indent: usize, out: &mut String) {
    let _ = writeln!(out, "; {0:indent$}struct {name}\n; {0:indent$}{{\n;", "");
    let (inner, mut is_apart) = (indent + 4, true);
    for member in members {
        let offset = base.saturating_add(member.detail.offset);
        is_apart = member.ty.class == Class::Struct;
        if is_apart {
            structure(&format!("struct.{}", member.ty.name), &member.members, offset, inner, out);
            offset_line(&format!("{:inner$}}} {}{};", "", member.name(), length(member)), offset, out);
        } else {
            offset_line(&format!("{:inner$}{};", "", declarator(member)), offset, out);
        }
        out.push_str(if is_apart { "\n;\n" } else { "\n" });
    }
    if !is_apart {
        out.push_str(";\n");
    }
}

fn declarator(member: &Variable<Placement>) -> String {
    let order = match member.detail.matrix_order {
        Some(MatrixOrder::RowMajor) => "row_major ",
        Some(MatrixOrder::ColumnMajor) => "column_major ",
        None => "",
    };
    format!("{order}{} {}{}", member.ty.name, member.name(), length(member))
}

/// DXC multiplies an array's dimensions out.
fn length(member: &Variable<Placement>) -> String {
    if member.ty.array.is_empty() { String::new() } else { hachure_reflect::brackets(&[member.ty.elements()]) }
}

fn offset_line(code: &str, offset: u32, out: &mut String) {
    let _ = write!(out, "; {code:CODE_WIDTH$} ; Offset: {offset:>4}");
}

fn binding(record: &Record<'_>, out: &mut String) {
    let (class, id) = (record.class(), record.id);
    let space = if record.space == 0 { String::new() } else { format!(",space{}", record.space) };
    let (id, bind) =
        (format!("{}{id}", class.prefix.to_uppercase()), format!("{}{}{space}", class.prefix, record.first));
    let count = record.count.map_or_else(|| "unbounded".to_owned(), |count| count.to_string());
    binding_row([record.name, class.word, &record.format, record.shape.word, &id, &bind, &count], out);
}

fn binding_row([name, class, format, shape, id, bind, count]: [&str; 7], out: &mut String) {
    let _ = writeln!(out, "; {name:<30} {class:>10} {format:>7} {shape:>11} {id:>7} {bind:>14} {count:>6}");
}
