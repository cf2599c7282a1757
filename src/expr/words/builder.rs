//! Collects the operations of a formula, and turns linear forms in its columns into operations.

use super::floor::{Floor, MAX_WHOLE, Term};
use super::{BallColumn, BallStep, Column, Step, WordStep};
use crate::Rational;
use crate::expr::builtins::Builtin;
use crate::real::Real;

/// A sum of multiples of columns and a constant, with exact coefficients.
pub(super) type Linear = crate::linear::Linear<Column, Real>;

/// The operations of a formula so far.
#[derive(Default)]
pub(super) struct Builder {
    pub steps: Vec<Step>,
    pub words: usize,
    pub balls: usize,
    pub in_words: Vec<Builtin>,
}

impl Builder {
    fn word_steps(&self) -> impl Iterator<Item = &WordStep> {
        self.steps.iter().filter_map(|step| if let Step::Word(step) = step { Some(step) } else { None })
    }

    /// The column of `step`. A linear one that is there already is not repeated.
    pub fn word(&mut self, step: WordStep) -> Column {
        let is_same = |known: &WordStep| match (known, &step) {
            (WordStep::Affine(terms, constant), WordStep::Affine(others, other)) => {
                (terms, constant) == (others, other)
            }
            (WordStep::Floor(known), WordStep::Floor(floor)) => known == floor,
            _ => false,
        };
        let known = self.word_steps().position(is_same);
        known.unwrap_or_else(|| {
            self.steps.push(Step::Word(step));
            self.words += 1;
            self.words - 1
        })
    }

    pub fn ball(&mut self, step: BallStep) -> BallColumn {
        self.steps.push(Step::Ball(step));
        self.balls += 1;
        self.balls - 1
    }

    /// The values of a form whose coefficients are words.
    pub fn column(&mut self, form: &Linear) -> Option<Column> {
        let word = |x: &Real| x.as_int()?.to_i64();
        let terms =
            form.terms.iter().map(|(column, x)| Some((*column, word(x)?))).collect::<Option<Vec<_>>>()?;
        Some(match (&terms[..], word(&form.constant)?) {
            (&[(column, 1)], 0) => column,
            (_, constant) => self.word(WordStep::Affine(terms, constant)),
        })
    }

    /// A rational form as a column over a constant.
    pub fn fraction(&mut self, form: &Linear) -> Option<(Column, Real)> {
        let denominator = Real::from(form.denominator()?);
        Some((self.column(&form.times(&denominator)?)?, denominator))
    }

    /// The product of any `form` and a column.
    pub fn product(&mut self, form: &Linear, column: Column) -> Option<Linear> {
        let mut product = Linear::of(column).times(&form.constant)?;
        for (other, coefficient) in &form.terms {
            let both = self.word(WordStep::Binary(i64::checked_mul, *other, column));
            product = product.plus(&Linear::of(both).times(coefficient)?)?;
        }
        Some(product)
    }

    /// The floor of `form`, as an integral form. Integer parts stay symbolic, so the constant may be of any length.
    pub fn floor(&mut self, form: &Linear) -> Option<Linear> {
        let mut form = form.try_map(|x| x.simplified().ok())?;
        // The values of a rational form would often be integers, which fixed point cannot decide. They are all
        // multiples of 1/d, so adding 1/2d changes no floor and keeps them clear of the integers.
        if let Some(denominator) = form.denominator() {
            form = form.plus(&Linear::constant(Rational::new(1.into(), denominator * 2).ok()?.into()))?;
        }
        let whole = form.constant.floor().ok()?;
        let offset = form.constant.try_sub(&(&whole).into()).ok()?.floor_scaled(64).ok()?.to_u64()?;
        let (mut integral, mut terms) = (Linear::constant(whole.into()), Vec::new());
        for (column, coefficient) in form.terms {
            if coefficient.as_int().is_some() {
                integral.terms.insert(column, coefficient);
                continue;
            }
            let scaled = coefficient.floor_scaled(128).ok()?;
            let whole = &scaled >> 128;
            let fraction = (scaled - (&whole << 128)).to_u128()?;
            terms.push(Term {
                column,
                whole: whole.to_i64().filter(|whole| whole.abs() < MAX_WHOLE)?,
                fraction,
            });
        }
        let is_input = |column| matches!(self.word_steps().nth(column), Some(WordStep::Input(_)));
        let is_stepped = match terms[..] {
            [] => return Some(integral),
            [Term { column, .. }] => is_input(column),
            _ => false,
        };
        integral.plus(&Linear::of(self.word(WordStep::Floor(Floor { terms, offset, is_stepped }))))
    }

    /// Balls that hold the values of `form`.
    pub fn enclose(&mut self, form: &Linear) -> Option<BallColumn> {
        let constant = |this: &mut Self, x: &Real| Some(this.ball(BallStep::Constant(x.float_ball().ok()??)));
        if form.is_integral() && !form.terms.is_empty() {
            let column = self.column(form)?;
            return Some(self.ball(BallStep::OfWord(column)));
        }
        let mut sum = constant(self, &form.constant)?;
        for (column, coefficient) in &form.terms {
            let (x, coefficient) = (self.ball(BallStep::OfWord(*column)), constant(self, coefficient)?);
            let product = self.ball(BallStep::Binary(|x, y| x * y, x, coefficient));
            sum = self.ball(BallStep::Binary(|x, y| x + y, sum, product));
        }
        Some(sum)
    }
}
