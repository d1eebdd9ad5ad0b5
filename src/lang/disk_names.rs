//! Paths that a student's machine allows, and that another disk may refuse or confuse.

use unicode_normalization::UnicodeNormalization;

use crate::prelude::*;

#[derive(Debug, Clone, Copy)]
pub struct DiskRules {
    /// In bytes.
    longest_name: usize,
    /// Leaves room for the folder that the files go in.
    longest_path: usize,
    /// Letter case and Unicode forms do not tell names apart.
    folds_names: bool,
    is_windows: bool,
}

impl DiskRules {
    pub const THIS_MACHINE: Self = Self {
        longest_name: 255,
        longest_path: if cfg!(target_os = "macos") { 700 } else { 3000 },
        folds_names: cfg!(any(windows, target_os = "macos")),
        is_windows: cfg!(windows),
    };

    /// For folders that may be shared or copied. An encrypted home folder has the shortest names.
    pub const ANY_MACHINE: Self =
        Self { longest_name: 143, longest_path: 700, folds_names: true, is_windows: true };

    /// Those of `files` that cannot be written beside the others, and why.
    pub fn refused(self, files: &FileSet) -> BTreeMap<&RelPath, &'static str> {
        // Each file and folder so far: how it is spelled, and whether it is a file.
        let mut taken: HashMap<String, (&str, bool)> = HashMap::new();
        let mut refused = BTreeMap::new();
        for path in files.keys() {
            let text = path.as_str();
            let mut ends = text.match_indices('/').map(|(at, _)| at).chain([text.len()]);
            let clashes = |end: usize| {
                let place = (&text[..end], end == text.len());
                *taken.entry(self.folded(place.0)).or_insert(place) != place
            };
            let clash = || ends.any(clashes).then_some("it clashes with another file or folder");
            refused.extend(self.objection(text).or_else(clash).map(|why| (path, why)));
        }
        refused
    }

    fn objection(self, path: &str) -> Option<&'static str> {
        if path.len() > self.longest_path || path.split('/').any(|it| it.len() > self.longest_name)
        {
            Some("it is too long")
        } else if self.is_windows && path.split('/').any(is_refused_by_windows) {
            Some("Windows does not allow it")
        } else {
            None
        }
    }

    fn folded(self, path: &str) -> String {
        if self.folds_names { path.to_lowercase().nfc().collect() } else { path.to_owned() }
    }
}

/// A name that was legal where it was written is neither the student's mistake nor our fault.
pub fn refused_name(name: &str, why: &str) -> BuildFailure {
    let what = format!("The grading machine cannot use the name {}: {why}.", shown(name));
    let remedy = "rename it in a copy, and give that to `grader settle ID --patched FOLDER`";
    BuildFailure::NeedsAttention(Explanation::new(what, Remedy::advising(remedy, PATCHED)))
}

fn is_refused_by_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let is_port = matches!(
        stem.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    is_port
        || ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || name.ends_with(['.', ' '])
        || name.contains(|c: char| c.is_ascii_control() || "<>:\"|?*".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_some_disk_would_refuse_or_confuse_is_refused() {
        let (long, deep) = ("é".repeat(72), "a/".repeat(400) + "z");
        let fine = ["A.x", "b", "console.x", "d/a", "d/b", "e\u{301}", "com10"];
        let refused = ["a.x", "b/c", "d/aux.x", "d./a", "what?", "\u{E9}", "COM1", &long, &deep];
        let paths = fine.iter().chain(&refused).filter_map(|path| RelPath::new(path));
        let files: FileSet = paths.map(|path| (path, Arc::default())).collect();
        let found = DiskRules::ANY_MACHINE.refused(&files);
        let found: BTreeSet<&str> = found.keys().map(|path| path.as_str()).collect();
        assert_eq!(found, refused.into());
    }
}
