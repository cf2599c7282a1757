//! Comparisons, floors and remainders of sequences, which are settled by their first values.

use std::cmp::Ordering;

use super::analysis::{Analysis, Behaviour, Obstacle, Outcome};
use super::ring::{Ring, WordResidues};
use super::sequence::Recurrence;
use super::spectrum::{Spectra, Spectrum};
use super::{Point, growth};
use crate::expr::builtins::Quick;
use crate::expr::graph::{Id, Op};
use crate::expr::{Builtin, Value, algebra};
use crate::{Error, Int, Result, context};

/// The most values that settle one identity.
const MOST_CASES: u64 = 1 << 20;
/// The longest period of remainders.
const LONGEST_PERIOD: usize = 1 << 26;
/// Up to this period, each residue is a case of its own.
const SHORT_PERIOD: usize = 16;

impl Analysis<'_, '_> {
    /// The values of `id` at the points whose coordinates are below the orders, with the last variable changing fastest.
    fn grid(&mut self, id: Id, spectra: &Spectra) -> Result<Vec<Value>> {
        if spectra.cases() > MOST_CASES {
            return Err(Error::limit(format!("a proof of this would take over {MOST_CASES} values")));
        }
        self.work.values += spectra.cases();
        self.work.order =
            spectra.0.values().fold(self.work.order, |most, spectrum| most.max(spectrum.order() as u64));
        let point = |mut number: u64| {
            let mut point = Point::default();
            for (&variable, spectrum) in spectra.0.iter().rev() {
                point.insert(variable, ((number % spectrum.order() as u64) as i64).into());
                number /= spectrum.order() as u64;
            }
            point
        };
        self.recurrences.values(id, (0..spectra.cases()).map(point))
    }

    /// `id` as a sequence in `variable`, with the other variables at 0.
    pub fn sequence(&mut self, id: Id, variable: Id, spectrum: &Spectrum) -> Result<Recurrence> {
        let first = self.grid(id, &Spectra([(variable, spectrum.clone())].into()))?;
        Ok(Recurrence::new(&spectrum.characteristic()?, first))
    }

    /// The variables on which `class` of the value of `id` depends.
    fn changing(
        &mut self,
        id: Id,
        spectra: &Spectra,
        class: impl Fn(&Value) -> Result<Value>,
    ) -> Result<(Vec<Id>, Vec<Value>)> {
        let wider = spectra.0.iter().map(|(&variable, spectrum)| {
            // The order grows by at least one, so that the grid holds the differences too.
            let one = spectrum.with_constant()?;
            Ok((
                variable,
                if one.order() > spectrum.order() { one } else { spectrum.times(&Spectrum::of_degree(1))? },
            ))
        });
        let wider = Spectra(wider.collect::<Result<_>>()?);
        let (values, mut stride, mut changing) = (self.grid(id, &wider)?, 1, Vec::new());
        let classes = algebra::each(&values, class)?;
        for (&variable, spectrum) in wider.0.iter().rev() {
            let mut later = (0..classes.len()).filter(|place| place / stride % spectrum.order() > 0);
            let is_level = later.try_fold(true, |all, place| {
                Ok::<_, Error>(all && classes[place].equals(&classes[place - stride])?)
            })?;
            changing.extend((!is_level).then_some(variable));
            stride *= spectrum.order();
        }
        Ok((changing, values))
    }

    /// Whether `id` is not zero, if that is the same everywhere.
    pub fn truth(&mut self, id: Id) -> Outcome<bool> {
        match self.shape(id)? {
            Behaviour::Constant(value) => Ok(value.is_true()?),
            _ => Ok(self.sign(id)?.is_ne()),
        }
    }

    pub fn sign(&mut self, id: Id) -> Outcome<Ordering> {
        if let Some((form, _)) = self.shape(id)?.as_line() {
            return Ok(match self.is_natural(&form)? {
                true if self.is_natural(&(form - 1))? => Ordering::Greater,
                true => Ordering::Equal,
                false => Ordering::Less,
            });
        }
        let spectra = self.shape_everywhere(id)?.spectra()?;
        if self
            .grid(id, &spectra)?
            .iter()
            .try_fold(true, |all, value| Ok::<_, Error>(all && value.is_zero()?))?
        {
            return Ok(Ordering::Equal);
        }
        let (changing, values) = if spectra.0.len() == 1 {
            (spectra.0.keys().copied().collect(), Vec::new())
        } else {
            self.changing(id, &spectra, |value| Ok(value.clone()))?
        };
        match changing[..] {
            [] => Ok(values[0].real()?.sign()?),
            [variable] => {
                self.work.has_dominant_root = true;
                let sequence = self.sequence(id, variable, &spectra.of(variable))?;
                let sign = |sequence: &Recurrence| {
                    Ok(growth::of(sequence)?.map(|growth| (growth.sign, growth.from)))
                };
                self.eventually(id, variable, &spectra.of(variable), &sequence, sign)
            }
            _ => self.refuse(id, "the sign of a term in several variables that is not always zero"),
        }
    }

    /// What `find` shows of a `sequence` from some index on. If it shows nothing, it may do so for each residue class.
    pub fn eventually<T>(
        &self,
        id: Id,
        variable: Id,
        spectrum: &Spectrum,
        sequence: &Recurrence,
        find: impl Fn(&Recurrence) -> Result<Option<(T, u64)>>,
    ) -> Outcome<T> {
        match find(sequence)? {
            Some((found, 0)) => return Ok(found),
            Some((_, from)) => return Err(Obstacle::Threshold(variable, from.into())),
            None => {}
        }
        for step in [2, 3, 4, 5, 6, 8, 10, 12] {
            let characteristic = spectrum.along(&step.into())?.characteristic()?;
            let class = |start| {
                Ok::<_, Error>(Recurrence::new(
                    &characteristic,
                    sequence.terms(start, step, characteristic.coefficients.len() - 1)?,
                ))
            };
            if (0..step)
                .try_fold(true, |all, start| Ok::<_, Error>(all && find(&class(start)?)?.is_some()))?
            {
                return Err(Obstacle::Residue(variable, step.into()));
            }
        }
        let cause = "no theorem decides this sign or floor: it needs a recurrence with a dominant root";
        Err(self.recurrences.graph.locate(Error::domain(cause), id).into())
    }

    pub fn comparison(&mut self, id: Id, builtin: Builtin, sides: &[Id]) -> Outcome<Behaviour> {
        let difference = self.recurrences.graph.apply(Builtin::Sub, sides);
        if self.recurrences.graph.has_matrix(difference)
            && self.recurrences.value(difference, &mut Point::default())?.as_slice().is_some()
        {
            let spectra = self.shape_everywhere(difference)?.spectra()?;
            let is_identity = builtin == Builtin::Equal
                && self.grid(id, &spectra)?.iter().all(|truth| truth.word() == Some(1));
            return if is_identity {
                Ok(Behaviour::Constant(1.into()))
            } else {
                self.refuse(id, "a comparison of vectors")
            };
        }
        Ok(Behaviour::Constant(Value::from(match (builtin, self.shape(difference)?.as_line()) {
            (Builtin::Less, Some((form, _))) => !self.is_natural(&form)?,
            (Builtin::LessEqual, Some((form, _))) => self.is_natural(&-&form)?,
            _ => builtin.apply(&[(self.sign(difference)? as i64).into(), Value::ZERO])?.is_true()?,
        })))
    }

    /// A comparison with quotients in it, from the signs of a numerator and of each denominator.
    pub fn comparison_of_quotients(&mut self, builtin: Builtin, sides: &[Id]) -> Outcome<Behaviour> {
        let (difference, mut divisors) = (self.recurrences.graph.apply(Builtin::Sub, sides), Vec::new());
        let [above, below] = self.recurrences.fraction(difference, &mut divisors)?;
        for divisor in divisors {
            self.truth(divisor)?.then_some(()).ok_or_else(Error::division_by_zero)?;
        }
        let sign = self.sign(above)? as i64;
        let sign =
            if sign == 0 || builtin == Builtin::Equal { sign } else { sign * self.sign(below)? as i64 };
        Ok(Behaviour::Constant(builtin.apply(&[sign.into(), Value::ZERO])?))
    }

    /// The floor of `x`, or `x` itself if `id` requires it to be an integer.
    pub fn floor(&mut self, id: Id, x: Id) -> Outcome<Behaviour> {
        let spectra = self.shape_everywhere(x)?.spectra()?;
        let (values, is_floor) =
            (self.grid(x, &spectra)?, self.recurrences.graph[id].op == Op::Apply(Builtin::Floor));
        let fractions =
            values.iter().map(|value| value.real()?.to_rational()).collect::<Result<Option<Vec<_>>>>()?;
        let widened = Behaviour::Recurrent(spectra.plus(&Spectra::default())?);
        if let Some(fractions) = fractions.filter(|_| spectra.0.values().all(Spectrum::is_integral)) {
            let below =
                fractions.iter().fold(Int::from(1), |common, fraction| common.lcm(fraction.denominator()));
            let factor = self.recurrences.graph.constant(below.clone());
            let whole = self.recurrences.graph.apply(Builtin::Mul, &[x, factor]);
            return match self.residues(whole, &spectra, &below)? {
                Behaviour::Constant(rest) if is_floor || rest.is_zero()? => Ok(widened),
                shape => {
                    shape.spectra().and_then(|_| Err(Error::domain("an argument is not an integer").into()))
                }
            };
        }
        let (Some((&variable, spectrum)), 1, true) = (spectra.0.first_key_value(), spectra.0.len(), is_floor)
        else {
            return if spectra.0.is_empty() { Ok(widened) } else { self.refuse(id, "this floor") };
        };
        let spectrum = spectrum.with_constant()?;
        let sequence = self.sequence(x, variable, &spectrum)?;
        self.work.has_dominant_root = true;
        self.eventually(id, variable, &spectrum, &sequence, |sequence| {
            Ok(floors_recur(sequence)?.map(|from| (widened.clone(), from)))
        })
    }

    pub fn remainder(&mut self, id: Id, x: Id, modulus: &Value) -> Outcome<Behaviour> {
        let size = modulus.as_int().filter(|size| *size > 0 && !modulus.is_float());
        let shape = self.shape(x)?;
        let (Some(size), false) = (
            size,
            matches!(&shape, Behaviour::Line(_, below) if *below != 1)
                || self.recurrences.graph.may_be_float(x) && self.recurrences.graph.has_float(x),
        ) else {
            return self.by_definition(id);
        };
        if let (Behaviour::Line(form, _), true) = (&shape, size <= SHORT_PERIOD as i64) {
            return super::analysis::floor_of_line(form, &size)
                .map(|_| Behaviour::Constant(form.constant.floor_mod(&size).into()));
        }
        let whole = self.recurrences.graph.apply(Builtin::Whole, &[x]);
        if let Err(Obstacle::Refusal(_)) = self.shape(whole) {
            return self.by_definition(id);
        }
        self.shape(whole)?;
        let spectra = self.shape_everywhere(x)?.spectra()?;
        if spectra.0.values().all(Spectrum::is_integral) {
            self.residues(x, &spectra, &size)
        } else {
            self.refuse(id, "this remainder")
        }
    }

    /// The remainders of `x`, which is an integer and has recurrences over the integers.
    pub fn residues(&mut self, x: Id, spectra: &Spectra, modulus: &Int) -> Outcome<Behaviour> {
        let (changing, values) =
            self.changing(x, spectra, |value| Ok(value.int()?.floor_mod(modulus).into()))?;
        let Some(&variable) = changing.first() else {
            return Ok(Behaviour::Constant(values[0].int()?.floor_mod(modulus).into()));
        };
        let mut sequence = self.sequence(x, variable, &spectra.of(variable))?;
        if changing.len() > 1 {
            // The sequence that starts 0, …, 0, 1 has a period that serves for all the others.
            sequence.first.iter_mut().rev().enumerate().for_each(|(place, term)| *term = (place == 0).into());
        }
        let (start, table) = period(&sequence, modulus)?;
        self.work.period = self.work.period.max(table.len() as u64);
        match start {
            0 if changing.len() == 1 => Ok(Behaviour::Periodic(variable, table.into())),
            0 => Err(Obstacle::Residue(variable, table.len().into())),
            _ => Err(Obstacle::Threshold(variable, start.into())),
        }
    }

    /// `operation` of constants and of periodic operands.
    pub fn by_table(
        &mut self,
        shapes: &[Behaviour],
        operation: &mut dyn FnMut(&[Value]) -> Result<Value>,
        quick: Option<Quick>,
    ) -> Outcome<Behaviour> {
        let tables: Vec<_> = shapes
            .iter()
            .filter_map(|shape| {
                if let Behaviour::Periodic(variable, table) = shape {
                    Some((*variable, table.len()))
                } else {
                    None
                }
            })
            .collect();
        let (variable, period) = (
            tables[0].0,
            tables.iter().fold(1, |all, &(_, length)| num_integer::lcm(all, length).min(LONGEST_PERIOD + 1)),
        );
        let split = || Obstacle::Residue(variable, tables[0].1.into());
        let is_tabular = |shape: &Behaviour| {
            matches!(shape, Behaviour::Constant(_))
                || matches!(shape, Behaviour::Periodic(own, _) if *own == variable)
        };
        if !shapes.iter().all(is_tabular) || period > LONGEST_PERIOD {
            return Err(split());
        }
        let words: Option<Vec<Vec<i64>>> = shapes
            .iter()
            .map(|shape| match shape {
                Behaviour::Constant(value) => value.word().map(|word| vec![word]),
                _ => Some(Vec::new()),
            })
            .collect();
        let mut columns: Vec<_> = shapes
            .iter()
            .zip(words.iter().flatten())
            .map(|(shape, word)| {
                if let Behaviour::Periodic(_, table) = shape { &table[..] } else { word }.iter().cycle()
            })
            .collect();
        let mut all = Vec::with_capacity(period);
        for place in 0..period {
            let mut next = |column: usize| columns.get_mut(column)?.next().copied();
            let word = match quick {
                Some(Quick::Word(f)) => next(0).and_then(f),
                Some(Quick::Words(f)) => next(0).zip(next(1)).and_then(|(x, y)| f(x, y)),
                Some(Quick::Ball(_)) | None => None,
            };
            let exact = || {
                let at = |shape: &Behaviour| match shape {
                    Behaviour::Periodic(_, table) => table[place % table.len()].into(),
                    Behaviour::Constant(value) => value.clone(),
                    Behaviour::Line(..) | Behaviour::Recurrent(_) => Value::ZERO,
                };
                context::check()
                    .and_then(|()| operation(&shapes.iter().map(at).collect::<Vec<_>>()))
                    .ok()?
                    .word()
            };
            all.push(word.or_else(exact).ok_or_else(split)?);
        }
        Ok(if all.iter().all(|&word| word == all[0]) {
            Behaviour::Constant(all[0].into())
        } else {
            Behaviour::Periodic(variable, all.into())
        })
    }

    /// A selection whose condition has this `table`.
    pub fn selection_by_table(&mut self, variable: Id, table: &[i64], operands: &[Id]) -> Outcome<Behaviour> {
        if let Some(truth) =
            [false, true].into_iter().find(|&truth| table.iter().all(|&word| (word != 0) == truth))
        {
            return self.shape(operands[2 - usize::from(truth)]);
        } else if table.len() <= SHORT_PERIOD {
            return Err(Obstacle::Residue(variable, table.len().into()));
        }
        let shapes = operands.iter().map(|&operand| self.shape(operand)).collect::<Outcome<Vec<_>>>();
        let shapes = shapes.map_err(|obstacle| {
            if let Obstacle::Refusal(_) = obstacle {
                Obstacle::Residue(variable, table.len().into())
            } else {
                obstacle
            }
        })?;
        self.by_table(&shapes, &mut |values| Ok(values[2 - usize::from(values[0].is_true()?)].clone()), None)
    }
}

/// The index from which the floors of `sequence` have its recurrence, which has the root 1, if that is shown.
///
/// Some floors in a row are the guess. It is proved if it is integral, and the sequence ends up within 1 above it.
fn floors_recur(sequence: &Recurrence) -> Result<Option<u64>> {
    for start in [0, 8, 64, 512] {
        let terms = sequence.terms(start, 1, sequence.first.len())?;
        let with = |first| Recurrence { denominator: sequence.denominator.clone(), first };
        let floors = algebra::each(&terms, |term| Ok(term.real()?.floor()?.into()))?;
        if !with(floors.clone()).reduced()?.is_integral() {
            continue;
        }
        let above = terms
            .iter()
            .zip(&floors)
            .map(|(term, floor)| algebra::sub(term, floor))
            .collect::<Result<Vec<_>>>()?;
        let below = algebra::each(&above, |gap| algebra::sub(&1.into(), gap))?;
        let Some(above) = growth::of(&with(above))?.filter(|growth| growth.sign.is_ge()) else { continue };
        if let Some(below) = growth::of(&with(below))?.filter(|growth| growth.sign.is_gt()) {
            return Ok(Some(start + above.from.max(below.from)));
        }
    }
    Ok(None)
}

/// Where the remainders of an integral `sequence` start to repeat, and one period of them from there.
pub(super) fn period(sequence: &Recurrence, modulus: &Int) -> Result<(usize, Vec<i64>)> {
    let too_long = || Error::limit(format!("these remainders have no period within {LONGEST_PERIOD} terms"));
    let ring = WordResidues(modulus.to_i64().ok_or_else(too_long)? as u64);
    let factors = sequence.denominator[1..]
        .iter()
        .rev()
        .map(|term| ring.neg(&ring.of(term)?))
        .collect::<Result<Vec<_>>>()?;
    let mut terms =
        sequence.first.iter().map(|term| Ok(ring.of(term)? as i64)).collect::<Result<Vec<_>>>()?;
    // The kernel of a power of the shift stops growing within the length of the module of states.
    let (order, settled) = (factors.len(), factors.len() * modulus.bits() as usize);
    loop {
        let mut window = factors.iter().zip(&terms[terms.len() - order..]);
        let next = window.try_fold(0, |sum, (factor, &term)| {
            ring.add(&sum, &if *factor == 1 { term as u64 } else { ring.mul(factor, &(term as u64))? })
        })?;
        terms.push(next as i64);
        let place = terms.len() - order;
        if place > settled && terms[place] == terms[settled] && terms[place..] == terms[settled..][..order] {
            let length = place - settled;
            let start =
                (0..settled).rfind(|&early| terms[early] != terms[early + length]).map_or(0, |last| last + 1);
            terms.truncate(start + length);
            terms.drain(..start);
            return Ok((start, terms));
        } else if place.is_multiple_of(1 << 16) {
            context::check_memory(16 * place as u64, "a period of remainders")
                .and_then(|()| context::check())?;
            (place < LONGEST_PERIOD).then_some(()).ok_or_else(too_long)?;
        }
    }
}
