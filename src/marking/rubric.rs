//! The rubric's items. A change to one reaches every student who has it.

use super::marker::{Marker, deduction, words};
use crate::prelude::*;
use crate::score::{ManualMarks, Part, Rubric, RubricItem, maximum};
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
                    let (text, is_named) = (words(&text)?, id.is_some());
                    let id = id.unwrap_or_else(|| rubric.fresh_id(&text));
                    let mut item = RubricItem { id, part, text, deduct: Marks::zero() };
                    if self.most_for(&item).is_none() {
                        item.part = self.part(&item.part)?.name;
                    }
                    item.deduct = deduction(&deduct, &self.most_for(&item).unwrap_or_default())?;
                    // Saving again after a lost answer must not add a second.
                    let twin = rubric.items.iter().find(|it| {
                        (&it.part, &it.text, &it.deduct) == (&item.part, &item.text, &item.deduct)
                    });
                    match twin.filter(|_| !is_named) {
                        Some(twin) => twin.id.clone(),
                        None => {
                            rubric.items.push(item.clone());
                            item.id
                        }
                    }
                }
                RubricEdit::Edit { id, text, deduct } => {
                    let item = place(rubric, &id).map(|place| &mut rubric.items[place])?;
                    item.text = text.map_or(Ok(item.text.clone()), |text| words(&text))?;
                    if let Some(typed) = deduct {
                        let most = self.most_for(item).unwrap_or_else(|| maximum(self.assignment));
                        // One that is over already can still be reworded.
                        item.deduct = deduction(&typed, &most.max(item.deduct.clone()))?;
                    }
                    id
                }
                RubricEdit::Delete { id } => {
                    check_unused(&manual.unwrap_or_default(), &id)?;
                    rubric.items.remove(place(rubric, &id)?).id
                }
            };
            Ok(())
        })?;
        Ok((update, changed))
    }

    /// The largest maximum among the parts that an item is for.
    fn most_for(&self, item: &RubricItem) -> Option<Marks> {
        let parts = Part::all(self.assignment).into_iter();
        parts.filter(|part| item.applies_to(&part.name)).map(|part| part.maximum).max()
    }
}

/// Its users are counted and not named, since the page may be hiding names.
pub(super) fn check_unused(manual: &ManualMarks, id: &String) -> Result<()> {
    match manual.users(id).count() {
        0 => Ok(()),
        users => Err(Error::input(format!(
            "`{id}` is applied to {}; take it off first, or make it deduct 0",
            count(users, "student")
        ))),
    }
}
