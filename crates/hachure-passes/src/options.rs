//! What a host can ask of a translation.

use std::collections::BTreeMap;

use hachure_ir::{Op, VulkanVersion};

/// A conversion of the clip-space depth that the last stage before the rasterizer writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthRange {
    /// The source writes -w to w, as OpenGL expects; the host wants 0 to w.
    ZeroToOne,
    /// The source writes 0 to w, as Direct3D and Vulkan expect; the host wants -w to w.
    MinusOneToOne,
}

/// What becomes of the source's names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Identifiers {
    /// They stay, but for a suffix where one would collide.
    #[default]
    Keep,
    /// Each becomes a hash of itself, the same in every stage.
    Hash,
    /// Each becomes as short as it can. Those that stages match by become short hashes.
    Minify,
}

/// The kinds of resource, as Direct3D's registers divide them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ResourceKind {
    /// Uniform blocks: `b`.
    Uniform,
    /// Textures, combined samplers and read-only buffers: `t`.
    Texture,
    /// Images and buffers that can be written: `u`.
    Storage,
    /// Samplers: `s`.
    Sampler,
}

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// The descriptor set or register space.
    pub set: u32,
    /// The binding or register.
    pub binding: u32,
}

/// Changes to the source's bindings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bindings {
    /// Added to the binding of every resource of a kind.
    pub shifts: BTreeMap<ResourceKind, u32>,
    /// Slots by the name that reflection gives a block or resource. They are final: no shift applies.
    pub map: BTreeMap<String, Slot>,
}

/// What a host can ask of a translation. By default everything that depends on the host passes through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Negates the Y of the position that goes to the rasterizer.
    pub flip_y: bool,
    /// Converts its depth.
    pub depth_range: Option<DepthRange>,
    /// Adds the draw's base vertex and base instance to the vertex and instance index, where the target leaves them out.
    pub base_vertex_and_instance: bool,
    /// Changes to bindings.
    pub bindings: Bindings,
    /// Values for specialization constants, by name or id, as they would be written in source.
    pub specialization: BTreeMap<String, String>,
    /// Writes `#line` directives, or SPIR-V's source and line information.
    pub line_directives: bool,
    /// Drops functions, constants, structs and resources that the entry point doesn't use.
    pub remove_unused: bool,
    /// Built-in functions to replace even where the target has them.
    pub emulate: Vec<Op>,
    /// What becomes of names.
    pub identifiers: Identifiers,
    /// Leaves comments out of text, and names out of SPIR-V.
    pub strip: bool,
    /// The Vulkan that SPIR-V is for. By default it is the lowest that the shader allows.
    pub vulkan: Option<VulkanVersion>,
}
