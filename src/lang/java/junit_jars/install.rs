//! The one command that installs what is missing.

use std::fs;

use super::catalogue::Kit;
use crate::prelude::*;

/// A family's name in `os-release`, and its command, in the order of [`Kit::system_packages`].
const SYSTEMS: [(&str, &str); 3] =
    [("debian", "sudo apt install"), ("fedora", "sudo dnf install"), ("arch", "sudo pacman -S")];

pub fn advice(missing: &[Kit]) -> Fault {
    let system = fs::read_to_string("/etc/os-release").unwrap_or_default();
    Fault::new(format!(
        "the unit tests need {}, and no complete copy that this JDK can load was found; list its \
         jars under the problem's `libraries`, or install it with:\n{}",
        missing.iter().map(|kit| kit.name).unique().join(" and "),
        command(missing, &system)
    ))
}

/// Maven serves wherever the system has no package.
pub fn command(missing: &[Kit], os_release: &str) -> String {
    let ids =
        os_release.lines().filter_map(|it| it.strip_prefix("ID=").or(it.strip_prefix("ID_LIKE=")));
    let ids = ids.flat_map(|ids| ids.split(['"', '\'', ' '])).collect_vec();
    let packaged = SYSTEMS.iter().enumerate().find_map(|(number, (id, install))| {
        let mut packages = missing.iter().map(|kit| kit.system_packages[number]).unique();
        let has_all = ids.contains(id) && !packages.clone().contains("");
        has_all.then(|| format!("{install} {}", packages.join(" ")))
    });
    let fetch = |kit: &Kit| format!("mvn dependency:get \"-Dartifact={}\"", kit.download);
    packaged.unwrap_or_else(|| missing.iter().map(fetch).unique().join(" && "))
}
