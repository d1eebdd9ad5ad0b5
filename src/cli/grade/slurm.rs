//! `grader grade --slurm`: an array job of the shards that are still needed, then their merge.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::Duration;
use std::{env, fs};

use super::Args;
use crate::cli::context::Context;
use crate::cli::output::{note, warn};
use crate::cli::{Outcome, merge, output};
use crate::cluster;
use crate::cluster::{
    Job, Jobs, MOST_SHARDS, Script, Setup, Shard, Share, shard_files, shards_folder,
};
use crate::error::{Error, Fault, Result};
use crate::exec::interrupt;
use crate::lang::profiles;
use crate::text::count;
use crate::threads::lock;

/// Each task runs the user's own command line, and learns its shard from this variable. So every
/// option of `grade` reaches it, with no list of them to keep up.
const TASK_VARIABLE: &str = "GRADER_SLURM_SHARD";
const STUDENTS_IN_A_SHARD: usize = 25;

const MERGE_OUTPUT: &str = "merge.out";
const MERGE_STATUS: &str = "merge.status";

/// Polling slows down from the first pause to the longest, to spare a shared scheduler.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const MOST_FAILED_POLLS: u32 = 20;
/// How many first pauses a shared file system gets to show what a node wrote.
const PAUSES_FOR_FILES: u32 = 20;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Clusters")]
pub struct ClusterArgs {
    /// Grade only the Kth of N shares of the class, for `grader merge` to join
    #[arg(long, value_name = "K/N", conflicts_with_all = ["slurm", "add"])]
    shard: Option<Share>,
    /// Grade on a Slurm cluster; a second run redoes only the shards that need it
    #[arg(long, conflicts_with = "add")]
    pub slurm: bool,
    /// How many shards to submit [default: one for every 25 students]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SHARDS)))]
    shards: Option<u32>,
    /// Leave the jobs in the queue instead of waiting for them
    #[arg(long, requires = "slurm", conflicts_with = "json")]
    detach: bool,
    /// Options for sbatch
    #[arg(last = true, value_name = "SBATCH OPTIONS", requires = "slurm")]
    sbatch: Vec<OsString>,
    #[arg(long, hide = true, env = TASK_VARIABLE)]
    slurm_task: Option<Share>,
}

impl ClusterArgs {
    /// The one share that this process is to grade, if not the whole class.
    pub fn share(&self) -> Option<Share> {
        self.shard.or(self.slurm_task.filter(|_| self.slurm))
    }

    /// The cores that Slurm gave this shard, which may be few of those that it can see.
    pub fn cores(&self) -> Option<NonZeroUsize> {
        self.share().and_then(|_| env::var("SLURM_CPUS_ON_NODE").ok()?.parse().ok())
    }
}

pub fn run(args: &Args, context: &Context, setup: &Setup, students: usize) -> Result<Outcome> {
    cluster::check_options(&args.cluster.sbatch)?;
    let usual = students.div_ceil(STUDENTS_IN_A_SHARD).clamp(1, MOST_SHARDS as usize) as u32;
    let folder = context.folder.root().join("slurm");
    let run = Run { args, context, folder, shards: args.cluster.shards.unwrap_or(usual) };

    // Under the lock, two commands cannot both find the queue free of each other's jobs.
    let lock = context.lock()?;
    run.refuse_while_queued()?;
    let needed = run.clear_all_but_final(setup)?;
    if needed.is_empty() {
        drop(lock);
        note(format!("all {} shards are already graded", run.shards));
        return merge::merge(context, &[], &args.save);
    }
    let jobs = run.submit(&needed)?;
    drop(lock);
    note(format!(
        "submitted {} of {} as job {}, then their merge; logs are in {}",
        needed.len(),
        count(run.shards as usize, "shard"),
        jobs.ids[0],
        run.folder.display()
    ));
    if args.cluster.detach {
        note("when they have left the queue, run this command again without --detach");
        return Ok(Outcome::Done);
    }
    run.wait(&jobs)?;
    run.conclude()
}

struct Run<'a> {
    args: &'a Args,
    context: &'a Context,
    /// For scripts and logs.
    folder: PathBuf,
    shards: u32,
}

impl Run<'_> {
    fn refuse_while_queued(&self) -> Result<()> {
        match Jobs::last_from(&self.folder)? {
            Some(jobs) if !jobs.tasks()?.is_empty() => Err(Error::input(format!(
                "the jobs of an earlier run are still in the queue; wait for them, or run `scancel {}`",
                jobs.ids.join(" ")
            ))),
            _ => Ok(()),
        }
    }

    /// Gives the shards to grade. From here on, a shard whose file exists is one that is done.
    fn clear_all_but_final(&self, setup: &Setup) -> Result<Vec<Share>> {
        let is_final = |path: &PathBuf| {
            let is_ours = |shard: Shard| shard.share.count == self.shards && shard.is_final(setup);
            !self.args.running.no_cache && Shard::read(path).is_ok_and(is_ours)
        };
        let files = shard_files(&shards_folder(self.context.folder.root()));
        let of_last_merge = [MERGE_OUTPUT, MERGE_STATUS].map(|name| self.folder.join(name));
        let outdated = files.into_iter().filter(|path| !is_final(path));
        for path in outdated.chain(of_last_merge).filter(|path| path.exists()) {
            fs::remove_file(&path).map_err(|cause| Fault::io("remove", &path, cause))?;
        }
        Ok(self.missing())
    }

    /// By listing the folder, since a network drive remembers that a file was not there.
    fn missing(&self) -> Vec<Share> {
        let results = self.context.folder.root();
        let done = shard_files(&shards_folder(results));
        Share::all(self.shards).filter(|share| !done.contains(&share.path(results))).collect()
    }

    fn submit(&self, needed: &[Share]) -> Result<Jobs> {
        let (shards, merge) = self.scripts()?;
        let submitted = Arc::new(Mutex::new(Jobs::default()));
        let to_cancel = Arc::clone(&submitted);
        let mut jobs = lock(&submitted);
        // An interrupt waits for the lock, and so cancels both jobs however early it comes.
        interrupt::on_interrupt(move || cancel(&lock(&to_cancel)));

        let users = &self.args.cluster.sbatch[..];
        let cores = self.args.running.jobs.map(|jobs| format!("--cpus-per-task={jobs}").into());
        let numbers: Vec<String> = needed.iter().map(|share| share.number.to_string()).collect();
        let options =
            [cores.as_slice(), users, &[format!("--array={}", numbers.join(",")).into()]].concat();
        let shards = Job { name: "shard", script: shards, log: "shard-%a.log", options };
        let both = jobs.submit(&self.folder, shards).and_then(|array| {
            // With `afterok`, one failed shard would leave the merge in the queue for ever.
            let options = [users, &[format!("--dependency=afterany:{array}").into()]].concat();
            jobs.submit(
                &self.folder,
                Job { name: "merge", script: merge, log: "merge.log", options },
            )
        });
        both.inspect_err(|_| cancel(&jobs))?;
        Ok(jobs.clone())
    }

    /// For each shard, and for the merge.
    fn scripts(&self) -> Result<(Script, Script), Fault> {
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
            Script::new().code("export").words(kept).code("\ncd").words([&here]).code(" || exit\n")
        };
        let shard = start()
            .code(&format!("export {TASK_VARIABLE}=\"$SLURM_ARRAY_TASK_ID/{}\"\nexec", self.shards))
            .words([&grader])
            .words(env::args_os().skip(1));

        let Self { context, args, folder, .. } = self;
        let save = &args.save;
        let flags = [("--merge", save.merge), ("--afresh", save.afresh), ("--json", save.json)];
        let mut out = OsString::from("--out=");
        out.push(context.folder.root());
        let merge = start()
            .words([&grader])
            .words(["merge", "--assignment", &context.assignment().name])
            .words([Path::new("--config"), &context.course.config, Path::new(&out)])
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
                note(&line);
                shown = line;
            }
        }
    }

    /// Passes on what the merge said.
    fn conclude(&self) -> Result<Outcome> {
        let read = |name: &str| fs::read_to_string(self.folder.join(name)).unwrap_or_default();
        for _ in (0..PAUSES_FOR_FILES).take_while(|_| read(MERGE_STATUS).is_empty()) {
            interrupt::checkpoint();
            sleep(FIRST_PAUSE);
        }
        let said = read(MERGE_OUTPUT);
        let outcome = match read(MERGE_STATUS).trim() {
            "0" => Outcome::Done,
            "3" if !said.is_empty() => Outcome::Withheld,
            _ => return Err(self.failure().into()),
        };
        read("merge.log").lines().for_each(note);
        output::document(|stdout| stdout.write_all(said.as_bytes()))?;
        Ok(outcome)
    }

    fn failure(&self) -> Fault {
        let missing = self.missing();
        let (what, log) = match missing.first() {
            None => ("the merge".to_owned(), "merge.log".to_owned()),
            Some(first) => {
                let names: Vec<String> = missing.iter().map(Share::to_string).collect();
                (format!("shard {}", names.join(", ")), format!("shard-{}.log", first.number))
            }
        };
        Fault::new(format!(
            "{what} did not finish; see {}, then run this command again to redo only that",
            self.folder.join(log).display()
        ))
    }
}

fn cancel(jobs: &Jobs) {
    let ids = jobs.ids.join(" ");
    match jobs.cancel() {
        Ok(()) if ids.is_empty() => {}
        Ok(()) => note(format!("cancelled the Slurm jobs {ids}")),
        Err(cause) => warn(format!("{cause}\nRun `scancel {ids}` yourself.")),
    }
}
