//! A client for OpenAI-compatible chat completions.

use std::time::Duration;

use serde_json::{Value, json};

use super::reply::{LARGEST_REPLY, Reply};
use crate::rules::excerpt;

const ATTEMPTS: u32 = 6;
/// A server that asks for a longer wait than this is not waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub struct Chat {
    url: String,
    model: String,
    key: Option<String>,
}

/// Each message reads on from "the endpoint".
enum Failure {
    /// With the wait that the server asked for.
    Passing(String, Option<Duration>),
    Final(String),
}

impl Chat {
    /// `endpoint` is the API's base, such as `http://host:8080/v1`, or the whole address.
    pub fn new(endpoint: &str, model: &str, key: Option<String>) -> Self {
        #[expect(deprecated, reason = "it lacks post-quantum ciphers, but builds with no more than a C compiler")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let base = endpoint.trim_end_matches('/').trim_end_matches("/chat/completions");
        let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        Self { url: format!("{base}/chat/completions"), model: model.into(), key }
    }

    /// Retries what may pass, after the wait that the server names or else a doubling one with jitter.
    pub fn ask(&self, prompt: &str, timeout: Duration, warn: &dyn Fn(&str)) -> Result<Reply, String> {
        let mut attempt = 1;
        loop {
            match self.attempt(prompt, timeout) {
                Ok(reply) => return Ok(reply),
                Err(Failure::Passing(cause, wait)) if attempt < ATTEMPTS && wait <= Some(LONGEST_WAIT) => {
                    let wait = wait.unwrap_or_else(|| Duration::from_millis(fastrand::u64(375..=500) << attempt));
                    warn(&format!("the endpoint {cause}; trying again in {:.1} s", wait.as_secs_f64()));
                    std::thread::sleep(wait);
                }
                Err(Failure::Passing(cause, _) | Failure::Final(cause)) => return Err(cause),
            }
            attempt += 1;
        }
    }

    /// Servers quote a wrong key back.
    fn without_key(&self, text: &str) -> String {
        self.key.as_ref().map_or(text.into(), |key| text.replace(key, "[key]"))
    }

    fn attempt(&self, prompt: &str, timeout: Duration) -> Result<Reply, Failure> {
        let config = ureq::Agent::config_builder().timeout_global(Some(timeout)).http_status_as_error(false);
        let mut request = config.max_redirects(0).build().new_agent().post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let unreachable = |error: ureq::Error| {
            let cause = format!("gave no answer: {}", self.without_key(&error.to_string()));
            let may_pass =
                matches!(error, ureq::Error::Timeout(_) | ureq::Error::Io(_) | ureq::Error::ConnectionFailed);
            if may_pass { Failure::Passing(cause, None) } else { Failure::Final(cause) }
        };
        let question = json!({ "model": self.model, "messages": [{ "role": "user", "content": prompt }] });
        let mut response = request.send(question.to_string()).map_err(unreachable)?;
        let bytes = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec().map_err(unreachable)?;
        let body = String::from_utf8_lossy(&bytes);
        let answer: Value = serde_json::from_str(&body).unwrap_or_default();
        let quoted = excerpt(&self.without_key(answer["error"]["message"].as_str().unwrap_or(&body)));
        let status = response.status();
        if !status.is_success() {
            let seconds = response.headers().get("Retry-After").and_then(|value| value.to_str().ok()?.parse().ok());
            let wait = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            let may_pass =
                matches!(status.as_u16(), 408 | 409 | 429 | 500..) && answer["error"]["code"] != "insufficient_quota";
            let cause = format!("answered {status}: {quoted}");
            return Err(if may_pass { Failure::Passing(cause, wait) } else { Failure::Final(cause) });
        }
        let choice = &answer["choices"][0];
        if !answer["choices"].is_array() {
            return Err(Failure::Final(format!("did not answer with a chat completion: {quoted}")));
        }
        // A refusal, a filter or a budget spent on reasoning leaves no content; the round then tells the model so.
        let text = self.without_key(choice["message"]["content"].as_str().unwrap_or_default());
        Ok(Reply { text, is_cut_off: choice["finish_reason"] == "length" })
    }
}
