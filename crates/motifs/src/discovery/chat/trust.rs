//! Which certificates are trusted.

use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// The system's certificates, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name. A system with none, such as a bare
/// container, gets Mozilla's.
pub fn config() -> Result<TlsConfig, String> {
    let found = rustls_native_certs::load_native_certs();
    let roots = match (&found.certs[..], found.errors.first()) {
        ([], Some(error)) => return Err(format!("cannot be checked, as no certificate can be read: {error}")),
        ([], None) => RootCerts::WebPki,
        (certificates, _) => certificates.iter().map(|der| Certificate::from_der(der).to_owned()).into(),
    };
    Ok(TlsConfig::builder().root_certs(roots).build())
}

/// Whether TLS itself refused, as it does for a bad certificate. Asking again would not help.
pub fn is_refusal(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::Io(error) => error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()),
        other => matches!(other, ureq::Error::Rustls(_)),
    }
}
