//! Which request does what. No part of an address ever names a file.

use std::sync::Mutex;

use super::edit_log::EditLog;
use super::guard::Guard;
use super::http::{HttpRequest, HttpStatus, Response};
use super::publisher::Publisher;
use super::{PageState, attachments, changes, code, edit, page, progress, work};
use crate::marking::Marker;
use crate::prelude::*;
use crate::store::marks::Update;
use crate::threads::lock;
use crate::token::random_hex;

pub struct App {
    pub state: Arc<PageState>,
    pub guard: Guard,
    pub publisher: Arc<Publisher>,
    pub log: Mutex<EditLog>,
}

impl App {
    pub fn respond(&self, mut request: HttpRequest<'_>) -> Response {
        let response = self.guard.admit(&request).and_then(|()| match request.method {
            "GET" => self.read(&request),
            "POST" => self.change(&mut request),
            _ => Err(not_found()),
        });
        response.unwrap_or_else(|refusal| refusal)
    }

    fn read(&self, request: &HttpRequest<'_>) -> Result<Response, Response> {
        let results = self.state.results()?;
        let hide_names = request.parameter("hide") == Some("true");
        let key = request.parameter("student").unwrap_or_default();
        let mask = || results.mask(key, hide_names);
        Ok(match request.path {
            "/" => page::render(&results.assignment, &random_hex().map_err(Error::from)?),
            "/api/class" => {
                let (marker, trouble) = (&self.state.marker, self.publisher.trouble());
                let unless = request.parameter("unless");
                Response::json(&progress::view(&results, marker, trouble, hide_names, unless)?)
            }
            "/api/code" => Response::json(&code::view(&results, results.position(key)?, &mask()?)?),
            "/api/work" => Response::json(&work::view(&results, results.student(key)?, &mask()?)?),
            "/api/changes" => {
                let wanted = (request.parameter("part"), request.parameter("since"));
                Response::json(&changes::view(&results, results.student(key)?, wanted, &mask()?)?)
            }
            "/api/file" => {
                let [version, file] = ["version", "file"].map(|name| request.parameter(name));
                attachments::contents(&results, results.student(key)?, version, file)?
            }
            "/api/holders" => {
                let [part, id] = ["part", "id"].map(|name| request.parameter(name));
                let (part, id) = (part.and_then(|it| it.parse().ok()), id.unwrap_or_default());
                Response::json(&work::holders(&results, results.student(key)?, part, id)?)
            }
            _ => return Err(not_found()),
        })
    }

    /// An edit that the page has named is made once, however often it is sent, and can be undone.
    /// The answer to it is the number of files that it changed.
    fn change(&self, request: &mut HttpRequest<'_>) -> Result<Response, Response> {
        let name = request.parameter("edit").map(str::to_owned);
        // Held throughout, since a second sending may overtake the first.
        let mut log = lock(&self.log);
        if let Some(changes) = name.as_ref().and_then(|name| log.changes(name)) {
            return Ok(Response::json(&changes.len()));
        }
        let results = self.state.results()?;
        let marker = &Marker::new(&results.assignment, &results.folder, self.state.marker.clone());
        let saved = match request.path {
            "/api/work" => edit::student(&results, marker, request.json()?),
            "/api/group" => edit::group(&results, marker, request.json()?),
            "/api/rubric" => edit::rubric(marker, request.json()?),
            "/api/split" => edit::split(&results, marker, request.json()?),
            "/api/undo" => edit::undo(&log, marker, request.json()?),
            _ => return Err(not_found()),
        }?;
        self.publisher.nudge();
        let conflict = "this was changed elsewhere in the meantime; the page now shows that change";
        Ok(match saved {
            Update::Saved => {
                Response::json(&name.map(|name| log.add(name, marker.store.take_changes()).len()))
            }
            Update::Conflict => Response::text(HttpStatus::Conflict, conflict),
        })
    }
}

fn not_found() -> Response {
    Response::text(HttpStatus::NotFound, "there is nothing here")
}
