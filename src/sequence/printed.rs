//! The terms that a program prints. It runs on a thread of its own, for as long as more of them are wanted.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use super::run::{Run, Source};
use super::starts_at;
use crate::error::quote;
use crate::expr::tree::{Kind, NodeId, Tree};
use crate::expr::{Route, run_statements};
use crate::{Context, Error, Int, Result, context};

pub(super) struct Printed {
    tree: Arc<Tree>,
    offset: i64,
    route: Route,
    job: Option<Job>,
}

/// A run of the program, which ends when this is dropped.
struct Job {
    context: Context,
    terms: Receiver<Result<Int>>,
    /// How many terms have been taken.
    taken: u64,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.context.cancel();
    }
}

/// Takes the text of one `print` at a time.
struct Output {
    terms: SyncSender<Result<Int>>,
    /// The last term, until a separator or the end of the program shows that it is whole.
    open: Option<Int>,
}

impl Output {
    fn send(&self, term: Option<Result<Int>>) -> io::Result<()> {
        term.map_or(Ok(()), |term| self.terms.send(term).map_err(|_| io::ErrorKind::BrokenPipe.into()))
    }

    fn close(&mut self) -> io::Result<()> {
        let term = self.open.take();
        self.send(term.map(Ok))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const SEPARATORS: [char; 5] = [',', ';', ' ', '\t', '\n'];
        let text = String::from_utf8_lossy(bytes);
        if text.starts_with(SEPARATORS) {
            self.close()?;
        }
        let field = text.trim_matches(SEPARATORS);
        if !field.is_empty() {
            let is_integer =
                field.strip_prefix('-').unwrap_or(field).bytes().all(|byte| byte.is_ascii_digit());
            let cause = match (self.open.take(), is_integer.then(|| field.parse().ok()).flatten()) {
                (None, term @ Some(_)) => {
                    self.open = term;
                    None
                }
                (Some(_), Some(_)) => Some("the program prints two numbers with nothing between them, which could be one term or two".into()),
                (_, None) => Some(format!("the program prints {}, which is not one term", quote(field))),
            };
            self.send(cause.map(|cause| Err(Error::syntax(cause).with_hint(HINT))))?;
        }
        if text.ends_with(SEPARATORS) {
            self.close()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

const HINT: &str = "print one integer at a time, or take the loop away and define a(n)";

impl Printed {
    pub fn new(tree: Arc<Tree>, offset: i64, route: Route) -> Result<Self> {
        // Two such statements in one loop would mix two sequences, as an index and its term.
        let prints_value = |&node: &NodeId| match tree[node].kind {
            Kind::Invoke(callee, _) => (tree.global(callee).and_then(|global| tree.definitions.get(&global)))
                .is_some_and(|&function| tree.prints_a_value(tree[function].body)),
            _ => tree.prints_a_value(node),
        };
        let in_loops =
            tree.nodes.iter().filter(|node| node.kind.is_loop()).flat_map(|node| node.kind.children());
        let second = in_loops
            .filter(|&body| matches!(tree[body].kind, Kind::Sequence(_)))
            .find_map(|body| tree[body].kind.children().into_iter().filter(prints_value).nth(1));
        match second {
            Some(node) => {
                Err(tree
                    .locate(Error::syntax("this loop prints two values in each round").with_hint(HINT), node))
            }
            None => Ok(Self { tree, offset, route, job: None }),
        }
    }

    fn start(&self) -> Result<Job> {
        // The caller's time limit holds while it waits for a term.
        let context = Context::current().for_new_job().with_timeout(Duration::MAX);
        let ((sender, terms), inner, tree, route) =
            (mpsc::sync_channel(256), context.clone(), self.tree.clone(), self.route);
        let run = move || {
            let statements: Vec<_> = tree.setup.iter().copied().chain(tree.main).collect();
            let mut out = Output { terms: sender, open: None };
            let outcome = inner.run(|| run_statements(&tree, &statements, &mut Vec::new(), route, &mut out));
            out.close().and_then(|()| out.send(outcome.err().map(Err))).ok();
        };
        std::thread::Builder::new().stack_size(8 << 20).spawn(run)?;
        Ok(Job { context, terms, taken: 0 })
    }
}

impl Job {
    /// The next term, or `None` if the program has ended.
    fn next(&mut self) -> Result<Option<Int>> {
        loop {
            context::check()?;
            match self.terms.recv_timeout(Duration::from_millis(50)) {
                Ok(term) => return term.inspect(|_| self.taken += 1).map(Some),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl Source for Printed {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        if *first < self.offset {
            return Err(starts_at(self.offset, first));
        }
        let rank = (first - self.offset).to_u64().unwrap_or(u64::MAX);
        let mut job = self.job.take().filter(|job| job.taken <= rank).map_or_else(|| self.start(), Ok)?;
        while job.taken < rank && job.next()?.is_some() {}
        let mut terms = Vec::new();
        let outcome = std::iter::from_fn(|| job.next().transpose())
            .take(count)
            .try_for_each(|term| term.map(|term| terms.push(term)));
        (*run, self.job) = (Run::Ints(terms), outcome.is_ok().then_some(job));
        outcome
    }
}
