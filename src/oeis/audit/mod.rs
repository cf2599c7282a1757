//! Checks each name, formula and PARI/GP program of an entry: against the terms, and then against each other.

mod candidate;
mod compare;
mod fit;
mod lines;
mod outcome;
mod proof;

use std::sync::Arc;
use std::time::Duration;

use super::Record;
use crate::sequence::Sequence;
use crate::sequence::notation::Claim;
use crate::{Error, Int, Result};
use candidate::Candidate;
use outcome::EntryTerms;

/// What each line of an entry turns out to be.
///
/// ```
/// # use zeckon::oeis::{Audit, Record, Verdict};
/// let record: Record = "%S 1,3,4,6,8,9,11,12\n%N Beatty sequence for the golden ratio.\n%F a(n) = floor(n/phi) + n.\n%O 1".parse()?;
/// let audit = Audit::new(&record, Audit::USUAL_TIME)?;
/// assert_eq!(audit.findings()[1].verdict, Verdict::Proved { to: 2 });
/// # Ok::<(), zeckon::Error>(())
/// ```
pub struct Audit {
    findings: Vec<Finding>,
    best: Option<Candidate>,
    /// The first line that gives the terms, but is a conjecture.
    conjecture: Option<u64>,
    /// The index after that of the entry's last term.
    end: i64,
}

/// The verdict on one name, formula or program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The line of the text at which it starts.
    pub line: u64,
    /// What the entry has there.
    pub text: String,
    /// How it compares with the terms and with the other lines.
    pub verdict: Verdict,
    /// The PARI/GP program that a name or a formula was read as.
    pub program: Option<String>,
}

/// How a line compares with the terms and with the other lines of its entry.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Verdict {
    /// It fits the terms, and is proved equal to the line `to` for all n.
    Proved { to: u64 },
    /// It fits the terms, and the other lines, up to the index `checked`.
    Agrees { checked: i64 },
    /// It holds only from this `n`, which is later than it says.
    Later { n: i64 },
    /// It gives a(n + `shift`).
    Shifted { shift: i64 },
    /// It departs from the terms, or beyond them from the name or most other lines. What it gives may be no integer.
    Differs { n: Int, expected: Int, found: String },
    /// It is prose, or needs what zeckon lacks.
    Unread { reason: String },
}

impl Verdict {
    /// Its name in lower case.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved { .. } => "proved",
            Self::Agrees { .. } => "agrees",
            Self::Unread { .. } => "unread",
            Self::Later { .. } => "later",
            Self::Shifted { .. } => "shifted",
            Self::Differs { .. } => "differs",
        }
    }

    /// Whether the line is not right as it stands.
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Later { .. } | Self::Shifted { .. } | Self::Differs { .. })
    }

    fn fits(&self) -> bool {
        matches!(self, Self::Proved { .. } | Self::Agrees { .. })
    }

    fn severity(&self) -> usize {
        match self {
            Self::Proved { .. } => 0,
            Self::Agrees { .. } => 1,
            Self::Unread { .. } => 2,
            Self::Later { .. } => 3,
            Self::Shifted { .. } => 4,
            Self::Differs { .. } => 5,
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Proved { to } => write!(f, "proved equal to line {to}"),
            Self::Agrees { checked } => write!(f, "agrees up to n = {checked}"),
            Self::Later { n } => write!(f, "holds only from n = {n}"),
            Self::Shifted { shift } => write!(f, "shifted: it gives a(n{shift:+})"),
            Self::Differs { n, expected, found } => {
                write!(f, "differs at n = {n}: expected {expected}, found {found}")
            }
            Self::Unread { reason } => write!(f, "unread: {reason}"),
        }
    }
}

impl Audit {
    /// The usual time limit for a line.
    pub const USUAL_TIME: Duration = Duration::from_secs(1);

    /// Audits `record`. Each line gets this `time` for the terms, and a part of it for each proof and for later terms.
    ///
    /// # Errors
    /// If the entry has no offset, or the current context is stopped.
    pub fn new(record: &Record, time: Duration) -> Result<Self> {
        let lacking = || Error::syntax("the entry has no offset").with_hint("add a line such as %O 0");
        let known =
            EntryTerms { offset: record.offset().ok_or_else(lacking)?, terms: Arc::from(record.terms()) };
        let (mut findings, mut candidates) = (Vec::new(), Vec::new());
        for line in lines::read(record, time)? {
            let (number, text) = (line.number, line.text.clone());
            let reason =
                fit::line(line, &known, time)?.map(|own| candidates.extend(own)).err().unwrap_or_default();
            findings.push(Finding { line: number, text, verdict: Verdict::Unread { reason }, program: None });
        }
        compare::each_other(&mut candidates, &known, time)?;
        for finding in &mut findings {
            let own = candidates.iter().filter(|candidate| candidate.line == finding.line);
            if let Some(worst) = own.max_by_key(|candidate| candidate.verdict.severity()) {
                let in_part = worst.omission.as_ref().filter(|_| worst.verdict.fits()).map(|reason| {
                    Verdict::Unread { reason: format!("the rest of the line fits the terms, but {reason}") }
                });
                (finding.verdict, finding.program) = (
                    in_part.unwrap_or_else(|| worst.verdict.clone()),
                    worst.claim.as_ref().map(Claim::program),
                );
            }
        }
        let conjecture =
            candidates.iter().find(|own| own.is_conjecture && own.verdict.fits() && own.sequence.is_some());
        Ok(Self {
            findings,
            best: best_of(&candidates).cloned(),
            conjecture: conjecture.map(|own| own.line),
            end: known.end(),
        })
    }

    /// One finding for each name, formula and PARI/GP program, in order.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The entry's sequence, with its offset, and the line that gives it.
    ///
    /// That is the name, or a line that is proved equal to it, or else the line that most others bear out. It is never a
    /// conjecture.
    ///
    /// # Errors
    /// If no line fits the terms and gives more of them.
    pub fn sequence(&self) -> Result<(Sequence, &Finding)> {
        let best = self.best.as_ref().and_then(|best| {
            best.sequence.clone().zip(self.findings.iter().find(|finding| finding.line == best.line))
        });
        best.ok_or_else(|| {
            match self.conjecture {
                Some(line) => Error::domain(format!(
                    "only line {line} gives the terms of this entry, and it is a conjecture, or comes with prose that may limit it"
                ))
                .with_hint("to use it anyway, give that line alone"),
                None => Error::domain("no line of this entry gives its terms")
                    .with_hint("`zeckon oeis audit` says why for each line"),
            }
        })
    }

    /// What the best line says, if that is no program, and the index from which it does.
    pub(super) fn best_claim(&self) -> Option<(&Claim, i64)> {
        let best = self.best.as_ref().filter(|best| {
            best.verdict.fits()
                && best.last + 1 >= self.end
                && (best.shift == 0 || matches!(best.claim, Some(Claim::Constant { .. })))
        })?;
        Some((best.claim.as_ref()?, best.from))
    }

    /// The best line as a function, whose value at n plus this shift is a later term a(n).
    pub(super) fn best_function(&self) -> Option<(&crate::expr::Formula, i64)> {
        self.best.as_ref().and_then(|best| Some((best.function.as_ref()?, best.shift)))
    }
}

/// The line that [`Audit::sequence`] takes.
fn best_of(candidates: &[Candidate]) -> Option<&Candidate> {
    let is_usable = |candidate: &&Candidate| {
        candidate.sequence.is_some()
            && !candidate.is_conjecture
            && !candidate.has_rival
            && (candidate.verdict.fits()
                || matches!(candidate.verdict, Verdict::Later { .. } | Verdict::Shifted { .. }))
    };
    candidates.iter().filter(is_usable).min_by_key(|candidate| {
        let equals = || candidates.iter().filter(|other| other.class == candidate.class);
        (
            !candidate.verdict.fits(),
            !equals().any(|other| other.is_name),
            std::cmp::Reverse(equals().count()),
            candidate.cost(),
        )
    })
}

impl std::fmt::Debug for Audit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Audit").field("findings", &self.findings).finish_non_exhaustive()
    }
}
