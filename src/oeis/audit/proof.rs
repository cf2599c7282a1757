//! Puts two lines to `prove`: one defines the function `a`, and the other is an equation that it must satisfy.

use std::time::Duration;

use super::candidate::Candidate;
use super::outcome::{EntryTerms, Outcome};
use crate::expr::{self, Formula, Goal, Notation, automatic};
use crate::sequence::notation::Claim;
use crate::{Int, Result, context};

pub(super) enum Comparison {
    Equal,
    /// The least index at which the lines differ, and what the equation gives there.
    Different(Int, Outcome),
    Open,
}

/// Compares two lines that fit the terms. A recursion and a closed form that share their first terms are equal by
/// induction if the closed form satisfies the recursion.
pub(super) fn compare(
    definition: &Candidate,
    equation: &Candidate,
    known: &EntryTerms,
    time: Duration,
) -> Result<Comparison> {
    let attempt = || {
        let Some((definitions, statement)) = statement(definition, equation, known) else {
            return Ok(Comparison::Open);
        };
        let tree = expr::parse(&format!("{definitions}\n{statement}"), Some(Notation::Gp), Goal::Statement)?;
        let claim = automatic::statement::Claim::new(&tree)?;
        if claim.names().iter().any(|name| name != "n_") {
            return Ok(Comparison::Open);
        }
        Ok(match (claim.refute_directly()?, &equation.claim) {
            (None, _) => Comparison::Equal,
            (Some(refutation), Some(Claim::Terms(_))) => {
                let n = refutation.values.first().cloned().unwrap_or_default();
                let at = |function| Formula::generated(&definitions, Some(function))?.value_at(&n);
                if at("domain_")?.is_true()? {
                    Comparison::Different(n.clone(), Outcome::of(at("line_"))?)
                } else {
                    Comparison::Open
                }
            }
            (Some(_), _) => Comparison::Open,
        })
    };
    Ok(context::within(time, attempt)?.unwrap_or(Comparison::Open))
}

/// The definitions, and a statement about `n_`.
fn statement(definition: &Candidate, equation: &Candidate, known: &EntryTerms) -> Option<(String, String)> {
    let from = definition.from.max(equation.from);
    let is_own = definition.line == equation.line;
    let text =
        |helpers: &str, function: &str| format!("{}line_(n) = {function}", if is_own { "" } else { helpers });
    match (&definition.claim, equation.claim.as_ref()?) {
        (own, Claim::Terms(rule))
            if !rule.has_state && definition.shift == 0 && definition.function.is_some() =>
        {
            let line = text(&rule.helpers, &rule.value);
            let program = match own {
                Some(Claim::Terms(own)) if !own.has_state => {
                    own.starting_with(known.offset, known.before(definition.from)).program()
                }
                None => program(definition, "a", &format!("{line} {:?}", rule.domain), |formula| {
                    formula.subjects.terms
                })?,
                Some(_) => return None,
            };
            // The indices before `from` were compared with the terms. So were the first values of the equation.
            let from = if equation.sequence.is_some() { from } else { from.min(known.offset + 4) };
            let from = rule.firsts.iter().map(|first| first.0 + 1).fold(from.max(0), i64::max);
            let domain = rule.domain.as_deref().unwrap_or("1");
            let is_covered = [definition, equation].iter().all(|one| one.last + 1 >= from);
            is_covered.then(|| {
                (
                    format!("{program}\n{line}\ndomain_(n) = {domain}"),
                    format!(
                        "if(n_ < {from}, 1, !domain_(n_), {}, a(n_) == line_(n_))",
                        u8::from(equation.sequence.is_none())
                    ),
                )
            })
        }
        (own, Claim::Set { helpers, condition, .. }) if definition.shift == 0 && equation.shift == 0 => {
            let line = text(helpers, condition);
            let program = match own {
                Some(Claim::Set { .. }) => definition.program.clone(),
                None => program(definition, "is", &line, |formula| formula.subjects.members)?,
                Some(_) => return None,
            };
            let least = known.terms.first().filter(|least| !least.is_negative())?;
            Some((format!("{program}\n{line}"), format!("if(n_ < {least}, 1, (!is(n_)) == (!line_(n_)))")))
        }
        (
            Some(Claim::Constant { helpers, value, expansion }),
            Claim::Constant { helpers: others, value: other, expansion: same },
        ) if expansion == same => {
            Some((format!("{helpers}{}", text(others, other)), format!("({value}) == line_(0)")))
        }
        _ => None,
    }
}

/// A program with its function under this `name`, unless it lists its terms, or has a name that the other `line` has.
fn program(
    candidate: &Candidate,
    name: &str,
    line: &str,
    subject: fn(&Formula) -> Option<expr::tree::FunctionId>,
) -> Option<String> {
    let formula = Formula::parse(&candidate.program, Some(Notation::Gp)).ok()?;
    let (subjects, tree) = (formula.subjects, &formula.tree);
    let own = tree.name_of(subject(&formula)?)?;
    let words: Vec<&str> =
        line.split(|c: char| !c.is_alphanumeric() && c != '_').chain([name, "n_"]).collect();
    let clashes =
        tree.globals.iter().any(|global| global != own && global != "n" && words.contains(&&global[..]))
            || (own != name && words.contains(&own));
    let alias = if own == name { String::new() } else { format!("\n{name}(n) = {own}(n)") };
    (!clashes && !subjects.prints && !subjects.lists_terms()).then(|| format!("{}{alias}", candidate.program))
}
