//! Reads tracebacks, and gives their files the names that the student knows.

use std::path::MAIN_SEPARATOR_STR as SEPARATOR;

use memchr::memmem;

use super::interpreter::PythonInterpreter;
use crate::exec::Sandbox;
use crate::lang::code::trace_from;
use crate::lang::file_names::FileNames;
use crate::prelude::*;

const HEADING: &str = "Traceback (most recent call last):";
const FRAME: &str = "  File \"";

/// Stands for the folders of the standard library and of installed packages.
const INSTALLATION: &str = "<python>";

/// An error that ended a program, or that it printed.
pub struct PythonTraceback {
    /// Each file and line, the innermost last.
    pub frames: Vec<(String, usize)>,
    /// Such as `ValueError`, without its module.
    pub kind: String,
    /// Its first line.
    pub message: String,
}

impl PythonTraceback {
    pub fn last_in(stderr: &[u8]) -> Option<Self> {
        const LONGEST: usize = 32 << 10;
        let start = memmem::rfind(stderr, HEADING.as_bytes())?;
        // Of a long one, the end says the most.
        let text = trace_from(stderr, start.max(stderr.len().saturating_sub(2 * LONGEST)));
        let lines = || text.lines().skip(1).filter(|line| !line.is_empty() && *line != "…");
        let is_indented = |line: &&str| line.starts_with(' ');
        let frames = lines().take_while(is_indented).filter_map(|line| {
            let (file, rest) = line.strip_prefix(FRAME)?.rsplit_once("\", line ")?;
            Some((file.to_owned(), rest.split(',').next()?.parse().ok()?))
        });
        let error = lines().find(|line| !is_indented(line)).unwrap_or("Exception");
        let (kind, message) = error.split_once(": ").unwrap_or((error, ""));
        let kind = kind.rsplit('.').next().unwrap_or(kind).to_owned();
        Some(Self { frames: frames.collect(), kind, message: message.to_owned() })
    }
}

/// Where one program's files are while it runs, and what they were called.
pub struct PythonPaths {
    /// Holds every working folder, and the libraries' too.
    scratch: String,
    /// Longest first.
    installation: Vec<String>,
    originals: BTreeMap<String, String>,
    in_warnings: FileNames,
}

impl PythonPaths {
    pub fn new(
        sandbox: &Sandbox,
        interpreter: &PythonInterpreter,
        program: &Program,
    ) -> Result<Self, Fault> {
        let folder = |path: &Path| format!("{}{SEPARATOR}", path.display());
        let installation = interpreter.path.iter().map(|it| folder(it));
        let moved = program.original_paths.iter();
        Ok(Self {
            scratch: folder(sandbox.scratch_root()?),
            installation: installation.sorted_by_key(|it| std::cmp::Reverse(it.len())).collect(),
            originals: moved.map(|(place, own)| (place.to_string(), own.to_string())).collect(),
            in_warnings: FileNames::of_paths(program, |path| Some(path.to_string())),
        })
    }

    /// Also leaves out the frames of what runs a module for `-m`.
    pub fn restore(&self, stderr: &[u8]) -> Vec<u8> {
        let (mut restored, mut is_skipping) = (Vec::with_capacity(stderr.len()), false);
        for line in stderr.split_inclusive(|byte| *byte == b'\n') {
            let Ok(line) = str::from_utf8(line) else {
                restored.extend_from_slice(line);
                continue;
            };
            if is_skipping && line.starts_with("    ") {
                continue;
            }
            let has_scratch = line.contains(&self.scratch);
            let line = self.without_folders(line);
            let frame = line
                .split_once(FRAME)
                .and_then(|(lead, rest)| Some((lead, rest.split_once("\", line ")?)));
            let Some((lead, (file, rest))) = frame else {
                is_skipping = false;
                let is_a_warning = has_scratch || line.contains("Warning: ");
                restored.extend(if is_a_warning {
                    self.in_warnings.restore(line.as_bytes())
                } else {
                    line.into()
                });
                continue;
            };
            let file = file.replace(SEPARATOR, "/");
            is_skipping = file == "<frozen runpy>" || file == format!("{INSTALLATION}/runpy.py");
            if !is_skipping {
                let own = self.originals.get(&file).unwrap_or(&file);
                restored.extend(format!("{lead}{FRAME}{own}\", line {rest}").bytes());
            }
        }
        restored
    }

    fn without_folders(&self, line: &str) -> String {
        let mut pieces = line.split(&self.scratch);
        let mut line = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
            line.extend(rest.strip_prefix(SEPARATOR).map_or([".", rest], |rest| ["", rest]));
        }
        for folder in self.installation.iter().filter(|it| line.contains(*it)).collect_vec() {
            line = line.replace(folder, &format!("{INSTALLATION}/"));
        }
        line
    }
}
