//! The entry point. Inputs become its arguments and outputs its result, each a scalar or a vector.

use hachure_ir::{
    BuiltIn, DepthPromise, Flags, FunctionId, Interpolation, Qualifiers, Scalar, Stage, Storage, Switch, Target,
    TypeId, VariableId,
};
use hachure_source::Result;
use naga::{Binding, Expression, Handle, Sampling, StructMember};

use crate::{Converter, Home, function::Body};

/// More locations than any pipeline has.
const MOST_LOCATIONS: u32 = 512;

/// One scalar or vector of the interface.
struct Leaf {
    name: String,
    /// The parts that lead to it from its variable.
    path: Vec<u32>,
    /// Its type in the shader.
    inside: TypeId,
    /// Its type in the interface.
    outside: TypeId,
    binding: Binding,
}

/// What the entry point returns.
pub(crate) struct Results {
    /// Each with its variable. A vertex shader must have a position even if it has no such variable.
    leaves: Vec<(Option<VariableId>, Leaf)>,
    /// The struct of them, if there are several.
    whole: Option<Handle<naga::Type>>,
}

impl Converter<'_> {
    pub(crate) fn entry_point(&mut self, id: FunctionId) -> Result<()> {
        let source = self.source;
        let mut body = Body::new(self, id);
        let mut leaves = Vec::new();
        for global in source.globals() {
            body.span = source[global].span;
            match (source[global].storage, body.converter.homes[global.index()], source[global].initializer) {
                (Storage::Input, ..) => body.take_input(global)?,
                (Storage::Output, home, _) => {
                    if matches!(home, Home::Unset) {
                        body.allocate(global)?;
                    }
                    leaves.extend(body.leaves(global)?.into_iter().map(|leaf| (Some(global), leaf)));
                }
                (Storage::Private, Home::Global(handle), Some(value))
                    if body.converter.out.global_variables[handle].init.is_none() =>
                {
                    let (pointer, value) = (body.add(Expression::GlobalVariable(handle)), body.value(value)?);
                    body.store(pointer, value);
                }
                _ => {}
            }
        }
        body.span = source[id].span;
        body.declare_results(leaves)?;
        let name = source[source[id].name].to_owned();
        body.function.name = Some(name.clone());
        let function = body.finish(id)?;

        let modes = &source.modes;
        let conservative = match modes.depth {
            Some(DepthPromise::Greater) => Some(naga::ConservativeDepth::GreaterEqual),
            Some(DepthPromise::Less) => Some(naga::ConservativeDepth::LessEqual),
            _ => None,
        };
        // A promise about depth only allows an optimization, and WGSL can't make one.
        let allowed = conservative
            .filter(|_| self.target == Target::Msl)
            .map(|conservative| naga::EarlyDepthTest::Allow { conservative });
        let forced = modes.switches.contains(&Switch::EarlyFragmentTests).then_some(naga::EarlyDepthTest::Force);
        let (stage, workgroup_size) = match source.stage {
            Stage::Vertex => (naga::ShaderStage::Vertex, [0; 3]),
            Stage::Fragment => (naga::ShaderStage::Fragment, [0; 3]),
            _ => (naga::ShaderStage::Compute, modes.workgroup_size.unwrap_or([1; 3])),
        };
        if let Some(switch) =
            modes.switches.iter().find(|it| !matches!(it, Switch::EarlyFragmentTests | Switch::OriginUpperLeft))
        {
            return Err(self.lacks(source[id].span, &format!("`{}`", switch.word())));
        }
        self.out.entry_points.push(naga::EntryPoint {
            name,
            stage,
            early_depth_test: forced.or(allowed),
            workgroup_size,
            workgroup_size_overrides: None,
            function,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
        Ok(())
    }
}

impl Body<'_, '_> {
    fn take_input(&mut self, id: VariableId) -> Result<()> {
        let variable = &self.source[id];
        if variable.qualifiers.built_in.is_some() && !self.converter.facts[id].is_named {
            return Ok(());
        }
        let mut arguments = Vec::new();
        for leaf in self.leaves(id)? {
            let ty = self.ty(leaf.outside)?;
            let argument = self.argument(Some(leaf.name), ty, Some(leaf.binding));
            arguments
                .push(leaf.inside.scalar().map_or(argument, |scalar| self.convert(argument, leaf.outside, scalar)));
        }
        let value = if arguments.is_empty() && variable.qualifiers.built_in == Some(BuiltIn::PointCoord) {
            let value = self.add(Expression::Literal(naga::Literal::F32(0.5)));
            self.add(Expression::Splat { size: naga::VectorSize::Bi, value })
        } else {
            self.assemble(variable.ty, &mut arguments.into_iter())?
        };
        let Home::Global(global) = self.converter.homes[id.index()] else { return self.bind(id, value) };
        let pointer = self.add(Expression::GlobalVariable(global));
        self.store(pointer, value);
        Ok(())
    }

    /// A `ty` from its leaves.
    fn assemble(
        &mut self,
        ty: TypeId,
        leaves: &mut impl Iterator<Item = Handle<Expression>>,
    ) -> Result<Handle<Expression>> {
        if ty.is_scalar() || ty.is_vector() {
            return leaves.next().ok_or_else(|| self.lacks("this input"));
        }
        let parts = (0..self.source.part_count(ty)).map(|at| self.assemble(self.source.part_type(ty, at), leaves));
        let components = parts.collect::<Result<_>>()?;
        self.compose(ty, components)
    }

    fn leaves(&self, id: VariableId) -> Result<Vec<Leaf>> {
        let variable = &self.source[id];
        if let Some(built_in) = variable.qualifiers.built_in {
            return self.built_in(id, built_in).map(Vec::from_iter);
        }
        if self.source.slots(variable.ty) > MOST_LOCATIONS {
            return Err(self.lacks("so many inputs or outputs"));
        }
        let whole = Leaf {
            name: self.source[variable.name].to_owned(),
            path: Vec::new(),
            inside: variable.ty,
            outside: variable.ty,
            binding: Binding::BuiltIn(naga::BuiltIn::PointSize),
        };
        let mut leaves = Vec::new();
        self.split(
            whole,
            variable.storage,
            variable.qualifiers,
            &mut variable.qualifiers.location.unwrap_or(0),
            &mut leaves,
        )?;
        Ok(leaves)
    }

    fn split(
        &self,
        mut whole: Leaf,
        storage: Storage,
        qualifiers: Qualifiers,
        next: &mut u32,
        leaves: &mut Vec<Leaf>,
    ) -> Result<()> {
        let ty = whole.inside;
        if ty.is_scalar() || ty.is_vector() {
            if qualifiers.component.is_some_and(|component| component > 0) {
                return Err(self.lacks("an input or output that shares its location with another"));
            }
            if ty.scalar() == Some(Scalar::Bool) {
                whole.outside = ty.with_scalar(Scalar::U32);
            }
            whole.binding = self.location(*next, ty, storage, qualifiers);
            *next += self.source.slots(ty);
            leaves.push(whole);
            return Ok(());
        }
        for at in 0..self.source.part_count(ty) {
            let (mut qualifiers, inside) = (qualifiers, self.source.part_type(ty, at));
            let name = match self.source.members(ty).get(at as usize) {
                Some(member) => {
                    *next = member.qualifiers.location.unwrap_or(*next);
                    qualifiers.interpolation = member.qualifiers.interpolation.or(qualifiers.interpolation);
                    qualifiers.component = member.qualifiers.component;
                    qualifiers.flags |= member.qualifiers.flags;
                    format!("{}_{}", whole.name, &self.source[member.name])
                }
                None => format!("{}_{at}", whole.name),
            };
            let part = Leaf {
                name,
                path: [&whole.path[..], &[at]].concat(),
                inside,
                outside: inside,
                binding: whole.binding.clone(),
            };
            self.split(part, storage, qualifiers, next, leaves)?;
        }
        Ok(())
    }

    fn location(&self, location: u32, ty: TypeId, storage: Storage, qualifiers: Qualifiers) -> Binding {
        let is_varying = (self.source.stage == Stage::Vertex) == (storage == Storage::Output);
        let sampling = match qualifiers.flags {
            flags if flags.contains(Flags::SAMPLE) => Sampling::Sample,
            flags if flags.contains(Flags::CENTROID) => Sampling::Centroid,
            _ => Sampling::Center,
        };
        let (interpolation, sampling) = match qualifiers.interpolation {
            _ if !is_varying => (None, None),
            Some(Interpolation::PerVertex) => (Some(naga::Interpolation::PerVertex), None),
            Some(Interpolation::Flat) => (Some(naga::Interpolation::Flat), None),
            _ if !ty.scalar().is_some_and(Scalar::is_float) => (Some(naga::Interpolation::Flat), None),
            Some(Interpolation::NoPerspective) => (Some(naga::Interpolation::Linear), Some(sampling)),
            _ => (Some(naga::Interpolation::Perspective), Some(sampling)),
        };
        let is_dual = || self.source.globals().any(|id| self.source[id].qualifiers.index == Some(1));
        let blend_src =
            (storage == Storage::Output && !is_varying && is_dual()).then(|| qualifiers.index.unwrap_or(0).into());
        Binding::Location { location, interpolation, sampling, blend_src, per_primitive: false }
    }

    /// None for a built-in that has no part in the interface.
    fn built_in(&self, id: VariableId, built_in: BuiltIn) -> Result<Option<Leaf>> {
        use naga::BuiltIn as Naga;
        let (variable, is_metal) = (&self.source[id], self.converter.target == Target::Msl);
        let (which, name) = match built_in {
            BuiltIn::Position => (Naga::Position { invariant: variable.is(Flags::INVARIANT) }, "position"),
            _ if !self.converter.facts[id].is_named => return Ok(None),
            BuiltIn::FragCoord => (Naga::Position { invariant: false }, "frag_coord"),
            BuiltIn::PointSize | BuiltIn::PointCoord if !is_metal => return Ok(None),
            BuiltIn::PointSize => (Naga::PointSize, "point_size"),
            BuiltIn::PointCoord => (Naga::PointCoord, "point_coord"),
            BuiltIn::ClipDistance if variable.storage == Storage::Output => (Naga::ClipDistances, "clip_distances"),
            BuiltIn::VertexIndex => (Naga::VertexIndex, "vertex_index"),
            BuiltIn::InstanceIndex => (Naga::InstanceIndex, "instance_index"),
            BuiltIn::ViewIndex | BuiltIn::ViewId => (Naga::ViewIndex, "view_index"),
            BuiltIn::PrimitiveId => (Naga::PrimitiveIndex, "primitive_index"),
            BuiltIn::FrontFacing => (Naga::FrontFacing, "front_facing"),
            BuiltIn::FragDepth => (Naga::FragDepth, "frag_depth"),
            BuiltIn::SampleId => (Naga::SampleIndex, "sample_index"),
            BuiltIn::SampleMask => (Naga::SampleMask, "sample_mask"),
            BuiltIn::Barycentrics => (Naga::Barycentric { perspective: true }, "barycentric"),
            BuiltIn::LinearBarycentrics => (Naga::Barycentric { perspective: false }, "linear_barycentric"),
            BuiltIn::WorkgroupCount => (Naga::NumWorkGroups, "num_workgroups"),
            BuiltIn::WorkgroupId => (Naga::WorkGroupId, "workgroup_id"),
            BuiltIn::LocalInvocationId => (Naga::LocalInvocationId, "local_invocation_id"),
            BuiltIn::GlobalInvocationId => (Naga::GlobalInvocationId, "global_invocation_id"),
            BuiltIn::LocalInvocationIndex => (Naga::LocalInvocationIndex, "local_invocation_index"),
            BuiltIn::SubgroupSize => (Naga::SubgroupSize, "subgroup_size"),
            BuiltIn::SubgroupInvocationId => (Naga::SubgroupInvocationId, "subgroup_invocation_id"),
            BuiltIn::SubgroupCount => (Naga::NumSubgroups, "num_subgroups"),
            BuiltIn::SubgroupId => (Naga::SubgroupId, "subgroup_id"),
            _ => return Err(self.lacks(&format!("`{}` here", built_in.glsl_name()))),
        };
        let mask = self.source.types.as_array(variable.ty).filter(|_| built_in == BuiltIn::SampleMask);
        let (inside, path) = mask.map_or((variable.ty, Vec::new()), |(word, _)| (word, vec![0]));
        let outside = if inside.scalar() == Some(Scalar::I32) { inside.with_scalar(Scalar::U32) } else { inside };
        Ok(Some(Leaf { name: name.into(), path, inside, outside, binding: Binding::BuiltIn(which) }))
    }

    fn declare_results(&mut self, mut leaves: Vec<(Option<VariableId>, Leaf)>) -> Result<()> {
        let is_position = |leaf: &Leaf| matches!(leaf.binding, Binding::BuiltIn(naga::BuiltIn::Position { .. }));
        if self.source.stage == Stage::Vertex && !leaves.iter().any(|(_, leaf)| is_position(leaf)) {
            let binding = Binding::BuiltIn(naga::BuiltIn::Position { invariant: false });
            leaves.push((
                None,
                Leaf {
                    name: "position".into(),
                    path: Vec::new(),
                    inside: TypeId::VEC4,
                    outside: TypeId::VEC4,
                    binding,
                },
            ));
        }
        let mut members = Vec::with_capacity(leaves.len());
        for (_, leaf) in &leaves {
            let (name, binding) = (Some(leaf.name.clone()), Some(leaf.binding.clone()));
            members.push(StructMember { name, ty: self.ty(leaf.outside)?, binding, offset: 0 });
        }
        let mut whole = None;
        if members.len() > 1 {
            let name = if self.source.stage == Stage::Vertex { "VertexOutput" } else { "FragmentOutput" };
            whole = Some(self.converter.lay_out(name.into(), members, self.span)?);
            self.function.result = whole.map(|ty| naga::FunctionResult { ty, binding: None });
        } else {
            self.function.result =
                members.pop().map(|only| naga::FunctionResult { ty: only.ty, binding: only.binding });
        }
        self.results = Some(Results { leaves, whole });
        Ok(())
    }

    /// The value that the entry point returns now.
    pub(crate) fn gather_results(&mut self) -> Result<Option<Handle<Expression>>> {
        let Some(results) = self.results.take() else { return Ok(None) };
        let mut components = Vec::with_capacity(results.leaves.len());
        for (variable, leaf) in &results.leaves {
            components.push(match variable.and_then(|id| self.pointer_to(id)) {
                Some(whole) => {
                    let pointer = leaf.path.iter().fold(whole, |base, &index| self.part(base, index));
                    let value = self.add(Expression::Load { pointer });
                    leaf.outside.scalar().map_or(value, |scalar| self.convert(value, leaf.inside, scalar))
                }
                None => self.number(0, leaf.outside)?,
            });
        }
        let value = match results.whole {
            Some(ty) => Some(self.add(Expression::Compose { ty, components })),
            None => components.pop(),
        };
        self.results = Some(results);
        Ok(value)
    }
}
