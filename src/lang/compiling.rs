//! The limits that every compiler runs under, and what reaching one means.

use crate::prelude::*;

pub const LIMITS: Limits = Limits {
    cpu_ms: 30_000,
    wall_ms: None,
    memory_mib: 1536,
    output_bytes: 4 << 20,
    processes: 256,
    disk_mib: 512,
};

/// The compiler's exit code, or the message for a compile that reached a limit.
pub fn exit_code(compiler: &str, ending: Ending) -> Result<Result<i32, String>, Fault> {
    let limit = match ending {
        Ending::Exited(code) => return Ok(Ok(code)),
        Ending::CpuLimit => format!("time limit of {} CPU seconds", LIMITS.cpu_ms / 1000),
        Ending::WallLimit | Ending::Asleep | Ending::OwnTimeout => {
            "time limit, waiting without doing any work".to_owned()
        }
        Ending::MemoryLimit => return Ok(Err(out_of_memory())),
        Ending::OutputLimit => format!("limit of {} MiB of messages", LIMITS.output_bytes >> 20),
        Ending::ProcessLimit => format!("limit of {} processes", LIMITS.processes),
        Ending::DiskLimit => format!("disk limit of {} MiB", LIMITS.disk_mib),
        Ending::Signalled(signal) => {
            return Err(Fault::new(format!("{compiler} was killed by signal {signal}")));
        }
        Ending::Starved => {
            return Err(Fault::new(format!(
                "the machine was too busy to run {compiler}; grade again when it is quieter"
            )));
        }
    };
    Ok(Err(format!("compiling was stopped at the {limit}")))
}

pub fn out_of_memory() -> String {
    "compiling was stopped at the compiler's memory limit".to_owned()
}

/// The compiler failed for a reason other than the program's mistakes.
pub fn broke(compiler: &str, message: &str) -> Fault {
    let start = excerpt(message.trim().as_bytes(), 8, 200);
    Fault::new(format!("{compiler} itself failed; `grader doctor` may say why:\n{start}"))
}
