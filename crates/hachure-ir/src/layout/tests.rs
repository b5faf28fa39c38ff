use hachure_source::{Span, Symbol, Symbols};

use super::*;
use crate::{Scalar::*, Stage, StructKind};

fn members(types: &[TypeId]) -> Vec<Member> {
    types.iter().map(|&ty| Member::new(Symbol::EMPTY, ty, Span::NONE)).collect()
}

fn offsets(module: &Module, members: &[Member], packing: Packing) -> Vec<u32> {
    module.place_members(members, Rules::new(packing)).map(|placed| placed.offset).collect()
}

fn module() -> Module {
    Module::new(Stage::Fragment, Symbols::default(), 0)
}

#[test]
fn each_packing_places_the_same_members_its_own_way() {
    let mut module = module();
    let pair = module.types.array(TypeId::FLOAT, 2);
    let (_, inner) = module.add_struct(Symbol::EMPTY, StructKind::Global, members(&[TypeId::of(F64), TypeId::FLOAT]));
    let float = TypeId::FLOAT;
    let block = members(&[float, TypeId::VEC3, pair, float, TypeId::matrix(F32, 2, 2), inner, float]);
    assert_eq!(offsets(&module, &block, Packing::Std140), [0, 16, 32, 64, 80, 112, 128]);
    assert_eq!(offsets(&module, &block, Packing::Std430), [0, 16, 28, 36, 40, 56, 72]);
    assert_eq!(offsets(&module, &block, Packing::Scalar), [0, 4, 16, 24, 28, 48, 60]);
    assert_eq!(offsets(&module, &block, Packing::Structured), [0, 4, 16, 24, 28, 48, 64]);
    assert_eq!(offsets(&module, &block, Packing::Cbuffer), [0, 4, 16, 36, 48, 80, 92]);
}

#[test]
fn a_row_major_matrix_is_stored_by_rows() {
    let rules = Rules { packing: Packing::Std430, order: MatrixOrder::RowMajor };
    let layout = module().layout(TypeId::matrix(F32, 2, 3), rules);
    assert_eq!((layout.size, layout.matrix_stride), (24, Some(8)));
}

#[test]
fn members_without_packoffset_follow_those_with_one() {
    let mut block = members(&[TypeId::FLOAT, TypeId::VEC2, TypeId::FLOAT]);
    block[1].qualifiers.offset = Some(32);
    assert_eq!(offsets(&module(), &block, Packing::Cbuffer), [40, 32, 44]);
    assert_eq!(offsets(&module(), &block, Packing::Std140), [0, 32, 40]);
}

#[test]
fn sizes_saturate() {
    let mut module = module();
    let huge = module.types.array(TypeId::VEC4, 1 << 30);
    assert_eq!(module.layout(huge, Rules::new(Packing::Std140)).size, u32::MAX);
}
