//! Answers requests from memory. No request ever names a file on the disk.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::thread;

use tiny_http::{Header, Method, Request, Response, Server};

/// No file of a site starts with a dot.
const STATE: &str = ".opbook/state";
const SCRIPT: &str = ".opbook/reload.js";

/// The status of an answer whose body is the address to go to.
const MOVED: u16 = 302;

/// The outcome of one build.
pub(super) struct Published {
    pub(super) files: Arc<BTreeMap<String, Vec<u8>>>,
    /// Whether the build failed, so that `files` are those of an earlier one.
    pub(super) is_stale: bool,
    /// Follows the contents, so that a build that changes nothing reloads no page.
    version: String,
    state: String,
}

/// The errors of one build, for the foot of the page.
pub(super) struct Errors {
    pub(super) count: usize,
    pub(super) text: String,
    /// Whether the last edit made one.
    pub(super) has_new: bool,
}

impl Published {
    pub(super) fn new(
        files: Arc<BTreeMap<String, Vec<u8>>>,
        Errors { count, text, has_new }: Errors,
        is_stale: bool,
    ) -> Published {
        let version = rustc_hash::FxBuildHasher.hash_one((&files, &text, is_stale)).to_string();
        let state = serde_json::json!({ "version": version, "errors": count, "hasNew": has_new, "text": text, "isStale": is_stale });
        Published { files, is_stale, version, state: state.to_string() }
    }

    /// The status, the type and the body for a request's target.
    fn find(&self, target: &str) -> (u16, &'static str, Vec<u8>) {
        let path = target.split(['?', '#']).next().unwrap_or_default().trim_start_matches('/');
        let index = if path.is_empty() || path.ends_with('/') { "index.html" } else { "" };
        let path = [path, index].concat();
        match (path.as_str(), self.files.get(&path)) {
            (STATE, _) => (200, "application/json", self.state.clone().into()),
            (SCRIPT, _) => (200, media_type(SCRIPT), include_bytes!("reload.js").into()),
            (_, Some(page)) if path.ends_with(".html") => (200, media_type(&path), self.live(page)),
            (_, Some(bytes)) => (200, media_type(&path), bytes.clone()),
            // Links in a page work only from its folder, so the slash must be in the address.
            (_, None) if self.files.contains_key(&format!("{path}/index.html")) => {
                (MOVED, "text/plain", format!("/{path}/").into())
            }
            // It reloads too, since the page may be about to come back.
            (_, None) => (404, media_type(".html"), self.live(NOT_FOUND.as_bytes())),
        }
    }

    /// `page` with the script that reloads it and shows errors.
    fn live(&self, page: &[u8]) -> Vec<u8> {
        let script = format!(
            "<script src=\"/{SCRIPT}\" data-version=\"{}\"></script>\n</body>",
            self.version
        );
        String::from_utf8_lossy(page).replacen("</body>", &script, 1).into()
    }
}

const NOT_FOUND: &str = "<!doctype html>\n<html lang=\"en\"><title>Not found</title>\n<body>\
                         <p>There is no such page. <a href=\"/\">Go to the start.</a></p></body></html>\n";

/// Serves whatever is `current` at each request, for ever.
pub(super) fn answer(server: &Server, current: impl Fn() -> Arc<Published>) {
    for request in server.incoming_requests() {
        let published = current();
        // A reader that stalls must not hold up the others.
        thread::spawn(move || respond(request, &published));
    }
}

fn respond(request: Request, published: &Published) {
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    let refusal = |status, why: &str| (status, "text/plain", why.into());
    let (status, media_type, body) = match request.method() {
        // Another site can point its own name at 127.0.0.1, and would then read these pages.
        _ if !host.is_none_or(|host| is_local(host.value.as_str())) => {
            refusal(403, "Open this site as localhost or 127.0.0.1.\n")
        }
        Method::Get | Method::Head => published.find(request.url()),
        _ => refusal(405, "This site can only be read.\n"),
    };
    let location =
        (status == MOVED).then(|| Header::from_bytes("Location", body.clone()).ok()).flatten();
    let mut response =
        Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    for (name, value) in [
        ("Content-Type", media_type),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
    ] {
        Header::from_bytes(name, value).into_iter().for_each(|header| response.add_header(header));
    }
    location.into_iter().for_each(|header| response.add_header(header));
    // A browser that has gone needs no answer.
    let _ = request.respond(response);
}

fn is_local(host: &str) -> bool {
    let name =
        host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |it| it.0);
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|local| name.eq_ignore_ascii_case(local))
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "pdf" => "application/pdf",
        "avif" => "image/avif",
        _ => "application/octet-stream",
    }
}
