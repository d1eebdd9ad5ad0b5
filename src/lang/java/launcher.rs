//! The method that `java CLASS` would start (Java Language Specification, section 12.1.4).

use super::class_file::{ABSTRACT, ClassFile, PRIVATE, PUBLIC, STATIC};
use super::class_path::{ClassPath, Classes};
use super::jdk_history::needs;
use super::release::JavaRelease;
use crate::prelude::*;

/// The release whose launcher first takes more than `public static void main(String[])`.
pub const ANY_MAIN_SINCE: u32 = 25;

pub struct MainMethod {
    /// The binary name of the main class, or of the one that it inherits from.
    pub declarer: String,
    pub takes_arguments: bool,
    /// The oldest release that starts it.
    pub since: u32,
}

impl MainMethod {
    /// `None` if no launcher would start the class. `class_path` is in order of precedence.
    pub fn find(main_class: &str, class_path: &[&Classes]) -> Option<Self> {
        let ancestry = ancestry(&main_class.replace('.', "/"), class_path);
        let nearest = |descriptor| {
            let found = ancestry.iter().find_map(|Ancestor { name, class, is_interface }| {
                let flags = class.declared("main", descriptor)?.flags;
                // An interface passes on only its default methods.
                (!is_interface || flags & (STATIC | PRIVATE) == 0).then_some((name, flags))
            });
            found.filter(|(_, flags)| flags & PRIVATE == 0)
        };
        let with_arguments = nearest("([Ljava/lang/String;)V");
        let (declarer, flags) = with_arguments.or_else(|| nearest("()V"))?;
        let own = &ancestry.first()?.class;
        let can_be_made = own.flags & ABSTRACT == 0
            && own.declared("<init>", "()V").is_some_and(|it| it.flags & PRIVATE == 0);
        let takes_arguments = with_arguments.is_some();
        let is_classic = takes_arguments && flags & (PUBLIC | STATIC) == PUBLIC | STATIC;
        (flags & STATIC != 0 || can_be_made).then(|| Self {
            declarer: declarer.replace('/', "."),
            takes_arguments,
            since: if is_classic { 1 } else { ANY_MAIN_SINCE },
        })
    }
}

/// Why a program that compiled to `classes` cannot run on `release`.
pub fn obstacle(
    main_class: &str,
    libraries: &ClassPath,
    classes: &FileSet,
    release: JavaRelease,
) -> Option<BuildFailure> {
    let own = ClassPath::new(classes.clone(), FileSet::new());
    let class_path = [libraries.unpacked(), own.unpacked()].into_iter().flatten().collect_vec();
    if classes.is_empty() {
        let what =
            format!("The source of {} has no code, only comments or imports.", shown(main_class));
        let remedy = "decide with `grader settle` whether it is missing";
        return Some(BuildFailure::NeedsAttention(Explanation::new(what, remedy)));
    }
    let since = MainMethod::find(main_class, &class_path)?.since;
    let feature = "a main that is not `public static void main(String[] args)`";
    (since > release.number).then(|| release.refuse(needs(feature, since, release.number), ""))
}

struct Ancestor<'a> {
    name: String,
    class: ClassFile<'a>,
    /// It was reached as one. The main class never is.
    is_interface: bool,
}

/// The class, its superclasses, and then their interfaces, as far as the class path has them.
fn ancestry<'a>(main_class: &str, class_path: &[&'a Classes]) -> Vec<Ancestor<'a>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting = std::collections::VecDeque::from([(main_class.to_owned(), false)]);
    while let Some((name, is_interface)) = waiting.pop_front() {
        let bytes = class_path.iter().find_map(|classes| classes.get(&name));
        let is_new = seen.insert(name.clone());
        let Some(class) = bytes.filter(|_| is_new).and_then(|it| ClassFile::parse(it)) else {
            continue;
        };
        for (at, parent) in class.parents().enumerate() {
            match at {
                0 => waiting.push_front((parent.to_owned(), false)),
                _ => waiting.push_back((parent.to_owned(), true)),
            }
        }
        found.push(Ancestor { name, class, is_interface });
    }
    found
}
