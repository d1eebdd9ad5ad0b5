//! Has the system's GCC start the gold linker itself, and show it one small folder of libraries.
//! Gold lists every folder that it is given, and the system's have thousands of files.

use super::disk;
use crate::prelude::*;

pub const PROGRAM: &str = "ld.gold";

/// Asks GCC where its libraries are. Ask in the sandbox, where the user's `LIBRARY_PATH` adds nothing.
pub const QUESTION: &str = "-print-search-dirs";

/// What an ordinary link looks for. The first that a folder has of each stands for it.
const LIBRARIES: [&[&str]; 10] = [
    &["libc.so"],
    &["libm.so"],
    &["libpthread.so", "libpthread.a"],
    &["libdl.so", "libdl.a"],
    &["librt.so", "librt.a"],
    &["libutil.so", "libutil.a"],
    &["libgcc.a"],
    &["libgcc_s.so"],
    &["libgcc_s.so.1"],
    &["libstdc++.so"],
];

/// GCC's flags for such a link, which must be able to read `folder`. `answer` is to [`QUESTION`].
pub fn prepare(folder: &Path, answer: &str) -> Option<Vec<String>> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
    let name = folder.to_str().filter(|it| it.chars().all(is_plain))?;
    disk::make_folder(folder).ok()?;
    let (_, searched) = answer.lines().last()?.split_once('=')?;
    let searched = std::env::split_paths(searched).collect_vec();
    for names in LIBRARIES {
        let mut places = searched.iter().cartesian_product(names);
        if let Some((home, name)) = places.find(|(home, name)| home.join(name).is_file()) {
            let script = format!("INPUT(\"{}\")\n", home.join(name).display());
            disk::write_file(&folder.join(name), script.as_bytes()).ok()?;
        }
    }
    let specs = format!("*linker:\n{PROGRAM}\n\n*link_libgcc:\n-nostdlib -L{name}\n\n");
    disk::write_file(&folder.join("specs"), specs.as_bytes()).ok()?;
    Some(vec![format!("-specs={name}/specs"), "-fno-use-linker-plugin".into()])
}
