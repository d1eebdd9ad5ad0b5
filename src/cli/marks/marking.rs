//! Marking one student's work by hand.

use super::{Effect, Staff, amount, undone, unknown};
use crate::error::{Error, Result};
use crate::model::{Marks, StudentRecord};
use crate::score::{Comment, Component, Marking, StudentWork};
use crate::store::marks::sheet::parse_mark;

/// Give one part a mark directly
#[derive(Debug, clap::Args)]
pub struct SetArgs {
    /// An id, a login or a name
    student: String,
    /// Such as p1.quality
    part: String,
    /// From 0 to the part's maximum
    #[arg(required_unless_present = "undo", allow_negative_numbers = true)]
    mark: Option<String>,
    /// Take the mark away; any deductions count again
    #[arg(long, conflicts_with = "mark")]
    undo: bool,
}

/// Apply rubric items to a part, which then counts as marked
#[derive(Debug, clap::Args)]
pub struct DeductArgs {
    /// An id, a login or a name
    student: String,
    /// Such as p1.quality
    part: String,
    /// Ids from `grader marks rubric`
    #[arg(required = true, value_name = "ITEM")]
    items: Vec<String>,
    /// Take the items off
    #[arg(long)]
    undo: bool,
}

/// Add a comment, perhaps with a deduction, or a private note
#[derive(Debug, clap::Args)]
pub struct CommentArgs {
    /// An id, a login or a name
    student: String,
    /// What the student will read
    text: String,
    /// Such as p1.quality [default: the submission as a whole]
    #[arg(long)]
    part: Option<String>,
    /// Take this many marks off; the part then counts as marked
    #[arg(long, value_name = "N", value_parser = amount)]
    deduct: Option<Marks>,
    /// The source file that it is about
    #[arg(long)]
    file: Option<String>,
    /// The line that it is about
    #[arg(long, requires = "file", value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    /// Keep it from the student
    #[arg(long, conflicts_with_all = ["deduct", "file"])]
    private: bool,
    /// Remove the comment or note with this text
    #[arg(long, conflicts_with_all = ["deduct", "file"])]
    undo: bool,
}

/// Count parts as marked just as they stand, for the code as it is now
#[derive(Debug, clap::Args)]
pub struct ConfirmArgs {
    /// An id, a login or a name
    student: String,
    /// With no deductions, a part gets full marks [default: all that were marked before]
    #[arg(value_name = "PART")]
    parts: Vec<String>,
    /// Count the parts as not yet marked; comments and items are kept
    #[arg(long, requires = "parts")]
    undo: bool,
}

impl Staff<'_> {
    /// The work on one part, signed by whoever is about to change it.
    fn signed<'w>(
        &self,
        work: &'w mut StudentWork,
        part: &Component,
        student: &StudentRecord,
    ) -> &'w mut Marking {
        let marking = work.marking(&part.name);
        marking.sign(&self.by, self.now, part.code(student));
        marking
    }
}

pub fn set(args: &SetArgs, session: &Staff<'_>) -> Result<Effect> {
    let (student, part) = (session.submission(&args.student)?, session.component(&args.part)?);
    let mark = args.mark.as_ref().map(|text| parse_mark(text, &part.maximum, false)).transpose();
    let mark = mark.map_err(|cause| Error::input(format!("{}: {cause}", part.name)))?;
    session.edit(&student.identity.id, |work| match mark {
        None => undone(work.marking(&part.name).mark.take().is_some(), "direct mark"),
        mark => {
            session.signed(work, &part, student).mark = mark;
            Ok(())
        }
    })
}

pub fn deduct(args: &DeductArgs, session: &Staff<'_>) -> Result<Effect> {
    let (student, part) = (session.submission(&args.student)?, session.component(&args.part)?);
    let items = session.class()?.manual.rubric.items_for(&part.name);
    let known: Vec<&str> = items.map(|item| item.id.as_str()).collect();
    session.edit(&student.identity.id, |work| {
        let marking = session.signed(work, &part, student);
        for item in &args.items {
            let is_applied = marking.items.contains(item);
            if args.undo {
                undone(is_applied, &format!("item `{item}`"))?;
                marking.items.retain(|each| each != item);
                continue;
            }
            if !known.contains(&item.as_str()) {
                return Err(unknown(&format!("rubric item of {}", part.name), item, &known));
            }
            start_deducting(marking, &part)?;
            marking.items.extend((!is_applied).then(|| item.clone()));
        }
        Ok(())
    })
}

fn start_deducting(marking: &mut Marking, part: &Component) -> Result<()> {
    if let Some(mark) = &marking.mark {
        let name = &part.name;
        return Err(Error::input(format!(
            "{name} was given {mark} directly; take that away with `grader marks set --undo` first"
        )));
    }
    marking.done = true;
    Ok(())
}

pub fn comment(args: &CommentArgs, session: &Staff<'_>) -> Result<Effect> {
    let student = session.submission(&args.student)?;
    let part = args.part.as_ref().map(|name| session.component(name)).transpose()?;
    let text = args.text.trim();
    if text.is_empty() {
        return Err(Error::input("the comment is empty"));
    }
    let maximum = part.as_ref().map_or(&session.class()?.gradebook.maximum, |part| &part.maximum);
    if let Some(deduct) = args.deduct.as_ref().filter(|deduct| *deduct > maximum) {
        return Err(Error::input(format!("--deduct {deduct} is more than the maximum, {maximum}")));
    }
    let comment = Comment {
        text: text.to_owned(),
        deduct: args.deduct.clone().unwrap_or_default(),
        file: args
            .file
            .as_ref()
            .map(|file| source(session, student, file, args.line))
            .transpose()?,
        line: args.line,
        by: Some(session.by.clone()),
    };
    session.edit(&student.identity.id, |work| {
        if let Some(part) = part.as_ref().filter(|_| args.deduct.is_some()) {
            start_deducting(session.signed(work, part, student), part)?;
        }
        let (comments, private) = match &part {
            Some(part) => {
                let marking = work.marking(&part.name);
                (&mut marking.comments, &mut marking.private)
            }
            None => (&mut work.comments, &mut work.private),
        };
        match (args.private, args.undo) {
            (false, false) if comments.contains(&comment) => {}
            (false, false) => comments.push(comment),
            (false, true) => {
                undone(comments.iter().any(|each| each.text == text), "such comment")?;
                comments.retain(|each| each.text != text);
            }
            (true, false) => *private = format!("{private}\n{text}").trim_start().to_owned(),
            (true, true) => {
                let (notes, note) = (format!("\n{private}\n"), format!("\n{text}\n"));
                undone(notes.contains(&note), "such note")?;
                notes.replacen(&note, "\n", 1).trim().clone_into(private);
            }
        }
        Ok(())
    })
}

/// The path in the submission that `given` is, or is the end of.
fn source(
    session: &Staff<'_>,
    student: &StudentRecord,
    given: &str,
    line: Option<u32>,
) -> Result<String> {
    let sources = session.context.folder.sources(student)?;
    let exact = sources.iter().find(|(path, _)| path.as_str() == given);
    let mut endings =
        sources.iter().filter(|(path, _)| path.as_str().ends_with(&format!("/{given}")));
    let found = exact.or_else(|| endings.next().filter(|_| endings.next().is_none()));
    let Some((path, bytes)) = found else {
        let paths: Vec<&str> = sources.keys().map(|path| path.as_str()).collect();
        return Err(unknown("source file of theirs", given, &paths));
    };
    let lines = String::from_utf8_lossy(bytes).lines().count();
    if line.is_some_and(|line| line as usize > lines) {
        return Err(Error::input(format!("{path} ends at line {lines}")));
    }
    Ok(path.to_string())
}

pub fn confirm(args: &ConfirmArgs, session: &Staff<'_>) -> Result<Effect> {
    let student = session.submission(&args.student)?;
    let mut parts: Vec<Component> =
        args.parts.iter().map(|name| session.component(name)).collect::<Result<_>>()?;
    session.edit(&student.identity.id, |work| {
        if parts.is_empty() {
            parts = Component::all(session.context.assignment());
            parts.retain(|part| work.marking(&part.name).is_marked());
            if parts.is_empty() {
                return Err(Error::input("nothing of theirs has been marked; name the parts"));
            }
        }
        for part in &parts {
            if args.undo {
                let marking = work.marking(&part.name);
                undone(marking.is_marked(), &format!("mark for {}", part.name))?;
                (marking.done, marking.mark) = (false, None);
            } else {
                let marking = session.signed(work, part, student);
                marking.done |= marking.mark.is_none();
            }
        }
        Ok(())
    })
}
