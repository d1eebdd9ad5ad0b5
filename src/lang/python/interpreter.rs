//! Finds the interpreter, and pins all that could move a mark.

use std::ffi::OsString;

use super::profile::INTERPRETER;
use crate::exec::Command;
use crate::lang::locate;
use crate::lang::toolchain::ToolchainId;
use crate::paths;
use crate::prelude::*;

const PROBE: &str = include_str!("helpers/probe.py");

/// Of Python 3.
const OLDEST_MINOR: u32 = 8;

const PINS: [(&str, &str); 12] = [
    ("PYTHONUTF8", "1"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONNOUSERSITE", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // The sandbox has no list of users for `getpass` to look in.
    ("LOGNAME", "student"),
    // Libraries for numbers would start a thread for each core, and add in another order.
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("MKL_NUM_THREADS", "1"),
    ("NUMEXPR_NUM_THREADS", "1"),
    ("VECLIB_MAXIMUM_THREADS", "1"),
    ("MPLBACKEND", "Agg"),
    ("PYGAME_HIDE_SUPPORT_PROMPT", "1"),
];

/// `mimetypes`, which many packages start, stops if this is there and it may not read it.
const MEDIA_TYPES: &str = "/etc/mime.types";

/// Where an environment's folder has its interpreter.
const IN_ENVIRONMENT: [&str; 4] = ["bin/python3", "bin/python", "Scripts/python.exe", "python.exe"];

/// What `helpers/probe.py` prints.
#[derive(Deserialize)]
struct PythonFacts {
    executable: PathBuf,
    version: [u32; 3],
    prefixes: [PathBuf; 4],
    path: Vec<PathBuf>,
    sites: Vec<PathBuf>,
    customisation: Option<PathBuf>,
}

pub struct PythonInterpreter {
    /// Beyond any shim, but not beyond the link that makes it a virtual environment's.
    pub executable: PathBuf,
    /// 12, for Python 3.12.
    pub minor: u32,
    /// Where its packages are installed.
    pub sites: Vec<PathBuf>,
    /// Its standard library and packages, as far as a program may read them.
    pub path: Vec<PathBuf>,
    pub id: ToolchainId,
    /// It is a virtual or conda environment's, so its packages are the ones that somebody chose.
    pub is_an_environment: bool,
    readable: Vec<PathBuf>,
    search_path: OsString,
}

impl PythonInterpreter {
    pub fn find(settings: &LanguageSettings) -> Result<Self, Fault> {
        let advice = format!("`{INTERPRETER}` in [languages.python]");
        let Some(written) = settings.text(INTERPRETER) else {
            let mut first_refusal = None;
            for program in ["python3", "python"].into_iter().flat_map(locate::on_path) {
                match probe(&program) {
                    Ok(facts) => return Self::new(facts, settings),
                    Err(why) => drop(first_refusal.get_or_insert(why)),
                }
            }
            let why = first_refusal.unwrap_or("there is no `python3` on the PATH".into());
            return Err(Fault(format!(
                "{why}; install Python 3.{OLDEST_MINOR} or later, or set {advice}"
            )));
        };
        let facts = named(written, settings).and_then(|program| probe(&program));
        Self::new(
            facts.map_err(|why| Fault(format!("{why}; install it, or correct {advice}")))?,
            settings,
        )
    }

    fn new(facts: PythonFacts, settings: &LanguageSettings) -> Result<Self, Fault> {
        let PythonFacts { executable, version, prefixes, mut path, sites, customisation } = facts;
        let home = std::env::home_dir().map(paths::real).unwrap_or_default();
        let private = [paths::real(&settings.course), home.join(".local"), std::env::temp_dir()];
        let is_private = |place: &Path| private.iter().any(|it| it.starts_with(paths::real(place)));
        // A `.pth` file may add any folder, such as the course's own.
        path.retain(|it| {
            prefixes.iter().any(|prefix| {
                it.starts_with(prefix.join("lib"))
                    || it.starts_with(prefix.join("Lib"))
                    || it.starts_with(prefix.join("lib64"))
            }) || sites.contains(it)
        });
        let mut readable = vec![executable.clone(), MEDIA_TYPES.into()];
        for prefix in prefixes.iter().unique() {
            match is_private(prefix) {
                true => readable.extend([prefix.join("pyvenv.cfg"), prefix.join("lib64")]),
                false => readable.push(prefix.clone()),
            }
        }
        readable.extend(path.iter().cloned());
        // Debian keeps it in /etc.
        readable
            .extend(customisation.filter(|it| path.iter().any(|folder| it.starts_with(folder))));
        readable.retain(|it| it.exists() && !is_private(it));

        let hash = locate::stamp(Digest::builder("python").value(&(version, PINS)), &executable);
        let digest = sites.iter().fold(hash, |hash, site| stamp_packages(hash, site)).finish();
        let id = ToolchainId { version: format!("Python {}", version.iter().join(".")), digest };
        let search_path = locate::search_path(executable.parent().into_iter())?;
        let is_an_environment =
            ["pyvenv.cfg", "conda-meta"].iter().any(|it| prefixes[0].join(it).exists());
        Ok(Self {
            executable,
            minor: version[1],
            sites,
            path,
            id,
            is_an_environment,
            readable,
            search_path,
        })
    }

    /// The interpreter with its pinned settings, and no arguments yet.
    pub fn command(&self) -> Command {
        let pins = PINS.iter().map(|(name, value)| (name.to_string(), value.into()));
        Command {
            program: self.executable.clone(),
            env: pins.chain([("PATH".to_owned(), self.search_path.clone())]).collect(),
            readable: self.readable.clone(),
            ..Command::default()
        }
    }
}

fn named(written: &str, settings: &LanguageSettings) -> Result<PathBuf, String> {
    let in_course = || Some(locate::course_path(written, settings)).filter(|it| it.is_dir());
    let found = locate::named_program(written, settings).or_else(in_course);
    let place = if locate::is_a_path(written) { "" } else { " on the PATH" };
    let found = found.ok_or_else(|| format!("there is no `{written}`{place}"))?;
    if !found.is_dir() {
        return Ok(found);
    }
    let program = IN_ENVIRONMENT.iter().map(|it| found.join(it)).find(|it| it.is_file());
    program.ok_or_else(|| format!("the folder `{written}` is no environment with a Python in it"))
}

fn probe(program: &Path) -> Result<PythonFacts, String> {
    let name = program.display();
    let ask = |args: &[&str]| locate::ask(program, args);
    let facts = ask(&["-I", "-B", "-c", PROBE]).and_then(|answer| {
        let last = answer.stdout.lines().last().unwrap_or_default();
        serde_json::from_str::<PythonFacts>(last).map_err(|_| "it is not Python".to_owned())
    });
    let too_old = |version: &str| {
        format!("{name} is {version}, and the oldest that works is 3.{OLDEST_MINOR}")
    };
    match facts {
        Ok(facts) if facts.version[1] >= OLDEST_MINOR => Ok(facts),
        Ok(facts) => Err(too_old(&format!("Python {}", facts.version.iter().join(".")))),
        Err(why) => Err(match ask(&["-V"]) {
            Ok(said) if said.stderr.starts_with("Python 2") => too_old(said.stderr.trim()),
            _ => format!("{name} does not run: {why}"),
        }),
    }
}

/// Installing, upgrading or removing a package changes what lies near the top.
fn stamp_packages(hash: DigestBuilder, site: &Path) -> DigestBuilder {
    let walk = walkdir::WalkDir::new(site).max_depth(2).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|it| it.file_name() != "__pycache__").flatten();
    let files = entries.filter(|it| !it.file_type().is_dir());
    files.fold(hash, |hash, file| locate::stamp(hash, file.path()))
}
