//! Every output has the same people, under the same names, with the same totals.

use std::io::Read;

use serde_json::Value;

use crate::client::Server;
use crate::common::{Project, rust_printing};
use crate::report::island;

const EXCUSED: &str = "excused";

/// Id, name, total. Tests give 10, or 2.5 for `a - b`; quality gives 8.
const PEOPLE: [[&str; 3]; 8] = [
    ["101", "Ann Lee", "18"],
    ["102", "Ann Lee", "10.5"],
    ["103", "José Muñoz", "12"],
    ["201", "Bo Chan", "18"],
    ["202", "Cy Dunn", "5"],
    ["203", "Di Eng", EXCUSED],
    ["301", "Ed Fay", "0"],
    ["302", "Flo Gray", EXCUSED],
];

/// 201 to 203 are a group, 103 is withheld and then overridden, and 301 and 302 handed in nothing.
fn class() -> Project {
    let project = Project::sum("manual = { quality = 10 }\n");
    let row = |[id, name, _]: &[&str; 3]| {
        format!("{id},{name},{}\n", if id.starts_with('2') { "red" } else { "" })
    };
    (project.write(
        "roster.csv",
        format!("student,name,group\n{}", PEOPLE.each_ref().map(row).concat()),
    ))
    .write("class/101/sum.rs", rust_printing("a + b"))
    .write("class/102/sum.rs", rust_printing("a - b"))
    .write("class/103/one/sum.rs", rust_printing("a + b"))
    .write("class/103/two/sum.rs", rust_printing("a - b"))
    .write("class/red/sum.rs", rust_printing("a + b"))
    .run(&["grade", "class"]);
    for line in [
        "marks roster roster.csv --zeros",
        "marks set 101 sum.quality 8",
        "marks set 102 sum.quality 8",
        "marks set red sum.quality 8",
        "marks override 103 12 --reason appeal",
        "marks override 202 5 --reason share",
        "marks excuse 203 --reason ill",
        "marks excuse 302 --reason away",
    ] {
        project.run(&line.split(' ').collect::<Vec<_>>()).exits(0);
    }
    project
}

#[track_caller]
fn assert_people(output: &str, mut people: Vec<[String; 3]>) {
    people.sort();
    assert_eq!(people, PEOPLE, "in {output}");
}

fn from_json(person: &Value) -> [String; 3] {
    let total = match &person["total"] {
        _ if person["excused"] == true => EXCUSED.to_owned(),
        Value::String(total) => total.clone(),
        total => total.as_f64().unwrap().to_string(),
    };
    let name = person.get("shown_name").unwrap_or(&person["name"]);
    [person["id"].as_str().unwrap().into(), name.as_str().unwrap().into(), total]
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A blank total stands for an excusal, since nothing else is left open in this class.
fn from_csv(text: &str, titles: [&str; 3]) -> Vec<[String; 3]> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    let columns = titles.map(|title| header.iter().position(|it| it == title).unwrap());
    let cell = |text: &str| if ["", "EX"].contains(&text) { EXCUSED } else { text }.to_owned();
    reader.records().map(|row| columns.map(|at| cell(&row.as_ref().unwrap()[at]))).collect()
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_class_with_a_group_absentees_overrides_and_excusals_is_the_same_everywhere() {
    let project = class();
    let sheet = project.read("results/marks.csv");
    assert_people("marks.csv", from_csv(&sheet, ["student", "name", "total"]));

    let report = island(&project, "data");
    assert_people("the report", list(&report["students"]).iter().map(from_json).collect());

    let results: Value = serde_json::from_str(&project.read("results/results.json")).unwrap();
    let handed_in = list(&results["students"]).iter().flat_map(|it| match list(&it["members"]) {
        [] => std::slice::from_ref(it),
        members => members,
    });
    let everyone = handed_in.chain(list(&results["absent"]));
    assert_people("results.json", everyone.map(from_json).collect());

    let page = Server::start(&project).get("class", "");
    let handed_in = list(&page["students"]).iter().flat_map(|row| list(&row["people"]));
    let everyone = handed_in.chain(list(&page["absent"]));
    assert_people("the marking page", everyone.map(from_json).collect());

    let told = PEOPLE.map(|[id, ..]| {
        let text = project.read(&format!("results/feedback/{id}.txt"));
        let after =
            |start, end| text.split_once(start).unwrap().1.split(end).next().unwrap().trim();
        [
            id.into(),
            after("Feedback for ", ['(', '\n']).into(),
            after("Your mark: ", ['/', '\n']).to_lowercase(),
        ]
    });
    assert_people("the feedback", told.into());

    let rows = PEOPLE.map(|[id, name, _]| format!("{id},{id},{name},,\n")).concat();
    let header = "Display ID,ID,Last Name,First Name,grade\n";
    project.write("grades.csv", format!("Lab,SCORE_GRADE_TYPE\n\"\"\n{header}{rows}"));
    project
        .run(&["export", "--to", "sakai", "--gradebook", "grades.csv", "--output", "up.csv"])
        .exits(0);
    let filled = project.read("up.csv");
    let mut exported =
        from_csv(&filled[filled.find(header).unwrap()..], ["ID", "Last Name", "grade"]);
    // A blank would erase what Sakai holds, so those who are excused have no row.
    exported.extend(PEOPLE.iter().filter(|it| it[2] == EXCUSED).map(|it| it.map(String::from)));
    assert_people("the export", exported);

    let archive = std::fs::File::open(project.path("up-feedback.zip")).unwrap();
    let mut archive = zip::ZipArchive::new(archive).unwrap();
    for [id, ..] in PEOPLE.iter().filter(|it| it[2] != EXCUSED) {
        let name = archive
            .file_names()
            .flatten()
            .find(|name| name.contains(&format!("({id})")))
            .unwrap()
            .into_owned();
        let mut packed = String::new();
        archive.by_name(&name).unwrap().read_to_string(&mut packed).unwrap();
        assert_eq!(packed, project.read(&format!("results/feedback/{id}.html")), "{id}");
    }
}
