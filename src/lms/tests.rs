//! The name and date parsers, on names built from their parts and on arbitrary text.

use jiff::civil::{DateTime, date};
use jiff::tz::TimeZone;
use proptest::prelude::*;

use super::*;

const PERSON: &str = "[A-ZÉ][a-zü']{1,6}([ -][A-Z][a-z]{1,6}){0,3}";
const FILE: &str = "[A-Za-z][A-Za-z0-9 _()-]{0,12}\\.(java|rs|zip)";
const ID: &str = "[1-9][0-9]{0,7}";

fn times() -> impl Strategy<Value = DateTime> {
    (2000..2100_i16, 1..=12_i8, 1..=28_i8, 0..24_i8, 0..60_i8)
        .prop_map(|(year, month, day, hour, minute)| date(year, month, day).at(hour, minute, 0, 0))
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn brightspace_names_give_back_their_parts(
        user in ID, person in PERSON, time in times(), file in prop::option::of(FILE),
        gap in " ?",
        day in prop::sample::select(&["%b %-d, %Y", "%-d %B, %Y", "%B %d, %Y"][..]),
        clock in prop::sample::select(&["%-I%M %p", "%-I:%M %p", "%-I_%M\u{202F}%p", "%H%M"][..]),
    ) {
        let suffix = file.as_ref().map_or(String::new(), |file| format!(" - {file}"));
        let (day, clock) = (time.strftime(day), time.strftime(clock));
        let name = format!("{user}-77 - {person}{gap}- {day} {clock}{suffix}");
        let file = file.as_deref().unwrap_or("");
        let parts = brightspace::BrightspaceName { user: &user, assignment: "77", person: &person, time: Some(time), file };
        prop_assert_eq!(brightspace::parse(&name), Some(parts));
    }

    #[test]
    fn underscored_brightspace_names_give_back_their_parts(
        user in ID, person in "(A00[0-9]{3}_)?(Marco|May|Ann)_(March|Ames)", time in times(), file in FILE,
        clock in prop::sample::select(&["%-I%M %p", "%-I_%M %p", "%H_%M"][..]),
    ) {
        let name = format!("{user}-77 - {person}_{} {}_{file}", time.strftime("%b %-d, %Y"), time.strftime(clock));
        let parts = brightspace::BrightspaceName { user: &user, assignment: "77", person: &person, time: Some(time), file: &file };
        prop_assert_eq!(brightspace::parse(&name), Some(parts));
    }

    #[test]
    fn the_true_reading_of_a_canvas_name_is_among_those_found(
        person in "[a-z]{5,9}(_[a-z]{5,6})?(_[0-9]{1,4})?", is_late: bool, user in "[1-9][0-9]{4,7}",
        attachment in ID, number in "([0-9]{1,8}_){0,2}", file in FILE,
    ) {
        let file = number + &file;
        let name = format!("{person}{}_{user}_{attachment}_{file}", if is_late { "_LATE" } else { "" });
        let parts = canvas::names::CanvasName {
            person: Some(&person), is_late, user: &user, question: "", attachment: &attachment, file: &file,
        };
        prop_assert!(canvas::names::readings(&name).contains(&parts));
    }

    #[test]
    fn moodle_names_give_back_their_parts(person in PERSON, id in ID, file in FILE) {
        let name = format!("{person}_{id}_assignsubmission_file_{file}");
        let parts = moodle::MoodleName { person: &person, participant: &id, plugin: "file", file: &file };
        prop_assert_eq!(moodle::parse(&name), Some(parts));
    }

    #[test]
    fn blackboard_names_give_back_their_parts(
        owner in "[A-Z][a-z _0-9]{0,9}_[a-z][a-z_.0-9]{0,8}", time in times(), file in FILE,
    ) {
        let attempt = format!("{owner}_attempt_{}", time.strftime("%Y-%m-%d-%H-%M-%S"));
        let name = format!("{attempt}_{file}");
        let parts = blackboard::BlackboardName { owner: &owner, time, attempt: &attempt, file: Some(&file) };
        prop_assert_eq!(blackboard::parse(&name), Some(parts));
    }

    #[test]
    fn sakai_ids_are_in_the_last_parentheses(person in PERSON, login in "[a-z0-9.@]{1,9}", file in FILE) {
        let name = format!("{person} (Jo)");
        let folder = format!("{name}({login})");
        prop_assert_eq!(sakai::parse(&folder), Some((&*name, &*login)));
        let flat = format!("{folder}_{file}");
        prop_assert_eq!(sakai::parse_flat(&flat), Some((&*folder, &*file)));
    }

    #[test]
    fn absolute_times_are_read_in_every_spelling(time in times()) {
        let expected = dates::in_zone(time, &TimeZone::UTC);
        for spelling in ["%FT%TZ", "%F %T.000000000 Z", "%F %T +00:00", "%F %T UTC", "%Y%m%d%H%M%S000"] {
            prop_assert_eq!(dates::absolute(&time.strftime(spelling).to_string()), expected);
        }
    }

    #[test]
    fn parts_of_arbitrary_names_come_from_the_name(
        name in "(1-2 - |a_b_|\\PC| - |_|\\(|\\)|Jan 2, 2020 |[0-9]{1,4}|-| PM|_assignsubmission_|_question_|anon_){0,12}",
    ) {
        let files = [
            brightspace::parse(&name).map(|parts| parts.file),
            canvas::names::readings(&name).pop().map(|parts| parts.file),
            canvas::names::quiz_readings(&name).pop().map(|parts| parts.file),
            moodle::parse(&name).map(|parts| parts.file),
            blackboard::parse(&name).and_then(|parts| parts.file),
            sakai::parse_flat(&name).map(|(_, rest)| rest),
        ];
        prop_assert!(files.into_iter().flatten().all(|file| name.ends_with(file)));
    }
}
