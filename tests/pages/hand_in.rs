//! What markers are shown beside the source, and how it is served.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::client::{Reply, Server};
use crate::common::Project;
use crate::common::workflow::files_in;
use crate::feedback_of;

const CODE: &str = "print(sum(map(int, input().split())))\n";
const PAGE: &str = "<html><script>alert(1)</script></html>";
const MIB: usize = 1 << 20;

fn course() -> Project {
    let project = Project::empty();
    let settings = "[problems.sum]\nsuite = \"suite\"\nmarks = 10\nmanual = { quality = 10 }\n";
    project.write("grader.toml", settings).write("suite/a.in", "5 0\n").write("suite/a.out", "5\n");
    project.write("class/ada/sum.py", CODE);
    project
}

fn code(server: &Server, name: &str) -> Value {
    server.get("code", &format!("student={}", server.key(name)))
}

#[track_caller]
fn attachment(code: &Value, name: &str) -> Value {
    let mut all = code["attachments"].as_array().unwrap().iter();
    all.find(|it| it["name"] == name).unwrap_or_else(|| panic!("no {name} in {code}")).clone()
}

fn fetch(server: &Server, student: &str, name: &str) -> Reply {
    let code = code(server, student);
    let (version, file) = (code["version"].as_str().unwrap(), &attachment(&code, name)["position"]);
    let query = format!("student={}&version={version}&file={file}", server.key(student));
    server.raw(&server.request("GET", "/api/file", &query, ""))
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn text_in_any_encoding_comes_after_the_sources_and_takes_comments() {
    let (project, answer) = (course(), "Q1\r\nCafé <b>“so”</b>\r\n");
    let wide: Vec<u8> = answer.encode_utf16().flat_map(u16::to_le_bytes).collect();
    (project.write("class/ada/ANSWERS", [b"\xFF\xFE", &wide[..]].concat()))
        .write("class/ada/a.html", answer)
        .write("class/ada/b.txt", b"Q1\nCaf\xE9 <b>\x93so\x94</b>\n")
        .write("class/ada/c.txt", "No\u{A0}break\0")
        .grade("class");
    let server = Server::start(&project);
    let code = code(&server, "ada");
    assert_eq!(code["files"][4]["lines"], json!(["No\u{A0}break\\u{0}"]));
    assert_eq!(
        (&code["files"][0]["name"], &code["problems"][0]["files"]),
        (&json!("sum.py"), &json!([0]))
    );
    for file in 1..=3 {
        assert_eq!(code["files"][file]["lines"], json!(["Q1", "Café &lt;b&gt;“so”&lt;/b&gt;"]));
    }
    let comment =
        json!({ "kind": "add-comment", "text": "Why?", "deduct": "1", "file": 1, "line": 2 });
    server.change("ada", comment).is(200);
    assert_eq!(server.work("ada")["parts"][0]["comments"][0]["file"], 1);

    project.write("class/ada/ANSWERS", format!("By me\n{answer}")).grade("class");
    let [html, text] = feedback_of(&project, "ada");
    assert!(html.contains("ANSWERS, line 3") && !html.contains("<b>“so"), "{html}");
    assert!(text.contains("3 | Café <b>“so”</b>\n      ^ [-1] Why?"), "{text}");

    project.run(&["similarity", "--output", "similarity"]).exits(0);
    assert!(files_in(&project.path("similarity")).values().all(|text| !text.contains("Café")));
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_file_is_served_by_its_first_bytes_and_never_as_a_page() {
    let project = course();
    (project.write("class/ada/page.png", PAGE).write("class/ada/page.pdf", PAGE))
        .write("class/ada/drawing.svg", PAGE)
        .write("class/ada/scan", format!("%PDF-1.4 {PAGE}"))
        .write("class/ada/plot.jpg", format!("GIF89a{PAGE}"))
        .grade("class");
    let server = Server::start(&project);
    let bytes = "application/octet-stream";
    for (name, media) in [
        ("page.png", bytes),
        ("page.pdf", bytes),
        ("drawing.svg", bytes),
        ("scan", "application/pdf"),
        ("plot.jpg", "image/gif"),
    ] {
        let reply = fetch(&server, "ada", name).is(200);
        assert!(reply.body.ends_with(PAGE));
        for rule in
            [&format!("Type: {media}\r\n"), "nosniff", "Policy: sandbox; default-src 'none'"]
        {
            assert!(reply.head.contains(rule), "{name}: {}", reply.head);
        }
    }
    let (key, code) = (server.key("ada"), code(&server, "ada"));
    let request = |version: &str, file: &str| {
        server.request(
            "GET",
            "/api/file",
            &format!("student={key}&version={version}&file={file}"),
            "",
        )
    };
    let version = code["version"].as_str().unwrap();
    for file in ["5", "-1", "scan", "../../run.json", ""] {
        server.raw(&request(version, file)).is(404);
    }
    server.raw(&request("earlier", "0")).is(409);
    server.raw(&request(version, "0").replace(&server.token, "")).is(403);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn what_is_not_shown_is_listed_with_its_size_and_the_reason() {
    let project = course();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in [("sum.py", CODE), ("torn.pdf", "%PDF-whole")] {
        zip.start_file(name, stored).and_then(|()| Ok(zip.write_all(text.as_bytes())?)).unwrap();
    }
    let mut torn = zip.finish().unwrap().into_inner();
    let at = torn.windows(5).position(|bytes| bytes == b"whole").unwrap();
    torn[at] = b'W';
    for number in 1..=3 {
        project.write(&format!("class/ada/data/{number}.txt"), "x\n".repeat(400_000 + number));
    }
    let results = (project.write("class/torn.zip", torn).write("class/ada/README.md", "Short"))
        .write("class/ada/film.pdf", vec![0; 10 * MIB + 1])
        .write("class/ada/log.txt", vec![b'x'; 3 * MIB])
        .write("class/ada/sum", b"\x7FELF\x02\x01")
        .write("class/ada/essay.docx", b"PK\x03\x04")
        .grade("class");
    assert_eq!(results["students"][1]["automatic"], 10);
    let server = Server::start(&project);
    for (student, name, size, why) in [
        ("ada", "film.pdf", "10.1 MiB", "10 MiB a file"),
        ("ada", "log.txt", "3 MiB", "1 MiB a file"),
        ("ada", "data/3.txt", "782 KiB", "2 MiB a student"),
        ("ada", "sum", "6 bytes", "compiled"),
        ("ada", "essay.docx", "4 bytes", "not plain text"),
        ("torn", "torn.pdf", "10 bytes", "damaged"),
    ] {
        let listed = attachment(&code(&server, student), name);
        assert!(listed["size"] == size && listed["why"].to_string().contains(why), "{listed}");
    }
    let code = code(&server, "ada");
    assert_eq!(code["attachments"][0]["name"], "README.md");
    assert!(code["files"][2]["cut"].to_string().contains("400001 lines"));
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn each_student_has_their_own_documents_after_a_merge_and_after_a_resubmission() {
    let project = course();
    (project.write("class/bo/sum.py", CODE).write("class/only-prose/answer.txt", "Words"))
        .write("class/ada/report.pdf", "%PDF-ada")
        .write("class/bo/report.pdf", "%PDF-bo");
    for shard in ["1/2", "2/2"] {
        project.run(&["grade", "class", "--shard", shard, "--out", "node"]).exits(0);
    }
    fs::remove_dir_all(project.path("node/sources")).unwrap();
    project.run(&["merge", "node"]);
    let server = Server::start(&project);
    assert_eq!(fetch(&server, "ada", "report.pdf").body, "%PDF-ada");
    assert_eq!(fetch(&server, "bo", "report.pdf").body, "%PDF-bo");
    assert_eq!(code(&server, "only-prose")["files"][0]["lines"], json!(["Words"]));

    project.write("class/ada/report.pdf", "%PDF-new").run(&["grade", "class"]);
    assert_eq!(fetch(&server, "ada", "report.pdf").body, "%PDF-new");
    let changes = server.get("changes", &format!("student={}", server.key("ada")));
    assert!(changes["html"].to_string().contains("report.pdf was replaced"), "{changes}");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn files_that_an_older_grader_did_not_keep_are_not_taken_for_new_ones() {
    let project = course();
    project.write("class/ada/README", "Notes").grade("class");
    fs::remove_dir_all(project.path("results/sources/lists")).unwrap();
    let server = Server::start(&project);
    assert!(code(&server, "ada")["notes"].to_string().contains("Grade again"));

    project.write("class/ada/report.pdf", "%PDF-").grade("class");
    assert_eq!(code(&server, "ada")["earlier_versions"], 0);

    fs::remove_dir_all(project.path("results/sources/lists")).unwrap();
    project.write("class/ada/sum.py", format!("# Mended\n{CODE}")).grade("class");
    let html = server.get("changes", &format!("student={}", server.key("ada")))["html"].to_string();
    assert!(html.contains("Mended") && html.contains("Only the sources"), "{html}");
    assert!(!html.contains("README") && !html.contains("report.pdf"), "{html}");
}
