//! Deductions that markers reuse. Students' files hold only their ids.

use crate::prelude::*;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rubric {
    /// Whose rubric it is.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(rename = "item", skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<RubricItem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RubricItem {
    pub id: String,
    /// `p1.quality` for one part, or `quality` for that part of every problem.
    #[serde(rename = "component")]
    pub part: String,
    pub text: String,
    pub deduct: Marks,
}

impl RubricItem {
    pub fn applies_to(&self, part: &str) -> bool {
        part == self.part || part.rsplit_once('.').is_some_and(|(_, bare)| bare == self.part)
    }
}

impl Rubric {
    pub fn item(&self, id: &str) -> Option<&RubricItem> {
        self.items.iter().find(|item| item.id == id)
    }

    pub fn items_for<'a>(&'a self, part: &'a str) -> impl Iterator<Item = &'a RubricItem> {
        self.items.iter().filter(move |item| item.applies_to(part))
    }

    /// An unused id made of an item's first words, so that two markers who each add an item
    /// are unlikely to choose the same one.
    pub fn fresh_id(&self, text: &str) -> String {
        let stem = words_of(&text.to_lowercase()).take(4).join("-");
        free_name(if stem.is_empty() { "item" } else { &stem }, |id| self.item(id).is_none())
    }

    /// Says what is wrong with it, if anything.
    pub fn check(&self) -> Result<(), String> {
        for (index, item) in self.items.iter().enumerate() {
            let id = &item.id;
            if id.trim().is_empty() || item.text.trim().is_empty() {
                return Err(format!("item {} needs both an id and a text", index + 1));
            }
            if self.items[..index].iter().any(|earlier| earlier.id == *id) {
                return Err(format!("two items have the id `{id}`; rename one"));
            }
            if item.deduct.is_negative() {
                return Err(format!("item `{id}` deducts less than 0; leave out the minus sign"));
            }
        }
        Ok(())
    }
}
