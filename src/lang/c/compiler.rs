//! An installed GCC or Clang, and running it and its tools in the sandbox.

use std::ffi::OsString;

use super::keys::COMPILER;
use super::options::BuildOptions;
use super::profile::Dialect;
use crate::exec::{Command, Exchange, Sandbox};
use crate::lang::file_names::without_folder;
use crate::lang::{compiling, locate};
use crate::prelude::*;

pub struct CCompiler {
    pub sandbox: Arc<Sandbox>,
    pub path: PathBuf,
    /// Its twin, which links without C++'s library.
    pub for_c: Option<PathBuf>,
    pub name: String,
    pub version: String,
    pub is_clang: bool,
    /// What it, and the programs that it makes, must read beside the system's files.
    pub readable: Vec<PathBuf>,
    /// Where those programs find shared libraries that are not the system's.
    pub library_folders: Vec<PathBuf>,
    pub search_path: OsString,
    pub digest: Digest,
}

/// How a tool ended.
pub struct ToolRun {
    /// Its exit status, or the message for a limit that it reached.
    pub status: Result<i32, String>,
    pub stdout: String,
    pub stderr: String,
}

impl ToolRun {
    pub fn succeeded(&self) -> bool {
        self.status == Ok(0)
    }

    /// For work in which no student has a part.
    pub fn or_fault(self, what: &str) -> Result<Self, Fault> {
        match &self.status {
            Ok(0) => Ok(self),
            Ok(_) => {
                Err(Fault(format!("{what}:\n{}", excerpt(self.stderr.trim().as_bytes(), 8, 200))))
            }
            Err(limit) => Err(Fault(format!("{what}: {limit}"))),
        }
    }
}

pub fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

pub fn path_word(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The name of the same compiler's driver for `dialect`: `g++-13` for `gcc-13`.
pub fn driver_name(name: &str, dialect: Dialect) -> String {
    let twins = [("clang", "clang++"), ("gcc", "g++"), ("cc", "c++")];
    let renamed = twins.iter().find_map(|&(in_c, in_cpp)| {
        let (before, after) = name.rsplit_once(in_cpp).or_else(|| name.rsplit_once(in_c))?;
        Some(format!("{before}{}{after}", dialect.pick(in_c, in_cpp)))
    });
    renamed.unwrap_or_else(|| name.to_owned())
}

pub fn twin(path: &Path, dialect: Dialect) -> Option<PathBuf> {
    let name = driver_name(path.file_name()?.to_str()?, dialect);
    Some(path.with_file_name(name)).filter(|it| it.is_file())
}

fn find_driver(dialect: Dialect, settings: &LanguageSettings) -> Result<PathBuf, Fault> {
    let id = dialect.profile().id;
    let Some(written) = settings.text(COMPILER) else {
        let names = ["gcc", "clang"].map(|name| driver_name(name, dialect));
        let found = names.iter().find_map(|name| locate::on_path(name).into_iter().next());
        let [gcc, clang] = names;
        return found.ok_or_else(|| {
            Fault(format!(
                "there is no `{gcc}` or `{clang}` on the PATH; install one, or set `{COMPILER}` in \
                 [languages.{id}]"
            ))
        });
    };
    let named = locate::named_program(written, settings).filter(|it| it.is_file());
    named.and_then(|it| twin(&it, dialect)).ok_or_else(|| {
        let name =
            if locate::is_a_path(written) { written.into() } else { driver_name(written, dialect) };
        Fault(format!(
            "there is no `{name}`; install it, or correct `{COMPILER}` in [languages.{id}]"
        ))
    })
}

impl CCompiler {
    pub fn find(
        sandbox: Arc<Sandbox>,
        options: &BuildOptions,
        settings: &LanguageSettings,
    ) -> Result<Self, Fault> {
        let path = find_driver(options.dialect, settings)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let answer = locate::ask(&path, &["--version"])
            .map_err(|cause| Fault(format!("{} does not work: {cause}", path.display())))?;
        let banner = answer.stdout.lines().next().unwrap_or_default();
        let is_a_version = |word: &&str| word.contains('.') && word.split('.').all(is_number);
        let number = banner.split([' ', '-']).find(is_a_version).unwrap_or("of an unknown version");
        let readable = [locate::needed_by(&path, settings), options.places("")].concat();
        let search_path = locate::search_path(path.parent().into_iter())?;
        // Installing or removing a library changes the folders that hold it.
        let system = ["/usr/include", "/usr/local/include", "/usr/local/lib", "/etc/ld.so.cache"];
        let hash = Digest::builder("c").field(banner).value(&compiling::LIMITS);
        let hash = system.iter().fold(hash, |hash, it| locate::stamp(hash, it.as_ref()));
        let own_libraries = locate::installation_of(&path).filter(|it| !it.ends_with("usr"));
        let own_libraries = own_libraries.iter().flat_map(|it| [it.join("lib64"), it.join("lib")]);
        Ok(Self {
            sandbox,
            for_c: twin(&path, Dialect::C),
            version: format!("{name} {number}"),
            is_clang: banner.contains("clang"),
            library_folders: options.places("-L").into_iter().chain(own_libraries).collect(),
            digest: readable.iter().fold(hash, |hash, it| locate::stamp_all(hash, it)).finish(),
            path,
            name,
            // The sandbox shows these anyway, and each name slows the start of a program.
            readable: readable.into_iter().filter(|it| !it.starts_with("/usr")).collect(),
            search_path,
        })
    }

    /// Where the sandbox finds a tool such as `ar`.
    pub fn tool(&self, name: &str) -> Option<PathBuf> {
        let folders = std::env::split_paths(&self.search_path);
        folders.map(|folder| locate::program_in(&folder, name)).find(|it| it.is_file())
    }

    pub fn needed_tool(&self, name: &str) -> Result<PathBuf, Fault> {
        let missing =
            || Fault(format!("there is no `{name}` beside {}; install it", self.path.display()));
        self.tool(name).ok_or_else(missing)
    }

    /// In `folder`, which it may write.
    pub fn command(
        &self,
        tool: &Path,
        args: &[String],
        folder: &Path,
        readable: &[PathBuf],
    ) -> Command {
        Command {
            program: tool.to_owned(),
            args: args.iter().map(Into::into).collect(),
            // `__DATE__` and `__TIME__` are then the same in every build.
            env: vec![
                ("PATH".into(), self.search_path.clone()),
                ("SOURCE_DATE_EPOCH".into(), "0".into()),
            ],
            readable: [&self.readable, readable].concat(),
            writable: vec![folder.to_owned()],
            folder: Some(folder.to_owned()),
            limits: compiling::LIMITS,
            is_compiler: true,
            ..Command::default()
        }
    }

    pub fn run(
        &self,
        tool: &Path,
        args: &[String],
        folder: &Path,
        readable: &[PathBuf],
    ) -> Result<ToolRun, Fault> {
        self.run_command(&self.command(tool, args, folder, readable))
    }

    pub fn run_command(&self, command: &Command) -> Result<ToolRun, Fault> {
        self.outcome(command, &self.sandbox.run(command, Exchange::default())?)
    }

    pub fn outcome(&self, command: &Command, execution: &Execution) -> Result<ToolRun, Fault> {
        let folders =
            command.writable.iter().chain(command.readable.iter().skip(self.readable.len()));
        let text = |bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes).into_owned();
            folders.clone().fold(text, |text, folder| without_folder(&text, folder))
        };
        let name = command.program.file_name().unwrap_or_default().to_string_lossy();
        let status = compiling::exit_code(&name, execution.ending)?;
        Ok(ToolRun { status, stdout: text(&execution.stdout), stderr: text(&execution.stderr) })
    }
}
