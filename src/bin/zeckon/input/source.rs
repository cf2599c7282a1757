//! Opens the files that a run reads, and keeps its outputs from replacing them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;
use zeckon::text::{self, Decoded, Encoding};

use crate::failure::{Failure, Result};
use crate::output::{Target, folder};

const BUFFER: usize = 1 << 16;

/// For stdin when it is a long file. A batch hands its lines to the threads before each read, so reads should be few.
const LONG_BUFFER: usize = 1 << 19;

/// A file or stdin, as UTF-8.
pub type Source = Decoded<BufReader<Box<dyn Read + Send>>>;

/// What to call `path` in a message.
pub fn name_of(path: &Path) -> String {
    if is_stdin(path) { "stdin".into() } else { path.display().to_string() }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub struct Files {
    encoding: Option<Encoding>,
    /// The name after `-o`.
    output: Option<PathBuf>,
    inputs: Mutex<Vec<PathBuf>>,
    /// Whether stdin was read, and held nothing to answer.
    pub has_empty_stdin: AtomicBool,
}

impl Files {
    pub fn new(encoding: Option<Encoding>, output: Option<PathBuf>) -> Self {
        Self { encoding, output, inputs: Mutex::default(), has_empty_stdin: false.into() }
    }

    /// Opens a file, or stdin for `-`, unless `-o` would replace it.
    pub fn open(&self, path: &Path) -> Result<Source> {
        self.output.as_ref().map_or(Ok(()), |output| keep_apart(path, output))?;
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        let open = || {
            let source: Box<dyn Read + Send> = match is_stdin(path) {
                true if io::stdin().is_terminal() => Box::new(Keyboard),
                true => Box::new(io::stdin()),
                false => Box::new(File::open(path)?),
            };
            let length = || Handle::stdin()?.as_file().metadata().map(|metadata| metadata.len());
            let is_long = is_stdin(path) && length().is_ok_and(|length| length > LONG_BUFFER as u64);
            let mut source = BufReader::with_capacity(if is_long { LONG_BUFFER } else { BUFFER }, source);
            // A terminal would be asked again after its end.
            let is_piped = is_stdin(path) && !io::stdin().is_terminal();
            self.has_empty_stdin.fetch_or(is_piped && source.fill_buf()?.is_empty(), Relaxed);
            Decoded::new(source, self.encoding)
        };
        open().map_err(|error| Failure::io(format_args!("cannot read {}: {error}", name_of(path))))
    }

    /// All the text of a file, or of stdin for `-`.
    pub fn read_text(&self, path: &Path) -> Result<String> {
        text::read_all(self.open(path)?).map_err(|error| Failure::from(error).at(name_of(path)))
    }

    /// Refuses a second output that would replace the first, or an input.
    pub fn check_second_output(&self, path: &Path) -> Result {
        if self.output.as_deref().and_then(place).is_some_and(|first| Some(first) == place(path)) {
            return Err(Failure::usage(format_args!("{} is named for two outputs", path.display())));
        }
        let inputs = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        inputs.iter().try_for_each(|input| keep_apart(input, path))
    }
}

/// The one full name of the regular file that an output would make or replace.
fn place(output: &Path) -> Option<PathBuf> {
    let Target::File(file) = Target::of(output) else { return None };
    Some(folder(&file).canonicalize().ok()?.join(file.file_name()?))
}

fn keep_apart(input: &Path, output: &Path) -> Result {
    let Target::File(replaced) = Target::of(output) else { return Ok(()) };
    // A handle opens its file, which would disturb a named pipe.
    let read = if is_stdin(input) {
        Handle::stdin().ok()
    } else {
        input.is_file().then(|| Handle::from_path(input).ok()).flatten()
    };
    if read.is_none() || read != Handle::from_path(replaced).ok() {
        return Ok(());
    }
    Err(Failure::usage(format_args!(
        "{} is also the input, and the answer would replace it",
        output.display()
    ))
    .hint("write the answer to another file"))
}

/// Stdin when someone types it, and a progress line would erase their text.
struct Keyboard;

impl Read for Keyboard {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        crate::progress::aside(|| io::stdin().read(out))
    }
}

/// The file that an argument names. Numbers come from `@FILE`, so people write the `@` before any file.
pub fn named_file(argument: &Path) -> &Path {
    let bare = argument.to_str().and_then(|name| name.strip_prefix('@'));
    bare.filter(|_| !argument.exists()).map_or(argument, Path::new)
}
