//! GLSL, ESSL and Vulkan GLSL.
//!
//! Whatever is written is first checked against the dialect, so the `#extension` lines are exactly those that the text
//! needs, and what the dialect has no words for is an error at that construct.

mod built_ins;
mod declaration;
mod expression;
mod features;
mod function;
mod layout;
mod modes;
mod precision;
mod texture;
mod types;

use std::ops::{Deref, DerefMut};

use hachure_ir::{
    Api, Dialect, ExprId, Extension, Extensions, Hint, Item, Module, Scalar, StructId, Target, TypeId, VariableId,
};
use hachure_source::{Result, Span, bail};
use precision::Defaults;

use crate::{
    PrintOptions,
    text::{FileNames, Position, Precedence, Printer, Writer},
};

/// Prints a module that has been lowered for `target`.
pub fn print(module: &Module, target: Target, options: &PrintOptions) -> Result<String> {
    let Some(dialect) = target.dialect() else { bail!(Span::NONE, "`{target}` is no dialect of GLSL") };
    let files = match dialect.api {
        Api::Vulkan => FileNames::Quoted,
        Api::OpenGl => FileNames::Numbered { counts_itself: !dialect.version.at_least(330, 100) },
    };
    let mut printer = Glsl {
        writer: Writer::new(module, options, files),
        target,
        dialect,
        extensions: Extensions::default(),
        defaults: Defaults::choose(module, dialect),
        defined_references: Vec::new(),
        early_references: Vec::new(),
        span: module.entry_span(),
    };
    if files == FileNames::Quoted && options.lines.is_some() {
        printer.extensions.insert(Extension::GOOGLE_cpp_style_line_directive);
    }
    printer.module();
    printer.writer.finish()
}

struct Glsl<'m> {
    writer: Writer<'m>,
    target: Target,
    dialect: Dialect,
    /// What the text so far needs.
    extensions: Extensions,
    defaults: Defaults,
    /// The blocks behind buffer references that have been defined, and those that were named before that.
    defined_references: Vec<StructId>,
    early_references: Vec<StructId>,
    /// What is being written, for errors.
    span: Span,
}

impl<'m> Deref for Glsl<'m> {
    type Target = Writer<'m>;

    #[inline]
    fn deref(&self) -> &Writer<'m> {
        &self.writer
    }
}

impl DerefMut for Glsl<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.writer
    }
}

impl Glsl<'_> {
    fn module(&mut self) {
        let version = self.dialect.version;
        self.push("#version ");
        self.number(version.number);
        self.push(if version.is_es() && version.number > 100 { " es\n" } else { "\n" });
        let after_version = self.out.len();
        self.gap();
        self.default_precisions();
        self.gap();
        self.modes();
        self.redeclare_built_ins();
        self.gap();
        self.seal();
        for &item in &self.module.items {
            match item {
                Item::Comments(run) => self.comments(run),
                Item::Struct(id) => self.struct_definition(id),
                Item::Variable(id) => self.global(id),
                Item::Prototype(id) => self.prototype(id),
                Item::Function(id) => self.function(id),
            }
        }
        if !self.extensions.is_empty() {
            let preamble = self.preamble();
            self.out.insert_str(after_version, &preamble);
        }
    }

    /// What must follow `#version`, and is known only once the rest has been written.
    fn preamble(&self) -> String {
        let mut text = String::new();
        for extension in self.extensions.iter() {
            // The reference compiler has what this one brings, but doesn't know its name.
            let behavior = if extension == Extension::EXT_draw_buffers { " : enable\n" } else { " : require\n" };
            text.extend(["#extension ", extension.name(), behavior]);
        }
        for (position, &id) in self.early_references.iter().enumerate() {
            let gap = if position == 0 { "\n" } else { "" };
            text.extend([gap, "layout(buffer_reference) buffer ", &self.module[self.module[id].name], ";\n"]);
        }
        text
    }

    fn is_vulkan(&self) -> bool {
        self.dialect.api == Api::Vulkan
    }

    fn is_es(&self) -> bool {
        self.dialect.version.is_es()
    }

    #[inline]
    fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.dialect.version.at_least(desktop, es)
    }
}

impl<'m> Printer<'m> for Glsl<'m> {
    #[inline]
    fn expression(&mut self, expr: ExprId, context: Precedence) {
        self.any_expression(expr, context);
    }

    #[inline]
    fn type_name(&mut self, ty: TypeId) {
        self.require_type(ty);
        let Writer { module, out, .. } = &mut self.writer;
        module.push_glsl_name(ty, out);
    }

    fn specifiers(&mut self, id: VariableId) {
        self.local_specifiers(id);
    }

    #[inline]
    fn literal_suffix(&mut self, scalar: Scalar) -> Option<&'static str> {
        self.require_scalar(scalar);
        match scalar {
            Scalar::Bool | Scalar::I32 | Scalar::F32 => Some(""),
            Scalar::I8 | Scalar::U8 => None,
            Scalar::I16 | Scalar::U16 if self.is_es() => None,
            Scalar::I16 => Some("s"),
            Scalar::U16 => Some("us"),
            Scalar::U32 => Some("u"),
            Scalar::I64 => Some("l"),
            Scalar::U64 => Some("ul"),
            Scalar::F16 => Some("hf"),
            Scalar::F64 => Some("lf"),
        }
    }

    fn non_finite(&mut self, value: f64, scalar: Scalar) {
        if scalar != Scalar::F32 {
            self.type_name(TypeId::of(scalar));
        }
        self.push(match (value.is_nan(), value > 0.0) {
            (true, _) => "(0.0 / 0.0)",
            (_, true) => "(1.0 / 0.0)",
            (_, false) => "(-1.0 / 0.0)",
        });
    }

    fn hint(&mut self, hint: Hint) {
        // Few OpenGL drivers have the extension, and a hint changes no result.
        if self.is_vulkan() {
            self.extensions.insert(Extension::EXT_control_flow_attributes);
            self.push(match hint {
                Hint::Flatten => "[[flatten]] ",
                Hint::Branch => "[[branch]] ",
                Hint::Unroll(_) => "[[unroll]] ",
                Hint::KeepLoop => "[[loop]] ",
            });
        }
    }

    #[inline]
    fn unconverted(&self, expr: ExprId, position: Position) -> ExprId {
        self.without_implicit_conversion(expr, position)
    }

    fn is_infix(&self, value: ExprId) -> bool {
        !self.is_componentwise_matrix_product(value)
    }
}
