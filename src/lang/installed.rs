//! The machine's toolchains, each found on first use.

use super::registry::{languages, with_id};
use super::toolchain::Toolchain;
use crate::exec::Sandbox;
use crate::prelude::*;
use crate::threads::Memo;

type Lookup = Result<Arc<dyn Toolchain>, Fault>;

pub struct Toolchains {
    sandbox: Arc<Sandbox>,
    always_fresh: bool,
    students: usize,
    /// Problems that set a language up alike share its toolchain.
    found: Memo<(&'static str, LanguageSettings), Lookup>,
}

impl Toolchains {
    pub fn new(sandbox: Arc<Sandbox>, always_fresh: bool) -> Self {
        Self { sandbox, always_fresh, students: 0, found: Memo::new() }
    }

    pub fn expect_students(&mut self, students: usize) {
        self.students = students;
    }

    pub fn get(&self, language: &'static str, settings: &LanguageSettings) -> Lookup {
        let find = || {
            let sandbox = self.sandbox.clone();
            let found = with_id(language).find_toolchain(sandbox, self.always_fresh, settings)?;
            found.expect_students(self.students);
            Ok(found)
        };
        self.found.get(&(language, settings.clone()), find)
    }

    /// By language, for those that have any.
    pub fn counters(&self) -> impl Iterator<Item = (&'static str, serde_json::Value)> {
        let found = self.found.finished();
        languages().filter_map(move |language| {
            let id = language.profile().id;
            let own = found.iter().filter(|((used, _), _)| *used == id);
            let counters = own.filter_map(|(_, toolchain)| toolchain.as_ref().ok()?.counters());
            Some((id, counters.reduce(added).or_else(|| language.idle_counters())?))
        })
    }
}

fn added(mut total: serde_json::Value, more: serde_json::Value) -> serde_json::Value {
    for (name, count) in total.as_object_mut().into_iter().flatten() {
        *count = (count.as_u64().unwrap_or(0) + more[name].as_u64().unwrap_or(0)).into();
    }
    total
}
