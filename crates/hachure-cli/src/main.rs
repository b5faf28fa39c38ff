//! The `hachure` command.

mod arguments;
mod build;
mod commands;
mod console;
mod outputs;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let arguments = arguments::Arguments::parse();
    let mut console = console::Console::new(arguments.message_format, arguments.color, arguments.quiet);
    if let Err(error) = commands::run(arguments.command, &mut console) {
        console.fail(&error);
    }
    console.exit_code()
}
