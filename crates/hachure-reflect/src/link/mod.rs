//! The stages of one program: whether they fit together, and making them agree in a translation.
//!
//! Messages point into several stages, so all the stages must have been read into one source map.

mod agree;
mod limits;
mod slots;
mod types;
mod uniforms;
mod varyings;

use std::fmt;

pub use agree::{Unread, agree};
use hachure_ir::{Stage, Stages};
use hachure_source::{Diagnostic, Severity, Span};
pub use limits::{Counting, Limits, UnknownLimits};
pub use slots::{Assigned, shared_slots};

use crate::{Declaration, Reflection};

/// What passes between each stage and the next. It displays as a line for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// In the order of the pipeline.
    pub interfaces: Vec<Interface>,
}

/// What one stage hands to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interface {
    /// The stage that writes it.
    pub from: Stage,
    /// The stage that reads it.
    pub to: Stage,
    /// How many varyings OpenGL lists for it.
    pub varyings: u32,
    /// The slots that it takes, by the [`Counting`] of the limits.
    pub slots: u32,
    /// Its 32-bit components.
    pub components: u32,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.interfaces.iter().try_for_each(|Interface { from, to, varyings, slots, components }| {
            let (from, to) = (from.word(), to.word());
            writeln!(f, "{from} to {to}: varyings {varyings}, slots {slots}, components {components}")
        })
    }
}

/// Checks that `stages`, in any order, make one program within `limits`. They do unless an error is added.
pub fn check(stages: &[Reflection], limits: &Limits, diagnostics: &mut Vec<Diagnostic>) -> Summary {
    let report = &mut Report(diagnostics);
    let mut summary = Summary::default();
    if !is_pipeline(stages, report) {
        return summary;
    }
    for (producer, consumer) in neighbours(stages.iter().map(|it| it.stage)) {
        let (producer, consumer) = (&stages[producer], &stages[consumer]);
        varyings::check(producer, consumer, report);
        summary.interfaces.push(limits.check_interface(producer, consumer, report));
    }
    for (position, stage) in stages.iter().enumerate() {
        limits.check_stage(stage, report);
        varyings::check_feedback(stage, report);
        stages[..position].iter().for_each(|earlier| uniforms::check(earlier, stage, report));
    }
    summary
}

/// The positions in `stages` of each stage that writes varyings, with the one that reads them.
fn neighbours(stages: impl Iterator<Item = Stage>) -> Vec<(usize, usize)> {
    let has_varyings = |&(stage, _): &(Stage, usize)| stage <= Stage::Fragment && stage != Stage::Task;
    let mut ordered: Vec<_> = stages.zip(0..).filter(has_varyings).collect();
    ordered.sort();
    ordered.windows(2).map(|pair| (pair[0].1, pair[1].1)).collect()
}

fn is_pipeline(stages: &[Reflection], report: &mut Report<'_>) -> bool {
    let belong_together = |a: Stage, b: Stage| match (a.min(b), a.max(b)) {
        (first, second) if Stages::RAY.has(second) => Stages::RAY.has(first),
        (first, Stage::Fragment) => first != Stage::Fragment,
        (first, second) => (first, second) == (Stage::Task, Stage::Mesh) || first != second && second < Stage::Task,
    };
    for (position, later) in stages.iter().enumerate() {
        if let Some(earlier) = stages[..position].iter().find(|it| !belong_together(it.stage, later.stage)) {
            let (this, other) = (later.stage.description(), earlier.stage.description());
            let message = match earlier.stage == later.stage {
                true => format!("a program has only one {this} shader"),
                false => format!("this {this} shader can't be in one program with the {other} shader"),
            };
            report.add(Diagnostic::error(later.span, message).with_label(earlier.span, "the other is here"));
            return false;
        }
    }
    let skips_evaluation = |&(producer, consumer): &(usize, usize)| {
        stages[producer].stage == Stage::TessControl && stages[consumer].stage != Stage::TessEvaluation
    };
    let Some((control, _)) = neighbours(stages.iter().map(|it| it.stage)).into_iter().find(skips_evaluation) else {
        return true;
    };
    report.add(Diagnostic::error(stages[control].span, "a tessellation evaluation shader must follow this shader"));
    false
}

/// One of two declarations that should agree.
#[derive(Clone, Copy)]
struct Side {
    stage: Stage,
    span: Span,
}

impl Side {
    fn of(reflection: &Reflection, declaration: &Declaration) -> Self {
        Self { stage: reflection.stage, span: declaration.span }
    }
}

/// How two declarations differ: `subject` is `here` in one and `there` in the other.
struct Difference {
    subject: String,
    here: String,
    there: String,
    /// The members that differ, if the difference lies deeper than the declarations.
    spans: Option<(Span, Span)>,
}

impl Difference {
    /// The difference between two values, if there is one.
    fn between<T: PartialEq>(subject: &str, here: T, there: T, spell: impl Fn(T) -> String) -> Option<Self> {
        (here != there).then(|| Self {
            subject: subject.to_owned(),
            here: spell(here),
            there: spell(there),
            spans: None,
        })
    }
}

struct Report<'a>(&'a mut Vec<Diagnostic>);

impl Report<'_> {
    #[expect(clippy::boxed_local, reason = "diagnostics are built in boxes")]
    fn add(&mut self, diagnostic: Box<Diagnostic>) {
        self.0.push(*diagnostic);
    }

    fn mismatch(&mut self, severity: Severity, (this, other): (Side, Side), difference: Option<Difference>) {
        let Some(Difference { subject, here, there, spans }) = difference else { return };
        let (span, other_span) = spans.unwrap_or((this.span, other.span));
        let (stage, other_stage) = (this.stage.description(), other.stage.description());
        let message = format!("`{subject}` {here} in the {stage} shader, but {there} in the {other_stage} shader");
        let error = Diagnostic::error(span, message).with_label(other_span, format!("in the {other_stage} shader"));
        self.0.push(Diagnostic { severity, ..*error });
    }
}

const fn error_if(condition: bool) -> Severity {
    if condition { Severity::Error } else { Severity::Warning }
}
