//! Where a machine keeps jars. Only the folders of the artifacts that are asked for are read.

use std::{env, fs};

use super::jar::{Jar, Version};
use crate::paths;
use crate::prelude::*;

/// Debian's jars lie in this folder, and Fedora's and Arch's there or one folder down.
const SYSTEM: &str = "/usr/share/java";
const SYSTEM_FOLDERS: [&str; 9] = [
    "",
    "junit5",
    "junit",
    "hamcrest",
    "opentest4j",
    "apiguardian",
    "assertj-core",
    "mockito",
    "byte-buddy",
];

#[derive(Default)]
pub struct Places {
    pub maven: Option<PathBuf>,
    pub gradle: Option<PathBuf>,
    pub system: Option<PathBuf>,
}

/// A file that may be the jar that its name suggests.
pub struct Offer {
    pub version: Option<Version>,
    /// A distribution's jars are built against each other, whatever their names say.
    pub is_systems: bool,
    path: PathBuf,
    place: PathBuf,
}

impl Offer {
    pub fn open(&self) -> Option<Arc<Jar>> {
        let name = self.path.file_name()?.to_string_lossy().into_owned();
        Jar::new(name, fs::read(&self.path).ok()?.into(), Some(self.place.clone()))
    }
}

impl Places {
    pub fn of_this_machine() -> Self {
        let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let home = env::home_dir();
        let gradle = variable("GRADLE_USER_HOME").or(home.as_ref().map(|it| it.join(".gradle")));
        Self {
            maven: home.as_deref().map(maven_repository),
            gradle: gradle.map(|home| home.join("caches/modules-2/files-2.1")),
            system: Some(variable("GRADER_SYSTEM_JARS").unwrap_or(SYSTEM.into())),
        }
    }

    /// For `group:name`: Maven's, then Gradle's, then the system's.
    pub fn offers(&self, artifact: &str) -> Vec<Offer> {
        let (group, name) = artifact.split_once(':').unwrap_or_default();
        let inside = |folder: &Path| paths::sorted_entries(folder).unwrap_or_default();
        let mut offers = Vec::new();
        let mut add = |place: &PathBuf, files: Vec<PathBuf>| {
            offers.extend(files.into_iter().filter_map(|path| {
                let version = version_in(&path, name)?;
                let is_systems = Some(place) == self.system.as_ref();
                Some(Offer { version, is_systems, path, place: place.clone() })
            }));
        };
        if let Some(maven) = &self.maven {
            let versions = inside(&maven.join(group.replace('.', "/")).join(name));
            add(maven, versions.iter().flat_map(|it| inside(it)).collect());
        }
        if let Some(gradle) = &self.gradle {
            let hashes =
                inside(&gradle.join(group).join(name)).into_iter().flat_map(|it| inside(&it));
            add(gradle, hashes.flat_map(|it| inside(&it)).collect());
        }
        if let Some(system) = &self.system {
            let folders = SYSTEM_FOLDERS.into_iter().chain([name]).unique();
            add(system, folders.flat_map(|folder| inside(&system.join(folder))).collect());
        }
        offers
    }
}

/// `None` unless the file is `name.jar` or `name-VERSION.jar`.
fn version_in(path: &Path, name: &str) -> Option<Option<Version>> {
    let rest = path.file_name()?.to_str()?.strip_prefix(name)?.strip_suffix(".jar")?;
    if rest.is_empty() {
        return Some(None);
    }
    let is_classified = ["-sources", "-javadoc", "-tests"].iter().any(|it| rest.ends_with(it));
    Version::parse(rest.strip_prefix('-')?).filter(|_| !is_classified).map(Some)
}

fn maven_repository(home: &Path) -> PathBuf {
    let settings = fs::read_to_string(home.join(".m2/settings.xml")).unwrap_or_default();
    // The file that Maven ships has the setting in a comment.
    let uncommented = |piece: &str| piece.rsplit("-->").next().unwrap_or_default().to_owned();
    let settings: String = settings.split("<!--").map(uncommented).collect();
    let moved = settings.split_once("<localRepository>").and_then(|(_, rest)| rest.split_once('<'));
    moved.map_or(home.join(".m2/repository"), |(path, _)| {
        path.trim().replace("${user.home}", &home.to_string_lossy()).into()
    })
}
