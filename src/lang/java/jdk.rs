//! Finds a JDK and describes it, without starting it if it describes itself.

use std::{env, fs};

use walkdir::WalkDir;

use crate::lang::locate;
use crate::lang::toolchain::ToolHome;
use crate::paths;
use crate::prelude::*;

const OLDEST: u32 = 11;

const HOW_TO_INSTALL: &str = "install a JDK, version 11 or later (Debian or Ubuntu: `sudo apt \
    install default-jdk-headless`; others: https://adoptium.net), or set JAVA_HOME to one";

#[derive(Debug)]
pub struct Jdk {
    home: PathBuf,
    /// Such as `17.0.15`.
    pub version: String,
    /// Such as 17.
    pub release: u32,
    pub digest: Digest,
}

impl Jdk {
    /// The first usable one of `JAVA_HOME` and those on the `PATH`.
    pub fn find() -> Result<Self, Fault> {
        let named = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let mut programs: Vec<PathBuf> =
            named.iter().map(|home| locate::program_in(&home.join("bin"), "java")).collect();
        programs.extend(["javac", "java"].into_iter().flat_map(locate::on_path));
        let homes = programs.iter().filter_map(|program| locate::installation_of(program));
        let mut objection = None;
        for home in homes.chain(std::iter::once_with(home_behind_launcher).flatten()) {
            match Self::at(home) {
                Ok(jdk) => return Ok(jdk),
                Err(why) => objection = objection.or(why),
            }
        }
        let objection = objection.unwrap_or_else(|| match named {
            Some(home) => {
                format!("no JDK was found in JAVA_HOME ({}) or on the PATH", home.display())
            }
            None => "no JDK was found: there is no `javac` on the PATH".to_owned(),
        });
        Err(Fault::new(format!("{objection}; {HOW_TO_INSTALL}")))
    }

    /// The error says what is wrong with it, if it is Java at all.
    fn at(home: PathBuf) -> Result<Self, Option<String>> {
        let description = fs::read_to_string(home.join("release")).unwrap_or_default();
        let place = home.display();
        let version = (description.lines())
            .find_map(|line| line.strip_prefix("JAVA_VERSION="))
            .map(|version| version.trim().trim_matches('"').to_owned())
            .or_else(|| version_by_asking(&home));
        let Some(version) = version else {
            let is_old = home.join("lib/tools.jar").exists() || home.join("lib/rt.jar").exists();
            return Err(is_old.then(|| format!("the Java in {place} is too old")));
        };
        let release = release_of(&version);
        if release < OLDEST {
            let cause = format!("the Java in {place} is version {version}, which is too old");
            return Err(Some(cause));
        }
        if !locate::program_in(&home.join("bin"), "javac").is_file() {
            return Err(Some(format!("the Java in {place} is only a runtime, with no `javac`")));
        }
        let hash = Digest::builder("jdk").field(&description).field(&version);
        let digest = locate::stamp(hash, &home.join("lib/modules")).finish();
        Ok(Self { home, version, release, digest })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        locate::program_in(&self.home.join("bin"), name)
    }

    pub fn tool_home(&self) -> ToolHome {
        let (programs, readable) = (self.home.join("bin"), self.readable());
        ToolHome { programs, own: &["java", "javac"], readable, digest: self.digest }
    }

    /// The JDK and what it needs from elsewhere: distributions link its settings into `/etc`,
    /// and conda keeps its shared libraries in the folder above.
    pub fn readable(&self) -> Vec<PathBuf> {
        let above = (self.home.parent())
            .filter(|lib| lib.parent().is_some_and(|prefix| prefix.join("conda-meta").is_dir()));
        let root = above.unwrap_or(&self.home);
        let mut places = BTreeSet::from([root.to_owned()]);
        let is_javas = |name: &[u8]| name.starts_with(b"java") || name.starts_with(b"openjdk");
        let settings = paths::entries("/etc");
        places.extend(
            settings.filter(|it| is_javas(it.file_name().as_encoded_bytes())).map(|it| it.path()),
        );
        let entries = ["conf", "lib"].map(|part| WalkDir::new(self.home.join(part)));
        for link in entries.into_iter().flatten().flatten().filter(|entry| entry.path_is_symlink())
        {
            let Some(target) = locate::real_path(link.path()) else { continue };
            if !target.starts_with("/usr") && !places.iter().any(|place| target.starts_with(place))
            {
                places.insert(target);
            }
        }
        places.into_iter().collect()
    }
}

/// Some builds, such as conda's JDK 11, have no `release` file. A launcher has no `lib/modules`.
fn version_by_asking(home: &Path) -> Option<String> {
    let javac = locate::program_in(&home.join("bin"), "javac");
    let answer = home.join("lib/modules").is_file().then(|| locate::ask(&javac, &["-version"]))?;
    Some(answer.ok()?.stdout.trim().strip_prefix("javac ")?.to_owned())
}

/// Up to Java 8, versions began with `1.`.
fn release_of(version: &str) -> u32 {
    let version = version.strip_prefix("1.").unwrap_or(version);
    version.split(|c: char| !c.is_ascii_digit()).next().and_then(|n| n.parse().ok()).unwrap_or(0)
}

/// On macOS and Windows, and under version managers, `java` is a launcher far from its JDK, and
/// only asking it can tell where that is.
fn home_behind_launcher() -> Option<PathBuf> {
    let launcher = locate::on_path("java").into_iter().next()?;
    if locate::installation_of(&launcher)?.join("release").exists() {
        return None;
    }
    let answer = locate::ask(&launcher, &["-XshowSettings:properties", "-version"]).ok()?;
    let home = answer.stderr.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
    locate::real_path(Path::new(home))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_and_new_version_numbers_are_read() {
        let versions = ["1.8.0_412", "11", "17.0.15", "25-ea", "?"];
        assert_eq!(versions.map(release_of), [8, 11, 17, 25, 0]);
    }
}
