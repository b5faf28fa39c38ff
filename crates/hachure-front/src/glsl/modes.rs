//! Declarations with no variable, such as `layout(triangles) in;`, which set defaults and execution modes.

use hachure_ir::{
    Api, Availability as A, Extension::*, Flags, Item, MatrixOrder, Packing, Primitive, Qualifiers, Stage, Stages,
    Storage, Switch, TypeId,
};
use hachure_source::{Result, Span, bail};

use super::{
    features::*,
    layout::{LayoutId, LayoutItem, Site},
    parser::Parser,
    qualifiers::Written,
};

/// The layout that blocks of one kind have unless they say otherwise.
#[derive(Clone, Copy)]
pub struct BlockDefaults {
    pub packing: Packing,
    pub order: Option<MatrixOrder>,
}

/// What earlier declarations have said about later ones.
pub struct Defaults {
    pub uniform: BlockDefaults,
    pub buffer: BlockDefaults,
    pub stream: u8,
    pub xfb_buffer: u8,
    pub all_invariant: bool,
    /// For each binding of atomic counters, the offset of the next.
    pub counter_offsets: Vec<(u32, u32)>,
    /// The parts of the workgroup's size that have been stated.
    local_size: [Option<u32>; 3],
}

impl Defaults {
    pub fn new(api: Api) -> Self {
        let block =
            |vulkan| BlockDefaults { packing: if api == Api::Vulkan { vulkan } else { Packing::Shared }, order: None };
        Self {
            uniform: block(Packing::Std140),
            buffer: block(Packing::Std430),
            stream: 0,
            xfb_buffer: 0,
            all_invariant: false,
            counter_offsets: Vec::new(),
            local_size: [None; 3],
        }
    }
}

impl BlockDefaults {
    /// These defaults, as `items` change them.
    pub fn with(mut self, items: &[LayoutItem]) -> Self {
        for item in items {
            match item.id {
                LayoutId::Packing(packing) => self.packing = packing,
                LayoutId::Order(order) => self.order = Some(order),
                _ => {}
            }
        }
        self
    }
}

/// Sets a mode that may be stated many times, but only ever alike.
fn set_once<T: PartialEq>(mode: &mut Option<T>, value: T, span: Span) -> Result<()> {
    if mode.as_ref().is_some_and(|earlier| *earlier != value) {
        bail!(span, "this contradicts an earlier layout qualifier");
    }
    *mode = Some(value);
    Ok(())
}

impl Parser<'_> {
    /// Obeys qualifiers that are followed by nothing but a semicolon.
    pub fn default_declaration(&mut self, written: &Written, span: Span) -> Result<()> {
        let storage = self.global_storage(written)?;
        if self.function.is_some()
            || !written.flags.is_empty()
            || written.interpolation.is_some()
            || written.precision.is_some()
        {
            bail!(span, "these qualifiers have nothing to qualify");
        }
        let mut rest = smallvec::SmallVec::<[LayoutItem; 3]>::new();
        for &item in &written.layout {
            if !self.set_mode(item, storage)? {
                rest.push(item);
            }
        }
        let mut qualifiers = Qualifiers::default();
        self.apply_layout(&rest, Site::Default, storage, &mut qualifiers)?;
        match storage {
            Storage::Uniform => self.defaults.uniform = self.defaults.uniform.with(&rest),
            Storage::Buffer => self.defaults.buffer = self.defaults.buffer.with(&rest),
            Storage::Input | Storage::Output => {
                self.defaults.stream = qualifiers.stream.unwrap_or(self.defaults.stream);
                self.defaults.xfb_buffer = qualifiers.xfb_buffer.unwrap_or(self.defaults.xfb_buffer);
            }
            _ => bail!(span, "these qualifiers have nothing to qualify"),
        }
        if self.module.modes.workgroup_size.is_some_and(|size| size.iter().product::<u32>() > 1024) {
            bail!(span, "a workgroup has at most 1024 invocations");
        }
        if self.stage() != Stage::Compute {
            let arrayed: Vec<_> = self.module.globals().filter(|&id| self.module[id].is(Flags::ARRAYED)).collect();
            arrayed.into_iter().try_for_each(|id| self.size_arrayed(id, span))?;
        }
        Ok(())
    }

    /// Obeys `item` if it is an execution mode of this stage, and says whether it is.
    fn set_mode(&mut self, LayoutItem { id, value, span }: LayoutItem, storage: Storage) -> Result<bool> {
        use {LayoutId as L, Primitive::*, Stage::*, Storage::*};
        let stage = self.stage();
        let feature = match (id, storage, stage) {
            (L::LocalSize(_), Input, _) if Stages::WORKGROUP.has(stage) => ALWAYS,
            (L::LocalSizeId(_), Input, _) if Stages::WORKGROUP.has(stage) => VULKAN,
            (L::Invocations, Input, Geometry) => A { es: 310, ..STREAMS },
            (L::Views, Input, Vertex) => A::with(&[OVR_multiview]),
            (L::Vertices, Output, TessControl)
            | (L::MaxVertices, Output, Geometry | Mesh)
            | (L::MaxPrimitives | L::Primitive(Points | Lines | Triangles), Output, Mesh)
            | (L::Primitive(Points | Lines | LinesAdjacency | Triangles | TrianglesAdjacency), Input, Geometry)
            | (L::Primitive(Points | LineStrip | TriangleStrip), Output, Geometry)
            | (L::Primitive(Triangles | Quads | Isolines) | L::Spacing(_) | L::Winding(_), Input, TessEvaluation)
            | (L::Switch(Switch::PointMode), Input, TessEvaluation) => ALWAYS,
            (L::Switch(Switch::EarlyFragmentTests), Input, Fragment) => IMAGES,
            (L::Switch(Switch::PostDepthCoverage), Input, Fragment) => {
                A::with(&[ARB_post_depth_coverage, EXT_post_depth_coverage])
            }
            (L::Switch(switch), Input, Fragment)
                if (Switch::PixelInterlockOrdered..=Switch::SampleInterlockUnordered).contains(&switch) =>
            {
                A::with(&[ARB_fragment_shader_interlock])
            }
            (L::Switch(Switch::DerivativeGroupQuads | Switch::DerivativeGroupLinear), Input, Compute | Task | Mesh) => {
                A::with(&[KHR_compute_shader_derivatives])
            }
            (L::Switch(switch), Output, Fragment) if switch >= Switch::BlendMultiply => {
                A::since(A::NEVER, 320).or(&[KHR_blend_equation_advanced])
            }
            _ => return Ok(false),
        };
        self.require(&feature, "this layout qualifier", span)?;
        match id {
            L::LocalSize(axis) => set_once(&mut self.defaults.local_size[usize::from(axis)], value, span)?,
            L::LocalSizeId(axis) => self.specialize_local_size(axis.into(), value, span),
            L::Invocations => set_once(&mut self.module.modes.invocations, value, span)?,
            L::Views => set_once(&mut self.module.modes.views, value, span)?,
            L::MaxVertices if stage == Geometry && value > 256 => {
                bail!(span, "this is past `gl_MaxGeometryOutputVertices`, which is 256")
            }
            L::Vertices | L::MaxVertices => set_once(&mut self.module.modes.output_vertices, value, span)?,
            L::MaxPrimitives => set_once(&mut self.module.modes.output_primitives, value, span)?,
            L::Primitive(primitive) if storage == Input => {
                set_once(&mut self.module.modes.input_primitive, primitive, span)?
            }
            L::Primitive(primitive) => set_once(&mut self.module.modes.output_primitive, primitive, span)?,
            L::Spacing(spacing) => set_once(&mut self.module.modes.spacing, spacing, span)?,
            L::Winding(winding) => set_once(&mut self.module.modes.winding, winding, span)?,
            L::Switch(switch) => self.switch_on(switch),
            _ => {}
        }
        if matches!(id, L::LocalSize(_) | L::LocalSizeId(_)) {
            let size = self.defaults.local_size.map(|part| part.unwrap_or(1));
            self.module.modes.workgroup_size = Some(size);
            for (constant, default) in self.module.modes.workgroup_size_constants.into_iter().zip(size) {
                if let Some(constant) = constant {
                    self.module[constant].initializer = Some(self.module.uint(default));
                }
            }
        }
        Ok(true)
    }

    pub fn switch_on(&mut self, switch: Switch) {
        if !self.module.modes.switches.contains(&switch) {
            self.module.modes.switches.push(switch);
        }
    }

    fn specialize_local_size(&mut self, axis: usize, id: u32, span: Span) {
        let name = self.module.symbols.intern(["local_size_x", "local_size_y", "local_size_z"][axis]);
        let constant = self.module.at(span).generate(name, TypeId::UINT, Storage::Specialization(id));
        self.declare_ahead(Item::Variable(constant));
        self.module.modes.workgroup_size_constants[axis] = Some(constant);
    }
}
