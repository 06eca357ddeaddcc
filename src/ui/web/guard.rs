//! Keeps other sites' pages away from the server. The browser that shows them can reach
//! loopback, but it tells the truth in `Host` and `Origin`.

use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

pub(super) async fn admit(request: Request, next: Next) -> Response {
    match check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(cause) => (StatusCode::FORBIDDEN, cause).into_response(),
    }
}

fn check(headers: &HeaderMap) -> Result<(), &'static str> {
    let host = headers.get(header::HOST).and_then(|h| h.to_str().ok());
    // A site whose name has been pointed at 127.0.0.1 still sends that name.
    let host = host
        .filter(|host| is_loopback(host))
        .ok_or("This server answers only to the names 127.0.0.1 and localhost.\n")?;
    // A client that is no browser sends no origin, and could have run the engine itself.
    match headers.get(header::ORIGIN) {
        Some(origin) if *origin != format!("http://{host}") => {
            Err("This server answers only to its own page.\n")
        }
        _ => Ok(()),
    }
}

/// Any port will do, so that the page works through a forwarded one.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")
}
