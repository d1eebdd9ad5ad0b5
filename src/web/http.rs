//! Just enough HTTP/1.1: one request a connection, bounded in size and in time.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use crate::prelude::*;

const MOST_HEAD_BYTES: u64 = 32 << 10;
const MOST_BODY_BYTES: u64 = 256 << 10;
const MOST_HEADERS: usize = 64;
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HttpStatus {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    Conflict = 409,
    TooLarge = 413,
    ServerError = 500,
}

pub struct Response {
    pub status: HttpStatus,
    pub content_type: &'static str,
    /// The content security policy, where the default of allowing nothing will not do.
    pub policy: Option<String>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn text(status: HttpStatus, body: impl Into<String>) -> Self {
        Self { status, content_type: "text/plain", policy: None, body: body.into().into_bytes() }
    }

    pub fn json(value: &impl Serialize) -> Self {
        let body = serde_json::to_vec(value).expect("views are plain data");
        Self { status: HttpStatus::Ok, content_type: "application/json", policy: None, body }
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Input(_) => HttpStatus::BadRequest,
            Error::Fault(_) => HttpStatus::ServerError,
        };
        Self::text(status, error.to_string())
    }
}

/// A request whose body has not been read yet.
pub struct HttpRequest<'a> {
    pub method: &'a str,
    pub path: &'a str,
    query: &'a str,
    headers: &'a [httparse::Header<'a>],
    body: &'a mut dyn Read,
}

impl HttpRequest<'_> {
    /// A header that is repeated, or is not text, reads as empty and so matches nothing.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut found = self.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        let value = std::str::from_utf8(found.next()?.value).unwrap_or_default();
        Some(if found.next().is_none() { value } else { "" })
    }

    /// Ours are all plain letters and digits, so none is decoded.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn json<T: DeserializeOwned>(&mut self) -> Result<T, Response> {
        let length = self.header("Content-Length").and_then(|length| length.parse::<u64>().ok());
        let length =
            length.ok_or_else(|| Response::text(HttpStatus::BadRequest, "no Content-Length"))?;
        if length > MOST_BODY_BYTES {
            return Err(Response::text(
                HttpStatus::TooLarge,
                "that is too long to save; shorten it",
            ));
        }
        serde_json::from_reader(Read::take(&mut self.body, length)).map_err(|cause| {
            Response::text(HttpStatus::BadRequest, format!("bad request: {cause}"))
        })
    }
}

/// Reads within one deadline, however slowly the bytes come.
struct Hurried<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Hurried<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, which is what a missed deadline should be.
        self.stream
            .set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        self.stream.read(buffer)
    }
}

/// Answers the one request on `stream`. An error means only that the client has gone.
pub fn answer(
    stream: TcpStream,
    respond: impl FnOnce(HttpRequest<'_>) -> Response,
) -> io::Result<()> {
    stream.set_write_timeout(Some(PATIENCE))?;
    let mut reader =
        BufReader::new(Hurried { stream: &stream, deadline: Instant::now() + PATIENCE });
    let mut head = Vec::new();
    let mut bounded = (&mut reader).take(MOST_HEAD_BYTES);
    while !head.ends_with(b"\r\n\r\n") && bounded.read_until(b'\n', &mut head)? > 0 {}

    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    let response = if parsed.parse(&head).is_ok_and(|progress| progress.is_complete()) {
        let target = parsed.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let method = parsed.method.unwrap_or_default();
        respond(HttpRequest { method, path, query, headers: parsed.headers, body: &mut reader })
    } else {
        Response::text(HttpStatus::BadRequest, "that is not an HTTP request of a sensible size")
    };
    send(&stream, &response)?;
    // Closing with bytes unread would reset the connection, and could lose the response.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut reader.take(MOST_BODY_BYTES * 16), &mut io::sink()).map(drop)
}

fn send(mut stream: &TcpStream, response: &Response) -> io::Result<()> {
    let Response { status, content_type, policy, body } = response;
    let (code, length) = (*status as u16, body.len());
    let policy = policy.as_deref().unwrap_or("default-src 'none'");
    let is_text = content_type.starts_with("text/") || content_type.ends_with("json");
    let charset = if is_text { "; charset=utf-8" } else { "" };
    let head = format!(
        "HTTP/1.1 {code} {status:?}\r\n\
         Content-Type: {content_type}{charset}\r\n\
         Content-Length: {length}\r\n\
         Content-Security-Policy: {policy}; frame-ancestors 'none'\r\n\
         Cache-Control: no-store\r\n\
         Referrer-Policy: same-origin\r\n\
         X-Content-Type-Options: nosniff\r\n\
         Connection: close\r\n\r\n"
    );
    stream.write_all(&[head.as_bytes(), body].concat())
}
