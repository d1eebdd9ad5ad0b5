//! Compiles and links one program.

use super::compiler::{CCompiler, ToolRun, path_word, words};
use super::messages;
use super::options::BuildOptions;
use super::precompiled::{self, PrecompiledHeaders};
use super::profile::Dialect;
use super::recipe::CRecipe;
use super::runtime::{self, CRuntime, RuntimePart};
use super::shelf::CShelf;
use crate::exec::{SiteUse, WorkSite};
use crate::lang::disk;
use crate::prelude::*;

/// No student's file is in it, since folders that start with a dot are left out.
const PRODUCTS: &str = ".built";

/// Lines and inlined calls, in a form that any `addr2line` reads.
const DEBUGGING: &str = "-gdwarf-4 -g1";

/// Optimising would remove the very allocations and reads that are to be checked.
const SANITIZERS: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all \
                          -fno-omit-frame-pointer -O0 -U_FORTIFY_SOURCE -w";

const HUGE_PAGES: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4000000";

/// A program, or the run of the tool that failed to make it.
pub type Product = Result<Arc<[u8]>, ToolRun>;

#[derive(Clone, Copy)]
pub struct CBuild<'a> {
    pub compiler: &'a CCompiler,
    pub options: &'a BuildOptions,
    pub runtime: &'a CRuntime,
    pub headers: &'a PrecompiledHeaders,
    pub shelf: &'a CShelf,
    pub recipe: &'a CRecipe,
    pub is_sanitized: bool,
}

impl CBuild<'_> {
    pub fn product(&self, files: &FileSet) -> Result<Product, Fault> {
        let site = &WorkSite::new(&self.compiler.sandbox, SiteUse::Building)?;
        let files = &self.recipe.repaired(files);
        let (folder, units) = (site.path(), &self.recipe.units);
        disk::write_all(folder, files)?;
        disk::make_folder(&folder.join(PRODUCTS))?;
        let headers =
            units.iter().map(|(path, unit)| self.header_for(*unit, path, files)).collect_vec();
        let has_headers = headers.iter().any(Option::is_some);
        let usual = self.link_flags()?;
        let quick = self.quick_link(files, &usual);
        let mut run = self.attempt(site, units, &headers, quick.as_ref().unwrap_or(&usual))?;
        // With the same linker, so that no program depends on which was built first.
        if self.runtime.linker.learns_from(&run)
            && let Some(wider) = self.quick_link(files, &usual)
        {
            run = self.attempt(site, units, &headers, &wider)?;
        }
        // A shortcut never has the last word on a failure.
        let may_be_the_linker =
            quick.is_some() && run.status.is_ok() && !messages::has_an_error(&run.stderr);
        if !run.succeeded() && (has_headers || may_be_the_linker) {
            run = self.attempt(site, units, &[], &usual)?;
        }
        let is_incomplete = !run.succeeded() && messages::undefined(&run.stderr).next().is_some();
        if is_incomplete && let Some(archive) = self.archive_reserve(folder)? {
            let linking = [vec![format!("-Wl,{archive}")], usual].concat();
            let fuller = self.attempt(site, units, &[], &linking)?;
            run = if fuller.succeeded() { fuller } else { run };
        }
        if !run.succeeded() {
            return Ok(Err(run));
        }
        let path = RelPath::new(&program_path()).expect("it is a plain path");
        let lost = || Fault::new("the compiler made no program; take out the `flags` that stop it");
        disk::read_product(folder, &path)?.ok_or_else(lost).map(Ok)
    }

    fn quick_link(&self, files: &FileSet, usual: &[String]) -> Option<Vec<String>> {
        let is_ordinary = !self.is_sanitized && self.shelf.link_flags.is_empty();
        let CRuntime { linker, folder, .. } = is_ordinary.then_some(self.runtime)?;
        linker.flags(self.compiler, self.options, folder.path(), files, usual)
    }

    /// Of the spare units that compile. The linker takes from it only what the program lacks.
    fn archive_reserve(&self, folder: &Path) -> Result<Option<String>, Fault> {
        let (compiler, mut objects) = (self.compiler, Vec::new());
        for (number, (path, unit)) in self.recipe.reserve.iter().enumerate() {
            let object = format!("{PRODUCTS}/spare-{number}.o");
            let mut args = [self.compile_flags(*unit), place_flags(folder)].concat();
            args.extend(words(&format!("-c -o {object} -x {}", unit.flag())));
            args.push(path_word(disk::as_argument(path).as_ref()));
            let run = compiler.run(&compiler.path, &args, folder, &self.readable())?;
            objects.extend(run.succeeded().then_some(object));
        }
        if objects.is_empty() {
            return Ok(None);
        }
        let archive = format!("{PRODUCTS}/spare.a");
        let args = [vec!["rcs".into(), archive.clone()], objects].concat();
        compiler.run(&compiler.needed_tool("ar")?, &args, folder, &[])?.or_fault("`ar` failed")?;
        Ok(Some(archive))
    }

    fn header_for(&self, unit: Dialect, path: &RelPath, files: &FileSet) -> Option<PathBuf> {
        // Such a flag puts its own text before the program's includes.
        let has_prelude = ["-include", "--include", "-imacros", "-Wp,"]
            .iter()
            .any(|it| self.options.has_flag(it));
        let flags =
            (unit == self.options.dialect && !has_prelude).then(|| self.compile_flags(unit))?;
        let readable = self.shelf.readable();
        self.headers.serve(self.compiler, unit, &flags, readable.as_slice(), &files[path], files)
    }

    /// With one command if all of the units take the same flags.
    fn attempt(
        &self,
        site: &WorkSite,
        units: &[(RelPath, Dialect)],
        headers: &[Option<PathBuf>],
        linking: &[String],
    ) -> Result<ToolRun, Fault> {
        let own = self.options.dialect;
        let readable = self.readable().into_iter().chain(self.headers.readable()).collect_vec();
        let run = |unit, args: Vec<String>| {
            let args = [self.compile_flags(unit), place_flags(site.path()), args].concat();
            let compiler = self.compiler;
            let mut command = compiler.command(&compiler.path, &args, site.path(), &readable);
            command.ask_for_huge_pages("GLIBC_TUNABLES", HUGE_PAGES);
            compiler.outcome(&command, &site.run(&command)?)
        };
        // Given several files, GCC passes their bare names to tools that read `@NAME` as options.
        let is_usual =
            |(path, unit): &(RelPath, Dialect)| *unit == own && !path.file_name().starts_with('@');
        let is_uniform = headers.iter().all_equal() && units.iter().all(is_usual);
        let mut inputs = Vec::new();
        for (number, (path, unit)) in units.iter().enumerate() {
            let header = headers
                .get(number)
                .and_then(Option::as_deref)
                .filter(|_| number == 0 || !is_uniform);
            let mut input = header.map(precompiled::flags_for).unwrap_or_default();
            input.extend([
                "-x".into(),
                unit.flag().into(),
                path_word(disk::as_argument(path).as_ref()),
            ]);
            if is_uniform {
                inputs.extend(input);
                continue;
            }
            let object = format!("{PRODUCTS}/{number}.o");
            let compiled = run(*unit, [input, words(&format!("-c -o {object}"))].concat())?;
            if !compiled.succeeded() {
                return Ok(compiled);
            }
            inputs.push(object);
        }
        let product = words(&format!("-x none -o {}", program_path()));
        run(own, [inputs, product, linking.to_vec()].concat())
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        self.shelf.readable().into_iter().chain([self.runtime.folder.path().to_owned()]).collect()
    }

    fn compile_flags(&self, unit: Dialect) -> Vec<String> {
        [self.leading_flags(unit), self.binding_flags(unit)].concat()
    }

    /// Those that later ones may override.
    pub fn leading_flags(&self, unit: Dialect) -> Vec<String> {
        let quiet = if self.compiler.is_clang { "-Qunused-arguments" } else { "" };
        let ours = words(&format!("{DEBUGGING} {quiet} -pipe -iquote ."));
        [ours, self.options.defaults(unit), self.shelf.include_flags.clone()].concat()
    }

    pub fn binding_flags(&self, unit: Dialect) -> Vec<String> {
        let mut flags = self.options.flags(unit);
        if self.is_sanitized {
            flags.retain(|flag| !flag.starts_with("-static") && flag != "-pedantic-errors");
            flags.extend(words(SANITIZERS));
        }
        // Messages are read, and shown on pages.
        flags.push("-fdiagnostics-color=never".into());
        flags
    }

    pub fn link_flags(&self) -> Result<Vec<String>, Fault> {
        let CRecipe { is_main_void, main_returns_a_value, .. } = *self.recipe;
        let lacks_status = is_main_void || (!main_returns_a_value && self.options.is_before_c99());
        // A Makefile, or the optimiser at link time, may do what our start does not expect.
        let is_ordinary = self.recipe.makefile.is_none() && !self.options.has_flag("-flto");
        let parts = [
            (RuntimePart::Start, !self.is_sanitized && !lacks_status && is_ordinary),
            (RuntimePart::Sanitized, self.is_sanitized),
            (RuntimePart::Static, !self.is_sanitized && is_static(self.options)),
            (RuntimePart::Status, !self.is_sanitized && lacks_status),
        ];
        let mut flags = Vec::new();
        for (part, _) in parts.into_iter().filter(|it| it.1 && runtime::IS_SUPPORTED) {
            flags.push(path_word(&self.runtime.get(self.compiler, part)?));
            flags.extend((part != RuntimePart::Static).then(|| "-Wl,--wrap=main".into()));
            // Binding a function at its first call would leave the loader's data on the stack.
            flags.push("-Wl,-z,now".into());
        }
        flags.extend(cfg!(windows).then(|| "-Wl,--stack,268435456".into()));
        let mut flags = [flags, self.shelf.link_flags.clone(), self.options.link()].concat();
        flags.retain(|flag| !(self.is_sanitized && flag.starts_with("-static")));
        Ok(flags)
    }
}

pub fn is_static(options: &BuildOptions) -> bool {
    [options.flags(options.dialect), options.link()].concat().iter().any(|it| it == "-static")
}

/// Keeps the scratch folder's name out of the program.
pub fn place_flags(folder: &Path) -> Vec<String> {
    vec![format!("-fdebug-prefix-map={}=.", path_word(folder))]
}

fn program_path() -> String {
    format!("{PRODUCTS}/program{}", std::env::consts::EXE_SUFFIX)
}
