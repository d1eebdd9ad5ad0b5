//! The frameworks and libraries that tests use, and which of them a suite's sources call for.

use super::jar::{Jar, Version, is_under};
use crate::prelude::*;

/// Jars that are released together, and work only with their own version of each other.
#[derive(Clone, Copy)]
pub struct Kit {
    pub name: &'static str,
    /// The first gives the kit its version.
    pub members: &'static [KitMember],
    pub packages: &'static [&'static str],
    /// The series below which it is a last resort. Maven fetches old ones for its own plug-ins.
    pub current: [u32; 2],
    /// Its package on Debian, Fedora and Arch, or nothing.
    pub system_packages: [&'static str; 3],
    /// What Maven can be asked to fetch.
    pub download: &'static str,
}

#[derive(Clone, Copy)]
pub struct KitMember {
    /// A jar that holds these classes supplies it.
    pub classes: &'static [&'static str],
    /// As `group:name`: what such a jar is usually called.
    pub artifacts: &'static [&'static str],
}

macro_rules! member {
    ($($class:literal),+ in $($artifact:literal),+) => {
        KitMember { classes: &[$($class),+], artifacts: &[$($artifact),+] }
    };
}

const USUAL: Kit = Kit {
    name: "",
    members: &[],
    packages: &[],
    current: [0, 0],
    system_packages: ["", "", ""],
    download: "",
};

pub const JUPITER: Kit = Kit {
    name: "JUnit Jupiter",
    members: &[
        member!("org.junit.jupiter.api.Test" in "org.junit.jupiter:junit-jupiter-api",
            "org.junit.platform:junit-platform-console-standalone"),
        member!("org.junit.jupiter.engine.JupiterTestEngine"
            in "org.junit.jupiter:junit-jupiter-engine"),
        member!("org.junit.jupiter.params.ParameterizedTest"
            in "org.junit.jupiter:junit-jupiter-params"),
        member!("org.junit.platform.commons.util.ReflectionUtils",
            "org.junit.platform.commons.support.ReflectionSupport",
            "org.junit.platform.commons.annotation.Testable"
            in "org.junit.platform:junit-platform-commons"),
        member!("org.junit.platform.engine.TestEngine"
            in "org.junit.platform:junit-platform-engine"),
        member!("org.junit.platform.launcher.core.LauncherFactory"
            in "org.junit.platform:junit-platform-launcher"),
    ],
    packages: &["org.junit.jupiter", "org.junit.platform", "org.junit.vintage"],
    current: [5, 8],
    system_packages: ["junit5", "junit5", ""],
    download: "org.junit.platform:junit-platform-console-standalone:1.11.4",
};

const OPENTEST: Kit = Kit {
    name: "opentest4j",
    members: &[member!("org.opentest4j.AssertionFailedError" in "org.opentest4j:opentest4j")],
    packages: &["org.opentest4j"],
    current: [1, 2],
    system_packages: ["libopentest4j-java", "opentest4j", ""],
    download: "org.opentest4j:opentest4j:1.3.0",
};

const API_GUARDIAN: Kit = Kit {
    name: "API Guardian",
    members: &[member!("org.apiguardian.api.API" in "org.apiguardian:apiguardian-api")],
    packages: &["org.apiguardian"],
    ..USUAL
};

const UNIVOCITY: Kit = Kit {
    name: "univocity-parsers",
    members: &[member!("com.univocity.parsers.csv.CsvParser" in "com.univocity:univocity-parsers")],
    packages: &["com.univocity"],
    system_packages: ["libunivocity-parsers-java", "univocity-parsers", ""],
    download: "com.univocity:univocity-parsers:2.9.1",
    ..USUAL
};

const JUNIT_4: Kit = Kit {
    name: "JUnit 4",
    members: &[member!("org.junit.runner.JUnitCore", "org.junit.Test"
        in "junit:junit", "junit:junit4")],
    packages: &["junit.framework"],
    current: [4, 13],
    system_packages: ["junit4", "junit", "junit"],
    download: "junit:junit:4.13.2",
};

const HAMCREST: Kit = Kit {
    name: "Hamcrest",
    members: &[
        member!("org.hamcrest.CoreMatchers", "org.hamcrest.MatcherAssert"
            in "org.hamcrest:hamcrest", "org.hamcrest:hamcrest-all", "org.hamcrest:hamcrest-core"),
        member!("org.hamcrest.Matchers" in "org.hamcrest:hamcrest-library"),
    ],
    packages: &["org.hamcrest"],
    current: [2, 0],
    system_packages: ["libhamcrest-java", "hamcrest", "java-hamcrest"],
    download: "org.hamcrest:hamcrest:2.2",
};

/// The parts of Hamcrest that its core lacks, beside `Matchers`.
const HAMCREST_EXTRAS: [&str; 8] =
    ["beans", "collection", "comparator", "io", "number", "object", "text", "xml"];

const ASSERTJ: Kit = Kit {
    name: "AssertJ",
    members: &[member!("org.assertj.core.api.Assertions" in "org.assertj:assertj-core")],
    packages: &["org.assertj.core"],
    current: [3, 0],
    system_packages: ["libassertj-core-java", "assertj-core", ""],
    download: "org.assertj:assertj-core:3.27.3",
};

const MOCKITO: Kit = Kit {
    name: "Mockito",
    members: &[
        member!("org.mockito.Mockito" in "org.mockito:mockito-core"),
        member!("org.mockito.junit.jupiter.MockitoExtension"
            in "org.mockito:mockito-junit-jupiter"),
    ],
    packages: &["org.mockito"],
    current: [2, 0],
    system_packages: ["", "mockito-junit-jupiter", ""],
    download: "org.mockito:mockito-junit-jupiter:5.14.2",
};

const BYTE_BUDDY: Kit = Kit {
    name: "Byte Buddy",
    members: &[member!("net.bytebuddy.ByteBuddy" in "net.bytebuddy:byte-buddy")],
    packages: &["net.bytebuddy.dynamic"],
    system_packages: ["libbyte-buddy-java", "byte-buddy", ""],
    download: "net.bytebuddy:byte-buddy:1.15.11",
    ..USUAL
};

const BYTE_BUDDY_AGENT: Kit = Kit {
    name: "Byte Buddy's agent",
    members: &[member!("net.bytebuddy.agent.ByteBuddyAgent" in "net.bytebuddy:byte-buddy-agent")],
    system_packages: ["libbyte-buddy-java", "byte-buddy-agent", ""],
    download: "net.bytebuddy:byte-buddy-agent:1.15.11",
    ..USUAL
};

const OBJENESIS: Kit = Kit {
    name: "Objenesis",
    members: &[member!("org.objenesis.Objenesis" in "org.objenesis:objenesis")],
    packages: &["org.objenesis"],
    system_packages: ["libobjenesis-java", "objenesis", ""],
    download: "org.objenesis:objenesis:3.3",
    ..USUAL
};

impl Kit {
    /// A jar's version, as the kit numbers its own.
    pub fn numbered(&self, version: &Version) -> Version {
        if self.name == JUPITER.name { version.as_jupiters() } else { version.clone() }
    }

    /// What these `jars` of it use, each with whether tests that mention `names` cannot do without.
    pub fn companions(&self, jars: &[Arc<Jar>], names: &BTreeSet<String>) -> Vec<(Self, bool)> {
        // Some builds carry a private copy of what they use.
        let unless_inside = |package, kit| {
            Vec::from_iter((!jars.iter().any(|jar| jar.has_package(package))).then_some(kit))
        };
        if self.name == JUPITER.name {
            let csv = unless_inside("org.junit.jupiter.params.shadow", (UNIVOCITY, true));
            [vec![(OPENTEST, true), (API_GUARDIAN, false)], csv].concat()
        } else if self.name == ASSERTJ.name {
            let proxies = |name: &String| name.contains("Soft") || name.contains("Assumptions");
            let byte_buddy = (BYTE_BUDDY, names.iter().any(proxies));
            unless_inside("org.assertj.core.internal.bytebuddy", byte_buddy)
        } else if self.name == MOCKITO.name {
            vec![(BYTE_BUDDY, true), (BYTE_BUDDY_AGENT, true), (OBJENESIS, true)]
        } else {
            Vec::new()
        }
    }

    fn first_member_only(self) -> Self {
        Self { members: &self.members[..1], ..self }
    }
}

/// `names` has the sources' imports, and every start of every dotted name in them.
pub fn called_for(names: &BTreeSet<String>, own: &[Arc<Jar>]) -> Vec<Kit> {
    let has = |name: &str| names.contains(name);
    let is_of_junit_4 = |name: &String| {
        name.starts_with("org.junit.") && !JUPITER.packages.iter().any(|it| is_under(name, it))
    };
    let has_jupiter = ["org.junit.jupiter", "org.junit.platform", "de.tum.in.test.api.jupiter"];
    let has_junit_4 = has("junit.framework") || names.iter().any(is_of_junit_4);
    let mut kits = Vec::from_iter(has_jupiter.into_iter().any(has).then_some(JUPITER));
    kits.extend(has_junit_4.then_some(JUNIT_4));
    // A JUnit 4 that lies among the course's `own` jars is loaded, and cannot be without Hamcrest.
    let has_idle_junit_4 = own.iter().any(|jar| jar.has_class(JUNIT_4.members[0].classes[0]));
    if has_junit_4 || has_idle_junit_4 || has("org.hamcrest") {
        let is_whole = (has("org.hamcrest.*") && has("Matchers"))
            || has("org.hamcrest.Matchers")
            || HAMCREST_EXTRAS.iter().any(|package| has(&format!("org.hamcrest.{package}")));
        let core = Kit { current: [1, 3], ..HAMCREST.first_member_only() };
        kits.push(if is_whole { HAMCREST } else { core });
    }
    kits.extend(has("org.assertj").then_some(ASSERTJ));
    if has("org.mockito.junit.jupiter") {
        kits.push(MOCKITO);
    } else if has("org.mockito") {
        let system_packages = ["libmockito-java", "mockito", ""];
        let download = "org.mockito:mockito-core:5.14.2";
        kits.push(Kit { system_packages, download, ..MOCKITO.first_member_only() });
    }
    kits
}
