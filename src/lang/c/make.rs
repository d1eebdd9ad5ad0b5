//! Builds a submission with its own Makefile, and works out which program that made.

use super::build::{CBuild, Product, place_flags};
use super::compiler::{driver_name, path_word, twin};
use super::formats;
use super::pool::{PoolFile, SourcePool};
use super::profile::Dialect;
use super::recipe::CRecipe;
use crate::lang::namesakes::is_same_name;
use crate::lang::{disk, locate};
use crate::paths;
use crate::prelude::*;

/// In the order in which `make` looks.
const NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const COMPILERS: [&str; 3] = ["cc", "gcc", "clang"];

/// The Makefile in the folder of `source`, or the nearest above it.
pub fn nearest<'a>(pool: &SourcePool<'a>, source: &PoolFile<'_>) -> Option<&'a RelPath> {
    let rank = |path: &'a RelPath| {
        let folder = paths::folder(path.as_str());
        let order =
            NAMES.iter().position(|name| *name == paths::without_copy_mark(path.file_name()))?;
        paths::is_within(source.path.as_str(), folder).then_some((
            usize::MAX - folder.len(),
            order,
            path,
        ))
    };
    pool.files.keys().copied().filter_map(rank).min().map(|(.., path)| path)
}

/// `None` if it succeeded without making the program.
pub fn product(
    build: CBuild<'_>,
    program: &Program,
    makefile: &RelPath,
) -> Result<Option<Product>, Fault> {
    let compiler = build.compiler;
    let (site, tools) = (compiler.sandbox.scratch()?, compiler.sandbox.scratch()?);
    let home = paths::folder(makefile.as_str());
    let mut files = with_includes_respelt(build.recipe, &program.files);
    let rules = with_plain_compilers(&decode_lines(&files[makefile]));
    files.insert(makefile.clone(), rules.into_bytes().into());
    // The student's copies were left out, and the Makefile expects them by their names.
    let own_folders = program.sources.iter().map(|it| paths::folder(it.as_str()));
    for (folder, path) in own_folders.chain([home]).unique().cartesian_product(&program.provided) {
        let place = RelPath::new(&paths::join(folder, path.file_name()));
        files.extend(place.map(|place| (place, program.files[path].clone())));
    }
    disk::write_all(site.path(), &files)?;
    for dialect in [Dialect::C, Dialect::Cpp] {
        write_compilers(build, dialect, tools.path(), site.path())?;
    }

    let make = compiler.needed_tool("make")?;
    let readable = [build.readable(), vec![tools.path().to_owned()]].concat();
    let folders =
        [tools.path().to_owned()].into_iter().chain(std::env::split_paths(&compiler.search_path));
    let search_path = locate::search_path(folders.collect_vec().iter().map(PathBuf::as_path))?;
    let names = build
        .recipe
        .names
        .iter()
        .filter(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'));
    for target in [None].into_iter().chain(names.unique().map(Some)) {
        let args =
            ["-f".to_owned(), makefile.file_name().to_owned()].into_iter().chain(target.cloned());
        let mut command = compiler.command(&make, &args.collect_vec(), site.path(), &readable);
        command.folder = Some(site.path().join(home));
        command.env.push(("PATH".into(), search_path.clone()));
        let run = compiler.run_command(&command)?;
        // Another problem's program may be what failed.
        match made(build, disk::read_all(site.path())?) {
            Some(bytes) => return Ok(Some(Ok(bytes))),
            None if target.is_none() && !run.succeeded() => return Ok(Some(Err(run))),
            None => {}
        }
    }
    Ok(None)
}

/// The Makefile says where headers are, but a name may be one that only Windows would find.
fn with_includes_respelt(recipe: &CRecipe, files: &FileSet) -> FileSet {
    let mut repairs = recipe.repairs.clone();
    for (path, repairs) in &mut repairs {
        let source = String::from_utf8_lossy(&files[path]);
        let name = |text: &str| paths::file_name(text.trim_matches(['"', '<', '>'])).to_owned();
        repairs.retain(|(range, text)| {
            let written = &source[range.clone()];
            text.starts_with(['"', '<']) && (written.contains('\\') || name(written) != name(text))
        });
    }
    CRecipe { repairs, ..CRecipe::default() }.repaired(files)
}

/// With `gcc` for `/usr/bin/gcc` or `gcc-9`, which are those of the student's machine.
fn with_plain_compilers(rules: &str) -> String {
    let is_a_gap = |c: char| c.is_whitespace() || "=@".contains(c);
    let plain = |piece: &str| {
        let word = piece.trim_end_matches(is_a_gap);
        let name = if word.starts_with('/') { paths::file_name(word) } else { word };
        let name = name.rsplit_once('-').filter(|it| is_number(it.1)).map_or(name, |it| it.0);
        let is_a_compiler = COMPILERS.contains(&&*driver_name(name, Dialect::C));
        format!("{}{}", if is_a_compiler { name } else { word }, &piece[word.len()..])
    };
    rules.split_inclusive(is_a_gap).map(plain).collect()
}

/// Whatever a Makefile calls its compiler, it gets the course's, with the course's flags.
fn write_compilers(
    build: CBuild<'_>,
    dialect: Dialect,
    folder: &Path,
    site: &Path,
) -> Result<(), Fault> {
    let Some(driver) = twin(&build.compiler.path, dialect) else { return Ok(()) };
    let line = |words: Vec<String>| {
        let quoted = shlex::try_join(words.iter().map(String::as_str));
        quoted.map_err(|cause| Fault(format!("cannot pass `flags` to a Makefile: {cause}")))
    };
    let is_own = dialect == build.options.dialect;
    let mut leading = build.leading_flags(dialect);
    // `gcc` may be given C++, and `g++` C.
    leading.retain(|flag| is_own || !flag.starts_with("-std="));
    let root = vec!["-iquote".into(), path_word(site)];
    let start = [vec![path_word(&driver)], leading, root, place_flags(site)];
    let mut warnings = build.options.flags(Dialect::C);
    warnings
        .retain(|it| dialect == Dialect::Cpp && ["-Wall", "-Wextra", "-Werror"].contains(&&**it));
    // The Makefile's own sanitizers could not run in the sandbox.
    let end = [vec!["-fno-sanitize=all".into()], warnings, build.binding_flags(dialect)].concat();
    let (start, end, link) = (line(start.concat())?, line(end)?, line(build.link_flags()?)?);
    // These would silence the course's warnings, wherever they stood.
    let dropped = if build.options.forgiving().is_some() { "-w | -Wno-*" } else { "''" };
    // An empty `obj` folder is not among the files that were handed in.
    let script = format!(
        "#!/bin/sh\nlast=\nfor word; do\n  shift\n  \
         case $last$word in -o*/*) path=${{word#-o}}; mkdir -p -- \"${{path%/*}}\" ;; esac\n  \
         case $word in -o) last=-o ;; *) last= ;; esac\n  \
         case $word in {dropped}) ;; *) set -- \"$@\" \"$word\" ;; esac\ndone\n\
         for word; do\n  case $word in -c | -S | -E | -M | -MM | -shared) \
         exec {start} \"$@\" {end} ;; esac\ndone\nexec {start} \"$@\" {end} -x none {link}\n"
    );
    let mut names = COMPILERS.iter().map(|name| driver_name(name, dialect));
    names.try_for_each(|name| disk::write_program(&folder.join(name), script.as_bytes()))
}

/// Of the programs that were built from the entry, the one with its name, or the only one.
fn made(build: CBuild<'_>, mut files: FileSet) -> Option<Arc<[u8]>> {
    let entry = build.recipe.units[0].0.file_name();
    let has_entry = |bytes: &[u8]| {
        let mut names = ['\0', '/'].iter().map(|lead| format!("{lead}{entry}\0"));
        names.any(|name| memchr::memmem::find(bytes, name.as_bytes()).is_some())
    };
    files.retain(|_, bytes| formats::is_a_program(bytes));
    let rank = |(path, bytes): &(RelPath, Arc<[u8]>)| {
        let is_named = |name: &String| is_same_name(paths::stem(path.as_str()), name);
        let name = build.recipe.names.iter().position(is_named);
        // A stripped program does not show its sources.
        let is_stripped = memchr::memmem::find(bytes, b".symtab\0").is_none();
        (has_entry(bytes) || (is_stripped && name.is_some())).then_some(name.unwrap_or(usize::MAX))
    };
    let ranked = files.into_iter().filter_map(|file| Some((rank(&file)?, file.1)));
    let best = ranked.min_set_by_key(|(rank, _)| *rank);
    best.into_iter().map(|(_, bytes)| bytes).all_equal_value().ok()
}
