//! The page's files, compiled into the executable.

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const SCRIPT: &str = "text/javascript; charset=utf-8";
pub(super) const STYLE: &str = "text/css; charset=utf-8";

/// The page may load nothing from elsewhere, run no inline script and sit in no frame.
/// It draws a saved picture from a blob of its own making.
const POLICY: &str = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

/// A file's path in the URL, its media type and its text.
macro_rules! asset {
    ($name:literal, $kind:expr) => {
        (
            concat!("/", $name),
            $kind,
            include_str!(concat!("page/", $name)),
        )
    };
}

type Asset = (&'static str, &'static str, &'static str);

pub(super) const BOARD: &[Asset] = &[
    ("/", HTML, include_str!("page/index.html")),
    asset!("icon.svg", "image/svg+xml"),
    asset!("board.css", STYLE),
    asset!("cards.css", STYLE),
    asset!("dialogs.css", STYLE),
    asset!("page.css", STYLE),
    asset!("analysis-card.js", SCRIPT),
    asset!("analysis.js", SCRIPT),
    asset!("base64.js", SCRIPT),
    asset!("board.js", SCRIPT),
    asset!("controls.js", SCRIPT),
    asset!("dom.js", SCRIPT),
    asset!("drill.js", SCRIPT),
    asset!("editor.js", SCRIPT),
    asset!("files.js", SCRIPT),
    asset!("game.js", SCRIPT),
    asset!("games-dialog.js", SCRIPT),
    asset!("grid.js", SCRIPT),
    asset!("gtp.js", SCRIPT),
    asset!("library.js", SCRIPT),
    asset!("link.js", SCRIPT),
    asset!("main.js", SCRIPT),
    asset!("marks.js", SCRIPT),
    asset!("move-list.js", SCRIPT),
    asset!("new-game.js", SCRIPT),
    asset!("notice.js", SCRIPT),
    asset!("opening-card.js", SCRIPT),
    asset!("opening.js", SCRIPT),
    asset!("picture.js", SCRIPT),
    asset!("play-card.js", SCRIPT),
    asset!("play.js", SCRIPT),
    asset!("position.js", SCRIPT),
    asset!("question.js", SCRIPT),
    asset!("queue.js", SCRIPT),
    asset!("result.js", SCRIPT),
    asset!("review-pane.js", SCRIPT),
    asset!("review.js", SCRIPT),
    asset!("shelf.js", SCRIPT),
    asset!("shortcuts.js", SCRIPT),
    asset!("sound.js", SCRIPT),
    asset!("startup.js", SCRIPT),
    asset!("store.js", SCRIPT),
    asset!("study-pane.js", SCRIPT),
    asset!("table.js", SCRIPT),
    asset!("theme.js", SCRIPT),
    asset!("traffic.js", SCRIPT),
    asset!("tree-diagram.js", SCRIPT),
    asset!("tree.js", SCRIPT),
    asset!("wood.js", SCRIPT),
    asset!("wording.js", SCRIPT),
];

pub(super) fn file(kind: &'static str, text: impl IntoResponse) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Another version of the executable may serve the same address tomorrow.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, text)
}

pub(super) fn router(assets: &[Asset]) -> Router {
    assets
        .iter()
        .fold(Router::new(), |router, &(path, kind, text)| {
            router.route(path, get(async move || file(kind, text)))
        })
}
