//! The rubric's items. A change to one reaches every student who has it.

use super::marker::{Marker, deduction, words};
use crate::prelude::*;
use crate::score::{Part, Rubric, RubricItem};
use crate::store::marks::Update;

/// The page sends these as JSON.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum RubricEdit {
    Add {
        /// `p1.quality`, or `quality` for that part of every problem.
        #[serde(rename = "component")]
        part: String,
        text: String,
        deduct: String,
        id: Option<String>,
    },
    /// Changes whichever are given.
    Edit { id: String, text: Option<String>, deduct: Option<String> },
    /// Refused while any student has the item.
    Delete { id: String },
}

impl Marker<'_> {
    /// Gives the item's id too. With a `revision`, nothing is saved if the rubric has changed since.
    pub fn edit_rubric(
        &self,
        edit: RubricEdit,
        revision: Option<Digest>,
    ) -> Result<(Update, String)> {
        let deduction = |typed: &str| deduction(typed, &Marks::from(1_000_000_u32));
        let place = |rubric: &Rubric, id: &str| {
            let ids = rubric.items.iter().map(|item| item.id.as_str());
            ids.clone()
                .position(|each| each == id)
                .ok_or_else(|| Error::input(no_such("rubric item", id, ids)))
        };
        // Read first, since changing the rubric takes the same lock.
        let manual =
            matches!(edit, RubricEdit::Delete { .. }).then(|| self.store.load()).transpose()?;
        let mut changed = String::new();
        let update = self.store.update_rubric(revision, |rubric| {
            changed = match edit {
                RubricEdit::Add { part, text, deduct, id } => {
                    let (text, deduct) = (words(&text)?, deduction(&deduct)?);
                    let id = id.unwrap_or_else(|| rubric.fresh_id(&text));
                    let mut item = RubricItem { id: id.clone(), part, text, deduct };
                    if !Part::all(self.assignment).iter().any(|part| item.applies_to(&part.name)) {
                        item.part = self.part(&item.part)?.name;
                    }
                    rubric.items.push(item);
                    id
                }
                RubricEdit::Edit { id, text, deduct } => {
                    let item = place(rubric, &id).map(|place| &mut rubric.items[place])?;
                    item.text = text.map_or(Ok(item.text.clone()), |text| words(&text))?;
                    item.deduct =
                        deduct.map_or(Ok(item.deduct.clone()), |typed| deduction(&typed))?;
                    id
                }
                // Counted and not named, since the page may be hiding names.
                RubricEdit::Delete { id } => match manual.unwrap_or_default().users(&id).count() {
                    0 => rubric.items.remove(place(rubric, &id)?).id,
                    users => {
                        let cause = format!("`{id}` is applied to {}", count(users, "student"));
                        return Err(Error::input(
                            cause + "; take it off first, or make it deduct 0",
                        ));
                    }
                },
            };
            Ok(())
        })?;
        Ok((update, changed))
    }
}
