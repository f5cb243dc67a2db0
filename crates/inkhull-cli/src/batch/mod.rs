//! Runs one job on one model or on many. The next is loaded meanwhile, and one that fails does not stop the rest.

mod report;
mod tasks;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;

use inkhull::LoadOptions;

use crate::failure::Failure;
use crate::output::{self, Draft};
pub use report::Report;
use report::Reports;
use tasks::Extension;
pub use tasks::{Task, extension_of, suffixed};

#[derive(clap::Args)]
pub struct BatchArgs {
    /// Model files, or folders to search for them
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// The file to write; or a folder, for many models
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Print what became of each model as JSON
    #[arg(long)]
    json: bool,
    /// A further folder in which models may read textures and other side files
    #[arg(long, value_name = "FOLDER")]
    asset_root: Option<PathBuf>,
}

/// What a command does with each model.
pub trait Job: Sync {
    /// What all models are made with.
    type Tools;
    type Loaded: Send;

    /// Runs while the first model loads.
    fn start(&self) -> Result<Self::Tools, Failure>;
    /// Runs on a thread of its own, one model ahead.
    fn load(&self, input: &Path, report: &mut Report) -> Result<Self::Loaded, Failure>;
    fn make(
        &self,
        tools: &mut Self::Tools,
        task: &Task,
        loaded: Self::Loaded,
        report: &mut Report,
    ) -> Result<Vec<Draft>, Failure>;
}

impl BatchArgs {
    pub fn load_options(&self) -> LoadOptions {
        LoadOptions { asset_root: self.asset_root.clone() }
    }

    /// The index of the output's extension among `known`; `None` if the output is a folder.
    pub fn format_among(&self, known: &[&str]) -> Result<Option<usize>, Failure> {
        let Self { models, output, .. } = self;
        let format = known.iter().position(|&extension| extension == extension_of(output));
        let is_many = models.len() > 1 || models[0].is_dir();
        if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
            Ok(None)
        } else if is_many && (format.is_some() || output.exists()) {
            Err(Failure::usage(format!("cannot write many models to the file {output:?}"), "name a folder after -o"))
        } else if is_many || format.is_some() {
            Ok(format)
        } else {
            let help = format!("end its name with .{}, or with / for a folder", known.join(", ."));
            Err(Failure::usage(format!("cannot write {output:?}: its format is not known"), help))
        }
    }

    /// Runs a job. If the output is a folder, `extension` gives that of each model's file in it.
    pub fn run(&self, job: &impl Job, extension: Option<Extension>) -> Result<(), Failure> {
        let output = &self.output;
        let tasks = match extension {
            Some(extension) => tasks::into_folder(&self.models, output, extension)?,
            None if output::folder_of(output).is_dir() => {
                vec![Task { input: self.models[0].clone(), output: output.clone() }]
            }
            None => {
                let cause = format!("cannot write {output:?}: its folder does not exist");
                return Err(Failure::new(cause, "make the folder first"));
            }
        };
        output::clean_up_on_signals().map_err(|error| output::cannot_write(output, error))?;
        let mut reports = Reports::new(tasks.len(), extension.is_some(), self.json);
        let (loading, loaded) = sync_channel(0);
        std::thread::scope(|scope| {
            let (tasks, blank) = (&tasks, reports.blank());
            scope.spawn(move || {
                tasks.iter().try_for_each(|task| {
                    let mut report = Report { input: task.input.clone(), ..blank.clone() };
                    loading.send((job.load(&task.input, &mut report), report)).ok()
                })
            });
            make_all(job, tasks, loaded.into_iter(), &mut reports)
        })?;
        reports.finish()
    }
}

fn make_all<J: Job>(
    job: &J,
    tasks: &[Task],
    loaded: impl Iterator<Item = (Result<J::Loaded, Failure>, Report)>,
    reports: &mut Reports,
) -> Result<(), Failure> {
    let mut tools = job.start()?;
    // A file that exists may turn out to be a later model's texture, so it is replaced only when all are read.
    let (mut inputs, mut replacements) = (Vec::new(), Vec::new());
    for (number, (task, (loaded, mut report))) in tasks.iter().zip(loaded).enumerate() {
        let drafts = loaded.and_then(|loaded| {
            let folder = output::folder_of(&task.output);
            std::fs::create_dir_all(folder).map_err(|error| output::cannot_write(folder, error))?;
            job.make(&mut tools, task, loaded, &mut report)
        });
        inputs.extend([task.input.clone()].into_iter().chain(std::mem::take(&mut report.files_read)));
        reports.advance(&report);
        match drafts {
            Ok(drafts) if drafts.iter().any(|draft| draft.output.exists()) => {
                replacements.push((number, report, drafts))
            }
            drafts => reports.add(number, report, drafts.and_then(commit)),
        }
    }
    let inputs: HashSet<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    for (number, report, drafts) in replacements {
        let is_input = |draft: &&Draft| draft.output.canonicalize().is_ok_and(|path| inputs.contains(&path));
        let outcome = match drafts.iter().find(is_input) {
            Some(Draft { output, .. }) => Err(Failure::usage(
                format!("the output {output:?} is one of the input files"),
                "name another place after -o",
            )),
            None => commit(drafts),
        };
        reports.add(number, report, outcome);
    }
    // The process is about to end, which frees a device faster than its destructor would.
    std::mem::forget(tools);
    Ok(())
}

fn commit(drafts: Vec<Draft>) -> Result<Vec<PathBuf>, Failure> {
    output::commit(&drafts).map(|()| drafts.iter().map(|draft| draft.output.clone()).collect())
}
