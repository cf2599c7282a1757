//! The flags that every command takes.

use std::path::PathBuf;

use crate::input::Arg;

#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere", next_display_order = 100)]
pub struct Options {
    /// Print one JSON object a line, with every integer as a decimal string
    #[arg(long, global = true)]
    pub json: bool,
    /// Write the answer to FILE, whole or not at all
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Check the answer by an independent route before printing it
    #[arg(long, global = true)]
    pub verify: bool,
    /// Report parse, compute and print times on stderr
    #[arg(long, global = true)]
    pub time: bool,
    /// Use N threads [default: the cores available]
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true)]
    pub threads: Option<Arg>,
    /// Stop after this long, with exit code 3
    #[arg(long, global = true, value_name = "SECONDS", allow_hyphen_values = true)]
    pub timeout: Option<Arg>,
    /// Refuse an input, a value in an expression or an answer of over N digits [default: 10^9]
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true)]
    pub max_digits: Option<Arg>,
    /// Refuse a program or a proof whose data would pass SIZE, such as 500M [default: 2G]
    #[arg(long, global = true, value_name = "SIZE", allow_hyphen_values = true)]
    pub max_memory: Option<String>,
    /// Answer a bad line of a batch with its error, and go on
    #[arg(long, global = true)]
    pub keep_going: bool,
    /// Skip the first line of a batch or an @FILE
    #[arg(long, global = true)]
    pub header: bool,
    /// Read an @FILE as one number that is wrapped over several lines
    #[arg(long, global = true)]
    pub join_lines: bool,
    /// Read files and stdin in this encoding, such as latin1 [default: as a byte order mark says, or else UTF-8]
    #[arg(long, global = true, value_name = "NAME")]
    pub encoding: Option<String>,
    /// Read each program in this notation, gp or oeis [default: the one that it shows]
    #[arg(long, global = true, value_name = "NAME", ignore_case = true, hide_possible_values = true)]
    pub notation: Option<Notation>,
    /// Make an automaton in Walnut's format the function NAME
    #[arg(long, global = true, value_name = "NAME=FILE")]
    pub load: Vec<String>,
    /// Make each A-number of a local copy of the OEIS a function: a folder of .seq files, or the file stripped
    #[arg(long, global = true, value_name = "PATH", env = "ZECKON_OEIS", hide_env_values = true)]
    pub oeis: Option<std::ffi::OsString>,
    /// Never shorten a long number on a terminal
    #[arg(long, global = true)]
    pub full: bool,
    /// Show no progress
    #[arg(long, global = true)]
    pub quiet: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Notation {
    Gp,
    Oeis,
}

impl From<Notation> for zeckon::expr::Notation {
    fn from(notation: Notation) -> Self {
        match notation {
            Notation::Gp => Self::Gp,
            Notation::Oeis => Self::Oeis,
        }
    }
}
