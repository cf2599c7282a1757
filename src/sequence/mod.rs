//! Integer sequences: a catalogue entry or a program, and the ways in which its terms are computed.

mod continued;
mod job;
mod listed;
mod members;
pub(crate) mod notation;
mod one_by_one;
mod output;
mod parts;
mod printed;
mod renumbered;
mod run;
mod source;
mod terms;
mod words;

use std::str::FromStr;

pub(crate) use one_by_one::Origin;
pub use parts::Expansion;
pub(crate) use run::{Run, Source, pace};
pub(crate) use terms::Runs;
pub use terms::Terms;

use crate::catalogue::{self, Entry};
use crate::expr::{Formula, Notation, Route};
use crate::{Error, Int, Result, Setting, context, text};

/// An entry of the [`catalogue`](crate::oeis::catalogue), or a program.
///
/// A program gives its last expression, as a formula in `n`, or else its function `a`, or else the k ≥ 1 for which its
/// function `is` or `isok` holds. A function `T(n, k)` needs an [order](Self::read).
///
/// ```
/// # use zeckon::sequence::Sequence;
/// let named: Sequence = "A005206".parse()?;
/// let program: Sequence = "a(n) = if(n < 1, 0, n - a(a(n-1)))".parse()?;
/// assert_eq!(named.term(&1000.into())?, program.term(&1000.into())?);
///
/// let set: Sequence = "is(k) = frac(k*sqrt(3)) < 1/4".parse()?;
/// assert_eq!(set.terms(1.into()).take(3).collect::<Result<Vec<_>, _>>()?, [3, 7, 11]);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sequence {
    definition: Definition,
    /// A term that is sure to be longer than this is refused before it is computed.
    max_term_digits: Option<u64>,
    route: Route,
    order: Option<ReadingOrder>,
    offset: i64,
    least: Option<Int>,
    expansion: Option<Expansion>,
    /// Whether a set's text leaves open if 0 is to be tried.
    is_zero_open: bool,
    origin: Option<Origin>,
}

#[derive(Clone, Debug)]
enum Definition {
    Entry(&'static Entry),
    Program(Formula),
    Renumbered(std::sync::Arc<renumbered::Renumbering>),
}

/// The order in which the values of a function `T(n, k)` make a sequence. Both arguments start at the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadingOrder {
    /// A triangle: in each row, k rises up to n.
    Rows,
    /// A square array: along each antidiagonal, n rises and k falls.
    Antidiagonals,
}

impl Sequence {
    fn new(definition: Definition, offset: i64) -> Self {
        Self {
            definition,
            max_term_digits: None,
            route: Route::Fastest,
            order: None,
            offset,
            least: None,
            expansion: None,
            is_zero_open: false,
            origin: None,
        }
    }

    /// Reads an A-number, in either case and with or without its leading zeros, or else a program in a `notation`.
    /// With none, the program is read in the one that it shows. A name or a formula of an OEIS entry may keep its prose.
    ///
    /// # Errors
    /// If the catalogue lacks the A-number, or the text is no program or has two readings.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self> {
        match catalogue::named(text::trim(text)) {
            Some(Ok(entry)) => Ok(entry.into()),
            Some(Err(error)) => {
                Self::from_copy(text::trim(text)).unwrap_or(Err(error.with_setting(Setting::Oeis)))
            }
            None if notation == Some(Notation::Gp) => Formula::parse(text, notation).map(Self::from),
            None => notation::sequence(text, notation),
        }
    }

    /// An entry of the context's copy of the OEIS, if it has a copy.
    fn from_copy(number: &str) -> Option<Result<Self>> {
        let id = format!("A{:0>6}", number[1..].trim_start_matches('0'));
        Some(context::ask_libraries(|library| library.offset(&id))?.and_then(|offset| {
            let term = offset.map_or_else(|| format!("oeisterm(\"{id}\", n)"), |_| format!("{id}(n)"));
            Ok(Self::from(Formula::generated(&term, None)?).with_offset(offset.unwrap_or(1)))
        }))
    }

    /// The sequence that has the first `given` of the `listed` terms from the index `offset`, and then this one's term at
    /// n + `shift`. It fails where that differs from a listed term.
    pub(crate) fn renumbered(
        self,
        offset: i64,
        listed: std::sync::Arc<[Int]>,
        given: usize,
        shift: i64,
    ) -> Self {
        Self::new(
            Definition::Renumbered(
                renumbered::Renumbering { offset, listed, given, rest: self, shift }.into(),
            ),
            offset,
        )
    }

    /// Gives a program that keeps values in global variables the terms that it has in a table from `origin`, whichever
    /// are asked for. An origin that it has already stays.
    pub(crate) fn called_from(self, origin: Origin) -> Self {
        Self { origin: self.origin.or(Some(origin)), ..self }
    }

    /// Whether the terms may depend on the first index that is asked for.
    pub(crate) fn depends_on_start(&self) -> Result<bool> {
        match &self.definition {
            Definition::Program(formula) if self.origin.is_none() => formula.needs_order(),
            _ => Ok(false),
        }
    }

    /// Refuses a term of over `digits` digits with [`Setting::MaxTermDigits`], before computing it where its size shows.
    pub(crate) fn max_term_digits(self, digits: u64) -> Self {
        Self { max_term_digits: Some(digits), ..self }
    }

    /// Reads a program's function `T(n, k)` in this order.
    #[must_use]
    pub fn read(self, order: ReadingOrder) -> Self {
        Self { order: Some(order), ..self }
    }

    /// Starts the search for the members of a set at `least`, and not at 1.
    #[must_use]
    pub fn least(self, least: Int) -> Self {
        Self { least: Some(least), ..self }
    }

    /// Takes a program whose value is a real constant, and gives this expansion of it.
    #[must_use]
    pub fn expand(self, expansion: Expansion) -> Self {
        Self { expansion: Some(expansion), ..self }
    }

    /// Settles the [offset](Self::offset) for a table from the index `first`, where an `offset` may be asked for.
    ///
    /// An array starts at `first`, and so does any other program if that comes before its usual start. A program that prints
    /// indices, a series and an expansion have their own offsets, which only a run shows.
    ///
    /// # Errors
    /// If the sequence has another offset of its own, or its program fails before its first term.
    pub fn starting(self, first: Option<&Int>, offset: Option<i64>) -> Result<Self> {
        let first = first.filter(|&first| offset.is_none() && (self.order.is_some() || *first < self.offset));
        let too_far =
            || Error::domain("an array cannot start at so large an n").with_setting(Setting::Offset);
        let first = first
            .and_then(|first| first.to_i64().map(Ok).or_else(|| self.order.map(|_| Err(too_far()))))
            .transpose()?;
        let asked = offset.or(first).into_iter().fold(self, Self::with_offset);
        let own = if asked.may_set_offset() { asked.source().first_index()? } else { None };
        let settled = own.into_iter().fold(asked, Self::with_offset);
        match offset.filter(|&offset| offset != settled.offset) {
            Some(_) => Err(Error::domain(format!("this sequence has its own offset, {}", settled.offset))),
            None => Ok(offset.into_iter().map(Origin::at).fold(settled, Self::called_from)),
        }
    }

    fn may_set_offset(&self) -> bool {
        matches!(&self.definition, Definition::Program(Formula { subjects, .. })
            if self.order.is_none() && (subjects.is_printed || subjects.last.is_some() || (subjects.prints && subjects.list.is_some())))
    }

    /// Gives a program's first term this index, and not 1. A catalogue entry keeps its own.
    #[must_use]
    pub fn with_offset(self, offset: i64) -> Self {
        Self {
            offset: if matches!(self.definition, Definition::Program(_)) { offset } else { self.offset },
            ..self
        }
    }

    /// Evaluates a program as it is written, with no shortcut in machine words. That is far slower.
    #[must_use]
    pub fn without_fast_paths(self) -> Self {
        Self { route: Route::Plain, ..self }
    }

    /// Whether the first term comes from a shortcut, so that [`Self::without_fast_paths`] is an independent route to it.
    pub fn has_fast_path(&self) -> bool {
        let mut source = self.source();
        self.fill(&mut *source, &self.offset.into(), 1, &mut Run::default()).is_ok()
            && source.has_second_route()
    }

    /// The sequence's entry, unless it is a program.
    pub fn entry(&self) -> Option<&'static Entry> {
        match self.definition {
            Definition::Entry(entry) => Some(entry),
            Definition::Program(_) | Definition::Renumbered(_) => None,
        }
    }

    /// Where a table starts unless it is told otherwise: an entry's offset, the start of a loop that prints the terms,
    /// or 1.
    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// The term at index `n`. For many terms, [`Self::terms`] is far quicker.
    ///
    /// # Errors
    /// If the sequence has no such index, or the term is undefined or past a limit.
    pub fn term(&self, n: &Int) -> Result<Int> {
        self.terms(n.clone())
            .next()
            .unwrap_or_else(|| Err(Error::domain(format!("the sequence ends before n = {}", n.brief()))))
    }

    /// The terms from the index `first` on, up to the end of the sequence or to its first error.
    pub fn terms(&self, first: Int) -> Terms {
        Terms::new(self.clone(), first)
    }

    /// Its program, which an entry may lack.
    pub(crate) fn formula(&self) -> Result<Option<Formula>> {
        match &self.definition {
            Definition::Entry(entry) => entry.formula().map(str::parse).transpose(),
            Definition::Program(formula) => Ok(Some(formula.clone())),
            Definition::Renumbered(_) => Ok(None),
        }
    }

    /// Whether `n` is before the first index. A formula may be asked for any index.
    pub(crate) fn starts_after(&self, n: &Int) -> bool {
        *n < self.offset
            && match &self.definition {
                Definition::Entry(_) | Definition::Renumbered(_) => true,
                Definition::Program(formula) => {
                    self.order.is_some() || (formula.subjects.terms.is_none() && !self.may_set_offset())
                }
            }
    }

    pub(crate) fn require_range(&self, first: &Int, count: u64) -> Result<()> {
        match self.entry() {
            Some(entry) => entry.require_range(first, count),
            None if self.starts_after(first) => Err(starts_at(self.offset, first)),
            None => Ok(()),
        }
    }

    /// Replaces `run` as [`Source::fill`] does, and holds its terms to the limits.
    pub(crate) fn fill(
        &self,
        source: &mut dyn Source,
        first: &Int,
        count: usize,
        run: &mut Run,
    ) -> Result<()> {
        run.truncate(0);
        // Long arithmetic that is stopped may leave words that are not terms yet, so the source has a run of its own.
        let mut filled = std::mem::take(run);
        let mut outcome = source.fill(first, count, &mut filled);
        *run = filled;
        if let Some(end) = run.first_longer_than(context::max_digits().get()) {
            outcome = context::max_digits().check(&run.term(end));
            run.truncate(end);
        }
        if let Some((end, digits)) =
            self.max_term_digits.and_then(|digits| Some((run.first_longer_than(digits)?, digits)))
        {
            outcome = Err(Error::long_term(digits));
            run.truncate(end);
        }
        outcome.map_err(|error| {
            let place = match first + run.len() as i64 {
                n if n.decimal_len() <= 40 => format!("at n = {n}"),
                n => format!("at an index of {} digits", n.decimal_len()),
            };
            if source.has_started() { error.within(&place, self.entry().is_none()) } else { error }
        })
    }

    /// What computes the terms. It does no work until it is asked for some.
    pub(crate) fn source(&self) -> Box<dyn Source> {
        Box::new(source::Deferred::new(self.clone()))
    }
}

/// How many terms come before the index `first`. No table reaches 2^64 of them.
fn rank(first: &Int, offset: i64) -> Result<u64> {
    if *first < offset {
        Err(starts_at(offset, first))
    } else {
        Ok((first - offset).to_u64().unwrap_or(u64::MAX))
    }
}

fn starts_at(offset: i64, first: &Int) -> Error {
    Error::domain(format!("this sequence starts at n = {offset}, not {}", first.brief()))
        .with_setting(Setting::Offset)
}

impl From<&'static Entry> for Sequence {
    fn from(entry: &'static Entry) -> Self {
        Self::new(Definition::Entry(entry), entry.offset())
    }
}

impl From<Formula> for Sequence {
    fn from(formula: Formula) -> Self {
        let offset = formula.subjects.terms.and(formula.subjects.start).unwrap_or(1);
        Self::new(Definition::Program(formula), offset)
    }
}

impl FromStr for Sequence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}
