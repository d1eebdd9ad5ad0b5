//! Compiles with a `javac` process of its own: the definition of what compiles.

use std::ffi::OsString;

use super::diagnostics::{self, JavacError};
use super::{JavaToolchain, flags, join_class_path};
use crate::exec::{Command, Exchange};
use crate::lang::{compiling, disk};
use crate::prelude::*;

/// The folder that messages show the sources in. It also keeps a file's name from being read
/// as an option.
pub const SOURCES: &str = "sources";

pub type Compilation = Result<FileSet, Rejection>;

#[derive(Clone)]
pub struct Rejection {
    /// For people: the compiler's message, or the limit reached. It quotes the student's text.
    pub message: String,
    pub errors: Vec<JavacError>,
}

impl Rejection {
    /// `codes` is from the same compile with [`flags::ERRORS_AS_CODES`]. `None` if the program is
    /// not what failed.
    pub fn with_codes(message: String, codes: &str) -> Option<Self> {
        let errors = diagnostics::read(codes);
        let is_about_the_program =
            !errors.is_empty() && !errors.iter().any(|error| error.diagnostic.is_full_disk());
        is_about_the_program.then_some(Self { message, errors })
    }

    fn at_a_limit(message: String) -> Self {
        Self { message, errors: Vec::new() }
    }
}

/// `roots` are compiled, with those of the other `sources` that they need.
pub fn compile(
    java: &JavaToolchain,
    options: &[&str],
    sources: &FileSet,
    roots: &[RelPath],
    class_path: &[PathBuf],
) -> Result<Compilation, Fault> {
    let site = java.sandbox.scratch()?;
    let classes = site.path().join("classes");
    disk::write_all(&site.path().join(SOURCES), sources)?;
    disk::make_folder(&classes)?;

    let jvm = flags::every_jvm(java.jdk.release).into_iter().chain(flags::COMPILER_JVM);
    let mut args: Vec<OsString> = jvm.map(|flag| format!("-J{flag}").into()).collect();
    args.extend(flags::JAVAC.iter().chain(options).map(Into::into));
    args.extend(["-d", "classes", "-sourcepath", SOURCES, "-classpath"].map(Into::into));
    args.push(join_class_path(class_path.iter().chain([&classes]))?);
    args.extend(roots.iter().map(|root| format!("{SOURCES}/{root}").into()));
    let mut command = Command {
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
    let limit = match compiling::exit_code("javac", execution.ending)? {
        Ok(0) => return Ok(Ok(disk::read_all(&classes)?)),
        // Exit code 1 also stands for a JVM that could not start, and for a full disk.
        Ok(1) => {
            command.args.extend(flags::ERRORS_AS_CODES.map(Into::into));
            let codes = java.sandbox.run(&command, Exchange::default())?.stderr;
            let broke = compiling::broke("javac", &message);
            return Rejection::with_codes(message, &String::from_utf8_lossy(&codes))
                .map(Err)
                .ok_or(broke);
        }
        // The message quotes the program only beside an error of its own.
        Ok(3) if message.contains("java.lang.OutOfMemoryError") => compiling::out_of_memory(),
        Ok(3) if message.contains("java.lang.StackOverflowError") => {
            "compiling was stopped: the code is nested too deeply".to_owned()
        }
        Ok(_) => return Err(compiling::broke("javac", &message)),
        Err(limit) => limit,
    };
    Ok(Err(Rejection::at_a_limit(limit)))
}
