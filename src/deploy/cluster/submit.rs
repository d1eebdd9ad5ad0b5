//! Grades a class on Slurm: an array job of the shards that are still needed, then their merge.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;
use std::{env, fs};

use super::slurm::check_options;
use crate::deploy::cluster::{
    BatchJob, Jobs, MOST_SHARDS, Setup, Shard, Share, ShellScript, shard_files, shards_folder,
};
use crate::exec::interrupt;
use crate::grading::{ClassRun, GradeOptions, Joining};
use crate::lang::profiles;
use crate::prelude::*;
use crate::store::atomic;
use crate::threads::lock;
use crate::workspace::{ASSIGNMENT_VARIABLE, Observer, Workspace};

/// Each task runs the user's own command line, and learns its shard from this variable. So every
/// option of `grade` reaches it, with no list of them to keep up.
pub const TASK_VARIABLE: &str = "GRADER_SLURM_SHARD";
const STUDENTS_IN_A_SHARD: usize = 25;

const MERGE_OUTPUT: &str = "merge.out";
const MERGE_STATUS: &str = "merge.status";

/// Polling slows down from the first pause to the longest, to spare a shared scheduler.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const MOST_FAILED_POLLS: u32 = 20;
/// How many first pauses a shared file system gets to show what a node wrote.
const PAUSES_FOR_FILES: u32 = 20;

pub struct SlurmOptions<'a> {
    pub shards: Option<u32>,
    pub detach: bool,
    pub sbatch: &'a [OsString],
    /// For the merge.
    pub json: bool,
}

pub enum SlurmEnd {
    /// Only the merge is left, and no job was needed.
    AlreadyGraded,
    /// The jobs are queued, and nobody waits for them.
    Detached,
    /// With what the merge printed.
    Merged { said: String, has_fault: bool },
}

/// The cores that Slurm gave this process, which may be few of those that it can see.
pub fn granted_cores() -> Option<NonZeroUsize> {
    env::var("SLURM_CPUS_ON_NODE").ok()?.parse().ok()
}

pub fn submit(class: &ClassRun<'_>, slurm: &SlurmOptions<'_>) -> Result<SlurmEnd> {
    let (workspace, setup) = (class.workspace, Setup::new(class, &class.suites()?));
    check_options(slurm.sbatch)?;
    let usual =
        class.chosen.len().div_ceil(STUDENTS_IN_A_SHARD).clamp(1, MOST_SHARDS as usize) as u32;
    let (folder, shards) = (workspace.folder.root().join("slurm"), slurm.shards.unwrap_or(usual));
    let run = SlurmRun { grading: class.options, slurm, workspace, folder, shards };
    // Under the lock, two commands cannot both find the queue free of each other's jobs.
    let lock = workspace.lock()?;
    run.refuse_while_queued()?;
    let needed = run.clear_all_but_final(&setup)?;
    if needed.is_empty() {
        workspace.note(format!("all {shards} shards are already graded"));
        return Ok(SlurmEnd::AlreadyGraded);
    }
    let jobs = run.submit(&needed)?;
    drop(lock);
    workspace.note(format!(
        "submitted {} of {} as job {}, then their merge; logs are in {}",
        needed.len(),
        count(shards as usize, "shard"),
        jobs.ids[0],
        run.folder.display()
    ));
    if slurm.detach {
        workspace.note("when they have left the queue, run this command again without --detach");
        return Ok(SlurmEnd::Detached);
    }
    run.wait(&jobs)?;
    run.conclude()
}

struct SlurmRun<'a> {
    grading: &'a GradeOptions<'a>,
    slurm: &'a SlurmOptions<'a>,
    workspace: &'a Workspace,
    /// For scripts and logs.
    folder: PathBuf,
    shards: u32,
}

impl SlurmRun<'_> {
    fn refuse_while_queued(&self) -> Result<()> {
        match Jobs::last_from(&self.folder)? {
            Some(jobs) if !jobs.tasks()?.is_empty() => Err(Error::input(format!(
                "the jobs of an earlier run are still in the queue; wait for them, or run `{}`",
                jobs.cancel_command()
            ))),
            _ => Ok(()),
        }
    }

    /// Gives the shards to grade. From here on, a shard whose file exists is one that is done.
    fn clear_all_but_final(&self, setup: &Setup) -> Result<Vec<Share>> {
        let is_final = |path: &PathBuf| {
            let is_ours = |shard: Shard| {
                shard.share.count == self.shards
                    && shard.is_final(setup, self.workspace.assignment())
            };
            !self.grading.running.no_cache && Shard::read(path).is_ok_and(is_ours)
        };
        let files = shard_files(&shards_folder(self.workspace.folder.root()));
        let of_last_merge = [MERGE_OUTPUT, MERGE_STATUS].map(|name| self.folder.join(name));
        let outdated = files.into_iter().filter(|path| !is_final(path));
        outdated.chain(of_last_merge).try_for_each(|path| atomic::remove(&path).map(drop))?;
        Ok(self.missing())
    }

    /// By listing the folder, since a network drive remembers that a file was not there.
    fn missing(&self) -> Vec<Share> {
        let results = self.workspace.folder.root();
        let done = shard_files(&shards_folder(results));
        Share::all(self.shards).filter(|share| !done.contains(&share.path(results))).collect()
    }

    fn submit(&self, needed: &[Share]) -> Result<Jobs> {
        let (shards, merge) = self.scripts()?;
        let submitted = Arc::new(Mutex::new(Jobs::default()));
        let to_cancel = Arc::clone(&submitted);
        let mut jobs = lock(&submitted);
        // An interrupt waits for the lock, and so cancels both jobs however early it comes.
        let observer = self.workspace.observer;
        interrupt::on_interrupt(move || cancel(&lock(&to_cancel), observer));

        let users = self.slurm.sbatch;
        let cores = self.grading.running.jobs.map(|jobs| format!("--cpus-per-task={jobs}").into());
        let numbers = needed.iter().map(|share| share.number.to_string()).join(",");
        let options = [cores.as_slice(), users, &[format!("--array={numbers}").into()]].concat();
        let shards = BatchJob { name: "shard", script: shards, log: "shard-%a.log", options };
        let both = jobs.submit(&self.folder, shards).and_then(|array| {
            // With `afterok`, one failed shard would leave the merge in the queue for ever.
            let options = [users, &[format!("--dependency=afterany:{array}").into()]].concat();
            jobs.submit(
                &self.folder,
                BatchJob { name: "merge", script: merge, log: "merge.log", options },
            )
        });
        both.inspect_err(|_| cancel(&jobs, observer))?;
        Ok(jobs.clone())
    }

    /// For each shard, and for the merge.
    fn scripts(&self) -> Result<(ShellScript, ShellScript), Fault> {
        let lost = |cause| Fault::new(format!("cannot find this binary or this folder: {cause}"));
        let (grader, here) = (env::current_exe().map_err(lost)?, env::current_dir().map_err(lost)?);
        let start = || {
            // Some sites start jobs with none of the user's environment.
            let of_languages = profiles().flat_map(|profile| profile.variables);
            let kept = ["GRADER_SANDBOX", "PATH"].iter().chain(of_languages).filter_map(|name| {
                let mut setting = OsString::from(format!("{name}="));
                setting.push(env::var_os(name)?);
                Some(setting)
            });
            let script = ShellScript::new().code("export").words(kept);
            script.code("\ncd").words([&here]).code(" || exit\n")
        };
        let text = format!("export {TASK_VARIABLE}=\"$SLURM_ARRAY_TASK_ID/{}\"\nexec", self.shards);
        let chosen = format!("{ASSIGNMENT_VARIABLE}={}", self.workspace.assignment().name);
        let shard = start().code("export").words([chosen]).code("\n");
        let shard = shard.code(&text).words([&grader]).words(env::args_os().skip(1));

        let Self { workspace, grading, folder, .. } = self;
        let flags = [
            ("--merge", grading.joining == Joining::Always),
            ("--afresh", grading.joining == Joining::Replace),
            ("--json", self.slurm.json),
        ];
        let mut out = OsString::from("--out=");
        out.push(workspace.folder.root());
        let merge = start()
            .words([&grader])
            .words(["merge", "--assignment", &workspace.assignment().name])
            .words([Path::new("--config"), &workspace.course.config, Path::new(&out)])
            .words(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag))
            .code(" >")
            .words([folder.join(MERGE_OUTPUT)])
            .code("\nstatus=$?\necho $status >")
            .words([folder.join(MERGE_STATUS)])
            .code("\nexit $status");
        Ok((shard, merge))
    }

    fn wait(&self, jobs: &Jobs) -> Result<()> {
        let (mut pause, mut failed_polls, mut shown) = (FIRST_PAUSE, 0, String::new());
        loop {
            sleep(pause);
            pause = (pause + pause / 10).min(LONGEST_PAUSE);
            let tasks = match jobs.tasks() {
                Ok(tasks) if tasks.is_empty() => return Ok(()),
                Ok(tasks) => tasks,
                Err(_) if failed_polls < MOST_FAILED_POLLS => {
                    failed_polls += 1;
                    continue;
                }
                Err(cause) => {
                    let advice = "The jobs go on; run this command again when they have finished.";
                    return Err(Fault::new(format!("{cause}\n{advice}")).into());
                }
            };
            failed_polls = 0;
            let shards = || tasks.iter().filter(|task| task.job == jobs.ids[0]);
            let reasons = || shards().filter_map(|task| task.waiting_for.as_deref());
            let (done, waiting) = (self.shards as usize - self.missing().len(), reasons().count());
            let why =
                reasons().find(|reason| *reason != "None").map(|reason| format!(" ({reason})"));
            let line = format!(
                "{done} of {} done, {} running, {waiting} waiting{}",
                count(self.shards as usize, "shard"),
                shards().count() - waiting,
                why.unwrap_or_default()
            );
            if line != shown {
                interrupt::checkpoint();
                self.workspace.note(&line);
                shown = line;
            }
        }
    }

    /// Passes on what the merge said.
    fn conclude(&self) -> Result<SlurmEnd> {
        let read = |name: &str| fs::read_to_string(self.folder.join(name)).unwrap_or_default();
        for _ in (0..PAUSES_FOR_FILES).take_while(|_| read(MERGE_STATUS).is_empty()) {
            interrupt::checkpoint();
            sleep(FIRST_PAUSE);
        }
        let said = read(MERGE_OUTPUT);
        let has_fault = match read(MERGE_STATUS).trim() {
            "0" => false,
            "3" if !said.is_empty() => true,
            _ => return Err(self.failure().into()),
        };
        read("merge.log").lines().for_each(|text| self.workspace.note(text));
        Ok(SlurmEnd::Merged { said, has_fault })
    }

    fn failure(&self) -> Fault {
        let missing = self.missing();
        let (what, log) = match missing.first() {
            None => ("the merge".to_owned(), "merge.log".to_owned()),
            Some(first) => {
                let names = missing.iter().map(Share::to_string).join(", ");
                (format!("shard {names}"), format!("shard-{}.log", first.number))
            }
        };
        Fault::new(format!(
            "{what} did not finish; see {}, then run this command again to redo only that",
            self.folder.join(log).display()
        ))
    }
}

fn cancel(jobs: &Jobs, observer: &dyn Observer) {
    let ids = jobs.ids.join(" ");
    match jobs.cancel() {
        Ok(()) if ids.is_empty() => {}
        Ok(()) => observer.note(&format!("cancelled the Slurm jobs {ids}")),
        Err(cause) => observer.warn(&format!("{cause}\nRun `{}` yourself.", jobs.cancel_command())),
    }
}
