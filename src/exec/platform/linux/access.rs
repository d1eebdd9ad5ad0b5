//! Landlock: the restricted tier's wall around files, and the full tier's second one.

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};

use super::view::{Grant, NULL_DEVICE, READABLE_DEVICES, View};
use super::{checked, unable_to};
use crate::exec::protocol::Plan;
use crate::paths;
use crate::prelude::*;

/// The newest version whose rights we use. Older kernels enforce those that they know.
const NEWEST: ABI = ABI::V6;

/// Facts about the machine. The rest of /proc would show other processes' command lines.
const MACHINE_FACTS: &[&str] = &["/proc/cpuinfo", "/proc/meminfo", "/proc/stat"];

pub struct Access {
    rules: RulesetCreated,
    version: i64,
}

impl Access {
    pub fn prepare(plan: &Plan) -> Result<Option<Self>, Fault> {
        let version = match (plan.tier, kernel_version()) {
            (Tier::LimitsOnly, _) => return Ok(None),
            // The first version forbids moving a file between folders, which namespaces allow.
            (Tier::Full, Err(_) | Ok(1)) => return Ok(None),
            (_, version) => version.map_err(unable_to("use Landlock"))?,
        };
        let rules = rules(plan).map_err(unable_to("use Landlock"))?;
        Ok(Some(Self { rules, version }))
    }

    pub fn scopes_signals(&self) -> bool {
        self.version >= 6
    }

    /// Call between fork and exec.
    pub fn enforce(&self) -> Result<(), Fault> {
        let mut rules = self.rules.try_clone().map_err(unable_to("use Landlock"))?;
        // Runtimes find their stack through /proc/self/maps.
        let status = allow(&mut rules, "/proc/self".as_ref(), reading())
            .and_then(|()| rules.restrict_self())
            .map_err(unable_to("use Landlock"))?;
        if status.ruleset == RulesetStatus::NotEnforced {
            return Err(Fault::new("this kernel does not enforce Landlock"));
        }
        Ok(())
    }
}

fn kernel_version() -> std::io::Result<i64> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call takes no memory, and returns a number, not a descriptor.
    checked(unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION)
    })
}

fn reading() -> BitFlags<AccessFs> {
    AccessFs::from_read(NEWEST)
}

fn rules(plan: &Plan) -> Result<RulesetCreated, RulesetError> {
    let everything = AccessFs::from_all(NEWEST);
    let mut rules =
        Ruleset::default().handle_access(everything)?.scope(Scope::from_all(NEWEST))?.create()?;
    allow(&mut rules, NULL_DEVICE.as_ref(), everything)?;
    for folder in plan.writable() {
        allow(&mut rules, folder, everything & !(AccessFs::MakeBlock | AccessFs::MakeChar))?;
    }
    if plan.tier == Tier::Full {
        allow(&mut rules, "/".as_ref(), reading())?;
        return Ok(rules);
    }
    for file in READABLE_DEVICES.iter().chain(MACHINE_FACTS) {
        allow(&mut rules, file.as_ref(), reading())?;
    }
    let view = View::of(plan);
    for (path, _) in view.entries.iter().filter(|(_, grant)| *grant == Grant::Read) {
        allow_around_secrets(&mut rules, path, &view)?;
    }
    Ok(rules)
}

/// Landlock has no exceptions, so a folder with a secret in it is granted entry by entry.
fn allow_around_secrets(
    rules: &mut RulesetCreated,
    path: &Path,
    view: &View,
) -> Result<(), RulesetError> {
    if !view.hides_something_in(path) {
        return allow(rules, path, reading());
    }
    for entry in paths::entries(path) {
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        if !is_link && view.grant_at(&entry.path()) != Grant::Hide {
            allow_around_secrets(rules, &entry.path(), view)?;
        }
    }
    Ok(())
}

/// What cannot be opened is left forbidden.
fn allow(
    rules: &mut RulesetCreated,
    path: &Path,
    rights: BitFlags<AccessFs>,
) -> Result<(), RulesetError> {
    let Ok(place) = PathFd::new(path) else { return Ok(()) };
    let rights = if path.is_dir() { rights } else { rights & AccessFs::from_file(NEWEST) };
    rules.add_rule(PathBeneath::new(place, rights)).map(drop)
}
