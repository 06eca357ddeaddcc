//! The page of `match --watch`. It only shows: nothing that it sends reaches the match.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::routing::get;

use super::assets::{HTML, SCRIPT, STYLE, file};
use crate::notation::Picture;
use crate::referee::live::Live;
use crate::referee::report;

/// Serves until the process ends.
pub(crate) fn watch(listener: TcpListener, live: Arc<Live>) -> io::Result<()> {
    let files = [
        ("/", HTML, include_str!("index.html")),
        ("/watch.js", SCRIPT, include_str!("watch.js")),
        (
            "/icon.svg",
            "image/svg+xml",
            include_str!("../page/icon.svg"),
        ),
        ("/report.css", STYLE, report::STYLE),
        ("/picture.css", STYLE, Picture::STYLE),
    ];
    let state = async move || file(HTML, live.to_string());
    let router = super::assets::router(&files).route("/live", get(state));
    super::run(listener, router)
}
