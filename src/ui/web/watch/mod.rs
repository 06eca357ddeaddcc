//! The page of `match --watch`. It only shows: nothing that it sends reaches the match.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::routing::get;

use super::assets::{Watch, file, router};
use crate::notation::Picture;
use crate::referee::live::Live;
use crate::referee::report;

/// Serves until the process ends.
pub(crate) fn watch(listener: TcpListener, live: Arc<Live>) -> io::Result<()> {
    let fixed = |name, text| get(async move || file(name, text));
    let router = router::<Watch>()
        .route(
            "/icon.svg",
            fixed("icon.svg", include_str!("../page/icon.svg")),
        )
        .route("/report.css", fixed("report.css", report::STYLE))
        .route("/picture.css", fixed("picture.css", Picture::STYLE))
        .route("/live", get(async move || file("live.html", live.html().0)));
    super::run(listener, router)
}
