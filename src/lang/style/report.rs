//! What a checker's run comes to. Only a run that was understood can have no findings.

use super::raw::{NoReport, RawFinding};
use super::sources::{StyleSources, tidy};
use super::{checkstyle, clippy, lines, sarif};
use crate::lang::file_names::without_folder;
use crate::prelude::*;

/// A shell gives a later status for a program that it could not start, or that was killed.
const USUAL_STATUSES: std::ops::Range<i32> = 0..126;
const LONGEST_QUOTE: usize = 300;

pub struct StyleRun<'a> {
    pub checker: &'a str,
    pub format: StyleFormat,
    pub sources: &'a StyleSources,
    /// Where it ran.
    pub folder: &'a Path,
    pub execution: &'a Execution,
}

impl StyleRun<'_> {
    /// An error completes "the checker …".
    pub fn findings(&self) -> Result<Vec<StyleFinding>, String> {
        let status = status_of(self.execution.ending)?;
        let (stdout, stderr) =
            (self.text(&self.execution.stdout), self.text(&self.execution.stderr));
        let stopped = |said: &str| format!("stopped with status {status}{}", self.quote(said));
        let said = format!("{stderr}\n{stdout}");
        let (mut given, rest) = self.raw_findings(&stdout, &said).map_err(|why| match why {
            NoReport::Failed(why) => format!("could not finish{}", self.quote(&why)),
            NoReport::Unreadable if status != 0 && !stderr.trim().is_empty() => stopped(&stderr),
            NoReport::Unreadable => self.unreadable(&said),
        })?;
        // The other formats show for themselves whether they are complete.
        if self.format == StyleFormat::Lines && !USUAL_STATUSES.contains(&status) {
            return Err(stopped(&rest));
        }
        if let Some(line) = self.sources.named_in(&rest) {
            return Err(self.unreadable(line));
        }
        given.iter_mut().for_each(|it| it.message = without_folder(&it.message, self.folder));
        let findings = self.sources.findings(&given, self.checker);
        match given.first() {
            _ if !findings.is_empty() => Ok(findings),
            Some(RawFinding { file, message, .. }) => {
                let quote = self.quote(&format!("{file} {message}"));
                Err(format!("reported only on what is not the program's own code{quote}"))
            }
            None if status != 0 => Err(stopped(&said)),
            None => Ok(findings),
        }
    }

    /// With the text that was passed over, in the formats that allow any.
    fn raw_findings(
        &self,
        stdout: &str,
        both: &str,
    ) -> Result<(Vec<RawFinding>, String), NoReport> {
        Ok(match self.format {
            StyleFormat::Sarif => (sarif::read(stdout)?, String::new()),
            StyleFormat::Checkstyle => (checkstyle::read(stdout)?, String::new()),
            StyleFormat::Clippy => clippy::read(self.execution)?,
            StyleFormat::Lines => lines::read(both, &self.sources.places),
        })
    }

    fn text(&self, stream: &[u8]) -> String {
        let text = decode_lines(stream);
        // A path in a structured report may be part of a URI, and is known by its end.
        if self.format == StyleFormat::Lines { without_folder(&text, self.folder) } else { text }
    }

    fn unreadable(&self, said: &str) -> String {
        format!("printed what cannot be read in its `format`{}", self.quote(said))
    }

    /// The start of what it said; or of a stack trace, the deepest cause that names a source.
    fn quote(&self, said: &str) -> String {
        let said = without_folder(said, self.folder);
        let is_a_frame = |line: &&str| line.starts_with("\tat ") || line.starts_with("\t... ");
        let (frames, lines): (Vec<_>, Vec<_>) = said.trim().lines().partition(is_a_frame);
        let cause = lines.iter().rev().find_map(|line| self.sources.named_in(line));
        let cause = cause.filter(|_| !frames.is_empty()).map(str::to_owned);
        let start = cause.unwrap_or_else(|| lines.iter().take(5).join(" "));
        unless_blank(&tidy(&start, LONGEST_QUOTE)).map_or(".".to_owned(), |it| format!(": {it}"))
    }
}

fn status_of(ending: Ending) -> Result<i32, String> {
    let limit = match ending {
        Ending::Exited(status) => return Ok(status),
        Ending::Signalled(signal) => return Err(format!("was killed by signal {signal}.")),
        Ending::Starved => return Err("got no time to run, since the machine was busy.".into()),
        Ending::CpuLimit | Ending::WallLimit | Ending::Asleep | Ending::OwnTimeout => "time",
        Ending::MemoryLimit => "memory",
        Ending::OutputLimit => "output",
        Ending::ProcessLimit => "process",
        Ending::DiskLimit => "disk",
    };
    Err(format!("was stopped at its {limit} limit."))
}
