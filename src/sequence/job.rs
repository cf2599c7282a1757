//! A program that runs on a thread of its own, for as long as more of the terms that it prints are wanted.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::output::{Output, Term};
use crate::expr::tree::{FunctionId, Tree};
use crate::expr::{Machine, Route, run_statements};
use crate::{Context, Int, Result, context};

/// What a [`Job`] runs.
#[derive(Clone)]
pub(super) struct Script {
    pub tree: Arc<Tree>,
    pub statements: Vec<FunctionId>,
    pub route: Route,
}

/// A run of the program, which ends when this is dropped.
pub(super) struct Job {
    context: Context,
    terms: Receiver<Result<Term>>,
    /// A term that has been looked at.
    next: Option<Term>,
    /// How many terms have been taken.
    pub taken: u64,
}

struct Writer {
    output: Output,
    sender: SyncSender<Result<Term>>,
}

impl Writer {
    /// Sends the terms so far, and then the error if there is one.
    fn send(&mut self, outcome: Result<()>) -> io::Result<()> {
        let has_failed = outcome.is_err();
        let mut all = self.output.terms.drain(..).map(Ok).chain(outcome.err().map(Err));
        let is_heard = all.all(|term| self.sender.send(term).is_ok());
        if is_heard && !has_failed { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.output.read(&String::from_utf8_lossy(bytes));
        self.send(outcome).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Script {
    /// Runs the statements. With a `call` of a function on a bound, the terms are what that prints, or else returns.
    pub fn start(&self, call: Option<(FunctionId, Int)>) -> Result<Job> {
        // The caller's time limit holds while it waits for a term.
        let context = Context::current().for_blocking().for_new_job().with_timeout(Duration::MAX);
        let ((sender, terms), inner, script) = (mpsc::sync_channel(1024), context.clone(), self.clone());
        let run = move || {
            let mut out = Writer { output: Output::default(), sender };
            let can_show_more = call.is_some();
            let outcome = inner.run(|| script.run(call, &mut out));
            let last = out.output.finish(can_show_more);
            out.send(outcome.and(last)).ok();
        };
        std::thread::Builder::new().stack_size(8 << 20).spawn(run)?;
        Ok(Job { context, terms, next: None, taken: 0 })
    }

    fn run(&self, call: Option<(FunctionId, Int)>, out: &mut Writer) -> Result<()> {
        let (Self { tree, statements, route }, mut globals) = (self, Vec::new());
        let Some((function, bound)) = call else {
            return run_statements(tree, statements, &mut globals, *route, out).map(drop);
        };
        run_statements(tree, statements, &mut globals, *route, &mut io::sink())?;
        let value =
            Machine::for_function(tree, globals, function, *route)?.call(tree, &[bound.into()], out)?;
        if out.output.is_empty() && (value.word() != Some(0)) {
            for term in value.elements().map_err(|error| tree.locate(error, tree[function].body))? {
                let term = term.to_int().map_err(|error| tree.locate(error, tree[function].body))?;
                out.output.terms.push((None, term));
            }
        }
        Ok(())
    }
}

impl Job {
    /// The next term, which stays to be taken. `None` if the program has ended.
    pub fn peek(&mut self) -> Result<Option<&Term>> {
        while self.next.is_none() {
            context::check()?;
            match self.terms.recv_timeout(Duration::from_millis(50)) {
                Ok(term) => self.next = Some(term?),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(self.next.as_ref())
    }

    /// Whether the next term, or the end, comes before the `deadline`.
    pub fn is_ready_by(&mut self, deadline: Instant) -> Result<bool> {
        let time = deadline.saturating_duration_since(Instant::now());
        match self.terms.recv_timeout(time) {
            Ok(term) => self.next = Some(term?),
            Err(error) => return Ok(error == RecvTimeoutError::Disconnected),
        }
        Ok(true)
    }

    pub fn next(&mut self) -> Result<Option<Int>> {
        self.peek()?;
        Ok(self.next.take().inspect(|_| self.taken += 1).map(|(_, term)| term))
    }

    /// The printed index of the next term, if it has one.
    pub fn index(&mut self) -> Result<Option<i64>> {
        self.peek()?.and_then(|(index, _)| index.as_ref()).map(i64::try_from).transpose()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.context.cancel();
    }
}
