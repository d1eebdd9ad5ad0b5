//! A running `grader mark`, and plain HTTP requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::Project;

pub struct Server {
    pub child: Child,
    pub host: String,
    pub token: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        self
    }
}

impl Server {
    pub fn start(project: &Project) -> Self {
        let mut command = project.command(&["mark", "--port", "0", "--marker", "tester"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim().strip_prefix("http://").and_then(|url| url.split_once("/?token="));
        let (host, token) = address.unwrap_or_default();
        let server = Self { child, host: host.to_owned(), token: token.to_owned() };
        assert!(server.host.starts_with("127.0.0.1:"), "{url:?}");
        server
    }

    pub fn raw(&self, request: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    /// The request that the page would send.
    pub fn request(&self, method: &str, path: &str, query: &str, body: &str) -> String {
        let Self { host, token, .. } = self;
        format!(
            "{method} {path}?token={token}&{query} HTTP/1.1\r\nHost: {host}\r\n\
             Origin: http://{host}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    }

    pub fn get(&self, route: &str, query: &str) -> Value {
        let reply = self.raw(&self.request("GET", &format!("/api/{route}"), query, "")).is(200);
        serde_json::from_str(&reply.body).unwrap()
    }

    pub fn post(&self, route: &str, body: &Value) -> Reply {
        self.raw(&self.request("POST", &format!("/api/{route}"), "", &body.to_string()))
    }

    pub fn row(&self, name: &str) -> Value {
        let class = self.get("class", "");
        class["students"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["name"] == name || row["shown"]["name"] == name)
            .unwrap()
            .clone()
    }

    pub fn key(&self, name: &str) -> String {
        self.row(name)["key"].as_str().unwrap().to_owned()
    }

    pub fn work(&self, name: &str) -> Value {
        self.get("work", &format!("student={}", self.key(name)))
    }

    /// An edit of the student's quality, from a page that shows their marks as they are now.
    pub fn edit(&self, name: &str, change: Value) -> Value {
        let work = self.work(name);
        json!({
            "student": self.key(name), "revision": work["revision"],
            "submission": work["submission"], "component": "sum.quality", "change": change,
        })
    }

    pub fn change(&self, name: &str, change: Value) -> Reply {
        self.post("work", &self.edit(name, change))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Waits for the server's background work. The deadline only stops a failing test from hanging.
#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(25));
    }
}
