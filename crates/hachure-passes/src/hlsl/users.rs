//! Which functions other than the entry point name each variable.

use hachure_ir::{ExprKind, FunctionId, Module, VariableId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum User {
    Nobody,
    Only(FunctionId),
    Several,
}

/// The users of each variable, leaving out the entry point. A shader with one function needs no walk for it.
pub(super) struct Users(Vec<User>);

impl Users {
    pub(super) fn of(module: &Module) -> Self {
        let mut users = Vec::new();
        for function in module.definitions().filter(|&id| Some(id) != module.entry) {
            users.resize(module.variables.len(), User::Nobody);
            module.walk_block(&module[function].body, &mut |expr| {
                if let ExprKind::Variable(id) = module[expr].kind {
                    let user = &mut users[id.index()];
                    let alone = *user == User::Nobody || *user == User::Only(function);
                    *user = if alone { User::Only(function) } else { User::Several };
                }
            });
        }
        Self(users)
    }

    /// Whether a function other than the entry point and `function` names the variable.
    pub(super) fn beside(&self, function: Option<FunctionId>, id: VariableId) -> bool {
        match self.0.get(id.index()) {
            None | Some(User::Nobody) => false,
            Some(&User::Only(user)) => Some(user) != function,
            Some(User::Several) => true,
        }
    }

    /// Whether any function names the variable. This walks the entry point.
    pub(super) fn any(&self, module: &Module, id: VariableId) -> bool {
        let mut found = self.beside(None, id);
        if let Some(entry) = module.entry.filter(|_| !found) {
            module.walk_block(&module[entry].body, &mut |expr| found |= module[expr].kind == ExprKind::Variable(id));
        }
        found
    }
}
