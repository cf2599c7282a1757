//! Bounds the rounding error of a program over a range of n, and says where it can change the result.
//!
//! Each operation gets a [`Band`]. Where possible it also gets a [`Form`]: its exact value as a combination of symbols,
//! each of which stands for one unknown function of n. A floor of the computed formula takes the symbol of the nearest
//! floor of the exact one. That is right wherever no integer lies between their arguments, so the band around both
//! arguments is recorded. If both results have the same form, the formula is right at every n at which none of the
//! recorded bands holds an integer. The other n are the *candidates*.

mod floors;

use std::rc::Rc;

use super::Progression;
use super::band::{Band, Frame};
use super::expansion::Expansions;

use super::program::{Function, Id, Op, Program};
use super::scale::Scale;
use crate::Int;
use crate::float::Format;

/// A sum of multiples of x, which is `None`, and of symbols by their numbers.
type Form = crate::linear::Linear<Option<usize>>;

/// slope·x + offset.
fn line([slope, offset]: [Int; 2]) -> Form {
    Form { terms: (!slope.is_zero()).then_some((None, slope)).into_iter().collect(), constant: offset }
}

fn symbols(form: &Form) -> impl Iterator<Item = usize> {
    form.terms.keys().flatten().copied()
}

fn is_line(form: &Form) -> bool {
    symbols(form).next().is_none()
}

/// An unknown function of n. Equal operations on equal forms are one symbol.
struct Symbol {
    op: Op,
    operands: Vec<Form>,
    is_integer: bool,
    /// The bounds on a floor.
    band: Option<Band>,
}

/// What is known of one operation, at each n that is no candidate.
#[derive(Clone)]
struct Value {
    band: Band,
    form: Option<Form>,
    /// The bands that must hold no integer for this to be true.
    conditions: Vec<Rc<Band>>,
    /// The value as a narrow band plus an integer, if it is a sum of floors and other terms, as a fractional part is.
    parts: Option<(Band, Form)>,
    unrounded: Option<Unrounded>,
}

/// An exact value that is on the same side of every integer as a computed one. So both have one floor, and compare
/// alike with integers.
///
/// Either they are the same integer, or they lie between the same two, and the computed value is more than `margin`
/// from both. The root of an integer starts this: for whole m ≠ k², |√m − k| = |m − k²|/(√m + k).
#[derive(Clone)]
struct Unrounded {
    form: Form,
    /// Scaled, and at most 1/2.
    margin: Int,
}

impl Value {
    fn new(band: Band, form: Option<Form>, conditions: Vec<Rc<Band>>) -> Self {
        Self { band, form, conditions, parts: None, unrounded: None }
    }

    /// A form that may stand for the value in a floor, or in a comparison with an integer.
    fn form_beside_integers(&self) -> Option<Form> {
        self.form.clone().or_else(|| Some(self.unrounded.as_ref()?.form.clone()))
    }
}

/// The result for one range.
pub(super) struct Bounds {
    pub(super) frame: Frame,
    /// The formula is right at x unless one of these holds an integer there. `None` if nothing could be shown.
    pub(super) candidates: Option<Vec<Rc<Band>>>,
}

/// Bounds `program` over `range`.
pub(super) fn bounds(
    program: &Program,
    scale: &Scale,
    expansions: &Expansions,
    range: &Progression,
) -> Bounds {
    let mut pass = Pass::new(program, scale, range, program.exact);
    let expanded = expansions.bands(program, &pass.frame, range);
    for &id in &program.needed {
        pass.values[id] = pass.value(id, range);
        if let Some((_, band)) = expanded.iter().find(|(known, _)| *known == id) {
            match &mut pass.values[id] {
                Some(value) if value.band.width() <= band.width() => {}
                Some(value) => value.band = band.clone(),
                None => pass.values[id] = Some(Value::new(band.clone(), None, Vec::new())),
            }
        }
    }
    let roots = pass.values[program.exact].as_ref().zip(pass.values[program.computed].as_ref());
    let candidates = roots
        .filter(|(exact, computed)| exact.form == computed.form && pass.is_integer(exact))
        .map(|(exact, computed)| conditions([exact, computed]));
    Bounds { frame: pass.frame, candidates }
}

/// Whether the guards that were dropped from `program` pass at every n of `range`, or one of them at none. `None` if
/// neither is shown.
pub(super) fn guards_pass(program: &Program, scale: &Scale, range: &Progression) -> Option<bool> {
    // No floor is matched with another, so the bands hold at every n.
    let mut pass = Pass::new(program, scale, range, Id::MAX);
    for id in program.needed_by(&program.dropped.iter().map(|&(id, _)| id).collect::<Vec<_>>()) {
        pass.values[id] = pass.value(id, range);
    }
    let mut all_pass = true;
    for (id, guard) in &program.dropped {
        match (&pass.values[*id], &guard.range) {
            (None, _) => all_pass = false,
            (Some(_), None) => {}
            (Some(value), Some([low, high])) => {
                let ([least, greatest], one) = (pass.frame.ends(&value.band), &pass.frame.scale);
                if least > high * one || greatest < low * one {
                    return Some(false);
                }
                all_pass &= least > (low - 1) * one && greatest < (high + 1) * one;
            }
        }
    }
    all_pass.then_some(true)
}

fn conditions<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<Rc<Band>> {
    let mut all: Vec<Rc<Band>> = Vec::new();
    for band in values.into_iter().flat_map(|value| &value.conditions) {
        if !all.iter().any(|known| Rc::ptr_eq(known, band)) {
            all.push(band.clone());
        }
    }
    all
}

struct Pass<'a> {
    program: &'a Program,
    frame: Frame,
    /// The last operation of the exact formula.
    last_exact: Id,
    /// `None` where the operation may be undefined, or has no useful bound.
    values: Vec<Option<Value>>,
    symbols: Vec<Symbol>,
    /// The argument and the value of each floor of the exact formula.
    floors: Vec<(Band, Value)>,
}

impl<'a> Pass<'a> {
    fn new(program: &'a Program, scale: &Scale, range: &Progression, last_exact: Id) -> Self {
        let (frame, values) =
            (Frame::new(scale.for_range(range), &range.count - 1), vec![None; program.nodes.len()]);
        Self { program, frame, last_exact, values, symbols: Vec::new(), floors: Vec::new() }
    }

    fn is_integer(&self, value: &Value) -> bool {
        value.form.as_ref().is_some_and(|form| symbols(form).all(|symbol| self.symbols[symbol].is_integer))
    }

    fn line(&self, form: Form, conditions: Vec<Rc<Band>>) -> Value {
        let [slope, offset] = [&form.coefficient(None), &form.constant].map(|part| part * &self.frame.scale);
        Value::new(Band { slope, low: offset.clone(), high: offset }, Some(form), conditions)
    }

    fn known_symbol(&self, op: &Op, operands: &[Form]) -> Option<Form> {
        let symbol =
            self.symbols.iter().position(|symbol| symbol.op == *op && symbol.operands == operands)?;
        Some(Form::of(Some(symbol)))
    }

    fn symbol(&mut self, op: &Op, operands: Vec<Form>, is_integer: bool) -> Form {
        self.known_symbol(op, &operands).unwrap_or_else(|| {
            self.symbols.push(Symbol { op: op.clone(), operands, is_integer, band: None });
            Form::of(Some(self.symbols.len() - 1))
        })
    }

    /// A symbol that belongs to operation `id` alone.
    fn own_symbol(&mut self, id: Id, is_integer: bool) -> Form {
        self.symbol(&Op::Variable, vec![line([Int::ZERO, id.into()])], is_integer)
    }

    fn value(&mut self, id: Id, range: &Progression) -> Option<Value> {
        let node = &self.program[id];
        if let Some(constant) = &node.constant {
            let form = constant.as_int().map(|n| line([Int::ZERO, n.clone()]));
            let form = Some(form.unwrap_or_else(|| self.own_symbol(id, false)));
            return Some(Value::new(self.frame.constant(constant)?, form, Vec::new()));
        }
        if node.op == Op::Select {
            return self.select(&node.operands);
        }
        let operands: Vec<Value> =
            node.operands.iter().map(|&id| self.values[id].clone()).collect::<Option<_>>()?;
        let op = match node.op {
            Op::Truncate if self.frame.ends(&operands[0].band)[0] >= 0 => &Op::Floor,
            _ => &node.op,
        };
        if let Some(value) = self.by_parts(id, op, &operands) {
            return Some(value);
        }
        let (frame, conditions) = (&self.frame, conditions(&operands));
        let (x, y) = (|| &operands[0].band, || &operands[1].band);
        let band = match *op {
            Op::Variable => {
                return Some(self.line(line([range.step.clone(), range.start.clone()]), conditions));
            }
            Op::Round(format) => return self.round(format, &operands[0]),
            Op::Floor => return Some(self.floor(id, &operands[0])),

            Op::Truncate if frame.ends(x())[1] <= 0 => {
                return Some(negated(&self.floor(id, &negated(&operands[0]))));
            }
            Op::Truncate => {
                return Some(Value::new(
                    x().widened(&frame.scale),
                    Some(self.own_symbol(id, true)),
                    conditions,
                ));
            }
            Op::Beside(format, _) => {
                let band = x().widened(&(frame.rounding_error(format, x()) * 2));
                return frame.round(format, &band).map(|_| Value::new(band, None, conditions));
            }
            // Each result lies within the two's complement width that holds both operands.
            Op::Bits(_) => {
                let size = frame.size(x()).max(frame.size(y())).floor_div(&frame.scale);
                let limit = frame.scale.shl(size.bits());
                let may_be_negative = [x(), y()].into_iter().any(|band| frame.ends(band)[0] <= -&frame.scale);
                Band::level(if may_be_negative { -&limit } else { Int::ZERO }, limit - &frame.scale)
            }
            Op::Neg => x().neg(),
            Op::Add => x().add(y()),
            Op::Sub => x().sub(y()),
            Op::Mul => frame.mul(x(), y()),
            Op::Div => frame.mul(x(), &frame.recip(y())?),
            Op::Pow => {
                frame.function(Function::Exp, &frame.mul(y(), &frame.function(Function::Log, x())?))?
            }
            Op::Function(function) => frame.function(function, x())?,
            Op::Compare(comparison) => {
                let difference = x().sub(y());
                frame.note_crossing(&difference, &Int::ZERO);
                let [least, greatest] = frame.ends(&difference).map(|end| end.signum());
                let mut outcomes = (least..=greatest).map(|sign| comparison.holds(sign.cmp(&0)));
                let first = outcomes.next()?;
                let [low, high] =
                    if outcomes.all(|outcome| outcome == first) { [first; 2] } else { [false, true] };
                Band::level(&frame.scale * i64::from(low), &frame.scale * i64::from(high))
            }
            Op::Fault(_)
            | Op::Guard(_)
            | Op::Select
            | Op::Number(_)
            | Op::Constant(_)
            | Op::Builtin(_)
            | Op::Program(_) => {
                return None;
            }
        };
        let (parts, unrounded) = (self.parts_of(&node.op, &operands), self.unrounded(&node.op, &operands));
        let compares_with_integer =
            matches!(node.op, Op::Compare(_)) && operands.iter().any(|operand| self.is_integer(operand));
        let form_of =
            |x: &Value| if compares_with_integer { x.form_beside_integers() } else { x.form.clone() };
        let form = self.combined(&node.op, &operands, form_of);
        Some(Value { parts, unrounded, ..self.finish(band, form, conditions) })
    }

    /// The [`Unrounded`] of the root of an integer, and of the exact operations that keep integers apart.
    fn unrounded(&mut self, op: &Op, operands: &[Value]) -> Option<Unrounded> {
        let (scale, margin) = (&self.frame.scale, |x: &Value| Some(x.unrounded.as_ref()?.margin.clone()));
        let margin = match (op, operands) {
            (Op::Function(Function::Sqrt), [square]) if self.is_integer(square) => {
                let above = self.frame.size(&square.band).floor_div(scale).floor_sqrt() + 1;
                scale.floor_div(&(above * 2))
            }
            (Op::Neg, [x]) => margin(x)?,
            (Op::Add | Op::Sub, [x, whole] | [whole, x]) if self.is_integer(whole) => margin(x)?,
            (Op::Div, [x, whole]) => margin(x)?.floor_div(&whole.form.as_ref()?.as_constant()?.abs()),
            _ => return None,
        };
        Some(Unrounded { form: self.combined(op, operands, Value::form_beside_integers)?, margin })
    }

    /// A value with the simplest form: a line if its band is one of integers.
    fn finish(&self, band: Band, form: Option<Form>, conditions: Vec<Rc<Band>>) -> Value {
        if band.low == band.high {
            let [(slope, left), (offset, over)] =
                [&band.slope, &band.low].map(|part| part.floor_div_rem(&self.frame.scale));
            if left.is_zero() && over.is_zero() {
                return Value::new(band, Some(line([slope, offset])), conditions);
            }
        }
        Value::new(band, form, conditions)
    }

    /// The form of an exact operation, if all its operands have one.
    fn combined(
        &mut self,
        op: &Op,
        operands: &[Value],
        form_of: impl Fn(&Value) -> Option<Form>,
    ) -> Option<Form> {
        let forms: Vec<Form> = operands.iter().map(form_of).collect::<Option<_>>()?;
        let integers = |from: usize| operands[from..].iter().all(|operand| self.is_integer(operand));
        let is_integer = matches!(op, Op::Compare(_) | Op::Bits(_))
            || (*op == Op::Mul && integers(0))
            || (*op == Op::Select && integers(1));
        Some(match (op, &forms[..]) {
            (Op::Neg, [x]) => -x,
            (Op::Add, [x, y]) => x + y,
            (Op::Sub, [x, y]) => x - y,
            (Op::Mul, [x, y] | [y, x]) if x.as_constant().is_some() => y * &x.constant,
            _ => self.symbol(op, forms, is_integer),
        })
    }

    fn select(&mut self, operands: &[Id]) -> Option<Value> {
        let condition = self.values[operands[0]].clone()?;
        let [least, greatest] = self.frame.ends(&condition.band).map(|end| end.signum());
        if least == greatest || operands[1] == operands[2] {
            let chosen = self.values[operands[if least == 0 { 2 } else { 1 }]].as_ref()?;
            return Some(Value { conditions: conditions([&condition, chosen]), ..chosen.clone() });
        }
        let all = [condition, self.values[operands[1]].clone()?, self.values[operands[2]].clone()?];
        let band = self.hull(&all[1].band, &all[2].band);
        Some(Value::new(band, self.combined(&Op::Select, &all, |x| x.form.clone()), conditions(&all)))
    }

    /// The narrowest band around both that has the slope of the first.
    fn hull(&self, first: &Band, second: &Band) -> Band {
        let Band { slope, low, high } = self.frame.with_slope(second, &first.slope);
        Band { slope, low: low.min(first.low.clone()), high: high.max(first.high.clone()) }
    }

    fn round(&self, format: Format, operand: &Value) -> Option<Value> {
        if self.is_integer(operand)
            && self.frame.size(&operand.band) <= format.exact_integers() * &self.frame.scale
        {
            return Some(operand.clone());
        }
        let value = self.finish(self.frame.round(format, &operand.band)?, None, operand.conditions.clone());
        let error = || self.frame.rounding_error(format, &operand.band);
        // With an error of at most 1/2, the format holds the integers in reach, so those stay as they are.
        let unrounded = operand.unrounded.clone().map(|x| Unrounded { margin: x.margin - error(), ..x });
        Some(Value {
            parts: operand.parts.as_ref().map(|(band, integer)| (band.widened(&error()), integer.clone())),
            unrounded: unrounded.filter(|x| !x.margin.is_negative()),
            ..value
        })
    }
}

fn negated(value: &Value) -> Value {
    let form = value.form.as_ref().map(|form| -form);
    Value::new(value.band.neg(), form, value.conditions.clone())
}
