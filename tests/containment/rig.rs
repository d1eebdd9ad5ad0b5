//! A course, a tier, and a user to grade it as.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::common::{GRADER, Project, Ran};

const ORDINARY_ID: u32 = 47_110;
/// The user that root's programs run as.
const GUEST_ID: u32 = 65_533;
/// Docker's default capabilities, as a mask.
const CONTAINER_CAPABILITIES: u64 = 0xA804_25FB;

pub const SECRET_VARIABLE: &str = "PLANTED_TOKEN";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum User {
    /// Whoever runs the tests.
    Current,
    Root,
    ContainerRoot,
    /// Has the grader and a Rust toolchain inside the course's folder.
    Ordinary,
}

pub struct Rig {
    pub course: Project,
    /// Stands for the rest of the machine, and holds the grader's TMPDIR.
    pub outside: Project,
    pub tier: &'static str,
    pub user: User,
}

impl Rig {
    pub fn plain() -> Self {
        Self::new("auto", User::Current)
    }

    pub fn new(tier: &'static str, user: User) -> Self {
        assert!(user == User::Current || is_root(), "only root can act as {user:?}");
        let rig = Self { course: Project::empty(), outside: Project::empty(), tier, user };
        fs::create_dir(rig.temporary()).unwrap();
        set_mode(rig.course.root(), 0o755);
        set_mode(rig.outside.root(), 0o755);
        // Without a sandbox, root's guest must be able to reach the scratch by itself.
        set_mode(&rig.temporary(), if tier == "limits-only" { 0o755 } else { 0o700 });
        if user == User::Ordinary {
            link_or_copy(GRADER.as_ref(), &rig.course.path("toolchain/bin/grader"));
            rig.install_rust();
        }
        rig
    }

    /// Puts a Rust toolchain at `toolchain` in the course, where [`Rig::command`] finds it first.
    pub fn install_rust(&self) {
        let sysroot = Ran::of(Command::new("rustc").arg("--print=sysroot")).exits(0).stdout;
        let sysroot = Path::new(sysroot.trim());
        let files = ["bin", "lib"].into_iter().flat_map(|part| WalkDir::new(sysroot.join(part)));
        for file in files.flatten().filter(|entry| entry.path().is_file()) {
            let name = file.path().strip_prefix(sysroot).unwrap();
            link_or_copy(file.path(), &self.course.path("toolchain").join(name));
        }
    }

    pub fn temporary(&self) -> PathBuf {
        self.outside.path("tmp")
    }

    /// Whom programs run as, if that is not the user running the tests.
    pub fn program_id(&self) -> Option<u32> {
        match self.user {
            User::Ordinary => Some(ORDINARY_ID),
            _ => is_root().then_some(GUEST_ID),
        }
    }

    pub fn grader(&self) -> PathBuf {
        match self.user {
            User::Ordinary => self.course.path("toolchain/bin/grader"),
            _ => GRADER.into(),
        }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.as_user(self.grader());
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// `program`, in the course's folder, with the user and environment that the grader gets.
    pub fn as_user(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let (tools, path) = (self.course.path("toolchain/bin"), std::env::var("PATH").unwrap());
        command.current_dir(self.course.root()).stdin(Stdio::null());
        command.env("PATH", format!("{}:{path}", tools.display()));
        // Cargo sets this, and it would lead our copy of `rustc` back to the original.
        command.env_remove("LD_LIBRARY_PATH");
        command.env("TMPDIR", self.temporary()).env("GRADER_SANDBOX", self.tier);
        command.env("GRADER_CACHE_DIR", self.course.path(".cache")).env(SECRET_VARIABLE, "secret");
        if self.user == User::Ordinary {
            self.give_to_ordinary_user();
            command.uid(ORDINARY_ID).gid(ORDINARY_ID).env("HOME", self.course.root());
        }
        let is_contained = self.user == User::ContainerRoot;
        let prepare = move || {
            let dropped =
                (0..64).filter(|bit| is_contained && CONTAINER_CAPABILITIES >> bit & 1 == 0);
            // SAFETY: these calls take only numbers.
            unsafe {
                libc::umask(0o077);
                for capability in dropped {
                    libc::prctl(libc::PR_CAPBSET_DROP, capability as libc::c_ulong);
                }
            }
            Ok(())
        };
        // SAFETY: `prepare` makes system calls and nothing else.
        unsafe { command.pre_exec(prepare) };
        command
    }

    fn give_to_ordinary_user(&self) {
        let entries = [self.course.root(), self.outside.root()].into_iter().flat_map(WalkDir::new);
        // The toolchain's files are hard links to the real ones, which must keep their owner.
        let is_shared =
            |path: &Path| path.starts_with(self.course.path("toolchain")) && !path.is_dir();
        for entry in entries.flatten().filter(|entry| !is_shared(entry.path())) {
            lchown(entry.path(), Some(ORDINARY_ID), Some(ORDINARY_ID)).unwrap();
        }
    }

    /// The running programs that were started from this rig's scratch.
    pub fn programs(&self) -> usize {
        let scratch = self.temporary().canonicalize().unwrap();
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let lines = processes.filter_map(|process| fs::read(process.path().join("cmdline")).ok());
        lines.filter(|line| line.starts_with(scratch.as_os_str().as_encoded_bytes())).count()
    }

    pub fn leftovers(&self) -> usize {
        fs::read_dir(self.temporary()).unwrap().count()
    }

    #[track_caller]
    pub fn assert_tidy(&self) {
        assert_eq!((self.programs(), self.leftovers()), (0, 0), "programs or scratch were left");
    }
}

/// A process of the test's own, killed when dropped.
pub struct Started(pub Child);

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Makes `calls` fail for `command` and all that it starts, as a container or old kernel does.
pub fn refuse(command: &mut Command, calls: &[libc::c_long], errno: i32) {
    let step = |code: u32, k, jf| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut code = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0)];
    for &call in calls {
        code.push(step(libc::BPF_JMP | libc::BPF_JEQ, call as u32, 1));
        code.push(step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | errno as u32, 0));
    }
    code.push(step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0));
    let install = move || {
        let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: `program` describes `code`, which outlives the call.
        match unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &program)
        } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
    // SAFETY: `install` makes system calls and nothing else.
    unsafe { command.pre_exec(install) };
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(100);
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

fn link_or_copy(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    if !to.exists() && fs::hard_link(from, to).is_err() {
        fs::copy(from, to).unwrap();
    }
}
