//! When to ask again, and how often.

use std::time::{Duration, SystemTime};

const ATTEMPTS: u32 = 6;
/// The doubling waits between these add up to more than a minute and a half.
const ATTEMPTS_AT_A_RATE_LIMIT: u32 = 8;
/// A server that asks for a longer wait than this is not waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    Lasting,
    Passing,
    RateLimit,
}

#[derive(Debug)]
pub struct Failure {
    /// The words that complete "the endpoint ...".
    pub cause: String,
    pub outlook: Outlook,
    /// The wait that the server asked for in `Retry-After`.
    pub wait: Option<Duration>,
}

/// Reads a `Retry-After` header, which holds seconds or a date.
pub fn asked_wait(header: &str) -> Option<Duration> {
    match header.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(header).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

/// Retries `attempt` while its failure may be temporary. `pause` gets each cause, and must wait for the time given.
pub fn persist<T>(
    mut attempt: impl FnMut() -> Result<T, Failure>,
    mut pause: impl FnMut(&str, Duration),
) -> Result<T, String> {
    let mut attempts = 0;
    loop {
        let Failure { cause, outlook, wait } = match attempt() {
            Ok(value) => return Ok(value),
            Err(failure) => failure,
        };
        attempts += 1;
        let doubling = Duration::from_millis(fastrand::u64(375..=500) << attempts);
        let wait = match outlook {
            Outlook::Passing if attempts < ATTEMPTS => wait.unwrap_or(doubling),
            // Some servers always ask for a one-second wait, even when their per-minute limit resets much later.
            Outlook::RateLimit if attempts < ATTEMPTS_AT_A_RATE_LIMIT => doubling.max(wait.unwrap_or_default()),
            _ => return Err(cause),
        };
        if wait > LONGEST_WAIT {
            let (asked, limit) = (wait.as_secs(), LONGEST_WAIT.as_secs());
            return Err(format!("{cause}; it asks for a wait of {asked} s, and the limit is {limit} s"));
        }
        pause(&cause, wait);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// The outcome and the waits, in seconds, with a server that fails until `trouble` seconds have passed.
    fn schedule(outlook: Outlook, asked: Option<u64>, trouble: f64) -> (Result<(), String>, Vec<f64>) {
        let waits = RefCell::new(Vec::new());
        let attempt = || match waits.borrow().iter().sum::<f64>() < trouble {
            true => Err(Failure { cause: "is busy".into(), outlook, wait: asked.map(Duration::from_secs) }),
            false => Ok(()),
        };
        (persist(attempt, |_, wait| waits.borrow_mut().push(wait.as_secs_f64())), waits.into_inner())
    }

    #[test]
    fn retries_outlast_a_limit_by_the_minute_and_then_end() {
        for asked in [None, Some(0), Some(1), Some(20)] {
            assert_eq!(schedule(Outlook::RateLimit, asked, 90.0).0, Ok(()), "{asked:?}");
            let (outcome, waits) = schedule(Outlook::RateLimit, asked, f64::INFINITY);
            assert_eq!((outcome, waits.len()), (Err("is busy".into()), 7));
        }
    }

    #[test]
    fn the_wait_that_the_server_asks_for_is_kept_up_to_a_limit() {
        assert_eq!(schedule(Outlook::RateLimit, Some(61), 60.0), (Ok(()), vec![61.0]));
        assert_eq!(schedule(Outlook::Passing, Some(3), 60.0), (Err("is busy".into()), vec![3.0; 5]));
        assert_eq!(schedule(Outlook::Lasting, Some(3), 60.0), (Err("is busy".into()), vec![]));
        let refusal = "is busy; it asks for a wait of 3600 s, and the limit is 120 s";
        assert_eq!(schedule(Outlook::RateLimit, Some(3600), 60.0), (Err(refusal.into()), vec![]));
    }

    #[test]
    fn a_wait_is_seconds_or_a_date() {
        assert_eq!(asked_wait("1.5"), Some(Duration::from_millis(1500)));
        let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(24 * 3600 + 1800));
        assert_eq!(asked_wait(&tomorrow).map(|wait| wait.as_secs() / 3600), Some(24));
        for header in ["-1", "NaN", "1e99", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"] {
            assert_eq!(asked_wait(header), None, "{header}");
        }
    }
}
