//! Taking back one edit, whatever it changed.
//!
//! Only what the edit changed is put back, and only if it is still as the edit left it. So later
//! work on anything else stays, and later work on the same thing refuses the undo.

use super::deductions::{Deductions, change_unread};
use super::marker::Marker;
use super::rubric::check_unused;
use crate::prelude::*;
use crate::score::{Comment, Marking, Rubric, StudentWork};
use crate::store::marks::{MarksChange, Update};

impl Marker<'_> {
    /// `changes` are one edit's, and so to students, to the rubric or to the split.
    pub fn undo(&self, changes: &[MarksChange]) -> Result<Update> {
        let mut students = BTreeMap::new();
        for change in changes {
            match change {
                MarksChange::Work(id, states) => drop(students.insert(id, states)),
                MarksChange::Rubric(states) => return self.undo_rubric(states),
                MarksChange::Split(states) => {
                    let mut split = self.store.split()?;
                    put_back(&mut split.value, states.each_ref())?;
                    return self.store.update_split(split.revision, |_| split.value);
                }
            }
        }
        let rubric = self.store.rubric()?.value;
        self.store.update_students(students.keys().copied(), |id, work| {
            put_back_work(work, students[id], &rubric)
        })?;
        Ok(Update::Saved)
    }

    fn undo_rubric(&self, [before, after]: &[Rubric; 2]) -> Result<Update> {
        for added in after.items.iter().filter(|item| before.item(&item.id).is_none()) {
            check_unused(&self.store.load()?, &added.id)?;
        }
        self.store.update_rubric(None, |rubric| {
            put_back_each(&mut rubric.items, [&before.items, &after.items], |item| &item.id)
        })
    }
}

fn put_back_work(
    now: &mut StudentWork,
    [before, after]: &[StudentWork; 2],
    rubric: &Rubric,
) -> Result<()> {
    put_back(&mut now.private, [&before.private, &after.private])?;
    put_back_comments(&mut now.comments, [&before.comments, &after.comments])?;
    let untouched = Marking::default();
    for part in before.parts.keys().chain(after.parts.keys()).unique() {
        let states = [before, after].map(|work| work.parts.get(part).unwrap_or(&untouched));
        put_back_marking(now.marking(part), states, rubric)?;
    }
    Ok(())
}

fn put_back_marking(now: &mut Marking, states: [&Marking; 2], rubric: &Rubric) -> Result<()> {
    put_back(&mut now.private, states.map(|it| &it.private))?;
    let comments =
        |now: &mut Marking| put_back_comments(&mut now.comments, states.map(|it| &*it.comments));
    // The mark, the items and who vouches for them stand or fall together.
    let judgement =
        |it: &Marking| Marking { private: String::new(), comments: Vec::new(), ..it.clone() };
    let [before, after] = states.map(judgement);
    let is_as_left =
        judgement(now) == after && Deductions::of(now, rubric) == Deductions::of(states[1], rubric);
    if !is_as_left {
        return if before == after {
            change_unread(now, rubric, comments)
        } else {
            Err(changed_since())
        };
    }
    if before.items.iter().any(|id| !after.items.contains(id) && rubric.item(id).is_none()) {
        return Err(Error::input("that item is no longer in the rubric"));
    }
    comments(now)?;
    *now = Marking { private: now.private.clone(), comments: now.comments.clone(), ..before };
    Ok(())
}

fn put_back_comments(now: &mut Vec<Comment>, states: [&[Comment]; 2]) -> Result<()> {
    put_back_each(now, states, |comment| &comment.id)?;
    // An edit anchors older comments on its way, and an anchor once saved stays.
    for comment in now.iter_mut().filter(|comment| comment.anchor.is_none()) {
        let edited = states[1].iter().find(|other| other.id == comment.id);
        comment.anchor = edited.and_then(|other| other.anchor.clone());
    }
    Ok(())
}

/// For a list whose entries have ids. One that comes back takes its old place.
fn put_back_each<T: Clone + PartialEq>(
    now: &mut Vec<T>,
    [before, after]: [&[T]; 2],
    id_of: impl Fn(&T) -> &String,
) -> Result<()> {
    for id in after.iter().chain(before).map(&id_of).unique() {
        let place = |list: &[T]| list.iter().position(|entry| id_of(entry) == id);
        let entry = |list: &[T]| place(list).map(|place| list[place].clone());
        let (mut current, here) = (entry(now), place(now));
        put_back(&mut current, [&entry(before), &entry(after)])?;
        match (here, current) {
            (Some(here), Some(current)) => now[here] = current,
            (Some(here), None) => drop(now.remove(here)),
            (None, Some(current)) => now.insert(place(before).unwrap_or(0).min(now.len()), current),
            (None, None) => {}
        }
    }
    Ok(())
}

fn put_back<T: Clone + PartialEq>(now: &mut T, [before, after]: [&T; 2]) -> Result<()> {
    if before != after && now != before {
        if now != after {
            return Err(changed_since());
        }
        now.clone_from(before);
    }
    Ok(())
}

fn changed_since() -> Error {
    Error::input("it has been changed again since, and that change is kept")
}
