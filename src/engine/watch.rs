//! How a caller follows and stops a search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;

use crate::search::{Analysis, Limits, Observer, Request};

/// A way to stop a search from another thread and to receive its findings while it runs.
/// The default does neither.
#[derive(Default)]
pub struct Watch<'a> {
    pub(super) stop: Option<&'a AtomicBool>,
    pub(super) observer: Option<Observer<'a>>,
}

impl<'a> Watch<'a> {
    /// Once `stop` is set, the search ends with the best turn so far.
    pub fn until(stop: &'a AtomicBool) -> Watch<'a> {
        Watch {
            stop: Some(stop),
            observer: None,
        }
    }

    /// Calls `report` about once in each `interval`, on the calling thread.
    pub fn reporting(self, interval: Duration, report: &'a mut dyn FnMut(&Analysis)) -> Watch<'a> {
        Watch {
            observer: Some(Observer { interval, report }),
            ..self
        }
    }

    /// One with the same flag, which reports nothing.
    pub(super) fn silent<'b>(&self) -> Watch<'b>
    where
        'a: 'b,
    {
        Watch {
            stop: self.stop,
            observer: None,
        }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// Runs `search` on a request that starts now.
    pub(super) fn request<T>(
        self,
        limits: Limits,
        rng: &mut Xoshiro256PlusPlus,
        search: impl FnOnce(&mut Request<'_>) -> T,
    ) -> T {
        let never = AtomicBool::new(false);
        let mut request = Request::new(limits, self.stop.unwrap_or(&never), rng);
        request.observer = self.observer.map(|observer| Observer {
            interval: observer.interval,
            report: &mut *observer.report,
        });
        search(&mut request)
    }
}
