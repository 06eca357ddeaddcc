//! The text forms of option values.

use std::ffi::OsStr;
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
    text.parse()
        .map_err(|_| format!("{} is not one of {}", quoted(text), StrategyKind::names()))
}

pub(super) type Cause = Box<dyn std::error::Error>;

/// The text form of a value. That of a number is its range, and that of any text is `()`.
pub(super) trait Form<T> {
    fn read(&self, text: &str) -> Result<T, Cause>;

    fn write(&self, value: &T) -> String;

    /// Refuses a value that is out of range.
    fn check(&self, _value: &T) -> Result<(), Cause> {
        Ok(())
    }

    /// What it takes, where a user could not guess.
    fn values(&self) -> String {
        String::new()
    }
}

impl<T: TryFrom<u64, Error: std::error::Error + 'static> + ToString> Form<T>
    for RangeInclusive<u64>
{
    fn read(&self, text: &str) -> Result<T, Cause> {
        Ok(whole(text, self.clone())?.try_into()?)
    }

    fn write(&self, value: &T) -> String {
        value.to_string()
    }

    fn check(&self, value: &T) -> Result<(), Cause> {
        Ok(whole(&value.to_string(), self.clone()).map(drop)?)
    }

    fn values(&self) -> String {
        let is_small = *self.end() < 1 << 32;
        String::from_iter(is_small.then(|| format!("{} to {}", self.start(), self.end())))
    }
}

impl Form<Duration> for RangeInclusive<f64> {
    fn read(&self, text: &str) -> Result<Duration, Cause> {
        Ok(seconds(text, self.clone())?)
    }

    fn write(&self, time: &Duration) -> String {
        time.as_secs_f64().to_string()
    }

    fn check(&self, time: &Duration) -> Result<(), Cause> {
        self.read(&self.write(time)).map(drop)
    }
}

impl<T: AsRef<OsStr> + From<String>> Form<T> for () {
    fn read(&self, text: &str) -> Result<T, Cause> {
        Ok(text.to_owned().into())
    }

    fn write(&self, text: &T) -> String {
        text.as_ref().display().to_string()
    }
}

/// Another form, or `none`.
pub(super) struct OrNone<F>(pub(super) F);

impl<T, F: Form<T>> Form<Option<T>> for OrNone<F> {
    fn read(&self, text: &str) -> Result<Option<T>, Cause> {
        (text != "none").then(|| self.0.read(text)).transpose()
    }

    fn write(&self, value: &Option<T>) -> String {
        value
            .as_ref()
            .map_or("none".to_owned(), |value| self.0.write(value))
    }

    fn check(&self, value: &Option<T>) -> Result<(), Cause> {
        value.iter().try_for_each(|value| self.0.check(value))
    }
}

pub(super) struct Switch;

impl Form<bool> for Switch {
    fn read(&self, text: &str) -> Result<bool, Cause> {
        match text.to_ascii_lowercase().as_str() {
            "true" | "on" | "1" => Ok(true),
            "false" | "off" | "0" => Ok(false),
            _ => Err(format!("{} is neither true nor false", quoted(text)).into()),
        }
    }

    fn write(&self, is_on: &bool) -> String {
        is_on.to_string()
    }
}

/// A form given by its values, its reader and its writer.
pub(super) struct Words<T, E>(
    pub(super) fn() -> String,
    pub(super) fn(&str) -> Result<T, E>,
    pub(super) fn(&T) -> String,
);

impl<T, E: Into<Cause>> Form<T> for Words<T, E> {
    fn read(&self, text: &str) -> Result<T, Cause> {
        self.1(text).map_err(E::into)
    }

    fn write(&self, value: &T) -> String {
        self.2(value)
    }

    fn values(&self) -> String {
        self.0()
    }
}
