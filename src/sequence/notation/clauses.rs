//! Makes one function of the equations for it: first values, cases, and recurrences that have to be solved.

use super::expand::Expander;
use super::sentence::{Equation, is_range};
use super::term::{Head, Term};
use crate::{Error, Result};

/// The cases of a function, in the order in which they are tried.
#[derive(Default)]
pub(super) struct Function {
    /// The values at single arguments of a function of one.
    pub firsts: Vec<(i64, Term)>,
    pub cases: Vec<(Option<Term>, Term)>,
}

impl Function {
    /// Where a case applies, unless one always does.
    pub fn domain(&self) -> Option<Term> {
        let conditions =
            self.cases.iter().map(|(condition, _)| condition.clone()).collect::<Option<Vec<_>>>()?;
        Some(conditions.into_iter().reduce(|any, next| any.with("||", next)).unwrap_or_else(|| 0.into()))
    }

    /// The value of the cases, within their domain.
    pub fn value(&self) -> Term {
        let mut cases = self.cases.iter().rev();
        let last = cases.next().map_or_else(|| 0.into(), |(_, value)| value.clone());
        cases.fold(last, |rest, (condition, value)| {
            condition
                .clone()
                .map_or(value.clone(), |condition| Term::call("if", [condition, value.clone(), rest]))
        })
    }

    pub fn body(&self, name: &str) -> String {
        let firsts = self.firsts.iter().map(|(n, value)| (*n, value.to_string()));
        body(
            name,
            firsts,
            self.domain().map(|domain| domain.to_string()).as_deref(),
            &self.value().to_string(),
        )
    }
}

/// The text of a function of n that has these `firsts`, and else this `value` in its `domain`.
pub(super) fn body(
    name: &str,
    firsts: impl IntoIterator<Item = (i64, String)>,
    domain: Option<&str>,
    value: &str,
) -> String {
    let mut parts: Vec<_> = firsts.into_iter().map(|(n, value)| format!("n == {n}, {value}")).collect();
    parts.push(domain.map_or(value.into(), |domain| {
        format!("{domain}, {value}, error(\"the line gives no {name}(\", n, \")\")")
    }));
    if parts.len() == 1 && domain.is_none() { value.into() } else { format!("if({})", parts.join(", ")) }
}

/// An equation that has a call alone on its left, and the values that are said to equal that.
struct Clause {
    arguments: Vec<Term>,
    values: Vec<Term>,
    conditions: Vec<Term>,
}

/// The message of a line that gives two values for one term.
pub(crate) const CONTRADICTION: &str = "two cases of the line contradict each other";

/// Whether two conditions plainly ask for different remainders.
fn are_apart(first: &Term, second: &Term) -> bool {
    fn remainder(condition: &Term) -> Option<(String, String)> {
        match condition.as_operation() {
            Some(("&&", left, right)) => remainder(left).or_else(|| remainder(right)),
            _ => condition
                .to_string()
                .split_once(" == ")
                .filter(|(left, _)| left.contains('%'))
                .map(|(left, right)| (left.into(), right.into())),
        }
    }
    let is_number = |text: &str| text.trim_end_matches(')').parse::<u64>().is_ok();
    remainder(first).zip(remainder(second)).is_some_and(|(own, other)| {
        own.0 == other.0 && own.1 != other.1 && is_number(&own.1) && is_number(&other.1)
    })
}

fn unsolved(name: &str) -> Error {
    Error::syntax(format!("the line cannot be solved for a value of {name}"))
}

/// The clauses of the function `name`. Equations that speak of the same arguments become the values of one.
fn clauses(name: &str, equations: &[Equation]) -> Result<Vec<Clause>> {
    let mut all: Vec<Clause> = Vec::new();
    for Equation { sides, conditions } in equations {
        let is_target = |side: &&Term| {
            side.callee() == Some(name) && side.parts.iter().all(|part| part.linear().is_some())
        };
        let is_general = |side: &Term| side.parts.iter().all(|part| part.as_name().is_some());
        let targets = if is_general(&sides[0]) {
            1
        } else {
            sides[..sides.len() - 1].iter().take_while(is_target).count().max(1)
        };
        for target in &sides[..targets] {
            let (arguments, values) =
                solved(name, target, &sides[targets..]).ok_or_else(|| unsolved(name))?;
            match all.iter_mut().find(|known| known.arguments == arguments && known.conditions == *conditions)
            {
                Some(known) => known.values.extend(values),
                None => all.push(Clause { arguments, values, conditions: conditions.clone() }),
            }
        }
    }
    Ok(all)
}

/// The arguments and the values of the call that `left` = `right` gives. In a recurrence, that is the last term.
fn solved(name: &str, left: &Term, right: &[Term]) -> Option<(Vec<Term>, Vec<Term>)> {
    let calls = || {
        [left].into_iter().chain(right.first()).flat_map(Term::all).filter(|term| term.callee() == Some(name))
    };
    let variables: Vec<_> = calls().filter_map(|call| call.parts.first()?.linear()?.0).collect();
    let own = if left.callee() == Some(name) || !variables.contains(&"n") {
        variables.first().copied()
    } else {
        Some("n")
    };
    let place = |term: &Term| {
        let [index] = &term.parts[..] else { return None };
        index
            .linear()
            .filter(|&(variable, slope, _)| term.callee() == Some(name) && slope > 0 && variable == own)
            .map(|(_, slope, step)| (slope, step))
    };
    let is_last = |call: &Term, others: &Term| {
        others
            .all()
            .all(|other| place(other).is_none() || place(other) < place(call) || place(call).is_none())
    };
    if left.callee() == Some(name) && is_last(left, right.first()?) {
        return Some((left.parts.clone(), right.to_vec()));
    }
    let equation = left.clone().with("-", right.first()?.clone());
    let last = equation.all().filter(|term| place(term).is_some()).max_by_key(|term| place(term))?;
    let (factor, rest) = split(&equation, &|term| place(term) == place(last))?;
    Some((last.parts.clone(), vec![rest.unwrap_or_else(|| 0.into()).prefixed("-").with("/", factor?)]))
}

/// `term` as factor·unknown + rest, where `None` stands for 0.
fn split(term: &Term, is_unknown: &impl Fn(&Term) -> bool) -> Option<(Option<Term>, Option<Term>)> {
    let is_free = |term: &Term| !term.all().any(is_unknown);
    let both = |(factor, rest): (Option<Term>, Option<Term>), change: &dyn Fn(Term) -> Term| {
        (factor.map(change), rest.map(change))
    };
    Some(match (&term.head, &term.parts[..]) {
        _ if is_unknown(term) => (Some(1.into()), None),
        _ if is_free(term) => (None, Some(term.clone())),
        (Head::Operator("-"), [only]) => both(split(only, is_unknown)?, &|part| part.prefixed("-")),
        (Head::Operator(sign @ ("+" | "-")), [left, right]) => {
            let (left, right) = (split(left, is_unknown)?, split(right, is_unknown)?);
            let join = |left: Option<Term>, right: Option<Term>| match (left, right) {
                (Some(left), Some(right)) => Some(left.with(sign, right)),
                (left, right) => {
                    left.or(right.map(|right| if *sign == "-" { right.prefixed("-") } else { right }))
                }
            };
            (join(left.0, right.0), join(left.1, right.1))
        }
        (Head::Operator(operator @ ("*" | "/")), [left, right]) if is_free(right) => {
            both(split(left, is_unknown)?, &|part| part.with(operator, right.clone()))
        }
        (Head::Operator("*"), [left, right]) if is_free(left) => {
            both(split(right, is_unknown)?, &|part| left.clone().with("*", part))
        }
        _ => return None,
    })
}

/// How many values the equations give for the same arguments.
pub(super) fn claims(name: &str, equations: &[Equation]) -> Result<usize> {
    Ok(clauses(name, equations)?.iter().map(|clause| clause.values.len()).max().unwrap_or(0))
}

impl Expander<'_> {
    /// The function `name` of these `parameters`. Of each chain it takes value number `claim`, or else the last.
    pub fn function(
        &mut self,
        name: &str,
        equations: &[Equation],
        parameters: &[&str],
        claim: usize,
    ) -> Result<Function> {
        let (mut function, mut ranked) = (Function::default(), Vec::new());
        for Clause { arguments, values, conditions } in clauses(name, equations)? {
            let (mut scope, mut tests) = (Vec::<(String, Term)>::new(), Vec::new());
            let forms = arguments.iter().map(Term::linear).collect::<Option<Vec<_>>>();
            let forms =
                forms.filter(|forms| forms.len() == parameters.len()).ok_or_else(|| unsolved(name))?;
            for (&(variable, slope, step), &parameter) in forms.iter().zip(parameters) {
                let moved = Term::name(parameter).plus(-step);
                let Some(variable) = variable else {
                    tests.push(Term::name(parameter).with("==", step));
                    continue;
                };
                let value = match slope {
                    1 => moved,
                    2.. => {
                        tests.push(Term::name(parameter).with("%", slope).with("==", step.rem_euclid(slope)));
                        moved.with("\\", slope)
                    }
                    _ => return Err(unsolved(name)),
                };
                match scope.iter().find(|(known, _)| known == variable) {
                    Some((_, earlier)) => tests.push(value.with("==", earlier.clone())),
                    None => scope.push((variable.into(), value)),
                }
            }
            let rank = if tests.is_empty() {
                1 + usize::from(conditions.is_empty())
            } else {
                usize::from(forms.iter().all(|form| form.0.is_some()))
            };
            // Unless the line says otherwise, the variable of an entry's recurrence starts at its offset.
            if let (&[(Some(_), slope, step)], Some(offset)) =
                (&forms[..], self.facts.offset.filter(|_| name == "a" && !conditions.iter().any(is_range)))
                && slope * offset + step > offset
            {
                tests.push(Term::name("n").with(">=", slope * offset + step));
            }
            let value = match &values[claim.min(values.len() - 1)..] {
                [value, ..] if name == "a" && !scope.is_empty() => self.with(scope.clone(), value)?,
                _ => self.first_of(&values, |this, value| this.with(scope.clone(), value))?,
            };
            for condition in &conditions {
                tests.push(self.with(scope.clone(), condition)?);
            }
            match forms[..] {
                [(None, _, n)] if conditions.is_empty() => function.firsts.push((n, value)),
                _ => ranked.push((rank, tests.into_iter().reduce(|all, test| all.with("&&", test)), value)),
            }
        }
        ranked.sort_by_key(|(rank, ..)| *rank);
        // Where two cases hold, neither may hide the other.
        for first in (0..ranked.len()).filter(|_| parameters.len() == 1) {
            for second in first + 1..ranked.len() {
                if let [(1, Some(own), value), (1, Some(other), rival)] = [&ranked[first], &ranked[second]]
                    && !are_apart(own, other)
                {
                    let clash = other.clone().with("&&", value.clone().with("!=", rival.clone()));
                    ranked[first].2 = Term::call(
                        "if",
                        [
                            clash,
                            Term::call("error", [Term::name(format!("\"{CONTRADICTION}\""))]),
                            value.clone(),
                        ],
                    );
                }
            }
        }
        function.cases = ranked.into_iter().map(|(_, condition, value)| (condition, value)).collect();
        Ok(function)
    }
}
