//! Compares the lines that fit the terms with each other: by proof, and else by more terms.

use std::time::{Duration, Instant};

use super::Verdict;
use super::candidate::Candidate;
use super::outcome::{EntryTerms, Outcome};
use super::proof::{self, Comparison};
use crate::sequence::notation::Claim;
use crate::{Int, Result, context};

/// The parts of a line's time that go to a proof, to the first later terms, and to any more of them.
const PROOF: u32 = 4;
const FIRST_TERMS: (u32, usize) = (25, 50);
const MORE_TERMS: (u32, usize) = (200, 10_000_000);
/// With how many unequal lines a proof is tried.
const MOST_TRIES: usize = 3;
/// Later terms are compared while no value has more digits than this.
const MOST_DIGITS: u64 = 30_000;

/// Lines that are proved equal.
struct Class {
    /// The first is the one that the others were compared with.
    members: Vec<usize>,
    /// Its terms after those of the entry.
    terms: Vec<Int>,
    /// What it gives at an index where it is proved to differ from the class of this number.
    disputes: Vec<(Int, usize, Outcome)>,
    is_right: bool,
}

/// Terms after those of the entry, and an index with the other value that a recursion has there.
type Later = (Vec<Int>, Option<(Int, Outcome)>);

pub(super) fn each_other(candidates: &mut [Candidate], known: &EntryTerms, time: Duration) -> Result<()> {
    let mut classes = classes(candidates, known, time / PROOF)?;
    if classes.len() < 2 {
        return Ok(());
    }
    let mut order: Vec<usize> = (0..classes.len()).collect();
    order.sort_by_key(|&class| candidates[classes[class].members[0]].sequence.is_none());
    for (done, &class) in order.iter().enumerate() {
        let source = order[..done].iter().copied().max_by_key(|&other| classes[other].terms.len());
        let longest = source.map_or(&[][..], |source| &classes[source].terms);
        let most = if done + 1 == order.len() { longest.len() } else { MORE_TERMS.1 };
        let cheapest = classes[class]
            .members
            .iter()
            .map(|&member| &candidates[member])
            .min_by_key(|one| (one.sequence.is_none(), one.cost()));
        let (terms, dispute) = cheapest.map_or(Ok(Default::default()), |one| {
            context::with_max_digits(context::max_digits().at_most(MOST_DIGITS), || {
                later_terms(one, known, longest, most, time)
            })
        })?;
        classes[class].disputes.extend(dispute.zip(source).map(|((n, found), source)| (n, source, found)));
        classes[class].terms = terms;
    }
    let mut after = Int::from(known.end() - 1);
    while let Some(n) = next_difference(&classes, known, &after) {
        settle(&n, &mut classes, candidates, known, time)?;
        after = n;
    }
    for (number, class) in classes.iter().enumerate().filter(|(_, class)| class.is_right) {
        let shared = |other: &Class| {
            class.terms.iter().zip(&other.terms).take_while(|(own, other)| own == other).count()
        };
        let reach = classes
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != number)
            .map(|(_, other)| shared(other))
            .max()
            .unwrap_or(0);
        for &member in class.members.iter().filter(|_| reach > 0) {
            if let Verdict::Agrees { checked } = &mut candidates[member].verdict {
                *checked = known.end() + reach as i64 - 1;
            }
        }
    }
    Ok(())
}

/// Sorts the lines that fit into classes, and marks those that are proved equal to another line.
fn classes(candidates: &mut [Candidate], known: &EntryTerms, time: Duration) -> Result<Vec<Class>> {
    candidates.iter_mut().enumerate().for_each(|(number, candidate)| candidate.class = number);
    let mut order: Vec<usize> =
        (0..candidates.len()).filter(|&number| candidates[number].verdict.fits()).collect();
    order.sort_by_key(|&number| {
        (candidates[number].function.is_none(), candidates[number].is_recursive(), candidates[number].cost())
    });
    let mut classes: Vec<Class> = Vec::new();
    'lines: for new in order {
        let mut disputes = Vec::new();
        let mut largest: Vec<usize> = (0..classes.len()).collect();
        largest.sort_by_key(|&number| std::cmp::Reverse(classes[number].members.len()));
        for number in largest.into_iter().take(MOST_TRIES) {
            // Of two lines, one must be a formula: a program cannot be the equation of a proof.
            let first = classes[number].members[0];
            let stated =
                classes[number].members.iter().copied().find(|&member| {
                    candidates[member].claim.is_some() && candidates[member].sequence.is_some()
                });
            let (definition, equation) =
                if candidates[new].claim.is_some() { (first, new) } else { (new, stated.unwrap_or(first)) };
            match proof::compare(&candidates[definition], &candidates[equation], known, time)? {
                Comparison::Equal => {
                    candidates[new].class = candidates[first].class;
                    classes[number].members.push(new);
                    continue 'lines;
                }
                Comparison::Different(n, found) if n >= known.end() && equation == new => {
                    disputes.push((n, number, found))
                }
                Comparison::Different(n, found) if n >= known.end() => {
                    let own = classes.len();
                    classes[number].disputes.push((n, own, found));
                }
                Comparison::Different(..) | Comparison::Open => {}
            }
        }
        classes.push(Class { members: vec![new], terms: Vec::new(), disputes, is_right: true });
    }
    for Class { members, .. } in &classes {
        for &member in members {
            // A formula for only some n may follow from another line, but no line is proved equal to it.
            let others = members
                .iter()
                .map(|&other| &candidates[other])
                .filter(|other| other.line != candidates[member].line && other.sequence.is_some());
            if let Some(other) = others.min_by_key(|other| (!other.is_name, other.is_conjecture, other.line))
            {
                candidates[member].verdict = Verdict::Proved { to: other.line };
            }
        }
    }
    Ok(classes)
}

/// Up to `most` terms after the `known` ones. A recursion that gives no sequence is checked on the `others`, and gives
/// those that it allows, and then what it has where it does not.
fn later_terms(
    candidate: &Candidate,
    known: &EntryTerms,
    others: &[Int],
    most: usize,
    time: Duration,
) -> Result<Later> {
    let (mut terms, mut dispute, start) = (Vec::new(), None, Instant::now());
    let goes_on =
        |count: usize| count < most && (count < FIRST_TERMS.1 || start.elapsed() < time / MORE_TERMS.0);
    let _ = context::within(time / FIRST_TERMS.0, || match (&candidate.sequence, &candidate.claim) {
        (Some(sequence), _) if candidate.last + 1 >= known.end() => {
            let mut later = sequence.terms(known.end().into());
            while let Some(term) = goes_on(terms.len()).then(|| later.next()).flatten() {
                terms.push(term?);
            }
            Ok(())
        }
        (None, Some(Claim::Terms(rule))) => {
            EntryTerms { terms: [&known.terms[..], others].concat().into(), ..*known }.with_rule(
                rule,
                |line| {
                    for (n, term) in (known.end()..).zip(others) {
                        match Outcome::of(line.value_at(&n.into()))? {
                            _ if !goes_on(terms.len()) => break,
                            found if found == Outcome::Silent || found == Outcome::Integer(term.clone()) => {
                                terms.push(term.clone())
                            }
                            found => {
                                dispute = Some((n.into(), found));
                                break;
                            }
                        }
                    }
                    Ok(())
                },
            )
        }
        _ => Ok(()),
    })?;
    Ok((terms, dispute))
}

/// The least index above `after` at which two classes differ that are right so far.
fn next_difference(classes: &[Class], known: &EntryTerms, after: &Int) -> Option<Int> {
    let right = || classes.iter().filter(|class| class.is_right);
    let longest = right().max_by_key(|class| class.terms.len())?;
    let skipped = usize::try_from(&(after + 1 - known.end())).unwrap_or(usize::MAX);
    let listed = right().filter_map(|class| {
        (known.end()..)
            .zip(class.terms.iter().zip(&longest.terms))
            .skip(skipped)
            .find(|(_, (own, other))| own != other)
    });
    let proved = right()
        .flat_map(|class| &class.disputes)
        .filter(|(n, other, _)| n > after && classes[*other].is_right);
    listed.map(|(n, _)| n.into()).chain(proved.map(|(n, ..)| n.clone())).min()
}

/// Finds the term at `n`: that of the name, or else that of most lines. The classes that have another are wrong.
fn settle(
    n: &Int,
    classes: &mut [Class],
    candidates: &mut [Candidate],
    known: &EntryTerms,
    time: Duration,
) -> Result<()> {
    let mut values = Vec::new();
    for (number, class) in classes.iter().enumerate().filter(|(_, class)| class.is_right) {
        let first = &candidates[class.members[0]];
        let disputed = class
            .disputes
            .iter()
            .find(|(own, other, _)| own == n && classes[*other].is_right)
            .map(|dispute| dispute.2.clone());
        let listed = usize::try_from(&(n - known.end()))
            .ok()
            .and_then(|rank| class.terms.get(rank))
            .filter(|_| first.sequence.is_some());
        let value = match (disputed.or(listed.cloned().map(Outcome::Integer)), &first.sequence) {
            (None, Some(sequence)) => {
                context::within(time / FIRST_TERMS.0, || sequence.term(n))?.ok().map(Outcome::Integer)
            }
            (value, _) => value,
        };
        values.extend(value.filter(|value| *value != Outcome::Silent).map(|value| (number, value)));
    }
    let support = |value: &Outcome| {
        let backers = values
            .iter()
            .filter(|(_, own)| own == value)
            .flat_map(|(class, _)| &classes[*class].members)
            .map(|&member| &candidates[member]);
        let sure = backers.filter(|one| !one.is_doubtful && one.sequence.is_some());
        (
            sure.clone().any(|one| one.is_name),
            sure.clone().filter(|one| !one.is_conjecture).count(),
            sure.count(),
        )
    };
    let mut wrong = Vec::new();
    for (class, found) in &values {
        let rivals = values.iter().filter(|(_, value)| value != found && support(value) >= support(found));
        let integers = rivals.filter_map(|(_, value)| {
            if let Outcome::Integer(term) = value { Some((support(value), term)) } else { None }
        });
        wrong.extend(integers.max_by_key(|pair| pair.0).map(|(support, expected)| {
            (*class, support.2 > 0, expected.clone(), found.text().unwrap_or_default())
        }));
    }
    for (class, is_sure, expected, found) in wrong {
        classes[class].is_right = false;
        for &member in &classes[class].members {
            let one = &mut candidates[member];
            // A relation that gives no terms of its own may hold for the right sequence too, so it is not blamed.
            let is_blamed = is_sure
                && !one.is_doubtful
                && (one.sequence.is_some() || member == classes[class].members[0]);
            one.verdict = match is_blamed {
                true => Verdict::Differs { n: n.clone(), expected: expected.clone(), found: found.clone() },
                false => Verdict::Agrees { checked: one.last },
            };
            one.sequence = None;
        }
    }
    Ok(())
}
