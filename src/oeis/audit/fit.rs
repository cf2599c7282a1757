//! Compares one line with the terms of its entry.

use std::time::Duration;

use super::Verdict;
use super::candidate::Candidate;
use super::lines::{Content, Layout, Line};
use super::outcome::{CONVINCING, EntryTerms, Outcome, Outcomes};
use crate::expr::{Formula, Notation};
use crate::sequence::notation::{Certainty, Claim, Reading, TermRule};
use crate::sequence::{Expansion, Origin, Sequence};
use crate::{Int, Result, context};

/// The inner error is the reason why a line is unread.
type Fit<T> = Result<Result<T, String>>;

/// What `line` says, or why it is unread.
pub(super) fn line(line: Line, known: &EntryTerms, time: Duration) -> Fit<Vec<Candidate>> {
    let blank = Candidate {
        line: line.number,
        is_name: line.is_name,
        is_conjecture: line.is_conjecture,
        is_doubtful: false,
        has_rival: false,
        omission: None,
        claim: None,
        program: line.text,
        verdict: Verdict::Unread { reason: String::new() },
        matches: 0,
        last: known.offset - 1,
        from: known.offset,
        shift: 0,
        function: None,
        sequence: None,
        class: 0,
    };
    let fitter = Fitter { known, time };
    match line.content {
        Content::Formula(Err(error), _) => Ok(Err(error.message().into())),
        Content::Formula(Ok(readings), doubt) => {
            Fitter { time: time / readings.len() as u32, ..fitter }.formula(&readings, doubt, &blank)
        }
        Content::Program(shape) => Ok(fitter.program(&shape, &blank)?.map(|only| vec![only])),
    }
}

/// Why a `candidate` that was read with this `certainty` gets no verdict, if it gets none.
fn objection(candidate: &Candidate, certainty: Certainty, known: &EntryTerms) -> Option<&'static str> {
    let is_convincing = candidate.matches >= CONVINCING.min(known.terms.len());
    match (&candidate.verdict, certainty) {
        (_, Certainty::Sure) => None,
        (Verdict::Differs { .. }, Certainty::Usual) => (!is_convincing)
            .then_some("in its usual sense the line does not fit the terms, so it may mean something else"),
        (_, Certainty::Usual) => None,
        (verdict, Certainty::Unsure) => (!verdict.fits() || !is_convincing)
            .then_some("the meaning of the line is open, and the terms do not bear out a likely one"),
    }
}

#[derive(Clone, Copy)]
struct Fitter<'a> {
    known: &'a EntryTerms,
    time: Duration,
}

impl Fitter<'_> {
    /// Takes the first reading that fits. A line with several is never wrong, unless the first is the rule.
    fn formula(self, readings: &[Reading], doubt: Option<&str>, blank: &Candidate) -> Fit<Vec<Candidate>> {
        let fits = |own: &Result<Vec<Candidate>, String>| {
            own.as_ref().is_ok_and(|all| all.iter().all(|one| one.verdict.fits()))
        };
        let mut all = Vec::new();
        for Reading { claims, certainty, omission } in readings {
            if doubt.is_none() && all.iter().any(fits) {
                break;
            }
            let blank = Candidate {
                is_doubtful: doubt.is_some() || *certainty == Certainty::Unsure,
                ..blank.clone()
            };
            let each = claims.iter().map(|claim| {
                Ok(self.claim(claim, &blank)?.and_then(|one| {
                    objection(&one, *certainty, self.known).map_or(Ok(one), |reason| Err(reason.into()))
                }))
            });
            let each = each.collect::<Result<Vec<_>>>()?;
            all.push(match each.iter().any(Result::is_ok) {
                true => {
                    let unchecked = each
                        .iter()
                        .find_map(|own| own.as_ref().err().cloned())
                        .filter(|_| matches!(claims[0], Claim::Terms(_)));
                    let omission = omission.as_ref().map(|error| error.message().into()).or(unchecked);
                    Ok(each
                        .into_iter()
                        .flatten()
                        .map(|one| Candidate { omission: omission.clone(), ..one })
                        .collect())
                }
                false => each.into_iter().collect(),
            });
        }
        let has_rival = all.iter().filter(|own| fits(own)).count() > 1;
        Ok(match (all.iter().position(fits), doubt) {
            (Some(first), _) => all
                .swap_remove(first)
                .map(|own| own.into_iter().map(|one| Candidate { has_rival, ..one }).collect()),
            (None, Some(doubt)) if all.iter().any(Result::is_ok) => {
                Err(format!("no reading fits the terms, and there are several: {doubt}"))
            }
            (None, _) => all.swap_remove(0),
        })
    }

    fn claim(self, claim: &Claim, blank: &Candidate) -> Fit<Candidate> {
        let blank = Candidate { claim: Some(claim.clone()), program: claim.program(), ..blank.clone() };
        if let Claim::Terms(rule) = claim {
            return self.rule_with_any_binomial(rule, &blank);
        }
        match (claim, claim.sequence()) {
            (_, Err(error)) => Ok(Err(error.message().into())),
            (Claim::Set { least: None, .. }, Ok(set)) => self.list(set.least(self.least()), &blank),
            (_, Ok(sequence)) => self.list(sequence, &blank),
        }
    }

    /// A rule that does not fit is tried with the other conventions for binomial coefficients.
    fn rule_with_any_binomial(self, rule: &TermRule, blank: &Candidate) -> Fit<Candidate> {
        let own = self.rule(rule, blank)?;
        if own.as_ref().is_ok_and(|own| !own.verdict.fits()) {
            for other in rule.with_other_binomials() {
                if let Some(fitting) = self.rule(&other, blank)?.ok().filter(|one| one.verdict.fits()) {
                    return Ok(Ok(fitting));
                }
            }
        }
        Ok(own)
    }

    /// Where the search for the members of a set starts, if its line does not say.
    fn least(self) -> Int {
        self.known.terms[0].clone().min(1.into())
    }

    fn values(self, function: &Formula) -> Result<Outcomes> {
        Outcomes::within(self.time, |own| own.fill(self.known, |n| Some(function.value_at(&n.into()))))
    }

    /// A recursion is checked on the entry's terms, so that it needs no first values and may cover only some n.
    fn rule(self, rule: &TermRule, blank: &Candidate) -> Fit<Candidate> {
        let known = self.known;
        let blank = Candidate { claim: Some(Claim::Terms(rule.clone())), ..blank.clone() };
        let compiled = |rule: &TermRule| Formula::generated(&rule.program(), Some("a"));
        if !rule.is_recursive {
            return compiled(rule).map_or_else(
                |error| Ok(Err(error.message().into())),
                |function| self.function(function, &blank),
            );
        }
        let outcomes = Outcomes::within(self.time, |own| {
            known.with_rule(rule, |line| own.fill(known, |n| Some(line.value_at(&n.into()))))
        })?;
        let mut candidate = match outcomes.judge(known, &blank) {
            Ok(candidate) => candidate,
            unread => return Ok(unread),
        };
        let brief = Self { time: self.time / 10, ..self };
        // With its own first values, the recursion may give a shifted copy.
        let least = rule.firsts.iter().map(|first| first.0).min().filter(|_| !candidate.verdict.fits());
        if let Some(Ok(own)) = least.map(|least| compiled(&rule.starting_with(least, &[])))
            && let Some(shifted) = brief.function(own, &blank)?.ok().filter(|own| own.shift != 0)
        {
            return Ok(Ok(shifted));
        }
        let firsts = known.before(candidate.from);
        if candidate.shift == 0
            && 2 * firsts.len() <= known.terms.len()
            && let Ok(function) = compiled(&rule.starting_with(known.offset, firsts))
            && let Ok(whole) = brief.function(function, &blank)?
            && whole.verdict.fits()
            && whole.from == known.offset
            && whole.matches >= known.terms.len().min(candidate.matches).min(40)
        {
            (candidate.function, candidate.sequence) = (whole.function, whole.sequence);
        }
        Ok(Ok(candidate))
    }

    fn function(self, function: Formula, blank: &Candidate) -> Fit<Candidate> {
        let outcomes = self.values(&function)?;
        // The terms of a program that keeps values in global variables must be asked for in order.
        let needs_order = || blank.claim.is_none() && function.needs_order().unwrap_or(true);
        Ok(outcomes.judge(self.known, blank).map(|candidate| {
            let is_whole = 2 * self.known.before(candidate.from).len() <= self.known.terms.len()
                && outcomes.all.last() != Some(&Outcome::Silent);
            let sequence = is_whole.then(|| {
                self.renumbered(function.clone().into(), self.known.offset, candidate.from, candidate.shift)
            });
            Candidate {
                function: (is_whole && !needs_order()).then(|| function.clone()),
                sequence,
                ..candidate
            }
        }))
    }

    /// The entry's terms, which from the index `from` on are those of `own` at n + `shift`. Its calls started at `first`.
    fn renumbered(self, own: Sequence, first: i64, from: i64, shift: i64) -> Sequence {
        let (EntryTerms { offset, terms, .. }, given) = (self.known, self.known.before(from).len());
        let origin = Origin { first: first.into(), checked_from: Int::from(given) + *offset + shift };
        own.called_from(origin).renumbered(*offset, terms.clone(), given, shift)
    }

    /// A line that lists terms with no indices. A program may leave out the first few, and a constant its leading zeros.
    fn list(self, sequence: Sequence, blank: &Candidate) -> Fit<Candidate> {
        let (known, mut started) = (self.known, None);
        let outcomes = Outcomes::within(self.time, |own| {
            let sequence = started.insert(sequence.starting(None, None)?);
            let (mut terms, mut error) = (sequence.terms(sequence.offset().into()), None);
            own.fill(known, |_| {
                terms.next()?.map(|term| Ok(term.into())).map_err(|own| error = Some(own)).ok()
            })?;
            error.map_or(Ok(()), Err)
        })?;
        Ok(outcomes.judge(known, blank).map(|mut candidate| {
            let is_digits =
                matches!(&candidate.claim, Some(Claim::Constant { expansion: Expansion::Base(_), .. }));
            let zeros = known.terms.iter().take_while(|term| term.is_zero()).count() as i64;
            let shift = if is_digits && zeros > 0 && outcomes.tally(known, zeros).wrong.is_empty() {
                Some((zeros, outcomes.tally(known, zeros)))
            } else {
                outcomes.shift(known).filter(|_| candidate.claim.is_none())
            };
            if let Some((omitted @ 1.., tally)) = shift.filter(|_| !candidate.verdict.fits()) {
                let verdict = Verdict::Agrees { checked: tally.last + omitted };
                candidate = Candidate {
                    verdict,
                    matches: tally.matches,
                    last: tally.last + omitted,
                    from: known.offset + omitted,
                    shift: -omitted,
                    ..candidate
                };
            }
            // The offset says where the point is.
            let misplaced = started
                .as_ref()
                .filter(|_| is_digits && candidate.verdict.fits())
                .map_or(0, |own| own.offset() - known.offset - candidate.shift);
            if misplaced != 0 {
                candidate.verdict = Verdict::Shifted { shift: -misplaced };
            }
            let sequence = started.map(|own| {
                let first = own.offset();
                self.renumbered(own, first, candidate.from, first - known.offset + candidate.shift)
            });
            Candidate { sequence, ..candidate }
        }))
    }

    fn program(self, shape: &Layout, blank: &Candidate) -> Fit<Candidate> {
        let formula = match context::within(self.time, || Formula::parse(&blank.program, Some(Notation::Gp)))?
        {
            Ok(formula) => formula,
            Err(error) => return Ok(Err(error.message().into())),
        };
        let (subjects, sequence) = (formula.subjects, Sequence::from(formula.clone()));
        let is_listed = subjects.lists_terms();
        let name = subjects.terms.and_then(|terms| formula.tree.name_of(terms));
        let is_named = !is_listed && (name == Some("a") || (name.is_some() && name == shape.id.as_deref()));
        let (own, certainty) = match (
            shape
                .order
                .filter(|_| subjects.array.is_some() && subjects.terms.is_none() && !subjects.is_printed),
            shape.expansion,
        ) {
            (Some(order), _) => {
                (self.list(sequence.read(order).with_offset(self.known.offset), blank)?, Certainty::Unsure)
            }
            _ if subjects.terms.is_some() && !is_listed => (
                self.function(formula.clone(), blank)?,
                if is_named { Certainty::Sure } else { Certainty::Usual },
            ),
            _ if subjects.members.is_some() && !is_listed => {
                (self.list(sequence.least(self.known.terms[0].clone()), blank)?, Certainty::Usual)
            }
            (None, Some(expansion)) if subjects.last.is_some() => {
                match self.list(sequence.clone().expand(expansion), blank)? {
                    Ok(digits) => (Ok(digits), Certainty::Usual),
                    Err(_) => (self.list(sequence, blank)?, Certainty::Usual),
                }
            }
            _ => (self.list(sequence, blank)?, Certainty::Usual),
        };
        Ok(own.and_then(|own| {
            objection(&own, certainty, self.known).map_or(Ok(own), |reason| Err(reason.into()))
        }))
    }
}
