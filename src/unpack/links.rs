//! Where the links in an archive would lead once it was unpacked.

use super::limits;
use crate::paths;
use crate::prelude::*;

/// More than any real chain of links, and few enough that thousands of loops take no time.
const MOST_STEPS: usize = 8;

/// What `link` leads to, unless that is outside the archive. `links` has each one's target from
/// its own folder. Other paths are from the archive's top.
pub fn resolve(link: &str, links: &HashMap<&str, &str>) -> Option<String> {
    let mut ahead: Vec<&str> = link.rsplit('/').collect();
    let (mut reached, mut steps) = (String::new(), 0);
    while let Some(part) = ahead.pop() {
        // No file has a longer path, and following one could take long.
        let next = paths::resolve(&reached, part).filter(|it| it.len() <= limits::PATH_LENGTH)?;
        match links.get(next.as_str()) {
            None => reached = next,
            Some(target) if target.starts_with('/') || steps == MOST_STEPS => return None,
            Some(target) => {
                ahead.extend(target.rsplit('/'));
                steps += 1;
            }
        }
    }
    Some(reached)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_followed_through_each_other_and_never_out_or_round() {
        let links = HashMap::from([
            ("a/near", "file"),
            ("a/far", "../short/../other"),
            ("short", "b/c"),
            ("chain", "./a/near"),
            ("a/out", "../../a/file"),
            ("root", "/a/file"),
            ("loop", "loop"),
        ]);
        let found =
            ["a/near", "a/far", "chain", "a/out", "root", "loop"].map(|it| resolve(it, &links));
        let expected = [Some("a/file"), Some("b/other"), Some("a/file"), None, None, None];
        assert_eq!(found.each_ref().map(Option::as_deref), expected);
    }
}
