use proptest::prelude::*;

use super::*;

fn mask(id: &str, name: Option<&str>, common: &[&str]) -> Mask {
    let identity = Identity { name: name.map(str::to_owned), ..Identity::new(id, id) };
    let vocabulary = common.iter().map(|word| word.to_string()).collect();
    Mask::hiding(&identity, std::iter::empty(), Arc::new(vocabulary))
}

#[test]
fn a_name_is_covered_however_it_is_written() {
    for (id, name, comment, covered) in [
        ("1001", Some("haddadpriya"), "Author: Priya Haddad", "Author: ▒"),
        ("1001", Some("haddadpriya"), "Priya's try", "▒'s try"),
        ("1001", Some("liwei"), "Wei Li, 1001", "▒, ▒"),
        ("1001", Some("mllerzo"), "Zoë Müller", "▒"),
        ("1001", Some("Park, John"), "JohnPark_A1, J. Park", "▒_A1, J. ▒"),
        ("1001", Some("Park, John"), "ask jpark@uni.example or jpark", "ask ▒ or ▒"),
        ("1001", Some("José Muñoz"), "Jose Munoz and JOSE MUNOZ", "▒ and ▒"),
        ("1001", Some("Jose Munoz"), "Jose\u{301} Mun\u{303}oz.", "▒."),
        ("1001", Some("Søren Müller"), "soren or Soeren or mueller", "▒ or ▒ or ▒"),
        ("1001", Some("O'Brien, Al"), "O’Brien, obrien or Al", "▒, ▒ or ▒"),
        ("1001", Some("Bo Chan"), "# chan & co", "# ▒ & co"),
        (
            "1001",
            Some("Amy Lee"),
            "Name:\n amy\nthanks to Mrs LEE and ALee",
            "Name:\n ▒\nthanks to Mrs ▒ and ▒",
        ),
        ("1001", Some("parkjohn"), "(c) john\nall of it is JOHN's", "(c) ▒\nall of it is ▒'s"),
        (
            "1001",
            Some("Will Ng"),
            "this will be slow for long words",
            "this will be slow for long words",
        ),
        ("1001", Some("Li Na"), "by li, 20260001", "by ▒, ▒"),
        ("1001", Some("王伟"), "作者王伟 or Wang Wei", "▒ or ▒"),
        ("1001", Some("Иван Петров"), "Иван or petrov", "▒ or ▒"),
        ("priya-haddad", None, "Haddad, Priya; adapted from Priya", "▒; adapted from ▒"),
        ("ada", Some("Ada Lovelace"), "see myadalovelacecode", "see ▒"),
    ] {
        let shown = mask(id, name, &[]).token(Colour::Comment, comment).replace(COVER, "▒");
        assert_eq!(shown, covered, "{name:?}");
    }
}

#[test]
fn code_that_only_looks_like_a_name_is_left() {
    for (id, name, kept, covered) in [
        ("right-java", None, &["java", "right", "Right", "toRight"][..], "RightJava"),
        ("1001", Some("Max Price"), &["max", "getMax", "MAX_SIZE", "price", "100"], "MaxPrice"),
        ("1001", Some("Do He"), &["done", "the", "here", "do"], "He_A1"),
        ("1001", Some("Chris Park"), &["christmas", "park", "sparkle"], "ParkA1"),
        ("7", Some("Team 7"), &["team", "7"], "team7"),
    ] {
        let mask = mask(id, name, &["price"]);
        for word in kept {
            assert_eq!(mask.token(Colour::Plain, word), *word);
        }
        assert!(mask.token(Colour::Type, covered).starts_with(COVER), "{covered}");
    }
}

#[test]
fn a_files_name_keeps_only_its_ending() {
    let path = |mask: &Mask, path| mask.path(&RelPath::new(path).unwrap());
    assert_eq!(path(&mask("right-java", None, &[]), "a/Main.java"), "Main.java");
    assert_eq!(path(&mask("1001", Some("Wei Li"), &[]), "wei/li_a1.py"), "▒▒▒_a1.py");
    assert_eq!(path(&Mask::default(), "wei/li_a1.py"), "wei/li_a1.py");
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_full_name_never_shows_and_no_line_is_lost(
        first in "[A-ZÉ][a-zñø]{1,7}", last in "[A-ZŁ][a-zü]{1,7}", gap in "|[ _.-]|, ",
        is_turned: bool, is_unspaced: bool, around in "[ \n*é@\u{301}1]{0,6}",
    ) {
        let name = if is_unspaced { plain(&format!("{last}{first}")) } else { format!("{last}, {first}") };
        prop_assume!(plain(&name).len() >= 5);
        let written = if is_turned { [&*last, &first] } else { [&*first, &last] }.join(&gap);
        let text = format!("{around} {written} {around}");
        let shown = mask("1001", Some(&name), &[]).token(Colour::Comment, &text);
        prop_assert!(!shown.contains(&first) && !shown.contains(&last), "{}", shown);
        prop_assert_eq!(shown.matches('\n').count(), text.matches('\n').count());
    }

    #[test]
    fn any_name_and_any_text_can_be_masked(name in ".{0,12}", id in ".{0,8}", text in ".{0,30}") {
        prop_assert_eq!(Mask::default().text(&text), text.as_str());
        let shown = mask(&id, Some(&name), &[]).text(&text);
        prop_assert!(shown.split(COVER).all(|kept| text.contains(kept)));
    }
}
