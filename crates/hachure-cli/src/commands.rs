//! What each command does.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use clap::CommandFactory;
use hachure::{
    Error, Language, Program, Result, Shader, ShaderModel, Source, Target, Translation, files, settings::Settings,
};

use crate::{
    arguments::{Arguments, Command, Input, Link, ReflectionFormat, Translate},
    console::Console,
    outputs::Outputs,
};

pub fn run(command: Command, console: &mut Console) -> Result<()> {
    let mut job = Job { console, outputs: Outputs::default() };
    let depfile = match command {
        Command::Translate(translate) => {
            job.translate(&translate)?;
            translate.depfile
        }
        Command::Check { mut input } => {
            input.flags.0.read.strict = true;
            return job.for_each(&input, |job, source| job.parse(&source, &input).map(drop));
        }
        Command::Reflect { input, to, format, output } => {
            let text = job.reflect(&input, to, format)?;
            job.outputs.add(output.output, text)?;
            None
        }
        Command::Link(link) => {
            job.link(&link)?;
            link.depfile
        }
        Command::Bindings { input, lang, to, output } => {
            let (_, program) = job.program(&input)?;
            let text = match to {
                Some(target) => Translation::bindings(&job.link_for(&program, target, &input.flags.0)?, lang)?,
                None => program.bindings(lang)?,
            };
            job.outputs.add(output.output, text)?;
            None
        }
        Command::Build(build) => return crate::build::run(&build, job.console),
        Command::Preprocess { input, output } => {
            let source = input.only_source()?;
            let preprocessed = hachure::preprocess(&source, &input.flags.0.read)?;
            job.console.warn(&preprocessed.warnings);
            job.outputs.depend_on(preprocessed.files());
            job.outputs.add(output.output, preprocessed.text)?;
            None
        }
        Command::Ir { input, to, output } => {
            let shader = job.parse(&input.only_source()?, &input)?;
            let text = match to {
                Some(target) => shader.lowered_ir(target, &input.flags.0.translate)?,
                None => shader.ir(),
            };
            job.outputs.add(output.output, text)?;
            None
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "hachure", &mut script);
            job.outputs.add(None, script)?;
            None
        }
    };
    if job.console.has_failed() { Ok(()) } else { job.outputs.write(depfile) }
}

impl<const LAST: u8> Input<LAST> {
    /// How many shaders are meant: one file can hold several entry points.
    fn count(&self) -> Result<usize> {
        let counts = [self.files.len(), self.stage.len(), self.entry.len()];
        let most = counts.into_iter().max().unwrap_or(0);
        if counts.iter().any(|&count| count > 1 && count != most) {
            return Err(Error::Usage("give `--stage` and `--entry` once for all files, or once for each".into()));
        }
        Ok(most)
    }

    fn source(&self, index: usize) -> Result<Source> {
        fn pick<T: Clone>(values: &[T], index: usize) -> Option<T> {
            values.get(index).or(values.first()).cloned()
        }
        let path = pick(&self.files, index).unwrap_or_default();
        let source = if path.as_os_str() == "-" {
            files::decode("<stdin>", io::stdin(), 0).map_err(|reason| Error::Read { path, reason })?.into()
        } else {
            Source::read(path)?
        };
        Ok(Source { stage: pick(&self.stage, index), entry: pick(&self.entry, index), ..source })
    }

    fn only_source(&self) -> Result<Source> {
        if self.count()? > 1 { Err(Error::Usage("this command takes one shader".into())) } else { self.source(0) }
    }
}

struct Job<'a> {
    console: &'a mut Console,
    outputs: Outputs,
}

impl Job<'_> {
    /// Does `work` for each shader, and reports the failures of them all.
    fn for_each<const LAST: u8>(
        &mut self,
        input: &Input<LAST>,
        mut work: impl FnMut(&mut Self, Source) -> Result<()>,
    ) -> Result<()> {
        for index in 0..input.count()? {
            if let Err(error) = input.source(index).and_then(|source| work(self, source)) {
                self.console.fail(&error);
            }
        }
        Ok(())
    }

    fn parse<const LAST: u8>(&mut self, source: &Source, input: &Input<LAST>) -> Result<Shader> {
        let shader = Shader::parse(source, &input.flags.0.read)?;
        self.console.warn(shader.warnings());
        self.outputs.depend_on(shader.files());
        Ok(shader)
    }

    fn program<const LAST: u8>(&mut self, input: &Input<LAST>) -> Result<(Vec<Source>, Program)> {
        let sources = (0..input.count()?).map(|index| input.source(index)).collect::<Result<Vec<_>>>()?;
        let program = Program::parse(&sources, &input.flags.0.read)?;
        self.console.warn(program.warnings());
        self.outputs.depend_on(program.files());
        Ok((sources, program))
    }

    fn link_for(&self, program: &Program, target: Target, settings: &Settings) -> Result<Vec<Translation>> {
        let linked = program.link(&settings.link)?;
        self.console.warn(linked.warnings());
        let stages = linked.translate(target, &settings.translate)?;
        stages.iter().for_each(|stage| self.console.warn(stage.warnings()));
        Ok(stages)
    }

    fn link(&mut self, command: &Link) -> Result<()> {
        let (sources, program) = self.program(&command.input)?;
        let Some((target, folder)) = command.to.zip(command.output.as_ref()) else {
            let linked = program.link(&command.input.flags.0.link)?;
            self.console.warn(linked.warnings());
            return self.outputs.add(None, linked.summary().to_string());
        };
        for (source, stage) in sources.iter().zip(self.link_for(&program, target, &command.input.flags.0)?) {
            let name = files::output_name(&shader_name(source), stage.stage(), target);
            self.outputs.add(Some(folder.join(name)), stage.code().bytes())?;
        }
        Ok(())
    }

    fn reflect<const LAST: u8>(
        &mut self,
        input: &Input<LAST>,
        to: Option<Target>,
        format: ReflectionFormat,
    ) -> Result<String> {
        let shader = self.parse(&input.only_source()?, input)?;
        let target = match to {
            _ if format != ReflectionFormat::Dxil => to,
            None if shader.language() == Language::Hlsl => None,
            None => Some(Target::Hlsl(ShaderModel::V6_8)),
            Some(Target::Hlsl(_)) => to,
            Some(other) => {
                return Err(Error::Usage(format!("`--format dxil` describes HLSL, and `{other}` is not that")));
            }
        };
        let reflection = match target {
            Some(target) => {
                let translation = shader.translate(target, &input.flags.0.translate)?;
                self.console.warn(translation.warnings());
                translation.reflect()?.clone()
            }
            None => shader.reflect()?,
        };
        Ok(match format {
            ReflectionFormat::Table => reflection.to_table(),
            ReflectionFormat::Json => reflection.to_json(),
            ReflectionFormat::Dxil => hachure::dxil_listing(&reflection),
        })
    }

    fn translate(&mut self, command: &Translate) -> Result<()> {
        let Translate { input, to, output, out_dir, .. } = command;
        if out_dir.is_none() && input.count()? > 1 {
            return Err(Error::Usage("several shaders need `--out-dir`".into()));
        }
        let printed = out_dir.is_none() && output.output.as_ref().is_none_or(|path| path.as_os_str() == "-");
        if printed && *to == Target::Spirv && io::stdout().is_terminal() {
            return Err(Error::Usage("SPIR-V is binary; name a file for it with `-o`".into()));
        }
        self.for_each(input, |job, source| {
            let translation = Translation::new(&source, &input.flags.0.read, *to, &input.flags.0.translate)?;
            job.console.warn(translation.warnings());
            job.outputs.depend_on(translation.files());
            let name = || files::output_name(&shader_name(&source), translation.stage(), *to);
            let path = out_dir.as_ref().map(|folder| folder.join(name())).or_else(|| output.output.clone());
            job.outputs.add(path, translation.code().bytes())
        })
    }
}

fn shader_name(source: &Source) -> String {
    files::shader_name(Path::new(source.file.name().trim_matches(['<', '>'])))
}
