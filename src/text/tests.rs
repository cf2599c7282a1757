use std::io::{self, BufReader, Read};

use super::*;
use crate::limits::MaxDigits;
use crate::{ErrorKind, Result, Setting};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn decode(bytes: &[u8], name: Option<&str>, step: usize) -> Result<String> {
    read_all(Decoded::new(BufReader::with_capacity(step, bytes), name.map(|name| name.parse().unwrap()))?)
}

/// Stands for a program that has sent all it will send until it gets an answer.
struct Silent;

impl Read for Silent {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the reader waits for more than it needs")
    }
}

#[test]
fn encodings_are_decoded_however_the_bytes_arrive() {
    for step in [3, 4, 5, 1000] {
        let text = "\u{feff}𝜑 é\r\n";
        for bytes in [text.into(), utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)] {
            assert_eq!(decode(&bytes, None, step).unwrap(), text);
        }
        assert_eq!(decode(&utf16("a𝜑\n", u16::to_be_bytes), Some("utf-16be"), step).unwrap(), "a𝜑\n");
        assert_eq!(decode(b"\xe9t\xe9", Some("Latin-1"), step).unwrap(), "été");
        assert_eq!(decode(b"a\x93\x8c\x8b\x9e", Some("shift_jis"), step).unwrap(), "a東京");
        assert_eq!(decode("\u{feff}é".as_bytes(), Some("latin1"), step).unwrap(), "\u{feff}é");
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(decode(&utf16("\u{feff}7", order), None, 1).unwrap(), "\u{feff}7");
    }
    assert!("latin-99".parse::<Encoding>().is_err());
}

#[test]
fn what_is_not_text_is_refused_with_its_line() {
    let error = decode(b"a\r\nb\rcaf\xe9", None, 100).unwrap_err();
    assert_eq!((error.line(), error.settings()), (Some(3), &[Setting::Encoding("latin1")][..]));
    let error = decode(b"ab\n\0", None, 100).unwrap_err();
    assert_eq!((error.line(), error.settings()), (Some(2), &[Setting::Encoding("utf-16le")][..]));
    let error = decode(b"\xff\xfe1\0\n\0\x00\xd8", None, 100).unwrap_err();
    assert_eq!(error.to_string(), "line 2: its UTF-16LE is damaged or cut short");
    let mut endless = Lines::new(BufReader::new(io::repeat(b'7')));
    let outcome =
        crate::context::with_max_digits(MaxDigits::new(5).unwrap(), || endless.append_to(&mut Vec::new()));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn one_short_line_is_read_without_waiting() {
    for (bytes, name) in
        [(&b"7\n"[..], None), (b"7\r", None), (b"7\n", Some("latin1")), (b"7\0\r\0\n\0", Some("utf-16le"))]
    {
        let source =
            Decoded::new(BufReader::new(bytes.chain(Silent)), name.map(|name| name.parse().unwrap()));
        let (mut lines, mut line) = (Lines::new(source.unwrap()), Vec::new());
        assert!(lines.append_to(&mut line).unwrap().is_some());
        assert_eq!((line, lines.is_ready()), (b"7".to_vec(), false));
    }
}

#[test]
fn a_line_is_ready_only_when_it_is_whole() {
    for text in ["a\nb\n\nc", "a\r\nb\r\n\r\nc", "a\rb\r\n\r"] {
        let mut lines = Lines::new(BufReader::new(text.as_bytes().chain(Silent)));
        for ready in [true, true, false] {
            lines.append_to(&mut Vec::new()).unwrap();
            assert_eq!(lines.is_ready(), ready, "{text:?}");
        }
    }
}

#[test]
fn lines_are_the_same_from_a_stream_and_from_memory() {
    let text = "a\r\n\r\rb\n\nc";
    let expected = [(1, "a"), (2, ""), (3, ""), (4, "b"), (5, ""), (6, "c")];
    assert_eq!(split_lines(text).collect::<Vec<_>>(), expected);
    assert_eq!(line_at(text, text.len() - 1), 6);
    for step in 1..6 {
        let mut lines = Lines::new(BufReader::with_capacity(step, text.as_bytes()));
        for (number, expected) in expected {
            let mut line = Vec::new();
            let ending = lines.append_to(&mut line).unwrap();
            assert_eq!((lines.number(), &line[..]), (number, expected.as_bytes()));
            assert_eq!(ending == Some(Ending::EndOfInput), number == 6);
        }
        assert_eq!(lines.append_to(&mut Vec::new()).unwrap(), None);
    }
}

#[test]
fn records_keep_what_is_quoted() {
    let mut csv = Csv::new(b',');
    for (record, expected) in [
        ("\u{feff}New York,#N/A", &["New York", "#N/A"][..]),
        ("", &[]),
        ("\"a,\"\"b\",\"c\r\n\nd\"", &["a,\"b", "c\r\n\nd"]),
        ("e,", &["e", ""]),
        ("\"1,000\"", &["1,000"]),
        ("5\" disk,b", &["5\" disk", "b"]),
    ] {
        assert_eq!(csv.cells(record).unwrap().collect::<Vec<_>>(), expected);
    }
    assert!(csv.cells("a,\"b\nc,d\n").is_err());
}

#[test]
fn controls_are_escaped() {
    assert_eq!(printable("é\u{1b}[2J\r\u{202e}\u{9b}"), r"é\u{1b}[2J\r\u{202e}\u{9b}");
}
