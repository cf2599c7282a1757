//! The members of a set, in order: by testing each candidate, or else from the set's automaton.

use super::one_by_one::{Compiled, OneByOne, Origin};
use super::run::{Run, Source, pace};
use crate::expr::Scope;
use crate::expr::automatic::Set;
use crate::expr::tree::Kind;
use crate::{Error, Int, Result, context};

/// An automaton is tried when this many members are to be skipped, or this many candidates have failed in a row.
const FAR: u64 = 1 << 18;

/// An automaton for a superset saves tests if it accepts at most one in this many numbers.
const SPARSE: u64 = 16;
/// No search passes over more members than this.
const MOST_PASSED: u64 = 1 << 50;
/// An automaton is worth guessing when this many members are to be skipped.
const VERY_FAR: u64 = 1 << 27;

pub(super) struct Members {
    compiled: Compiled,
    least: Int,
    offset: i64,
    tests: Box<dyn Source>,
    search: Search,
    /// `None` until an automaton has been tried.
    automaton: Option<Option<Set>>,
    sieve: Option<Sieve>,
    /// The search gives up after this many candidates.
    pub most_tested: u64,
}

/// How far the candidates have been tested. Candidates are counted from the least.
#[derive(Default)]
struct Search {
    tested: u64,
    /// The members among the last candidates, and how many there are before them.
    found: Vec<i64>,
    before: u64,
    /// How many candidates have been tested since the last run that had a member.
    fruitless: u64,
    /// The error of the next candidate.
    error: Option<Error>,
    truths: Run,
}

/// A larger set whose members are the only candidates, and as in [`Search`] how far they have been tested.
struct Sieve {
    set: Set,
    tests: OneByOne,
    tested: u64,
    found: Vec<Int>,
    before: u64,
}

impl Sieve {
    /// Some members from the one that has `rank` before it. There are none if the set ends.
    fn members(&mut self, rank: u64) -> Result<&[Int]> {
        if rank < self.before {
            (self.tested, self.before, self.found) = (0, 0, Vec::new());
        }
        let (mut truth, mut positions) = (Run::default(), Vec::new());
        while rank - self.before >= self.found.len() as u64 {
            self.before += self.found.drain(..).count() as u64;
            let candidates =
                self.set.members(&self.tested.into(), (self.tested as usize / 8).clamp(1, 256))?;
            if candidates.is_empty() {
                return Ok(&[]);
            }
            for candidate in candidates {
                truth.truncate(0);
                match self.tests.fill(&candidate, 1, &mut truth) {
                    Err(_) if !self.found.is_empty() => break,
                    outcome => outcome
                        .map_err(|error| error.within(&format!("for k = {}", candidate.brief()), true))?,
                }
                truth.positions_of_true(0, &mut positions);
                self.found.extend((!positions.is_empty()).then_some(candidate));
                self.tested += 1;
            }
            context::report(self.tested, None, "candidates");
        }
        Ok(&self.found[(rank - self.before) as usize..])
    }
}

impl Members {
    pub fn new(compiled: Compiled, least: Int, offset: i64) -> Result<Self> {
        let compiled = compiled.called_from(Origin::at(least.clone()));
        let tests = compiled.clone().values(None, true)?;
        Ok(Self {
            compiled,
            least,
            offset,
            tests,
            search: Search::default(),
            automaton: None,
            sieve: None,
            most_tested: u64::MAX,
        })
    }

    fn scope(&self) -> Scope<'_> {
        let Compiled { tree, globals, function, .. } = &self.compiled;
        Scope { tree, globals, function: *function, locals: &[] }
    }

    /// Changes to testing only the members of a larger set, if that leaves out nearly all numbers so far.
    fn try_sieve(&mut self) -> Result<()> {
        let Some(mut set) = Set::around(self.scope(), &self.least)? else { return Ok(()) };
        let sample = set.members(&(self.search.tested / SPARSE).into(), 1)?;
        if sample.first().is_none_or(|member| member - &self.least > Int::from(self.search.tested)) {
            let tests = self.compiled.clone().single_values(None, true)?;
            self.sieve = Some(Sieve { set, tests, tested: 0, found: Vec::new(), before: 0 });
        }
        Ok(())
    }

    fn try_automaton(&mut self, guesses: bool) -> Result<Option<&mut Set>> {
        if self.automaton.is_none() || (guesses && matches!(self.automaton, Some(None))) {
            self.automaton = Some(Set::new(self.scope(), &self.least, guesses)?);
        }
        Ok(self.automaton.as_mut().and_then(Option::as_mut))
    }

    /// Replaces the members that were found with those among the next candidates.
    fn test_more(&mut self) -> Result<()> {
        let Search { tested, found, before, fruitless, error, truths } = &mut self.search;
        if let Some(error) = error {
            return Err(error.clone());
        }
        context::check()?;
        let first = &self.least + Int::from(*tested);
        truths.truncate(0);
        let outcome = self.tests.fill(&first, pace(*tested), truths);
        *error = outcome
            .err()
            .map(|error| error.within(&format!("for k = {}", (first + truths.len() as i64).brief()), true));
        *before += found.len() as u64;
        truths.positions_of_true(*tested as i64, found);
        *tested += truths.len() as u64;
        *fruitless = if found.is_empty() { *fruitless + truths.len() as u64 } else { 0 };
        if *fruitless > 1000 {
            context::report(*tested, None, "candidates");
        }
        Ok(())
    }
}

impl Source for Members {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        super::rank(first, self.offset)?;
        let rank = first - self.offset;
        let wanted = rank.to_u64().unwrap_or(u64::MAX);
        if wanted < self.search.before {
            self.search = Search::default();
        }
        let has_quantifier =
            || self.compiled.tree.nodes.iter().any(|node| matches!(node.kind, Kind::Quantifier { .. }));
        let is_far = self.automaton.is_some()
            || wanted - self.search.before > FAR + self.search.found.len() as u64
            || has_quantifier();
        loop {
            if (is_far || self.search.fruitless > FAR)
                && let Some(set) = self.try_automaton(wanted > VERY_FAR && self.search.tested == 0)?
            {
                *run = Run::Ints(set.members(&rank, count.min(1 << 14))?);
                return Ok(());
            }
            if wanted > MOST_PASSED {
                let error =
                    Error::limit("this set has no automaton, so each member is found from the one before");
                return Err(error.with_hint("to start the search at a large k, set the least member"));
            }
            if let Some(sieve) = &mut self.sieve {
                let members = sieve.members(wanted)?;
                *run = Run::Ints(members[..count.min(members.len())].to_vec());
                return Ok(());
            }
            let Search { found, before, .. } = &self.search;
            if let Some(members @ [_, ..]) =
                usize::try_from(wanted - before).ok().and_then(|skipped| found.get(skipped..))
            {
                let count = count.min(members.len());
                run.words_from(self.least.clone(), count).copy_from_slice(&members[..count]);
                return Ok(());
            }
            if self.search.tested > self.most_tested {
                return Ok(());
            }
            let tested = self.search.tested;
            self.test_more()?;
            if tested < FAR
                && self.search.tested >= FAR
                && self.search.before < FAR / SPARSE
                && self.most_tested == u64::MAX
            {
                self.try_sieve()?;
            }
        }
    }

    fn ending(&self) -> &'static str {
        "the set is proved to have no more members"
    }

    fn has_second_route(&self) -> bool {
        self.tests.has_second_route() && self.sieve.is_none() && !matches!(self.automaton, Some(Some(_)))
    }
}
