//! The arithmetic that leads to a long number, with all short values filled in, so that it can be run in any [`Ring`].

use super::refusal;
use super::ring::{Residues, Ring, Scaled, WordResidues};
use super::sequence::{self, Recurrence};
use crate::ball::{Ball, Constant};
use crate::expr::Value;
use crate::fibonacci::Sequence;
use crate::int::Modulus;
use crate::real::Real;
use crate::{Int, Result};

/// The operands are the places of earlier steps.
pub(super) enum Step {
    Short(Value),
    Add(usize, usize),
    Neg(usize),
    Mul(usize, usize),
    /// The quotient, or its floor if the flag is set.
    Div(usize, usize, bool),
    Power(usize, Int),
    Golden(Sequence, Int),
    /// The denominator of a recurrence, its first terms, and an index.
    Term(Vec<Value>, Vec<usize>, Int),
}

#[derive(Default)]
pub(super) struct Plan {
    pub steps: Vec<Step>,
    pub is_long: bool,
}

impl Plan {
    pub fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    pub fn term(&mut self, sequence: &Recurrence, index: Int) -> Step {
        let first = sequence.first.iter().map(|term| self.push(Step::Short(term.clone()))).collect();
        self.is_long = true;
        Step::Term(sequence.denominator.clone(), first, index)
    }

    pub fn run<R: Ring>(&self, ring: &R, root: usize) -> Result<R::Number> {
        let mut done: Vec<R::Number> = Vec::with_capacity(root + 1);
        for step in &self.steps[..=root] {
            done.push(match step {
                Step::Short(value) => ring.of(value),
                Step::Add(x, y) => ring.add(&done[*x], &done[*y]),
                Step::Neg(x) => ring.neg(&done[*x]),
                Step::Mul(x, y) => ring.mul(&done[*x], &done[*y]),
                Step::Div(x, y, floors) => ring.div(&done[*x], &done[*y], *floors),
                Step::Power(x, exponent) => ring.power(&done[*x], exponent),
                Step::Golden(sequence, index) => ring.golden(*sequence, index).unwrap_or_else(|| {
                    // The terms at negative indices have a recurrence of their own.
                    let (sign, first) = (i64::from(index.signum()), sequence.term(&Int::ZERO)?);
                    let first = [ring.of(&first.into())?, ring.of(&sequence.term(&sign.into())?.into())?];
                    sequence::term(ring, &[1, -sign, -1].map(Value::from), &first, &index.abs())
                }),
                Step::Term(denominator, first, index) => sequence::term(
                    ring,
                    denominator,
                    &first.iter().map(|&place| done[place].clone()).collect::<Vec<_>>(),
                    index,
                ),
            }?);
        }
        Ok(done.swap_remove(root))
    }

    /// The remainder modulo a positive integer. The work is done modulo that times all the divisors.
    pub fn remainder(&self, root: usize, modulus: &Int) -> Result<Int> {
        let mut wider = modulus.clone().max(2.into());
        for step in &self.steps {
            match step {
                Step::Div(_, divisor, _) => match &self.steps[*divisor] {
                    Step::Short(divisor) if *divisor.int()? > 0 => wider *= &*divisor.int()?,
                    _ => return Err(refusal("this quotient")),
                },
                Step::Short(value) if value.is_float() || !value.is_number() => {
                    return Err(refusal("a value that is no integer"));
                }
                _ => {}
            }
        }
        let rest = match wider.to_i64() {
            Some(word) => self.run(&WordResidues(word as u64), root)?.into(),
            None => self.run(&Residues(wider.clone(), Modulus::new(&wider)), root)?,
        };
        Ok(rest.floor_mod(modulus))
    }

    /// The natural logarithm, and the sign. More digits are taken until the ball has those that are asked for.
    pub fn logarithm(self, root: usize) -> Option<(Real, bool)> {
        let at = move |digits: i64| {
            let scaled = (0..6).find_map(|round| {
                self.run(&Scaled((digits + 40) << round), root)
                    .ok()
                    .filter(|(ball, _)| ball.has_digits(digits + 2))
            });
            let (ball, exponent) = scaled?;
            let (is_negative, digits) = (ball.sign()?.is_lt(), digits + exponent.decimal_len() as i64 + 2);
            let whole = Constant::Ln10.ball(digits)?.mul(&Ball::exact(exponent), digits);
            Some((if is_negative { ball.neg() } else { ball }.ln(digits)?.add(&whole, digits), is_negative))
        };
        let (_, is_negative) = at(20)?;
        Some((
            Real::approximated("the logarithm of a long number", move |digits| Some(at(digits)?.0)).ok()?,
            is_negative,
        ))
    }
}
