//! The file and the flags of every command that reads a graph.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use zeckon::digraph::{Columns, Delimiter, Digraph, Format, ReadOptions};

use crate::failure::{Failure, Result};
use crate::input::name_of;
use crate::session::Session;

#[derive(clap::Args)]
pub struct GraphFile {
    /// A graph file, or - for stdin
    #[arg(value_name = "FILE")]
    pub path: PathBuf,
    /// The file's format [default: by its extension, or else an edge list or DOT]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = format_parser())]
    input_format: Option<Format>,
    /// Turn every arc round
    #[arg(long)]
    reverse: bool,
    /// Read each arc as going both ways
    #[arg(long)]
    undirected: bool,
    /// Ignore the columns of an edge list after the second
    #[arg(long)]
    skip_weights: bool,
    /// What separates the cells of an edge list: space, tab, or one mark [default: what splits the most lines]
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    delimiter: Option<Delimiter>,
    /// The columns of an edge list that hold the tails and the heads, as numbers from 1 or as titles
    #[arg(long, value_name = "FROM,TO")]
    columns: Option<Columns>,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| name.parse::<Format>())
}

impl GraphFile {
    pub fn read(&self, session: &Session) -> Result<Digraph> {
        let path = crate::input::named_file(&self.path);
        let mut options = ReadOptions::default();
        options.format = self.input_format.or_else(|| Format::of_path(path));
        options.header = session.skips_header();
        options.skip_weights = self.skip_weights;
        (options.delimiter, options.columns) = (self.delimiter, self.columns.clone());
        options.reverse = self.reverse;
        options.undirected = self.undirected;

        let text = session.read_text(path)?;
        let in_file = |error| Failure::from(error).at(name_of(path));
        let (graph, warnings) = session.parsing(|| options.read(&text)).map_err(in_file)?;
        warnings.into_iter().for_each(|warning| session.warn_about(&in_file(warning)));
        Ok(graph)
    }
}
