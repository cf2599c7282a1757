//! Answers the lines of a batch on several threads, and prints the answers in order.
//!
//! One thread reads the lines and cuts them into pieces of a few milliseconds' work. Workers answer a piece each,
//! into a short channel of its own. The main thread empties those channels in order. Few pieces are out at a time,
//! and a worker waits while its channel is full, so memory does not grow with the batch.

use std::cell::RefCell;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::{Query, fail};
use crate::failure::{Failure, Result, Status};
use crate::input::{Line, Lines};
use crate::output::{CHANNEL_BLOCK, Output};
use crate::session::{Session, Shared};
use crate::stop;

/// The work that a piece should hold.
const PIECE_TIME: Duration = Duration::from_millis(2);

/// A line or an answer of this many bytes uses every core by itself. Two at once would only double the memory.
const LARGE: usize = 1 << 20;

/// How many pieces may be out for each worker.
const PIECES_PER_WORKER: usize = 4;

/// How many blocks of output a piece may hold before its turn.
const BLOCKS_PER_PIECE: usize = 3;

/// As much as the main thread has on Linux.
const STACK: usize = 8 << 20;

/// Consecutive lines.
#[derive(Default)]
struct Piece {
    text: String,
    /// Each line, with its end in `text`.
    lines: Vec<(Line, usize)>,
}

/// A piece as a worker gets it.
struct Job {
    piece: Piece,
    blocks: SyncSender<Vec<u8>>,
    end: Sender<End>,
}

/// A piece as the main thread gets it.
struct Answers {
    blocks: Receiver<Vec<u8>>,
    end: Receiver<End>,
}

struct End {
    outcome: Result,
    status: Status,
    lines: usize,
    time: Duration,
}

/// What a printed piece tells the reader about the lines to come.
struct Pace {
    lines_per_piece: usize,
    large: bool,
}

/// Answers the rest of the lines, or gives them back if the system has no threads to spare.
pub fn run(session: &mut Session, lines: Lines, threads: usize, query: Query) -> Result<Option<Lines>> {
    let (jobs, queue) = mpsc::channel();
    let (order, answers) = mpsc::channel();
    let (paces, printed) = mpsc::channel();
    let (start, started) = mpsc::channel();
    let cutter = Cutter {
        jobs: jobs.clone(),
        order,
        printed,
        piece: Piece::default(),
        pace: Pace { lines_per_piece: 1, large: true },
        out: 0,
        most_out: threads * PIECES_PER_WORKER,
    };
    // The reader is never joined: after an error it may still be waiting for input.
    let context = zeckon::Context::new().with_max_digits(session.limit());
    let read =
        move || context.run(|| Ok::<_, Failure>(started.recv().map(|lines| cutter.read(lines)))).is_ok();
    if thread::Builder::new().spawn(read).is_err() {
        return Ok(Some(lines));
    }
    let (shared, queue) = (Arc::clone(session.shared()), Mutex::new(queue));
    thread::scope(|scope| {
        let worker =
            || thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || work(&shared, &queue, query));
        let workers = (0..threads).map_while(|_| worker().ok()).count();
        if workers == 0 {
            return Ok(Some(lines));
        }
        shared.reader.clock.share_between(workers);
        let _ = start.send(lines);
        let outcome = print_in_order(session, answers, &paces);
        if outcome.is_err() {
            let _ = session.flush();
            stop::cancel();
        }
        (0..workers).for_each(|_| drop(jobs.send(None)));
        outcome.map(|()| None)
    })
}

fn print_in_order(session: &mut Session, order: Receiver<Result<Answers>>, paces: &Sender<Pace>) -> Result {
    while let Some(answers) = receive(&order, session)? {
        let (Answers { blocks, end }, mut bytes) = (answers?, 0);
        while let Some(block) = receive(&blocks, session)? {
            bytes += block.len();
            session.print(|out| out.write_block(&block))?;
        }
        let End { outcome, status, lines, time } =
            end.recv().map_err(|_| Failure::usage("a thread ended without its answers"))?;
        session.raise(status);
        outcome?;
        let in_time = (lines as f64 * PIECE_TIME.div_duration_f64(time)) as usize;
        // With more output than its channel holds, a worker would have to wait for its turn.
        let in_room = (BLOCKS_PER_PIECE - 1) * CHANNEL_BLOCK / (bytes / lines + 1);
        let lines_per_piece = in_time.min(in_room).clamp(1, 4 * lines);
        let _ = paces.send(Pace { lines_per_piece, large: bytes / lines >= LARGE });
    }
    Ok(())
}

/// The next message, if any is to come. The output is flushed before a wait.
fn receive<T>(channel: &Receiver<T>, session: &mut Session) -> Result<Option<T>> {
    match channel.try_recv() {
        Err(TryRecvError::Empty) => Ok(session.flush().map(|()| channel.recv().ok())?),
        message => Ok(message.ok()),
    }
}

fn work(shared: &Arc<Shared>, queue: &Mutex<Receiver<Option<Job>>>, query: Query) {
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok().flatten();
    while let Some(Job { piece: Piece { text, lines }, blocks, end }) = next() {
        let (count, started) = (lines.len(), Instant::now());
        let (outcome, status) = Session::for_lines(shared, Output::channel(blocks), |session| {
            let mut start = 0;
            for (Line { number, fault }, end) in lines {
                let answer = || query(session, &text[start..end]).map_err(|failure| failure.on_line(number));
                fault.map_or_else(answer, Err).or_else(|failure| fail(session, failure))?;
                start = end;
            }
            Ok(())
        });
        let _ = end.send(End { outcome, status, lines: count, time: started.elapsed() });
    }
}

/// Cuts lines into pieces, and hands each to the workers and to the main thread.
struct Cutter {
    jobs: Sender<Option<Job>>,
    order: Sender<Result<Answers>>,
    printed: Receiver<Pace>,
    piece: Piece,
    pace: Pace,
    /// How many pieces have been handed out and not printed.
    out: usize,
    most_out: usize,
}

impl Cutter {
    fn read(self, mut lines: Lines) {
        let (cutter, mut text) = (RefCell::new(self), String::new());
        let mut read = || {
            while let Some(line) = lines.read(&mut text, &mut || cutter.borrow_mut().send())? {
                cutter.borrow_mut().add(line, &mut text)?;
            }
            Ok(())
        };
        let outcome = read();
        let mut cutter = cutter.into_inner();
        if let Err(failure) = cutter.send().and(outcome) {
            let _ = cutter.order.send(Err(failure));
        }
    }

    fn add(&mut self, line: Line, text: &mut String) -> Result {
        if text.len() >= LARGE {
            self.send()?;
            self.piece = Piece { lines: vec![(line, text.len())], text: std::mem::take(text) };
            self.wait_until(0)?;
            self.send()?;
            return self.wait_until(0);
        }
        self.piece.text += text;
        self.piece.lines.push((line, self.piece.text.len()));
        if self.piece.lines.len() >= self.pace.lines_per_piece { self.send() } else { Ok(()) }
    }

    /// Hands out the lines that have been gathered.
    fn send(&mut self) -> Result {
        if self.piece.lines.is_empty() {
            return Ok(());
        }
        while self.out >= if self.pace.large { 1 } else { self.most_out } {
            self.wait_until(self.out - 1)?;
        }
        let ((blocks, blocks_out), (end, end_out)) = (mpsc::sync_channel(BLOCKS_PER_PIECE), mpsc::channel());
        self.order.send(Ok(Answers { blocks: blocks_out, end: end_out })).map_err(|_| ended())?;
        self.jobs
            .send(Some(Job { piece: std::mem::take(&mut self.piece), blocks, end }))
            .map_err(|_| ended())?;
        self.out += 1;
        for pace in self.printed.try_iter() {
            (self.pace, self.out) = (pace, self.out - 1);
        }
        Ok(())
    }

    /// Waits until at most `out` pieces are out.
    fn wait_until(&mut self, out: usize) -> Result {
        while self.out > out {
            (self.pace, self.out) = (self.printed.recv().map_err(|_| ended())?, self.out - 1);
        }
        Ok(())
    }
}

/// Stops the reader once the main thread has gone, so nobody sees it.
fn ended() -> Failure {
    Failure::usage("the batch has ended")
}
