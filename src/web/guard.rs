//! Keeps other sites out. A page elsewhere can send requests to this computer, also under a name of its own.

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::failure::Failure;

/// The pieces are images inside the style sheet.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

fn is_ours(authority: &str, port: u16) -> bool {
    let (name, given) = authority.split_once(':').unwrap_or((authority, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given == port.to_string()
}

fn refusal(headers: &HeaderMap, is_for_api: bool, port: u16) -> Option<&'static str> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(|rest| is_ours(rest, port));
    // A link from elsewhere may open the page, but nothing else.
    let is_from_elsewhere = is_for_api && matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"));
    if !text("host").is_some_and(|host| is_ours(host, port)) {
        Some("this Host is not the address that Torres printed")
    } else if !text("origin").is_none_or(is_own_origin) || is_from_elsewhere {
        Some("this Origin is not Torres's own page")
    } else {
        None
    }
}

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match refusal(request.headers(), request.uri().path() != "/", port) {
        Some(cause) => Failure::new(StatusCode::FORBIDDEN, cause).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
