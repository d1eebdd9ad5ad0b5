//! A problem's `libraries` on disk, built once for a whole class.

use super::compiler::{CCompiler, path_word, words};
use super::formats;
use super::options::BuildOptions;
use super::outline::COutline;
use super::profile::{Dialect, is_source};
use crate::exec::Scratch;
use crate::lang::disk;
use crate::paths;
use crate::prelude::*;

const ARCHIVE: &str = "course-sources.a";

#[derive(Default)]
pub struct CShelf {
    folder: Option<Scratch>,
    pub include_flags: Vec<String>,
    pub link_flags: Vec<String>,
    /// Those with shared libraries.
    pub library_folders: Vec<PathBuf>,
}

impl CShelf {
    pub fn new(
        compiler: &CCompiler,
        options: &BuildOptions,
        files: &FileSet,
    ) -> Result<Self, Fault> {
        let mut files = files.clone();
        files.retain(|path, bytes| is_source(path.as_str()) || formats::is_native_library(bytes));
        if files.is_empty() {
            return Ok(Self::default());
        }
        let scratch = compiler.sandbox.scratch()?;
        let (root, mut shelf) = (scratch.path(), Self::default());
        disk::write_all(root, &files)?;
        shelf.include_flags = vec!["-isystem".into(), path_word(root)];
        let sources = files.keys().filter(|it| is_source(it.as_str()));
        for folder in sources.map(|it| paths::folder(it.as_str())).unique() {
            // A library's inner `time.h` must not stand in for the system's.
            let flag =
                if paths::file_name(folder) == "include" { "-isystem" } else { "-idirafter" };
            shelf.include_flags.extend([flag.into(), path_word(&root.join(folder))]);
        }
        shelf.compile_sources(compiler, options, &files, root)?;
        for (path, bytes) in files.iter().filter(|(path, _)| !is_source(path.as_str())) {
            let folder = root.join(paths::folder(path.as_str()));
            // By its name alone, since the program may be run with another copy of the shelf.
            shelf
                .link_flags
                .extend([format!("-L{}", path_word(&folder)), format!("-l:{}", path.file_name())]);
            if let Some(name) = versioned_name(path.file_name(), bytes) {
                disk::write_file(&folder.join(name), bytes)?;
            }
            shelf.library_folders.push(folder);
        }
        // Twice, so that their order does not matter.
        shelf.link_flags.extend_from_within(..);
        Ok(Self { folder: Some(scratch), ..shelf })
    }

    pub fn readable(&self) -> Option<PathBuf> {
        self.folder.as_ref().map(|it| it.path().to_owned())
    }

    /// Into an archive, from which a program takes only what it lacks.
    fn compile_sources(
        &mut self,
        compiler: &CCompiler,
        options: &BuildOptions,
        files: &FileSet,
        root: &Path,
    ) -> Result<(), Fault> {
        let mut objects = Vec::new();
        for (path, bytes) in files.iter().filter(|(path, _)| is_source(path.as_str())) {
            let text = String::from_utf8_lossy(bytes);
            let unit = Dialect::of_unit(path, &text)
                .filter(|it| [Dialect::C, options.dialect].contains(it));
            let Some(unit) = unit.filter(|_| !COutline::of(&text).has_main()) else { continue };
            let object = format!("{}-{}.o", objects.len(), paths::stem(path.as_str()));
            // The course's rules are for its students.
            let mut flags = options.flags(unit);
            flags.retain(|flag| ["-D", "-I", "-m"].iter().any(|it| flag.starts_with(it)));
            let standard = options.defaults(unit).into_iter().filter(|_| unit == Dialect::Cpp);
            flags.extend(standard.chain(words("-O2 -w -fno-omit-frame-pointer -c -x")));
            flags.extend([unit.flag().into(), format!("./{path}"), "-o".into(), object.clone()]);
            let run = compiler.run(
                &compiler.path,
                &[flags, self.include_flags.clone()].concat(),
                root,
                &[],
            )?;
            run.or_fault(&format!(
                "the library's {path} does not compile; mend it, or move it to `provided` if it uses students' code"
            ))?;
            objects.push(object);
        }
        if !objects.is_empty() {
            let args = [vec!["rcs".into(), ARCHIVE.into()], objects].concat();
            compiler
                .run(&compiler.needed_tool("ar")?, &args, root, &[])?
                .or_fault("cannot archive the libraries")?;
            self.link_flags.push(path_word(&root.join(ARCHIVE)));
        }
        Ok(())
    }
}

/// Programs ask for `libx.so` by the name inside it, such as `libx.so.1`.
fn versioned_name<'a>(name: &str, library: &'a [u8]) -> Option<&'a str> {
    let start = memchr::memmem::find(library, format!("\0{name}.").as_bytes())? + 1;
    let found = str::from_utf8(library[start..].split(|byte| *byte == 0).next()?).ok()?;
    found[name.len() + 1..].split('.').all(is_number).then_some(found)
}
