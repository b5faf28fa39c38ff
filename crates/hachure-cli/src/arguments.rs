//! The command line's grammar.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Args, ColorChoice, FromArgMatches, Parser, Subcommand, ValueEnum};
use hachure::{
    HostLanguage, Stage, Target,
    settings::{self, Form, Phase, Settings},
};

const EXAMPLES: &str = "\
Examples:
  hachure translate water.frag --to hlsl50
  hachure translate pbr.hlsl --entry PSMain --to essl300 -o pbr.frag
  hachure check shaders/*.vert
  hachure reflect water.frag --format json
  hachure link water.vert water.frag --to spirv -o build
  hachure build --watch

Targets:
  glsl110 to glsl460, essl100 to essl320, vulkan, spirv, wgsl, msl,
  hlsl40-9.3, hlsl40, hlsl41, hlsl50, hlsl51, hlsl60 to hlsl68

Exit status:
  0  done
  1  a shader is at fault, or the target can't express it
  2  a wrong call, or a file that can't be read or written";

/// Translates GLSL and HLSL shaders between dialects, with reflection and host bindings
#[derive(Parser)]
#[command(name = "hachure", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How errors and warnings are written
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human", help_heading = "Messages")]
    pub message_format: MessageStyle,
    /// When messages are coloured
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Messages")]
    pub color: ColorChoice,
    /// Writes no warnings and no progress
    #[arg(long, short, global = true, help_heading = "Messages")]
    pub quiet: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MessageStyle {
    Human,
    Short,
    Json,
}

// Setting up the options of every command would take longer than translating a shader.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Translates shaders to another language or version
    #[command(after_help = "Examples:
  hachure translate water.frag --to hlsl50
  hachure translate blur.hlsl --stage comp --entry Blur --to spirv -o blur.spv --depfile blur.d
  hachure translate shaders/*.frag --to essl300 --out-dir build")]
    Translate(Translate),
    /// Holds shaders to their language's specification
    #[command(after_help = "Example:\n  hachure check shaders/*.frag --message-format short")]
    Check {
        #[command(flatten)]
        input: Input<READ>,
    },
    /// Describes a shader's blocks, resources, inputs and outputs
    #[command(
        after_help = "Examples:\n  hachure reflect water.frag\n  hachure reflect water.frag --to hlsl50 --format json"
    )]
    Reflect {
        #[command(flatten)]
        input: Input<TRANSLATE>,
        /// Describes the translation for this target
        #[arg(long, value_name = "TARGET")]
        to: Option<Target>,
        /// The form of the description
        #[arg(long, default_value = "table")]
        format: ReflectionFormat,
        #[command(flatten)]
        output: Output,
    },
    /// Checks that stages fit together, and translates them so that they still do
    #[command(after_help = "Examples:
  hachure link water.vert water.frag --limits webgl2
  hachure link water.hlsl --entry VSMain --entry PSMain --to essl300 -o build")]
    Link(Link),
    /// Writes host structs and constants for shaders
    #[command(after_help = "Example:\n  hachure bindings water.vert water.frag --lang rust --to spirv -o water.rs")]
    Bindings {
        #[command(flatten)]
        input: Input<LINK>,
        /// The host's language: rust or c
        #[arg(long, value_parser = settings::host_language)]
        lang: HostLanguage,
        /// Links the shaders as one program, and describes its translation for this target
        #[arg(long, value_name = "TARGET")]
        to: Option<Target>,
        #[command(flatten)]
        output: Output,
    },
    /// Builds every program of a manifest that is out of date
    #[command(after_help = "Example of hachure.toml:
  out = \"build/shaders\"
  targets = [\"essl300\", \"hlsl50\"]

  [program.water]
  stages = [\"water.vert\", \"water.frag\"]
  variants = { WAVES = [1, 4] }")]
    Build(Build),
    /// Expands a shader's macros, conditionals and includes
    #[command(after_help = "Example:\n  hachure preprocess water.frag -DWAVES=4 -Ishaders/lib")]
    Preprocess {
        #[command(flatten)]
        input: Input<READ>,
        #[command(flatten)]
        output: Output,
    },
    /// Shows the compiler's own form of a shader
    #[command(after_help = "Example:\n  hachure ir water.frag --to essl100")]
    Ir {
        #[command(flatten)]
        input: Input<TRANSLATE>,
        /// Shows it after the rewriting for this target
        #[arg(long, value_name = "TARGET")]
        to: Option<Target>,
        #[command(flatten)]
        output: Output,
    },
    /// Writes a shell's completion script
    #[command(after_help = "Example:\n  hachure completions bash > ~/.local/share/bash-completion/completions/hachure")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Translate {
    #[command(flatten)]
    pub input: Input<TRANSLATE>,
    /// The language and version to write: glsl330, essl300, vulkan, hlsl50, spirv, ...
    #[arg(long, value_name = "TARGET")]
    pub to: Target,
    #[command(flatten)]
    pub output: Output,
    /// Writes each shader into this folder, as NAME.STAGE.EXTENSION
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,
    /// Lists the files that were read, in Make's syntax
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReflectionFormat {
    Table,
    Json,
    Dxil,
}

#[derive(Args)]
pub struct Link {
    #[command(flatten)]
    pub input: Input<LINK>,
    /// Also translates the stages for this target
    #[arg(long, value_name = "TARGET", requires = "output")]
    pub to: Option<Target>,
    /// Writes each stage into this folder, as NAME.STAGE.EXTENSION
    #[arg(long, short, visible_alias = "out-dir", value_name = "DIR", requires = "to")]
    pub output: Option<PathBuf>,
    /// Lists the files that were read, in Make's syntax
    #[arg(long, value_name = "FILE", requires = "to")]
    pub depfile: Option<PathBuf>,
}

#[derive(Args)]
pub struct Build {
    /// The manifest, or the folder that has it
    #[arg(default_value = "hachure.toml")]
    pub manifest: PathBuf,
    /// Builds again whenever a source is saved
    #[arg(long)]
    pub watch: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Writes into this folder instead of the manifest's `out`
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
}

#[derive(Args)]
#[group(skip)]
pub struct Output {
    /// Writes to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

/// The last [`Phase`] whose options a command takes.
const READ: u8 = Phase::Read as u8;
const TRANSLATE: u8 = Phase::Translate as u8;
const LINK: u8 = Phase::Link as u8;

/// Shaders, and the options up to the phase `LAST`.
#[derive(Args)]
pub struct Input<const LAST: u8> {
    /// The shaders; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss or rcall, once for all files or
    /// once for each [default: recognized]
    #[arg(long, value_parser = settings::stage, help_heading = "Reading")]
    pub stage: Vec<Stage>,
    /// HLSL's entry point, once for all files or once for each [default: main]
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub entry: Vec<String>,
    #[command(flatten)]
    pub flags: Flags<LAST>,
}

/// The flags that the library's table of settings gives rise to.
pub struct Flags<const LAST: u8>(pub Settings);

impl<const LAST: u8> Flags<LAST> {
    fn settings() -> impl Iterator<Item = &'static settings::Setting> {
        settings::ALL.iter().filter(|setting| setting.phase as u8 <= LAST)
    }
}

impl<const LAST: u8> Args for Flags<LAST> {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(Self::settings().map(|setting| {
            let heading = match setting.phase {
                Phase::Read => "Reading",
                Phase::Translate => "Translating",
                Phase::Link => "Linking",
            };
            let short = [("include", 'I'), ("define", 'D'), ("line-directives", 'g')]
                .into_iter()
                .find(|&(name, _)| name == setting.name);
            let flag = Arg::new(setting.name).long(setting.name).short(short.map(|(_, letter)| letter));
            let flag = flag.help(setting.help).help_heading(heading);
            match setting.form {
                Form::Switch => flag.action(ArgAction::SetTrue),
                Form::One(value) | Form::Many(value) => flag.action(ArgAction::Append).value_name(value),
            }
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl<const LAST: u8> FromArgMatches for Flags<LAST> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Settings::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in Self::settings() {
            for value in matches.get_raw(setting.name).into_iter().flatten() {
                (setting.apply)(&mut self.0, &value.to_string_lossy()).map_err(|fault| {
                    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("`--{}`: {fault}", setting.name))
                })?;
            }
        }
        Ok(())
    }
}
