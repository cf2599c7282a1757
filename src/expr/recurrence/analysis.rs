//! What kind of function of its variables a node is, while each of them runs through the integers from 0.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::sequence::Recurrence;
use super::spectrum::{Spectra, Spectrum, polynomial};
use super::{Point, Recurrences, refusal};
use crate::expr::algebra::{self, matrix};
use crate::expr::graph::{Id, Op};
use crate::expr::value::{Algebraic, Polynomial, Symbol};
use crate::expr::{Builtin, Value};
use crate::linear::Linear;
use crate::{Error, Int, context};

#[derive(Clone, Debug)]
pub(super) enum Behaviour {
    Constant(Value),
    /// A linear form that is not constant, over a positive integer. It is no float.
    Line(Linear<Id>, Int),
    Recurrent(Spectra),
    /// Its values over one period of its one variable.
    Periodic(Id, Arc<[i64]>),
}

/// Why a node has no [`Behaviour`] yet.
#[derive(Debug)]
pub(super) enum Obstacle {
    /// The values of this variable below this number are cases of their own.
    Threshold(Id, Int),
    /// So are its residues modulo this number.
    Residue(Id, Int),
    /// It matters which of the two is greater.
    Order(Id, Id),
    Refusal(Error),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Refusal(error)
    }
}

pub(super) type Outcome<T> = Result<T, Obstacle>;

pub(super) struct Analysis<'r, 'a> {
    pub recurrences: &'r mut Recurrences<'a>,
    /// The variables of the enclosing sums, the innermost last. Each runs from 0 to its form.
    pub ranges: Vec<(Id, Linear<Id>)>,
    pub known: FxHashMap<Id, Behaviour>,
    pub work: Work,
}

/// What a proof rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Work {
    /// The highest order of a recurrence whose first terms were evaluated.
    pub order: u64,
    /// The values that were computed.
    pub values: u64,
    /// The longest period of remainders.
    pub period: u64,
    /// Whether the greatest root of a recurrence decided a sign.
    pub has_dominant_root: bool,
}

impl Behaviour {
    pub fn spectra(&self) -> Outcome<Spectra> {
        Ok(match self {
            Self::Constant(_) => Spectra::default(),
            Self::Line(form, _) => Spectra::along(&Spectrum::of_degree(1), &form.terms)?,
            Self::Recurrent(spectra) => spectra.clone(),
            Self::Periodic(variable, table) => return Err(Obstacle::Residue(*variable, table.len().into())),
        })
    }

    pub fn as_line(&self) -> Option<(Linear<Id>, Int)> {
        match self {
            Self::Constant(value) => value.as_exact_ratio().map(|(above, below)| (above.into(), below)),
            Self::Line(form, below) => Some((form.clone(), below.clone())),
            Self::Recurrent(_) | Self::Periodic(..) => None,
        }
    }

    fn of_line(form: Linear<Id>, below: Int) -> Self {
        let common = form.numbers().fold(below.clone(), |common, number| common.gcd(number))
            * i64::from(below.signum());
        let (form, below) = (form.map(|number| number.floor_div(&common)), below.floor_div(&common));
        match form.as_constant() {
            Some(above) => Self::Constant(crate::Rational::reduced(above.clone(), below).into()),
            None => Self::Line(form, below),
        }
    }
}

/// The floor of `form`/`below`, once each variable's multiple in it is an integer.
pub(super) fn floor_of_line(form: &Linear<Id>, below: &Int) -> Outcome<Linear<Id>> {
    match form.terms.iter().rfind(|(_, factor)| !factor.floor_mod(below).is_zero()) {
        Some((&variable, factor)) => Err(Obstacle::Residue(variable, below.floor_div(&below.gcd(factor)))),
        None => Ok(form.map(|number| number.floor_div(below))),
    }
}

/// Whether a value is made of numbers alone. A residue is not, as a fraction of it may have no meaning.
fn is_free_of_residues(value: &Value) -> bool {
    value.find(Value::as_residue).is_none()
}

impl<'r, 'a> Analysis<'r, 'a> {
    pub fn new(recurrences: &'r mut Recurrences<'a>) -> Self {
        Self { recurrences, ranges: Vec::new(), known: FxHashMap::default(), work: Work::default() }
    }

    pub fn refuse<T>(&self, id: Id, what: &str) -> Outcome<T> {
        Err(self.recurrences.graph.locate(refusal(what), id).into())
    }

    pub fn shape(&mut self, id: Id) -> Outcome<Behaviour> {
        if let Some(known) = self.known.get(&id) {
            return Ok(known.clone());
        }
        context::check()?;
        let shape = self.read(id).map_err(|obstacle| match obstacle {
            Obstacle::Refusal(error) => Obstacle::Refusal(self.recurrences.graph.locate(error, id)),
            split => split,
        });
        shape.inspect(|shape| drop(self.known.insert(id, shape.clone())))
    }

    /// The shape of `id` where the variables of sums have no end, so that it may be evaluated anywhere.
    pub fn shape_everywhere(&mut self, id: Id) -> Outcome<Behaviour> {
        if self.ranges.is_empty() {
            return self.shape(id);
        }
        let (ranges, known) = (std::mem::take(&mut self.ranges), std::mem::take(&mut self.known));
        let shape = self.shape(id);
        (self.ranges, self.known) = (ranges, known);
        shape
    }

    pub fn spectra(&mut self, id: Id) -> Outcome<Spectra> {
        match self.shape(id)? {
            Behaviour::Constant(value) if !is_free_of_residues(&value) => self.refuse(id, "a residue"),
            shape => shape.spectra(),
        }
    }

    /// `id` as an index.
    pub fn index(&mut self, id: Id) -> Outcome<Linear<Id>> {
        let shape = self.shape(id)?;
        let Some((form, below)) = shape.as_line() else {
            return shape.spectra().and_then(|_| self.refuse(id, "an index that is not linear"));
        };
        let floor = floor_of_line(&form, &below)?;
        if below == 1 { Ok(floor) } else { Err(Error::domain("an index is not an integer").into()) }
    }

    /// Requires `form` to be at least `least`.
    pub fn require(&self, form: &Linear<Id>, least: impl Into<Int>, id: Id) -> Outcome<()> {
        if self.is_natural(&(form - least.into()))? { Ok(()) } else { self.refuse(id, "these first terms") }
    }

    /// Whether `form` is at least 0, if that is the same everywhere.
    pub fn is_natural(&self, form: &Linear<Id>) -> Outcome<bool> {
        let least = |mut form: Linear<Id>| {
            for (variable, last) in self.ranges.iter().rev() {
                let factor = form.terms.remove(variable).unwrap_or_default();
                form = form + last * &factor.min(Int::ZERO);
            }
            form
        };
        let sides = [least(form.clone()), least(-form - 1)];
        if let Some(side) = sides.iter().position(|side| side.numbers().all(|number| !number.is_negative())) {
            return Ok(side == 0);
        }
        let rising =
            sides.iter().find(|side| side.terms.values().all(|factor| *factor > 0) && !side.terms.is_empty());
        let extreme = |sign: i64| {
            form.terms
                .iter()
                .max_by_key(|(_, factor)| *factor * sign)
                .map_or(Id(0), |(&variable, _)| variable)
        };
        Err(
            match (
                rising.and_then(|side| Some((side, side.terms.first_key_value()?))),
                self.ranges.iter().rfind(|(inner, _)| form.terms.contains_key(inner)),
            ) {
                (Some((side, (&variable, factor))), _) => {
                    Obstacle::Threshold(variable, -side.constant.floor_div(factor))
                }
                (None, Some(&(inner, _))) => Obstacle::Threshold(inner, 1.into()),
                (None, None) => Obstacle::Order(extreme(1), extreme(-1)),
            },
        )
    }

    fn read(&mut self, id: Id) -> Outcome<Behaviour> {
        let operands = self.recurrences.graph[id].operands.clone();
        match self.recurrences.graph[id].op {
            Op::Constant(_) => Ok(Behaviour::Constant(self.recurrences.value(id, &mut Point::default())?)),
            Op::Variable => Ok(Behaviour::Line(Linear::of(id), 1.into())),
            Op::Fail(error) => Err(self.recurrences.graph.error(error).clone().into()),
            Op::Apply(builtin) => self.apply(id, builtin, &operands),
            Op::Select => match self.shape(operands[0])? {
                Behaviour::Periodic(variable, table) => self.selection_by_table(variable, &table, &operands),
                _ => self.truth(operands[0]).and_then(|truth| self.shape(operands[2 - usize::from(truth)])),
            },
            Op::Connective(_) => self.by_definition(id),
            Op::After => {
                operands.iter().try_fold(Behaviour::Constant(Value::ZERO), |_, &operand| self.shape(operand))
            }
            Op::Sum => self.sum(id),
            Op::Call(function) => self.call(id, function, &operands),
            Op::Quantifier { .. } | Op::Least => self.refuse(id, "a quantifier or a search"),
            Op::Closure(_) | Op::Round(_) | Op::Written(_) => self.refuse(id, "this value"),
        }
    }

    pub fn by_definition(&mut self, id: Id) -> Outcome<Behaviour> {
        match (self.recurrences.graph.definition(id), self.recurrences.graph[id].op) {
            (Some(definition), _) => self.shape(definition),
            (None, Op::Apply(builtin)) => self.refuse(
                id,
                &format!(
                    "{} of these arguments",
                    crate::error::quote(builtin.name().trim_matches(['(', ')']))
                ),
            ),
            (None, _) => self.refuse(id, "this term"),
        }
    }

    fn apply(&mut self, id: Id, builtin: Builtin, operands: &[Id]) -> Outcome<Behaviour> {
        use Builtin::{
            Add, Binomial, Cell, Div, Equal, Fibonacci, Floor, Gcd, ImaginaryPart, Index, Less, LessEqual,
            Lucas, Mod, Mul, Neg, PolCoef, Pow, RealPart, Remainder, Rows, Sub, Transpose, Vector, Whole,
        };
        let shapes = match operands.iter().map(|&operand| self.shape(operand)).collect::<Outcome<Vec<_>>>() {
            Err(Obstacle::Refusal(_)) if builtin == Equal && self.holds_by_induction(id, operands)? => {
                return Ok(Behaviour::Constant(1.into()));
            }
            Err(Obstacle::Refusal(error))
                if matches!(builtin, Less | LessEqual | Equal) && self.recurrences.graph.has_quotient(id) =>
            {
                return self.comparison_of_quotients(builtin, operands).map_err(|obstacle| {
                    if let Obstacle::Refusal(_) = obstacle { error.into() } else { obstacle }
                });
            }
            Err(Obstacle::Refusal(_))
                if builtin.is_comparison() && !matches!(builtin, Less | LessEqual | Equal) =>
            {
                return self.by_definition(id);
            }
            shapes => shapes?,
        };
        let constant = |shape: &Behaviour| {
            if let Behaviour::Constant(value) = shape { Some(value.clone()) } else { None }
        };
        if let Some(values) = shapes.iter().map(constant).collect::<Option<Vec<_>>>() {
            // A long term is a constant whose value may never be needed.
            return match builtin.fold(&values) {
                None if matches!(builtin, Fibonacci | Lucas | Pow) => {
                    Ok(Behaviour::Recurrent(Spectra::default()))
                }
                folded => Ok(Behaviour::Constant(folded.unwrap_or_else(|| builtin.apply(&values))?)),
            };
        } else if shapes.iter().any(|shape| matches!(shape, Behaviour::Periodic(..))) {
            return self.by_table(
                &shapes,
                &mut |values| builtin.apply_quickly(values),
                builtin.quick(shapes.len()),
            );
        }
        let lines = shapes.iter().map(Behaviour::as_line).collect::<Option<Vec<_>>>().unwrap_or_default();
        let is_zero = |shape: &Behaviour| constant(shape).is_some_and(|value| value.word() == Some(0));
        Ok(match (builtin, &lines[..], &shapes[..]) {
            (Add, [(x, p), (y, q)], _) => Behaviour::of_line(x * q + y * p, p * q),
            (Sub, [(x, p), (y, q)], _) => Behaviour::of_line(x * q - y * p, p * q),
            (Neg, [(x, p)], _) => Behaviour::of_line(-x, p.clone()),
            (Mul, [(x, p), (y, q)] | [(y, q), (x, p)], _) if y.terms.is_empty() => {
                Behaviour::of_line(x * &y.constant, p * q)
            }
            (Div, [(x, p), (y, q)], _) if y.terms.is_empty() && !y.is_zero() => {
                Behaviour::of_line(x * q, p * &y.constant)
            }
            (Floor, [(x, p)], _) => Behaviour::of_line(floor_of_line(x, p)?, 1.into()),
            (Whole, [_], _) => Behaviour::of_line(self.index(operands[0])?, 1.into()),
            (Mul, _, [Behaviour::Recurrent(_), zero] | [zero, Behaviour::Recurrent(_)])
                if is_zero(zero) && self.recurrences.graph.is_number(id) =>
            {
                zero.clone()
            }
            (Add | Sub | Vector | Rows, ..) => {
                let first = self.spectra(operands[0])?;
                Behaviour::Recurrent(
                    operands[1..]
                        .iter()
                        .try_fold(first, |all, &other| Ok::<_, Obstacle>(all.plus(&self.spectra(other)?)?))?,
                )
            }
            (Neg | Transpose, ..)
            | (Index, _, [_, Behaviour::Constant(_)])
            | (Cell, _, [_, Behaviour::Constant(_), Behaviour::Constant(_)]) => {
                Behaviour::Recurrent(self.spectra(operands[0])?)
            }
            (RealPart | ImaginaryPart, ..) if !self.recurrences.graph.has_float(operands[0]) => {
                Behaviour::Recurrent(self.spectra(operands[0])?)
            }
            (Mul, ..) => Behaviour::Recurrent(self.spectra(operands[0])?.times(&self.spectra(operands[1])?)?),
            (Div, ..) => {
                Behaviour::Recurrent(self.spectra(operands[0])?.times(&self.reciprocal(operands[1])?)?)
            }
            (Pow, _, [_, Behaviour::Constant(exponent)]) => self.constant_power(id, operands[0], exponent)?,
            (Pow, _, [Behaviour::Constant(base), Behaviour::Line(form, below)]) => {
                self.powers(id, base, &floor_of_line(form, below)?)?
            }
            (Fibonacci | Lucas, ..) => {
                let index = self.index(operands[0])?;
                Behaviour::Recurrent(Spectra::along(
                    &Spectrum::of(&polynomial([-1, -1, 1])?)?.0,
                    &index.terms,
                )?)
            }
            (PolCoef, _, [Behaviour::Constant(function), _]) => {
                self.coefficient(id, function, operands[1])?
            }
            (Binomial, _, [_, _]) => self.binomial(id, operands)?,
            (Less | LessEqual | Equal, ..) => self.comparison(id, builtin, operands)?,
            (Floor | Whole, ..) => self.floor(id, operands[0])?,
            (Remainder | Mod, _, [_, Behaviour::Constant(modulus)]) => {
                self.remainder(id, operands[0], modulus)?
            }
            (Gcd, _, [_, Behaviour::Constant(_)] | [Behaviour::Constant(_), _]) => {
                let (x, modulus) = if constant(&shapes[0]).is_some() {
                    (operands[1], operands[0])
                } else {
                    (operands[0], operands[1])
                };
                let whole = self.recurrences.graph.apply(Whole, &[x]);
                let rest = self.recurrences.graph.apply(Remainder, &[whole, modulus]);
                let reduced = self.recurrences.graph.apply(Gcd, &[rest, modulus]);
                if matches!(self.shape(rest)?, Behaviour::Constant(_) | Behaviour::Periodic(..)) {
                    self.shape(reduced)?
                } else {
                    self.by_definition(id)?
                }
            }
            _ => self.by_definition(id)?,
        })
    }

    /// The spectra of 1/`id`, which must be a product of powers.
    fn reciprocal(&mut self, id: Id) -> Outcome<Spectra> {
        self.shape_everywhere(id)?;
        let spectra = self.spectra(id)?;
        if spectra.cases() > 1 || self.recurrences.graph.has_matrix(id) {
            return self.refuse(id, "a quotient by this");
        } else if self.recurrences.value(id, &mut Point::default())?.is_zero()? {
            return Err(Error::division_by_zero().into());
        }
        Ok(Spectra(
            spectra
                .0
                .iter()
                .map(|(&variable, spectrum)| Ok((variable, spectrum.along(&(-1).into())?)))
                .collect::<crate::Result<_>>()?,
        ))
    }

    fn constant_power(&mut self, id: Id, base: Id, exponent: &Value) -> Outcome<Behaviour> {
        let Some(exponent) = exponent.as_int().filter(|exponent| exponent.bits() < 16) else {
            return self.refuse(id, "this power");
        };
        let spectra = if exponent.is_negative() { self.reciprocal(base)? } else { self.spectra(base)? };
        Ok(Behaviour::Recurrent(match exponent.is_zero() {
            true => Spectra::default(),
            false => algebra::power_by_squaring(&spectra, &exponent.abs(), Spectra::times)?,
        }))
    }

    /// `base`^`exponent`, for a rational, a surd, a complex number or a matrix of rationals.
    fn powers(&mut self, id: Id, base: &Value, exponent: &Linear<Id>) -> Outcome<Behaviour> {
        let x = Polynomial::monomial(&Symbol::x())?;
        let exact = if base.is_number() { base.real()?.simplified()?.into() } else { base.clone() };
        let characteristic = match base.as_slice() {
            Some(_) => matrix::determinant(&algebra::sub(&x, base)?)?,
            None => algebra::mul(
                &algebra::sub(&x, &exact)?,
                &algebra::sub(&x, &Builtin::Conj.apply(std::slice::from_ref(&exact))?)?,
            )?,
        };
        let characteristic = Polynomial::of(&characteristic, &Symbol::x())?;
        if !characteristic.coefficients.iter().all(|term| term.as_exact_ratio().is_some())
            || base.variable().is_some()
        {
            return self.refuse(id, "the powers of a number that is neither rational nor quadratic");
        }
        let (mut spectrum, zeros) = Spectrum::of(&characteristic)?;
        if base.as_slice().is_none() {
            spectrum.multiplicity = 1;
        }
        match (zeros, self.is_natural(&(exponent - Int::from(zeros)))) {
            (0, _) | (_, Ok(true)) => Ok(Behaviour::Recurrent(Spectra::along(&spectrum, &exponent.terms)?)),
            (_, outcome) => outcome.and_then(|_| self.refuse(id, "this power")),
        }
    }

    fn coefficient(&mut self, id: Id, function: &Value, index: Id) -> Outcome<Behaviour> {
        let parts = match function.as_algebraic() {
            Some(Algebraic::Quotient(parts)) => parts.clone(),
            Some(Algebraic::Polynomial(own)) => [own.clone(), own.with(vec![1.into()])?],
            None if function.is_number() => [polynomial([function.clone()])?, polynomial([1])?],
            _ => return self.refuse(id, "a series that is no rational function"),
        };
        if !parts.iter().flat_map(|part| &part.coefficients).all(|term| term.as_exact_ratio().is_some()) {
            return self.refuse(id, "a rational function whose coefficients are not rational");
        }
        let ((spectrum, start), index) = (
            Spectrum::of(&Recurrence::of_quotient(function, &parts)?.characteristic()?)?,
            self.index(index)?,
        );
        self.require(&index, start, id)?;
        Ok(Behaviour::Recurrent(Spectra::along(&spectrum, &index.terms)?))
    }

    /// A binomial coefficient that is a polynomial.
    fn binomial(&mut self, id: Id, operands: &[Id]) -> Outcome<Behaviour> {
        let bottom = self.index(operands[1])?;
        let degree = match bottom.as_constant() {
            Some(degree) => degree.clone(),
            None => {
                let top = self.index(operands[0])?;
                let Some(degree) = (&top - &bottom).as_constant().cloned() else {
                    return self.refuse(id, "this binomial coefficient");
                };
                self.require(&top, 0, id)?;
                degree
            }
        };
        let spectra = self.spectra(operands[0])?;
        if degree.is_negative() {
            return Ok(Behaviour::Constant(Value::ZERO));
        }
        Ok(Behaviour::Recurrent(if degree.is_zero() {
            Spectra::default()
        } else {
            algebra::power_by_squaring(&spectra.plus(&Spectra::default())?, &degree, Spectra::times)?
        }))
    }
}
