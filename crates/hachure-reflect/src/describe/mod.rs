//! From a module to its [`Reflection`].

mod blocks;
mod docs;
mod gl_types;
mod interface;
mod resources;
mod types;
mod uses;

use hachure_ir::{
    self as ir, ExprId, Flags, FunctionKind, Item, Module, Origin, Packing, Qualifiers, Stages, Storage, StructKind,
    TypeId, VariableId,
    layout::{Rules, align_up},
};
use hachure_source::{Result, Span, Symbol, bail};
use rustc_hash::FxHashMap;

use self::uses::{Root, Use, Uses};
use crate::{
    Addition, Declaration, Direction, Execution, Language, Reflection, Specialization, Subroutine, VERSION, Variable,
};

/// The most members and flattened uniforms that one shader may have, counting a struct's anew wherever it is used.
const MOST_ENTRIES: u32 = 1 << 18;

/// Describes `module`, which a front end for `language` made, or which has been lowered for it.
///
/// # Errors
/// If a block takes 4 GiB or more, or the description would have more than 262,144 entries.
pub fn reflect(module: &Module, language: Language) -> Result<Reflection> {
    check_size(module, language)?;
    let uses = Uses::find(module);
    let struct_docs = module.items.iter().enumerate().filter_map(|(position, &item)| match item {
        Item::Struct(id) => Some((id, docs::of_item(module, position))),
        _ => None,
    });
    let describer = Describer { module, language, uses: &uses, struct_docs: struct_docs.collect() };
    let mut out = Reflection {
        version: VERSION,
        stage: module.stage,
        language,
        entry: module.entry.map(|id| module[module[id].name].to_owned()).unwrap_or_default(),
        span: module.entry_span(),
        execution: execution(module),
        blocks: Vec::new(),
        referenced_blocks: Vec::new(),
        resources: Vec::new(),
        uniforms: Vec::new(),
        flat_uniforms: Vec::new(),
        specialization_constants: Vec::new(),
        inputs: Vec::new(),
        outputs: Vec::new(),
        builtins: Vec::new(),
        transform_feedback: Vec::new(),
        subroutines: Vec::new(),
        subroutine_uniforms: Vec::new(),
    };
    let mut hlsl_globals = Vec::new();
    for (position, &item) in module.items.iter().enumerate() {
        match item {
            Item::Variable(id) => describer.add_global(describer.global(id, position), &mut hlsl_globals, &mut out),
            Item::Struct(id) if matches!(module[id].kind, StructKind::Referenced { .. }) => {
                out.referenced_blocks.push(describer.referenced_block(id));
            }
            Item::Function(id) => out.subroutines.extend(describer.subroutine(id)),
            _ => {}
        }
    }
    describer.add_entry_signature(&mut out);
    out.blocks.splice(0..0, describer.globals_block(&hlsl_globals));
    out.transform_feedback = interface::feedback_buffers(&out, &module.modes.xfb_strides);
    if let Some(block) = out.blocks.iter().chain(&out.referenced_blocks).find(|it| it.padded_size == u32::MAX) {
        bail!(block.declaration.span, "`{}` takes 4 GiB or more", block.declaration.name);
    }
    Ok(out)
}

/// Refuses a module whose types, written out in full, would take too long to list.
fn check_size(module: &Module, language: Language) -> Result<()> {
    fn count(module: &Module, ty: TypeId, left: &mut u32) -> Option<()> {
        *left = left.checked_sub(1)?;
        let members = module.types.innermost_struct(ty).map_or(&[][..], |id| &module[id].members);
        members.iter().try_for_each(|member| count(module, member.ty, left))
    }
    let is_listed = |it: &&ir::Variable| !matches!(it.storage, Storage::Constant | Storage::Private);
    let mut left = MOST_ENTRIES;
    let variables = module.globals().map(|id| &module[id]).filter(is_listed).map(|it| {
        let is_flattened = language.is_opengl() && it.storage == Storage::Uniform;
        (it.ty, it.span, is_flattened && blocks::block_of(module, it.ty).is_none())
    });
    let referenced = module.structs.iter().filter(|(_, it)| matches!(it.kind, StructKind::Referenced { .. }));
    let members = referenced.flat_map(|(_, it)| &it.members).map(|it| (it.ty, it.span, false));
    for (ty, span, is_flattened) in variables.chain(members) {
        let fits = count(module, ty, &mut left)
            .and_then(|()| left.checked_sub(if is_flattened { module.varyings(ty) } else { 0 }));
        let Some(rest) = fits else { bail!(span, "the reflection would have more than {MOST_ENTRIES} entries") };
        left = rest;
    }
    Ok(())
}

fn execution(module: &Module) -> Execution {
    let modes = &module.modes;
    let has_workgroups = Stages::WORKGROUP.has(module.stage);
    let ids = modes.workgroup_size_constants.map(|constant| match module[constant?].storage {
        Storage::Specialization(id) => Some(id),
        _ => None,
    });
    let shared = module.globals().map(|id| &module[id]).filter(|it| it.storage == Storage::Shared);
    let shared_bytes = shared.fold(0, |end, variable| {
        let layout = module.layout(variable.ty, Rules::new(Packing::Std430));
        align_up(end, layout.alignment).saturating_add(layout.size)
    });
    Execution {
        workgroup_size: has_workgroups.then(|| modes.workgroup_size.unwrap_or([1; 3])),
        workgroup_size_ids: ids.iter().any(Option::is_some).then_some(ids),
        shared_bytes: has_workgroups.then_some(shared_bytes),
        input_primitive: modes.input_primitive,
        output_primitive: modes.output_primitive,
        output_vertices: modes.output_vertices,
        output_primitives: modes.output_primitives,
        invocations: modes.invocations,
        spacing: modes.spacing,
        winding: modes.winding,
        switches: modes.switches.clone(),
    }
}

/// A global or a member, on its way to becoming a [`Variable`].
#[derive(Clone)]
struct Subject<'a> {
    declaration: Declaration,
    ty: TypeId,
    qualifiers: Qualifiers,
    default: Option<ExprId>,
    used: &'a Use,
}

struct Describer<'a> {
    module: &'a Module,
    language: Language,
    uses: &'a Uses,
    struct_docs: FxHashMap<ir::StructId, String>,
}

impl<'a> Describer<'a> {
    fn add_global(&self, global: Global<'a>, hlsl_globals: &mut Vec<Subject<'a>>, out: &mut Reflection) {
        let Global { variable, subject } = global;
        match variable.storage {
            Storage::Input => self.add_varying(subject, Direction::Input, out),
            Storage::Output => self.add_varying(subject, Direction::Output, out),
            Storage::Specialization(id) => {
                out.specialization_constants.push(self.variable(subject, Specialization { id }, Vec::new()));
            }
            Storage::Uniform if variable.qualifiers.built_in.is_some() => {
                self.add_varying(subject, Direction::Input, out);
            }
            Storage::Uniform | Storage::Buffer | Storage::PushConstant | Storage::ShaderRecord => {
                self.add_bound(subject.clone(), variable, &[], out);
                if blocks::block_of(self.module, variable.ty).is_some() {
                    return;
                }
                match self.language {
                    Language::OpenGl(_) => self.add_loose_uniform(subject, out),
                    Language::Hlsl if self.has_bytes(variable.ty) => hlsl_globals.push(subject),
                    Language::Vulkan if self.has_bytes(variable.ty) => self.add_loose_uniform(subject, out),
                    Language::Hlsl | Language::Vulkan => {}
                }
            }
            _ => {}
        }
    }

    /// The global that is the item at `position`.
    fn global(&self, id: VariableId, position: usize) -> Global<'a> {
        let (variable, used) = (&self.module[id], self.uses.of(Root::Variable(id)));
        let declaration = Declaration {
            added: self.addition(variable),
            doc: docs::of_item(self.module, position),
            id: Some(id),
            ..self.declaration(variable.name, variable.source_name, variable.span, used)
        };
        let ir::Variable { ty, qualifiers, initializer: default, .. } = *variable;
        Global { variable, subject: Subject { declaration, ty, qualifiers, default, used } }
    }

    fn member(&self, member: &ir::Member, used: &'a Use) -> Subject<'a> {
        let declaration = Declaration {
            added: member.qualifiers.flags.contains(Flags::ADDED).then_some(Addition::Other),
            doc: docs::of_member(self.module, member.comments),
            ..self.declaration(member.name, member.source_name, member.span, used)
        };
        Subject { declaration, ty: member.ty, qualifiers: member.qualifiers, default: member.default, used }
    }

    /// The members of the struct that `ty` is, or is an array of.
    fn members_of(&self, ty: TypeId) -> &'a [ir::Member] {
        let module = self.module;
        module.types.innermost_struct(ty).map_or(&[], |id| &module[id].members)
    }

    fn members(&self, ty: TypeId, used: &'a Use) -> impl Iterator<Item = Subject<'a>> {
        self.members_of(ty).iter().enumerate().map(move |(number, member)| self.member(member, used.member(number)))
    }

    fn declaration(&self, name: Symbol, source_name: Symbol, span: Span, used: &Use) -> Declaration {
        Declaration {
            name: self.module[name].to_owned(),
            source_name: (![name, Symbol::EMPTY].contains(&source_name)).then(|| self.module[source_name].to_owned()),
            used: used.any(),
            span,
            ..Declaration::default()
        }
    }

    fn variable<D>(&self, subject: Subject<'_>, detail: D, members: Vec<Variable<D>>) -> Variable<D> {
        Variable {
            ty: self.ty(subject.ty, &subject.qualifiers),
            precision: subject.qualifiers.precision,
            default: subject.default.and_then(|value| self.value(value)),
            declaration: subject.declaration,
            detail,
            members,
        }
    }

    fn addition(&self, variable: &ir::Variable) -> Option<Addition> {
        let module = self.module;
        let name = |id: VariableId| {
            let block = blocks::block_of(module, module[id].ty).filter(|&it| blocks::is_named_by_type(module, it));
            module[block.map_or(module[id].source_name, |it| module[it].source_name)].to_owned()
        };
        Some(match variable.origin {
            Some(Origin::LooseUniforms) => Addition::LooseUniforms,
            Some(Origin::SamplerOf(id)) => Addition::Sampler { of: name(id) },
            Some(Origin::Pair(texture, sampler)) => {
                Addition::Pair { texture: name(texture), sampler: sampler.map(name) }
            }
            Some(Origin::CounterOf(id)) => Addition::Counter { of: name(id) },
            Some(Origin::MemberOf(id, number)) => {
                let member = self.members_of(module[id].ty).get(number as usize)?;
                Addition::Member { of: name(id), member: module[member.source_name].to_owned() }
            }
            Some(Origin::BuiltIn(built_in)) => Addition::Builtin {
                of: [built_in.glsl_name(), &module[variable.source_name]].into_iter().find(|it| !it.is_empty())?.into(),
            },
            Some(Origin::Repacked(id)) => return self.addition(&module[id]),
            None if variable.is(Flags::ADDED) => Addition::Other,
            None => return None,
        })
    }

    fn subroutine(&self, id: ir::FunctionId) -> Option<Subroutine> {
        let module = self.module;
        let FunctionKind::Subroutine { types, index } = &module[id].kind else { return None };
        let name = |id: ir::FunctionId| module[module[id].name].to_owned();
        let (types, used) = (types.iter().copied().map(name).collect(), self.uses.reached.function(id));
        Some(Subroutine { name: name(id), index: *index, types, used })
    }
}

struct Global<'a> {
    variable: &'a ir::Variable,
    subject: Subject<'a>,
}
