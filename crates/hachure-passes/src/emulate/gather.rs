//! A gather from four samples at the centres of texels, where filtering changes nothing and wrapping still applies.

use hachure_ir::{ExprId, Exprs, Scalar, TextureCall, TypeId};
use hachure_source::Result;

use super::{
    Builder, Site,
    source::{Body, Source},
};

/// A helper that evaluates `$fetch` at each of the four `corner`s.
macro_rules! gather {
    ($last:literal, $fetch:literal) => {
        Source {
            name: "gather",
            parameters: concat!("map at offset ", $last),
            body: Body::Text(concat!(
                "vec2 size = vec2(textureSize(map, 0).xy);
                vec2 first = floor(at.xy * size - 0.5) + vec2(offset) + 0.5;
                $R texels;
                for (int i = 0; i < 4; i++) {
                    at.xy = (first + vec2(i == 1 || i == 2, i < 2)) / size;
                    texels[i] = ",
                $fetch,
                "; } return texels;"
            )),
        }
    };
}

pub(super) fn gather(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    const COLOUR: Source = gather!("component", "textureLod(map, at, 0.0)[component]");
    const DEPTH: Source = gather!("depth", "textureLod(map, vec3(at, depth), 0.0)");
    const LAYERED_DEPTH: Source = gather!("depth", "textureGrad(map, vec4(at, depth), vec2(0.0), vec2(0.0))");

    let editor = &mut *builder.editor;
    let Some(call @ TextureCall { texture, coordinate: Some(at), .. }) = editor.texture_call(site.expr) else {
        return Ok(site.expr);
    };
    if let Some(offsets) = call.offset.filter(|&offset| !editor.ty(offset).is_numeric()) {
        let coordinate = Some(editor.bind(at));
        let texel = |at| {
            let offset = Some(editor.part(offsets, at));
            let four = editor.texture(TextureCall { coordinate, offset, ..call });
            editor.part(four, 3)
        };
        let texels: Exprs = (0..4).map(texel).collect();
        return Ok(editor.construct(site.result, &texels));
    }
    let offset = call.offset.unwrap_or_else(|| editor.zero(TypeId::vector(Scalar::I32, 2)));
    let (source, last) = match call.compare {
        Some(depth) => (if editor.ty(at).rows() == 2 { DEPTH } else { LAYERED_DEPTH }, depth),
        None => (COLOUR, call.component.unwrap_or_else(|| editor.int(0))),
    };
    builder.call_source(&source, site, &[texture, at, offset, last])
}
