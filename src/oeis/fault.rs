//! The ways in which a readable b-file can depart from the strict form.

use std::fmt;

/// A way in which a b-file can be read but holds more than bare rows and comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A byte-order mark.
    ByteOrderMark,
    /// A character outside ASCII.
    NotAscii,
    /// A line that ends in CR or CRLF.
    CarriageReturn,
    /// A last line with no LF.
    NoFinalNewline,
    /// A line that is empty or all blanks. The OEIS [allows](Self::is_allowed) these.
    BlankLine,
    /// A line of column names.
    Header,
    /// Padding, a tab, a comma, a comment: anything around the two numbers but one space between them.
    Spacing,
    /// A `+`, leading zeros, digit groups or quotes.
    Spelling,
    /// A line that is continued with a backslash.
    Continuation,
    /// An index below the one before it.
    Order,
    /// A control character other than a tab.
    Control,
}

impl FaultKind {
    /// Whether the OEIS accepts a file with this. It ignores blank lines, and asks for one at the end.
    pub fn is_allowed(self) -> bool {
        self == Self::BlankLine
    }
}

/// A kind of fault, and where a file has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The first line that has it, counted from 1.
    pub line: u64,
    /// How many lines have it.
    pub lines: u64,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            FaultKind::ByteOrderMark => "a byte-order mark (BOM)",
            FaultKind::NotAscii => "a character outside ASCII",
            FaultKind::CarriageReturn => "CR or CRLF in place of LF",
            FaultKind::NoFinalNewline => "no newline at the end of the file",
            FaultKind::BlankLine => "a blank line",
            FaultKind::Header => "a header that is not a # comment",
            FaultKind::Spacing => {
                "something other than one space between the numbers and nothing around them"
            }
            FaultKind::Spelling => "a number with a plus sign, leading zeros, digit groups or quotes",
            FaultKind::Continuation => "a line continued with a backslash",
            FaultKind::Control => "a control character",
            FaultKind::Order => "a descending index",
        };
        write!(f, "line {}: {what}", self.line)?;
        match self.lines {
            1 => Ok(()),
            lines => write!(f, " ({lines} lines in all)"),
        }
    }
}
