//! The machine's toolchains, each found on first use.

use std::sync::OnceLock;

use super::registry::{profiles, with_id};
use super::toolchain::Toolchain;
use crate::exec::Sandbox;
use crate::prelude::*;

type Lookup = OnceLock<Result<Arc<dyn Toolchain>, Fault>>;

pub struct Toolchains {
    sandbox: Arc<Sandbox>,
    always_fresh: bool,
    by_language: BTreeMap<&'static str, Lookup>,
}

impl Toolchains {
    pub fn new(sandbox: Arc<Sandbox>, always_fresh: bool) -> Self {
        let by_language = profiles().map(|profile| (profile.id, OnceLock::new())).collect();
        Self { sandbox, always_fresh, by_language }
    }

    pub fn get(&self, language: &'static str) -> Result<Arc<dyn Toolchain>, Fault> {
        let find = || with_id(language).find_toolchain(self.sandbox.clone(), self.always_fresh);
        self.by_language[language].get_or_init(find).clone()
    }

    /// By language, for those that have any.
    pub fn counters(&self) -> impl Iterator<Item = (&'static str, serde_json::Value)> {
        self.by_language.iter().filter_map(|(&id, found)| match found.get() {
            Some(Ok(toolchain)) => Some((id, toolchain.counters()?)),
            _ => Some((id, with_id(id).idle_counters()?)),
        })
    }
}
