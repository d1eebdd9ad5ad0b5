//! Measures the supervisor's descendants, and the machine, through /proc.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use rustix::process::WaitOptions;

use crate::exec::platform::{Sample, guest, unix};
use crate::paths;
use crate::prelude::*;

pub struct Process {
    pub pid: u32,
    pub threads: Vec<u32>,
}

/// Parents come before their children, so that time handed up by a `wait` is never seen twice.
/// `program` is listed even where the kernel does not list children.
pub fn descendants(program: Option<u32>) -> Vec<Process> {
    let own = std::process::id();
    let mut seen = HashSet::new();
    let mut pids: Vec<u32> = program.into_iter().chain(children(own, own)).collect();
    let mut found = Vec::new();
    while let Some(pid) = pids.pop() {
        if seen.insert(pid) {
            let threads = numbered_entries(&format!("/proc/{pid}/task"));
            pids.extend(threads.iter().flat_map(|&thread| children(pid, thread)));
            found.push(Process { pid, threads });
        }
    }
    found
}

fn children(pid: u32, thread: u32) -> Vec<u32> {
    let list = read(format!("/proc/{pid}/task/{thread}/children"));
    list.split_ascii_whitespace().filter_map(|child| child.parse().ok()).collect()
}

fn numbered_entries(folder: &str) -> Vec<u32> {
    let entries = paths::entries(folder);
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// Calls that we held for the echo's sake. The kernel charges the program for each switch to us
/// and back.
#[derive(Default)]
pub struct HeldCalls(AtomicU32);

impl HeldCalls {
    /// More than it takes on a busy virtual machine.
    const EACH: Duration = Duration::from_micros(10);

    pub fn add(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub fn cost(&self) -> Duration {
        Self::EACH * self.0.load(Ordering::Relaxed)
    }
}

/// Takes samples, and remembers what the kernel forgets when a task ends.
#[derive(Default)]
pub struct Census {
    pub program: u32,
    pub scratch_root: PathBuf,
    /// With the echo, the program waits for our other threads, and that time is not its own.
    pub held_calls: Option<Arc<HeldCalls>>,
    /// Up to this much memory, a page that two processes share may count for both. Telling them
    /// apart walks every page, which would cost a C++ build a twentieth of its time.
    pub may_overcount_to_kib: u64,
    excused: Duration,
    /// Each process's own CPU time. A parent that ignores SIGCHLD never inherits its children's.
    own_ticks: HashMap<u32, u64>,
    waited_ns: HashMap<u32, u64>,
}

impl Census {
    pub fn take(&mut self) -> Sample {
        self.reap_orphans();
        let processes = descendants(Some(self.program));
        let mut sample = Sample::default();
        let (mut live_ticks, mut memories) = (0, Vec::new());
        let mut waited_ns = HashMap::new();
        for process @ Process { pid, threads } in &processes {
            let stat = Stat::read(format!("/proc/{pid}/stat"));
            let own_ticks = self.own_ticks.entry(*pid).or_default();
            *own_ticks = stat.own_ticks().max(*own_ticks);
            live_ticks += stat.own_ticks() + stat.reaped_ticks();
            sample.tasks += threads.len() as u64;
            for &thread in threads {
                let folder = format!("/proc/{pid}/task/{thread}");
                let stat = Stat::read(format!("{folder}/stat"));
                sample.is_runnable |= stat.is_runnable();
                // A parent that `vfork` holds is in the same state, by its own choice.
                sample.awaits_disk |= stat.awaits_disk() && children(*pid, thread).is_empty();
                let waited = word(&read(format!("{folder}/schedstat")), 1);
                let before = self.waited_ns.get(&thread).copied().unwrap_or(0);
                let newly = Duration::from_nanos(waited.saturating_sub(before));
                sample.newly_waited = sample.newly_waited.max(newly);
                waited_ns.insert(thread, waited);
            }
            // The first thread may have exited, and then shows neither memory nor files.
            let Some(thread) = process.threads.last() else { continue };
            let folder = format!("/proc/{pid}/task/{thread}");
            sample.unlinked_bytes += unlinked_bytes(&folder, &self.scratch_root);
            let memory = Memory::read(folder);
            if *pid == self.program {
                sample.stack_kib = memory.stack_kib;
            }
            memories.push(memory);
        }
        self.waited_ns = waited_ns;
        sample.memory_kib = self.total_kib(&memories);
        let time = |ticks: u64| {
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
        };
        sample.cpu =
            (time(live_ticks) + unix::reaped().cpu).max(time(self.own_ticks.values().sum()));
        self.excuse_the_echo(&mut sample);
        sample
    }

    fn total_kib(&self, memories: &[Memory]) -> u64 {
        let files_kib = memories.iter().map(|it| it.files_kib).max().unwrap_or(0);
        let at_most = files_kib + memories.iter().map(|it| it.private_kib).sum::<u64>();
        if memories.len() <= 1 || at_most <= self.may_overcount_to_kib {
            return at_most;
        }
        files_kib + memories.iter().map(Memory::own_part_kib).sum::<u64>()
    }

    fn excuse_the_echo(&mut self, sample: &mut Sample) {
        let Some(mut excused) = self.held_calls.as_deref().map(HeldCalls::cost) else { return };
        sample.cpu = sample.cpu.saturating_sub(excused);
        let own = std::process::id();
        for thread in numbered_entries("/proc/self/task").into_iter().filter(|it| *it != own) {
            sample.is_runnable |= is_at_work(thread);
            let times = read(format!("/proc/self/task/{thread}/schedstat"));
            excused += Duration::from_nanos(word(&times, 0) + word(&times, 1));
        }
        sample.newly_waited += excused.saturating_sub(self.excused);
        self.excused = excused;
    }

    fn reap_orphans(&self) {
        let own = std::process::id();
        let orphans = children(own, own).into_iter().filter(|&pid| pid != self.program);
        for orphan in orphans.filter_map(unix::pid) {
            let _ = rustix::process::waitpid(Some(orphan), WaitOptions::NOHANG);
        }
    }
}

/// The fields of a `stat` file that follow the task's name, which may hold anything.
struct Stat(String);

impl Stat {
    fn read(path: String) -> Self {
        Self(read(path).rsplit_once(") ").map_or("", |(_, fields)| fields).to_owned())
    }

    fn is_runnable(&self) -> bool {
        self.0.starts_with('R')
    }

    fn awaits_disk(&self) -> bool {
        self.0.starts_with('D')
    }

    fn own_ticks(&self) -> u64 {
        word(&self.0, 11) + word(&self.0, 12)
    }

    fn reaped_ticks(&self) -> u64 {
        word(&self.0, 13) + word(&self.0, 14)
    }
}

struct Memory {
    task: String,
    /// Anonymous and shared memory.
    private_kib: u64,
    /// Code and other mapped files, which processes share.
    files_kib: u64,
    stack_kib: u64,
}

impl Memory {
    fn read(task: String) -> Self {
        let status = read(format!("{task}/status"));
        let of = |name| field(&status, name).unwrap_or(0);
        Self {
            task,
            private_kib: of("VmRSS:").saturating_sub(of("RssFile:")),
            files_kib: of("RssFile:"),
            stack_kib: of("VmStk:"),
        }
    }

    /// After a fork, pages are shared: charge each process its part, where we may ask.
    fn own_part_kib(&self) -> u64 {
        let parts = read(format!("{}/smaps_rollup", self.task));
        let part = field(&parts, "Pss_Anon:").zip(field(&parts, "Pss_Shmem:"));
        // It may have ended since it was listed, and then holds nothing.
        let whole = || Self::read(self.task.clone()).private_kib;
        part.map_or_else(whole, |(anonymous, shared)| anonymous + shared)
    }
}

fn unlinked_bytes(task: &str, scratch_root: &Path) -> u64 {
    let open = paths::entries(format!("{task}/fd"));
    let is_scratch = |fd: &PathBuf| fd.read_link().is_ok_and(|file| file.starts_with(scratch_root));
    let files = open.map(|entry| entry.path()).filter(is_scratch).flat_map(fs::metadata);
    files.filter(|file| file.nlink() == 0).unique_by(|file| file.ino()).map(|file| file.len()).sum()
}

/// Whether a thread is neither asleep, stopped nor gone.
pub fn is_at_work(thread: u32) -> bool {
    let stat = Stat::read(format!("/proc/{thread}/task/{thread}/stat"));
    stat.is_runnable() || stat.awaits_disk()
}

pub fn peak_kib(task: u32) -> u64 {
    field(&read(format!("/proc/{task}/status")), "VmHWM:").unwrap_or(0)
}

pub fn tasks_on_machine() -> u64 {
    read("/proc/loadavg").split_once('/').map_or(0, |(_, total)| word(total, 0))
}

/// The processes and threads that already count against a program's `ulimit -u`.
pub fn tasks_of_program_user() -> u64 {
    let own = rustix::process::getuid();
    let user = if own.is_root() { guest::ID } else { own.as_raw() };
    let is_process =
        |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit();
    let folders = paths::entries("/proc").filter(is_process);
    let tasks = folders.filter_map(|entry| entry.path().join("task").metadata().ok());
    // A folder has two links, and one more for each folder in it.
    tasks.filter(|tasks| tasks.uid() == user).map(|tasks| tasks.nlink().saturating_sub(2)).sum()
}

/// What the machine has free, or the least that a control group around us allows.
pub fn available_memory_mib() -> Option<u64> {
    let groups = read("/proc/self/cgroup");
    let limits = groups.lines().filter_map(|line| {
        let (top, file, group) = match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => ("/sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let limit = |group| read(Path::new(top).join(group).join(file)).trim().parse::<u64>().ok();
        Path::new(group).ancestors().filter_map(limit).min()
    });
    let free_mib = field(&read("/proc/meminfo"), "MemAvailable:").map(|kib| kib >> 10);
    limits.map(|bytes| bytes >> 20).chain(free_mib).min()
}

/// How many processes the kernel has killed for want of memory, in any control group.
pub fn memory_kills() -> Option<u64> {
    field(&read("/proc/vmstat"), "oom_kill ")
}

/// Empty if the task has gone. A task's name need not be UTF-8.
fn read(path: impl AsRef<Path>) -> String {
    let mut bytes = Vec::with_capacity(2048);
    let _ = File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

fn word(text: &str, index: usize) -> u64 {
    text.split_ascii_whitespace().nth(index).and_then(|word| word.parse().ok()).unwrap_or(0)
}

fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name)).map(|rest| word(rest, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_ends_during_a_sample_is_charged_nothing() {
        let mut child = std::process::Command::new("sleep").arg("30").spawn().unwrap();
        let memory = Memory::read(format!("/proc/{}", child.id()));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(Memory { private_kib: 5000, ..memory }.own_part_kib(), 0);
    }
}
