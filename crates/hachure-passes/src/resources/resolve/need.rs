//! Whether a module has resources where the target can't, and which parameters can keep theirs.

use hachure_ir::{
    AtomicOp, BufferForm, Direction, Flags, Module, Qualifiers, ShaderModel, Storage, StructKind, Target, TextureClass,
    TextureOp, Type, TypeId, Variable,
};

use crate::resources::is_resource;

/// How resources are resolved in one module.
pub struct Policy {
    target: Target,
    /// Whether a resource can get out of a function: by its result, a parameter or a static. It must then be a global.
    escapes: bool,
    /// Whether an array of resources may be put together from others, and so be no argument.
    assembles: bool,
    /// Whether some image has a format or will get one, which a parameter would have to agree with.
    has_formats: bool,
    /// Whether a static holds a resource, which any function may then read or change.
    pub has_statics: bool,
}

impl Policy {
    /// The policy for `module`, unless every resource is where the target can have it.
    pub fn if_needed(module: &Module, target: Target) -> Option<Self> {
        let holds = |ty: TypeId| !ty.is_numeric() && module.type_contains(ty, &|ty| is_resource(module, ty));
        let holders = || module.variables.iter().map(|(_, variable)| variable).filter(|variable| holds(variable.ty));
        let results = || module.definitions().map(|id| module[id].result).filter(|&ty| holds(ty));
        let has_formats = !target.is_hlsl() && module.usage.has_texture_op(TextureOp::Atomic(AtomicOp::Add));
        let mut policy = Self { target, escapes: false, assembles: false, has_formats, has_statics: false };

        for variable in holders() {
            policy.has_statics |= variable.storage == Storage::Private;
            policy.escapes |= variable.is_copied_out();
            policy.assembles |= variable.storage == Storage::Local;
            policy.has_formats |= variable.qualifiers.format.is_some();
        }
        let fits = holders().all(|variable| policy.fits(module, variable))
            && results().all(|ty| policy.is_ordinary_value(module, ty));
        if fits {
            return None;
        }
        policy.escapes |= policy.has_statics || results().next().is_some();
        Some(policy)
    }

    /// Whether the target can have a variable that holds resources as it is.
    fn fits(&self, module: &Module, variable: &Variable) -> bool {
        let is_whole = is_resource(module, module.types.innermost_type(variable.ty));
        match variable.storage {
            Storage::Uniform | Storage::Buffer if is_whole => true,
            Storage::Parameter(Direction::In) if is_whole => self.passes(module, variable.ty, &variable.qualifiers),
            // OpenGL has samplers in structs, though not in blocks, and only where they can't be assigned.
            Storage::Uniform | Storage::Parameter(Direction::In) if matches!(self.target, Target::Glsl(_)) => !module
                .type_contains(variable.ty, &|ty| match ty {
                    Type::Texture(texture) => texture.class != TextureClass::Combined,
                    Type::Struct(id) => module[id].is_block(),
                    _ => is_resource(module, ty),
                }),
            Storage::Uniform => false,
            _ => self.is_ordinary_value(module, variable.ty),
        }
    }

    /// Whether the target treats the resources in a `ty` as values like any other, as HLSL does its own.
    fn is_ordinary_value(&self, module: &Module, ty: TypeId) -> bool {
        let Target::Hlsl(model) = self.target else { return false };
        !module.type_contains(ty, &|ty| match ty {
            Type::Texture(texture) if texture.class == TextureClass::Storage => self.has_formats,
            Type::Texture(texture) => texture.class == TextureClass::Combined,
            Type::Struct(id) => {
                model < ShaderModel::V5_1 && matches!(module[id].kind, StructKind::Buffer(_, BufferForm::Constant))
            }
            _ => ty == Type::AtomicCounter,
        })
    }

    /// Whether the target has `in` parameters for a resource, or an array of them.
    fn passes(&self, module: &Module, ty: TypeId, qualifiers: &Qualifiers) -> bool {
        let is_array = module.types.as_array(ty).is_some();
        match (self.target, module.types.innermost_type(ty)) {
            (Target::Hlsl(_), Type::Texture(texture)) if texture.class == TextureClass::Combined => true,
            (Target::Hlsl(_), _) => self.is_ordinary_value(module, ty),
            // naga's types say how a resource is used, which only its global can tell.
            (Target::Wgsl | Target::Msl, _) => false,
            (Target::Glsl(_), Type::AtomicCounter) => true,
            (Target::Glsl(_), Type::Sampler | Type::ComparisonSampler) => false,
            (Target::Glsl(_), Type::Texture(texture)) if texture.class == TextureClass::Separate => false,
            (_, Type::AtomicCounter | Type::Struct(_)) => false,
            // In ESSL every image has a format, and no parameter can.
            (Target::Glsl(version), Type::Texture(it)) if it.class == TextureClass::Storage && version.is_es() => false,
            // An image with neither of these gets them from how it is used, and a parameter would have to agree.
            (_, Type::Texture(texture)) if texture.class == TextureClass::Storage => {
                qualifiers.format.is_some()
                    || !self.has_formats && qualifiers.flags.intersects(Flags::READ_ONLY | Flags::WRITE_ONLY)
            }
            (Target::Glsl(_), _) => true,
            _ => !is_array,
        }
    }

    /// Whether a resource of an `in` parameter is still passed, rather than written into a version of the function.
    pub fn keeps(&self, module: &Module, ty: TypeId, qualifiers: &Qualifiers) -> bool {
        let may_be_assembled = self.assembles && module.types.as_array(ty).is_some();
        !self.escapes && !may_be_assembled && self.passes(module, ty, qualifiers)
    }
}
