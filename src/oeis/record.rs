//! A whole entry, in the internal format of the OEIS or as a copy of its web page.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::terms::{END_OF_DATA, entry_field, split_id};
use super::{Reader, Terms};
use crate::text::{split_lines, trim};
use crate::{Error, Int, Result};

/// The headings of a web page, with the letters of their fields.
const HEADINGS: [(&str, char); 14] = [
    ("OFFSET", 'O'),
    ("COMMENTS", 'C'),
    ("REFERENCES", 'D'),
    ("LINKS", 'H'),
    ("FORMULA", 'F'),
    ("EXAMPLE", 'e'),
    ("MAPLE", 'p'),
    ("MATHEMATICA", 't'),
    ("PROG", 'o'),
    ("CROSSREFS", 'Y'),
    ("KEYWORD", 'K'),
    ("AUTHOR", 'A'),
    ("EXTENSIONS", 'E'),
    ("STATUS", 'I'),
];

/// An entry of the OEIS, with its terms, its name, its formulas and its programs.
#[derive(Clone, Debug)]
pub struct Record {
    id: Option<String>,
    offset: Option<i64>,
    terms: Vec<Int>,
    pub(super) fields: Vec<Field>,
}

/// One line of an entry, with the lines that it was wrapped into.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub letter: char,
    pub line: u64,
    pub text: String,
}

impl Record {
    /// Whether `text` is in one of the formats of an entry.
    pub fn is_entry(text: &str) -> bool {
        text.contains(END_OF_DATA)
            || text.contains("%S")
                && split_lines(text).any(|(_, line)| matches!(entry_field(line), Some(('S', _))))
    }

    /// Each entry of `text`. An entry starts at a line `%I`, or where the A-number changes.
    pub fn all(text: &str) -> Vec<Result<Self>> {
        let (mut starts, mut last) = (vec![(0, 0)], None);
        for (number, line) in split_lines(text) {
            let Some((letter, content)) = entry_field(line) else { continue };
            let id = split_id(content).map(|(id, _)| id);
            if last.is_some_and(|last: Option<&str>| {
                letter == 'I' || id.zip(last).is_some_and(|(id, last)| id != last && "SN".contains(letter))
            }) {
                starts.push((line.as_ptr() as usize - text.as_ptr() as usize, number - 1));
                last = None;
            }
            last = Some(last.flatten().or(id));
        }
        let ends = starts.iter().skip(1).map(|start| start.0).chain([text.len()]);
        starts.iter().zip(ends).map(|(&(start, lines), end)| Self::read(&text[start..end], lines)).collect()
    }

    /// Reads one entry that has this many lines `before` it.
    fn read(text: &str, before: u64) -> Result<Self> {
        if !Self::is_entry(text) {
            return Err(
                Error::syntax("this is no entry of the OEIS, since it has no line %S").on_line(before + 1)
            );
        }
        let moved = |error: Error| match error.line() {
            Some(line) => error.on_line(before + line),
            None => error,
        };
        let Terms { values, first, id, .. } = Terms::of_list_or_entry(text).map_err(moved)?;
        let too_large = || Error::limit("the offset has over 9 digits");
        let offset = first
            .map(|first| first.to_i64().filter(|first| first.abs() < 1_000_000_000).ok_or_else(too_large))
            .transpose()?;
        let is_page = !split_lines(text).any(|(_, line)| entry_field(line).is_some());
        let mut fields = if is_page { fields_of_page(text) } else { fields(text, id.as_deref()) };
        fields.iter_mut().for_each(|field| field.line += before);
        Ok(Self { id, offset, terms: values, fields })
    }

    /// The A-number, such as `A000045`.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The index of the first term, unless the entry has no line `%O`.
    pub fn offset(&self) -> Option<i64> {
        self.offset
    }

    /// The terms, with those of a b-file that was [added](Self::add_bfile).
    pub fn terms(&self) -> &[Int] {
        &self.terms
    }

    /// The b-file of the entry that was read from `path`: beside it, or where the repository oeis/oeisdata keeps it.
    pub fn bfile_beside(&self, path: &Path) -> Option<PathBuf> {
        let (id, folder) = (self.id()?, path.parent()?);
        let name = format!("b{}.txt", &id[1..]);
        [folder.join(&name), folder.join("../../files").join(&id[..4]).join(&name)]
            .into_iter()
            .find(|file| file.is_file())
    }

    /// Adds the later terms of a b-file. A pointer of Git LFS, which stands in for a b-file, adds none.
    ///
    /// # Errors
    /// If it is no b-file, leaves out an index, or contradicts the entry. Then nothing is added.
    pub fn add_bfile(&mut self, mut bfile: impl BufRead) -> Result<()> {
        if bfile.fill_buf()?.starts_with(b"version https:") {
            return Ok(());
        }
        let (mut terms, mut offset) = (self.terms.clone(), self.offset);
        for row in Reader::new(bfile) {
            let row = row?;
            offset = offset.or(row.index.to_i64().filter(|first| first.abs() < 1_000_000_000));
            let rank = offset
                .and_then(|offset| usize::try_from(&(&row.index - offset)).ok())
                .filter(|&rank| rank <= terms.len());
            let fault = match rank.map(|rank| terms.get(rank)) {
                Some(None) => {
                    terms.push(row.value);
                    continue;
                }
                Some(Some(term)) if *term == row.value => continue,
                Some(Some(term)) => format!(
                    "a({}) is {} here, but {} in the entry",
                    row.index,
                    row.value.brief(),
                    term.brief()
                ),
                None => format!("the index {} does not follow those of the entry", row.index.brief()),
            };
            return Err(Error::domain(fault).on_line(row.line));
        }
        (self.terms, self.offset) = (terms, offset);
        Ok(())
    }

    pub(super) fn has_keyword(&self, keyword: &str) -> bool {
        self.fields
            .iter()
            .any(|field| field.letter == 'K' && field.text.split(',').any(|own| trim(own) == keyword))
    }
}

/// A line with no `%` goes on with the field before it. Only in a program is it a line of its own.
fn fields(text: &str, id: Option<&str>) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for (line, text) in split_lines(text).map(|(number, line)| (number, trim(line))) {
        match (entry_field(text), fields.last_mut()) {
            (Some((letter, content)), _) => {
                let rest = id
                    .and_then(|id| content.strip_prefix(id))
                    .filter(|rest| rest.is_empty() || rest.starts_with(crate::text::is_blank));
                fields.push(Field { letter, line, text: trim(rest.unwrap_or(content)).into() });
            }
            (None, Some(last)) if last.letter == 'o' && !text.starts_with("# ") => {
                fields.push(Field { letter: 'o', line, text: text.into() })
            }
            (None, Some(last)) if !text.is_empty() && !text.starts_with('#') => {
                last.text += &format!(" {text}")
            }
            (None, _) => {}
        }
    }
    fields
}

fn fields_of_page(text: &str) -> Vec<Field> {
    let (mut fields, mut letter, mut is_name_next) = (Vec::new(), None, false);
    for (line, text) in
        split_lines(text).map(|(number, line)| (number, trim(line))).filter(|(_, line)| !line.is_empty())
    {
        let heading =
            HEADINGS.iter().find(|(heading, _)| text.split(crate::text::is_blank).next() == Some(heading));
        letter = heading.map(|pair| pair.1).or(letter);
        let text = heading.map_or(text, |(heading, _)| trim(&text[heading.len()..]));
        let name = match split_id(text).filter(|_| letter.is_none() && fields.is_empty()) {
            Some((_, rest)) => Some(rest),
            None => is_name_next.then_some(text),
        };
        is_name_next = name == Some("");
        let own = letter.map(|letter| (letter, text)).or(name.map(|name| ('N', name)));
        fields.extend(own.filter(|(_, text)| !text.is_empty()).map(|(letter, text)| Field {
            letter,
            line,
            text: text.into(),
        }));
    }
    fields
}

impl std::str::FromStr for Record {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let several = || Error::syntax("this text has several entries").with_hint("give one entry at a time");
        <[_; 1]>::try_from(Self::all(text)).map_err(|_| several()).and_then(|[only]| only)
    }
}
