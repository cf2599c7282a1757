//! Splits records of comma-separated values into cells, with the `csv` crate.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use crate::{Error, Result};

/// Follows the text that the parser is given. It reads both bytes only if a quote is open.
const PADDING: &[u8] = b"\n\n";

/// Reads one record at a time, so that the caller can deal with comments and titles between records.
///
/// A cell that starts with `"` runs to the closing `"`, and may hold delimiters, line breaks and doubled quotes.
/// Making a `Csv` takes microseconds, so keep it for a whole file.
#[derive(Debug)]
pub struct Csv {
    parser: Reader<Cursor<Vec<u8>>>,
    cells: StringRecord,
}

impl Csv {
    /// A reader of cells that are separated by the ASCII character `delimiter`.
    pub fn new(delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let (mut parser, mut cells) = (builder.from_reader(Cursor::default()), StringRecord::new());
        // The parser sets its first record aside as titles, so it gets an empty one.
        let _ = parser.read_record(&mut cells);
        Self { parser, cells }
    }

    /// The cells of `record`, without their quotes and not trimmed. An empty record has none.
    ///
    /// # Errors
    /// If a quote is never closed. The error has no line, since only the caller knows it.
    pub fn cells(&mut self, record: &str) -> Result<impl Iterator<Item = &str> + use<'_>> {
        let record = record.trim_start_matches('\u{feff}');
        self.cells.clear();
        if !record.is_empty() {
            let input = self.parser.get_mut().get_mut();
            input.clear();
            input.extend_from_slice(record.as_bytes());
            input.extend_from_slice(PADDING);
            self.parser
                .seek_raw(SeekFrom::Start(0), Position::new())
                .and_then(|()| self.parser.read_record(&mut self.cells))
                .map_err(|error| Error::syntax(error.to_string()))?;
            // The parser stops just after the first byte of the line ending.
            if self.parser.position().byte() > record.len() as u64 + 1 {
                return Err(Error::syntax("a quote is never closed"));
            }
        }
        Ok(self.cells.iter())
    }
}
