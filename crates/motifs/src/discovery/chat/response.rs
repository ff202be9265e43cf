//! Reads what a server answers: a completion, or its reason for giving none.

use serde::Deserialize;
use serde_json::Value;
use ureq::http::StatusCode;

use super::retry::{Failure, Outlook};
use crate::discovery::reply::Reply;

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
}

#[derive(Default, Deserialize)]
struct Choice {
    message: Option<Message>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Content>),
    Part {
        #[serde(rename = "type")]
        kind: Option<String>,
        text: Option<String>,
    },
}

impl Content {
    /// Parts of other kinds hold reasoning or pictures.
    fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Parts(parts) => parts.into_iter().map(Self::text).collect(),
            Self::Part { kind, text } => match kind.as_deref() {
                None | Some("text" | "output_text") => text.unwrap_or_default(),
                Some(_) => String::new(),
            },
        }
    }
}

/// Servers agree on neither the place nor the shape of an error, so it stays a [`Value`].
fn find_error(body: &Value) -> Option<&Value> {
    [&body["error"], &body[0]["error"], &body["choices"][0]["error"]].into_iter().find(|error| match error {
        Value::Object(fields) => !fields.is_empty(),
        Value::String(message) => !message.is_empty(),
        _ => false,
    })
}

fn reason(error: &Value) -> String {
    let Some(message) = error.as_str().or(error["message"].as_str()) else { return error.to_string() };
    let mut reason = message.to_owned();
    // A gateway's message may say only that its provider failed.
    for more in [&error["metadata"], &error["details"]] {
        if !more.is_null() {
            reason.push_str(&format!(" {more}"));
        }
    }
    reason
}

fn outlook(status: StatusCode, error: &Value) -> Outlook {
    let is_any = |names: &[&str]| names.iter().any(|&name| error["code"] == name || error["type"] == name);
    // If the HTTP status is a success, use the code of the error in the body as the status.
    let code = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
    let status = if status.is_success() { code } else { Some(status.as_u16().into()) };
    match status {
        _ if is_any(&["insufficient_quota"]) => Outlook::Lasting,
        Some(429) => Outlook::RateLimit,
        Some(408 | 409 | 500..=599) => Outlook::Passing,
        None if is_any(&["rate_limit_exceeded", "rate_limit_error"]) => Outlook::RateLimit,
        None if is_any(&["server_error", "overloaded_error"]) => Outlook::Passing,
        _ => Outlook::Lasting,
    }
}

/// A failure's cause may be of any length, and may hold the key.
pub fn read(status: StatusCode, text: &str) -> Result<Reply, Failure> {
    let body: Value = serde_json::from_str(text).unwrap_or_else(|_| text.into());
    let error = find_error(&body);
    if error.is_some() || !status.is_success() {
        let error = error.unwrap_or(&body);
        let what = if status.is_success() { "with an error".into() } else { status.to_string() };
        let cause = format!("answered {what}: {}", reason(error));
        return Err(Failure { cause, outlook: outlook(status, error), wait: None });
    }
    let Ok(completion) = Completion::deserialize(&body) else {
        let cause = format!("did not answer with a chat completion: {}", reason(&body));
        return Err(Failure { cause, outlook: outlook(status, &body), wait: None });
    };
    // A filter or a budget spent on reasoning leaves no content; the round then tells the model so.
    let choice = completion.choices.into_iter().next().unwrap_or_default();
    let message = choice.message.unwrap_or_default();
    let text = message.content.map(Content::text).or(message.refusal).unwrap_or_default();
    Ok(Reply { text, is_cut_off: choice.finish_reason.as_deref() == Some("length") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_is_text_or_a_list_of_parts() {
        for (message, text) in [
            (r#"{"content": "ab"}"#, "ab"),
            (r#"{"content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]}"#, "ab"),
            (r#"{"content": ["a", {"text": "b"}]}"#, "ab"),
            (r#"{"content": [{"type": "reasoning", "text": "a"}, {"type": "text", "text": "b"}]}"#, "b"),
            (r#"{"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "a"}]}]}"#, ""),
            (r#"{"content": null, "reasoning_content": "a"}"#, ""),
            (r#"{"content": null, "refusal": "No."}"#, "No."),
        ] {
            let body = format!(r#"{{"error": null, "choices": [{{"message": {message}}}]}}"#);
            assert_eq!(read(StatusCode::OK, &body).unwrap().text, text, "{message}");
        }
    }

    #[test]
    fn an_error_of_any_shape_gives_its_reason_and_its_outlook() {
        use Outlook::{Lasting, Passing, RateLimit};
        for (status, body, end, outlook) in [
            (200, r#"{"error": {"message": "Slow", "code": 429}}"#, "with an error: Slow", RateLimit),
            (200, r#"{"error": {"message": "Slow", "type": "rate_limit_error"}}"#, ": Slow", RateLimit),
            (200, r#"{"error": "No such model", "choices": []}"#, ": No such model", Lasting),
            (200, r#"{"choices": [{"error": {"message": "Down", "code": "502"}}]}"#, ": Down", Passing),
            (200, "<p>Log in</p>", "chat completion: <p>Log in</p>", Lasting),
            (
                400,
                r#"{"error": {"message": "Failed", "metadata": {"raw": "Why"}}}"#,
                r#"Failed {"raw":"Why"}"#,
                Lasting,
            ),
            (400, r#"{"object": "error", "message": "Too long"}"#, "400 Bad Request: Too long", Lasting),
            (404, r#"{"detail": "Caf\u00e9"}"#, r#"{"detail":"Café"}"#, Lasting),
            (429, r#"[{"error": {"message": "Slow"}}]"#, ": Slow", RateLimit),
            (429, r#"{"error": {"message": "Pay", "code": "insufficient_quota"}}"#, ": Pay", Lasting),
            (503, "Loading", ": Loading", Passing),
        ] {
            let Err(failure) = read(StatusCode::from_u16(status).unwrap(), body) else { panic!("{body} is taken") };
            assert!(failure.cause.ends_with(end) && failure.outlook == outlook, "{body}: {failure:?}");
        }
    }
}
