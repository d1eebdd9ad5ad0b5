//! Decisions that were replaced or taken back, and bringing one back.

use super::markbook::Markbook;
use crate::prelude::*;
use crate::score::{Decided, FormerDecision};

impl Markbook<'_> {
    /// A student's and their group's, oldest first, each with whose it was.
    pub fn history(&self, student: &str) -> Result<Vec<(StudentId, FormerDecision)>> {
        let of = |id: &StudentId| -> Result<Vec<_>> {
            Ok(self.marker.store.history(id)?.into_iter().map(|it| (id.clone(), it)).collect())
        };
        let found = match self.find(student) {
            Ok(found) => found,
            // Decisions can be made ahead of the work.
            Err(unknown) => {
                let own = of(&StudentId(student.to_owned()))?;
                return if own.is_empty() { Err(unknown) } else { Ok(own) };
            }
        };
        let mut all: Vec<_> = found.ids().map(of).flatten_ok().try_collect()?;
        all.sort_by_key(|(_, it)| it.replaced_at);
        Ok(all)
    }

    /// `number` counts from 1 in [`Self::history`]; without it, the last.
    pub fn restore(&self, student: &str, number: Option<usize>) -> Result<StudentId> {
        let (history, policy) = (self.history(student)?, &self.marker.assignment.policy);
        let place = number.unwrap_or(history.len()).checked_sub(1);
        let Some((id, former)) = place.and_then(|place| history.get(place)) else {
            let lines = history.iter().zip(1..);
            let lines =
                lines.map(|((_, it), number)| format!("  {number}. {}", it.describe(policy)));
            let (student, lines) = (shown(student), lines.map(visible).join("\n"));
            return Err(Error::input(match history.len() {
                0 => format!("no decision about {student} has been replaced or undone"),
                _ => format!("choose one of the replaced decisions about {student}:\n{lines}"),
            }));
        };
        let tell = |text: String| self.workspace.observer.tell(&text);
        let restored = format!("Restored: {}", former.was.describe(policy));
        if let Decided::Settled { settlement, kept } = &former.was {
            self.restore_settlement(id, settlement, kept.as_ref())?;
            tell(format!("{restored}. Run `{}` again.", self.workspace.command("grade")));
        } else {
            self.change(id, |work| {
                work.restore(former.was.clone());
                Ok(())
            })?;
            tell(restored);
        }
        Ok(id.clone())
    }
}
