//! Answers each line of stdin, in order.
//!
//! Lines are answered one by one on the main thread, and the answers are sent on before any wait for input. So a
//! program that sends a line and waits gets its answer at once. When lines arrive faster than that, the rest of
//! the batch goes to [`parallel`].

mod parallel;

use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use crate::failure::{Failure, Result};
use crate::input::Line;
use crate::session::Session;
use crate::stop;

/// A batch that is over sooner than this would not repay the start of its threads.
const ALONE_FOR: Duration = Duration::from_millis(1);

/// Reads a line and prints its answer.
type Query<'a> = &'a (dyn Fn(&mut Session, &str) -> Result + Sync);

pub fn run(session: &mut Session, query: Query) -> Result {
    let mut lines = session.stdin_lines()?;
    let (mut text, mut first) = (String::new(), true);
    let mut started = Some(Instant::now());
    while let Some(Line { number, fault }) = lines.read(&mut text, &mut || Ok(session.flush()?))? {
        let outcome =
            fault.map_or_else(|| query(session, &text).map_err(|failure| failure.on_line(number)), Err);
        match outcome {
            Ok(()) => {}
            Err(failure) if !(first && failure.is_syntax()) => fail(session, failure)?,
            Err(failure) if !session.skips_header() => {
                fail(session, failure.hint("if this line is a header, pass --header"))?;
            }
            Err(failure) if lines.skipped_text() => fail(session, failure)?,
            // The header came after comments or blank lines.
            Err(_) => {}
        }
        first = false;
        if started.take_if(|started| lines.is_ready() && started.elapsed() >= ALONE_FOR).is_some() {
            let threads = session.shared().threads.or_else(|| thread::available_parallelism().ok());
            let threads = threads.map_or(1, NonZeroUsize::get);
            if threads > 1 {
                text = String::new();
                let Some(unread) = parallel::run(session, lines, threads, query)? else { return Ok(()) };
                lines = unread;
            }
        }
    }
    session.shared().reader.files.has_empty_stdin.fetch_or(first, Relaxed);
    Ok(())
}

/// Deals with a bad line. It ends the run, or under `--keep-going` its error is its answer.
fn fail(session: &mut Session, failure: Failure) -> Result {
    if !session.shared().keep_going || failure.ends_the_run() {
        return Err(failure);
    }
    stop::check()?;
    session.raise(failure.status());
    Ok(session.print(|out| out.line(|out| failure.write_line(out)))?)
}
