use serde_json::json;

use crate::client::Server;
use crate::common::Project;
use crate::graded;

#[test]
fn every_request_needs_this_runs_token() {
    let project = graded();
    let earlier_token = Server::start(&project).token.clone();
    let server = Server::start(&project);
    let student = format!("student={}", server.key("right"));
    let edit = server.edit("right", json!({ "kind": "done", "done": true })).to_string();
    let reads = ["/", "/api/class", "/api/code", "/api/work"].map(|path| ("GET", path, ""));
    for (method, path, body) in reads.into_iter().chain([("POST", "/api/work", edit.as_str())]) {
        let request = server.request(method, path, &student, body);
        for wrong in ["", &earlier_token, &server.token[..31]] {
            server.raw(&request.replace(&server.token, wrong)).is(403);
        }
        server.raw(&request.replace(&format!("token={}&", server.token), "")).is(403);
        assert!(!project.path("results/marks/students/right.toml").exists());
        server.raw(&request).is(200);
    }
}

#[test]
fn other_hosts_and_origins_are_refused_even_with_the_token() {
    let project = graded();
    let server = Server::start(&project);
    let edit = server.edit("right", json!({ "kind": "done", "done": true })).to_string();
    let request = server.request("POST", "/api/work", "", &edit);
    for host in ["example.com", "localhost.example.com", "127.0.0.1:80@example.com", ""] {
        server.raw(&request.replace(&server.host, host)).is(403);
    }
    let origin = format!("Origin: http://{}\r\n", server.host);
    for other in
        ["Origin: http://example.com\r\n", "Origin: http://127.0.0.1:1\r\n", "Origin: null\r\n", ""]
    {
        server.raw(&request.replace(&origin, other)).is(403);
    }
    assert!(!project.path("results/marks/students/right.toml").exists());
    // As through an SSH tunnel.
    server.raw(&request.replace(&server.host, "localhost:9000")).is(200);
}

#[test]
fn no_address_reaches_a_file() {
    let project = graded();
    project.write("class/right/notes.txt", "not a source");
    let server = Server::start(&project);
    for path in ["/grader.toml", "/run.json", "/../grader.toml", "/sources/", "/marks/rubric.toml"]
    {
        server.raw(&server.request("GET", path, "", "")).is(404);
    }
    server.raw(&server.request("GET", "/api/code", "student=../../grader.toml", "")).is(400);
    let code = server.get("code", &format!("student={}", server.key("right")));
    assert_eq!(code["files"].as_array().unwrap().len(), 1);
    assert_eq!(code["files"][0]["name"], "sum.rs");
}

#[test]
fn oversized_and_malformed_requests_are_refused_and_the_server_goes_on() {
    let project = graded();
    let server = Server::start(&project);
    server.change("right", json!({ "kind": "private", "text": "x".repeat(300_000) })).is(413);
    let empty = server.request("POST", "/api/work", "", "");
    server.raw(&empty.replace("Length: 0", "Length: 99999999999999999")).is(413);
    server.raw(&server.request("GET", "/", &"x".repeat(40_000), "")).is(400);
    server.raw(&server.request("POST", "/api/work", "", "{]")).is(400);
    server.raw("not http\r\n\r\n").is(400);
    let page = server.raw(&server.request("GET", "/", "", "")).is(200);
    for rule in ["default-src 'none'", "script-src 'nonce-", "frame-ancestors 'none'", "no-store"] {
        assert!(page.head.contains(rule), "{rule}");
    }
}

#[test]
fn it_says_why_it_cannot_start() {
    Project::sum("").run(&["mark"]).exits(2).says("run `grader grade` first");
    let project = graded();
    let server = Server::start(&project);
    let port = server.host.rsplit(':').next().unwrap();
    project.run(&["mark", "--port", port]).exits(2).says("choose another with --port");
    project.write("results/marks/split.toml", "format = 2\nshares = []\n");
    project.run(&["mark", "--port", "0"]).exits(2).says("split.toml").says("upgrade grader");
}
