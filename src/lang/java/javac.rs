//! Compiles with a `javac` process of its own: the definition of what compiles.

use std::ffi::OsString;

use super::{JavaToolchain, flags, join_class_path};
use crate::exec::{Command, Exchange};
use crate::lang::{compiling, disk};
use crate::prelude::*;

/// The folder that messages show the sources in. It also keeps a file's name from being read
/// as an option.
pub const SOURCES: &str = "sources";

/// The classes; or the compiler's message, or the limit reached.
pub type Compilation = Result<FileSet, String>;

/// `roots` are compiled, with those of the other `sources` that they need.
pub fn compile(
    java: &JavaToolchain,
    sources: &FileSet,
    roots: &[RelPath],
    class_path: &[PathBuf],
) -> Result<Compilation, Fault> {
    let site = java.sandbox.scratch()?;
    let classes = site.path().join("classes");
    disk::write_all(&site.path().join(SOURCES), sources)?;
    disk::make_folder(&classes)?;

    let jvm = flags::EVERY_JVM.into_iter().chain(flags::COMPILER_JVM);
    let mut args: Vec<OsString> = jvm.map(|flag| format!("-J{flag}").into()).collect();
    args.extend(flags::JAVAC.map(Into::into));
    args.extend(["-d", "classes", "-sourcepath", SOURCES, "-classpath"].map(Into::into));
    args.push(join_class_path(class_path.iter().chain([&classes]))?);
    args.extend(roots.iter().map(|root| format!("{SOURCES}/{root}").into()));
    let command = Command {
        program: java.jdk.program("javac"),
        args,
        readable: [java.readable(), class_path].concat(),
        writable: vec![site.path().to_owned()],
        folder: Some(site.path().to_owned()),
        limits: compiling::LIMITS,
        is_compiler: true,
        ..Command::default()
    };
    java.count(|counters| counters.plain_compiles += 1);
    let execution = java.sandbox.run(&command, Exchange::default())?;

    let message = String::from_utf8_lossy(&execution.stderr).into_owned();
    Ok(match compiling::exit_code("javac", execution.ending)? {
        Ok(0) => Ok(disk::read_all(&classes)?),
        Ok(1) if is_about_the_program(&message) => Err(message),
        Ok(3) if message.contains("java.lang.OutOfMemoryError") => Err(compiling::out_of_memory()),
        Ok(3) if message.contains("java.lang.StackOverflowError") => {
            Err("compiling was stopped: the code is nested too deeply".to_owned())
        }
        Ok(_) => return Err(compiling::broke("javac", &message)),
        Err(limit) => Err(limit),
    })
}

/// Exit code 1 also stands for a JVM that could not start, and for a full disk.
fn is_about_the_program(message: &str) -> bool {
    message.contains("error: ") && !message.contains("No space left on device")
}
