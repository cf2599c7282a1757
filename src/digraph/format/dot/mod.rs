//! Graphviz DOT, as <https://graphviz.org/doc/info/lang.html> defines it.
//!
//! The reader is our own, because the crate `dot-parser` is under the GPL and `graphviz-rust` has no standard licence.

mod lexer;
mod reader;

use lexer::{Keyword, Token, next_token};
pub(super) use reader::read;

use super::cursor::Cursor;
use crate::text::is_blank;

/// Whether `text` opens as DOT does. `graph` and `strict` may also be vertices of an edge list.
pub(super) fn opens(text: &str) -> bool {
    use {Keyword::*, Token::Keyword as Word, Token::Mark, Token::Name};
    let mut cursor = Cursor::new(text);
    cursor.take_while(is_blank);
    let first: Vec<_> = (0..3).map_while(|_| next_token(&mut cursor).ok()).map(|(token, _)| token).collect();
    matches!(
        first[..],
        [Word(Digraph), ..]
            | [Word(Strict), Word(Digraph | Graph), ..]
            | [Word(Graph), Mark("{"), ..]
            | [Word(Graph), Name(_), Mark("{")]
    )
}

/// Whether a file that starts with `name` could be taken for DOT.
pub(super) fn starts_with_keyword(name: &str) -> bool {
    Keyword::of(Cursor::new(name).take_while(lexer::is_word)).is_some()
}
