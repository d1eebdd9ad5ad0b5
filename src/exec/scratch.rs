//! Temporary folders. Each grader holds a lock on its own, so an unlocked one is a leftover.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::sync::Mutex;
use std::time::Duration;

use super::platform;
use crate::paths;
use crate::prelude::*;
use crate::threads::lock;

const PREFIX: &str = "grader-scratch-";
const LOCK: &str = "lock";

/// The roots that this process has made; `None` once we have been interrupted.
static ROOTS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

/// The private folder that holds all the scratch of one [`super::Sandbox`].
pub struct ScratchRoot {
    path: PathBuf,
    pub has_guest: bool,
    _lock: File,
}

pub struct Scratch {
    path: PathBuf,
    root: Arc<ScratchRoot>,
}

impl ScratchRoot {
    pub fn create() -> Result<Arc<Self>, Fault> {
        let base = std::env::temp_dir();
        let mut roots = lock(&ROOTS);
        let roots = roots.as_mut().ok_or_else(Fault::interrupted)?;
        let root = Self::create_in(&base).map_err(|cause| unusable(&base, &cause))?;
        roots.push(root.path.clone());
        Ok(Arc::new(root))
    }

    fn create_in(base: &Path) -> io::Result<Self> {
        let base = platform::real_path(base)?;
        clear_leftovers_in(&base);
        // Until the lock is held, another run may take the folder for a leftover and remove it.
        loop {
            let folder =
                tempfile::Builder::new().prefix(PREFIX).rand_bytes(12).tempdir_in(&base)?;
            let path = folder.path().join(LOCK);
            let lock = match File::create(&path) {
                Err(_) if !folder.path().exists() => continue,
                lock => lock?,
            };
            if lock.lock().is_err() || path.exists() {
                let has_guest = platform::make_private(folder.path())?;
                return Ok(Self { path: folder.keep(), has_guest, _lock: lock });
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(self: &Arc<Self>) -> Result<Scratch, Fault> {
        lock(&ROOTS).as_ref().ok_or_else(Fault::interrupted)?;
        let folder = tempfile::Builder::new().prefix("d").rand_bytes(12).tempdir_in(&self.path);
        let folder = folder.map_err(|cause| unusable(&self.path, &cause))?;
        Ok(Scratch { path: folder.keep(), root: Arc::clone(self) })
    }
}

impl Scratch {
    /// For work that needs no sandbox.
    pub fn new() -> Result<Self, Fault> {
        ScratchRoot::create()?.folder()
    }

    /// Makes it as new, in the same place. Call when no program is running in it.
    pub fn empty(&self) -> std::io::Result<()> {
        #[cfg(unix)]
        if self.root.has_guest {
            std::os::unix::fs::lchown(&self.path, Some(0), Some(0))?;
        }
        fs::read_dir(&self.path)?.try_for_each(|entry| match entry? {
            entry if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path()),
            entry => fs::remove_file(entry.path()),
        })
    }

    /// A new folder in this one, to be removed sooner.
    pub(super) fn inner(&self, name: &str) -> Result<Self, Fault> {
        let path = self.path.join(name);
        fs::create_dir(&path).map_err(|cause| unusable(&self.path, &cause))?;
        Ok(Self { path, root: Arc::clone(&self.root) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchRoot {
    fn drop(&mut self) {
        remove_root(&self.path);
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Removes this process's scratch, and refuses to make more.
pub fn remove_all() {
    let roots = lock(&ROOTS).take();
    roots.iter().flatten().for_each(|root| remove_root(root));
}

pub fn unusable(folder: &Path, cause: &dyn std::fmt::Display) -> Fault {
    Fault(format!(
        "cannot use the temporary folder {}: {cause}; make room there, or set TMPDIR to another",
        folder.display()
    ))
}

/// Removes the scratch of every grader that was killed.
pub fn clear_leftovers() {
    clear_leftovers_in(&std::env::temp_dir());
}

fn clear_leftovers_in(base: &Path) {
    let named =
        paths::entries(base).filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX));
    named.for_each(|entry| clear_if_leftover(&entry.path()));
}

fn clear_if_leftover(root: &Path) {
    /// Without a lock to ask, only age shows that the owner has gone.
    const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);
    let Ok(metadata) = root.symlink_metadata() else { return };
    if !metadata.is_dir() || !platform::is_ours(&metadata) || fs::remove_dir(root).is_ok() {
        return;
    }
    let lock = File::options().write(true).open(root.join(LOCK));
    let is_leftover = match lock.as_ref().map(File::try_lock) {
        Ok(Ok(())) => true,
        Ok(Err(TryLockError::WouldBlock)) => false,
        _ => metadata.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age > ABANDONED)),
    };
    if is_leftover {
        remove_root(root);
    }
}

/// The lock goes last, so that a removal which is cut short still leaves a known leftover.
fn remove_root(root: &Path) {
    let folders = paths::entries(root).filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.for_each(|entry| remove(&entry.path()));
    remove(root);
}

/// Removes a folder whatever a program left in it. Links are removed, never followed.
fn remove(folder: &Path) {
    const ROUNDS: usize = 1000;
    if fs::remove_dir(folder).is_ok() {
        return;
    }
    for round in 0..ROUNDS {
        match fs::remove_dir_all(folder) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {}
            _ => return,
        }
        let mut moved = 0;
        loosen(folder, 0, &mut |deep| {
            moved += 1;
            let _ = fs::rename(deep, folder.join(format!("deep-{round}-{moved}")));
        });
        if moved == 0 && round > 1 {
            return;
        }
    }
}

/// Opens up unreadable folders, and has those that are nested too deep to name moved to the top.
fn loosen(folder: &Path, depth: usize, lift: &mut impl FnMut(&Path)) {
    const DEEPEST: usize = 200;
    const LONGEST: usize = 700;
    platform::open_up(folder);
    if depth > 1 && (depth >= DEEPEST || folder.as_os_str().len() > LONGEST) {
        return lift(folder);
    }
    for entry in paths::entries(folder) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            loosen(&entry.path(), depth + 1, lift);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_run_clears_what_a_dead_one_left_and_spares_a_live_one() {
        let base = tempfile::tempdir().unwrap();
        let live = ScratchRoot::create_in(base.path()).unwrap();
        let (dead, unrelated) = (base.path().join("grader-scratch-dead"), base.path().join("mine"));
        for folder in [&dead, &unrelated] {
            fs::create_dir(folder).unwrap();
            fs::write(folder.join(LOCK), "").unwrap();
        }
        let barely_begun = base.path().join("grader-scratch-empty");
        fs::create_dir(&barely_begun).unwrap();
        let _next = ScratchRoot::create_in(base.path()).unwrap();
        assert!(
            live.path().exists() && unrelated.exists() && !dead.exists() && !barely_begun.exists()
        );
    }
}
