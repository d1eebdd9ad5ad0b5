//! The lints that are errors without anyone asking, which differ by compiler and edition.

use super::installation::Installation;
use crate::exec::{Command, Exchange, Sandbox};
use crate::lang::compiling;
use crate::prelude::*;

/// Their names, as messages give them. It is a fault if `rustc` does not know the edition.
pub fn denied_by_default(
    sandbox: &Sandbox,
    installation: &Installation,
    edition: &str,
) -> Result<BTreeSet<String>, Fault> {
    let command = Command {
        program: installation.rustc.clone(),
        args: vec!["-Whelp".into(), format!("--edition={edition}").into()],
        readable: installation.surroundings()?.1,
        limits: compiling::LIMITS,
        ..Command::default()
    };
    let Execution { stdout, stderr, .. } = sandbox.run(&command, Exchange::default())?;
    // Each row has a name, a default level and a description.
    let denied: BTreeSet<String> = (String::from_utf8_lossy(&stdout).lines())
        .filter_map(|row| row.split_whitespace().next_tuple())
        .filter(|(_, level)| matches!(*level, "deny" | "forbid"))
        .map(|(name, _)| name.replace('-', "_"))
        .collect();
    match denied.is_empty() {
        true => Err(compiling::broke("rustc", &String::from_utf8_lossy(&stderr))),
        false => Ok(denied),
    }
}
