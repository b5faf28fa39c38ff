//! Gives each resource a slot that no other has.
//!
//! Resources claim slots in rounds, each in the order of declaration: those in the host's map; those whose binding
//! is already in the target's terms; those whose number is still free there; and the rest, which take the lowest that is.

use hachure_ir::{
    BindingClass, BufferAccess, BufferForm, Flags, Module, Origin, ShaderModel, Storage, StructKind, Taken, Target,
    TextureClass, Type, VariableId,
};
use hachure_source::{Result, Symbol, bail};
use smallvec::SmallVec;

use crate::{Lowering, ResourceKind, Slot};

/// The texture units that OpenGL 4 promises.
const OPENGL_UNITS: u32 = 80;

/// What a resource is, as finely as any target tells them apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    UniformBlock,
    ReadOnlyBuffer,
    WritableBuffer,
    Texture,
    Image,
    Sampler,
}

impl Kind {
    fn of(module: &Module, id: VariableId) -> Option<Self> {
        let variable = &module[id];
        if !matches!(variable.storage, Storage::Uniform | Storage::Buffer) || variable.ty.is_numeric() {
            return None;
        }
        Some(match module.types.innermost_type(variable.ty) {
            Type::Texture(texture) if texture.class == TextureClass::Storage => Self::Image,
            Type::Texture(_) | Type::AccelerationStructure => Self::Texture,
            Type::Sampler | Type::ComparisonSampler => Self::Sampler,
            Type::Struct(block) => match module[block].kind {
                StructKind::Buffer(_, BufferForm::Members) if variable.storage == Storage::Buffer => {
                    if module.is_read_only(id) { Self::ReadOnlyBuffer } else { Self::WritableBuffer }
                }
                StructKind::Buffer(_, form) => match form {
                    BufferForm::Members | BufferForm::Constant => Self::UniformBlock,
                    BufferForm::TextureBuffer
                    | BufferForm::Structured(BufferAccess::Read)
                    | BufferForm::Bytes(BufferAccess::Read) => Self::ReadOnlyBuffer,
                    _ => Self::WritableBuffer,
                },
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The registers that Direct3D has for it: which, and how many before shader model 5.1.
    const fn registers(self) -> (ResourceKind, BindingClass, u32) {
        match self {
            Self::UniformBlock => (ResourceKind::Uniform, BindingClass::ConstantBuffer, 14),
            Self::ReadOnlyBuffer | Self::Texture => (ResourceKind::Texture, BindingClass::ShaderResource, 128),
            Self::WritableBuffer | Self::Image => (ResourceKind::Storage, BindingClass::UnorderedAccess, 64),
            Self::Sampler => (ResourceKind::Sampler, BindingClass::Sampler, 16),
        }
    }
}

/// How a target numbers one kind of resource.
#[derive(Clone, Copy)]
struct Numbering {
    class: BindingClass,
    /// Kinds with the same pool share their numbers.
    pool: u8,
    has_sets: bool,
    /// Whether an array takes a number for each element.
    counts_elements: bool,
    /// The first number that isn't there.
    limit: u32,
}

impl Numbering {
    fn of(target: Target, kind: Kind) -> Self {
        let (_, class, limit) = kind.registers();
        match target {
            Target::Hlsl(model) => {
                let has_sets = model >= ShaderModel::V5_1;
                let limit = if has_sets { u32::MAX } else { limit };
                Self { class, pool: class as u8, has_sets, counts_elements: true, limit }
            }
            Target::Glsl(_) => {
                let pool = if kind == Kind::ReadOnlyBuffer { Kind::WritableBuffer } else { kind } as u8;
                Self { class: BindingClass::OpenGl, pool, has_sets: false, counts_elements: true, limit: OPENGL_UNITS }
            }
            _ => Self {
                class: BindingClass::Descriptor,
                pool: 0,
                has_sets: true,
                counts_elements: false,
                limit: u32::MAX,
            },
        }
    }
}

/// How much say a resource has in its slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Round {
    Mapped,
    Native,
    Wished,
    Free,
    /// An unbounded array takes all that follows it, so it waits for the others.
    Unbounded,
}

struct Claim {
    variable: VariableId,
    numbering: Numbering,
    round: Round,
    slot: Slot,
    /// Where the search for a free number starts.
    shift: u32,
    /// How many numbers it takes, if they have an end.
    count: Option<u32>,
}

impl Claim {
    fn of(lowering: &Lowering, variable: VariableId) -> Option<Self> {
        let (module, options) = (&*lowering.module, &lowering.options.bindings);
        let (kind, qualifiers) = (Kind::of(module, variable)?, &module[variable].qualifiers);
        let numbering = Numbering::of(lowering.target, kind);
        let shift = options.shifts.get(&kind.registers().0).copied().unwrap_or(0);
        let mut sizes = module.types.dimensions(module[variable].ty).filter(|_| numbering.counts_elements);
        let count = sizes.try_fold(1u32, |count, size| Some(count.saturating_mul(size.count()?)));
        let set = qualifiers.set.unwrap_or(0);
        let mapped = if options.map.is_empty() { None } else { options.map.get(&module[host_name(module, variable)]) };
        let is_native = qualifiers.binding_class == numbering.class && (numbering.has_sets || set == 0);
        let round = match qualifiers.binding {
            _ if mapped.is_some() => Round::Mapped,
            Some(_) if is_native => Round::Native,
            _ if count.is_none() => Round::Unbounded,
            Some(_) => Round::Wished,
            // OpenGL's hosts bind by name what the source left to them. They can't do that for every kind in ES.
            None if numbering.class == BindingClass::OpenGl
                && module[variable].origin.is_none()
                && matches!(kind, Kind::UniformBlock | Kind::Texture) =>
            {
                return None;
            }
            None => Round::Free,
        };
        let binding = qualifiers.binding.unwrap_or(0).saturating_add(shift);
        let mut slot = mapped.copied().unwrap_or(Slot { set, binding });
        slot.set = if numbering.has_sets { slot.set } else { 0 };
        Some(Self { variable, numbering, round, slot, shift, count })
    }

    /// How many numbers it takes: all that are left, if it is unbounded.
    fn length(&self) -> u32 {
        self.count.unwrap_or(u32::MAX)
    }

    fn grant(&self, module: &mut Module, taken: &mut Taken<Pool>) {
        taken.take(self.pool(), self.slot.binding, self.length());
        let qualifiers = &mut module[self.variable].qualifiers;
        let states_set = self.numbering.has_sets && (qualifiers.set.is_some() || self.slot.set != 0);
        qualifiers.set = states_set.then_some(self.slot.set);
        (qualifiers.binding, qualifiers.binding_class) = (Some(self.slot.binding), self.numbering.class);
    }

    fn pool(&self) -> Pool {
        (self.numbering.pool, self.slot.set)
    }
}

/// The name that the host knows a resource by.
fn host_name(module: &Module, id: VariableId) -> Symbol {
    let id = if let Some(Origin::Repacked(original)) = module[id].origin { original } else { id };
    match module.types.innermost_type(module[id].ty) {
        Type::Struct(block)
            if module[id].is(Flags::ANONYMOUS)
                || matches!(module[block].kind, StructKind::Buffer(_, BufferForm::Members)) =>
        {
            module[block].source_name
        }
        _ => module[id].source_name,
    }
}

/// A [`Numbering::pool`] and a set.
type Pool = (u8, u32);

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let mut claims: SmallVec<[Claim; 8]> = lowering.module.globals().filter_map(|id| Claim::of(lowering, id)).collect();
    // The `cbuffer`s that stand for one array have one entry in the map, and take the registers from there on.
    for at in 1..claims.len() {
        let origin =
            |at: usize| lowering.module[claims[at].variable].origin.filter(|it| matches!(it, Origin::Repacked(_)));
        if claims[at].round == Round::Mapped && origin(at).is_some() && origin(at) == origin(at - 1) {
            claims[at].slot.binding = claims[at - 1].slot.binding.saturating_add(1);
        }
    }
    let mut taken = Taken::default();
    for round in [Round::Mapped, Round::Native, Round::Wished, Round::Free, Round::Unbounded] {
        for claim in claims.iter_mut().filter(|claim| claim.round == round) {
            let first_free = |claim: &Claim, first| taken.first_free(claim.pool(), first, claim.length());
            let is_possible = first_free(claim, claim.slot.binding) == claim.slot.binding
                && claim.slot.binding.saturating_add(claim.length()) <= claim.numbering.limit;
            match round {
                Round::Wished if !is_possible => {
                    claim.round = Round::Free;
                    continue;
                }
                Round::Free => claim.slot.binding = first_free(claim, claim.shift),
                Round::Unbounded => {
                    while first_free(claim, claim.slot.binding) == u32::MAX && claim.slot.set < u32::MAX {
                        claim.slot = Slot { set: claim.slot.set + 1, binding: 0 };
                    }
                    claim.slot.binding = first_free(claim, claim.slot.binding);
                }
                _ => {}
            }
            claim.grant(lowering.module, &mut taken);
        }
    }
    check_limits(lowering, &claims)
}

fn check_limits(lowering: &Lowering, claims: &[Claim]) -> Result<()> {
    let module = &*lowering.module;
    if let Some(claim) = claims.iter().find(|claim| claim.slot.binding == u32::MAX) {
        bail!(module[claim.variable].span, "there is no binding left for this");
    }
    let mut beyond = claims
        .iter()
        .filter(|claim| claim.slot.binding.saturating_add(claim.length()) > claim.numbering.limit)
        .peekable();
    if !lowering.target.is_hlsl() || beyond.peek().is_none() {
        return Ok(());
    }
    let reached = module.reached();
    beyond.find(|claim| reached.variable(claim.variable)).map_or(Ok(()), |claim| {
        let what = format!("more than {} registers of this kind", claim.numbering.limit);
        Err(lowering.unsupported(module[claim.variable].span, &what, Target::Hlsl(ShaderModel::V5_1)))
    })
}
