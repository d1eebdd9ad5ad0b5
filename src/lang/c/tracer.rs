//! Puts the student's files and lines to the addresses of an incident.

use memchr::memmem;

use super::compiler::{CCompiler, words};
use super::incident::{AT, Incident};
use super::messages;
use crate::exec::Command;
use crate::prelude::*;
use crate::threads::Memo;

const MOST_PLACES: usize = 8;

/// A built program's name, and addresses in it.
type Frames = (&'static str, Vec<u64>);

pub struct CTracer {
    compiler: Arc<CCompiler>,
    pub program: Program,
    /// Holds what was built.
    folder: PathBuf,
    /// Most tests crash in the same place.
    places: Memo<Frames, Result<Vec<String>, Fault>>,
}

impl CTracer {
    pub fn new(compiler: Arc<CCompiler>, program: &Program, folder: &Path) -> Self {
        Self { compiler, program: program.clone(), folder: folder.to_owned(), places: Memo::new() }
    }

    /// Of the first of `incidents`, with what the others say of the block that it is about.
    pub fn account(
        &self,
        name: &'static str,
        incidents: &[Incident],
        stderr: &[u8],
    ) -> Result<Option<String>, Fault> {
        let Some(mut account) = incidents.first().and_then(|it| it.heading(stderr)) else {
            return Ok(None);
        };
        for (number, incident) in incidents.iter().enumerate().take(3) {
            let lead = match &*incident.kind {
                _ if number == 0 => "",
                "freed" => "\nIt was freed",
                "allocated" => "\nIt was allocated",
                _ => break,
            };
            let places = self.places(name, incident)?;
            account += if places.is_empty() { "" } else { lead };
            account.extend(places.iter().map(|place| format!("\n{AT}{place}")));
        }
        Ok(Some(account))
    }

    /// Those in the program's own sources, as `list.c:12, in push`.
    pub fn places(&self, name: &'static str, incident: &Incident) -> Result<Vec<String>, Fault> {
        self.places
            .get(&(name, incident.frames.clone()), || self.find_places(name, &incident.frames))
    }

    fn find_places(&self, name: &str, frames: &[u64]) -> Result<Vec<String>, Fault> {
        let Some(tool) = self.compiler.tool("addr2line").filter(|_| !frames.is_empty()) else {
            return Ok(Vec::new());
        };
        let addresses = frames.iter().dedup().map(|it| format!("{it:x}")).join(" ");
        let args = words(&format!("-f -i -C -e {name} {addresses}"));
        let folder = &*self.folder;
        let command = self.compiler.command(&tool, &args, folder, &[folder.to_owned()]);
        let run = self.compiler.run_command(&Command { writable: Vec::new(), ..command })?;
        let place = |(function, place): (&str, &str)| {
            let (file, line) = place.split(" (discriminator").next()?.rsplit_once(':')?;
            let file = messages::file_named(&self.program, "", file)
                .filter(|_| is_number(line) && line != "0")?;
            let is_shown = function != "??" && !self.program.hidden.contains(file);
            let function = is_shown.then(|| format!(", in {}", shown(plain_name(function))));
            Some(format!("{file}:{line}{}", function.unwrap_or_default()))
        };
        Ok(run.stdout.lines().tuples().filter_map(place).dedup().take(MOST_PLACES).collect())
    }

    /// A failed assertion quotes its condition.
    pub fn hide_assertions(&self, stderr: &mut Vec<u8>) {
        for path in &self.program.hidden {
            let place = format!("{}:", path.file_name());
            let cut = |line: &[u8]| match memmem::find(line, place.as_bytes()) {
                Some(at) if memmem::find(line, b"Assertion ").is_some() => {
                    let number = line[at + place.len()..]
                        .iter()
                        .take_while(|it| it.is_ascii_digit())
                        .count();
                    [&line[..at + place.len() + number], b": Assertion failed.\n"].concat()
                }
                _ => line.to_vec(),
            };
            *stderr = stderr.split_inclusive(|byte| *byte == b'\n').flat_map(cut).collect();
        }
    }
}

/// `Stack::pop`, for `Stack<int>::pop(int&)`.
fn plain_name(function: &str) -> String {
    let mut depth = 0;
    let is_outside = |c: &char| {
        let was_outside = depth == 0;
        depth += i32::from("(<[".contains(*c)) - i32::from(")>]".contains(*c));
        was_outside && depth == 0
    };
    match function.contains("operator") {
        true => function.to_owned(),
        false => function.chars().filter(is_outside).collect(),
    }
}
