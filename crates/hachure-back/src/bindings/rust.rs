//! Bindings for Rust.

use std::fmt::Write as _;

use hachure_ir::Scalar;

use super::{BANNER, Host, HostType, Struct, doc_lines};

pub(super) fn print(host: &Host) -> String {
    let mut out = format!("// {BANNER}\n");
    if !host.constants.is_empty() {
        out.push('\n');
    }
    for constant in &host.constants {
        doc(&constant.doc, "", &mut out);
        let _ = writeln!(out, "pub const {}: u32 = {};", constant.name, constant.value);
    }
    host.structs.iter().for_each(|it| structure(host, it, &mut out));
    for alias in &host.aliases {
        out.push('\n');
        doc(&alias.doc, "", &mut out);
        let _ = writeln!(out, "pub type {} = {};", alias.name, type_name(host, &alias.ty));
        let _ = writeln!(out, "const _: () = assert!(::core::mem::size_of::<{}>() == {});", alias.name, alias.size);
    }
    out
}

fn structure(host: &Host, structure: &Struct, out: &mut String) {
    let Struct { name, size, alignment, fields, .. } = structure;
    out.push('\n');
    doc(&structure.doc, "", out);
    let packed = if structure.is_packed { format!(", packed({alignment})") } else { String::new() };
    let _ = writeln!(out, "#[repr(C{packed})]\n#[derive(Clone, Copy, Debug)]");
    out.push_str("#[cfg_attr(feature = \"bytemuck\", derive(::bytemuck::Pod, ::bytemuck::Zeroable))]\n");
    let is_camel = name.starts_with(char::is_uppercase) && !name.contains('_');
    let is_snake = fields.iter().all(|it| !it.name.contains(char::is_uppercase) && !it.name.contains("__"));
    let lints = [(!is_camel).then_some("non_camel_case_types"), (!is_snake).then_some("non_snake_case")];
    for lint in lints.into_iter().flatten() {
        let _ = writeln!(out, "#[allow({lint})]");
    }
    let _ = writeln!(out, "pub struct {name} {{");
    for field in fields {
        doc(&field.doc, "    ", out);
        let _ = writeln!(out, "    pub {}: {},", field.name, type_name(host, &field.ty));
    }
    let _ = writeln!(out, "}}\n\nimpl {name} {{\n    /// Zero in every byte.\n    pub const ZERO: Self = Self {{");
    for field in fields {
        let _ = writeln!(out, "        {}: {},", field.name, zero(host, &field.ty));
    }
    let _ = writeln!(out, "    }};\n}}\n\nconst _: () = {{\n    assert!(::core::mem::size_of::<{name}>() == {size});");
    for field in fields.iter().filter(|it| !it.is_padding) {
        let _ = writeln!(out, "    assert!(::core::mem::offset_of!({name}, {}) == {});", field.name, field.offset);
    }
    out.push_str("};\n");
}

fn type_name(host: &Host, ty: &HostType) -> String {
    match ty {
        HostType::Scalar(scalar) if scalar.is_float() => format!("f{}", scalar.bits()),
        HostType::Scalar(scalar) => format!("{}{}", if scalar.is_signed() { 'i' } else { 'u' }, scalar.bits()),
        HostType::Array(element, count) => format!("[{}; {count}]", type_name(host, element)),
        HostType::Struct(position) => host.structs[*position].name.clone(),
    }
}

fn zero(host: &Host, ty: &HostType) -> String {
    match ty {
        HostType::Scalar(Scalar::F32 | Scalar::F64) => "0.0".to_owned(),
        HostType::Scalar(_) => "0".to_owned(),
        HostType::Array(element, count) => format!("[{}; {count}]", zero(host, element)),
        HostType::Struct(position) => format!("{}::ZERO", host.structs[*position].name),
    }
}

fn doc(text: &str, indent: &str, out: &mut String) {
    for line in doc_lines(text) {
        // A fence would make the shader's comment a test that rustdoc runs.
        let _ = writeln!(out, "{indent}/// {}", line.replace("```", "'''").replace("~~~", "---"));
    }
}
