//! Where answers go: a pipe, a terminal, or a file that appears whole or not at all.

mod draft;
pub mod json;
mod target;
mod terminal;

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::SyncSender;

use draft::Draft;
pub use draft::abandon_drafts;
pub use target::{Target, folder};
use terminal::Terminal;

use crate::failure::{Failure, Result};
use crate::stop;

const BUFFER: usize = 1 << 16;

/// The most bytes that go through a channel at once. Each block wakes another thread, so they are long.
pub const CHANNEL_BLOCK: usize = 1 << 19;

/// A stream gets its first few lines or writes at once. Until then Ctrl-C has nothing to lose, and need not be caught.
const UNBUFFERED_WRITES: u8 = 4;

/// A buffered destination, which ends with [`Self::finish`] or [`Self::abandon`].
pub struct Output {
    writer: BufWriter<Sink>,
    /// Whether this is a pipe or a file that is written in place, so that its rows outlast a failure.
    is_stream: bool,
    /// How many more lines, or writes outside [`Self::line`], are flushed one by one.
    unbuffered_writes: u8,
    /// Whether a line of [`Self::line`] or [`Self::write_block`] has begun and not ended.
    in_line: bool,
}

enum Sink {
    Stream(File),
    Terminal(Terminal),
    Draft(Draft),
    /// To the thread that prints a batch in order.
    Channel(SyncSender<Vec<u8>>),
}

impl Output {
    /// Stdout, or the file at `path`. Long numbers on a terminal are shortened unless they are wanted `full`.
    pub fn open(path: Option<&Path>, full: bool) -> Result<Self> {
        report_size_limits();
        let name = path.unwrap_or(Path::new("-"));
        let sink = match Target::of(name) {
            Target::Stdout if io::stdout().is_terminal() => Ok(Sink::Terminal(Terminal::new(full))),
            Target::Stdout => Ok(Sink::Stream(widened(raw_stdout()?))),
            Target::Stream => File::options().append(true).open(name).map(Sink::Stream),
            Target::File(file) => Draft::new(file).map(Sink::Draft),
        };
        sink.map(Self::new)
            .map_err(|error| Failure::io(format_args!("cannot write {}: {error}", name.display())))
    }

    /// An output that sends what is written to it in blocks.
    pub fn channel(blocks: SyncSender<Vec<u8>>) -> Self {
        Self::new(Sink::Channel(blocks))
    }

    fn new(sink: Sink) -> Self {
        // A terminal has a line buffer of its own, and shows each line as it comes.
        let capacity = match sink {
            Sink::Terminal(_) => 0,
            Sink::Channel(_) => CHANNEL_BLOCK,
            Sink::Stream(_) | Sink::Draft(_) => BUFFER,
        };
        let is_stream = matches!(sink, Sink::Stream(_));
        let unbuffered_writes = if is_stream { UNBUFFERED_WRITES } else { 0 };
        Self {
            writer: BufWriter::with_capacity(capacity, sink),
            is_stream,
            unbuffered_writes,
            in_line: false,
        }
    }

    /// Whether the answer is to replace a file once it is whole.
    pub fn is_file(&self) -> bool {
        matches!(self.writer.get_ref(), Sink::Draft(_))
    }

    /// Writes one line and ends it. If the work is stopped meanwhile, the part in the buffer is dropped.
    pub fn line(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.in_line = true;
        write(self)?;
        self.write_all(b"\n")?;
        self.in_line = false;
        Ok(())
    }

    /// Writes a block that has been gathered elsewhere, without copying it to the buffer.
    pub fn write_block(&mut self, block: &[u8]) -> io::Result<()> {
        if self.is_stream {
            stop::hold_rows();
        }
        self.in_line = !block.ends_with(b"\n");
        self.writer.flush()?;
        self.writer.get_mut().write_all(block)
    }

    /// Ends a whole answer.
    pub fn finish(self) -> io::Result<()> {
        match self.writer.into_inner()? {
            Sink::Stream(_) | Sink::Channel(_) => Ok(()),
            Sink::Terminal(terminal) => terminal.finish(),
            Sink::Draft(draft) => draft.publish(),
        }
    }

    /// Ends an answer that may not be whole. A stream keeps its finished lines, and a file is discarded.
    pub fn abandon(self) {
        let (mut sink, Ok(mut held)) = self.writer.into_parts() else { return };
        if self.in_line {
            held.truncate(memchr::memrchr(b'\n', &held).map_or(0, |end| end + 1));
        }
        // The failure that brought us here is the one to report.
        let _ = match sink {
            Sink::Stream(_) | Sink::Channel(_) => sink.write_all(&held),
            Sink::Terminal(terminal) => terminal.finish(),
            Sink::Draft(_) => Ok(()),
        };
    }

    /// Writes to a stream that has had few writes so far.
    #[cold]
    fn write_early(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.writer.buffer().len() + bytes.len() >= BUFFER {
            self.unbuffered_writes = 0;
            return self.write_all(bytes);
        }
        self.writer.write_all(bytes)?;
        // A program that prints part of a line may then compute for a long time.
        if !self.in_line || bytes.contains(&b'\n') {
            self.unbuffered_writes -= 1;
            return self.flush();
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.unbuffered_writes > 0 {
            return self.write_early(bytes);
        }
        if self.is_stream {
            stop::hold_rows();
        }
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        if self.is_stream && !self.in_line {
            stop::release_rows();
        }
        Ok(())
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(file) => file.write(bytes),
            Self::Terminal(terminal) => terminal.show(bytes).map(|()| bytes.len()),
            Self::Draft(draft) => draft.file().write(bytes),
            Self::Channel(blocks) => {
                let block = &bytes[..bytes.len().min(CHANNEL_BLOCK)];
                blocks
                    .send(block.to_vec())
                    .map(|()| block.len())
                    .map_err(|_| io::ErrorKind::BrokenPipe.into())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Stdout without its line buffer, which would search every block for a newline.
fn raw_stdout() -> io::Result<File> {
    #[cfg(not(windows))]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}

/// Gives a pipe room for a megabyte, so that its two ends need not take turns. Anything else refuses.
fn widened(stream: File) -> File {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&stream, 1 << 20);
    stream
}

/// Makes a write past the limit on file sizes fail, where by default its signal would kill us without a word.
fn report_size_limits() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
