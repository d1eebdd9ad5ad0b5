//! Builds a course's crates once for a whole class.
//!
//! Cargo runs here on a package of our own, which only names crates. No student's code is in its
//! sandbox, and students' builds can read what it made but never write it.

use std::ffi::OsString;
use std::sync::Mutex;

use serde_json::Value;

use super::RustToolchain;
use super::flags::BuildPurpose;
use super::gaps::MANIFEST;
use super::package::Dependencies;
use super::site::RustcSite;
use super::transcript::Transcript;
use super::vendored::{HOW_TO_SUPPLY, Supplied, is_a_manifest};
use crate::exec::{Command, Exchange, Scratch, SiteUse};
use crate::lang::toolchain::Libraries;
use crate::lang::{compiling, disk};
use crate::prelude::*;
use crate::threads::{Memo, lock};

const LIMITS: Limits = Limits {
    cpu_ms: 900_000,
    memory_mib: 4096,
    disk_mib: 4096,
    output_bytes: 64 << 20,
    ..compiling::LIMITS
};

/// The files are the course's own, and a checkout may well have changed their line endings.
const NO_CHECKSUMS: &[u8] = br#"{"files":{},"package":null}"#;

/// What a compiler needs to use some crates, or to link a build that starts sooner.
#[derive(Clone, Default)]
pub struct Externs {
    pub flags: Vec<String>,
    pub readable: Vec<PathBuf>,
}

pub struct CrateStore {
    pub supplied: Supplied,
    /// Made when a program first needs a crate. One Cargo at a time may work in it.
    folders: Mutex<Option<(Scratch, RustcSite)>>,
    built: Memo<(Dependencies, bool), Result<Build<Externs>, Fault>>,
}

impl RustToolchain {
    pub fn crates(&self, libraries: &Libraries) -> Arc<CrateStore> {
        self.crate_stores.get(&libraries.digest, || {
            let supplied = Supplied::of(&libraries.crates);
            Arc::new(CrateStore { supplied, folders: Mutex::default(), built: Memo::new() })
        })
    }

    pub fn externs(
        &self,
        program: &Program,
        libraries: &Libraries,
        needed: Build<Dependencies>,
        purpose: BuildPurpose,
    ) -> Result<Build<Externs>, Fault> {
        let needed = match needed {
            Ok(needed) if !needed.is_empty() => needed,
            nothing => {
                let externs = self.link_for(purpose, program, libraries).map(|it| Externs {
                    flags: it.flags(purpose),
                    readable: Vec::from_iter(it.folder()),
                });
                return Ok(nothing.map(|_| externs.unwrap_or_default()));
            }
        };
        let (store, key) = (self.crates(libraries), (needed, purpose == BuildPurpose::Program));
        store.built.get(&key, || {
            let mut folders = lock(&store.folders);
            let (vendor, site) = match &mut *folders {
                Some(folders) => folders,
                none => none.insert(self.lay_out(&libraries.crates)?),
            };
            self.build_crates(vendor.path(), site, &key.0, key.1)
        })
    }

    fn lay_out(&self, crates: &FileSet) -> Result<(Scratch, RustcSite), Fault> {
        let (vendor, mut files) = (self.sandbox.scratch()?, crates.clone());
        let folders = crates
            .keys()
            .filter(|it| is_a_manifest(it))
            .map(|it| crate::paths::folder(it.as_str()));
        let sums =
            folders.filter_map(|folder| RelPath::new(&format!("{folder}/.cargo-checksum.json")));
        files.extend(sums.map(|path| (path, NO_CHECKSUMS.into())));
        disk::write_all(vendor.path(), &files)?;
        Ok((vendor, RustcSite::new(&self.sandbox, SiteUse::Once, &FileSet::new())?))
    }

    fn build_crates(
        &self,
        vendor: &Path,
        site: &RustcSite,
        needed: &Dependencies,
        is_release: bool,
    ) -> Result<Build<Externs>, Fault> {
        // A new folder each time, so that no earlier lock file chooses a version.
        let package = RustcSite::new(&self.sandbox, SiteUse::Once, &package_needing(needed)?)?;
        let cargo = |words: &str| -> Result<Build<Vec<Value>>, Fault> {
            let mut command = self.cargo(site, &["-Awarnings".to_owned()])?;
            let folder = toml::Value::from(vendor.to_string_lossy().into_owned());
            let source = [
                "source.crates-io.replace-with='course'".to_owned(),
                format!("source.course.directory={folder}"),
            ];
            command.args.extend(words.split(' ').map(OsString::from));
            command.args.extend(source.map(|setting| format!("--config={setting}").into()));
            command.readable.push(vendor.to_owned());
            command.writable.push(package.root());
            let command = Command { folder: Some(package.sources()), limits: LIMITS, ..command };
            let execution = self.sandbox.run(&command, Exchange::default())?;
            let transcript = Transcript::of_cargo(&execution);
            let said = package.hidden_in(&site.hidden_in(&transcript.for_people()));
            let said = said.replace(&*vendor.to_string_lossy(), "crates");
            let lines = execution.stdout.split(|byte| *byte == b'\n');
            match execution.ending {
                Ending::Exited(0) => {
                    Ok(Ok(lines.filter_map(|it| serde_json::from_slice(it).ok()).collect()))
                }
                Ending::Exited(_) if !transcript.is_our_failure() => {
                    Ok(Err(unbuilt(needed, &said)))
                }
                Ending::Exited(_) => Err(compiling::broke("cargo", &said)),
                _ => Err(Fault::new(
                    "building the course's crates reached a limit or was stopped; supply fewer, or grade again",
                )),
            }
        };
        let profile = if is_release { "release" } else { "dev" };
        let build = format!(
            "build --offline --quiet --color=never --ignore-rust-version --message-format=json --profile={profile}"
        );
        let messages = built!(cargo(&build));
        let host = &self.installation.host;
        let graph = cargo(&format!(
            "metadata --offline --quiet --format-version=1 --filter-platform={host}"
        ))?;
        let flags = graph.ok().and_then(|graph| flags_from(graph.first()?, &messages, needed));
        let flags = flags
            .ok_or_else(|| Fault::new("cargo built the course's crates but did not say where"))?;
        Ok(Ok(Externs { flags, readable: vec![site.root(), vendor.to_owned()] }))
    }
}

fn package_needing(needed: &Dependencies) -> Result<FileSet, Fault> {
    let mut manifest = toml::toml! {
        [package]
        name = "needs-crates"
        edition = "2021"
        [lib]
        path = "lib.rs"
        [workspace]
        [profile.dev]
        opt-level = 1
        debug = false
        incremental = false
    };
    let needed = toml::Value::try_from(needed).map_err(|cause| Fault::new(cause.to_string()))?;
    manifest.insert("dependencies".into(), needed);
    let files = [(MANIFEST, manifest.to_string()), ("lib.rs", String::new())];
    Ok(files
        .iter()
        .filter_map(|(path, text)| Some((RelPath::new(path)?, text.as_bytes().into())))
        .collect())
}

/// `graph` is what `cargo metadata` printed, and `messages` what the build did.
fn flags_from(graph: &Value, messages: &[Value], needed: &Dependencies) -> Option<Vec<String>> {
    let each = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let resolved = &graph["resolve"];
    let root = resolved["nodes"].as_array()?.iter().find(|node| node["id"] == resolved["root"])?;
    let mut flags = Vec::new();
    for dependency in each(&root["deps"]) {
        let is_a_library = |it: &&Value| {
            it["package_id"] == dependency["pkg"] && it["target"]["kind"][0] != "custom-build"
        };
        let built = messages.iter().filter(is_a_library).filter(|it| it["filenames"].is_array());
        // A crate that a macro uses too is built twice, and for the macro it is not optimised.
        let built = built.max_by_key(|it| it["profile"]["opt_level"] != "0")?;
        let files = built["filenames"].as_array()?.iter().filter_map(Value::as_str);
        let file = files.min_by_key(|file| !file.ends_with(".rlib"))?;
        let name = dependency["name"].as_str().filter(|name| needed.contains_key(*name))?;
        flags.push(format!("--extern={name}={file}"));
        flags.push(format!("-Ldependency={}", Path::new(file).parent()?.display()));
    }
    let native = messages.iter().flat_map(|message| each(&message["linked_paths"]));
    flags.extend(native.filter_map(|path| Some(format!("-L{}", path.as_str()?))));
    Some(flags.into_iter().unique().collect())
}

fn unbuilt(needed: &Dependencies, said: &str) -> BuildFailure {
    let names = listed(needed.values().map(|it| format!("{} {}", it.package, it.version)));
    let what = format!(
        "The course's crates cannot give what the code needs ({names}). Builds have no network.\n{}\n",
        excerpt(said.as_bytes(), 12, 200).trim_end()
    );
    BuildFailure::NeedsAttention(Explanation::new(what, HOW_TO_SUPPLY))
}
