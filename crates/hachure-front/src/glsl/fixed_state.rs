//! The uniforms that OpenGL itself declares: `gl_DepthRange`, and the compatibility profile's state.

use hachure_ir::{
    Api, Availability, BinaryOp, BuiltIn, ExprId, Item, Member, Precision, Scalar, Storage, StructKind, TypeId,
    Variable, VariableId,
};
use hachure_source::{Result, Span, Symbol};

use super::{features, parser::Parser};

const MAT4: TypeId = TypeId::matrix(Scalar::F32, 4, 4);

/// A struct's name, and its members in runs of one type.
type Parameters = (&'static str, &'static [(TypeId, &'static str)]);

const DEPTH_RANGE: Parameters = ("gl_DepthRangeParameters", &[(TypeId::FLOAT, "near far diff")]);
const POINT: Parameters = (
    "gl_PointParameters",
    &[(
        TypeId::FLOAT,
        "size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation",
    )],
);
const MATERIAL: Parameters =
    ("gl_MaterialParameters", &[(TypeId::VEC4, "emission ambient diffuse specular"), (TypeId::FLOAT, "shininess")]);
const LIGHT: Parameters = (
    "gl_LightSourceParameters",
    &[
        (TypeId::VEC4, "ambient diffuse specular position halfVector"),
        (TypeId::VEC3, "spotDirection"),
        (
            TypeId::FLOAT,
            "spotExponent spotCutoff spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation",
        ),
    ],
);
const LIGHT_MODEL: Parameters = ("gl_LightModelParameters", &[(TypeId::VEC4, "ambient")]);
const MODEL_PRODUCTS: Parameters = ("gl_LightModelProducts", &[(TypeId::VEC4, "sceneColor")]);
const LIGHT_PRODUCTS: Parameters = ("gl_LightProducts", &[(TypeId::VEC4, "ambient diffuse specular")]);
const FOG: Parameters = ("gl_FogParameters", &[(TypeId::VEC4, "color"), (TypeId::FLOAT, "density start end scale")]);

/// The element type and array length of the uniform called `gl_` and `name`.
fn shape_of(name: &str) -> Option<(Result<TypeId, Parameters>, Option<u32>)> {
    let matrix = name.trim_end_matches("Transpose").trim_end_matches("Inverse");
    Some(match name {
        _ if matches!(matrix, "ModelViewMatrix" | "ProjectionMatrix" | "ModelViewProjectionMatrix") => (Ok(MAT4), None),
        _ if matrix == "TextureMatrix" => (Ok(MAT4), Some(32)),
        "NormalMatrix" => (Ok(TypeId::matrix(Scalar::F32, 3, 3)), None),
        "NormalScale" => (Ok(TypeId::FLOAT), None),
        "ClipPlane" => (Ok(TypeId::VEC4), Some(6)),
        "TextureEnvColor" | "EyePlaneS" | "EyePlaneT" | "EyePlaneR" | "EyePlaneQ" => (Ok(TypeId::VEC4), Some(32)),
        "ObjectPlaneS" | "ObjectPlaneT" | "ObjectPlaneR" | "ObjectPlaneQ" => (Ok(TypeId::VEC4), Some(32)),
        "DepthRange" => (Err(DEPTH_RANGE), None),
        "Point" => (Err(POINT), None),
        "FrontMaterial" | "BackMaterial" => (Err(MATERIAL), None),
        "LightSource" => (Err(LIGHT), Some(32)),
        "LightModel" => (Err(LIGHT_MODEL), None),
        "FrontLightModelProduct" | "BackLightModelProduct" => (Err(MODEL_PRODUCTS), None),
        "FrontLightProduct" | "BackLightProduct" => (Err(LIGHT_PRODUCTS), Some(32)),
        "Fog" => (Err(FOG), None),
        _ => return None,
    })
}

impl Parser<'_> {
    /// OpenGL's own uniform called `name`, if there is one.
    pub fn fixed_state(&mut self, name: Symbol, span: Span) -> Result<Option<VariableId>> {
        let text = &self.module[name];
        let Some((element, length)) = text.strip_prefix("gl_").and_then(shape_of) else { return Ok(None) };
        let feature = if text == "gl_DepthRange" {
            features::OPENGL
        } else {
            Availability::desktop(110).until(140, 0).under(Api::OpenGl)
        };
        self.require(&feature, &format!("`{text}`"), span)?;
        if let Some(known) = self.module.globals().find(|&id| self.module[id].name == name) {
            return Ok(Some(known));
        }
        let element = element.unwrap_or_else(|parameters| self.fixed_struct(parameters, span));
        let ty = length.map_or(element, |length| self.module.types.array(element, length));
        let mut variable = Variable::new(name, ty, Storage::Uniform, span);
        variable.qualifiers.built_in = Some(BuiltIn::FixedState);
        let id = self.module.variables.push(variable);
        self.declare_ahead(Item::Variable(id));
        Ok(Some(id))
    }

    /// The type of OpenGL's own struct called `name`, if there is one.
    pub fn fixed_type(&mut self, name: Symbol, span: Span) -> Option<TypeId> {
        let all = [DEPTH_RANGE, POINT, MATERIAL, LIGHT, LIGHT_MODEL, MODEL_PRODUCTS, LIGHT_PRODUCTS, FOG];
        let parameters =
            all.into_iter().find(|(known, _)| *known == &self.module[name]).filter(|_| !self.is_vulkan())?;
        Some(self.fixed_struct(parameters, span))
    }

    fn fixed_struct(&mut self, (name, runs): Parameters, span: Span) -> TypeId {
        let name = self.module.symbols.intern(name);
        let known = self.module.structs.iter().find(|(_, it)| it.name == name).map(|(id, _)| id);
        if let Some(id) = known {
            return self.module.types.intern(hachure_ir::Type::Struct(id));
        }
        let mut members = Vec::new();
        for (ty, member) in runs.iter().flat_map(|&(ty, names)| names.split(' ').map(move |member| (ty, member))) {
            let mut member = Member::new(self.module.symbols.intern(member), ty, span);
            member.qualifiers.precision = self.is_es().then_some(Precision::High);
            members.push(member);
        }
        let (id, ty) = self.module.at(span).add_struct(name, StructKind::BuiltIn, members);
        self.declare_ahead(Item::Struct(id));
        ty
    }

    /// `ftransform()`.
    pub fn fixed_transform(&mut self, span: Span) -> Result<ExprId> {
        let mut read = |name| {
            let name = self.module.symbols.intern(name);
            let id = self.built_in_variable(name, span)?.ok_or_else(|| self.unknown(name, span))?;
            Ok::<_, Box<hachure_source::Diagnostic>>(self.module.at(span).variable(id))
        };
        let (matrix, vertex) = (read("gl_ModelViewProjectionMatrix")?, read("gl_Vertex")?);
        Ok(self.module.binary(BinaryOp::MatrixProduct, matrix, vertex))
    }
}
