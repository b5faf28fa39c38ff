//! Bindings for C and C++.

use std::fmt::Write as _;

use hachure_ir::Scalar;

use super::{BANNER, Host, HostType, Struct, doc_lines};

/// `<assert.h>` gives C the `static_assert` that C++ has as a keyword.
const PREAMBLE: &str = "#pragma once\n\n#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n";

pub(super) fn print(host: &Host) -> String {
    let mut out = format!("/* {BANNER} */\n{PREAMBLE}");
    if !host.constants.is_empty() {
        out.push_str("\nenum {\n");
        for constant in &host.constants {
            doc(&constant.doc, "    ", &mut out);
            let _ = writeln!(out, "    {} = {},", constant.name, constant.value);
        }
        out.push_str("};\n");
    }
    host.structs.iter().for_each(|it| structure(host, it, &mut out));
    for alias in &host.aliases {
        out.push('\n');
        doc(&alias.doc, "", &mut out);
        let _ = writeln!(out, "typedef {};", declaration(host, &alias.ty, &alias.name));
        assert_size(&alias.name, alias.size, &mut out);
    }
    out
}

fn structure(host: &Host, structure: &Struct, out: &mut String) {
    let Struct { name, size, alignment, fields, .. } = structure;
    out.push('\n');
    if structure.is_packed {
        let _ = writeln!(out, "#pragma pack(push, {alignment})");
    }
    doc(&structure.doc, "", out);
    let _ = writeln!(out, "typedef struct {name} {{");
    for field in fields {
        doc(&field.doc, "    ", out);
        let _ = writeln!(out, "    {};", declaration(host, &field.ty, &field.name));
    }
    let _ = writeln!(out, "}} {name};");
    if structure.is_packed {
        out.push_str("#pragma pack(pop)\n");
    }
    assert_size(name, *size, out);
    for field in fields.iter().filter(|it| !it.is_padding) {
        let (member, offset) = (&field.name, field.offset);
        let _ = writeln!(out, "static_assert(offsetof({name}, {member}) == {offset}, \"offset of {name}.{member}\");");
    }
}

fn assert_size(name: &str, size: u32, out: &mut String) {
    let _ = writeln!(out, "static_assert(sizeof({name}) == {size}, \"size of {name}\");");
}

fn declaration(host: &Host, ty: &HostType, declarator: &str) -> String {
    match ty {
        HostType::Scalar(Scalar::F32) => format!("float {declarator}"),
        HostType::Scalar(Scalar::F64) => format!("double {declarator}"),
        HostType::Scalar(it) => format!("{}int{}_t {declarator}", if it.is_signed() { "" } else { "u" }, it.bits()),
        HostType::Array(element, count) => declaration(host, element, &format!("{declarator}[{count}]")),
        // With `struct`, C++ lets a member have the name of a type.
        HostType::Struct(position) => format!("struct {} {declarator}", host.structs[*position].name),
    }
}

fn doc(text: &str, indent: &str, out: &mut String) {
    let escaped = doc_lines(text).map(|line| line.replace("*/", "* /").replace("/*", "/ *").replace("??/", "?? /"));
    let _ = match &escaped.collect::<Vec<_>>()[..] {
        [] => Ok(()),
        [line] => writeln!(out, "{indent}/** {line} */"),
        lines => writeln!(out, "{indent}/**\n{indent} * {}\n{indent} */", lines.join(&format!("\n{indent} * "))),
    };
}
