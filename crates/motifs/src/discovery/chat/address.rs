//! The address of an endpoint.

use std::net::IpAddr;

use ureq::http::Uri;

const PATH: &str = "/chat/completions";

/// The message does not quote the address, whose query may hold a key.
#[derive(Debug, thiserror::Error)]
#[error("the endpoint must be an http or https address, such as http://localhost:8080/v1")]
pub struct BadAddress;

/// Adds the path of chat completions, unless it is there. A query stays at the end.
pub fn complete(endpoint: &str) -> Result<Uri, BadAddress> {
    let endpoint = endpoint.trim().split('#').next().unwrap_or_default();
    let (base, query) = endpoint.split_at(endpoint.find('?').unwrap_or(endpoint.len()));
    let base = base.trim_end_matches('/').trim_end_matches(PATH);
    let address: Uri = format!("{base}{PATH}{query}").parse().map_err(|_| BadAddress)?;
    if matches!(address.scheme_str(), Some("http" | "https")) { Ok(address) } else { Err(BadAddress) }
}

/// Whether the host is this machine. Such a request must skip the proxy, where `localhost` means the proxy's machine.
pub fn is_local(address: &Uri) -> bool {
    let host = address.host().unwrap_or_default().to_ascii_lowercase();
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        // Servers often print `0.0.0.0` as their address, and it leads to this machine too.
        Ok(number) => number.to_canonical().is_loopback() || number.is_unspecified(),
        Err(_) => host.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_is_completed_and_a_query_is_kept() {
        for (endpoint, address) in [
            ("http://a.test:8080/v1", "http://a.test:8080/v1/chat/completions"),
            (" http://a.test/ ", "http://a.test/chat/completions"),
            ("https://a.test/v1/chat/completions/", "https://a.test/v1/chat/completions"),
            ("https://a.test/m/chat/completions?api-version=1", "https://a.test/m/chat/completions?api-version=1"),
            ("https://a.test/v1/?to=b/#top", "https://a.test/v1/chat/completions?to=b/"),
        ] {
            assert_eq!(complete(endpoint).unwrap().to_string(), address);
        }
        for endpoint in ["", "localhost:8080/v1", "ftp://a.test", "http://", "http://a test"] {
            assert!(complete(endpoint).is_err(), "{endpoint}");
        }
    }

    #[test]
    fn only_this_machine_is_local() {
        let is_local = |host: &str| is_local(&complete(&format!("http://{host}:80/v1")).unwrap());
        for host in ["localhost", "LocalHost.", "model.localhost", "127.0.0.1", "127.1.2.3", "[::1]", "0.0.0.0"] {
            assert!(is_local(host), "{host}");
        }
        for host in ["a.test", "localhost.a.test", "127.0.0.1.a.test", "192.0.2.1", "[2001:db8::1]"] {
            assert!(!is_local(host), "{host}");
        }
    }
}
