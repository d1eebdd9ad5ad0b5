//! The text of one student's file.

use toml::de::{DeTable, Deserializer, ValueDeserializer};

use super::{FORMAT, STUDENTS, comment_ids, parse};
use crate::config::TomlFile;
use crate::prelude::*;
use crate::score::{Comment, Marking, Part, StudentWork};

/// Of a student's file with a key that format 1 lacks. The others stay readable by any release.
pub const STUDENT_FORMAT: u32 = 2;

/// The id is `None` only if there is no such file.
pub type ParsedWork = (Option<StudentId>, StudentWork);

#[derive(Serialize)]
struct StudentFile<'a> {
    student: &'a StudentId,
    #[serde(flatten)]
    work: StudentWork,
}

pub fn student_file(id: &StudentId) -> RelPath {
    RelPath::new(&format!("{STUDENTS}/{}.toml", id.file_stem())).expect("a file stem is one name")
}

pub fn parse_student(source: &TomlFile) -> Result<ParsedWork> {
    let work = parse(source)?;
    let id = source.get("student").and_then(|id| id.as_str()).map(|id| StudentId(id.to_owned()));
    if id.is_none() && source.exists {
        return Err(Error::in_file(&source.path, "it needs a line such as `student = \"ID\"`"));
    }
    checked(&source.path, (id, work))
}

/// The same in half the time, for a file that is only to be read.
pub fn parse_student_text(path: &Path, text: Option<&str>) -> Result<ParsedWork> {
    // The usual way says what is wrong with a file.
    let usual = || parse_student(&TomlFile::of(path, text.map(str::to_owned), STUDENT_FORMAT)?);
    text.and_then(if_faultless).map_or_else(usual, |parsed| checked(path, parsed))
}

fn if_faultless(text: &str) -> Option<ParsedWork> {
    let mut table = DeTable::parse(text).ok()?;
    let mut take = |key: &str| table.get_mut().remove(key).map(ValueDeserializer::from);
    u32::deserialize(take("format")?).ok().filter(|it| *it <= STUDENT_FORMAT)?;
    let id = StudentId(String::deserialize(take("student")?).ok()?);
    Some((Some(id), StudentWork::deserialize(Deserializer::from(table)).ok()?))
}

fn checked(path: &Path, (id, mut work): ParsedWork) -> Result<ParsedWork> {
    if let Some(id) = id.as_ref().filter(|id| !path.ends_with(student_file(id).as_str())) {
        let cause = format!(
            "it holds the marks of `{id}`, which belong in {}; merge or rename it",
            student_file(id)
        );
        return Err(Error::in_file(path, cause));
    }
    tidy(&mut work).map_err(in_file(path))?;
    Ok((id, work))
}

/// The text that should replace `source`.
pub fn rewritten(
    source: &TomlFile,
    id: &StudentId,
    mut work: StudentWork,
    parts: &[Part],
) -> String {
    // With a heading for every part, git can merge work on different ones.
    for part in parts {
        work.marking(&part.name);
    }
    comment_lists(&mut work).for_each(|comments| comment_ids::drop_implied(comments));
    let format = if has_new_key(&work) { STUDENT_FORMAT } else { FORMAT };
    source.rewritten(format, &StudentFile { student: id, work })
}

fn has_new_key(work: &StudentWork) -> bool {
    let mut times = work.extension.iter().chain(&work.submitted);
    times.any(|dated| dated.to_the_second || dated.work.is_some())
        || all_comments(work).any(|comment| !comment.id.is_empty() || comment.group)
}

/// Checks work that was just read or changed, drops its empty parts, and gives its comments ids.
pub fn tidy(work: &mut StudentWork) -> Result<(), String> {
    if all_comments(work).any(|comment| comment.deduct.is_negative()) {
        return Err("a comment deducts less than 0; leave out the minus sign".to_owned());
    }
    let overrides = &work.overrides;
    let mut all =
        overrides.total.iter().chain(&overrides.penalty).chain(overrides.problems.values());
    if all.any(|decision| decision.mark.is_negative()) {
        return Err("an override is less than 0".to_owned());
    }
    work.parts.retain(|_, marking| *marking != Marking::default());
    comment_lists(work).for_each(|comments| comment_ids::give(comments));
    Ok(())
}

fn all_comments(work: &StudentWork) -> impl Iterator<Item = &Comment> {
    work.parts.values().flat_map(|marking| &marking.comments).chain(&work.comments)
}

fn comment_lists(work: &mut StudentWork) -> impl Iterator<Item = &mut Vec<Comment>> {
    work.parts.values_mut().map(|marking| &mut marking.comments).chain([&mut work.comments])
}
