//! Reads `allowed.txt`, the list of what a program may use and still share a JVM.

use std::sync::LazyLock;

use crate::lang::Owner;

struct AllowedMembers {
    class: &'static str,
    members: Vec<&'static str>,
}

struct Rules {
    never: Vec<&'static str>,
    everyone: Vec<AllowedMembers>,
    instructor: Vec<AllowedMembers>,
}

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let text = include_str!("allowed.txt");
    let (everyone, instructor) = text.split_once("[instructor]").unwrap_or((text, ""));
    let (never, everyone): (Vec<_>, _) = rules(everyone).partition(|rule| rule.class == "*");
    let never = never.into_iter().flat_map(|rule| rule.members).collect();
    Rules { never, everyone, instructor: rules(instructor).collect() }
});

fn rules(text: &'static str) -> impl Iterator<Item = AllowedMembers> {
    text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
        let mut words = line.split_whitespace();
        Some(AllowedMembers { class: words.next()?, members: words.collect() })
    })
}

/// `class` is an internal name, such as `java/util/List`.
pub fn allows(owner: Owner, class: &str, name: &str, descriptor: &str) -> bool {
    let names_it = |member: &str| match member.strip_prefix(name) {
        Some(rest) => rest.is_empty() || (rest.starts_with('(') && descriptor.starts_with(rest)),
        None => false,
    };
    let takes_away =
        |members: &[&str]| members.iter().filter_map(|each| each.strip_prefix('-')).any(names_it);
    let grants = |rule: &AllowedMembers| {
        covers(rule.class, class)
            && rule.members.iter().any(|member| *member == "*" || names_it(member))
            && !takes_away(&rule.members)
    };
    !takes_away(&RULES.never)
        && (RULES.everyone.iter().any(grants)
            || (owner == Owner::Instructor && RULES.instructor.iter().any(grants)))
}

/// `*` stays within a package, but may stand for any array's element.
fn covers(pattern: &str, class: &str) -> bool {
    let Some((start, end)) = pattern.split_once('*') else { return pattern == class };
    (class.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)))
        .is_some_and(|middle| start == "[" || !middle.contains('/'))
}

/// The JDK classes that beginners use, without their packages.
pub fn simple_names<'a>() -> impl Iterator<Item = &'a str> {
    (RULES.everyone.iter().chain(&RULES.instructor))
        .filter(|rule| !rule.class.contains('*'))
        .filter_map(|rule| rule.class.rsplit(['/', '$']).next())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::toolchain::Owner;

    #[test]
    fn members_are_told_apart_by_name_descriptor_and_owner() {
        let writer = |owner, descriptor| allows(owner, "java/io/PrintWriter", "<init>", descriptor);
        assert!(writer(Owner::Student, "(Ljava/io/OutputStream;)V"));
        assert!(!writer(Owner::Student, "(Ljava/lang/String;)V"));
        assert!(writer(Owner::Instructor, "(Ljava/lang/String;)V"));

        let anyone = |class, name| allows(Owner::Instructor, class, name, "()V");
        assert!(anyone("java/util/List", "stream") && anyone("[Ljava/lang/String;", "clone"));
        assert!(anyone("java/lang/IllegalStateException", "<init>"));
        assert!(!anyone("java/util/List", "parallelStream"));
        assert!(!anyone("java/lang/System", "setOut") && !anyone("java/lang/System", "i"));
        assert!(!anyone("java/lang/reflect/InvocationTargetException", "<init>"));
        assert!(!anyone("java/lang/Thread", "start"));
    }
}
