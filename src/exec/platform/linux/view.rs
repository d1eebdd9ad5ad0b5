//! The part of the file system that a program may see, which both Linux tiers enforce.

use std::fs;
use std::path::Component;

use crate::exec::protocol::Plan;
use crate::prelude::*;

/// What toolchains and the programs that they build load. Those that are absent are skipped.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/crypto-policies",
    "/nix/store",
    "/gnu/store",
];

/// Without /dev/random, some runtimes spend seconds naming a temporary file.
pub const READABLE_DEVICES: &[&str] = &["/dev/zero", "/dev/random", "/dev/urandom"];
pub const NULL_DEVICE: &str = "/dev/null";

/// In order of precedence, where one path is given twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grant {
    Write,
    Read,
    Hide,
}

#[derive(Debug, Default)]
pub struct View {
    /// Real paths, parents first. The nearest entry above a file decides its fate.
    pub entries: Vec<(PathBuf, Grant)>,
    /// The links by which the entries were named, and what each one says.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl View {
    pub fn of(plan: &Plan) -> Self {
        let system = SYSTEM.iter().map(PathBuf::from);
        let readable = system.chain(plan.readable().cloned()).map(|path| (path, Grant::Read));
        let writable = plan.writable().map(|path| (path.clone(), Grant::Write));
        let secrets = plan.secrets.iter().chain([&plan.scratch_root]);
        Self::from_grants(
            readable.chain(writable).chain(secrets.map(|it| (it.clone(), Grant::Hide))),
        )
    }

    fn from_grants(grants: impl Iterator<Item = (PathBuf, Grant)>) -> Self {
        let mut view = Self::default();
        let mut wanted = Vec::new();
        for (path, grant) in grants {
            let mut links = Vec::new();
            let real = resolve(&path, &mut links);
            if grant == Grant::Hide {
                wanted.push((real, grant));
            } else if real.exists() {
                wanted.push((real, grant));
                view.links.append(&mut links);
            }
        }
        wanted.sort();
        wanted.dedup_by(|later, first| later.0 == first.0);
        for (path, grant) in wanted {
            let above = view.grant_at(&path);
            if grant != above && (above, grant) != (Grant::Write, Grant::Read) {
                view.entries.push((path, grant));
            }
        }
        view
    }

    pub fn grant_at(&self, path: &Path) -> Grant {
        let nearest = self.entries.iter().rev().find(|(entry, _)| path.starts_with(entry));
        nearest.map_or(Grant::Hide, |&(_, grant)| grant)
    }

    pub fn hides_something_in(&self, folder: &Path) -> bool {
        self.entries.iter().any(|(path, grant)| *grant == Grant::Hide && path.starts_with(folder))
    }
}

/// Like `canonicalize`, but notes each link on the way, and accepts a path that is not there yet.
fn resolve(path: &Path, links: &mut Vec<(PathBuf, PathBuf)>) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut real = PathBuf::from("/");
    for part in path.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            Component::Normal(name) => {
                let next = real.join(name);
                real = match fs::read_link(&next) {
                    Ok(target) if links.len() < MOST_LINKS => {
                        let onward = real.join(&target);
                        links.push((next, target));
                        resolve(&onward, links)
                    }
                    _ => next,
                };
            }
            _ => {}
        }
    }
    real
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_grant_decides_wherever_a_link_leads() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        fs::create_dir_all(top.join("tools/course/kit")).unwrap();
        std::os::unix::fs::symlink("tools/course", top.join("link")).unwrap();
        let grants = [("link/kit", Grant::Read), ("tools", Grant::Read), ("link", Grant::Hide)];
        let view = View::from_grants(grants.into_iter().map(|(name, it)| (top.join(name), it)));
        assert_eq!(view.grant_at(&top.join("tools/cc")), Grant::Read);
        assert_eq!(view.grant_at(&top.join("tools/course/a.out")), Grant::Hide);
        assert_eq!(view.grant_at(&top.join("tools/course/kit/bin")), Grant::Read);
        assert_eq!(view.grant_at(&top.join("elsewhere")), Grant::Hide);
        assert_eq!(view.links, [(top.join("link"), "tools/course".into())]);
    }
}
