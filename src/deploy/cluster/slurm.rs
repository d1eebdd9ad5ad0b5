//! Talks to Slurm through `sbatch`, `squeue` and `scancel`.
//!
//! Slurm says only what is still to run. Whether a job did its work is for its files to say,
//! because accounting is optional and a finished job is soon forgotten.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use crate::prelude::*;
use crate::store::{atomic, read_versioned, save_json};

const FORMAT: u32 = 1;
const JOBS_FILE: &str = "jobs.json";

/// Refuses the `sbatch` options that would undo our own.
pub fn check_options(options: &[OsString]) -> Result<()> {
    const OURS: [&str; 8] =
        ["--array", "-a", "--wrap", "--wait", "-W", "--chdir", "-D", "--test-only"];
    let is_ours = |option: &str| {
        OURS.iter().any(|ours| match option.strip_prefix(ours) {
            Some(rest) => rest.is_empty() || rest.starts_with('=') || !ours.starts_with("--"),
            None => false,
        })
    };
    match options.iter().filter_map(|option| option.to_str()).find(|option| is_ours(option)) {
        None => Ok(()),
        Some(option) => Err(Error::input(format!(
            "`{option}` cannot be passed to sbatch, because grader arranges the jobs; leave it out"
        ))),
    }
}

/// A batch script, in which no name or argument can become code.
pub struct ShellScript(Vec<u8>);

impl ShellScript {
    pub fn new() -> Self {
        Self(b"#!/bin/sh\n".to_vec())
    }

    /// Our own shell code.
    pub fn code(mut self, code: &str) -> Self {
        self.0.extend(code.bytes());
        self
    }

    /// Each is quoted, after a space.
    pub fn words(mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        // Only a zero byte could be refused, and no path or argument holds one.
        let quoter = shlex::bytes::Quoter::new().allow_nul(true);
        for word in words {
            self.0.push(b' ');
            self.0.extend(&*quoter.quote(word.as_ref().as_encoded_bytes()).unwrap_or_default());
        }
        self
    }
}

pub struct BatchJob<'a> {
    /// Of the job and of its script.
    pub name: &'a str,
    pub script: ShellScript,
    /// The log's name, in which `%a` stands for the array index.
    pub log: &'a str,
    /// The user's, then ours, which win.
    pub options: Vec<OsString>,
}

/// One task that is running or waiting to.
pub struct Task {
    pub job: String,
    /// Slurm's reason, if it has yet to start.
    pub waiting_for: Option<String>,
}

/// The jobs submitted from one folder, which holds their scripts and logs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Jobs {
    format: u32,
    pub ids: Vec<String>,
    /// Where the first went, if the user's options or environment named any cluster.
    cluster: Option<String>,
}

impl Jobs {
    pub fn last_from(folder: &Path) -> Result<Option<Self>> {
        read_versioned(&folder.join(JOBS_FILE), FORMAT)
    }

    /// Gives the new job's id. Writing the script makes `folder`, without which the job would be
    /// accepted and then fail.
    pub fn submit(&mut self, folder: &Path, job: BatchJob<'_>) -> Result<String> {
        let logs = as_pattern(folder)?;
        let script = format!("{}.sh", job.name);
        atomic::write(&folder.join(&script), job.script.code("\n").0)?;
        let mut sbatch = Command::new("sbatch");
        sbatch.current_dir(folder).arg(format!("--job-name=grader-{}", job.name));
        sbatch.arg(format!("--output={logs}/{}", job.log));
        // Given several clusters, each call chooses anew. The last such option wins, over the
        // environment too, and a job can follow only a job of its own cluster.
        sbatch.args(job.options).args(self.cluster_option()).arg("--parsable").arg(script);
        // Each stands for an option that `check_options` refuses.
        sbatch.env_remove("SBATCH_ARRAY_INX").env_remove("SBATCH_WAIT");
        let answer = ask(&mut sbatch)?;
        let line = answer.lines().last().unwrap_or_default().trim();
        let (id, cluster) = line.split_once(';').map_or((line, None), |(id, at)| (id, Some(at)));
        if id.parse::<u64>().is_err() {
            return Err(Error::input(format!("sbatch gave no job id, but {answer:?}")));
        }
        self.ids.push(id.to_owned());
        self.format = FORMAT;
        self.cluster = self.cluster.take().or(cluster.map(str::to_owned));
        save_json(&folder.join(JOBS_FILE), self)?;
        Ok(id.to_owned())
    }

    pub fn tasks(&self) -> Result<Vec<Task>> {
        // Not by id, since asking for a job that has been forgotten is an error.
        let listing = ["--me", "--noheader", "--array", "--all", "--format=%F %T %r"];
        let queue = ask(self.command("squeue").args(listing))?;
        let tasks = queue.lines().filter_map(|line| {
            let (job, rest) = line.trim().split_once(' ')?;
            let waiting_for = rest.strip_prefix("PENDING ").map(str::to_owned);
            self.ids.iter().any(|id| id == job).then(|| Task { job: job.to_owned(), waiting_for })
        });
        Ok(tasks.collect())
    }

    /// The last goes first, so that cancelling the others does not set it off.
    pub fn cancel(&self) -> Result<()> {
        let cancel = |id: &String| ask(self.command("scancel").arg(id)).map(drop);
        let attempts: Vec<Result<()>> = self.ids.iter().rev().map(cancel).collect();
        attempts.into_iter().collect()
    }

    /// What a person would type to cancel them.
    pub fn cancel_command(&self) -> String {
        let words = self.cluster_option().into_iter().chain(self.ids.iter().cloned());
        format!("scancel {}", words.format(" "))
    }

    fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.args(self.cluster_option()).env_remove("SLURM_CLUSTERS");
        // These would filter the queue, and a job that we cannot see looks finished.
        for (name, _) in std::env::vars_os() {
            if ["SQUEUE_", "SCANCEL_"].iter().any(|it| name.to_string_lossy().starts_with(it)) {
                command.env_remove(name);
            }
        }
        command
    }
}

/// Slurm expands `%` anywhere in a log's path, and a backslash turns all expansion off.
fn as_pattern(folder: &Path) -> Result<String> {
    let whole = std::path::absolute(folder).map_err(in_file(folder))?;
    let text = whole.to_str().filter(|text| !text.contains('\\')).ok_or_else(|| {
        Error::in_file(&whole, "Slurm cannot log to this path; choose a plainer one with --out")
    })?;
    Ok(text.replace('%', "%%"))
}

fn ask(command: &mut Command) -> Result<String> {
    // Out of Ctrl-C's reach, so that we always learn of a job that was accepted.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().map_err(|cause| {
        Error::input(match cause.kind() {
            ErrorKind::NotFound => format!(
                "there is no `{program}` on the PATH; run this on a Slurm login node, or leave out --slurm"
            ),
            _ => format!("cannot run {program}: {cause}"),
        })
    })?;
    if !output.status.success() {
        let why = String::from_utf8_lossy(&output.stderr);
        return Err(Error::input(format!("{program} failed:\n{}", why.trim_end())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_that_undo_ours_are_refused() {
        for option in ["--array=1-3", "--array", "-a1", "--wrap=true", "--wait", "-W", "-D/tmp"] {
            assert!(check_options(&[option.into()]).is_err(), "{option}");
        }
        for option in ["--account=a", "-A", "--wait-all-nodes=1", "--time=5", "-p", "main"] {
            assert!(check_options(&[option.into()]).is_ok(), "{option}");
        }
    }
}
