//! The typed IR that every front end builds, every pass rewrites and every printer reads.
//!
//! - It is neutral: nothing in a [`Module`] says which language it came from, and every conversion is explicit.
//! - Statements are a tree, and expressions are pure. A pass may copy an expression, or put a statement before it.
//! - An expression gets its type and precision when it is built, by the methods of [`Module`], and never changes.
//! - [`Rewrite`] is the one way to change code, and [`Module::usage`] tells a pass whether it has anything to do.

mod arena;
mod build;
mod built_in;
mod comments;
mod count;
mod dialect;
pub mod dump;
mod effects;
mod expr;
mod extension;
pub mod fold;
pub mod intrinsic;
pub mod layout;
mod module;
mod numeric;
mod qualifiers;
mod rewrite;
mod stage;
mod stmt;
mod taken;
mod target;
mod texture;
mod type_name;
mod types;
mod usage;
pub mod validate;
mod visit;

pub use arena::{Arena, ExprId, FunctionId, Handle, StructId, TypeId, VariableId};
pub use built_in::{BuiltIn, BuiltInLength, BuiltInUse};
pub use comments::{Comment, CommentStore, Comments};
pub use dialect::{Api, Availability, Dialect};
pub use effects::{Effects, Writes};
pub use expr::{BinaryOp, Expr, ExprFlags, ExprKind, ExprList, Letters, Literal, NativeForm, Swizzle, UnaryOp};
pub use extension::{Extension, Extensions};
pub use intrinsic::Op;
pub use module::{Direction, Function, FunctionKind, Item, Module, Origin, Storage, Variable};
pub use numeric::{Scalar, Scalars, Shape};
pub use qualifiers::{BindingClass, Flags, ImageFormat, Interpolation, MatrixOrder, Precision, Qualifiers, Semantic};
pub use rewrite::{Editor, Rewrite};
pub use stage::{DepthPromise, Modes, Primitive, Spacing, Stage, Stages, Switch, Winding};
pub use stmt::{
    Arm, AssignStyle, Block, Case, Hint, Loop, LoopKind, Stmt, StmtKind, always_jumps, breaks, continues,
    last_statement,
};
pub use taken::Taken;
pub use target::{ShaderModel, Target, UnknownTarget, VulkanVersion};
pub use texture::{
    AtomicOp, Dimension, Operands, Takes, TextureCall, TextureClass, TextureFunction, TextureOp, TextureType,
};
pub use types::{ArraySize, BufferAccess, BufferForm, Member, Packing, Struct, StructKind, Type, Types};
pub use usage::{Constructs, Usage};
pub use visit::{Exprs, Reached, for_each_statement};
