//! Edge lists: an arc or a lone vertex on each line.
//!
//! A [`line`] is words, or a row with the file's one [delimiter](layout). Nearly any text is a list of names, so there are
//! [`doubts`] about one that was likely meant as something else.

mod doubts;
mod layout;
mod line;
mod names;

pub(super) use doubts::{are_titles, may_be_an_arc};
pub use layout::{Columns, Delimiter};
pub(super) use line::is_space;
pub(super) use names::quoted;
pub use names::{parse_names, quote_name};

use super::ReadOptions;
use super::cursor::{Cursor, is_line_break};
use crate::digraph::Digraph;
use crate::error::quote;
use crate::{Error, Result, Setting};
use line::{COMMENTS, Line, QUOTING, Token, WIDE_DELIMITERS, Word, is_separator, starts_comment};

pub(super) fn read(text: &str, options: &ReadOptions, doubts: &mut Vec<Error>) -> Result<Digraph> {
    let mut cursor = Cursor::new(text);
    let named = options.delimiter.or(Delimiter::declared(&mut cursor));
    let (Delimiter(delimiter), is_wide) =
        named.map_or_else(|| Delimiter::of(cursor, options.header), |named| (named, false));
    let others: Vec<char> =
        delimiter.into_iter().chain(WIDE_DELIMITERS.into_iter().filter(|_| is_wide)).collect();
    let delimiter = delimiter.map(|mark| if WIDE_DELIMITERS.contains(&mark) { ',' } else { mark });
    let attempt = |has_header| {
        let (graph, line, doubts, unusual) = Default::default();
        Reader {
            options,
            delimiter,
            others: &others,
            is_named: named.is_some(),
            places: None,
            graph,
            line,
            doubts,
            unusual,
        }
        .read(cursor, has_header)
    };
    // If the first line is a comment, that may be the header. A later line is one only if it looks so.
    let opening = { cursor }.take_line().trim_start_matches(is_space);
    let is_header = options.columns.as_ref().is_some_and(Columns::has_titles)
        || (options.header && !starts_comment(opening));
    let wants_header =
        |error: &Error| options.header && !is_header && error.settings().contains(&Setting::Header);
    let (graph, found) = match attempt(is_header) {
        Ok((_, found)) if found.iter().any(wants_header) => attempt(true),
        Err(error) if wants_header(&error) => attempt(true),
        outcome => outcome,
    }?;
    doubts.extend(
        doubts::says_undirected(text, &graph).filter(|_| !options.undirected).into_iter().chain(found),
    );
    Ok(graph)
}

/// Steps to the start of the next line that is neither blank nor a comment. Returns whether there is one.
fn skip_comments(cursor: &mut Cursor) -> bool {
    loop {
        cursor.take_while(is_line_break);
        let content = cursor.rest.trim_start_matches(|c| is_space(c) && !is_line_break(c));
        if content.is_empty() {
            return false;
        } else if !content.starts_with(is_line_break) && !starts_comment(content) {
            return true;
        }
        cursor.take_line();
    }
}

pub(super) fn is_number(name: &str) -> bool {
    name.ends_with(|c: char| c.is_ascii_digit()) && name.parse::<f64>().is_ok()
}

/// The numbers on the next line, if it has nothing else.
fn take_numbers(cursor: &mut Cursor) -> Option<Vec<usize>> {
    skip_comments(cursor);
    cursor
        .take_line()
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok())
        .collect()
}

/// The ways to take the first lines for counts: the numbers, and the place after them.
fn counts(mut cursor: Cursor) -> Vec<(Vec<usize>, Cursor)> {
    let Some(first) = take_numbers(&mut cursor) else { return Vec::new() };
    let one_line = (first.clone(), cursor);
    let both =
        take_numbers(&mut cursor).map(|second| [first, second].concat()).filter(|both| both.len() == 2);
    both.map(|both| (both, cursor)).into_iter().chain([one_line]).collect()
}

struct Reader<'a> {
    options: &'a ReadOptions,
    delimiter: Option<char>,
    /// The delimiters that end a word here, besides the usual ones.
    others: &'a [char],
    /// Whether the user or the file has named the delimiter.
    is_named: bool,
    places: Option<[usize; 2]>,
    graph: Digraph,
    line: Line<'a>,
    doubts: Vec<Error>,
    /// The bare names that may raise a doubt, each with its place and whether it stands alone.
    unusual: Vec<(Word<'a>, Cursor<'a>, bool)>,
}

impl<'a> Reader<'a> {
    fn read(mut self, mut cursor: Cursor<'a>, has_header: bool) -> Result<(Digraph, Vec<Error>)> {
        skip_comments(&mut cursor);
        let (start, counts) = (cursor, counts(cursor));
        let titles = if has_header { self.header(&mut cursor) } else { Vec::new() };
        // The counts may have a line each.
        cursor = counts.first().filter(|_| has_header).map_or(cursor, |&(_, after)| after);
        let places = self.options.columns.as_ref().map(|columns| columns.places(&titles));
        self.places = places.transpose().map_err(|error| start.locate(error))?;

        let (mut first_arc, mut is_first) = (None, true);
        while skip_comments(&mut cursor) {
            let at = cursor;
            let cells = self
                .line
                .read(&mut cursor, self.others, self.delimiter.is_some())
                .and_then(|()| self.cells(at));
            let outcome = cells.and_then(|cells| {
                if is_first {
                    self.compare_with_titles(&titles, &cells, start)?;
                }
                self.add(cells, at)
            });
            outcome.map_err(|error| {
                at.locate(if is_first && !has_header { error.with_setting(Setting::Header) } else { error })
            })?;
            is_first = false;
            if self.graph.arc_count() > 0 {
                first_arc.get_or_insert((at, self.line.has_arrow()));
            }
        }

        self.review(start, counts, first_arc, has_header);
        Ok((self.graph, self.doubts))
    }

    /// Checks the first `row` against the `titles`, which are `at` this place.
    fn compare_with_titles(&mut self, titles: &[Word], row: &[Word], at: Cursor) -> Result<()> {
        let ReadOptions { columns, reverse, undirected, .. } = self.options;
        if columns.as_ref().is_some_and(Columns::has_titles) && row.len() > titles.len() {
            let cause =
                "this row has more cells than there are titles, so it is unclear which title is whose";
            return Err(
                Error::syntax(cause).with_hint("give the columns as numbers, with the header skipped")
            );
        }
        if columns.is_none() && !titles.is_empty() {
            let doubt = doubts::about_header(titles, row, *reverse || *undirected);
            self.doubts.extend(doubt.map(|doubt| at.locate(doubt)));
        }
        Ok(())
    }

    /// Adds the doubts that only the whole graph shows. `first_arc` is its place, and whether it has an arrow.
    fn review(
        &mut self,
        start: Cursor,
        counts: Vec<(Vec<usize>, Cursor)>,
        first_arc: Option<(Cursor, bool)>,
        has_header: bool,
    ) {
        let graph = &self.graph;
        if let Some(((at, false), (from, to))) = first_arc.filter(|_| !has_header).zip(graph.arcs().next())
            && are_titles(from, to, graph.vertices())
        {
            let error = Error::syntax(format!("{} and {} look like column titles", quote(from), quote(to)));
            self.doubts.push(at.locate(
                error.with_hint(format!("`{from} -> {to}` is always an arc")).with_setting(Setting::Header),
            ));
        }
        for (numbers, after) in counts {
            // Two counts on one line have been read as an arc.
            let skipped =
                usize::from(!has_header && first_arc.is_some_and(|(at, _)| at.rest.len() > after.rest.len()));

            let doubt = match (doubts::are_counts(&numbers, graph, skipped), has_header) {
                (true, false) => {
                    Error::syntax("this may count the vertices or the arcs, or be part of the graph")
                        .with_setting(Setting::Header)
                }
                (true, true) if graph.vertex_count() < numbers[0] && numbers != [graph.arc_count()] => {
                    let cause = format!(
                        "the header counts {} vertices, but only {} are named",
                        numbers[0],
                        graph.vertex_count()
                    );
                    Error::syntax(cause).with_hint("give each isolated vertex a line of its own")
                }
                _ if has_header => break,
                _ => continue,
            };
            self.doubts.push(start.locate(doubt));
            break;
        }
        let about_name = |(word, at, is_alone): &(Word, Cursor, bool)| {
            doubts::about_name(&word.text, *is_alone, graph).map(|doubt| at.locate(doubt))
        };
        self.doubts.extend(self.unusual.iter().find_map(about_name));

        let is_apart = |vertices: usize| {
            graph.arc_count() > 0
                && graph.links().skip(vertices - 1).all(|(from, to)| from.index().min(to.index()) >= vertices)
        };
        let opens_alone = self
            .unusual
            .first()
            .is_some_and(|&(_, at, is_alone)| is_alone && at.rest.len() == start.rest.len());
        let cause = if graph.arc_count() == 0
            && graph.vertex_count() > 1
            && (self.options.delimiter.is_some() || self.places.is_some())
        {
            "no line has two names with this delimiter and these columns"
        } else if self.delimiter.is_some() && opens_alone && is_apart(1) {
            "this may be a heading above the table, or an isolated vertex"
        } else if self.options.header && !has_header && graph.arc_count() > 1 && is_apart(2) {
            "the header may be this line, or the comment above it"
        } else {
            return;
        };
        self.doubts.push(start.locate(Error::syntax(cause)));
    }

    /// Takes a line of titles, which may hold any text.
    fn header(&mut self, cursor: &mut Cursor<'a>) -> Vec<Word<'a>> {
        let mut text = Cursor::new(cursor.take_line());
        match (self.line.read(&mut text, self.others, true), self.delimiter) {
            (Ok(()), Some(mark)) => self.line.cells(mark).unwrap_or_default(),
            _ => self.line.words().cloned().collect(),
        }
    }

    /// The cells or the words of the current line, which is `at` this place.
    fn cells(&mut self, at: Cursor) -> Result<Vec<Word<'a>>> {
        let line = &self.line;
        let mut cells =
            match self.delimiter.filter(|&mark| !line.has_arrow() && (self.is_named || line.has(mark))) {
                Some(mark) => line.cells(mark)?,
                None => line.check_words().map(|()| line.words().cloned().collect())?,
            };
        let is_comment =
            |cell: &Word| !cell.is_quoted && COMMENTS.iter().any(|mark| cell.text.starts_with(mark));
        cells.truncate(
            cells
                .iter()
                .skip(2)
                .position(is_comment)
                .filter(|_| self.places.is_none())
                .map_or(cells.len(), |place| place + 2),
        );
        if self.is_named || line.has_arrow() || !self.doubts.is_empty() {
            return Ok(cells);
        }
        let is_cut_short = matches!(line.0.last(), Some((Token::Delimiter(','), _)))
            && cells.len() == 2
            && !line.0[..line.0.len() - 1].iter().any(|(token, _)| matches!(token, Token::Delimiter(_)));
        let is_loose = match self.delimiter {
            Some(mark) => !line.has(mark) && cells.len() > 1,
            None => is_cut_short,
        };
        let is_unclear = |cell: &&Word| {
            let words = || cell.text.split(is_separator).filter(|word| !word.is_empty());
            let is_unclosed =
                |[open, close]: [char; 2]| cell.text.starts_with(open) && !cell.text.contains(close);
            !cell.is_quoted
                && ([['(', ')'], ['[', ']'], ['{', '}']].into_iter().any(is_unclosed)
                    || (words().count() > 1
                        && ((words().all(is_number) && !cell.text.contains(','))
                            || words().any(|word| {
                                word.ends_with(':')
                                    || matches!(word, "--" | "<-" | "=>")
                                    || starts_comment(word)
                            }))))
        };
        let unclear = self
            .places
            .unwrap_or([0, 1])
            .iter()
            .filter_map(|&place| cells.get(place))
            .find(is_unclear)
            .map(|cell| &*cell.text);
        if let Some(text) = unclear.or(is_loose.then(|| { at }.take_line())) {
            let error = Error::syntax(format!("{} may be one name or more", quote(text))).with_hint(QUOTING);
            self.doubts.push(at.locate(error.with_setting(Setting::Delimiter)));
        }
        Ok(cells)
    }

    fn add(&mut self, mut cells: Vec<Word<'a>>, at: Cursor<'a>) -> Result<()> {
        let (has_arrow, skip_weights) = (self.line.has_arrow(), self.options.skip_weights);
        if has_arrow {
            let mut tokens = self
                .line
                .0
                .iter()
                .map(|(token, _)| token)
                .filter(|token| !matches!(token, Token::Delimiter(_)));
            let arrows = tokens.clone().filter(|token| matches!(token, Token::Arrow)).count();
            let has_weight = skip_weights && arrows == 1 && cells.len() == 3;
            let alternates = (0..=2 * arrows).all(|place| {
                tokens.next().is_some_and(|token| matches!(token, Token::Arrow) == (place % 2 == 1))
            });
            if !alternates || (cells.len() != arrows + 1 && !has_weight) {
                return Err(Error::syntax("an arrow needs exactly one name on each side").with_hint(QUOTING));
            }
            cells.truncate(arrows + 1);
        } else if let Some(places) = self.places {
            if cells.len() > 1 && places.iter().all(|&place| place >= cells.len()) {
                return Err(Error::syntax(format!("there are only {} columns", cells.len())));
            }
            cells = places.iter().filter_map(|&place| cells.get(place).cloned()).collect();
        } else if skip_weights && cells.len() > 2 && cells[0].text.is_empty() {
            return Err(Error::syntax(
                "the first column is empty, so it is unclear which ones hold the arcs",
            )
            .with_setting(Setting::Columns));
        } else if skip_weights {
            cells.truncate(2);
        }
        cells.retain(|cell| !cell.text.is_empty());
        match &cells[..] {
            [vertex] => self.graph.add_vertex(&vertex.text)?,
            [_, _, _, ..] if !has_arrow => {
                let error = Error::syntax(format!("there are {} names, but an arc has two", cells.len()));
                return Err(error
                    .with_hint(QUOTING)
                    .with_setting(Setting::SkipWeights)
                    .with_setting(Setting::Columns));
            }
            chain => {
                chain.windows(2).try_for_each(|pair| self.graph.add_arc(&pair[0].text, &pair[1].text))?
            }
        }
        let is_alone = cells.len() == 1 && !self.is_named;
        let is_unusual = |cell: &Word| {
            !cell.is_quoted
                && (is_alone || cell.text.starts_with(['#', '`']) || doubts::is_doubtful_name(&cell.text))
        };
        self.unusual.extend(cells.into_iter().filter(is_unusual).map(|cell| (cell, at, is_alone)));
        Ok(())
    }
}
