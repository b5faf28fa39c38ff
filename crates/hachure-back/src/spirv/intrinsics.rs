//! Built-in functions, other than those for textures, memory and subgroups.

use hachure_ir::{
    BinaryOp, ExprId, ExprKind, Op as Function, Scalar, Scalars, Storage, Type, TypeId, intrinsic::Traits,
};
use spirv::{Capability, Decoration, GlslStd450Op as Standard, Op, StorageClass};

use super::{
    Writer,
    binary::{Id, Words},
    operators::{by_scalar, instruction},
};

/// Maps functions to the instructions of the same name, and to the others that are listed with them.
macro_rules! mapping {
    ($function:expr => $set:ident; $($same:ident)*; $($from:ident => $to:expr,)*) => {
        match $function {
            $(hachure_ir::Op::$same => Some($set::$same),)*
            $(hachure_ir::Op::$from => Some($to),)*
            _ => None,
        }
    };
}

/// The instruction of `GLSL.std.450` for a function whose first argument is a `ty`.
fn standard_instruction(function: Function, ty: TypeId) -> Option<Standard> {
    use Standard::*;
    let pick = |float, signed, unsigned| by_scalar(ty, [float, signed, unsigned, unsigned]);
    mapping! { function => Standard;
        Radians Degrees Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Pow Exp Log Exp2 Log2 Sqrt
        InverseSqrt Floor Ceil Trunc Round RoundEven Fract Step SmoothStep Fma Ldexp Length Distance Cross Normalize
        FaceForward Reflect Refract Determinant PackUnorm2x16 UnpackUnorm2x16 PackSnorm2x16 UnpackSnorm2x16
        PackHalf2x16 UnpackHalf2x16 PackUnorm4x8 UnpackUnorm4x8 PackSnorm4x8 UnpackSnorm4x8;
        Abs => pick(FAbs, SAbs, SAbs), Sign => pick(FSign, SSign, SSign), Min => pick(FMin, SMin, UMin),
        Max => pick(FMax, SMax, UMax), Clamp => pick(FClamp, SClamp, UClamp), Mix => FMix, Inverse => MatrixInverse,
        FindLsb => FindILsb, FindMsb => pick(FindSMsb, FindSMsb, FindUMsb),
    }
}

/// The core instruction that takes a function's arguments as they are, the first of which is a `ty`.
fn core_instruction(function: Function, ty: TypeId) -> Option<Op> {
    use Op::*;
    let operator = |op| instruction(op, ty);
    mapping! { function => Op;
        IsNan IsInf BitCount Dot OuterProduct Transpose Any All Fwidth FwidthFine FwidthCoarse Bitcast EmitVertex
        EndPrimitive EmitStreamVertex EndStreamPrimitive;
        Mod => FMod, BitfieldInsert => BitFieldInsert, BitfieldReverse => BitReverse,
        BitfieldExtract => if ty.is_of(Scalars::SIGNED) { BitFieldSExtract } else { BitFieldUExtract },
        LessThan => operator(BinaryOp::Less), LessThanEqual => operator(BinaryOp::LessEqual),
        GreaterThan => operator(BinaryOp::Greater), GreaterThanEqual => operator(BinaryOp::GreaterEqual),
        Equal => operator(BinaryOp::Equal), NotEqual => operator(BinaryOp::NotEqual),
        BothTrue => LogicalAnd, EitherTrue => LogicalOr,
        Ddx => DPdx, Ddy => DPdy, DdxFine => DPdxFine, DdyFine => DPdyFine, DdxCoarse => DPdxCoarse,
        DdyCoarse => DPdyCoarse, Demote => DemoteToHelperInvocation, IsHelper => IsHelperInvocationEXT,
        BeginInterlock => BeginInvocationInterlockEXT, EndInterlock => EndInvocationInterlockEXT,
        TexelsResident => ImageSparseTexelsResident, SetMeshOutputs => SetMeshOutputsEXT,
        EmitMeshTasks => EmitMeshTasksEXT, TraceRay => TraceRayKHR, ExecuteCallable => ExecuteCallableKHR,
        ReportIntersection => ReportIntersectionKHR, IgnoreIntersection => IgnoreIntersectionKHR,
        TerminateRay => TerminateRayKHR,
        QueryInitialize => RayQueryInitializeKHR, QueryProceed => RayQueryProceedKHR,
        QueryTerminate => RayQueryTerminateKHR, QueryGenerateIntersection => RayQueryGenerateIntersectionKHR,
        QueryConfirmIntersection => RayQueryConfirmIntersectionKHR, QueryRayTMin => RayQueryGetRayTMinKHR,
        QueryRayFlags => RayQueryGetRayFlagsKHR, QueryWorldRayOrigin => RayQueryGetWorldRayOriginKHR,
        QueryWorldRayDirection => RayQueryGetWorldRayDirectionKHR,
        QueryCandidateOpaque => RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        QueryType => RayQueryGetIntersectionTypeKHR, QueryT => RayQueryGetIntersectionTKHR,
        QueryInstanceCustomIndex => RayQueryGetIntersectionInstanceCustomIndexKHR,
        QueryInstanceId => RayQueryGetIntersectionInstanceIdKHR,
        QueryRecordOffset => RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        QueryGeometryIndex => RayQueryGetIntersectionGeometryIndexKHR,
        QueryPrimitiveIndex => RayQueryGetIntersectionPrimitiveIndexKHR,
        QueryBarycentrics => RayQueryGetIntersectionBarycentricsKHR,
        QueryFrontFace => RayQueryGetIntersectionFrontFaceKHR,
        QueryObjectRayDirection => RayQueryGetIntersectionObjectRayDirectionKHR,
        QueryObjectRayOrigin => RayQueryGetIntersectionObjectRayOriginKHR,
        QueryObjectToWorld => RayQueryGetIntersectionObjectToWorldKHR,
        QueryWorldToObject => RayQueryGetIntersectionWorldToObjectKHR,
    }
}

fn capability(function: Function) -> Option<Capability> {
    use Function::*;
    Some(match function {
        _ if (DdxFine..=FwidthCoarse).contains(&function) => Capability::DerivativeControl,
        InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => Capability::InterpolationFunction,
        Demote | IsHelper => Capability::DemoteToHelperInvocation,
        TexelsResident => Capability::SparseResidency,
        EmitStreamVertex | EndStreamPrimitive => Capability::GeometryStreams,
        QueryTriangleVertices => Capability::RayQueryPositionFetchKHR,
        _ => return None,
    })
}

impl Writer<'_> {
    pub(super) fn intrinsic(&mut self, function: Function, arguments: &[ExprId], ty: TypeId) -> Id {
        use Function::*;
        let first = arguments.first().map_or(TypeId::VOID, |&argument| self.module.ty(argument));
        if let Some(op) = standard_instruction(function, first) {
            let size = if matches!(function, Min | Max | Clamp | Mix | Step | SmoothStep) { ty.rows() } else { 1 };
            let operands: Words = arguments.iter().map(|&argument| self.widened(argument, size)).collect();
            let ty = self.plain_type(ty);
            return self.standard(op, ty, &operands);
        }
        capability(function).into_iter().for_each(|capability| self.require(capability));
        match function {
            Bitcast if first == ty => self.value(arguments[0]),
            Dot if first.is_scalar() => self.binary(BinaryOp::Multiply, arguments[0], arguments[1], ty),
            Mod => {
                let operands = [self.value(arguments[0]), self.widened(arguments[1], ty.rows())];
                self.emit(Op::FMod, ty, &operands)
            }
            Pick => {
                let values = self.values(arguments);
                self.emit(Op::Select, ty, &[values[2], values[1], values[0]])
            }
            NonUniform => self.value(arguments[0]),
            Modf | Frexp | AddCarry | SubtractBorrow | UnsignedMultiplyExtended | SignedMultiplyExtended => {
                self.two_results(function, arguments)
            }
            InterpolateAtCentroid => self.interpolate(Standard::InterpolateAtCentroid, arguments[0], None),
            InterpolateAtSample => self.interpolate(Standard::InterpolateAtSample, arguments[0], arguments.get(1)),
            InterpolateAtOffset => self.interpolate(Standard::InterpolateAtOffset, arguments[0], arguments.get(1)),
            DebugPrint => self.debug_print(arguments),
            QueryTriangleVertices => {
                let (operands, place) = (self.operands(function, &arguments[..2]), self.place(arguments[2]));
                let vertices = self.emit(Op::RayQueryGetIntersectionTriangleVertexPositionsKHR, place.ty, &operands);
                self.store(&place, vertices);
                0
            }
            _ if function.is(Traits::ATOMIC) => self.atomic(function, arguments, ty),
            _ => match core_instruction(function, first) {
                Some(op) => self.core(op, function, arguments, ty),
                None => {
                    self.barrier(function).or_else(|| self.subgroup(function, arguments, ty)).unwrap_or_else(|| {
                        let row = function.row();
                        match (row.glsl, row.hlsl) {
                            ("", "") => self.needs_direct3d("this operation on a resource"),
                            ("", name) => self.needs_direct3d(&format!("`{name}`")),
                            (name, _) => self.needs_opengl(&format!("`{name}`")),
                        }
                    })
                }
            },
        }
    }

    /// An instruction of `GLSL.std.450`.
    fn standard(&mut self, op: Standard, ty: Id, arguments: &[Id]) -> Id {
        let set = *self.standard_set.get_or_insert_with(|| self.out.import("GLSL.std.450"));
        let operands: Words = [set, op as u32].iter().chain(arguments).copied().collect();
        let id = self.emit_typed(Op::ExtInst, ty, &operands);
        if self.function.precise && op == Standard::Fma {
            self.out.decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }

    /// The operands for the arguments of `function`: pointers to queries and payloads, and otherwise values.
    fn operands(&mut self, function: Function, arguments: &[ExprId]) -> Words {
        let module = self.module;
        let operands = arguments.iter().enumerate().map(|(at, &argument)| {
            if module.types.get(module.ty(argument)) == Type::RayQuery || function.writes(at) {
                let place = self.place(argument);
                self.pointer(&place)
            } else if function >= Function::QueryType && module.ty(argument) == TypeId::BOOL {
                let committed = self.known_integer(argument).is_some_and(|it| it.as_bool());
                self.uint(committed.into())
            } else {
                self.value(argument)
            }
        });
        operands.collect()
    }

    fn core(&mut self, op: Op, function: Function, arguments: &[ExprId], ty: TypeId) -> Id {
        let (module, mut operands) = (self.module, self.operands(function, arguments));
        if function == Function::EmitMeshTasks {
            let payload = module.globals().find(|&id| module[id].storage == Storage::TaskPayload);
            operands.extend(payload.map(|id| self.variable_place(id).root.pointer));
        }
        if function == Function::EmitMeshTasks || function.is(Traits::TERMINATES) {
            self.end_block(op, &operands);
        } else if ty == TypeId::VOID {
            self.perform(op, &operands);
        } else if (Function::Ddx..=Function::FwidthCoarse).contains(&function) {
            // Vulkan has derivatives only of 32-bit floats.
            let wide = ty.with_scalar(Scalar::F32);
            let operand = self.convert(operands[0], ty, wide);
            let derivative = self.emit(op, wide, &[operand]);
            return self.convert(derivative, wide, ty);
        } else {
            return self.emit(op, ty, &operands);
        }
        0
    }

    /// A function whose instruction yields a struct of two values, of which one or both go to its last arguments.
    fn two_results(&mut self, function: Function, arguments: &[ExprId]) -> Id {
        let (inputs, outputs) =
            arguments.split_at(if matches!(function, Function::Modf | Function::Frexp) { 1 } else { 2 });
        let types = [self.module.ty(inputs[0]), self.module.ty(outputs[0])];
        let (operands, pair) = (self.values(inputs), self.pair_type(types[0], types[1]));
        let places: Vec<_> = outputs.iter().map(|&output| self.place(output)).collect();
        let both = match function {
            Function::Modf => self.standard(Standard::ModfStruct, pair, &operands),
            Function::Frexp => self.standard(Standard::FrexpStruct, pair, &operands),
            Function::AddCarry => self.emit_typed(Op::IAddCarry, pair, &operands),
            Function::SubtractBorrow => self.emit_typed(Op::ISubBorrow, pair, &operands),
            Function::UnsignedMultiplyExtended => self.emit_typed(Op::UMulExtended, pair, &operands),
            _ => self.emit_typed(Op::SMulExtended, pair, &operands),
        };
        let [first, second] = [0, 1].map(|at| self.emit(Op::CompositeExtract, types[at], &[both, at as u32]));
        places.iter().zip([second, first]).for_each(|(place, value)| self.store(place, value));
        first
    }

    /// Interpolates a whole input, and then picks the components that `input` names.
    fn interpolate(&mut self, op: Standard, input: ExprId, at: Option<&ExprId>) -> Id {
        let (module, ty) = (self.module, self.module.ty(input));
        match module[input].kind {
            ExprKind::Swizzle(vector, swizzle) => {
                let whole = self.interpolate(op, vector, at);
                self.swizzle(whole, module.ty(vector), swizzle.components())
            }
            ExprKind::Index(vector, index) if module.ty(vector).is_vector() => {
                let operands = [self.interpolate(op, vector, at), self.value(index)];
                self.emit(Op::VectorExtractDynamic, ty, &operands)
            }
            _ => {
                let place = self.place(input);
                if place.root.class != StorageClass::Input {
                    return self.needs_direct3d("the interpolation of a copy of an input");
                }
                let operands: Words = [self.pointer(&place)].into_iter().chain(at.map(|&at| self.value(at))).collect();
                let ty = self.plain_type(ty);
                self.standard(op, ty, &operands)
            }
        }
    }
}
