//! Graph files. Each format has a module with a `read` function, and [`ReadOptions::read`] chooses among them.

mod apx;
mod cursor;
mod dot;
mod edge_list;
mod graphml;
mod listing;
mod marks;
mod matrix_market;
mod numbered;
mod tgf;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use edge_list::{Columns, Delimiter, parse_names, quote_name};
pub use listing::Listing;

use super::Digraph;
use crate::error::quote;
use crate::text::{split_lines, trim};
use crate::{Error, Result, Setting};

/// A format of graph files. `FromStr` and `Display` use its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// An arc or a vertex on each line, as words or as CSV.
    Edges,
    /// Graphviz DOT.
    Dot,
    /// The Trivial Graph Format.
    Tgf,
    /// The formats of the DIMACS and PACE challenges, with a line such as `p edge 5 7`.
    Dimacs,
    /// An adjacency matrix in the Matrix Market exchange format.
    MatrixMarket,
    /// An argumentation framework with the line `p af N`.
    Iccma,
    /// An argumentation framework as the facts `arg(a).` and `att(a,b).`.
    Apx,
    /// GraphML.
    GraphMl,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Edges,
        Self::Dot,
        Self::Tgf,
        Self::Dimacs,
        Self::MatrixMarket,
        Self::Iccma,
        Self::Apx,
        Self::GraphMl,
    ];

    /// The format's name, its title in a message, and the file extensions that stand for it.
    fn description(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Edges => ("edges", "an edge list", &[]),
            Self::Dot => ("dot", "Graphviz DOT", &[]),
            Self::Tgf => ("tgf", "TGF", &["tgf"]),
            Self::Dimacs => ("dimacs", "DIMACS", &["col", "clq", "gr"]),
            Self::MatrixMarket => ("mtx", "Matrix Market", &["mtx"]),
            Self::Iccma => ("iccma", "ICCMA", &["af", "i23"]),
            Self::Apx => ("apx", "APX", &["apx"]),
            Self::GraphMl => ("graphml", "GraphML", &["graphml", "xml"]),
        }
    }

    /// A short name in lower case, such as `mtx`.
    pub fn name(self) -> &'static str {
        self.description().0
    }

    fn title(self) -> &'static str {
        self.description().1
    }

    /// The format that a file's extension stands for. Edge lists and DOT are told apart by their content.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        Self::ALL.iter().copied().find(|format| format.description().2.contains(&extension.as_str()))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
            Error::syntax(format!("{} is not a format of graphs", quote(name)))
                .with_hint(format!("the formats are {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How to read a graph file.
///
/// ```
/// # use zeckon::digraph::{Format, ReadOptions};
/// let mut options = ReadOptions::default();
/// options.format = Some(Format::Iccma);
/// let (graph, warnings) = options.read("p af 3\n1 2\n")?;
/// assert_eq!((graph.vertex_count(), graph.arc_count(), warnings.len()), (3, 1, 0));
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// With `None`, a text that opens as DOT does is DOT, one with the marks of another format is refused, and any
    /// other is an edge list. A doubt about what the text means is then an error, and with a format only a warning.
    pub format: Option<Format>,
    /// Whether an edge list starts with a line of titles or counts.
    pub header: bool,
    /// Whether to drop the columns of an edge list after the second.
    pub skip_weights: bool,
    /// What separates the cells of an edge list. By default it is what splits the most lines.
    pub delimiter: Option<Delimiter>,
    /// The two columns of an edge list that hold its arcs.
    pub columns: Option<Columns>,
    /// Whether to turn every arc round.
    pub reverse: bool,
    /// Whether to add the reverse of every arc.
    pub undirected: bool,
}

impl ReadOptions {
    /// The graph in `text`, and warnings about what is legal but was probably not meant. Takes linear time.
    ///
    /// # Errors
    /// If the text breaks the rules of its format, or the graph is past a limit. The error has the line.
    pub fn read(&self, text: &str) -> Result<(Digraph, Vec<Error>)> {
        let mut warnings = Vec::new();
        let mut graph = match self.format {
            Some(format) => {
                self.read_as(format, text, &mut warnings).map_err(|e| marks::explain(e, format, text))
            }
            None => self.read_unnamed(text),
        }?;
        if graph.vertex_count() == 0 {
            warnings.push(Error::syntax("the graph has no vertices"));
        }
        if self.undirected {
            graph.make_undirected()?;
        } else if self.reverse {
            graph.reverse();
        }
        Ok((graph, warnings))
    }

    fn read_as(&self, format: Format, text: &str, warnings: &mut Vec<Error>) -> Result<Digraph> {
        match format {
            Format::Edges => edge_list::read(text, self, warnings),
            Format::Dot => dot::read(text, self.undirected, warnings),
            Format::Tgf => tgf::read(text, warnings),
            Format::Dimacs => numbered::read_dimacs(text, warnings),
            Format::MatrixMarket => matrix_market::read(text, warnings),
            Format::Iccma => numbered::read_iccma(text),
            Format::Apx => apx::read(text),
            Format::GraphMl => graphml::read(text, self.undirected),
        }
    }

    fn read_unnamed(&self, text: &str) -> Result<Digraph> {
        // The line break stays, so that errors have the right line.
        let after_header = text.trim_start_matches(|c| self.header && !cursor::is_line_break(c));
        let (dot, mut doubts) = ([text, after_header].into_iter().find(|text| dot::opens(text)), Vec::new());
        if dot.is_none() {
            marks::refuse_other_formats(text, &mut doubts)?;
        }
        let format = if dot.is_some() { Format::Dot } else { Format::Edges };
        let graph = self.read_as(format, dot.unwrap_or(text), &mut doubts)?;
        doubts
            .into_iter()
            .next()
            .map_or(Ok(graph), |doubt| Err(doubt.with_setting(Setting::AsWritten(format.name()))))
    }
}

/// The lines that are not blank, trimmed, each with its number.
fn filled_lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    split_lines(text).map(|(number, line)| (number, trim(line))).filter(|(_, line)| !line.is_empty())
}

fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(edge_list::is_space).filter(|field| !field.is_empty())
}

fn expected(what: &str, found: &str) -> Error {
    let found = if found.is_empty() { "nothing".to_owned() } else { quote(found) };
    Error::syntax(format!("expected {what}, but found {found}"))
}
