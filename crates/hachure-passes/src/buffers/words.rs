//! Reads and writes scalars and vectors at byte offsets, in memory that is declared as plain words.

use hachure_ir::{
    BinaryOp, Editor, ExprId, ExprKind, Exprs, MatrixOrder, Module, Op, Scalar, StmtKind, Swizzle, Type, TypeId,
    UnaryOp,
    layout::{ROW, Rules},
};
use hachure_source::{Result, bail};
use smallvec::SmallVec;

/// Where a value lies among words.
#[derive(Clone)]
pub struct Address {
    /// A byte-address buffer, an array of scalars, an array of rows, or one row.
    pub memory: ExprId,
    /// The part of the offset that is known, in bytes.
    constant: u32,
    /// The rest: indices, each with its stride in bytes.
    pub terms: SmallVec<[(ExprId, u32); 2]>,
    rules: Rules,
    /// In a column of a row-major matrix, the distance between components.
    spread: Option<u32>,
    /// The components that a swizzle has picked.
    picks: Option<Swizzle>,
}

fn bytes(scalar: Scalar) -> u32 {
    scalar.bits() / 8
}

fn scalar_of(ty: TypeId) -> Scalar {
    ty.scalar().unwrap_or(Scalar::U64)
}

impl Address {
    pub fn new(memory: ExprId, constant: u32, rules: Rules) -> Self {
        Self { memory, constant, terms: SmallVec::new(), rules, spread: None, picks: None }
    }

    /// Moves on by `index` times `stride` bytes.
    pub fn advance(&mut self, module: &Module, index: ExprId, stride: u32) {
        match module.constant_integer(index) {
            Some(known) => self.constant = self.constant.wrapping_add((known as u32).wrapping_mul(stride)),
            None => self.terms.push((index, stride)),
        }
    }

    /// Moves to a member of the `ty` that is here.
    pub fn member(&mut self, module: &Module, ty: TypeId, index: u32) {
        if let Some(placed) = module.place_members(module.members(ty), self.rules).nth(index as usize) {
            (self.constant, self.rules) = (self.constant.wrapping_add(placed.offset), placed.rules);
        }
    }

    /// Moves to an element, column or component of the `ty` that is here.
    pub fn index(&mut self, module: &mut Module, ty: TypeId, mut index: ExprId) {
        let layout = module.layout(ty, self.rules);
        let stride = match (layout.array_stride, layout.matrix_stride) {
            (Some(stride), _) => stride,
            (_, Some(stride)) if self.rules.order == MatrixOrder::ColumnMajor => stride,
            (_, spread @ Some(_)) => {
                self.spread = spread;
                bytes(scalar_of(ty))
            }
            _ => self.spread.unwrap_or(bytes(scalar_of(ty))),
        };
        if let Some(picks) = self.picks.take() {
            let picks: Exprs = picks.components().iter().map(|&pick| module.int(pick.into())).collect();
            let table = module.concatenate(&picks);
            index = module.index(table, index);
        }
        self.advance(module, index, stride);
    }

    /// Narrows the vector that is here to some of its components.
    pub fn swizzle(&mut self, ty: TypeId, swizzle: Swizzle) {
        let outer = |&at: &u8| self.picks.map_or(at, |picks| picks.components()[usize::from(at)]);
        let mut picks: SmallVec<[u8; 4]> = swizzle.components().iter().map(outer).collect();
        let first = picks.iter().copied().min().unwrap_or(0);
        picks.iter_mut().for_each(|pick| *pick -= first);
        self.constant = self.constant.wrapping_add(u32::from(first) * self.spread.unwrap_or(bytes(scalar_of(ty))));
        self.picks = (!picks.iter().copied().eq(0..picks.len() as u8)).then(|| Swizzle::new(&picks));
    }

    /// The length of the run-time array that is here.
    pub fn length(&self, module: &mut Module, ty: TypeId) -> ExprId {
        let words = if self.is_bytes(module) { module.member(self.memory, 0) } else { self.memory };
        let unit =
            module.types.element(module.ty(words)).map_or(4, |word| bytes(scalar_of(word)) * u32::from(word.rows()));
        let stride = module.layout(ty, self.rules).array_stride.unwrap_or(unit).max(1);
        let common = 1 << (unit | stride | self.constant).trailing_zeros();
        let mut length = module.add(ExprKind::Length(words), TypeId::INT);
        length = apply(module, BinaryOp::Multiply, length, unit / common);
        length = apply(module, BinaryOp::Subtract, length, self.constant / common);
        apply(module, BinaryOp::Divide, length, stride / common)
    }

    pub fn is_bytes(&self, module: &Module) -> bool {
        module.types.as_struct(module.ty(self.memory)).is_some()
    }

    /// The type of one word: a scalar, or a row.
    pub fn word_type(&self, module: &Module) -> TypeId {
        if self.is_bytes(module) { TypeId::UINT } else { module.types.innermost(module.ty(self.memory)) }
    }

    /// The offsets of the components of a scalar or vector, from here.
    fn offsets(&self, ty: TypeId) -> SmallVec<[u32; 4]> {
        let stride = self.spread.unwrap_or(bytes(scalar_of(ty)));
        (0..ty.rows())
            .map(|at| u32::from(self.picks.map_or(at, |picks| picks.components()[usize::from(at)])) * stride)
            .collect()
    }

    /// The offset `extra` bytes from here, in whole `unit`s.
    fn position(&self, module: &mut Module, extra: u32, unit: u32) -> ExprId {
        let grain = 1 << self.terms.iter().fold(unit, |all, (_, stride)| all | stride).trailing_zeros();
        let scalar = match self.terms.first() {
            _ if self.is_bytes(module) => Scalar::U32,
            Some(&(index, _)) => scalar_of(module.ty(index)),
            None => Scalar::I32,
        };
        let constant = self.constant.wrapping_add(extra) / grain;
        let mut sum = None;
        for &(index, stride) in &self.terms {
            let index = module.convert_implicitly(index, scalar);
            let term = apply(module, BinaryOp::Multiply, index, stride / grain);
            sum = Some(sum.map_or(term, |sum| module.binary(BinaryOp::Add, sum, term)));
        }
        let Some(sum) = sum else { return module.number(constant.into(), scalar) };
        let sum = apply(module, BinaryOp::Add, sum, constant);
        apply(module, BinaryOp::Divide, sum, unit / grain)
    }

    /// Which `unit` of a `whole` lies `extra` bytes from here, if that is known.
    fn known_part(&self, extra: u32, unit: u32, whole: u32) -> Option<u8> {
        self.terms
            .iter()
            .all(|(_, stride)| stride % whole == 0)
            .then(|| (self.constant.wrapping_add(extra) % whole / unit) as u8)
    }

    /// The component of `vector`, which has `whole` bytes, that lies `extra` bytes from here.
    fn part(&self, module: &mut Module, vector: ExprId, extra: u32, whole: u32) -> ExprId {
        let unit = bytes(scalar_of(module.ty(vector)));
        if let Some(at) = self.known_part(extra, unit, whole) {
            return module.components(vector, at, 1);
        }
        let position = self.position(module, extra, unit);
        let at = apply(module, BinaryOp::BitAnd, position, whole / unit - 1);
        module.index(vector, at)
    }

    fn row(&self, module: &mut Module, extra: u32) -> ExprId {
        if module.ty(self.memory).is_vector() {
            return self.memory;
        }
        let position = self.position(module, extra, ROW);
        module.index(self.memory, position)
    }

    fn bytes_at(&self, module: &mut Module, extra: u32, ty: TypeId) -> ExprId {
        let offset = self.position(module, extra, 1);
        module.intrinsic_of(Op::BytesAt, &[self.memory, offset], ty)
    }

    /// The place of the scalar of the memory that lies `extra` bytes from here.
    pub fn word(&self, module: &mut Module, extra: u32) -> ExprId {
        let word = self.word_type(module);
        if self.is_bytes(module) {
            self.bytes_at(module, extra, word)
        } else if word.is_vector() {
            let row = self.row(module, extra);
            self.part(module, row, extra, ROW)
        } else {
            let position = self.position(module, extra, bytes(scalar_of(word)));
            module.index(self.memory, position)
        }
    }

    /// A vector of the memory's scalars at up to four offsets.
    ///
    /// Only the start of a row is a swizzle: Mesa forgets any other when the result, or a copy of it, is indexed.
    fn gather(&self, module: &mut Module, offsets: &[u32]) -> ExprId {
        let is_next = |(at, &extra): (usize, &u32)| extra == offsets[0] + 4 * at as u32;
        if self.word_type(module).is_vector()
            && self.known_part(offsets[0], 4, ROW) == Some(0)
            && offsets.iter().enumerate().all(is_next)
        {
            let row = self.row(module, offsets[0]);
            return module.components(row, 0, offsets.len() as u8);
        }
        let words: Exprs = offsets.iter().map(|&extra| self.word(module, extra)).collect();
        module.concatenate(&words)
    }

    /// The scalar or vector that is here as a place of its own type, if there is one.
    pub fn as_place(&self, module: &mut Module, ty: TypeId) -> Option<ExprId> {
        let is_contiguous = ty.is_scalar() || ty.is_vector() && self.picks.is_none() && self.spread.is_none();
        if self.is_bytes(module) {
            // Older shader models have only 32-bit loads, and wider scalars are pairs of those.
            (is_contiguous && bytes(scalar_of(ty)) <= 4).then(|| self.bytes_at(module, 0, ty))
        } else {
            (ty == self.word_type(module).component()).then(|| self.word(module, 0))
        }
    }

    /// The place of a whole scalar in a byte-address buffer, or else the word that holds it.
    pub fn atomic_place(&self, module: &mut Module, ty: TypeId) -> ExprId {
        if self.is_bytes(module) { self.bytes_at(module, 0, ty) } else { self.word(module, 0) }
    }

    /// The scalar or vector that is here.
    pub fn load(&self, module: &mut Module, ty: TypeId) -> Result<ExprId> {
        if let Some(place) = self.as_place(module, ty) {
            return Ok(place);
        }
        let (scalar, word) = (scalar_of(ty), scalar_of(self.word_type(module)));
        let (size, unit, offsets) = (bytes(scalar), bytes(word), self.offsets(ty));
        self.check(module, ty, size / unit <= 4)?;
        if let Some(picks) = self.picks.filter(|_| size == unit && self.spread.is_none() && self.is_bytes(module)) {
            let count = picks.components().iter().max().map_or(1, |last| last + 1);
            let vector = self.bytes_at(module, 0, ty.with_size(count));
            return Ok(module.swizzle(vector, picks));
        }
        if size == unit && !self.is_bytes(module) {
            let words = self.gather(module, &offsets);
            return Ok(reinterpret(module, words, ty));
        }
        let component = |&offset: &u32| {
            if size > unit {
                let offsets: SmallVec<[u32; 4]> = (0..size / unit).map(|at| offset + at * unit).collect();
                let words = self.gather(module, &offsets);
                reinterpret(module, words, ty.component())
            } else if self.is_bytes(module) {
                self.bytes_at(module, offset, ty.component())
            } else {
                let word = self.word(module, offset);
                let parts = reinterpret(module, word, ty.with_size((unit / size) as u8));
                self.part(module, parts, offset, unit)
            }
        };
        let components: Exprs = offsets.iter().map(component).collect();
        Ok(module.concatenate(&components))
    }

    /// Stores a scalar or vector here. `value` may be used several times.
    pub fn store(&self, editor: &mut Editor<'_>, value: ExprId) -> Result<()> {
        let ty = editor.ty(value);
        if let Some(place) = self.as_place(editor, ty) {
            editor.emit(StmtKind::assign(place, value));
            return Ok(());
        }
        let word = self.word_type(editor).component();
        let (size, unit) = (bytes(scalar_of(ty)), bytes(scalar_of(word)));
        self.check(editor, ty, size / unit <= 4)?;
        for (at, offset) in self.offsets(ty).into_iter().enumerate() {
            let component = editor.components(value, at as u8, 1);
            if size <= unit && self.is_bytes(editor) {
                let place = self.bytes_at(editor, offset, ty.component());
                editor.emit(StmtKind::assign(place, component));
                continue;
            }
            if size < unit {
                self.store_in_word(editor, offset, component);
                continue;
            }
            let words = reinterpret(editor, component, word.with_size((size / unit) as u8));
            let words = if size > unit { editor.bind(words) } else { words };
            for part in 0..size / unit {
                let (place, value) = (self.word(editor, offset + part * unit), editor.components(words, part as u8, 1));
                editor.emit(StmtKind::assign(place, value));
            }
        }
        Ok(())
    }

    /// Stores a narrow scalar by atomics, since other invocations may be storing to the rest of its `uint`.
    fn store_in_word(&self, editor: &mut Editor<'_>, extra: u32, value: ExprId) {
        let scalar = scalar_of(editor.ty(value));
        let position = self.position(editor, extra, 1);
        let byte = apply(editor, BinaryOp::BitAnd, position, 3);
        let shift = apply(editor, BinaryOp::Multiply, byte, 8);
        let (shift, ones) = (editor.bind(shift), editor.uint((1 << scalar.bits()) - 1));
        let bits = editor.bitcast(value, scalar.unsigned());
        let bits = editor.convert(bits, Scalar::U32);
        let [mask, bits] = [ones, bits].map(|it| editor.binary(BinaryOp::ShiftLeft, it, shift));
        let others = editor.unary(UnaryOp::Complement, mask);
        for (op, operand) in [(Op::AtomicAnd, others), (Op::AtomicOr, bits)] {
            let word = self.word(editor, extra);
            let call = editor.intrinsic_of(op, &[word, operand], TypeId::UINT);
            editor.emit(StmtKind::Evaluate(call));
        }
    }

    fn check(&self, module: &Module, ty: TypeId, is_possible: bool) -> Result<()> {
        if !is_possible || !matches!(module.types.get(ty), Type::Numeric(..)) {
            let (ty, word) = (module.describe(ty), module.describe(self.word_type(module)));
            bail!(
                module.span,
                "the target holds this buffer as `{word}`s, and has no way to reach a `{ty}` among them"
            );
        }
        Ok(())
    }
}

/// `value op number`, unless that changes nothing.
pub fn apply(module: &mut Module, op: BinaryOp, value: ExprId, number: u32) -> ExprId {
    match (op, number) {
        (BinaryOp::Add | BinaryOp::Subtract, 0) | (BinaryOp::Multiply | BinaryOp::Divide, 1) => value,
        _ => {
            let number = module.number(number.into(), scalar_of(module.ty(value)));
            module.binary(op, value, number)
        }
    }
}

/// The bits of `value` as a `ty` of the same size. A bool is stored as 0 or 1, and is true unless it is 0.
pub fn reinterpret(module: &mut Module, value: ExprId, ty: TypeId) -> ExprId {
    let (from, to) = (scalar_of(module.ty(value)), scalar_of(ty));
    if from.bits() == to.bits() {
        return module.bitcast(value, to);
    }
    // Only unsigned integers are joined and divided, which every target that has these widths can do.
    let unsigned = module.bitcast(value, from.unsigned());
    let is_direct = from == Scalar::F64 || to == Scalar::F64;
    let value = if from == Scalar::F64 { value } else { unsigned };
    let cast = module.intrinsic_of(Op::Bitcast, &[value], if is_direct { ty } else { ty.with_scalar(to.unsigned()) });
    module.bitcast(cast, to)
}
