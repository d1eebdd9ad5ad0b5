//! The data files that one warm JVM can read: those of its own runs, and no others.

use std::fs;
use std::sync::OnceLock;

use crate::exec::{Exchange, Sandbox, Scratch};
use crate::prelude::*;
use crate::threads::Memo;

/// The JVM copies files up to this size into its folder, where a program may change them. Others
/// it links to, and a program that would change one gets a fresh JVM.
const LARGEST_COPY: usize = 1 << 20;
const ALL_COPIES: usize = 8 << 20;

/// Well within the number that the sandbox lets any program make.
const MOST_FILES: usize = 2048;

/// Each data file on disk, written once for all JVMs, none of which can see this folder.
pub struct Originals {
    folder: OnceLock<Option<Scratch>>,
    paths: Memo<Digest, Option<PathBuf>>,
}

impl Originals {
    pub fn new() -> Self {
        Self { folder: OnceLock::new(), paths: Memo::new() }
    }

    fn path_of(&self, sandbox: &Sandbox, file: &DataFile) -> Option<PathBuf> {
        let folder = self.folder.get_or_init(|| sandbox.scratch().ok()).as_ref()?;
        self.paths.get(&file.digest, || {
            let path = folder.path().join(file.digest.to_string());
            fs::write(&path, &file.bytes).ok()?;
            // A JVM may run as another user, whatever our umask.
            #[cfg(unix)]
            fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o444)).ok()?;
            Some(path)
        })
    }
}

/// A folder of hard links, each named by its digest.
pub struct Shelf {
    folder: Scratch,
    stocked: HashSet<Digest>,
}

/// A data file, as the JVM is told of it.
pub struct Stocked<'a> {
    pub path: &'a str,
    pub name_on_shelf: String,
    pub is_copied: bool,
}

impl Shelf {
    pub fn new(sandbox: &Sandbox) -> Option<Self> {
        Some(Self { folder: sandbox.scratch().ok()?, stocked: HashSet::new() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Adds what a run needs. `None` if only a fresh JVM can be given that.
    pub fn stock<'a>(
        &mut self,
        sandbox: &Sandbox,
        originals: &Originals,
        exchange: Exchange<'a>,
    ) -> Option<Vec<Stocked<'a>>> {
        if exchange.data.len() > MOST_FILES {
            return None;
        }
        let (mut listed, mut room) = (Vec::new(), ALL_COPIES);
        for (path, file) in exchange.data {
            if exchange.files.iter().any(|(name, _)| *name == path.as_str()) {
                continue;
            }
            let name_on_shelf = file.digest.to_string();
            if !self.stocked.contains(&file.digest) {
                let (original, place) =
                    (originals.path_of(sandbox, file)?, self.path().join(&name_on_shelf));
                fs::hard_link(original, place).ok()?;
                self.stocked.insert(file.digest);
            }
            let is_copied = file.bytes.len() <= LARGEST_COPY.min(room);
            room -= if is_copied { file.bytes.len() } else { 0 };
            listed.push(Stocked { path: path.as_str(), name_on_shelf, is_copied });
        }
        Some(listed)
    }
}
