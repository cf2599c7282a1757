//! Floors: how those of the computed formula are matched with those of the exact one.

use super::super::band::{Band, nearest};
use super::super::program::{Comparison, Id, Op};
use super::{Form, Pass, Value, conditions, is_line, line, negated};
use crate::Int;

impl Pass<'_> {
    /// A value as a band plus an integer.
    fn split(&self, value: &Value) -> (Band, Form) {
        match (&value.form, &value.parts) {
            (Some(form), _) if self.is_integer(value) && !is_line(form) => {
                (Band::level(Int::ZERO, Int::ZERO), form.clone())
            }
            (_, Some(parts)) => parts.clone(),
            (_, None) => (value.band.clone(), Form::default()),
        }
    }

    /// The [parts](Value::parts) of a sum, a difference, or a product with a constant that the scale holds exactly.
    pub(super) fn parts_of(&self, op: &Op, operands: &[Value]) -> Option<(Band, Form)> {
        let (one, level) = (&self.frame.scale, |value: &Int| Band::level(value.clone(), value.clone()));
        let constant =
            |band: &Band| (band.slope.is_zero() && band.low == band.high).then(|| band.low.clone());
        let terms = match (op, operands) {
            (Op::Neg, [x]) => vec![(-one, x)],
            (Op::Add, [x, y]) => vec![(one.clone(), x), (one.clone(), y)],
            (Op::Sub, [x, y]) => vec![(one.clone(), x), (-one, y)],
            (Op::Mul, [x, y] | [y, x]) if constant(&x.band).is_some() => vec![(constant(&x.band)?, y)],
            (Op::Div, [x, y]) => vec![(constant(&self.frame.recip(&level(&constant(&y.band)?))?)?, x)],
            _ => return None,
        };
        let (mut band, mut form) = (level(&Int::ZERO), Form::default());
        for (factor, value) in terms {
            let (mut part, integer) = self.split(value);
            // A term that does not stay an integer joins the band.
            let terms = integer.terms.iter().map(|(&symbol, times)| (Form::of(symbol), times));
            for (term, times) in terms.chain([(Form::from(1), &integer.constant)]) {
                match (times * &factor).floor_div_rem(one) {
                    (multiple, rest) if rest.is_zero() => form = form + &term * &multiple,
                    _ => part = part.add(&self.frame.mul(&self.band_of(term)?, &level(&(times * one)))),
                }
            }
            band = band.add(&self.frame.mul(&part, &level(&factor)));
        }
        (!is_line(&form)).then_some((band, form))
    }

    /// The band of a line, or of one symbol that is a floor.
    fn band_of(&self, term: Form) -> Option<Band> {
        let symbol = super::symbols(&term).next();
        symbol.map_or_else(
            || Some(self.line(term, Vec::new()).band),
            |symbol| self.symbols[symbol].band.clone(),
        )
    }

    /// A floor or an inequality of a value that is a band y plus an integer k. Its floor is ⌊y⌋ + k, and it is negative
    /// exactly if that is.
    pub(super) fn by_parts(&mut self, id: Id, op: &Op, operands: &[Value]) -> Option<Value> {
        let (band, integer) = match (op, operands) {
            _ if operands.iter().all(|operand| self.is_integer(operand)) => return None,
            (Op::Floor, [x]) => x.parts.clone()?,
            (Op::Compare(Comparison::Less), _) => self.parts_of(&Op::Sub, operands)?,
            (Op::Compare(Comparison::LessEqual), [x, y]) => {
                self.parts_of(&Op::Sub, &[y.clone(), x.clone()])?
            }
            _ => return None,
        };
        if band.width() >= self.frame.scale {
            return None;
        }
        let Value { form, conditions, .. } = self.floor(id, &Value::new(band, None, conditions(operands)));
        let (floor, one) = (form? + integer, &self.frame.scale.clone());
        if *op == Op::Floor {
            return Some(Value::new(
                Band { low: &operands[0].band.low - one, ..operands[0].band.clone() },
                Some(floor),
                conditions,
            ));
        }
        let is_negative = self.symbol(&Op::Compare(Comparison::Less), vec![floor, Form::default()], true);
        let is_less = *op == Op::Compare(Comparison::Less);
        let form = if is_less { is_negative } else { Form::from(1) - is_negative };
        Some(Value::new(Band::level(Int::ZERO, one.clone()), Some(form), conditions))
    }

    pub(super) fn floor(&mut self, id: Id, operand: &Value) -> Value {
        if self.is_integer(operand) && id > self.last_exact {
            return operand.clone();
        }
        let Value { band, conditions, .. } = operand;
        let line = self.frame.linear_floor(band).map(|line| self.line(self::line(line), conditions.clone()));
        let around = Band { low: &band.low - &self.frame.scale, ..band.clone() };
        let of_symbol = |this: &mut Self, symbol: Form| {
            super::symbols(&symbol)
                .for_each(|symbol| _ = this.symbols[symbol].band.get_or_insert_with(|| around.clone()));
            Value::new(around.clone(), Some(symbol), conditions.clone())
        };
        let form = operand.form_beside_integers();
        if id <= self.last_exact {
            let value =
                line.or_else(|| self.is_integer(operand).then(|| operand.clone())).unwrap_or_else(|| {
                    let symbol = match form {
                        Some(form) => self.symbol(&Op::Floor, vec![form], true),
                        None => self.own_symbol(id, true),
                    };
                    of_symbol(self, symbol)
                });
            self.floors.push((band.clone(), value.clone()));
            return value;
        }
        if let Some(symbol) = form.and_then(|form| self.known_symbol(&Op::Floor, &[form])) {
            return of_symbol(self, symbol);
        }
        self.match_floor(operand, line.is_some())
            .or(line)
            .or_else(|| self.match_ceiling(operand))
            .unwrap_or_else(|| {
                let symbol = self.own_symbol(id, true);
                of_symbol(self, symbol)
            })
    }

    /// The floor of x = `operand` as −⌊−x⌋ − 1, which it is where x is no integer. Widening the band makes sure of that.
    fn match_ceiling(&self, operand: &Value) -> Option<Value> {
        let mirrored = Value::new(operand.band.neg().widened(&1.into()), None, operand.conditions.clone());
        let Value { band, form, conditions, .. } = negated(&self.match_floor(&mirrored, false)?);
        let one = self.line(Form::from(1), Vec::new()).band;
        Some(Value::new(band.sub(&one), Some(form? - Form::from(1)), conditions))
    }

    /// The floor of `operand` as that of the exact formula whose argument is nearest, up to a line of integers.
    fn match_floor(&self, operand: &Value, has_line: bool) -> Option<Value> {
        let scale = &self.frame.scale;
        let matches = self.floors.iter().map(|(argument, value)| {
            let slope = nearest(&(&operand.band.slope - &argument.slope), scale);
            let offset = nearest(
                &(&operand.band.low + &operand.band.high - &argument.low - &argument.high).half(),
                scale,
            );
            let shift = self.line(line([slope, offset]), Vec::new());
            (self.hull(argument, &operand.band.sub(&shift.band)), shift, value)
        });
        let (hull, shift, exact) = matches.min_by_key(|(hull, ..)| hull.width())?;
        let form = exact.form.as_ref()?;
        if hull.width() >= *scale || (has_line && is_line(form)) {
            return None;
        }
        let mut conditions = conditions([operand, exact]);
        conditions.push(hull.into());
        Some(Value::new(exact.band.add(&shift.band), Some(form + shift.form?), conditions))
    }
}
