//! The text forms of option values.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::notation::quoted;
use crate::strategy::StrategyKind;

/// Reads plain decimal digits within `range`.
pub(crate) fn whole(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    let number = text.parse().ok().filter(|n| is_plain && range.contains(n));
    number.ok_or_else(|| {
        let (low, high) = range.into_inner();
        format!(
            "{} is not a whole number from {low} to {high}",
            quoted(text)
        )
    })
}

/// Reads a decimal number of seconds within `range`.
pub(crate) fn seconds(text: &str, range: RangeInclusive<f64>) -> Result<Duration, String> {
    let is_unsigned = !text.starts_with(['+', '-']);
    let number = text.parse().ok();
    let number = number.filter(|n| is_unsigned && range.contains(n));
    number.map(Duration::from_secs_f64).ok_or_else(|| {
        let (low, high) = range.into_inner();
        format!(
            "{} is not a time from {low} to {high} seconds",
            quoted(text)
        )
    })
}

pub(super) fn strategy(text: &str) -> Result<StrategyKind, String> {
    let mut kinds = StrategyKind::ALL.into_iter();
    let found = kinds.find(|kind| kind.name().eq_ignore_ascii_case(text));
    found.ok_or_else(|| {
        let names = StrategyKind::ALL.map(StrategyKind::name).join(", ");
        format!("{} is not one of {names}", quoted(text))
    })
}

pub(super) fn switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "1" => Ok(true),
        "false" | "off" | "0" => Ok(false),
        _ => Err(format!("{} is neither true nor false", quoted(text))),
    }
}

pub(super) fn optional<T>(
    text: &str,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    (text != "none").then(|| read(text)).transpose()
}

pub(super) fn or_none(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}
