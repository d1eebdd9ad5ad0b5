//! Windows: a job object, which accounts for its processes and kills them when it closes.

use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use super::{Sample, Totals};
use crate::exec::protocol::Plan;
use crate::exec::ulimit::Ulimit;
use crate::prelude::*;

pub const HOME_VARIABLES: &[&str] = &["HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"];

/// Programs need these to load, and compilers to find the linker.
pub fn environment() -> Vec<(OsString, OsString)> {
    ["SystemRoot", "SystemDrive", "PATH", "ProgramData", "ProgramFiles", "ProgramFiles(x86)", "LIB"]
        .into_iter()
        .filter_map(|name| Some((name.into(), std::env::var_os(name)?)))
        .collect()
}

/// In a group of its own, a supervisor does not get the console's Ctrl-C.
pub fn own_binary() -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    Ok(command)
}

pub fn input_file(bytes: &[u8], scratch: &Path) -> io::Result<File> {
    super::filled(tempfile::tempfile_in(scratch)?, bytes)
}

pub fn enter(plan: &Plan) -> Result<(), Fault> {
    super::require_limits_only(plan)
}

#[derive(Default)]
pub struct Tree {
    job: Option<OwnedHandle>,
    last_cpu: Duration,
}

impl Tree {
    pub fn confine(&mut self, _plan: &Plan, _command: &mut Command) -> Result<(), Fault> {
        let job =
            new_job().map_err(|cause| Fault(format!("cannot create a job object: {cause}")))?;
        self.job = Some(job);
        Ok(())
    }

    pub fn follow(&mut self, child: &Child, _stop: impl Fn(Ending)) -> io::Result<()> {
        // SAFETY: both handles are open. It fails if the program has already ended, which is fine.
        unsafe { AssignProcessToJobObject(self.handle(), child.as_raw_handle()) };
        Ok(())
    }

    pub fn sample(&mut self) -> Sample {
        let account: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            self.query(JobObjectBasicAccountingInformation);
        let limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION =
            self.query(JobObjectExtendedLimitInformation);
        let cpu =
            Duration::from_nanos(100 * (account.TotalUserTime + account.TotalKernelTime) as u64);
        Sample {
            cpu,
            is_runnable: cpu > std::mem::replace(&mut self.last_cpu, cpu),
            memory_kib: limits.PeakJobMemoryUsed as u64 >> 10,
            tasks: account.ActiveProcesses.into(),
            ..Sample::default()
        }
    }

    pub fn end(&mut self, child: &mut Child) -> io::Result<(ExitStatus, Totals)> {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.handle(), 1) };
        let _ = child.kill();
        let status = child.wait()?;
        let Sample { cpu, memory_kib, .. } = self.sample();
        Ok((status, Totals { cpu, peak_kib: memory_kib, ..Totals::default() }))
    }

    fn handle(&self) -> *mut std::ffi::c_void {
        self.job.as_ref().map_or(null_mut(), AsRawHandle::as_raw_handle)
    }

    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let mut facts = T::default();
        let (buffer, size) = ((&raw mut facts).cast(), size_of::<T>() as u32);
        // SAFETY: the call writes only within `facts`, which holds nothing but numbers.
        unsafe { QueryInformationJobObject(self.handle(), class, buffer, size, null_mut()) };
        facts
    }
}

fn new_job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (buffer, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
    // SAFETY: the new handle is checked and then owned once; `buffer` outlives the call.
    unsafe {
        let handle = CreateJobObjectW(null(), null());
        if handle.is_null() {
            return Err(io::Error::last_os_error());
        }
        let job = OwnedHandle::from_raw_handle(handle);
        match SetInformationJobObject(handle, JobObjectExtendedLimitInformation, buffer, size) {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(job),
        }
    }
}

/// There are no groups to signal: the supervisor ends the job at its next sample.
pub fn kill_group(_leader: u32) {}

pub fn ending(status: ExitStatus) -> Ending {
    Ending::Exited(status.code().unwrap_or(-1))
}

pub fn available_memory_mib() -> Option<u64> {
    let size = size_of::<MEMORYSTATUSEX>() as u32;
    let mut memory = MEMORYSTATUSEX { dwLength: size, ..Default::default() };
    // SAFETY: the call writes only within `memory`.
    (unsafe { GlobalMemoryStatusEx(&mut memory) } != 0).then_some(memory.ullAvailPhys >> 20)
}

pub fn free_bytes(folder: &Path) -> Option<u64> {
    let name: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
    let mut free = 0;
    // SAFETY: `name` ends with a zero, and the call writes only to `free`.
    let answered = unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut free, null_mut(), null_mut()) };
    (answered != 0).then_some(free)
}

/// Not `canonicalize`, whose `\\?\` paths some runtimes cannot use.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path)
}

// Each user has a temporary folder of their own, and folders have no modes.

pub fn make_private(_folder: &Path) -> io::Result<bool> {
    Ok(false)
}

pub fn out_of_guests_reach(_plan: &Plan) -> Option<&Path> {
    None
}

pub fn is_root() -> bool {
    false
}

pub fn hard_limit(_limit: Ulimit) -> Option<u64> {
    None
}

pub fn lift_soft_limits() {}

pub fn is_ours(_metadata: &Metadata) -> bool {
    true
}

pub fn open_up(_folder: &Path) {}

pub fn is_drop_box(_folder: &Path) -> bool {
    false
}

pub fn open_unfollowed(path: &Path) -> io::Result<File> {
    File::open(path)
}
