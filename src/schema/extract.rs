//! Finding JSON in a model's reply.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

/// The whole text, then each fenced block, then each outermost `{…}` or `[…]`. An error is JSON that
/// is whole and still cannot be held, such as one that is nested too deeply.
pub(super) fn candidates(reply: &str) -> impl Iterator<Item = serde_json::Result<Value>> + '_ {
    let fenced = reply.split("```").skip(1).step_by(2);
    let bodies = fenced.map(|block| block.trim_start_matches(char::is_alphabetic));
    std::iter::once(reply)
        .chain(bodies)
        .filter_map(|text| serde_json::from_str(text).ok().map(Ok))
        .chain(embedded(reply).map(serde_json::from_str))
}

/// Goes on from where the parser stopped, so that the work is linear and a part of a broken
/// value is not mistaken for the answer.
fn embedded(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find(['{', '['])?..];
            let mut stream = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            match stream.next()? {
                Ok(_) => {
                    let whole;
                    (whole, rest) = rest.split_at(stream.byte_offset());
                    return Some(whole);
                }
                Err(error) if error.is_eof() => return None,
                Err(error) => {
                    let lines = rest.split_inclusive('\n').take(error.line() - 1);
                    let stopped = lines.map(str::len).sum::<usize>() + error.column();
                    rest = &rest[rest.ceil_char_boundary(stopped.saturating_sub(1).max(1))..];
                }
            }
        }
    })
}
