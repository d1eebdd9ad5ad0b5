//! Runs a program in a JVM of its own: the definition of what it does.

use std::ffi::OsString;

use memchr::memmem;

use super::class_file::ClassFile;
use super::{Application, JavaToolchain, flags, join_class_path};
use crate::exec::{Command, Exchange};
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

const REFUSED_MEMORY: &str = "insufficient memory for the Java Runtime";

/// Where a JVM that dies of its own trouble is told to write its account, and room for that. No
/// data file would have this name.
const CRASH_REPORT: &str = ".grader-jvm-crash.log";
const CRASH_REPORT_BYTES: u64 = 4 << 20;

/// The exceptions that the JVM can throw faster without a message, and their superclasses.
const THROWN_BY_THE_JVM: [&str; 9] = [
    "ArithmeticException",
    "ArrayIndexOutOfBoundsException",
    "ArrayStoreException",
    "ClassCastException",
    "NullPointerException",
    "IndexOutOfBoundsException",
    "RuntimeException",
    "Exception",
    "Throwable",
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
    let usual = flags::every_jvm(java.jdk.release);
    let mut args: Vec<OsString> = usual.iter().map(Into::into).collect();
    args.extend(flags::heap(limits.memory_mib).map(Into::into));
    args.extend(flags::generous_stacks().map(Into::into));
    let agent = echoing_agent(java, application, invocation.exchange);
    args.extend(agent.map(|jar| OsString::from_iter(["-javaagent:".as_ref(), jar.as_os_str()])));
    let exchange =
        Exchange { echo: invocation.exchange.echo && agent.is_none(), ..invocation.exchange };
    args.extend(["-cp".into(), join_class_path(&class_path)?, (&application.main_class).into()]);
    args.extend(invocation.args.iter().map(Into::into));
    let mut command = Command {
        program: java.jdk.program("java"),
        args,
        readable: java.readable().iter().chain(&class_path).chain(agent).cloned().collect(),
        limits: flags::with_overhead(limits),
        ..Command::default()
    };
    let start = |command: &Command| {
        java.count(|counters| counters.fresh_jvms += 1);
        java.sandbox.run(command, exchange)
    };
    // Keeping every message is our choice, so it must not be what runs a program out of time.
    let mut hasty = command.clone();
    hasty.args.insert(usual.len(), flags::FAST_THROW.into());
    let is_over = |run: &Execution| run.ending == Ending::CpuLimit;
    // If that run is out of time too, the other is of no use.
    let goes_first = application.history.ran_out_of_time() && may_throw_often(application);
    let early = goes_first.then(|| start(&hasty)).transpose()?;
    let mut execution = match early {
        Some(early) if is_over(&early) => early,
        early => match start(&command)? {
            slow if is_over(&slow) && may_throw_often(application) => {
                command = hasty;
                early.map_or_else(|| start(&command), Ok)?
            }
            execution => execution,
        },
    };
    if let Some(fault) = claimed_fault(&execution)
        && !claim_is_the_programs(java, &command, exchange)?
    {
        return Err(fault);
    }
    execution.ending = limit_reached(&execution).unwrap_or(execution.ending);
    Ok(execution)
}

/// Where the sandbox cannot echo, `helpers/Console.java` does it for `System.in`. A program that
/// could read past that is left to the sandbox, which says why it cannot be run.
fn echoing_agent<'a>(
    java: &'a JavaToolchain,
    application: &Application,
    exchange: Exchange<'_>,
) -> Option<&'a PathBuf> {
    if !exchange.echo || java.sandbox.can_echo() {
        return None;
    }
    let reads_descriptor = |class: ClassFile<'_>| {
        class.references().any(|used| (used.class, used.name) == ("java/io/FileDescriptor", "in"))
    };
    let classes = [application.libraries.unpacked(), application.own.unpacked()];
    let mut classes = classes.into_iter().flatten().flat_map(BTreeMap::values);
    let could_read_past = classes.any(|it| ClassFile::parse(it).is_some_and(reads_descriptor));
    java.helpers_jar().filter(|_| !could_read_past)
}

fn may_throw_often(application: &Application) -> bool {
    let classes = application.own.unpacked().into_iter().flat_map(BTreeMap::values);
    classes.filter_map(|bytes| ClassFile::parse(bytes)).any(|class| {
        let mut caught = class.caught().filter_map(|name| name.strip_prefix("java/lang/"));
        caught.any(|name| THROWN_BY_THE_JVM.contains(&name))
    })
}

/// It says nothing that would change its ending in a fresh JVM.
pub fn is_as_it_seems(execution: &Execution) -> bool {
    claimed_fault(execution).is_none() && limit_reached(execution).is_none()
}

/// The JVM's own failures share an exit code and a stream with the program's.
fn claimed_fault(execution: &Execution) -> Option<Fault> {
    let Execution { ending, stdout, stderr, .. } = execution;
    if *ending != Ending::Exited(1) {
        None
    } else if NEVER_STARTED.iter().any(|sign| stderr.starts_with(sign.as_bytes())) {
        Some(Fault::new(format!("java could not start the program:\n{}", excerpt(stderr, 4, 200))))
    } else {
        let fix = "lower --jobs, or lift any `ulimit -v`";
        (says(stderr, REFUSED_MEMORY) || says(stdout, REFUSED_MEMORY))
            .then(|| Fault::new(format!("the machine refused Java its memory; {fix}")))
    }
}

/// So it is if the same JVM starts well when it runs none of the program, and with the program
/// says the same again but writes no account of a crash.
fn claim_is_the_programs(
    java: &JavaToolchain,
    command: &Command,
    exchange: Exchange<'_>,
) -> Result<bool, Fault> {
    let run_with = |option: String| {
        let mut command = command.clone();
        command.args.insert(0, option.into());
        command.limits.output_bytes = command.limits.output_bytes.max(CRASH_REPORT_BYTES);
        java.count(|counters| counters.fresh_jvms += 1);
        java.sandbox.run(&command, Exchange { collect: &[CRASH_REPORT], ..exchange })
    };
    if run_with("--dry-run".to_owned())?.ending != Ending::Exited(0) {
        return Ok(false);
    }
    let again = run_with(format!("-XX:ErrorFile={CRASH_REPORT}"))?;
    Ok(claimed_fault(&again).is_some() && again.files.is_empty())
}

/// The JVM reports its own limits by a message and an exit code. A program that copies both only
/// renames its failure.
pub fn limit_reached(execution: &Execution) -> Option<Ending> {
    let threw = |message: &str| {
        ["\" ", "\nCaused by: ", "Terminating due to "].iter().any(|lead| {
            says(&execution.stderr, &format!("{lead}java.lang.OutOfMemoryError{message}"))
        })
    };
    match execution.ending {
        Ending::Exited(1 | 3) if threw(": unable to create native thread") => {
            Some(Ending::ProcessLimit)
        }
        Ending::Exited(1 | 3) if threw("") => Some(Ending::MemoryLimit),
        _ => None,
    }
}

fn says(stream: &[u8], words: &str) -> bool {
    memmem::find(stream, words.as_bytes()).is_some()
}
