//! Runs a program in a JVM of its own: the definition of what it does.

use std::ffi::OsString;

use memchr::memmem;

use super::{Application, JavaToolchain, flags, join_class_path};
use crate::exec::Command;
use crate::lang::toolchain::Invocation;
use crate::prelude::*;

/// How a JVM that never reached the program begins its complaint.
const NEVER_STARTED: [&str; 5] = [
    "Error occurred during initialization of",
    "Error: Could not create the Java Virtual Machine",
    "Error: Could not find or load main class",
    "Error: could not open `",
    "Error: could not find libjava",
];

pub fn run(
    java: &JavaToolchain,
    application: &Application,
    invocation: Invocation<'_>,
) -> Result<Execution, Fault> {
    let limits = invocation.limits;
    let class_path =
        [application.libraries.entries(&java.sandbox)?, application.own.entries(&java.sandbox)?]
            .concat();
    let mut args: Vec<OsString> = flags::EVERY_JVM.map(Into::into).into();
    args.extend(flags::heap(limits.memory_mib).map(Into::into));
    args.extend(flags::generous_stacks().map(Into::into));
    args.extend(["-cp".into(), join_class_path(&class_path)?, (&application.main_class).into()]);
    args.extend(invocation.args.iter().map(Into::into));
    let command = Command {
        program: java.jdk.program("java"),
        args,
        readable: [java.readable(), &class_path].concat(),
        limits: Limits {
            memory_mib: limits.memory_mib + flags::STACK_MIB + flags::OVERHEAD_MIB,
            processes: limits.processes + flags::OWN_THREADS,
            ..limits
        },
        ..Command::default()
    };
    java.count(|counters| counters.fresh_jvms += 1);
    let mut execution = java.sandbox.run(&command, invocation.exchange)?;
    execution.ending = true_ending(&execution)?;
    Ok(execution)
}

/// The JVM reports its own limits by a message and an exit code.
pub fn true_ending(execution: &Execution) -> Result<Ending, Fault> {
    let stderr = &execution.stderr;
    let says = |words: &str| memmem::find(stderr, words.as_bytes()).is_some();
    let out_of = |what: &str| says(&format!("java.lang.OutOfMemoryError: {what}"));
    let never_started = NEVER_STARTED.iter().any(|sign| stderr.starts_with(sign.as_bytes()));
    Ok(match execution.ending {
        Ending::Exited(1) if never_started => {
            let complaint = excerpt(stderr, 4, 200);
            return Err(Fault::new(format!("java could not start the program:\n{complaint}")));
        }
        Ending::Exited(1 | 3) if out_of("unable to create native thread") => Ending::ProcessLimit,
        Ending::Exited(3) if says("Terminating due to java.lang.OutOfMemoryError") => {
            Ending::MemoryLimit
        }
        Ending::Exited(1) if says("java.lang.OutOfMemoryError") => Ending::MemoryLimit,
        Ending::Exited(1) if says("insufficient memory for the Java Runtime") => {
            let fix = "lower --jobs, or lift any `ulimit -v`";
            return Err(Fault::new(format!("the machine refused Java its memory; {fix}")));
        }
        ending => ending,
    })
}
