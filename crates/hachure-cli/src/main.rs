//! The `hachure` command.

fn main() {}
