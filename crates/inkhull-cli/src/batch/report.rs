//! Tells the user how a batch goes: progress, warnings and errors on stderr, and results on stdout.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};

use crate::failure::{Failure, warn};
use crate::output;

/// The bar's steps for each model, among which its frames are shared out.
const STEPS: u64 = 10_000;

/// What a job has to say about one model.
#[derive(Clone)]
pub struct Report {
    pub input: PathBuf,
    /// The model and its side files.
    pub files_read: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// For JSON.
    pub facts: Map<String, Value>,
    /// The same for people. Without it, one model's success is silent.
    pub summary: Option<String>,
    pub(super) bar: ProgressBar,
}

impl Report {
    pub fn note(&mut self, fact: &str, value: impl Into<Value>) {
        self.facts.insert(fact.to_owned(), value.into());
    }

    /// Moves the bar on by one of the model's `frame_count` frames.
    pub fn frame_done(&self, frame_count: u32) {
        self.bar.inc(STEPS / u64::from(frame_count));
    }
}

pub(super) struct Reports {
    bar: ProgressBar,
    is_folder: bool,
    /// For each model, if JSON is wanted.
    rows: Option<Vec<Value>>,
    count: usize,
    done_count: u64,
    failed_count: usize,
    /// That of a lone model, or of printing.
    failure: Option<Failure>,
}

impl Reports {
    pub fn new(count: usize, is_folder: bool, is_json: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg} {eta:>3} left");
        let bar = ProgressBar::new(count as u64 * STEPS).with_style(style.expect("the template is valid"));
        let rows = is_json.then(|| vec![Value::Null; count]);
        Self { bar, is_folder, rows, count, done_count: 0, failed_count: 0, failure: None }
    }

    pub fn blank(&self) -> Report {
        let (input, files_read, warnings, facts, summary) = Default::default();
        Report { input, files_read, warnings, facts, summary, bar: self.bar.clone() }
    }

    /// A model is made, or has failed.
    pub fn advance(&mut self, Report { input, warnings, .. }: &Report) {
        let place = if self.count > 1 { format!("{input:?}: ") } else { String::new() };
        for warning in warnings {
            self.bar.suspend(|| warn(format!("{place}{warning}")));
        }
        self.done_count += 1;
        if self.count > 1 {
            self.bar.set_message(format!("{}/{}", self.done_count, self.count));
            self.bar.set_position(self.done_count * STEPS);
        }
    }

    /// A model's files are in their places, or will never be.
    pub fn add(&mut self, number: usize, report: Report, outcome: Result<Vec<PathBuf>, Failure>) {
        let Report { input, warnings, facts, summary, .. } = report;
        if let Some(rows) = &mut self.rows {
            let outputs = outcome.iter().flatten().map(|path| path.to_string_lossy()).collect::<Value>();
            let mut row = json!({ "input": input.to_string_lossy(), "ok": outcome.is_ok(), "outputs": outputs, "warnings": warnings });
            match &outcome {
                Ok(_) => facts.into_iter().for_each(|(fact, value)| row[fact] = value),
                Err(failure) => {
                    (row["error"], row["help"]) = (failure.cause.as_str().into(), failure.help.as_str().into())
                }
            }
            rows[number] = row;
        }
        match outcome {
            Ok(outputs) if self.rows.is_none() && (self.is_folder || summary.is_some() || outputs.len() > 1) => {
                // A file's name may hold control characters.
                let shown = |path: &PathBuf| path.to_string_lossy().replace(char::is_control, "\u{fffd}");
                let mut line = shown(&outputs[0]);
                line.extend(outputs[1..].last().map(|last| format!(" to {}", shown(last))));
                line.extend(summary.map(|summary| format!(": {summary}")));
                self.failure = self.failure.take().or(self.bar.suspend(|| output::print(&(line + "\n"))).err());
            }
            Ok(_) => {}
            Err(failure) if self.count == 1 => self.failure = Some(failure),
            Err(failure) => {
                self.failed_count += 1;
                self.bar.suspend(|| failure.report());
            }
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.bar.finish_and_clear();
        if let Some(rows) = self.rows {
            output::print(&format!("{:#}\n", Value::from(rows)))?;
        }
        let cause = format!("{} of {} models failed", self.failed_count, self.count);
        let some_failed = (self.failed_count > 0).then(|| Failure::new(cause, "each one's cause is given above"));
        self.failure.or(some_failed).map_or(Ok(()), Err)
    }
}
