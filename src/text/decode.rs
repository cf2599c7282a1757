//! Turns the bytes of a file into UTF-8.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::str::FromStr;

use encoding_rs::{Decoder, DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::quote;
use crate::{Error, Result};

/// How many bytes of decoded text are held at a time.
const BUFFER: usize = 1 << 16;

/// A character encoding. It parses from any label of the WHATWG Encoding Standard, such as `latin1` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// Whether this is UTF-16, in either byte order.
    pub fn is_utf16(self) -> bool {
        self.0 == UTF_16LE || self.0 == UTF_16BE
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        // The standard has `latin1`, and people also write `Latin-1`.
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        find(name).or_else(|| find(&name.replace(['-', '_'], ""))).map(Self).ok_or_else(|| {
            Error::syntax(format!("{} is not the name of an encoding", quote(name))).with_hint(
                "some names are utf-8, utf-16le, utf-16be, latin1, windows-1251, macintosh, gbk and shift_jis",
            )
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// A source of bytes, read as UTF-8.
///
/// A byte order mark decides the encoding, and stays in the text as U+FEFF, which is [blank](super::is_blank).
/// Without a mark, the encoding is the one that was named, or that an XML declaration names, or else UTF-8.
///
/// UTF-8 passes through unchecked, so that a reader may allow any bytes in a comment: see [`utf8`](super::utf8).
/// In other encodings a malformed sequence is an error, which comes after the text before it.
pub struct Decoded<R> {
    source: R,
    encoding: Encoding,
    /// `None` for UTF-8.
    transcoder: Option<Transcoder>,
}

impl<R: BufRead> Decoded<R> {
    /// Waits for the first bytes of `source`, and for no more than arrive together.
    ///
    /// # Errors
    /// If `source` cannot be read.
    pub fn new(mut source: R, named: Option<Encoding>) -> io::Result<Self> {
        let start = source.fill_buf()?;
        let encoding = match (encoding_rs::Encoding::for_bom(start), named, start) {
            (Some((marked, _)), ..) => marked,
            (None, Some(named), _) => named.0,
            // A pipe can deliver half of a mark. Neither byte occurs in UTF-8.
            (None, None, [0xff]) => UTF_16LE,
            (None, None, [0xfe]) => UTF_16BE,
            (None, None, _) => declared_in_xml(start).unwrap_or(UTF_8),
        };
        let transcoder = (encoding != UTF_8).then(|| Transcoder {
            decoder: encoding.new_decoder_without_bom_handling(),
            text: vec![0; BUFFER].into(),
            unread: 0..0,
            state: State::Reading,
        });
        Ok(Self { source, encoding: Encoding(encoding), transcoder })
    }

    /// The encoding that the source is read in.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }
}

/// The encoding in `<?xml version="1.0" encoding="…"?>`. A declaration that can be read here is not in UTF-16.
fn declared_in_xml(start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let declaration = start.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let after = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    let label = after.split(|byte| b"\"'".contains(byte)).nth(1)?;
    encoding_rs::Encoding::for_label_no_replacement(label).map(encoding_rs::Encoding::output_encoding)
}

impl Decoded<BufReader<File>> {
    pub(crate) fn open(path: &Path, named: Option<Encoding>) -> Result<Self> {
        Ok(Self::new(BufReader::new(File::open(path)?), named)?)
    }
}

impl<R: BufRead> BufRead for Decoded<R> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        match &mut self.transcoder {
            None => self.source.fill_buf(),
            Some(transcoder) => transcoder.fill(&mut self.source),
        }
    }

    #[inline]
    fn consume(&mut self, len: usize) {
        match &mut self.transcoder {
            None => self.source.consume(len),
            Some(transcoder) => transcoder.unread.start += len,
        }
    }
}

impl<R: BufRead> Read for Decoded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(out)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R> fmt::Debug for Decoded<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoded").field("encoding", &self.encoding).finish_non_exhaustive()
    }
}

/// Feeds a decoder with bytes as they arrive. The adapter in `encoding_rs_io` would wait for three bytes, which
/// is more than the line `7`, and would replace malformed text without a word.
struct Transcoder {
    decoder: Decoder,
    text: Box<[u8]>,
    unread: std::ops::Range<usize>,
    state: State,
}

#[derive(PartialEq, Eq)]
enum State {
    Reading,
    Ended,
    Malformed,
}

impl Transcoder {
    fn fill(&mut self, source: &mut impl BufRead) -> io::Result<&[u8]> {
        while self.unread.is_empty() && self.state == State::Reading {
            let arrived = source.fill_buf()?;
            let last = arrived.is_empty();
            let (result, read, written) =
                self.decoder.decode_to_utf8_without_replacement(arrived, &mut self.text, last);
            source.consume(read);
            self.unread = 0..written;
            self.state = match result {
                DecoderResult::Malformed(..) => State::Malformed,
                DecoderResult::InputEmpty if last => State::Ended,
                DecoderResult::InputEmpty | DecoderResult::OutputFull => State::Reading,
            };
        }
        if self.unread.is_empty() && self.state == State::Malformed {
            let cause = format!("its {} is damaged or cut short", self.decoder.encoding().name());
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        Ok(&self.text[self.unread.clone()])
    }
}
