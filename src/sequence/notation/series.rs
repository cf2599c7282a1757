//! Generating functions in x, and the point at which their infinite sums and products can stop.
//!
//! A series is computed modulo x^`size`. A sum stops where a lower bound on the valuation of its terms reaches `size`. The
//! bound is read off the term, and is used only if its form shows that it never falls again.

use super::term::{Head, Loop, Term};
use crate::{Error, Result};

pub(super) fn is_rational(term: &Term) -> bool {
    match (&term.head, &term.parts[..]) {
        (Head::Operator("^"), [base, exponent]) => is_rational(base) && exponent.integer().is_some(),
        (Head::Operator("+" | "-" | "*" | "/"), parts) => parts.iter().all(is_rational),
        (head, _) => matches!(head, Head::Name(_) | Head::Number(_)),
    }
}

/// The definition of `coefficient(n)`. If the `series` uses its own value `known`, each round must give more of that.
pub(super) fn program(series: &Term, is_implicit: bool) -> String {
    let (step, check) = match is_implicit {
        true => (
            "size = last + 8",
            "; if(serprec(known, 'x) <= last, error(\"the equation does not fix the series\"))",
        ),
        false => ("size = max(2*size, n + 8)", ""),
    };
    format!(
        "known = O('x^0); size = 8\nseries(x) = {series}\ncoefficient(n) = while(serprec(known, 'x) <= n, \
         my(last = serprec(known, 'x)); {step}; known = series('x + O('x^size)) + O('x^size){check}); polcoef(known, n)\n"
    )
}

/// The infinite sum or product whose `parts` are its lower limit and its body.
pub(super) fn truncated(kind: Loop, variable: String, mut parts: Vec<Term>) -> Result<Term> {
    let bound = if kind == Loop::Sum { valuation(&parts[1]) } else { distance_from_one(&parts[1]) };
    let bound = bound
        .filter(|bound| rises(bound, &variable))
        .ok_or_else(|| Error::syntax("nothing shows where this infinite sum or product can stop"))?;
    // From here on each difference in the bound is positive.
    let subtracted =
        bound.all().filter_map(|term| term.as_operation().filter(|(sign, ..)| *sign == "-")?.2.integer());
    let start = Term::call("max", [parts[0].clone(), (subtracted.map(i64::abs).sum::<i64>() + 2).into()]);
    parts.insert(1, Term::template("least(#1 = #2, #3 >= size)", [Term::name(&variable), start, bound]));
    let (finite, rest) = (
        Term { head: Head::Loop(kind, variable), parts },
        Term::template("O(#1^size)", [Term::template("'x", [])]),
    );
    Ok(if kind == Loop::Sum {
        finite.with("+", rest)
    } else {
        finite.with("*", Term::from(1).with("+", rest))
    })
}

fn sum(left: Term, right: Term) -> Term {
    match (left.integer(), right.integer()) {
        (Some(0), _) => right,
        (_, Some(0)) => left,
        _ => left.with("+", right),
    }
}

fn multiple(exponent: &Term, bound: Term) -> Term {
    if bound.integer() == Some(0) { bound } else { exponent.clone().with("*", bound) }
}

/// A lower bound on the valuation of `term`.
fn valuation(term: &Term) -> Option<Term> {
    Some(match (&term.head, &term.parts[..]) {
        _ if !term.has("x") || distance_from_one(term).is_some() => 0.into(),
        (Head::Name(_), _) => 1.into(),
        (Head::Operator("-"), [only]) => valuation(only)?,
        (Head::Operator("+" | "-"), [left, right]) => {
            Term::call("min", [valuation(left)?, valuation(right)?])
        }
        (Head::Operator("*"), [left, right]) => sum(valuation(left)?, valuation(right)?),
        (Head::Operator("/"), [left, right]) if !right.has("x") || distance_from_one(right).is_some() => {
            valuation(left)?
        }
        (Head::Operator("^"), [base, exponent])
            if base.as_name().is_some() || exponent.all().all(|part| part.head != Head::Operator("-")) =>
        {
            multiple(exponent, valuation(base).filter(|_| !exponent.has("x"))?)
        }
        (Head::Template("known" | "subst(known, 'x, #1)"), _) => 0.into(),
        (Head::Call(name), [only]) if name == "log" => distance_from_one(only)?,
        (Head::Call(name), [_, then, otherwise]) if name == "if" && otherwise.integer() == Some(0) => {
            valuation(then)?
        }
        _ => return None,
    })
}

/// A lower bound on the valuation of `term` − 1. Its form shows that it is positive.
fn distance_from_one(term: &Term) -> Option<Term> {
    let least = |left: Term, right: Term| {
        if left.as_name() == Some("size") { right } else { Term::call("min", [left, right]) }
    };
    let small = |term: &Term| {
        valuation(term).filter(|bound| {
            bound.integer() != Some(0)
                && bound.all().all(|part| {
                    part.callee() != Some("min") || part.parts.iter().all(|side| side.integer() != Some(0))
                })
        })
    };
    Some(match (&term.head, &term.parts[..]) {
        _ if term.integer() == Some(1) => Term::name("size"),
        (Head::Operator("+" | "-"), [left, right]) => least(distance_from_one(left)?, small(right)?),
        (Head::Operator("*" | "/"), [left, right]) => {
            least(distance_from_one(left)?, distance_from_one(right)?)
        }
        (Head::Operator("^"), [base, exponent]) if !exponent.has("x") => distance_from_one(base)?,
        (Head::Call(name), [only]) if name == "sqrt" => distance_from_one(only)?,
        (Head::Call(name), [only]) if name == "exp" => small(only)?,
        (Head::Call(name), [_, then, otherwise]) if name == "if" && otherwise.integer() == Some(1) => {
            distance_from_one(then)?
        }
        (Head::Loop(Loop::Product, _), [.., body]) => distance_from_one(body).map(|_| 1.into())?,
        _ => return None,
    })
}

/// Whether `bound` has no end as `k` grows, and never falls once its differences are positive.
fn rises(bound: &Term, k: &str) -> bool {
    let is_steady = |term: &Term| {
        rises(term, k) || term.integer().is_some_and(|value| value > 0) || term.as_name().is_some()
    };
    match (&bound.head, &bound.parts[..]) {
        (Head::Name(name), _) => name == k,
        (Head::Operator("+" | "*" | "^"), parts) => parts.iter().all(is_steady) && bound.has(k),
        (Head::Operator("-"), [left, right]) => {
            rises(left, k)
                && right.integer().is_some()
                && left.all().all(|part| part.head != Head::Operator("/"))
        }
        (Head::Operator("/"), [left, right]) => {
            rises(left, k) && right.integer().is_some_and(|value| value > 0)
        }
        (
            Head::Template("fibonacci(#1)" | "lucas(#1)" | "prime(#1)" | "(#1!)" | "(#1*(#1 + 1)/2)"),
            [only],
        ) => rises(only, k),
        (Head::Call(name), parts) if name == "min" => parts.iter().all(|part| rises(part, k)),
        (Head::Call(name), [top, bottom]) if name == "binomial" => {
            rises(top, k) && bottom.integer() == Some(2)
        }
        _ => false,
    }
}
