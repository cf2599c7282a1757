//! The least recurrence of a sequence, its generating function and its closed form.

use super::Recurrences;
use super::analysis::Analysis;
use super::roots::{complex_factor, real_roots};
use super::sequence::Recurrence;
use super::spectrum::{Spectrum, polynomial};
use crate::expr::algebra::{self, matrix};
use crate::expr::effects::Effects;
use crate::expr::graph::Id;
use crate::expr::value::{Polynomial, Shape, Symbol, power_text};
use crate::expr::{Builtin, Formula, Route, Value, has_no_terms};
use crate::linear::Linear;
use crate::real::Real;
use crate::{Error, Result, context};

/// The most first terms that a recurrence may need, before it is reduced.
const MOST_FIRST_TERMS: usize = 2000;

/// A sequence from the index `from` on, with its least recurrence.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    from: i64,
    sequence: Recurrence,
}

/// A number as text that reads back in.
fn spelled(value: &Value) -> Result<String> {
    if value.is_number() {
        return Ok(value.real()?.simplified()?.to_string());
    }
    let [real, imaginary] = [Builtin::RealPart, Builtin::ImaginaryPart]
        .map(|part| spelled(&part.apply(std::slice::from_ref(value))?));
    Ok(sum([real?, times(&imaginary?, "I")]))
}

fn bracketed(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric()) { text.into() } else { format!("({text})") }
}

/// `factor`·`rest`, where `rest` may be empty.
fn times(factor: &str, rest: &str) -> String {
    match factor {
        _ if rest.is_empty() || factor == "0" => factor.into(),
        "1" => rest.into(),
        "-1" => format!("-{rest}"),
        _ if factor[1..].contains(['+', '-']) => format!("({factor})*{rest}"),
        _ => format!("{factor}*{rest}"),
    }
}

fn sum(terms: impl IntoIterator<Item = String>) -> String {
    let text =
        terms.into_iter().filter(|term| term != "0").collect::<Vec<_>>().join(" + ").replace("+ -", "- ");
    if text.is_empty() { "0".into() } else { text }
}

fn in_powers(coefficients: &[Value], name: &str, first: i64) -> Result<String> {
    Ok(sum(coefficients
        .iter()
        .zip(first..)
        .map(|(term, exponent)| Ok(times(&spelled(term)?, &power_text(name, exponent))))
        .collect::<Result<Vec<_>>>()?))
}

impl Description {
    /// That of the terms of `formula`, or of the coefficients of its value, if that is a rational function.
    pub fn of(formula: &Formula, from: i64) -> Result<Self> {
        let ((globals, last), tree) = (formula.prepare(Route::Fastest)?, &*formula.tree);
        let last = last.filter(|last| formula.is_constant() || last.variable().is_some());
        let function = formula.subjects.terms.filter(|_| last.is_none());
        tree.with_stack(|| {
            let effects = Effects::of(
                tree,
                &globals,
                tree[function.or(formula.subjects.last).ok_or_else(has_no_terms)?].body,
            );
            let (mut recurrences, (n, root)) = Recurrences::new(tree, &effects, |lowering| {
                let n = lowering.graph.variable();
                let root = match (function, last) {
                    _ if effects.first_outside_change().is_some() && function.is_some() => {
                        return Err(super::refusal("a program that prints or changes a global variable"));
                    }
                    (Some(function), _) => lowering.function(function, &[n])?,
                    (None, Some(last)) if last.is_number() => lowering.graph.constant(last),
                    (None, last) => {
                        let series = lowering.graph.constant(last.ok_or_else(has_no_terms)?);
                        lowering.graph.apply(Builtin::PolCoef, &[series, n])
                    }
                };
                Ok((n, root))
            })?;
            let root = recurrences.substituted(root, n, &(Linear::of(n) + from));
            recurrences.with_stack(|recurrences| {
                Ok(Self { from, sequence: recurrences.whole_sequence(root, n)?.reduced()? })
            })
        })
    }

    /// c₁, c₂, … in a(n) = c₁·a(n − 1) + c₂·a(n − 2) + ….
    pub fn coefficients(&self) -> Result<Vec<Real>> {
        polynomial(self.sequence.denominator.clone())?.coefficients[1..]
            .iter()
            .map(|term| Ok(-&term.to_real()?))
            .collect()
    }

    /// All terms that the recurrence does not give.
    pub fn initial(&self) -> Result<Vec<Real>> {
        self.sequence.first.iter().map(Value::to_real).collect()
    }

    pub fn program(&self) -> Result<String> {
        let first = self
            .sequence
            .first
            .iter()
            .zip(self.from..)
            .map(|(term, n)| Ok(format!("a({n}) = {}", spelled(term)?)));
        let first = first.collect::<Result<Vec<_>>>()?.join(", ");
        let terms = self
            .coefficients()?
            .into_iter()
            .zip(1..)
            .map(|(factor, lag)| Ok(times(&spelled(&factor.into())?, &format!("a(n-{lag})"))));
        Ok(format!(
            "{first}{}a(n) = {}",
            if first.is_empty() { "" } else { "; " },
            sum(terms.collect::<Result<Vec<_>>>()?)
        ))
    }

    pub fn generating_function(&self) -> Result<String> {
        let above = in_powers(&self.sequence.numerator()?.coefficients, "x", self.from)?;
        Ok(match &in_powers(&self.sequence.denominator, "x", 0)?[..] {
            "1" => above,
            below => format!(
                "{}/({below})",
                if above.chars().skip(1).any(|c| matches!(c, '+' | '-')) {
                    format!("({above})")
                } else {
                    above
                }
            ),
        })
    }

    /// A sum of polynomials times powers, and the index from which it holds, if each root is rational or quadratic.
    pub fn closed_form(&self) -> Result<Option<(String, i64)>> {
        let characteristic = self.sequence.characteristic()?;
        let early = characteristic.valuation()?.unwrap_or(0);
        let (whole, start) =
            (polynomial(characteristic.coefficients[early..].to_vec())?, self.from + early as i64);
        // The product with its conjugate is rational, unless it has other irrationals than the surds of one field.
        let Ok(conjugate) = Builtin::Conj.apply(&[whole.clone().value()?]) else { return Ok(None) };
        let norm = whole.times(&*Polynomial::of(&conjugate, &Symbol::x())?)?;
        if !norm.coefficients.iter().all(|term| term.as_exact_ratio().is_some()) {
            return Ok(None);
        }
        let mut others = Spectrum::of(&norm)?.0.roots().clone();
        let mut roots: Vec<Value> =
            real_roots(&others)?.into_iter().rev().map(|(root, _)| root.into()).collect();
        if roots.iter().any(|root| root.real().is_ok_and(|root| root.surd().is_none())) {
            return Ok(None);
        }
        for root in &roots {
            let minimal =
                Spectrum::of(&polynomial([algebra::neg(root)?, 1.into()])?.times(&polynomial([
                    algebra::neg(&Builtin::Conj.apply(std::slice::from_ref(root))?)?,
                    1.into(),
                ])?)?)?
                .0;
            others = others.common_factor(minimal.roots())?[1].monic()?;
        }
        while others.degree() > Some(0) {
            let Some(factor) = complex_factor(&others)? else { return Ok(None) };
            let half = algebra::div(&factor.coefficients[1], &(-2).into())?;
            let height =
                algebra::sub(&factor.coefficients[0], &algebra::mul(&half, &half)?)?.real()?.sqrt()?;
            roots.push(algebra::complex(algebra::GAUSSIAN, [half, height.into()])?);
            others = others.divide(&factor)?[0].clone();
        }
        let terms = self.sequence.terms(early as u64, 1, whole.coefficients.len() - 1)?;
        let parts =
            roots.iter().map(|root| component(&whole, &terms, root, start)).collect::<Result<Vec<_>>>()?;
        Ok(Some((sum(parts), start)))
    }
}

/// The p(n)·`root`^n in the sequence whose `terms` start at the index `start`. A complex root brings its conjugate's part too.
///
/// If the `characteristic` polynomial is G·(x − root)^m, then G takes away all other parts. What it makes of each n^j·root^n
/// gives m linear equations.
fn component(characteristic: &Polynomial, terms: &[Value], root: &Value, start: i64) -> Result<String> {
    let (mut others, mut multiplicity, factor) =
        (characteristic.clone(), 0, polynomial([algebra::neg(root)?, 1.into()])?);
    while others.degree() > Some(0) && others.at(root)?.is_zero()? {
        (others, multiplicity) = (others.divide(&factor)?[0].clone(), multiplicity + 1);
    }
    if multiplicity == 0 {
        return Ok("0".into());
    }
    let applied = |row: usize, term: &dyn Fn(usize) -> Result<Value>| {
        others.coefficients.iter().zip(row..).try_fold(Value::ZERO, |sum, (factor, place)| {
            algebra::add(&sum, &algebra::mul(factor, &term(place)?)?)
        })
    };
    let basis = |j: usize, n: i64| algebra::mul(&algebra::pow(&n.into(), j as i64)?, &algebra::pow(root, n)?);
    let left =
        matrix::build([multiplicity; 2], |row, j| applied(row, &|place| basis(j, start + place as i64)))?;
    let right = matrix::shaped(
        Shape::Column,
        (0..multiplicity).map(|row| applied(row, &|place| Ok(terms[place].clone()))),
    )?;
    let factor = in_powers(matrix::solve(&left, &right)?.elements()?, "n", 0)?;
    context::check()?;
    Ok(match &spelled(root)?[..] {
        "1" => factor,
        base if root.is_number() => times(&factor, &format!("{}^n", bracketed(base))),
        base => format!("2*real({})", times(&factor, &format!("{}^n", bracketed(base)))),
    })
}

impl Recurrences<'_> {
    /// `root` as one sequence in `n`. That of each residue class modulo q has a recurrence in the q-th power of the shift.
    fn whole_sequence(&mut self, root: Id, n: Id) -> Result<Recurrence> {
        let classes =
            self.classes(root, n, |analysis: &mut Analysis, node| Ok(analysis.spectra(node)?.of(n)))?;
        let all = classes.each[1..]
            .iter()
            .try_fold(classes.each[0].1.clone(), |all, (_, other)| all.plus(other))?
            .characteristic()?;
        let (step, early) = (classes.each.len(), classes.start as usize);
        if early + (all.coefficients.len() - 1) * step > MOST_FIRST_TERMS {
            return Err(Error::limit(format!(
                "no recurrence is found that needs at most {MOST_FIRST_TERMS} first terms"
            )));
        }
        let mut denominator = algebra::zeros((all.coefficients.len() - 1) * step + early + 1)?;
        denominator
            .iter_mut()
            .step_by(step)
            .zip(all.coefficients.iter().rev())
            .for_each(|(place, term)| *place = term.clone());
        let points = (0..denominator.len() as i64 - 1).map(|place| [(n, place.into())].into_iter().collect());
        Ok(Recurrence { first: self.values(root, points)?, denominator })
    }
}
