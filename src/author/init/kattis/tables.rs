//! Writes settings as a person would.

use toml_edit::{Item, Table, Value};

/// `[outer.name]`, made if it is not there.
pub fn subtable<'t>(settings: &'t mut Table, outer: &str, name: &str) -> &'t mut Table {
    [outer, name].into_iter().fold(settings, |table, key| {
        let mut new = Table::new();
        new.set_implicit(true);
        table.entry(key).or_insert(Item::Table(new)).as_table_mut().expect("it was made a table")
    })
}

/// Without a decimal point if it is whole.
pub fn number(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

/// `None` for an empty one.
pub fn list(words: &[String]) -> Option<Value> {
    (!words.is_empty()).then(|| words.iter().collect())
}
