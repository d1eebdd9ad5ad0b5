//! Keeps out other users of the machine, and other sites open in the marker's browser.

use super::http::{HttpRequest, HttpStatus, Response};
use crate::prelude::*;
use crate::token::random_hex;

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub struct Guard {
    pub token: String,
}

impl Guard {
    pub fn new() -> Result<Self, Fault> {
        Ok(Self { token: random_hex()? })
    }

    pub fn admit(&self, request: &HttpRequest<'_>) -> Result<(), Response> {
        let refuse = |why: &str| Err(Response::text(HttpStatus::Forbidden, why));
        let host = request.header("Host").unwrap_or_default();
        if !is_loopback(host) {
            return refuse("this page is served only as 127.0.0.1 or localhost");
        }
        // Browsers leave the origin out of a page's own GET requests, and of no others.
        let from_our_page = match request.header("Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => request.method == "GET",
        };
        if !from_our_page {
            return refuse("requests from other sites are refused");
        }
        // Comparing hashes takes no longer for a better guess.
        if Digest::of(request.parameter("token").unwrap_or_default()) != Digest::of(&self.token) {
            return refuse("open the address that `grader mark` printed; each run has a new token");
        }
        Ok(())
    }
}

/// Any port will do, since an SSH tunnel may have one of its own.
fn is_loopback(host: &str) -> bool {
    let is_port =
        |rest: &str| rest.strip_prefix(':').is_some_and(|port| port.parse::<u16>().is_ok());
    (LOOPBACK_NAMES.iter().filter_map(|name| host.strip_prefix(name)))
        .any(|rest| rest.is_empty() || is_port(rest))
}
