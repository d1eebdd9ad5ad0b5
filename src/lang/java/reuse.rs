//! Decides from its class files whether a program may share a JVM, and readies them for one.

use super::class_file::{ClassFile, NATIVE, Reference};
use super::class_path::Classes;
use super::launcher::MainMethod;
use super::{allowed, bytecode, guards};
use crate::prelude::*;

const OUR_PACKAGE: &str = "grader/warm/";

/// The JDK methods that our helpers stand in for: class, name, and the class to call instead.
const HOOKS: [(&str, &str, &str); 4] = [
    ("java/lang/IO", "readln", "grader/warm/Hooks"),
    ("java/lang/System", "exit", "grader/warm/Hooks"),
    ("java/lang/invoke/LambdaMetafactory", "metafactory", "grader/warm/Hooks"),
    ("java/lang/runtime/ObjectMethods", "bootstrap", "grader/warm/RecordHooks"),
];

/// A program that keeps to the allowed list.
pub struct Reusable {
    /// Each class that the program can reach, by binary name, calling our hooks.
    pub classes: BTreeMap<String, Vec<u8>>,
    pub main: MainMethod,
    pub uses_files: bool,
}

/// `class_path` is in order of precedence.
pub fn prepare(main_class: &str, class_path: &[&Classes], release: u32) -> Option<Reusable> {
    // Refusing a main is left to the launcher, which says why.
    let main = MainMethod::find(main_class, class_path).filter(|main| main.since <= release)?;
    let program = Reachable::from(&main_class.replace('.', "/"), class_path)?;
    if program.could_tell() || !program.keeps_to_list() {
        return None;
    }
    let uses_files = program.references().any(guards::is_guarded);
    let classes = (program.0.iter())
        .map(|(name, class)| Some((name.replace('/', "."), with_hooks(class)?)))
        .collect::<Option<_>>()?;
    Some(Reusable { classes, main, uses_files })
}

fn with_hooks(class: &ClassFile<'_>) -> Option<Vec<u8>> {
    let mut bytes = guards::add(class)?;
    for (owner, name, hook) in HOOKS {
        let is_hooked = |used: Reference<'_>| (used.class, used.name) == (owner, name);
        if class.references().any(is_hooked) {
            bytes = ClassFile::parse(&bytes)?.redirected(hook, is_hooked)?;
        }
    }
    Some(bytes)
}

/// The main class and every class on the class path that it leads to.
struct Reachable<'a>(BTreeMap<&'a str, ClassFile<'a>>);

impl<'a> Reachable<'a> {
    fn from(main_class: &str, class_path: &[&'a Classes]) -> Option<Self> {
        let find = |name: &str| class_path.iter().find_map(|classes| classes.get_key_value(name));
        let mut reached = BTreeMap::new();
        let mut waiting = vec![find(main_class)?];
        while let Some((name, bytes)) = waiting.pop() {
            if reached.contains_key(name.as_str()) {
                continue;
            }
            // A fresh JVM would take the JDK's class of that name.
            let reserved = ["java/", "javax/", "jdk/", "sun/", "com/sun/", OUR_PACKAGE];
            if reserved.iter().any(|package| name.starts_with(package)) {
                return None;
            }
            let class = ClassFile::parse(bytes)?;
            waiting.extend(class.mentions().filter_map(find));
            reached.insert(name.as_str(), class);
        }
        Some(Self(reached))
    }

    fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        self.0.values().flat_map(ClassFile::references)
    }

    /// Ways of noticing a reused JVM that no single reference shows.
    fn could_tell(&self) -> bool {
        let outlives_its_run = |class: &ClassFile<'_>| {
            // On JDK 11, the collector calls the `close` of such a subclass.
            let streams = ["java/io/FileInputStream", "java/io/FileOutputStream"];
            class.declared("finalize", "()V").is_some()
                || class.parents().any(|parent| streams.contains(&parent))
                || class.members.iter().any(|member| member.flags & NATIVE != 0)
        };
        let hashes = |used: Reference<'_>| {
            used.class.starts_with("java/util/Hash")
                || used.class == "java/util/stream/Collectors"
                || matches!(used.name, "hash" | "hashCode" | "deepHashCode")
        };
        // These objects have their identity hashes already, so that using them draws none.
        let holds_hashed_object = || {
            let is_jdk_enum = |used: Reference<'_>| used.class == "java/math/RoundingMode";
            self.references().any(is_jdk_enum)
                || self.0.values().any(bytecode::keeps_a_class_object)
        };
        self.0.values().any(outlives_its_run)
            || (self.references().any(hashes) && holds_hashed_object())
    }

    fn keeps_to_list(&self) -> bool {
        let distinct: BTreeSet<_> =
            self.references().map(|used| (used.class, used.name, used.descriptor)).collect();
        distinct.into_iter().all(|(class, name, descriptor)| {
            // Only a call that names the JDK's class is given its guards.
            let allows = |source: &&str| {
                allowed::guards(source, name, descriptor)
                    .is_some_and(|guards| guards.is_empty() || *source == class)
            };
            self.is_own(class, name, descriptor) || self.outside_ancestors(class).iter().all(allows)
        })
    }

    /// Whether `class`, or a superclass within the program, declares the member.
    fn is_own(&self, class: &str, name: &str, descriptor: &str) -> bool {
        let superclass = |class: &&ClassFile<'_>| self.0.get(class.parents().next()?);
        (std::iter::successors(self.0.get(class), superclass).take(self.0.len()))
            .any(|class| class.declared(name, descriptor).is_some())
    }

    /// The classes outside the program from which `class` could have a member: perhaps itself.
    fn outside_ancestors<'b>(&'b self, class: &'b str) -> BTreeSet<&'b str> {
        let mut seen = BTreeSet::new();
        let mut waiting = vec![class];
        while let Some(name) = waiting.pop() {
            if seen.insert(name) {
                waiting.extend(self.0.get(name).into_iter().flat_map(ClassFile::parents));
            }
        }
        seen.retain(|name| !self.0.contains_key(name));
        seen
    }
}
