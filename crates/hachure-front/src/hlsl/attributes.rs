//! What stands around a declaration: `[attributes]` before it, and semantics, registers and annotations after it.

use hachure_ir::{BindingClass, BuiltIn, ExprId, Hint, ImageFormat, Scalar, TypeId};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, WordTable, bail};
use smallvec::SmallVec;

use super::{Parser, types::Ty, words::Modifiers};

/// The attributes that mean something to a translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeKind {
    Advice(Hint),
    NumThreads,
    WaveSize,
    EarlyDepthStencil,
    RootSignature,
    MaxVertexCount,
    Instance,
    Domain,
    Partitioning,
    OutputTopology,
    OutputControlPoints,
    PatchConstantFunc,
    MaxTessFactor,
    ClipPlanes,
    Binding,
    Location,
    Index,
    Offset,
    BuiltIn,
    PushConstant,
    ShaderRecord,
    ConstantId,
    InputAttachment,
    ImageFormat,
    PostDepthCoverage,
    /// One about bindings that a translation assigns in its own way.
    Unheeded,
    /// One that changes nothing in what a shader computes.
    Idle,
}

/// Attributes in lower case, each with the least and the most arguments that it takes.
type Table = WordTable<(AttributeKind, usize, usize), 64>;

#[rustfmt::skip]
static ATTRIBUTES: Table = {
    use AttributeKind::*;
    const IDLE: (AttributeKind, usize, usize) = (Idle, 0, 3);
    WordTable::new(&[
        ("unroll", (Advice(Hint::Unroll(None)), 0, 1)), ("loop", (Advice(Hint::KeepLoop), 0, 0)),
        ("branch", (Advice(Hint::Branch), 0, 0)), ("flatten", (Advice(Hint::Flatten), 0, 0)),
        ("numthreads", (NumThreads, 3, 3)), ("wavesize", (WaveSize, 1, 1)), ("rootsignature", (RootSignature, 1, 1)),
        ("earlydepthstencil", (EarlyDepthStencil, 0, 0)), ("maxvertexcount", (MaxVertexCount, 1, 1)),
        ("instance", (Instance, 1, 1)), ("domain", (Domain, 1, 1)), ("partitioning", (Partitioning, 1, 1)),
        ("outputtopology", (OutputTopology, 1, 1)), ("outputcontrolpoints", (OutputControlPoints, 1, 1)),
        ("patchconstantfunc", (PatchConstantFunc, 1, 1)), ("maxtessfactor", (MaxTessFactor, 1, 1)),
        ("clipplanes", (ClipPlanes, 1, 6)), ("fastopt", IDLE), ("allow_uav_condition", IDLE), ("forcecase", IDLE),
        ("call", IDLE), ("shader", IDLE), ("noinline", IDLE), ("raypayload", IDLE),
    ])
};

/// Those of the namespace `vk`.
#[rustfmt::skip]
static VULKAN_ATTRIBUTES: Table = {
    use AttributeKind::*;
    WordTable::new(&[
        ("binding", (Binding, 1, 2)), ("location", (Location, 1, 1)), ("index", (Index, 1, 1)),
        ("offset", (Offset, 1, 1)), ("builtin", (BuiltIn, 1, 1)), ("push_constant", (PushConstant, 0, 0)),
        ("shader_record_ext", (ShaderRecord, 0, 0)), ("shader_record_nv", (ShaderRecord, 0, 0)),
        ("constant_id", (ConstantId, 1, 1)), ("input_attachment_index", (InputAttachment, 1, 1)),
        ("image_format", (ImageFormat, 1, 1)), ("post_depth_coverage", (PostDepthCoverage, 0, 0)),
        ("counter_binding", (Unheeded, 1, 1)), ("combinedimagesampler", (Unheeded, 0, 0)),
    ])
};

/// The built-ins that only `[[vk::builtin]]` can name.
const VULKAN_BUILT_INS: [(&str, BuiltIn); 7] = [
    ("PointSize", BuiltIn::PointSize),
    ("HelperInvocation", BuiltIn::HelperInvocation),
    ("BaseVertex", BuiltIn::BaseVertex),
    ("BaseInstance", BuiltIn::BaseInstance),
    ("DrawIndex", BuiltIn::DrawIndex),
    ("DeviceIndex", BuiltIn::DeviceIndex),
    ("PointCoord", BuiltIn::PointCoord),
];

/// One attribute. Its arguments are strings or numbers.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub arguments: SmallVec<[ExprId; 4]>,
    pub span: Span,
}

/// A `register`, or a `[[vk::binding]]`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Register {
    pub class: BindingClass,
    pub number: Option<u32>,
    pub space: Option<u32>,
}

/// What a declaration's modifiers, attributes and suffixes say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Annotations {
    pub modifiers: Modifiers,
    /// As written, with its index.
    pub semantic: Option<Symbol>,
    pub register: Option<Register>,
    /// Whether `register` is for this stage in particular, and so wins over one for all stages.
    pub register_has_profile: bool,
    pub binding: Option<Register>,
    /// In bytes.
    pub offset: Option<u32>,
    pub location: Option<u32>,
    pub index: Option<u8>,
    pub built_in: Option<BuiltIn>,
    pub role: Option<Role>,
    pub format: Option<ImageFormat>,
}

/// What an attribute makes of a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    PushConstant,
    ShaderRecord,
    Specialization(u32),
    InputAttachment(u32),
}

impl Parser<'_> {
    /// Reads any number of attributes.
    #[inline]
    pub(super) fn attributes(&mut self) -> Result<Vec<Attribute>> {
        if self.at(TokenKind::LeftBracket) { self.bracketed_attributes() } else { Ok(Vec::new()) }
    }

    fn bracketed_attributes(&mut self) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::with_capacity(2);
        while self.eat(TokenKind::LeftBracket) {
            let is_double = self.eat(TokenKind::LeftBracket);
            loop {
                attributes.extend(self.attribute()?);
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
            self.expect(TokenKind::RightBracket)?;
            if is_double {
                self.expect(TokenKind::RightBracket)?;
            }
        }
        Ok(attributes)
    }

    fn attribute(&mut self) -> Result<Option<Attribute>> {
        let (first, start) = self.name()?;
        let (space, last) = if self.eat(TokenKind::ColonColon) { (Some(first), self.name()?.0) } else { (None, first) };
        let span = self.since(start);
        let is_vulkan = space.is_some_and(|space| self.module[space].eq_ignore_ascii_case("vk"));
        let (table, text) = (if is_vulkan { &VULKAN_ATTRIBUTES } else { &ATTRIBUTES }, &self.module[last]);
        let known = table.get(text).or_else(|| table.get(&text.to_ascii_lowercase()));
        let name = |parser: &Self| {
            let prefix = space.map(|space| format!("{}::", &parser.module[space]));
            (prefix.unwrap_or_default() + &parser.module[last]).to_ascii_lowercase()
        };
        let Some(&(kind, least, most)) = known.filter(|_| is_vulkan || space.is_none()) else {
            if is_vulkan {
                bail!(span, "the attribute `{}` is not supported", name(self));
            }
            let warning = Diagnostic::warning(span, format!("the unknown attribute `{}` is ignored", name(self)));
            self.report(warning);
            if self.at(TokenKind::LeftParen) {
                self.skip_brackets(TokenKind::LeftParen, TokenKind::RightParen)?;
            }
            return Ok(None);
        };
        let mut arguments = SmallVec::new();
        if self.at(TokenKind::LeftParen) {
            self.for_each_argument(|_, argument| arguments.push(argument.expr))?;
        }
        if kind == AttributeKind::Unheeded {
            let warning = Diagnostic::warning(span, format!("the attribute `{}` is ignored", name(self)));
            self.report(warning.with_note("reflection tells the bindings that are assigned"));
        }
        if !(least..=most).contains(&arguments.len()) {
            bail!(span, "`{}` doesn't take {} arguments", name(self), arguments.len());
        }
        Ok(Some(Attribute { kind, arguments, span }))
    }

    /// The value of a constant that counts something.
    pub(super) fn count(&mut self, expr: ExprId) -> Result<u32> {
        if !self.module[expr].is_constant() {
            bail!(self.module[expr].span, "this must be a constant integer");
        }
        self.default_count(expr)
    }

    /// Like [`Self::count`], with specialization constants at their defaults.
    pub(super) fn default_count(&mut self, expr: ExprId) -> Result<u32> {
        let span = self.module[expr].span;
        let is_known = self.module.ty(expr).is_scalar() && self.module[expr].is_constant_or_specialized();
        let value = match self.module.as_literal(expr) {
            Some(literal) if self.module.ty(expr) == TypeId::INT => Some(literal.as_i64()),
            _ => is_known
                .then(|| self.module.convert(expr, Scalar::I64))
                .and_then(|wide| self.module.evaluate_integer(wide)),
        };
        match value.map(u32::try_from) {
            Some(Ok(count)) => Ok(count),
            Some(Err(_)) => bail!(span, "this number is negative, or too large"),
            None => bail!(span, "this must be a constant integer"),
        }
    }

    /// The text of an attribute's argument that must be a string.
    pub(super) fn text(&self, expr: ExprId) -> Result<Symbol> {
        match self.module[expr].kind {
            hachure_ir::ExprKind::String(text) => Ok(text),
            _ => bail!(self.module[expr].span, "this must be a string"),
        }
    }

    /// The advice among the attributes of a statement.
    pub(super) fn hint(&mut self, attributes: &[Attribute]) -> Result<Option<Hint>> {
        let mut hint = None;
        for attribute in attributes {
            hint = match (attribute.kind, attribute.arguments.first()) {
                (AttributeKind::Advice(advice), _) if hint.is_some_and(|hint| contradict(hint, advice)) => {
                    bail!(attribute.span, "this attribute contradicts the one before it");
                }
                (AttributeKind::Advice(_), Some(&most)) => {
                    Some(Hint::Unroll(Some(self.count(most)?).filter(|&most| most > 0)))
                }
                (AttributeKind::Advice(advice), None) => Some(advice),
                _ => hint,
            };
        }
        Ok(hint)
    }

    /// Notes what the attributes of a variable, member or result say.
    pub(super) fn annotate(&mut self, attributes: &[Attribute], notes: &mut Annotations) -> Result<()> {
        for Attribute { kind, arguments, span } in attributes {
            match kind {
                AttributeKind::Binding => {
                    let space = arguments.get(1).map(|&set| self.count(set)).transpose()?;
                    let number = Some(self.count(arguments[0])?);
                    notes.binding = Some(Register { class: BindingClass::Descriptor, number, space });
                }
                AttributeKind::Location => notes.location = Some(self.count(arguments[0])?),
                AttributeKind::Index => notes.index = Some(self.count(arguments[0])?.min(1) as u8),
                AttributeKind::Offset => notes.offset = Some(self.count(arguments[0])?),
                AttributeKind::PushConstant => notes.role = Some(Role::PushConstant),
                AttributeKind::ShaderRecord => notes.role = Some(Role::ShaderRecord),
                AttributeKind::ConstantId => notes.role = Some(Role::Specialization(self.count(arguments[0])?)),
                AttributeKind::InputAttachment => notes.role = Some(Role::InputAttachment(self.count(arguments[0])?)),
                AttributeKind::BuiltIn => {
                    let name = &self.module[self.text(arguments[0])?];
                    let Some(&(_, built_in)) = VULKAN_BUILT_INS.iter().find(|known| known.0 == name) else {
                        bail!(*span, "the built-in `{name}` is not supported");
                    };
                    notes.built_in = Some(built_in);
                }
                AttributeKind::ImageFormat => {
                    let name = &self.module[self.text(arguments[0])?];
                    let spelled = |format: &ImageFormat| format.word().replace('_', "") == name;
                    notes.format = ImageFormat::ALL.iter().copied().find(spelled);
                    if notes.format.is_none() && name != "unknown" {
                        bail!(*span, "`{name}` is not an image format");
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads what follows a declarator: semantics, `register`, `packoffset` and an effect's `<annotations>`.
    #[inline]
    pub(super) fn suffixes(&mut self, notes: &mut Annotations) -> Result<()> {
        if self.at(TokenKind::Colon) || self.at(TokenKind::Less) { self.present_suffixes(notes) } else { Ok(()) }
    }

    fn present_suffixes(&mut self, notes: &mut Annotations) -> Result<()> {
        while self.eat(TokenKind::Colon) {
            let (name, span) = self.name()?;
            if !self.eat(TokenKind::LeftParen) {
                notes.semantic = Some(name);
                continue;
            }
            match &self.module[name] {
                "register" => self.register(notes)?,
                "packoffset" if self.blocks.open.is_none() => bail!(span, "`packoffset` belongs in a `cbuffer`"),
                "packoffset" => notes.offset = Some(self.pack_offset()?),
                // The stages that may access a ray's payload.
                "read" | "write" => while self.eat_name().is_some() && self.eat(TokenKind::Comma) {},
                other => bail!(span, "expected `register` or `packoffset`, found `{other}`"),
            }
            self.expect(TokenKind::RightParen)?;
        }
        if self.at(TokenKind::Less) {
            self.skip_brackets(TokenKind::Less, TokenKind::Greater)?;
        }
        Ok(())
    }

    fn register(&mut self, notes: &mut Annotations) -> Result<()> {
        let (mut register, mut applies, mut has_profile) = (Register::default(), true, false);
        loop {
            let (name, span) = self.name()?;
            let text = &self.module[name];
            let (letters, digits) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
            let number = digits.parse::<u32>().ok();
            let class = match letters.as_bytes() {
                [b'b' | b'B'] => Some(BindingClass::ConstantBuffer),
                [b't' | b'T'] => Some(BindingClass::ShaderResource),
                [b'u' | b'U'] => Some(BindingClass::UnorderedAccess),
                [b's' | b'S'] => Some(BindingClass::Sampler),
                _ => None,
            };
            match (letters.as_bytes(), class, number) {
                (b"space", _, Some(_)) if register.space.is_none() => register.space = number,
                (_, Some(class), Some(_)) => (register.class, register.number) = (class, number),
                ([b'c' | b'C'], _, Some(row)) if applies && self.blocks.open.is_none() => {
                    notes.offset = Some(row.saturating_mul(16));
                }
                ([b'c' | b'C' | b'i' | b'I'], _, Some(_)) => {}
                ([stage, b's', ..], ..) if self.peek().kind == TokenKind::Comma => {
                    (applies, has_profile) = (*stage == profile_letter(self.module.stage), true);
                }
                _ => bail!(span, "`{text}` is not a register, such as `t0`, or a space, such as `space1`"),
            }
            if self.eat(TokenKind::LeftBracket) {
                let further = self.conditional()?;
                let further = self.coerce(further, Ty::INT).and_then(|further| self.count(further))?;
                register.number = register.number.map(|number| number.saturating_add(further));
                self.expect(TokenKind::RightBracket)?;
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        if applies && register.number.or(register.space).is_some() {
            let differs = |old: Register| old.class == register.class && old.number != register.number;
            if has_profile == notes.register_has_profile && notes.register.is_some_and(differs) {
                bail!(self.previous(), "this register conflicts with the one before it");
            } else if has_profile || !notes.register_has_profile {
                (notes.register, notes.register_has_profile) = (Some(register), has_profile);
            }
        }
        Ok(())
    }

    fn pack_offset(&mut self) -> Result<u32> {
        /// The rows of a constant buffer.
        const ROWS: u32 = 4096;
        let (name, span) = self.name()?;
        let digits =
            self.module[name].strip_prefix(['c', 'C']).map(|digits| if digits.is_empty() { "0" } else { digits });
        let Some(row) = digits.and_then(|digits| digits.parse::<u32>().ok()).filter(|&row| row < ROWS) else {
            bail!(span, "`packoffset` takes a register from `c0` to `c{}`", ROWS - 1);
        };
        if !self.eat(TokenKind::Dot) {
            return Ok(16 * row);
        }
        let (letter, span) = self.name()?;
        match hachure_ir::Swizzle::parse(&self.module[letter]).as_ref().map(|swizzle| swizzle.components()) {
            Some(&[component]) => Ok(16 * row + 4 * u32::from(component)),
            _ => bail!(span, "expected `x`, `y`, `z` or `w`"),
        }
    }
}

fn contradict(first: Hint, second: Hint) -> bool {
    use Hint::{Branch, Flatten, KeepLoop, Unroll};
    matches!((first, second), (Branch, Flatten) | (Flatten, Branch) | (KeepLoop, Unroll(_)) | (Unroll(_), KeepLoop))
}

/// The first letter of a stage's profiles: `p` for `ps_5_0`.
fn profile_letter(stage: hachure_ir::Stage) -> u8 {
    *b"vhdgampc".get(stage as usize).unwrap_or(&b'l')
}
