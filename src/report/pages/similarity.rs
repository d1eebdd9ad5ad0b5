//! Source trees in the layouts that JPlag and Dolos read.

use std::fs;

use crate::lang::{DiskRules, Profile, profiles};
use crate::prelude::*;
use crate::sheet::as_text;
use crate::store::{ResultsFolder, atomic};

/// Its presence says that the folder is ours to write again.
const MARKER: &str = ".grader-similarity";

/// Writes `jplag/LANGUAGE/STUDENT/…` and `dolos/LANGUAGE/STUDENT.EXT`, and gives the number of
/// students in each language. With `problem`, only the sources of that problem are written.
pub fn write(
    record: &RunRecord,
    folder: &ResultsFolder,
    problem: Option<&str>,
    output: &Path,
) -> Result<Vec<(&'static str, usize)>> {
    claim(output)?;
    let mut written = Vec::new();
    for profile in profiles() {
        let (language, extension) = (profile.id, profile.extensions[0]);
        let [jplag, dolos] = ["jplag", "dolos"].map(|tool| output.join(tool).join(language));
        let mut index = Vec::new();
        for student in &record.students {
            let files = chosen_sources(student, folder, problem, profile)?;
            if files.is_empty() {
                continue;
            }
            let stem = student.identity.id.file_stem();
            let refused = DiskRules::ANY_MACHINE.refused(&files);
            for (path, bytes) in &files {
                let name = match refused.contains_key(path) {
                    true => format!("renamed-{}.{extension}", Digest::of(path.as_str()).short()),
                    false => path.to_string(),
                };
                atomic::write(&jplag.join(&stem).join(name), bytes)?;
            }
            // Dolos compares single files, so each student's are joined into one.
            let joined = files.values().map(|bytes| &bytes[..]).collect::<Vec<_>>().join(&b'\n');
            let file = format!("{stem}.{extension}");
            atomic::write(&dolos.join(&file), joined)?;
            let Identity { id, name, .. } = &student.identity;
            index.push([file, as_text(name.as_deref().unwrap_or(id.as_str()))]);
        }
        if !index.is_empty() {
            atomic::replace(&dolos.join("info.csv"), |file| {
                let mut table = csv::Writer::from_writer(file);
                table.write_record(["filename", "full_name"])?;
                index.iter().try_for_each(|row| table.write_record(row))?;
                table.flush()
            })?;
            written.push((language, index.len()));
        }
    }
    Ok(written)
}

/// Takes a new or empty folder, or clears what we wrote there before.
fn claim(output: &Path) -> Result<()> {
    atomic::remove_abandoned(output);
    let is_free = fs::read_dir(output).map_or(!output.exists(), |mut list| list.next().is_none());
    if !is_free && !output.join(MARKER).is_file() {
        let cause = "it exists, and `grader similarity` did not make it; name a new folder";
        return Err(Error::in_file(output, cause));
    }
    atomic::write_named(&output.join(MARKER), "grader rewrites the source trees in this folder\n")?;
    for tool in ["jplag", "dolos"] {
        let trees = profiles().map(|profile| output.join(tool).join(profile.id));
        for tree in trees.filter(|tree| tree.exists()) {
            fs::remove_dir_all(&tree).map_err(cannot("clear", &tree))?;
        }
    }
    Ok(())
}

fn chosen_sources(
    student: &StudentRecord,
    folder: &ResultsFolder,
    problem: Option<&str>,
    language: &Profile,
) -> Result<FileSet> {
    let mut files = folder.sources(student)?;
    files.retain(|path, _| language.is_source(path.as_str()));
    // Languages may share an ending, and a script beside the work is no part of it.
    let mut programs = student.problems.iter().filter_map(|it| it.program.as_ref()).peekable();
    let is_its_own =
        |path: &RelPath| profiles().filter(|it| it.is_source(path.as_str())).count() == 1;
    let is_used = match programs.peek() {
        Some(_) => language.has_precedence || programs.any(|it| it.language == language.id),
        None => files.keys().any(is_its_own),
    };
    files.retain(|_, _| is_used);
    if let Some(problem) = problem {
        let program = student.problem(problem).and_then(|result| result.program.as_ref());
        files.retain(|path, _| program.is_some_and(|program| program.sources.contains(path)));
    }
    Ok(files)
}
