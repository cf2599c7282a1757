//! An automaton for the losing positions: guessed from the table, and then proved to be the kernel of the game.
//!
//! In a game that must end, just one set has the property that a position is in it exactly if no move leads into it. With
//! blocking or in misère play the property changes, but still fixes each position by those after it.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::Rules;
use super::clause::{Clause, Form};
use super::relation::{Piles, forms};
use super::rule::Rule;
use crate::automata::{Dfa, Reduction};
use crate::expr::automatic::statement::Claim;
use crate::expr::{self, Goal, Notation};
use crate::games::{Play, Position, Solution};
use crate::logic::{self, Counts, Formula, Linear, Polynomial, Quadratic, Sample, Table, Teacher};
use crate::numeration::DigitSystem;
use crate::{Error, ErrorKind, Int, Result, context};

/// How long tables are computed for a guess, and how many losing positions they may have.
const LONGEST_SEARCH: Duration = Duration::from_secs(12);
const MOST_POSITIONS: usize = 200_000;
const LONGEST_PROOF: Duration = Duration::from_secs(60);
/// The most winning moves that are listed.
const MOST_MOVES: i64 = 1_000_000;

#[derive(Debug)]
pub(super) struct Kernel {
    pub numeration: DigitSystem,
    /// It accepts the losing positions, with their piles in any order that the game has.
    pub losing: Arc<Dfa>,
    /// For each kind of move, the automaton of such a move to a losing position.
    winning_moves: OnceLock<Vec<Arc<Dfa>>>,
}

struct LosingPositions<'a> {
    rules: &'a Rules,
    spent: Duration,
    count: usize,
    found: Option<Arc<Dfa>>,
}

/// The automaton of a `statement` whose free variables are in alphabetical order.
pub(super) fn automaton_of(
    statement: &str,
    notation: Option<Notation>,
    numeration: Option<&DigitSystem>,
) -> Result<Arc<Dfa>> {
    let tree = expr::parse(statement, notation, Goal::Statement)?;
    let Table { mut cases, .. } = tree.with_stack(|| {
        let mut claim = Claim::new(&tree)?.sorted();
        claim.numeration = numeration.cloned();
        claim.table()
    })?;
    let dfa = cases.swap_remove(0).0;
    Ok(dfa.renamed((0..).take(dfa.tracks().len()).collect()).into())
}

impl Rule {
    /// The automaton of `move`, for a rule that is not linear.
    fn automaton(&self, numeration: Option<&DigitSystem>) -> Result<Arc<Dfa>> {
        let names: Vec<_> = ["a", "b"]
            .iter()
            .flat_map(|side| (0..self.piles).map(move |pile| format!("pile{pile}{side}")))
            .collect();
        automaton_of(
            &format!("{}\nmove({}) != 0", self.program(), names.join(", ")),
            self.notation,
            numeration,
        )
    }

    /// Formulas whose union is the moves from a position, and where that is. For a symmetric rule its piles ascend.
    fn formulas(&self, piles: &mut Piles) -> Result<(Vec<Formula>, Formula)> {
        let mut steps =
            (1..self.piles).filter(|_| self.is_symmetric).map(|pile| Form::of([(pile, 1), (pile - 1, -1)]));
        let ascending = steps.try_fold(Clause::default(), Clause::with).unwrap_or_default();
        let guard = piles.clause(&ascending)?;
        if self.is_linear() {
            let mut clauses: Vec<Clause> = self
                .clauses
                .iter()
                .filter_map(|(clause, _)| Some(clause.and(&ascending)?.simplified()))
                .collect();
            for place in (0..clauses.len()).rev() {
                let own = clauses.remove(place);
                let covers = |other: &Clause| {
                    other.congruences.iter().all(|one| own.congruences.contains(one))
                        && other.rows.iter().all(|&row| own.implies(row))
                };
                if !clauses.iter().any(covers) {
                    clauses.insert(place, own);
                }
            }
            return Ok((clauses.iter().map(|clause| piles.clause(clause)).collect::<Result<_>>()?, guard));
        }
        let dfa = self.automaton(Some(&piles.builder.numeration()))?;
        let in_order = |order: Position| {
            let tracks: Vec<_> = order
                .iter()
                .flat_map(|&pile| [piles.before[pile as usize], piles.after[pile as usize]])
                .collect();
            piles.builder.accepted(&dfa, &forms(&tracks))
        };
        Ok((self.orders().map(in_order).collect::<Result<_>>()?, guard))
    }
}

impl Teacher for LosingPositions<'_> {
    fn samples(&mut self, bound: u32) -> Result<Option<Vec<Sample>>> {
        let (start, time) = (Instant::now(), LONGEST_SEARCH.saturating_sub(self.spent));
        if self.count > MOST_POSITIONS || bound > 1 << 24 {
            return Ok(None);
        }
        let losing = match context::within(time, || self.rules.losing(bound - 1))? {
            Err(error) if error.kind() == ErrorKind::Limit => return Ok(None),
            outcome => outcome?,
        };
        (self.spent, self.count) = (self.spent + start.elapsed(), losing.len());
        let tuples = losing
            .iter()
            .map(|position| std::array::from_fn(|pile| position.get(pile).copied().unwrap_or(0)))
            .collect();
        Ok(Some(vec![Sample { arity: self.rules.rule.piles, tuples }]))
    }

    fn proves(&mut self, numeration: &DigitSystem, guesses: &[Arc<Dfa>]) -> Result<bool> {
        self.found =
            context::within(LONGEST_PROOF, || self.rules.proved(numeration, &guesses[0]))?.unwrap_or(None);
        Ok(self.found.is_some())
    }
}

impl Rules {
    /// The set with the piles in any order, if it is the set of losing positions.
    fn proved(&self, numeration: &DigitSystem, guess: &Arc<Dfa>) -> Result<Option<Arc<Dfa>>> {
        let (rule, Play { misere, block }) = (&*self.rule, self.play);
        let mut piles = Piles::new(rule.piles, Some(numeration));
        let before = forms(&piles.before);
        let mut orders = Vec::new();
        for order in rule.orders() {
            let own: Vec<Linear> = order.iter().map(|&pile| before[pile as usize].clone()).collect();
            let steps = own
                .windows(2)
                .filter(|_| rule.is_symmetric)
                .map(|pair| piles.builder.at_most(&pair[0], &pair[1]));
            let mut parts = steps.collect::<Result<Vec<_>>>()?;
            parts.push(piles.builder.accepted(guess, &own)?);
            orders.push(piles.builder.and(parts));
        }
        let is_member = piles.builder.or(orders);
        let set = piles.automaton(is_member)?;
        let (is_member, after_is_member) = (piles.builder.accepted(&set, &before)?, piles.after_is_in(&set)?);
        let (moves, guard) = rule.formulas(&mut piles)?;
        if !self.must_end {
            let sum =
                |variables| forms(variables).into_iter().fold(Linear::default(), |sum, pile| sum + pile);
            let parts = [
                piles.builder.or(moves.clone()),
                piles.builder.at_most(&sum(&piles.before), &sum(&piles.after))?,
            ];
            let keeps_the_sum = piles.builder.and(parts);
            if !piles.compiler.is_never(&piles.builder, keeps_the_sum)? {
                return Ok(None);
            }
        }
        let mut into =
            |target: Formula| moves.iter().map(|&own| piles.builder.and([own, target])).collect::<Vec<_>>();
        let (good, bad) = (into(after_is_member), into(!after_is_member));
        let mut has_one = |kinds: &[Formula]| {
            let each: Vec<_> = kinds.iter().map(|&kind| piles.some_after(kind)).collect();
            piles.builder.or(each)
        };
        let (mut wins, may_lose) = (has_one(&good), if misere { has_one(&bad) } else { Formula::TRUE });
        if block > 0 {
            let (any, one) = (piles.builder.or(good), Polynomial::from(&Quadratic::from(Linear::from(1))));
            let count = piles.builder.sum(&piles.after, any, one);
            let count = Counts::new(&mut piles.builder, count, guard)?
                .value(&mut piles.builder, Some(Reduction::AtMost(block + 1)))?;
            let Some(count) = count else { return Ok(None) };
            wins = piles.builder.less(&i64::from(block).into(), &count)?;
        }
        let loses = piles.builder.and([!wins, may_lose]);
        let agrees = piles.builder.iff(loses, is_member);
        let fails = piles.builder.and([guard, !agrees]);
        Ok(piles.compiler.is_never(&piles.builder, fails)?.then_some(set))
    }

    pub(super) fn find_kernel(&self, numeration: Option<DigitSystem>) -> Result<Kernel> {
        if !self.rule.is_linear() {
            let attempt = context::within(LONGEST_SEARCH, || self.rule.automaton(numeration.as_ref()))?;
            attempt.map_err(|error| {
                Error::undecided(format!(
                    "no automaton follows the rule, so nothing was tried: {}",
                    error.message()
                ))
            })?;
        }
        let mut teacher = LosingPositions { rules: self, spent: Duration::ZERO, count: 0, found: None };
        let numeration = logic::learn(&mut teacher, numeration, "the losing positions")?;
        Ok(Kernel {
            numeration,
            losing: teacher.found.expect("a guess that is learnt was proved"),
            winning_moves: OnceLock::new(),
        })
    }
}

impl Kernel {
    pub fn accepts(&self, piles: &[Int]) -> Result<bool> {
        let digits = self.numeration.encode_each(piles)?;
        Ok(self.losing.accepts(&digits.iter().map(Vec::as_slice).collect::<Vec<_>>()))
    }

    /// The piles of a symmetric rule must ascend. The moves come in any order, and perhaps twice.
    pub fn solve(&self, rule: &Rule, from: &[Int]) -> Result<Solution> {
        if self.accepts(from)? {
            return Ok(Solution { winning: false, moves: Vec::new() });
        }
        if self.winning_moves.get().is_none() {
            let mut piles = Piles::new(rule.piles, Some(&self.numeration));
            let (target, tracks) =
                (piles.after_is_in(&self.losing)?, [&piles.before[..], &piles.after].concat());
            let (kinds, _) = rule.formulas(&mut piles)?;
            let relation = |kind| {
                let formula = piles.builder.and([kind, target]);
                Ok(piles.compiler.relation(&piles.builder, formula, &tracks)?.dfa)
            };
            let all = kinds.into_iter().map(relation).collect::<Result<_>>()?;
            self.winning_moves.get_or_init(|| all);
        }
        let digits = self.numeration.encode_each(from)?;
        let given: Vec<_> = digits.iter().flat_map(|own| [Some(&own[..]), None]).collect();
        let (length, mut moves) = (from.iter().map(Int::decimal_len).sum::<u64>(), Vec::new());
        for dfa in self.winning_moves.get().into_iter().flatten() {
            let most = MOST_MOVES.min((100_000_000 / length).max(100) as i64) as usize;
            let many = || {
                Error::limit(format!(
                    "the position wins, but with over {most} moves, which are too many to list"
                ))
            };
            if dfa.count(&given)?.is_none() {
                return Err(Error::domain(
                    "the rule allows infinitely many winning moves from some positions",
                ));
            }
            for tracks in dfa.completions(&given, most)?.ok_or_else(many)? {
                moves
                    .push(tracks.iter().map(|digits| self.numeration.decode(digits)).collect::<Result<_>>()?);
            }
        }
        Ok(Solution { winning: true, moves })
    }
}
