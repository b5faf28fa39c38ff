//! Bindings that all the stages of a translated program agree on.

use std::mem::Discriminant;

use rustc_hash::FxHashMap;

use crate::{Addition, Binding, BlockKind, Declaration, Language, Reflection, Register, ResourceKind};

/// Where one stage must bind a block or resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assigned {
    /// The name that it has before names are made fit for the target.
    pub name: String,
    /// The descriptor set or register space.
    pub set: u32,
    /// The binding or register.
    pub binding: u32,
}

/// A set of binding numbers. Equal numbers of different ones don't clash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Numbers {
    Descriptors,
    Registers(Register),
    OpenGlBlocks(BlockKind),
    OpenGlResources(ResourceKind),
}

/// What makes entries of two stages one thing for the host.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Name(&'a str),
    /// Its name, and its space and register in the source.
    Register(&'a str, Option<u32>, Option<u32>),
    /// Its set and binding in the source, and what the translation made of it.
    Stated(Option<u32>, u32, Option<Discriminant<Addition>>),
}

struct Entry<'a> {
    declaration: &'a Declaration,
    binding: Binding,
    numbers: Numbers,
    /// How many numbers it takes.
    count: u32,
}

fn entries(stage: &Reflection) -> impl Iterator<Item = Entry<'_>> {
    let blocks = stage.blocks.iter().map(|it| (&it.declaration, it.binding, &it.array, Numbers::OpenGlBlocks(it.kind)));
    // Atomic counters share their buffer's binding, and keep it.
    let resources = (stage.resources.iter().filter(|it| it.detail.kind != ResourceKind::AtomicCounter))
        .map(|it| (&it.declaration, it.detail.binding, &it.ty.array, Numbers::OpenGlResources(it.detail.kind)));
    blocks.chain(resources).map(|(declaration, binding, array, in_opengl)| {
        let elements = array.iter().fold(1u32, |product, length| product.saturating_mul(length.unwrap_or(u32::MAX)));
        let (numbers, count) = match (stage.language, binding.register) {
            (_, Some(register)) => (Numbers::Registers(register), elements),
            (Language::OpenGl(_), None) => (in_opengl, elements),
            (_, None) => (Numbers::Descriptors, 1),
        };
        Entry { declaration, binding, numbers, count }
    })
}

/// The bindings for each stage, such that the stages give one thing one binding and different things different ones.
///
/// `lowered` describes each of `sources` as translated by itself. What the source bound keeps its place if it can.
pub fn shared_slots(sources: &[Reflection], lowered: &[Reflection]) -> Vec<Vec<Assigned>> {
    let mut wanted = Vec::new();
    for (stage, (source, lowered)) in sources.iter().zip(lowered).enumerate() {
        let stated = entries(source).filter(|it| it.binding.binding.is_some());
        let stated: FxHashMap<_, _> = stated.map(|it| (it.declaration.name.as_str(), it)).collect();
        for entry in entries(lowered) {
            let Some(binding) = entry.binding.binding else { continue };
            let (name, added) = (entry.declaration.original_name(), entry.declaration.added.as_ref());
            let origin = stated.get(if let Some(Addition::Sampler { of }) = added { of.as_str() } else { name });
            let identity = match origin {
                Some(Entry {
                    numbers: Numbers::Descriptors, binding: Binding { set, binding: Some(it), .. }, ..
                }) => Identity::Stated(*set, *it, added.map(std::mem::discriminant)),
                Some(Entry { numbers: Numbers::Registers(_), binding, .. }) => {
                    Identity::Register(name, binding.set, binding.binding)
                }
                _ => Identity::Name(name),
            };
            // Numbers that the source chose in the target's own terms are right, even if another stage has them too.
            let is_final = origin.is_some_and(|it| added.is_none() && it.numbers == entry.numbers);
            wanted.push(((!is_final, origin.is_none() || added.is_some()), stage, identity, binding, entry));
        }
    }
    wanted.sort_by_key(|&(rank, ..)| rank);

    let mut taken = FxHashMap::<(Numbers, u32), hachure_ir::Taken>::default();
    let mut chosen = FxHashMap::default();
    let mut assigned = vec![Vec::new(); lowered.len()];
    for ((may_move, _), stage, identity, own, entry) in wanted {
        let (own_set, key) = (entry.binding.set.unwrap_or(0), (entry.numbers, identity));
        let (set, binding) = chosen.get(&key).copied().filter(|_| may_move).unwrap_or_else(|| {
            let taken = taken.entry((entry.numbers, own_set)).or_default();
            let binding = if may_move { taken.first_free((), own, entry.count) } else { own };
            taken.take((), binding, entry.count);
            (own_set, binding)
        });
        chosen.entry(key).or_insert((set, binding));
        assigned[stage].push(Assigned { name: entry.declaration.original_name().to_owned(), set, binding });
    }
    assigned
}
