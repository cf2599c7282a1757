//! Reads the automata and the word automata of the prover Walnut.
//!
//! The first line names the numeration of each argument. Then each state has a line with its number and its output, and a line
//! `DIGITS -> STATES` for each transition, in which `*` is any digit. The first state is the start.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::constraint::Constraint;
use super::{Table, alphabet};
use crate::automata::Dfa;
use crate::error::quote;
use crate::numeration::{DigitSystem, Origin};
use crate::{Error, Int, Result};

const MOST_ARGUMENTS: usize = 8;
const MOST_OUTPUTS: usize = 256;

/// What follows `msd_` for this numeration.
pub(crate) fn name_of(numeration: &DigitSystem) -> String {
    match (numeration.origin(), &numeration.to_string()[..]) {
        (Origin::Base(base), _) => base.to_string(),
        (Origin::Field(5), _) => "fib".to_owned(),
        (Origin::Field(radicand), _) => format!("sqrt{radicand}"),
        (_, "Tribonacci") => "trib".to_owned(),
        (_, "Narayana") => "nara".to_owned(),
        (Origin::Recurrence(_) | Origin::Morphism, text) => {
            format!("r{}", text.replace("->", "t").replace(',', "_"))
        }
    }
}

fn named(name: &str) -> Result<DigitSystem> {
    let own = name.strip_prefix('r').map(|rest| rest.replace('t', "->").replace('_', ","));
    let short = [("fib", "zeckendorf"), ("trib", "tribonacci"), ("nara", "narayana")];
    let text = short
        .iter()
        .find(|(short, _)| *short == name)
        .map_or(own.as_deref().unwrap_or(name), |(_, long)| long);
    text.parse()
        .map_err(|_| Error::domain(format!("zeckon does not have Walnut's numeration {}", quote(name))))
}

/// A transition. `None` stands for any digit.
struct Edge {
    ends: [usize; 2],
    digits: Vec<Option<u8>>,
}

/// The numeration, the number of arguments, and whether the least significant digit comes first.
fn header(line: &str, given: Option<&DigitSystem>) -> Result<(DigitSystem, usize, bool)> {
    let mut parts = line.split(['{', '}']).enumerate();
    let names: Vec<&str> = parts
        .by_ref()
        .filter(|(index, _)| index % 2 == 0)
        .flat_map(|(_, part)| part.split_whitespace())
        .collect();
    let arity = names.len() + line.matches('{').count();
    let read = |name: &&str| match name.split_once('_') {
        Some((order @ ("msd" | "lsd"), name)) => Ok((named(name)?, order == "lsd")),
        _ => Err(Error::syntax(format!("expected a numeration such as msd_fib, but found {}", quote(name)))),
    };
    let all = names.iter().map(read).collect::<Result<Vec<_>>>()?;
    let (numeration, is_reversed) =
        all.first().cloned().or(given.map(|given| (given.clone(), false))).ok_or_else(|| {
            Error::domain("this automaton lists its digits, and names no numeration")
                .with_hint("put a name such as msd_2 or msd_fib in their place")
        })?;
    if all.iter().any(|other| *other != all[0]) || !(1..=MOST_ARGUMENTS).contains(&arity) {
        return Err(Error::domain(format!(
            "an automaton may read up to {MOST_ARGUMENTS} numbers, all in one numeration"
        )));
    }
    let is_whole = |list: &str| {
        list.split(',').map(|digit| digit.trim().parse().ok()).eq((0..=numeration.max_digit()).map(Some))
    };
    match line.split(['{', '}']).skip(1).step_by(2).find(|list| !is_whole(list)) {
        Some(list) => Err(Error::domain(format!(
            "the digits {} are not those of the numeration \"{numeration}\"",
            quote(list)
        ))),
        None => Ok((numeration, arity, is_reversed)),
    }
}

impl Table {
    /// The function of a file. An automaton that only lists its digits reads the `given` numeration. A `;` ends a line too.
    pub fn from_walnut(text: &str, given: Option<&DigitSystem>) -> Result<Self> {
        let lines = crate::text::split_lines(text).flat_map(|(number, line)| {
            line.split('#').next().unwrap_or("").split(';').map(move |part| (number, crate::text::trim(part)))
        });
        let mut lines = lines.filter(|(_, line)| !line.is_empty());
        let (number, first) = lines.next().ok_or_else(|| Error::syntax("there is no automaton to read"))?;
        let (numeration, arity, is_reversed) = header(first, given).map_err(|error| error.on_line(number))?;
        let (mut outputs, mut edges) = (IndexMap::<u64, Int>::new(), Vec::new());
        for (number, line) in lines {
            let digit = |field: &str| {
                if field == "*" {
                    Some(None)
                } else {
                    field.parse().ok().filter(|&digit| digit <= numeration.max_digit()).map(Some)
                }
            };
            let mut read = || match (line.split_once("->"), &line.split_whitespace().collect::<Vec<_>>()[..])
            {
                (Some((digits, targets)), _) => {
                    let digits = digits
                        .split_whitespace()
                        .map(digit)
                        .collect::<Option<Vec<_>>>()
                        .filter(|all| all.len() == arity)?;
                    let targets = targets
                        .split_whitespace()
                        .map(|target| target.parse().ok())
                        .collect::<Option<Vec<u64>>>()?;
                    let source = outputs.len().checked_sub(1).filter(|_| !targets.is_empty())?;
                    edges.extend(targets.into_iter().map(|target| (number, source, digits.clone(), target)));
                    Some(())
                }
                (None, [state, output]) => outputs
                    .insert(state.parse().ok()?, output.parse::<i64>().ok()?.into())
                    .is_none()
                    .then_some(()),
                (None, _) => None,
            };
            let cause = || {
                format!(
                    "{} is neither a new state with its output, nor a transition on {arity} of this numeration's digits",
                    quote(line)
                )
            };
            read().ok_or_else(|| Error::syntax(cause()).on_line(number))?;
        }
        let edge = |(number, source, digits, target)| {
            let missing = || Error::syntax(format!("state {target} is not defined")).on_line(number);
            let target = outputs.get_index_of(&target).ok_or_else(missing)?;
            Ok(Edge { ends: if is_reversed { [target, source] } else { [source, target] }, digits })
        };
        let edges = edges.into_iter().map(edge).collect::<Result<Vec<_>>>()?;
        let mut values: IndexSet<&Int> = outputs.values().collect();
        let is_word = values.iter().any(|&value| *value != 0 && *value != 1);
        values.retain(|&value| is_word || *value == 1);
        if outputs.is_empty() || values.len() > MOST_OUTPUTS {
            return Err(Error::domain(format!(
                "an automaton needs a state, and may have {MOST_OUTPUTS} outputs"
            )));
        }
        let valid = Constraint::always(arity).automaton(&numeration)?;
        let (mut rest, mut cases) = (valid.clone(), Vec::new());
        for value in values {
            let mut ends = [vec![0], (0..outputs.len()).filter(|&state| outputs[state] == *value).collect()];
            ends.rotate_left(is_reversed.into());
            let dfa = deterministic(&numeration, arity, &edges, ends)?.intersection(&valid)?;
            if !dfa.ignores_leading_zeros() || dfa.intersection(&rest)? != dfa {
                return Err(Error::domain("this automaton can give one number two values")
                    .with_hint("leading zeros must make no difference"));
            }
            rest = rest.product(&dfa, |open, taken| open && !taken)?;
            cases.push((Arc::new(dfa), value.clone()));
        }
        if is_word && !rest.is_empty() {
            return Err(Error::domain("this word automaton lacks a transition that some number needs"));
        }
        cases.extend((!is_word).then(|| (Arc::new(rest), Int::ZERO)));
        Ok(Self { numeration, arity, cases })
    }
}

/// The subset construction, from the first of these sets of states to the second.
fn deterministic(
    numeration: &DigitSystem,
    arity: usize,
    edges: &[Edge],
    [starts, ends]: [Vec<usize>; 2],
) -> Result<Dfa> {
    let mut leaving = IndexMap::<usize, Vec<usize>>::new();
    edges.iter().enumerate().for_each(|(number, edge)| leaving.entry(edge.ends[0]).or_default().push(number));
    // Between places a set holds states, and inside one the transitions that fit so far.
    let sets = std::cell::RefCell::new(IndexSet::from([starts]));
    let step = |set: usize, layer: usize, digit| {
        let (turn, mut members) = (layer % arity, sets.borrow()[set].clone());
        if turn == 0 {
            members = members.iter().filter_map(|state| leaving.get(state)).flatten().copied().collect();
        }
        members.retain(|&edge| edges[edge].digits[turn].is_none_or(|own| own == digit));
        members.iter_mut().filter(|_| turn + 1 == arity).for_each(|edge| *edge = edges[*edge].ends[1]);
        members.sort_unstable();
        members.dedup();
        (!members.is_empty()).then(|| sets.borrow_mut().insert_full(members).0)
    };
    let accepts = |set: usize| sets.borrow()[set].iter().any(|state| ends.binary_search(state).is_ok());
    Dfa::explore(alphabet(numeration), (0..).take(arity).collect(), 0, step, accepts)
}
