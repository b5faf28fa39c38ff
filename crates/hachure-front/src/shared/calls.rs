//! The call graph.

use hachure_ir::{FunctionId, FunctionKind};
use hachure_source::{Result, Span, bail};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::Core;

impl Core<'_> {
    /// Every call made in a function: the caller, the callee and the place.
    pub fn calls(&self) -> &[(FunctionId, FunctionId, Span)] {
        &self.calls
    }

    /// Counts a call through a subroutine type as a call of each function of that type.
    pub fn add_subroutine_calls(&mut self) {
        for id in self.module.functions.ids() {
            if let FunctionKind::Subroutine { types, .. } = &self.module[id].kind {
                self.calls.extend(types.iter().map(|&ty| (ty, id, self.module[id].span)));
            }
        }
    }

    /// Refuses recursion among the calls whose caller `counts`.
    pub fn check_recursion(&self, counts: impl Fn(FunctionId) -> bool) -> Result<()> {
        if self.calls.iter().all(|(caller, callee, _)| callee < caller) {
            return Ok(());
        }
        let calls = || self.calls.iter().filter(|(caller, ..)| counts(*caller));
        let graph: DiGraph<(), ()> =
            DiGraph::from_edges(calls().map(|(from, to, _)| (from.index() as u32, to.index() as u32)));
        let mut cycle_of = vec![0; graph.node_count()];
        for (number, component) in kosaraju_scc(&graph).iter().enumerate() {
            component.iter().for_each(|node| cycle_of[node.index()] = number);
        }
        if let Some(&(_, callee, span)) = calls().find(|(from, to, _)| cycle_of[from.index()] == cycle_of[to.index()]) {
            bail!(
                span,
                "this call of `{}` is recursive, and shaders can't recurse",
                &self.module[self.module[callee].name]
            );
        }
        Ok(())
    }
}
