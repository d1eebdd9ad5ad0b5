//! Reads `allowed.txt`, the list of what a program may use and still share a JVM.

use std::sync::LazyLock;

struct AllowedMembers {
    class: &'static str,
    members: Vec<&'static str>,
    guards: Vec<&'static str>,
}

struct Rules {
    never: Vec<&'static str>,
    allowed: Vec<AllowedMembers>,
}

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let (mut rules, mut guards) = (Rules { never: Vec::new(), allowed: Vec::new() }, Vec::new());
    for line in include_str!("allowed.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        match words.next() {
            None => {}
            Some("*") => rules.never.extend(words),
            Some("guards:") => guards = words.collect(),
            Some(class) => {
                let (members, guards) = (words.collect(), guards.clone());
                rules.allowed.push(AllowedMembers { class, members, guards });
            }
        }
    }
    rules
});

/// The guard that must see each of a member's first operands, which for most is none. `None` if
/// it is not allowed at all. `class` is an internal name, such as `java/util/List`.
pub fn guards(class: &str, name: &str, descriptor: &str) -> Option<&'static [&'static str]> {
    let names_it = |member: &str| match member.strip_prefix(name) {
        Some(rest) => rest.is_empty() || (rest.starts_with('(') && descriptor.starts_with(rest)),
        None => false,
    };
    let takes_away =
        |members: &[&str]| members.iter().filter_map(|each| each.strip_prefix('-')).any(names_it);
    let grants = |rule: &&AllowedMembers| {
        covers(rule.class, class)
            && rule.members.iter().any(|member| *member == "*" || names_it(member))
            && !takes_away(&rule.members)
    };
    let rule = RULES.allowed.iter().find(grants).filter(|_| !takes_away(&RULES.never))?;
    Some(&rule.guards)
}

/// `*` stays within a package, but may stand for any array's element.
fn covers(pattern: &str, class: &str) -> bool {
    let Some((start, end)) = pattern.split_once('*') else { return pattern == class };
    (class.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)))
        .is_some_and(|middle| start == "[" || !middle.contains('/'))
}

/// The JDK classes that beginners use, without their packages.
pub fn simple_names<'a>() -> impl Iterator<Item = &'a str> {
    (RULES.allowed.iter())
        .filter(|rule| !rule.class.contains('*'))
        .filter_map(|rule| rule.class.rsplit(['/', '$']).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_told_apart_by_name_and_descriptor() {
        let writer = |descriptor| guards("java/io/PrintWriter", "<init>", descriptor);
        assert_eq!(writer("(Ljava/io/OutputStream;)V"), Some(&[][..]));
        assert_eq!(writer("(Ljava/lang/String;)V"), Some(&["write"][..]));
        assert_eq!(guards("java/io/FileReader", "<init>", "(Ljava/io/FileDescriptor;)V"), None);

        let anyone = |class, name| guards(class, name, "()V").is_some();
        assert!(anyone("java/util/List", "stream") && anyone("[Ljava/lang/String;", "clone"));
        assert!(anyone("java/lang/IllegalStateException", "<init>"));
        assert!(!anyone("java/util/List", "parallelStream"));
        assert!(!anyone("java/lang/System", "setOut") && !anyone("java/lang/System", "i"));
        assert!(!anyone("java/lang/reflect/InvocationTargetException", "<init>"));
        assert!(!anyone("java/lang/Thread", "start"));
    }
}
