//! A module: one entry point, and everything that is declared with it.

use std::ops::{Index, IndexMut};

use hachure_source::{Span, Symbol, Symbols};

use crate::{
    Arena, Block, BuiltIn, CommentStore, Comments, Effects, Expr, ExprId, ExprList, Flags, FunctionId, Modes,
    Qualifiers, Stage, Stmt, StmtKind, Struct, StructId, TypeId, Types, Usage, VariableId, always_jumps,
};

/// Which way a parameter's value is copied. Copying out happens on return, from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// In.
    In,
    /// Out.
    Out,
    /// In, and out again.
    InOut,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// In a function.
    Local,
    /// A function's parameter.
    Parameter(Direction),
    /// A name, global or local, for its initializer, which is constant or specialized.
    Constant,
    /// A scalar that the host may replace, by this id. Its initializer is the default.
    Specialization(u32),
    /// A global that each invocation has to itself. Initializers run in order, before the entry point.
    Private,
    /// Shared by a workgroup.
    Shared,
    /// From the stage before, or from the pipeline.
    Input,
    /// To the next stage, or to the pipeline.
    Output,
    /// A uniform block, an opaque resource or a loose uniform, whose initializer is the host's default.
    Uniform,
    /// A storage block, or an HLSL buffer object other than `ConstantBuffer`.
    Buffer,
    /// The push-constant block.
    PushConstant,
    /// A ray-tracing shader's record block.
    ShaderRecord,
    /// The payload of the rays that this shader traces.
    RayPayload,
    /// The payload of the ray that invoked this shader.
    IncomingRayPayload,
    /// What an intersection shader says about a hit.
    HitAttribute,
    /// The data for the callable shaders that this one runs.
    CallableData,
    /// The data that this callable shader was given.
    IncomingCallableData,
    /// What a task shader hands to its mesh shaders.
    TaskPayload,
}

impl Storage {
    /// Whether it belongs to one call of a function. Constants don't, wherever they are declared.
    #[inline]
    pub const fn is_in_function(self) -> bool {
        matches!(self, Self::Local | Self::Parameter(_))
    }

    /// Whether its value is the same throughout an invocation.
    #[inline]
    pub const fn is_unchanging(self) -> bool {
        use Storage::*;
        matches!(self, Constant | Specialization(_) | Input | Uniform | PushConstant | ShaderRecord)
    }
}

/// Where a uniform or resource came from, if a pass made it out of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The block that holds what were loose uniforms.
    LooseUniforms,
    /// The sampler half of a combined sampler, whose texture half is this variable.
    SamplerOf(VariableId),
    /// A combined sampler for a texture, and for the sampler that it is used with, if any.
    Pair(VariableId, Option<VariableId>),
    /// The counter of this structured buffer.
    CounterOf(VariableId),
    /// A loose uniform for the member with this number, of a block that the target has no way to declare.
    MemberOf(VariableId, u32),
    /// Holds this block's bytes in another shape. The block's own variable stays in the table, though not as an item.
    Repacked(VariableId),
    /// A value that the source had built in, and that the host must now supply.
    BuiltIn(BuiltIn),
}

/// A global, a local or a parameter.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name in the output. A block with no instance name has the block's name here, and [`Flags::ANONYMOUS`].
    pub name: Symbol,
    /// Its name in the source, for reflection. For a part of another variable it is the path: `light.map`.
    pub source_name: Symbol,
    /// Its type.
    pub ty: TypeId,
    /// Where it lives.
    pub storage: Storage,
    /// Its qualifiers.
    pub qualifiers: Qualifiers,
    /// Its first value.
    pub initializer: Option<ExprId>,
    /// The outermost array length as the source wrote it, if that names a constant. A pass that changes the length, or
    /// moves the declaration above that constant, clears it.
    pub written_length: Option<ExprId>,
    /// What a pass made it from.
    pub origin: Option<Origin>,
    /// Its name in the source, or a built-in's first use.
    pub span: Span,
}

impl Variable {
    /// A variable with no qualifiers.
    pub fn new(name: Symbol, ty: TypeId, storage: Storage, span: Span) -> Self {
        let qualifiers = Qualifiers::default();
        Self {
            name,
            source_name: name,
            ty,
            storage,
            qualifiers,
            initializer: None,
            written_length: None,
            origin: None,
            span,
        }
    }

    /// Whether it has any of `flags`.
    #[inline]
    pub const fn is(&self, flags: Flags) -> bool {
        self.qualifiers.flags.intersects(flags)
    }

    /// Whether it is a parameter whose value is copied out.
    #[inline]
    pub const fn is_copied_out(&self) -> bool {
        matches!(self.storage, Storage::Parameter(Direction::Out | Direction::InOut))
    }
}

/// The roles of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Written by the user. Several may share a name, if their parameters differ.
    Plain,
    /// Made up by the compiler. Its name is only a hint, though overloads should go on sharing one.
    Generated,
    /// OpenGL's `subroutine` type, which has no body. A call's first argument is the uniform that picks the function.
    SubroutineType,
    /// A function that a subroutine uniform can pick.
    Subroutine {
        /// The types that it implements.
        types: Vec<FunctionId>,
        /// Its stated index.
        index: Option<u32>,
    },
}

/// A function.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name in the output.
    pub name: Symbol,
    /// Its role.
    pub kind: FunctionKind,
    /// Variables with [`Storage::Parameter`]. One that was never named has [`Symbol::EMPTY`].
    pub parameters: Vec<VariableId>,
    /// The type that it returns.
    pub result: TypeId,
    /// The precision of the result, and its semantic in an entry point for HLSL.
    pub result_qualifiers: Qualifiers,
    /// Its statements, which share a scope with its parameters.
    pub body: Block,
    /// What a call may change. While only its prototype is known, that is everything.
    pub effects: Effects,
    /// Its name in the source.
    pub span: Span,
}

impl Function {
    /// A function with no statements and no effects.
    pub fn new(name: Symbol, kind: FunctionKind, parameters: Vec<VariableId>, result: TypeId, span: Span) -> Self {
        let (result_qualifiers, body, effects) = Default::default();
        Self { name, kind, parameters, result, result_qualifiers, body, effects, span }
    }
}

/// An entry of the global scope. Everything is declared before it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Comments and empty lines, where the source had them.
    Comments(Comments),
    /// A struct, or the block behind a buffer reference. A reference may be used before its block is declared.
    Struct(StructId),
    /// A global, built-in ones included. A block is declared with its variable.
    Variable(VariableId),
    /// A function's signature alone.
    Prototype(FunctionId),
    /// A function's definition.
    Function(FunctionId),
}

/// A shader.
///
/// The tables only grow, and may hold entries that nothing refers to. What counts is what [`Self::items`] reaches.
/// Indexing a module by any handle, operand list or symbol gives the thing itself.
#[derive(Clone, Debug)]
pub struct Module {
    /// The stage that it is for.
    pub stage: Stage,
    /// The entry point. It takes and returns nothing, until lowering for a target says otherwise: its inputs and
    /// outputs are globals. There is none only while a front end is at work.
    pub entry: Option<FunctionId>,
    /// What it declares about its execution.
    pub modes: Modes,
    /// The global scope, in order.
    pub items: Vec<Item>,
    /// Its names.
    pub symbols: Symbols,
    /// Its types.
    pub types: Types,
    /// Its structs and blocks.
    pub structs: Arena<StructId, Struct>,
    /// Its globals, locals and parameters.
    pub variables: Arena<VariableId, Variable>,
    /// Its functions. There is no recursion.
    pub functions: Arena<FunctionId, Function>,
    /// Its comments.
    pub comments: CommentStore,
    /// What its code may be using.
    pub usage: Usage,
    /// The span given to whatever is built next.
    pub span: Span,
    pub(crate) expressions: Arena<ExprId, Expr>,
    pub(crate) operands: Vec<ExprId>,
    pub(crate) landmarks: crate::fold::Landmarks,
}

impl Module {
    /// An empty module, with room for what a source of `tokens` tokens usually needs.
    pub fn new(stage: Stage, symbols: Symbols, tokens: usize) -> Self {
        Self {
            stage,
            entry: None,
            modes: Modes::default(),
            items: Vec::with_capacity(24 + tokens / 64),
            symbols,
            types: Types::default(),
            structs: Arena::with_capacity(0),
            variables: Arena::with_capacity(12 + tokens / 24),
            functions: Arena::with_capacity(0),
            comments: CommentStore::default(),
            usage: Usage::default(),
            span: Span::NONE,
            expressions: Arena::with_capacity(32 + tokens / 2),
            operands: Vec::with_capacity(32 + tokens / 6),
            landmarks: Default::default(),
        }
    }

    /// Sets the span of what is built next.
    #[inline]
    pub fn at(&mut self, span: Span) -> &mut Self {
        self.span = span;
        self
    }

    /// One more than the index of the highest expression, for side tables.
    pub fn expression_count(&self) -> usize {
        self.expressions.len()
    }

    /// The type of an expression.
    #[inline]
    pub fn ty(&self, expr: ExprId) -> TypeId {
        self.expressions[expr].ty
    }

    /// Where the entry point is named in the source, which is blamed for what has no place of its own.
    pub fn entry_span(&self) -> Span {
        self.entry.map_or(Span::NONE, |entry| self[entry].span)
    }

    /// The globals, in order.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = VariableId> + Clone {
        self.items.iter().filter_map(|item| if let Item::Variable(id) = item { Some(*id) } else { None })
    }

    /// The functions that have a definition, in order.
    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = FunctionId> + Clone {
        self.items.iter().filter_map(|item| if let Item::Function(id) = item { Some(*id) } else { None })
    }

    /// The global that is `built_in`, as an input or an output.
    pub fn find_built_in(&self, built_in: BuiltIn, storage: Storage) -> Option<VariableId> {
        self.globals().find(|&id| self[id].qualifiers.built_in == Some(built_in) && self[id].storage == storage)
    }

    /// The global that is `built_in`, declared as a `ty` before all other items if it is new.
    pub fn declare_built_in(&mut self, built_in: BuiltIn, storage: Storage, ty: TypeId) -> VariableId {
        self.find_built_in(built_in, storage).unwrap_or_else(|| {
            let name = self.symbols.intern(built_in.glsl_name());
            let mut variable = Variable::new(name, ty, storage, self.span);
            variable.qualifiers.built_in = Some(built_in);
            let id = self.variables.push(variable);
            self.items.insert(0, Item::Variable(id));
            id
        })
    }

    /// Runs `statements` before the rest of the entry point, which moves to the end so that they may use any global.
    pub fn prepend_to_entry(&mut self, statements: Block) {
        let Some(entry) = self.entry.filter(|_| !statements.is_empty()) else { return };
        self.functions[entry].body.splice(0..0, statements);
        self.move_to_end(entry);
    }

    /// Runs `statements` whenever the entry point returns. It moves to the end, so that they may use any global.
    pub fn append_to_entry(&mut self, statements: &[Stmt]) {
        fn before_returns(block: &mut Block, statements: &[Stmt]) {
            block.iter_mut().for_each(|it| it.kind.for_each_block_mut(|inner| before_returns(inner, statements)));
            if let Some(at) = block.iter().position(|it| matches!(it.kind, StmtKind::Return(_))) {
                block.splice(at..at, statements.iter().cloned());
            }
        }
        let Some(entry) = self.entry else { return };
        let body = &mut self.functions[entry].body;
        before_returns(body, statements);
        if !always_jumps(body) {
            body.extend_from_slice(statements);
        }
        self.move_to_end(entry);
    }

    fn move_to_end(&mut self, entry: FunctionId) {
        if let Some(position) = self.items.iter().rposition(|&item| item == Item::Function(entry))
            && self.items[position + 1..].iter().any(|item| !matches!(item, Item::Comments(_)))
        {
            self.items[position..].rotate_left(1);
        }
    }
}

macro_rules! index_by {
    ($($handle:ty => $table:ident: $entry:ty $(, $mutable:ident)?;)*) => {$(
        impl Index<$handle> for Module {
            type Output = $entry;

            #[inline]
            fn index(&self, handle: $handle) -> &$entry {
                &self.$table[handle]
            }
        }

        $(impl $mutable<$handle> for Module {
            #[inline]
            fn index_mut(&mut self, handle: $handle) -> &mut $entry {
                &mut self.$table[handle]
            }
        })?
    )*};
}

index_by! {
    ExprId => expressions: Expr;
    Symbol => symbols: str;
    StructId => structs: Struct, IndexMut;
    VariableId => variables: Variable, IndexMut;
    FunctionId => functions: Function, IndexMut;
}

impl Index<ExprList> for Module {
    type Output = [ExprId];

    #[inline]
    fn index(&self, list: ExprList) -> &[ExprId] {
        &self.operands[list.start as usize..][..list.len()]
    }
}
