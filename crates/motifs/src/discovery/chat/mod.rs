//! A client for OpenAI-compatible chat completions.

mod address;
mod key;
mod response;
mod retry;
mod trust;

use std::{collections::BTreeMap, time::Duration};

use serde::Serialize;
use ureq::{Agent, http::Uri};

use self::{
    address::BadAddress,
    key::Key,
    retry::{Failure, Outlook},
};
use super::reply::{LARGEST_REPLY, Reply};

/// How many characters of a failure's cause are shown.
const LONGEST_CAUSE: usize = 2_000;
/// Most servers know only the first name. OpenAI's reasoning models refuse it, and ask for the second.
const LIMIT_KEYS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    messages: [Message<'a>; 1],
    #[serde(flatten)]
    limit: BTreeMap<&'static str, u32>,
}

#[derive(Serialize)]
struct Message<'a> {
    role: &'a str,
    content: &'a str,
}

pub struct Chat {
    address: Uri,
    model: String,
    key: Option<Key>,
    /// The longest reply. Without it, the server decides.
    most_tokens: Option<u32>,
}

fn no_answer(error: ureq::Error) -> Failure {
    if trust::is_refusal(&error) {
        let cause = format!("has no trusted connection: {error}; SSL_CERT_FILE can name a certificate to trust");
        return Failure { cause, outlook: Outlook::Lasting, wait: None };
    }
    let may_pass = matches!(error, ureq::Error::Timeout(_) | ureq::Error::Io(_) | ureq::Error::ConnectionFailed);
    let outlook = if may_pass { Outlook::Passing } else { Outlook::Lasting };
    Failure { cause: format!("gave no answer: {error}"), outlook, wait: None }
}

impl Chat {
    /// `endpoint` is the API's base, such as `http://host:8080/v1`, or the whole address. A blank key is none.
    pub fn new(endpoint: &str, model: &str, key: &str, most_tokens: Option<u32>) -> Result<Self, BadAddress> {
        #[expect(deprecated, reason = "it lacks post-quantum ciphers, but builds with no more than a C compiler")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Ok(Self { address: address::complete(endpoint)?, model: model.into(), key: Key::new(key), most_tokens })
    }

    /// Sends the prompt, with retries. An error's text completes "the endpoint ...".
    pub fn ask(&self, prompt: &str, timeout: Duration, warn: &dyn Fn(&str)) -> Result<Reply, String> {
        let post = |limit_key| {
            let limit = BTreeMap::from_iter(self.most_tokens.map(|tokens| (limit_key, tokens)));
            let request = Request { model: &self.model, messages: [Message { role: "user", content: prompt }], limit };
            self.post(&serde_json::to_string(&request).expect("strings can be written"), timeout)
        };
        let attempt = || {
            let outcome = match post(LIMIT_KEYS[0]) {
                Err(failure) if self.most_tokens.is_some() && failure.cause.contains(LIMIT_KEYS[1]) => {
                    post(LIMIT_KEYS[1])
                }
                outcome => outcome,
            };
            outcome.map_err(|failure| Failure { cause: self.shown(&failure.cause), ..failure })
        };
        retry::persist(attempt, |cause, wait| {
            warn(&format!("the endpoint {cause}; trying again in {:.1} s", wait.as_secs_f64()));
            std::thread::sleep(wait);
        })
    }

    pub fn hide_key(&self, text: &str) -> String {
        self.key.as_ref().map_or_else(|| text.into(), |key| key.hide(text))
    }

    /// The cause as one line of bounded length. The key is masked first, so that truncation cannot leave a part of it.
    fn shown(&self, cause: &str) -> String {
        let cause = self.hide_key(cause).replace(char::is_control, " ");
        let mut line = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((end, _)) = line.char_indices().nth(LONGEST_CAUSE) {
            line.replace_range(end.., "...");
        }
        line
    }

    fn post(&self, request: &str, timeout: Duration) -> Result<Reply, Failure> {
        let mut config =
            Agent::config_builder().timeout_global(Some(timeout)).http_status_as_error(false).max_redirects(0);
        if address::is_local(&self.address) {
            config = config.proxy(None);
        }
        if self.address.scheme_str() == Some("https") {
            let lasting = |cause| Failure { cause, outlook: Outlook::Lasting, wait: None };
            config = config.tls_config(trust::config().map_err(lasting)?);
        }
        let mut post = config.build().new_agent().post(&self.address).content_type("application/json");
        if let Some(key) = &self.key {
            post = post.header("Authorization", key.authorization());
        }
        let (head, mut body) = post.send(request).map_err(no_answer)?.into_parts();
        let bytes = body.with_config().limit(LARGEST_REPLY).read_to_vec().map_err(no_answer)?;
        let wait = head.headers.get("Retry-After").and_then(|value| retry::asked_wait(value.to_str().ok()?));
        response::read(head.status, &String::from_utf8_lossy(&bytes)).map_err(|failure| Failure { wait, ..failure })
    }
}
