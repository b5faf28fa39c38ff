//! The SPIR-V writer, for a module that has been lowered for Vulkan.
//!
//! Types, constants, built-ins and functions are declared when they are first used, so a module has only the
//! capabilities that it needs. The first error is kept and writing goes on, with an id that means nothing.

mod binary;
mod built_ins;
mod constants;
mod debug;
mod entry;
mod expressions;
mod functions;
mod globals;
mod intrinsics;
mod memory;
mod operators;
mod places;
mod requirements;
mod statements;
mod subgroups;
mod textures;
mod types;

use binary::{Declarations, Id, Section};
use hachure_ir::{Module, Scalars, Stage, Stages, Target, TypeId, VariableId, VulkanVersion, fold::Evaluator};
use hachure_source::{Diagnostic, Result, SourceMap, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, MemoryModel, Op};

/// What the SPIR-V writer can be asked for.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The Vulkan to write for. By default it is the lowest that the shader allows.
    pub vulkan: Option<VulkanVersion>,
    /// Leaves out the names of variables, members and functions.
    pub strip_names: bool,
    /// Embeds the text of the source, and the line of each statement, for debuggers.
    pub sources: Option<&'a SourceMap>,
}

/// The words of a SPIR-V module with one entry point.
pub fn write(module: &Module, options: &Options<'_>) -> Result<Vec<u32>> {
    let is_recent = Stages::RAY.has(module.stage) || matches!(module.stage, Stage::Task | Stage::Mesh);
    let mut vulkan = options.vulkan.unwrap_or(if is_recent { VulkanVersion::V1_2 } else { VulkanVersion::V1_0 });
    loop {
        let mut writer = Writer::new(module, options, vulkan);
        let words = writer.module()?;
        // Declarations differ between versions, so a shader that turns out to need a newer one is written again.
        if writer.least_vulkan <= vulkan {
            return Ok(words);
        }
        vulkan = writer.least_vulkan;
    }
}

/// The most ids that SPIR-V's universal limits allow.
const MOST_IDS: Id = 0x3F_FFFF;

struct Writer<'a> {
    module: &'a Module,
    options: &'a Options<'a>,
    vulkan: VulkanVersion,
    least_vulkan: VulkanVersion,
    capabilities: SmallVec<[Capability; 8]>,
    extensions: Vec<&'static str>,
    /// The scalars of fewer than 32 bits that have been declared.
    narrow: Scalars,
    out: Declarations,
    /// The finished functions.
    code: Section,
    /// The function being written.
    function: functions::Frame,
    instances: functions::Instances,
    types: types::Cache,
    evaluator: Evaluator<'a>,
    /// What each variable stands for.
    bindings: Vec<places::Binding>,
    /// The private variables that hold constants, so that those can be indexed.
    tables: FxHashMap<Id, Id>,
    /// The globals that the entry point lists.
    interface: SmallVec<[Id; 24]>,
    /// The globals whose initializers run at the start of the entry point.
    deferred: Vec<VariableId>,
    /// Whether each expression written so far may be computed at 16 bits. Empty until one may.
    relaxed: Vec<bool>,
    standard_set: Option<Id>,
    debug: debug::State,
    /// The construct being written.
    span: Span,
    error: Option<Box<Diagnostic>>,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module, options: &'a Options<'a>, vulkan: VulkanVersion) -> Self {
        Self {
            module,
            options,
            vulkan,
            least_vulkan: VulkanVersion::V1_0,
            capabilities: SmallVec::from_slice(&[Capability::Shader]),
            extensions: Vec::new(),
            narrow: Scalars::empty(),
            out: Declarations::new(!options.strip_names),
            code: Section::default(),
            function: functions::Frame::with_capacity(64 + 5 * module.expression_count()),
            instances: functions::Instances::default(),
            types: types::Cache::new(module),
            evaluator: Evaluator::new(module),
            bindings: vec![places::Binding::Undeclared; module.variables.len()],
            tables: FxHashMap::default(),
            interface: SmallVec::new(),
            deferred: Vec::new(),
            relaxed: Vec::new(),
            standard_set: None,
            debug: debug::State::default(),
            span: Span::NONE,
            error: None,
        }
    }

    fn module(&mut self) -> Result<Vec<u32>> {
        let Some(entry) = self.module.entry else { hachure_source::bail!(Span::NONE, "there is no entry point") };
        self.span = self.module[entry].span;
        let model = self.execution_model();
        self.declare_globals();
        let id = self.write_functions(entry);
        self.span = self.module[entry].span;
        let modes = self.execution_modes(id);

        let mut head = Section::with_capacity(64);
        head.words.extend([spirv::MAGIC_NUMBER, requirements::spirv_version(self.vulkan), 0, self.out.bound, 0]);
        self.capabilities.iter().for_each(|&capability| head.push(Op::Capability, &[capability as u32]));
        self.extensions.iter().for_each(|name| head.push_text(Op::Extension, &[], name, &[]));
        head.words.extend(&self.out.imports.words);
        let addressing = if self.capabilities.contains(&Capability::PhysicalStorageBufferAddresses) {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        head.push(Op::MemoryModel, &[addressing as u32, MemoryModel::GLSL450 as u32]);
        head.push_text(Op::EntryPoint, &[model as u32, id], &self.module[self.module[entry].name], &self.interface);

        let out = &self.out;
        let sections = [&head, &modes, &out.sources, &out.names, &out.decorations, &out.globals, &self.code];
        if out.bound > MOST_IDS || sections.iter().any(|section| section.overflowed) {
            return Err(Target::Spirv.lacks(self.span, "a shader or constant this large", Target::Vulkan));
        }
        self.error.take().map_or_else(|| Ok(sections.map(|section| section.words.as_slice()).concat()), Err)
    }

    /// Reports that the present construct can't be expressed, though `able` could.
    #[cold]
    fn lacks(&mut self, what: &str, able: Target) -> Id {
        self.error.get_or_insert_with(|| Target::Spirv.lacks(self.span, what, able));
        0
    }

    /// Reports it if there are more of `what` than SPIR-V's universal limit, `most`.
    fn limit(&mut self, count: usize, most: usize, what: &str) {
        if count > most {
            self.lacks(&format!("more than {most} {what}"), Target::Vulkan);
        }
    }

    /// Reports a construct that only OpenGL has.
    #[cold]
    fn needs_opengl(&mut self, what: &str) -> Id {
        self.lacks(what, Target::Glsl(hachure_source::GlslVersion::desktop(460)))
    }

    /// Reports a construct that only Direct3D has.
    #[cold]
    fn needs_direct3d(&mut self, what: &str) -> Id {
        self.lacks(what, Target::Hlsl(hachure_ir::ShaderModel::V6_6))
    }

    /// Adds an instruction whose result has the type `ty`.
    #[inline]
    fn emit(&mut self, op: Op, ty: TypeId, operands: &[u32]) -> Id {
        let ty = self.plain_type(ty);
        self.emit_typed(op, ty, operands)
    }

    /// Adds an instruction whose result has the SPIR-V type `ty`.
    fn emit_typed(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        if self.function.specializing {
            return self.specialized_operation(op, ty, operands);
        }
        let id = self.out.id();
        self.function.body.push_joined(op, &[ty, id], operands);
        self.function.undecorated = id;
        if self.function.precise && operators::may_contract(op) {
            self.out.decorate(id, spirv::Decoration::NoContraction, &[]);
        }
        id
    }

    /// Adds an instruction with no result.
    #[inline]
    fn perform(&mut self, op: Op, operands: &[u32]) {
        self.function.body.push(op, operands);
    }
}
