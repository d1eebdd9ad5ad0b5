//! The options that make every JVM and every compile behave alike on any machine.

use crate::model::Limits;

/// The main thread's stack. The launcher reads `-Xss`; other threads get the later setting.
pub const STACK_MIB: u64 = 64;

/// What a JVM needs beside its heap and its main thread's stack.
pub const OVERHEAD_MIB: u64 = 192;

/// The JVM's own threads, and its launcher.
pub const OWN_THREADS: u64 = 25;

const EVERY_JVM: [&str; 25] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseSerialGC",
    "-XX:ActiveProcessorCount=2",
    "-XX:-UseContainerSupport",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:-CreateCoredumpOnCrash",
    // Or an exception that is thrown often loses its message and trace, once its code is optimised.
    "-XX:-OmitStackTraceInFastThrow",
    // Or an overflow walks the whole stack, which takes enough memory to be judged `memory-limit`.
    "-XX:StackReservedPages=0",
    "-XX:+ShowCodeDetailsInExceptionMessages",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    "-Dstdin.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Dsun.stdout.encoding=UTF-8",
    "-Dsun.stderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Dline.separator=\n",
    "-Djava.awt.headless=true",
    "-Djava.io.tmpdir=.",
];

/// Taking back a lock's bias walks the whole stack, and the JIT may ask for that at any moment. In a
/// deep recursion it takes enough memory to be judged `memory-limit`.
const NO_BIASED_LOCKS: &str = "-XX:-UseBiasedLocking";

/// From this release no lock is biased, and naming the option draws a warning.
const FIRST_WITHOUT_BIAS: u32 = 15;

pub fn every_jvm(release: u32) -> Vec<&'static str> {
    EVERY_JVM.into_iter().chain((release < FIRST_WITHOUT_BIAS).then_some(NO_BIASED_LOCKS)).collect()
}

/// Leaving the JDK's class archive where it was made spares each start from rewriting it. The warm
/// JVM's abort on a stack overflow is a diagnostic option too, and needs the first of these.
pub const HELPER_JVM: [&str; 2] = ["-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"];

/// Undoes the keeping of messages and traces, which costs tens of microseconds a throw.
pub const FAST_THROW: &str = "-XX:+OmitStackTraceInFastThrow";

/// For JVMs that run briefly, or run only the compiler: the optimising JIT would not pay.
pub const QUICK_JIT: &str = "-XX:TieredStopAtLevel=1";

pub const COMPILER_JVM: [&str; 4] = [QUICK_JIT, "-Xms192m", "-Xmx768m", "-Xss16m"];

/// Joining strings inline spares each run the start-up of `invokedynamic`. Local variables are
/// kept so that a `NullPointerException` can name them.
pub const JAVAC: [&str; 10] = [
    "-proc:none",
    "-encoding",
    "UTF-8",
    "-g",
    "-nowarn",
    "-Xlint:none",
    "-Xdiags:compact",
    "-Xprefer:source",
    "-XDstringConcat=inline",
    "-XDsuppressNotes",
];

/// Makes `javac` give each error as a code and its arguments, and quote no source.
pub const ERRORS_AS_CODES: [&str; 2] = ["-XDrawDiagnostics", "-Xdiags:verbose"];

/// What the sandbox must allow a JVM whose program has these limits.
pub fn with_overhead(limits: Limits) -> Limits {
    let memory_mib = limits.memory_mib + STACK_MIB + OVERHEAD_MIB;
    Limits { memory_mib, processes: limits.processes + OWN_THREADS, ..limits }
}

pub fn heap(mib: u64) -> [String; 2] {
    [format!("-Xms{mib}m"), format!("-Xmx{mib}m")]
}

pub fn generous_stacks() -> [String; 2] {
    [format!("-Xss{STACK_MIB}m"), "-XX:ThreadStackSize=16384".to_owned()]
}
