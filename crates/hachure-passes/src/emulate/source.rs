//! Helpers that are written in GLSL, once for all types.

use hachure_ir::{ExprId, Module, Scalar, TypeId};

use super::{Key, Site};

/// A helper function. The call gives it its types.
pub(super) struct Source {
    /// If it ends in `_`, the result's type is appended.
    pub name: &'static str,
    /// The parameters' names, with spaces between.
    pub parameters: &'static str,
    pub body: Body,
}

/// The statements of a helper.
///
/// `$R` stands for the result's type and `$T` for the first parameter's. `$F`, `$I`, `$U` and `$B` are shaped like `$T`,
/// but of `float`, `int`, `uint` and `bool`. `$1` to `$4` are so many of its scalar, and `#` ends a literal of that.
pub(super) enum Body {
    /// As written.
    Text(&'static str),
    /// An expression for one component of the result, in which `@x` is the same component of the parameter `x`.
    Each(&'static str),
    /// Depends on the sizes of the types.
    Made(fn(&Site) -> String),
}

impl Source {
    /// The function's text for these arguments.
    pub fn instantiate(&self, module: &Module, site: &Site, arguments: &[ExprId]) -> String {
        let parameters = || self.parameters.split(' ').zip(arguments.iter().map(|&argument| module.ty(argument)));
        let mut text = String::with_capacity(256);
        module.push_glsl_name(site.result, &mut text);
        text.push_str(" helper(");
        for (at, (name, ty)) in parameters().enumerate() {
            text.push_str(if at > 0 { ", " } else { "" });
            text.push_str(if matches!(site.key, Key::Call(op) if op.writes(at)) { "out " } else { "" });
            module.push_glsl_name(ty, &mut text);
            text.push(' ');
            text.push_str(name);
        }
        text.push_str(") { ");
        let first = module.ty(arguments[0]);
        let mut expand = |body: &str| expand(module, body, first, site.result, &mut text);
        match self.body {
            Body::Text(body) => expand(body),
            Body::Made(make) => expand(&make(site)),
            Body::Each(formula) => {
                let component = |letter| {
                    parameters().fold(formula.to_owned(), |formula, (name, ty)| {
                        let part = if ty.is_scalar() { name.to_owned() } else { format!("{name}.{letter}") };
                        formula.replace(&format!("@{name}"), &part)
                    })
                };
                let components: Vec<_> = "xyzw".chars().take(site.result.rows().into()).map(component).collect();
                match &components[..] {
                    [only] => expand(&format!("return {only};")),
                    _ => expand(&format!("return $R({});", components.join(", "))),
                }
            }
        }
        text + " }"
    }
}

fn expand(module: &Module, body: &str, first: TypeId, result: TypeId, out: &mut String) {
    let mut characters = body.chars();
    while let Some(character) = characters.next() {
        match character {
            '#' if first.scalar() == Some(Scalar::F16) => out.push_str("hf"),
            '#' if first.scalar() == Some(Scalar::F64) => out.push_str("lf"),
            '#' => {}
            '$' => {
                let ty = match characters.next() {
                    Some('R') => result,
                    Some('F') => first.with_scalar(Scalar::F32),
                    Some('I') => first.with_scalar(Scalar::I32),
                    Some('U') => first.with_scalar(Scalar::U32),
                    Some('B') => first.with_scalar(Scalar::Bool),
                    Some(size @ '1'..='4') => first.with_size(size as u8 - b'0'),
                    _ => first,
                };
                module.push_glsl_name(ty, out);
            }
            other => out.push(other),
        }
    }
}
