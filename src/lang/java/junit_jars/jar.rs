//! A jar, judged by the classes that it holds, since its name may say anything.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::paths;
use crate::prelude::*;

const PACKAGES: [&str; 13] = [
    "org.junit",
    "junit.framework",
    "junit.extensions",
    "junit.runner",
    "junit.textui",
    "org.opentest4j",
    "org.apiguardian",
    "org.hamcrest",
    "org.assertj",
    "org.mockito",
    "org.objenesis",
    "net.bytebuddy",
    "com.univocity",
];

/// A class file's major version, less this, is the release of Java that it needs.
const FIRST_MAJOR: u32 = 44;
const MOST_MANIFEST_BYTES: u64 = 1 << 20;

/// Whether a class or package is, or is under, a package of the frameworks.
pub fn is_frameworks(qualified_name: &str) -> bool {
    PACKAGES.iter().any(|package| is_under(qualified_name, package))
}

pub fn is_under(name: &str, package: &str) -> bool {
    name.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub numbers: Vec<u32>,
    /// It is no milestone or release candidate.
    pub is_final: bool,
    pub text: String,
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let (numbers, qualifier) = text.split_once('-').unwrap_or((text, ""));
        let numbers = numbers.split('.').map_while(|number| number.parse().ok()).collect_vec();
        let is_final = qualifier.is_empty();
        (numbers.len() > 1).then(|| Self { numbers, is_final, text: text.to_owned() })
    }

    /// The one in `junit-4.13.2.jar`.
    pub fn in_name(name: &str) -> Option<Self> {
        let stem = paths::stem(name);
        stem.match_indices(['-', '_']).find_map(|(at, _)| Self::parse(&stem[at + 1..]))
    }

    /// Jupiter 5.x.y was released with Platform 1.x.y.
    pub fn as_jupiters(&self) -> Self {
        let moved = self.text.strip_prefix("1.").and_then(|it| Self::parse(&format!("5.{it}")));
        moved.unwrap_or_else(|| self.clone())
    }

    pub fn series(&self) -> &[u32] {
        &self.numbers[..2]
    }
}

pub struct Jar {
    /// Its path among the course's libraries, or its file's name.
    pub name: String,
    pub bytes: Arc<[u8]>,
    pub version: Option<Version>,
    /// Where this machine keeps it. `None` for the course's own.
    pub place: Option<PathBuf>,
    /// By qualified name.
    classes: BTreeSet<String>,
    archive: ZipArchive<Cursor<Arc<[u8]>>>,
}

impl Jar {
    pub fn new(name: String, bytes: Arc<[u8]>, place: Option<PathBuf>) -> Option<Arc<Self>> {
        let archive = ZipArchive::new(Cursor::new(bytes.clone())).ok()?;
        let classes = (archive.file_names().flatten())
            .filter(|path| !path.starts_with("META-INF/") && path != "module-info.class")
            .filter_map(|path| Some(path.strip_suffix(".class")?.replace('/', ".")))
            .collect();
        let version = Version::in_name(&name);
        let mut jar = Self { name, bytes, version, place, classes, archive };
        jar.version = jar.version.take().or_else(|| jar.version_in_manifest());
        Some(Arc::new(jar))
    }

    pub fn file_name(&self) -> &str {
        paths::file_name(&self.name)
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes.contains(class)
    }

    pub fn has_package(&self, package: &str) -> bool {
        let start = format!("{package}.");
        self.classes.range(start.clone()..).next().is_some_and(|class| class.starts_with(&start))
    }

    pub fn has_framework_classes(&self) -> bool {
        PACKAGES.iter().any(|package| self.has_package(package))
    }

    pub fn has_other_classes(&self) -> bool {
        !self.classes.iter().all(|class| is_frameworks(class))
    }

    /// The oldest release of Java that can load `class`.
    pub fn release_for(&self, class: &str) -> Option<u32> {
        let start = self.start_of(&format!("{}.class", class.replace('.', "/")), 8)?;
        let [0xCA, 0xFE, 0xBA, 0xBE, _, _, high, low] = start[..] else { return None };
        u32::from(u16::from_be_bytes([high, low])).checked_sub(FIRST_MAJOR)
    }

    fn version_in_manifest(&self) -> Option<Version> {
        let manifest = self.start_of("META-INF/MANIFEST.MF", MOST_MANIFEST_BYTES)?;
        let manifest = String::from_utf8_lossy(&manifest);
        let value = |key| manifest.lines().find_map(|line| line.strip_prefix(key));
        Version::parse(value("Implementation-Version:").or(value("Bundle-Version:"))?.trim())
    }

    fn start_of(&self, path: &str, most: u64) -> Option<Vec<u8>> {
        let (mut archive, mut bytes) = (self.archive.clone(), Vec::new());
        archive.by_name(path).ok()?.take(most).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}
