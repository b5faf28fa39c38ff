//! Variables that are read, or copied out, with a part that nothing has written. In GLSL that part is undefined; HLSL's
//! compilers reject the shader. They start at zero here.

use hachure_ir::{
    ArraySize, Direction, ExprId, ExprKind, Item, Module, Stmt, StmtKind, Storage, Type, TypeId, VariableId,
    for_each_statement,
};
use hachure_source::Result;

use crate::Lowering;

/// A set of a variable's components, columns or members. Those past the last bit are not followed.
type Parts = u64;

/// Follows the text in order, so that a write on any path counts.
struct Scan<'a> {
    module: &'a Module,
    /// By variable, the parts that have had no write so far.
    unwritten: Vec<Parts>,
    found: Vec<VariableId>,
}

/// The parts to follow. The compilers don't look into arrays.
fn all_parts(module: &Module, ty: TypeId) -> Parts {
    match module.types.get(ty) {
        Type::Numeric(..) => (1 << module.part_count(ty).max(1)) - 1,
        Type::Struct(id) if !module.is_opaque(ty) => {
            let members = module[id].members.iter().take(Parts::BITS as usize).enumerate();
            members.filter(|(_, member)| module.types.as_array(member.ty).is_none()).map(|(at, _)| 1 << at).sum()
        }
        _ => 0,
    }
}

impl Scan<'_> {
    /// The variable that `expr` is a place in, and the parts of it. The indices on the way count as read.
    fn place(&mut self, expr: ExprId) -> Option<(VariableId, Parts)> {
        let module = self.module;
        let bit = |at: u64| if at < Parts::BITS.into() { 1 << at } else { 0 };
        let (base, parts) = match module[expr].kind {
            ExprKind::Variable(id) => return Some((id, Parts::MAX)),
            ExprKind::Member(base, member) => (base, bit(member.into())),
            ExprKind::Swizzle(base, swizzle) => (base, swizzle.components().iter().fold(0, |set, &at| set | 1 << at)),
            ExprKind::Index(base, index) => {
                self.read(index);
                (base, module.as_literal(index).map_or(Parts::MAX, |at| bit(at.as_u64())))
            }
            kind => {
                module.for_each_operand(kind, |operand| self.read(operand));
                return None;
            }
        };
        let is_outermost = matches!(module[base].kind, ExprKind::Variable(_));
        self.place(base).map(|(id, outer)| (id, if is_outermost { parts } else { outer }))
    }

    fn read(&mut self, expr: ExprId) {
        if let Some((id, parts)) = self.place(expr) {
            self.require(id, parts);
        }
    }

    fn require(&mut self, id: VariableId, parts: Parts) {
        if self.unwritten[id.index()] & parts != 0 {
            self.unwritten[id.index()] = 0;
            self.found.push(id);
        }
    }

    fn write(&mut self, expr: ExprId) {
        if let Some((id, parts)) = self.place(expr) {
            self.unwritten[id.index()] &= !parts;
        }
    }

    fn root(&mut self, expr: ExprId) {
        let module = self.module;
        match module[expr].kind {
            ExprKind::Call(function, arguments) if module[expr].has_effects() => {
                for (&parameter, &argument) in module[function].parameters.iter().zip(&module[arguments]) {
                    let is_out = module[parameter].storage == Storage::Parameter(Direction::Out);
                    if is_out { self.write(argument) } else { self.read(argument) }
                }
            }
            _ => {
                if module[expr].has_effects() {
                    module.for_each_written_argument(expr, |place| self.write(place));
                }
                self.read(expr);
            }
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        let module = self.module;
        match statement.kind {
            StmtKind::Declare(id) if module[id].initializer.is_none() => {
                self.unwritten[id.index()] = all_parts(module, module[id].ty);
            }
            StmtKind::Assign { target, value, .. } => {
                self.read(value);
                self.write(target);
            }
            // A loop is met before its header and its body, either of which may write what its condition reads.
            StmtKind::Loop(_) => {}
            ref kind => module.for_each_root(kind, |root| self.root(root)),
        }
    }
}

pub(super) fn run(lowering: &mut Lowering<'_>) -> Result<()> {
    let module = &mut *lowering.module;
    let mut has_candidates = false;
    for id in module.variables.ids() {
        match module[id].storage {
            _ if module[id].initializer.is_some() => {}
            Storage::Local | Storage::Parameter(Direction::Out) => has_candidates = true,
            // DXC crashes on a store to a static array of one struct, unless the array has an initializer.
            Storage::Private if is_one_struct(module, module[id].ty) => {
                module[id].initializer = Some(module.zero(module[id].ty));
            }
            _ => {}
        }
    }
    if !has_candidates {
        return Ok(());
    }
    let mut unwritten = vec![0; module.variables.len()];
    for position in 0..module.items.len() {
        let Item::Function(function) = module.items[position] else { continue };
        let mut scan = Scan { module, unwritten, found: Vec::new() };
        let parameters = scan.module[function].parameters.iter().copied();
        let outputs = parameters.filter(|&id| module[id].storage == Storage::Parameter(Direction::Out));
        outputs.clone().for_each(|id| scan.unwritten[id.index()] = all_parts(module, module[id].ty));
        for_each_statement(&module[function].body, &mut |statement| scan.statement(statement));
        outputs.for_each(|id| scan.require(id, Parts::MAX));
        let found = scan.found;
        unwritten = scan.unwritten;

        let mut first = Vec::new();
        for id in found {
            module.span = module[id].span;
            let zero = module.zero(module[id].ty);
            if module[id].storage == Storage::Local {
                module[id].initializer = Some(zero);
            } else {
                let target = module.variable(id);
                first.push(module.statement(StmtKind::assign(target, zero)));
            }
        }
        module[function].body.splice(0..0, first);
    }
    Ok(())
}

fn is_one_struct(module: &Module, ty: TypeId) -> bool {
    let innermost = module.types.innermost(ty);
    innermost != ty
        && module.types.as_struct(innermost).is_some()
        && module.types.dimensions(ty).all(|size| size == ArraySize::Fixed(1))
        && !module.is_opaque(ty)
}
