//! Precision: a default for floats and one for integers, and a qualifier on whatever differs.

use hachure_ir::{
    Api, Dialect, Dimension, Item, Module, Precision, Qualifiers, Scalar, Stage, StmtKind, TextureClass, Type, TypeId,
    VariableId, for_each_statement,
};

use super::Glsl;

/// The precisions that go without saying.
#[derive(Clone, Copy, Debug)]
pub(super) struct Defaults {
    float: Precision,
    int: Precision,
}

impl Defaults {
    /// The precisions that most declarations have.
    pub fn choose(module: &Module, dialect: Dialect) -> Self {
        if !has_precision(dialect) {
            return Self { float: Precision::High, int: Precision::High };
        }
        let (mut floats, mut ints) = ([0_u32; 3], [0_u32; 3]);
        let mut count = |ty: TypeId, qualifiers: &Qualifiers| {
            let counts = match module.types.innermost(ty).scalar() {
                _ if qualifiers.built_in.is_some() => return,
                Some(Scalar::F32) => &mut floats,
                Some(Scalar::I32 | Scalar::U32) => &mut ints,
                _ => return,
            };
            counts[qualifiers.precision.unwrap_or(Precision::High) as usize] += 1;
        };
        for &item in &module.items {
            let mut variable = |id: VariableId| count(module[id].ty, &module[id].qualifiers);
            let members = match item {
                Item::Struct(id) => module[id].members.as_slice(),
                Item::Variable(id) => {
                    variable(id);
                    module.block_of(id).map_or(&[][..], |it| &module[it].members)
                }
                Item::Function(id) => {
                    module[id].parameters.iter().copied().for_each(&mut variable);
                    for_each_statement(&module[id].body, &mut |statement| {
                        if let StmtKind::Declare(local) = statement.kind {
                            variable(local);
                        }
                    });
                    continue;
                }
                Item::Comments(_) | Item::Prototype(_) => continue,
            };
            members.iter().for_each(|member| count(member.ty, &member.qualifiers));
        }
        let commonest = |counts: [u32; 3]| {
            Precision::ALL.iter().copied().max_by_key(|&it| counts[it as usize]).filter(|&it| counts[it as usize] > 0)
        };
        Self {
            float: commonest(floats).unwrap_or(Precision::High),
            int: commonest(ints).unwrap_or(predeclared_int(module.stage, dialect)),
        }
    }
}

/// Desktop OpenGL gives precision no meaning.
fn has_precision(dialect: Dialect) -> bool {
    dialect.version.is_es() || dialect.api == Api::Vulkan
}

fn predeclared_int(stage: Stage, dialect: Dialect) -> Precision {
    if dialect.version.is_es() && stage == Stage::Fragment { Precision::Medium } else { Precision::High }
}

impl Glsl<'_> {
    pub(super) fn default_precisions(&mut self) {
        let Defaults { float, int } = self.defaults;
        let lacks_float = self.is_es() && self.module.stage == Stage::Fragment;
        let defaults = [
            (float, " float;\n", lacks_float || float != Precision::High),
            (int, " int;\n", int != predeclared_int(self.module.stage, self.dialect)),
        ];
        for (precision, rest, needed) in defaults {
            if needed {
                self.line();
                self.out.extend(["precision ", precision.word(), rest]);
            }
        }
    }

    /// Writes the precision of something of type `ty` and a space, unless it goes without saying.
    #[inline]
    pub(super) fn precision(&mut self, ty: TypeId, stated: Option<Precision>) {
        if !has_precision(self.dialect) {
            return;
        }
        let default = match self.module.types.innermost_type(ty) {
            Type::Numeric(Scalar::F32, _) => Some(self.defaults.float),
            Type::Numeric(Scalar::I32 | Scalar::U32, _) => Some(self.defaults.int),
            Type::Texture(it) if self.is_es() => {
                let is_plain = it.class == TextureClass::Combined && it.scalar == Scalar::F32;
                let is_old = matches!(it.dimension, Dimension::D2 | Dimension::Cube | Dimension::External);
                (is_plain && is_old && !(it.arrayed || it.multisampled || it.shadow)).then_some(Precision::Low)
            }
            Type::Texture(_) => Some(Precision::High),
            _ => return,
        };
        let precision = stated.unwrap_or(Precision::High);
        if Some(precision) != default {
            self.out.extend([precision.word(), " "]);
        }
    }
}
