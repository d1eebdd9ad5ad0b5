//! What the grader and a supervisor say to each other: frames of a tag, a length and bytes.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read, Write};

use super::command::Command;
use crate::prelude::*;

/// All that a supervisor needs to know before it starts its program.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    pub tier: Tier,
    pub mode: Mode,
    pub command: Command,
    /// The program's own folder.
    pub home: PathBuf,
    pub given: StartingFiles,
    pub scratch_root: PathBuf,
    /// Whether we are root, with an unprivileged user to run the program as.
    pub has_guest: bool,
    pub secrets: Vec<PathBuf>,
}

/// What the working folder starts with, none of which counts against a limit.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct StartingFiles {
    pub bytes: u64,
    /// No fewer than the files and folders.
    pub entries: u64,
    /// Some files are on the host's disk already, so the folder cannot be one in memory.
    pub has_loans: bool,
}

impl StartingFiles {
    pub fn of(files: &BTreeMap<&str, &[u8]>) -> Self {
        Self {
            bytes: files.values().map(|bytes| bytes.len() as u64).sum(),
            entries: files.keys().map(|name| name.split('/').count() as u64).sum(),
            has_loans: false,
        }
    }
}

/// In the full tier, a run with loans has this folder of its home mounted as the home itself.
pub const LENDING_FOLDER: &str = "lent";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Output is kept for the report, so that a slow grader never holds the program up.
    Once { collect: Vec<String>, echo: bool },
    /// Standard output goes straight to the grader.
    Resident,
    /// A plan follows for each run, once the supervisor has said [`READY`].
    ForkServer,
}

pub const READY: u8 = b'Y';

/// Before its report, a supervisor says when its program stops needing a core, and needs one again.
pub const ASLEEP: u8 = b'Z';
pub const AWAKE: u8 = b'W';

impl Plan {
    pub fn echoes(&self) -> bool {
        matches!(self.mode, Mode::Once { echo: true, .. })
    }

    pub fn has_home_in_memory(&self) -> bool {
        self.tier == Tier::Full && !self.given.has_loans
    }

    pub fn working_folder(&self) -> &Path {
        self.command.folder.as_deref().unwrap_or(&self.home)
    }

    pub fn writable(&self) -> impl Iterator<Item = &PathBuf> {
        self.command.writable.iter().chain([&self.home])
    }

    /// The paths that the command names for reading, which leaves out the system's.
    #[cfg(unix)]
    pub fn readable(&self) -> impl Iterator<Item = &PathBuf> {
        let Command { readable, program, folder, .. } = &self.command;
        readable.iter().chain([program]).chain(folder)
    }
}

/// From the grader, in this order: the plan; named files; for a single run, all the input;
/// `Start`; for a resident, input and allowances, and perhaps `Stop`.
#[derive(Debug)]
pub enum Message<'a> {
    Plan(Box<Plan>),
    Name(String),
    File(Cow<'a, [u8]>),
    Start,
    Input(Cow<'a, [u8]>),
    Allow(Option<u64>),
    /// As closing the lifeline does, but a fork server goes on.
    Stop,
}

impl<'a> Message<'a> {
    pub fn giving(files: BTreeMap<&'a str, &'a [u8]>) -> impl Iterator<Item = Self> {
        files
            .into_iter()
            .flat_map(|(name, bytes)| [Self::Name(name.into()), Self::File(bytes.into())])
    }

    pub fn write(&self, to: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Plan(plan) => write_frame(to, b'P', &serde_json::to_vec(plan)?),
            Self::Name(name) => write_frame(to, b'N', name.as_bytes()),
            Self::File(bytes) => write_frame(to, b'F', bytes),
            Self::Start => write_frame(to, b'S', &[]),
            Self::Input(bytes) => write_frame(to, b'I', bytes),
            Self::Allow(cpu_ms) => write_frame(to, b'A', &serde_json::to_vec(cpu_ms)?),
            Self::Stop => write_frame(to, b'X', &[]),
        }
    }

    pub fn read(from: &mut impl Read) -> io::Result<Self> {
        let (tag, bytes) = read_frame(from)?;
        Ok(match tag {
            b'P' => Self::Plan(serde_json::from_slice(&bytes)?),
            b'N' => Self::Name(String::from_utf8(bytes).map_err(io::Error::other)?),
            b'F' => Self::File(bytes.into()),
            b'S' => Self::Start,
            b'I' => Self::Input(bytes.into()),
            b'A' => Self::Allow(serde_json::from_slice(&bytes)?),
            b'X' => Self::Stop,
            _ => return Err(ErrorKind::InvalidData.into()),
        })
    }
}

/// Opens a report. Frames of standard output, standard error and each named file follow.
type Summary = Result<(Ending, Usage, Vec<String>), String>;

const REPORT: u8 = b'R';

pub fn write_report(to: &mut impl Write, report: &Result<Execution, Fault>) -> io::Result<()> {
    let summary: Summary = match report {
        Ok(run) => Ok((run.ending, run.usage, run.files.keys().cloned().collect())),
        Err(fault) => Err(fault.to_string()),
    };
    write_frame(to, REPORT, &serde_json::to_vec(&summary)?)?;
    if let Ok(run) = report {
        for bytes in [&run.stdout, &run.stderr].into_iter().chain(run.files.values()) {
            write_frame(to, REPORT, bytes)?;
        }
    }
    to.flush()
}

pub fn read_report(from: &mut impl Read) -> io::Result<Result<Execution, Fault>> {
    let mut next = || read_frame(from).map(|(_, bytes)| bytes);
    let (ending, usage, names) = match serde_json::from_slice::<Summary>(&next()?)? {
        Ok(summary) => summary,
        Err(message) => return Ok(Err(Fault(message))),
    };
    let (stdout, stderr) = (next()?, next()?);
    let files = names.into_iter().map(|name| Ok((name, next()?))).collect::<io::Result<_>>()?;
    Ok(Ok(Execution { ending, stdout, stderr, files, usage }))
}

fn write_frame(to: &mut impl Write, tag: u8, bytes: &[u8]) -> io::Result<()> {
    to.write_all(&[tag])?;
    to.write_all(&(bytes.len() as u64).to_le_bytes())?;
    to.write_all(bytes)
}

fn read_frame(from: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut header = [0; 9];
    from.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    let length = u64::from_le_bytes(length);
    let mut bytes = Vec::new();
    if from.take(length).read_to_end(&mut bytes)? as u64 != length {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    Ok((tag, bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_is_read_whole_or_not_at_all() {
        let report = Ok(Execution {
            ending: Ending::Exited(3),
            stdout: b"out\xFF".to_vec(),
            stderr: Vec::new(),
            files: [("a.txt".to_owned(), b"text".to_vec())].into(),
            usage: Usage::default(),
        });
        let mut bytes = Vec::new();
        write_report(&mut bytes, &report).unwrap();
        assert_eq!(read_report(&mut &bytes[..]).unwrap(), report);
        for length in 0..bytes.len() {
            assert!(read_report(&mut &bytes[..length]).is_err(), "cut at {length}");
        }
    }
}
