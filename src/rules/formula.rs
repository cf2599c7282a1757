//! Looks for a formula for the losing positions, and proves it by comparing its automaton with theirs.
//!
//! The positions fall into beams of one direction each. A beam, or each of a few that are interleaved in it, is a *family*
//! if its steps are one vector, or two in the order of a Sturmian word. Finitely many other positions may be left.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Rules;
use super::kernel::{Kernel, automaton_of};
use crate::expr::Notation;
use crate::oeis::guess_programs;
use crate::{Int, Result, context};

/// The largest pile that is looked at, by the number of piles.
const SIZES: [u32; 3] = [4000, 2000, 500];
const MOST_FAMILIES: usize = 40;
const MOST_EXCEPTIONS: usize = 24;
const TIME: Duration = Duration::from_secs(8);
const NAMES: [&str; 3] = ["x", "y", "z"];

type Vector = Vec<i64>;

fn step(from: &[i64], to: &[i64]) -> Vector {
    from.iter().zip(to).map(|(from, to)| to - from).collect()
}

impl Rules {
    /// A program that defines `losing`, if one is found and proved.
    pub(super) fn formula(&self, kernel: &Kernel) -> Result<Option<String>> {
        let attempt = || {
            let (size, names) = (SIZES[self.rule.piles - 1], NAMES[..self.rule.piles].join(", "));
            let losing = self.losing(size)?;
            let all: BTreeSet<Vector> = losing
                .iter()
                .take(20_000)
                .map(|position| position.iter().map(|&pile| pile.into()).collect())
                .collect();
            let Some(cases) =
                (all.len() == losing.len()).then(|| cases(&all, size.into())).transpose()?.flatten()
            else {
                return Ok(None);
            };
            let piles: &[&str] = match self.rule.piles {
                2 if self.rule.is_symmetric => &["min(x, y)", "max(x, y)"],
                3 if self.rule.is_symmetric => {
                    &["min(x, min(y, z))", "max(min(x, y), min(max(x, y), z))", "max(x, max(y, z))"]
                }
                _ => &NAMES,
            };
            let union = |piles: &[&str]| {
                let case = |terms: &Vec<String>| {
                    let equations = piles
                        .iter()
                        .zip(terms)
                        .map(|(pile, term)| format!("{pile} == {term}"))
                        .collect::<Vec<_>>()
                        .join(" && ");
                    if equations.contains('k') {
                        format!("exists(k, {equations})")
                    } else {
                        format!("({equations})")
                    }
                };
                if cases.is_empty() {
                    "0".into()
                } else {
                    cases.iter().map(case).collect::<Vec<_>>().join(" || ")
                }
            };
            let program = match self.rule.is_symmetric && self.rule.piles == 3 {
                true => format!(
                    "losing({names}) = my(u = {}, v = {}, w = {}); {}",
                    piles[0],
                    piles[1],
                    piles[2],
                    union(&["u", "v", "w"])
                ),
                false => format!("losing({names}) = {}", union(piles)),
            };
            let own = automaton_of(
                &format!("{program}\nlosing({names}) != 0"),
                Some(Notation::Gp),
                Some(&kernel.numeration),
            )?;
            Ok((own == kernel.losing).then_some(program))
        };
        Ok(context::within(TIME, attempt)?.unwrap_or(None))
    }
}

/// The piles of each family as terms in k, and then those of the other positions.
fn cases(all: &BTreeSet<Vector>, size: i64) -> Result<Option<Vec<Vec<String>>>> {
    let (mut cases, mut rest) = (Vec::new(), all.clone());
    for beam in beams(all, size) {
        let strands = |count: usize| {
            (0..count)
                .map(|first| beam.iter().skip(first).step_by(count).cloned().collect::<Vec<_>>())
                .collect::<Vec<_>>()
        };
        let mut found = None;
        // Lines are tried first, since two steps that repeat are lines too.
        for (kinds, count) in
            (1..=MOST_FAMILIES).map(|count| (1, count)).chain((1..=4).map(|count| (2, count)))
        {
            found = strands(count)
                .into_iter()
                .map(|strand| family(strand, kinds, all))
                .collect::<Result<Option<Vec<_>>>>()?;
            if found.is_some() {
                break;
            }
        }
        let Some(families) = found else { return Ok(None) };
        for (terms, members) in families {
            members.iter().for_each(|member| _ = rest.remove(member));
            cases.push(terms);
        }
    }
    let is_short = rest.len() <= MOST_EXCEPTIONS && cases.len() <= MOST_FAMILIES;
    Ok(is_short.then(|| {
        cases.into_iter().chain(rest.iter().map(|piles| piles.iter().map(i64::to_string).collect())).collect()
    }))
}

/// The positions that are far from the corner, by their direction.
fn beams(all: &BTreeSet<Vector>, size: i64) -> Vec<Vec<Vector>> {
    let largest = |piles: &Vector| piles.iter().copied().max().unwrap_or(0);
    let mut beams: Vec<Vec<Vector>> = Vec::new();
    let mut far: Vec<_> = all.iter().filter(|piles| largest(piles) > size / 4).collect();
    far.sort_by_key(|&piles| (-largest(piles), piles));
    for piles in far {
        let is_near = |beam: &&mut Vec<Vector>| {
            beam[0]
                .iter()
                .zip(piles)
                .all(|(outer, own)| (outer * largest(piles) / largest(&beam[0]) - own).abs() <= size / 100)
        };
        match beams.iter_mut().find(is_near) {
            Some(beam) => beam.push(piles.clone()),
            None => beams.push(vec![piles.clone()]),
        }
    }
    beams.iter_mut().for_each(|beam| beam.sort());
    beams.sort();
    beams
}

/// The terms of the family that `strand` is part of, if it has this many `kinds` of step, and its members.
fn family(
    mut strand: Vec<Vector>,
    kinds: usize,
    all: &BTreeSet<Vector>,
) -> Result<Option<(Vec<String>, Vec<Vector>)>> {
    let steps =
        Vec::from_iter(strand.windows(2).map(|pair| step(&pair[0], &pair[1])).collect::<BTreeSet<_>>());
    if steps.len() != kinds || strand.len() < 8 {
        return Ok(None);
    }
    while let Some(earlier) =
        steps.iter().map(|own| step(own, &strand[0])).find(|earlier| all.contains(earlier))
    {
        strand.insert(0, earlier);
    }
    let [short, long] = [&steps[0], &steps[kinds - 1]];
    let gap = step(short, long);
    let Some(pile) = (0..gap.len()).filter(|&pile| gap[pile] != 0).min_by_key(|&pile| gap[pile].abs()) else {
        return Ok(Some((
            strand[0].iter().zip(short).map(|(&start, &slope)| sum(&[(slope, "k"), (start, "")])).collect(),
            strand,
        )));
    };
    // The first few may only seem to belong.
    for members in (0..4).map(|first| &strand[first..]) {
        let (whole, mut found) = (short[pile] / gap[pile], Vec::new());
        // The floor counts the long steps. It may have any multiple of k and any constant too, and the shortest text is kept.
        for (slope, start) in
            [whole, 1, 0, 2].into_iter().flat_map(|slope| (0..5).map(move |start| (slope, start)))
        {
            let floors = (0..).zip(members).map(|(k, piles)| {
                (piles[pile] - members[0][pile] - k * short[pile]) / gap[pile] + k * slope + start
            });
            let guesses = guess_programs(&floors.take(300).map(Int::from).collect::<Vec<_>>(), &Int::ZERO)?;
            for floor in guesses.iter().filter_map(|guess| floor_in_k(&guess.program)) {
                let term = |own: usize| {
                    sum(&[
                        (gap[own], &floor),
                        (short[own] - slope * gap[own], "k"),
                        (members[0][own] - start * gap[own], ""),
                    ])
                };
                found.push((0..gap.len()).map(term).collect::<Vec<_>>());
            }
        }
        if let Some(terms) = found.into_iter().min_by_key(|terms| terms.concat().len()) {
            return Ok(Some((terms, members.to_vec())));
        }
    }
    Ok(None)
}

/// A `program` in n as a term in k, if it is one floor.
fn floor_in_k(program: &str) -> Option<String> {
    let (name, argument) = program.strip_suffix(')')?.split_once('(')?;
    let mut depths = argument.chars().scan(0, |depth, c| {
        *depth += i32::from(c == '(') - i32::from(c == ')');
        Some(*depth)
    });
    let argument = depths.all(|depth| depth >= 0).then(|| argument.replace('n', "k"))?;
    match name {
        "floor" => Some(format!("floor({argument})")),
        "A" if argument == "k" => Some("floor(k*phi)".into()),
        "A" => Some(format!("floor(({argument})*phi)")),
        _ => None,
    }
}

/// The text of a sum of multiples.
fn sum(terms: &[(i64, &str)]) -> String {
    crate::rational::sum_text(terms.iter().map(|&(factor, name)| (factor.into(), name)))
}
