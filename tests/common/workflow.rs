//! For commands that write folders, or keep running.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// Every file below `folder`, by its path there.
pub fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
        let name = entry.path().strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
        (name, String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap()).into_owned())
    });
    files.collect()
}

/// The patience is for a loaded machine; only a test that is failing uses it up.
#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("gave up waiting until {what}");
}

/// A process that does not outlive a failed test.
pub struct Background(pub std::process::Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
