//! The marking page, served on loopback.
//!
//! The server keeps no marks of its own: each request reads or changes the markers' files, and
//! a background thread rewrites the reports whenever those files or the results change.

mod attachments;
mod changes;
mod code;
mod difference;
mod edit;
mod edit_log;
mod efficiency;
mod findings;
mod guard;
mod http;
mod listing;
mod mask;
mod page;
mod progress;
mod publisher;
mod routes;
mod state;

mod work;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::thread;
use std::time::Duration;

use guard::Guard;
use publisher::Publisher;
use routes::App;
pub use state::PageState;

use crate::prelude::*;

/// Tried first, because a browser keeps unsaved drafts for each port.
const USUAL_PORT: u16 = 8417;
const MOST_CONNECTIONS: usize = 128;

pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
    url: String,
}

impl Server {
    /// Port 0 is any free port.
    pub fn bind(state: PageState, port: Option<u16>) -> Result<Self> {
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let wanted = port.unwrap_or(USUAL_PORT);
        let refuse = |cause| {
            Error::input(format!("cannot use port {wanted}: {cause}; choose another with --port"))
        };
        let listener = match listen(wanted) {
            Err(cause) if port.is_none() && cause.kind() == ErrorKind::AddrInUse => listen(0),
            bound => bound,
        };
        let listener = listener.map_err(refuse)?;
        let guard = Guard::new()?;
        let url =
            format!("http://{}/?token={}", listener.local_addr().map_err(refuse)?, guard.token);
        let state = Arc::new(state);
        let publisher = Publisher::start(Arc::clone(&state));
        let app = App { state, guard, publisher, log: Default::default() };
        Ok(Self { listener, app: Arc::new(app), url })
    }

    /// The page's address, with the token.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A function that brings the reports up to date, for when the server is stopped.
    pub fn finisher(&self) -> impl FnOnce() -> Result<()> + Send + use<> {
        let publisher = Arc::clone(&self.app.publisher);
        move || publisher.finish()
    }

    pub fn serve(self) -> ! {
        loop {
            // Each connection's thread holds one reference.
            let is_busy = Arc::strong_count(&self.app) > MOST_CONNECTIONS;
            let Some((stream, _)) = (!is_busy).then(|| self.listener.accept().ok()).flatten()
            else {
                thread::sleep(Duration::from_millis(20));
                continue;
            };
            let app = Arc::clone(&self.app);
            // Without a thread the connection is dropped, and the page reports the failure.
            let _ =
                thread::Builder::new().spawn(move || http::answer(stream, |ask| app.respond(ask)));
        }
    }
}
