//! From hachure's IR straight to naga's, and from there to WGSL and MSL by naga's writers.
//!
//! The module must have been lowered for [`Target::Wgsl`] or [`Target::Msl`]. What is left to do here is a matter of
//! form: naga has pointers and loads, evaluates expressions at stated points, and passes inputs and outputs by value.

mod constants;
mod entry;
mod expressions;
mod function;
mod globals;
mod intrinsics;
mod places;
mod statements;
mod textures;
mod types;

use std::error::Error;

use hachure_ir::{Module, Target, fold::Evaluator};
use hachure_source::{Diagnostic, Result, Span};
pub use naga;
use naga::{
    AddressSpace, Handle, TypeInner,
    back::{msl, wgsl},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

/// A module of naga's that has passed its validator.
#[derive(Debug)]
pub struct Converted {
    /// The module. Its spans are locations of hachure's source map.
    pub module: naga::Module,
    /// What the validator learned about it.
    pub info: ModuleInfo,
    target: Target,
    entry: Span,
}

/// Converts a module that has been lowered for `target`.
pub fn convert(module: &Module, target: Target) -> Result<Converted> {
    let mut converter = Converter {
        source: module,
        target,
        out: naga::Module::default(),
        struct_alignments: Default::default(),
        evaluator: Evaluator::new(module),
        facts: globals::Facts::of(module),
        types: vec![None; module.types.bound()],
        homes: vec![Home::Unset; module.variables.len()],
        functions: vec![None; module.functions.len()],
        has_derivatives: false,
        has_branches: false,
    };
    converter.globals()?;
    converter.all_functions()?;
    let entry = module.entry_span();
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&converter.out).map_err(|fault| {
            let place = fault.spans().filter_map(|(span, _)| span.to_range()).last();
            refusal(
                target,
                place.map_or(entry, |place| Span { start: place.start as u32, end: place.end as u32 }),
                &fault,
            )
        })?;
    Ok(Converted { module: converter.out, info, target, entry })
}

/// The error for what only naga's own checks have noticed.
fn refusal(target: Target, span: Span, fault: &dyn Error) -> Box<Diagnostic> {
    let causes = std::iter::successors(Some(fault), |&fault| fault.source()).map(ToString::to_string);
    // Brackets hold the numbers of handles, which mean nothing to a user.
    let readable = causes.filter(|cause| cfg!(debug_assertions) || !cause.contains('[')).last();
    let refusal = target.lacks(span, "this", Target::Vulkan);
    readable.into_iter().fold(refusal, |refusal, cause| refusal.with_note(format!("naga says: {cause}")))
}

impl Converted {
    /// The module in its target's language.
    pub fn write(&self) -> Result<String> {
        if self.target == Target::Msl { self.msl() } else { self.wgsl() }
    }

    fn wgsl(&self) -> Result<String> {
        // The writer leaves the module's filter out.
        let directive = self.module.diagnostic_filter_leaf.map(|_| "diagnostic(off, derivative_uniformity);\n\n");
        let mut text = String::with_capacity(4096) + directive.unwrap_or_default();
        wgsl::Writer::new(&mut text, wgsl::WriterFlags::empty())
            .write(&self.module, &self.info)
            .map_err(|fault| refusal(self.target, self.entry, &fault))?;
        // The writer rounds the largest float up, to a number that browsers reject as too large.
        const LARGEST: &str = "340282350000000000000000000000000000000f";
        Ok(if text.contains(LARGEST) { text.replace(LARGEST, "0x1.fffffep+127f") } else { text })
    }

    /// Each binding is already Metal's index. The lengths of run-time arrays are in the buffer after the last.
    fn msl(&self) -> Result<String> {
        let (mut resources, mut buffers) = (msl::EntryPointResources::default(), 0);
        for (handle, global) in self.module.global_variables.iter() {
            let Some(binding) = global.binding else { continue };
            let Ok(index) = u8::try_from(binding.binding) else { return Err(self.too_many_resources(handle)) };
            let mut place = msl::BindTarget::default();
            match self.module.types[global.ty].inner {
                TypeInner::Sampler { .. } => place.sampler = Some(msl::BindSamplerTarget::Resource(index)),
                TypeInner::Image { .. } => place.texture = Some(index),
                _ => (place.buffer, buffers) = (Some(index), buffers.max(index.saturating_add(1))),
            }
            place.mutable =
                matches!(global.space, AddressSpace::Storage { access } if access.contains(naga::StorageAccess::STORE));
            resources.resources.insert(binding, place);
        }
        resources.sizes_buffer = Some(buffers);
        let options = msl::Options {
            lang_version: (3, 1),
            per_entry_point_map: self
                .module
                .entry_points
                .iter()
                .map(|it| (it.name.clone(), resources.clone()))
                .collect(),
            fake_missing_bindings: false,
            zero_initialize_workgroup_memory: false,
            force_loop_bounding: false,
            ..msl::Options::default()
        };
        let pipeline = msl::PipelineOptions { vertex_pulling_transform: false, ..msl::PipelineOptions::default() };
        let refuse = |fault: &dyn Error| refusal(self.target, self.entry, fault);
        let (text, written) =
            msl::write_string(&self.module, &self.info, &options, &pipeline).map_err(|it| refuse(&it))?;
        written.entry_point_names.iter().find_map(|name| name.as_ref().err()).map_or(Ok(text), |it| Err(refuse(it)))
    }

    fn too_many_resources(&self, last: Handle<naga::GlobalVariable>) -> Box<Diagnostic> {
        let place = self.module.global_variables.get_span(last).to_range().unwrap_or_default();
        self.target.lacks(
            Span { start: place.start as u32, end: place.end as u32 },
            "so many resources",
            Target::Vulkan,
        )
    }
}

/// Where a variable is in naga's module. Handles of expressions are those of the function being converted.
#[derive(Clone, Copy)]
enum Home {
    Unset,
    Global(Handle<naga::GlobalVariable>),
    Constant(Handle<naga::Constant>),
    /// Behind a pointer into the function's own memory.
    Pointer(Handle<naga::Expression>),
    /// Nowhere, since it never changes.
    Value(Handle<naga::Expression>),
}

struct Converter<'a> {
    source: &'a Module,
    target: Target,
    out: naga::Module,
    struct_alignments: naga::FastHashMap<Handle<naga::Type>, naga::proc::Alignment>,
    evaluator: Evaluator<'a>,
    facts: globals::Facts,
    types: Vec<Option<Handle<naga::Type>>>,
    homes: Vec<Home>,
    functions: Vec<Option<Handle<naga::Function>>>,
    has_derivatives: bool,
    has_branches: bool,
}

impl Converter<'_> {
    #[cold]
    fn lacks(&self, span: Span, what: &str) -> Box<Diagnostic> {
        self.target.lacks(span, what, Target::Vulkan)
    }

    fn name(&self, symbol: hachure_source::Symbol) -> Option<String> {
        Some(&self.source[symbol]).filter(|name| !name.is_empty()).map(str::to_owned)
    }
}

const fn span(span: Span) -> naga::Span {
    naga::Span::new(span.start, span.end)
}
