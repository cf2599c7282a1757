//! `zeckon table`.

use std::io::Write;
use std::path::Path;

use zeckon::Int;
use zeckon::oeis::{Audit, Finding, Format, LONG_TERM_DIGITS, Record, Table};
use zeckon::sequence::{Expansion, ReadingOrder, Sequence};

use crate::commands::oeis::audit::{add_bfile, excerpt};
use crate::failure::{Failure, Result, note};
use crate::input::{Arg, Kind};
use crate::progress;
use crate::session::Session;

const USUAL_COUNT: u64 = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon table A000201 --count 10000 -o b000201.txt
  zeckon table 'floor(n*sqrt(7))' --from 10^30 --to 10^30+9
  zeckon table 'a(n) = if(n < 1, 0, n - a(a(n-1)))' --from 0
  zeckon table 'is(k) = frac(k*sqrt(3)) < 1/4' --format data
  zeckon table 'log(phi)' --expansion decimal --count 1000
  zeckon table A000045 --to 10000 --max-term-digits 1000")]
pub struct Args {
    /// An A-number from `zeckon oeis list`, a formula in n, a program that defines a(n), is(k) or T(n, k), or an OEIS entry or a line of one
    #[arg(allow_hyphen_values = true)]
    sequence: Arg,
    /// The first index [default: the sequence's offset, or 1 for a formula]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    from: Option<Arg>,
    /// The last index
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Option<Arg>,
    /// The number of terms [default: 20]
    #[arg(long, value_name = "N", allow_hyphen_values = true, conflicts_with = "to")]
    count: Option<Arg>,
    /// How to write the terms [default: bfile]
    #[arg(long, ignore_case = true)]
    format: Option<Text>,
    /// Leave out the first line of a CSV, as for the later parts of a split job
    #[arg(long)]
    no_header: bool,
    /// End the table before the first term of over N digits
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    max_term_digits: Option<Arg>,
    #[command(flatten)]
    shape: Shape,
}

/// The flags that say how a program makes a sequence.
#[derive(clap::Args)]
pub struct Shape {
    /// The order in which to read a function T(n, k)
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    read: Option<Order>,
    /// Start the search for the members of a set is(k) at K [default: 1]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    least: Option<Arg>,
    /// Tabulate a real constant: decimal, base=B, or cf for its continued fraction
    #[arg(long, value_name = "KIND", conflicts_with_all = ["read", "least"])]
    expansion: Option<Expansion>,
    /// The index of a program's first term, and the first n and k of an array [default: 1; for an array, the first index]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub offset: Option<i64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    /// A triangle, with k rising up to n in each row
    Rows,
    /// A square array, with n rising along each antidiagonal
    Antidiagonals,
}

impl Shape {
    /// `sequence` with these flags. `first` is the first index that is asked for, if one is.
    pub fn apply(
        &self,
        mut sequence: Sequence,
        first: Option<&Int>,
        text: &str,
        session: &Session,
    ) -> Result<Sequence> {
        if let Some(least) = &self.least {
            sequence = sequence.least(session.int(least).map_err(|failure| failure.at("--least"))?);
        }
        let order = self.read.map(|order| match order {
            Order::Rows => ReadingOrder::Rows,
            Order::Antidiagonals => ReadingOrder::Antidiagonals,
        });
        sequence = self
            .expansion
            .into_iter()
            .fold(order.into_iter().fold(sequence, Sequence::read), Sequence::expand);
        sequence.starting(first, self.offset).map_err(|error| Failure::in_text(error, text))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Text {
    /// n, a space and a(n) on each line
    Bfile,
    /// The terms alone, on one line with commas
    Data,
    /// The columns n and value
    Csv,
}

/// The sequence that an argument names, and its text for errors to point into. The path of an entry needs no `@`.
pub fn read_sequence(arg: &Arg, session: &Session) -> Result<(Sequence, String)> {
    let reader = &session.shared().reader;
    let input = reader.fetch_text(arg, Kind::Sequence)?;
    let (path, text) = match arg {
        Arg::Text(text)
            if !Record::is_entry(text) && text.contains(['.', '/']) && Path::new(text).is_file() =>
        {
            (Some(text), session.read_text(Path::new(text)).unwrap_or_default())
        }
        Arg::File(path) => (Some(path), input.lend().read(|text| Ok(text.to_owned()))?),
        Arg::Text(_) | Arg::Stdin => (None, input.lend().read(|text| Ok(text.to_owned()))?),
    };
    if !Record::is_entry(&text) {
        return input.expression(|text, notation| Ok((Sequence::parse(text, notation)?, text.to_owned())));
    }
    let placed = |error| path.into_iter().fold(Failure::from(error), Failure::at);
    let mut record = text.parse().map_err(placed)?;
    if let Some(Err(failure)) = path.map(|path| add_bfile(&mut record, Path::new(path), reader)) {
        session.warn_about(&failure);
    }
    let audit = Audit::new(&record, Audit::USUAL_TIME).map_err(placed)?;
    let (sequence, Finding { line, text, verdict, .. }) = audit.sequence().map_err(placed)?;
    progress::aside(|| {
        note(format_args!("note: the terms come from line {line} ({verdict}): {}", excerpt(text)))
    });
    Ok((sequence, String::new()))
}

/// Why a stream stopped.
enum Stop {
    Term(zeckon::Error),
    Output(std::io::Error),
}

impl From<zeckon::Error> for Stop {
    fn from(error: zeckon::Error) -> Self {
        Self::Term(error)
    }
}

pub fn run(args: Args, session: &mut Session) -> Result {
    let (sequence, text) = read_sequence(&args.sequence, session)?;
    let from = args
        .from
        .as_ref()
        .map(|from| session.int(from).map_err(|failure| failure.at("--from")))
        .transpose()?;
    let sequence = args.shape.apply(sequence, from.as_ref(), &text, session)?;
    let first = from.unwrap_or_else(|| sequence.offset().into());
    let count = args.count(&first, session)?;
    let format = args.format(session)?;
    let mut table = Table::new(&sequence, first, count).format(format);
    if let Some(digits) = &args.max_term_digits {
        table = table.max_term_digits(session.count("--max-term-digits", digits)?);
    }
    if session.verifying() {
        let verification = table.verification().map_err(|error| Failure::in_text(error, &text))?;
        if !verification.is_independent {
            session
                .warn("these terms have no second route, so --verify checks only that their text reads back");
        }
        session.verify(|| Ok(verification.agrees))?;
    }

    let mut header: &[u8] = if format == Format::Csv && !args.no_header { b"n,value\n" } else { b"" };
    let written = table.stream(|piece| {
        if let Some(n) = piece.first_long().filter(|_| matches!(format, Format::BFile | Format::Data)) {
            session.warn(format_args!(
                "{}; --max-term-digits {LONG_TERM_DIGITS} ends the table before it",
                too_long(n)
            ));
        }
        if let Some(cause) =
            piece.ending().filter(|_| args.count.is_some() || args.to.is_some() || piece.terms_done() == 0)
        {
            session.warn(format_args!("the table has only {} of {count} terms: {cause}", piece.terms_done()));
        }
        progress::set(piece.terms_done(), count);
        let parts = [std::mem::take(&mut header), piece.text()];
        let write = session
            .print(|out| parts.iter().try_for_each(|part| out.write_all(part)).and_then(|()| out.flush()));
        write.map_err(Stop::Output)
    });
    match written {
        Ok(0) if count > 0 && args.max_term_digits.is_some() => {
            session.warn("the first term is longer than --max-term-digits, so the table is empty")
        }
        Ok(_) => {}
        Err(Stop::Term(error)) => return Err(Failure::in_text(error, &text)),
        Err(Stop::Output(error)) => return Err(error.into()),
    }
    Ok(session.print(|out| out.write_all(header))?)
}

pub fn too_long(n: &Int) -> String {
    let term = if n.decimal_len() <= 40 { format!("a({n})") } else { "a term".to_owned() };
    format!("{term} has over {LONG_TERM_DIGITS} digits, which is more than the OEIS asks for")
}

impl Args {
    /// The number of terms. No table gets as far as 2^64 terms, so the number stops there.
    fn count(&self, first: &Int, session: &Session) -> Result<u64> {
        match (&self.to, &self.count) {
            (Some(to), _) => {
                let span = session.int(to).map_err(|failure| failure.at("--to"))? - first;
                if span.is_negative() {
                    let start = if self.from.is_some() { "--from".into() } else { first.to_string() };
                    return Err(Failure::usage(format_args!(
                        "--to is below {start}, where the table starts"
                    )));
                }
                Ok(u64::try_from(&(span + 1)).unwrap_or(u64::MAX))
            }
            (None, Some(count)) => session.count("--count", count),
            (None, None) => Ok(USUAL_COUNT),
        }
    }

    fn format(&self, session: &Session) -> Result<Format> {
        match (self.format, session.json()) {
            (Some(_), true) => {
                Err(Failure::usage("--json is a format of its own, so it cannot go with --format"))
            }
            (None, true) => Ok(Format::Json),
            (None | Some(Text::Bfile), false) => Ok(Format::BFile),
            (Some(Text::Data), false) => Ok(Format::Data),
            (Some(Text::Csv), false) => Ok(Format::Csv),
        }
    }
}
