//! What each command does.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use clap::CommandFactory;
use hachure::{Error, Result, Shader, Source, Target, Translation, files};

use crate::{
    arguments::{Arguments, Command, Input, Translate},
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
                Some(target) => job.lower(shader, target, &input)?.ir(),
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

    fn lower<const LAST: u8>(&self, shader: Shader, target: Target, input: &Input<LAST>) -> Result<Translation> {
        shader.into_translation(target, &input.flags.0.translate).inspect(|it| self.console.warn(it.warnings()))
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
            let shader = job.parse(&source, input)?;
            let translation = job.lower(shader, *to, input)?;
            let name = || files::output_name(&shader_name(&source), translation.stage(), *to);
            let path = out_dir.as_ref().map(|folder| folder.join(name())).or_else(|| output.output.clone());
            job.outputs.add(path, translation.code()?.bytes())
        })
    }
}

fn shader_name(source: &Source) -> String {
    files::shader_name(Path::new(source.file.name().trim_matches(['<', '>'])))
}
