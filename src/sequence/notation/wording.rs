//! Reads values that are put in words, such as "the numerator of x" and "the least k > 0 such that P".

use super::known::{KNOWN, Known};
use super::term::{Head, Loop, Term};
use super::token::is_id;
use super::{Certainty, Reader};

const FUNCTIONS: &[(&str, &str)] = &[
    ("numerator|numerators of", "numerator(#1)"),
    ("denominator|denominators of", "denominator(#1)"),
    ("nearest integer to", "round(#1)"),
    ("integer nearest to?", "round(#1)"),
    ("integer part of", "floor(#1)"),
    ("floor of", "floor(#1)"),
    ("fractional part of", "frac(#1)"),
    ("square root of", "sqrt(#1)"),
    ("parity of", "(#1%2)"),
    ("digit sum of", "sumdigits(#1)"),
    ("sum of the? digits of", "sumdigits(#1)"),
    ("number of divisors of", "numdiv(#1)"),
    ("sum of the? divisors of", "sigma(#1)"),
];

impl Reader<'_> {
    pub fn in_words(&mut self) -> Option<Term> {
        self.take("the");
        self.lower(Certainty::Usual);
        if let Some((_, text)) = FUNCTIONS.iter().find(|(phrase, _)| self.take(phrase)) {
            let start = self.cursor.at;
            let first = self.product()?;
            if !(self.cursor.sees("+|-|mod") && self.doubt(super::doubt::Doubt::Words)) {
                return Some(Term::template(text, [first]));
            }
            self.cursor.at = start;
            return self.value().map(|value| Term::template(text, [value]));
        }
        self.attempt(Self::least).or_else(|| self.root())
    }

    /// "The least k > 0 such that P". It must say where k starts.
    fn least(&mut self) -> Option<Term> {
        self.need("least|smallest")?;
        let from = [("positive", 1), ("nonnegative", 0)]
            .into_iter()
            .find(|(word, _)| self.take(word))
            .map(|pair| pair.1.into());
        self.take("integer|number");
        let variable = self.simple()?.as_name()?.to_owned();
        let step = [(">", 1), (">=", 0)].into_iter().find(|(sign, _)| self.take(sign));
        let from = step.map_or(from, |(_, step)| Some(self.simple()?.plus(step)))?;
        (self.take("such that") || self.take("for which") || self.take("with")).then_some(())?;
        let outer = self.member.replace(variable.clone());
        let condition = self.condition();
        self.member = outer;
        Some(Term { head: Head::Loop(Loop::Least, variable), parts: vec![from, condition?] })
    }

    /// "The positive root of x^3 - x - 1". It has no value unless there is just one.
    fn root(&mut self) -> Option<Term> {
        self.take("unique");
        let is_positive = self.take("positive real?") || self.need("real").map(|()| false)?;
        self.need("root|zero|solution x? of|to")?;
        let left = self.value()?;
        let polynomial = self
            .attempt(|this| this.need("=").and_then(|()| this.value()))
            .into_iter()
            .fold(left, |left, right| left.with("-", right));
        Some(Term { head: Head::Loop(Loop::Root { is_positive }, "x".into()), parts: vec![polynomial] })
    }

    /// Words such as "the golden ratio", "Lucas numbers A000032" or "the (k+1)-st Fibonacci number".
    pub fn description(&mut self) -> Option<Term> {
        self.attempt(|this| {
            this.take("the");
            let end =
                if this.cursor.sees("(") { this.cursor.closing(this.cursor.at)? } else { this.cursor.at };
            let index = match this.cursor.end_of("- th|st|nd|rd", end + 1) {
                Some(_) => Some(if end > this.cursor.at { this.enclosed()? } else { this.simple()? }),
                None => None,
            };
            this.cursor.at += 2 * usize::from(index.is_some());
            let known = KNOWN.iter().find(|known| !known.phrase.is_empty() && this.take(known.phrase))?;
            if this.cursor.touches(0) && this.cursor.sees("(|[|_") {
                return None;
            } else if is_id(this.cursor.peek(0))
                && Known::named(this.cursor.peek(0)).is_some_and(|other| other.key() == known.key())
            {
                this.cursor.at = if this.cursor.touches(1) && this.cursor.peek(1) == "(" {
                    this.cursor.closing(this.cursor.at + 1)?
                } else {
                    this.cursor.at
                } + 1;
            }
            Some(index.map_or_else(|| Term::name(known.key()), |index| Term::call(known.key(), [index])))
        })
    }
}
