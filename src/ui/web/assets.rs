//! The page's files, compiled into the executable.

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "src/ui/web/page"]
pub(super) struct Board;

#[derive(Embed)]
#[folder = "src/ui/web/watch/page"]
pub(super) struct Watch;

/// The page may load nothing from elsewhere, run no inline script and sit in no frame.
/// It draws a saved picture from a blob of its own making.
const POLICY: &str = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

/// A reply whose media type follows the ending of `name`.
pub(super) fn file<T: IntoResponse>(name: &str, content: T) -> impl IntoResponse + use<T> {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Another version of the executable may serve the same address tomorrow.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (
        headers,
        [(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))],
        content,
    )
}

pub(super) fn router<Folder: Embed>() -> Router {
    let files = Folder::iter().filter_map(|name| Some((Folder::get(&name)?.data, name)));
    files.fold(Router::new(), |router, (bytes, name)| {
        let path = format!("/{}", name.trim_end_matches("index.html"));
        router.route(&path, get(async move || file(&name, bytes)))
    })
}
