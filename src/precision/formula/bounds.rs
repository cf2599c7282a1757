//! Bounds the rounding error of a program over a range of n, and says where it can change the result.
//!
//! Each operation gets a [`Band`]. Where possible it also gets a [`Form`]: its exact value as a combination of symbols,
//! each of which stands for one unknown function of n. A floor of the computed formula takes the symbol of the nearest
//! floor of the exact one. That is right wherever no integer lies between their arguments, so the band around both
//! arguments is recorded. If both results have the same form, the formula is right at every n at which none of the
//! recorded bands holds an integer. The other n are the *candidates*.

use std::rc::Rc;

use super::Progression;
use super::band::{Band, Frame, nearest};

use super::program::{Comparison, Function, Id, Op, Program};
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
pub(super) fn bounds(program: &Program, scale: &Scale, range: &Progression) -> Bounds {
    let frame = Frame::new(scale.for_range(range), &range.count - 1);
    let mut pass = Pass {
        program,
        frame,
        values: vec![None; program.nodes.len()],
        symbols: Vec::new(),
        floors: Vec::new(),
    };
    for &id in &program.needed {
        pass.values[id] = pass.value(id, range);
    }
    let roots = pass.values[program.exact].as_ref().zip(pass.values[program.computed].as_ref());
    let candidates = roots
        .filter(|(exact, computed)| exact.form == computed.form && pass.is_integer(exact))
        .map(|(exact, computed)| conditions([exact, computed]));
    Bounds { frame: pass.frame, candidates }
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
    /// `None` where the operation may be undefined, or has no useful bound.
    values: Vec<Option<Value>>,
    symbols: Vec<Symbol>,
    /// The argument and the value of each floor of the exact formula.
    floors: Vec<(Band, Value)>,
}

impl Pass<'_> {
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
            self.symbols.push(Symbol { op: op.clone(), operands, is_integer });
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
        if let Some(value) = self.by_parts(id, &operands) {
            return Some(value);
        }
        let (frame, conditions) = (&self.frame, conditions(&operands));
        let (x, y) = (|| &operands[0].band, || &operands[1].band);
        let band = match node.op {
            Op::Variable => {
                return Some(self.line(line([range.step.clone(), range.start.clone()]), conditions));
            }
            Op::Round(format) => return self.round(format, &operands[0]),
            Op::Floor => return Some(self.floor(id, &operands[0])),
            Op::Truncate if frame.ends(x())[0] >= 0 => return Some(self.floor(id, &operands[0])),
            Op::Truncate if frame.ends(x())[1] <= 0 => {
                return Some(negated(&self.floor(id, &negated(&operands[0]))));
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
            Op::Truncate | Op::Select | Op::Number(_) | Op::Constant(_) | Op::Builtin(_) | Op::Program(_) => {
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

    /// The [parts](Value::parts) of a sum, a difference or a whole multiple.
    fn parts_of(&self, op: &Op, operands: &[Value]) -> Option<(Band, Form)> {
        let whole = |value: &Value| value.form.as_ref()?.as_constant().cloned();
        let terms = match (op, operands) {
            (Op::Neg, [x]) => vec![(Int::from(-1), x)],
            (Op::Add | Op::Sub, [x, y]) => {
                vec![(1.into(), x), (if *op == Op::Add { 1 } else { -1 }.into(), y)]
            }
            (Op::Mul, [x, y] | [y, x]) if whole(x).is_some() => vec![(whole(x)?, y)],
            _ => return None,
        };
        let (mut band, mut form) = (Band::level(Int::ZERO, Int::ZERO), Form::default());
        for (factor, value) in terms {
            let (part, integer) = self.split(value);
            let scaled = &factor * &self.frame.scale;
            (band, form) = (
                band.add(&self.frame.mul(&part, &Band::level(scaled.clone(), scaled))),
                form + &integer * &factor,
            );
        }
        (!is_line(&form)).then_some((band, form))
    }

    /// A floor or an inequality of a value that is a band y plus an integer k. Its floor is ⌊y⌋ + k, and it is negative
    /// exactly if that is.
    fn by_parts(&mut self, id: Id, operands: &[Value]) -> Option<Value> {
        let op = &self.program[id].op;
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
        let is_integer = matches!(op, Op::Compare(_))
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
        if least == greatest {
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

    fn floor(&mut self, id: Id, operand: &Value) -> Value {
        if self.is_integer(operand) && id > self.program.exact {
            return operand.clone();
        }
        let Value { band, conditions, .. } = operand;
        let line = self.frame.linear_floor(band).map(|line| self.line(self::line(line), conditions.clone()));
        let with_form = |form, scale: &Int| {
            let band = Band { low: &band.low - scale, ..band.clone() };
            Value::new(band, form, conditions.clone())
        };
        let form = operand.form_beside_integers();
        if id <= self.program.exact {
            let value =
                line.or_else(|| self.is_integer(operand).then(|| operand.clone())).unwrap_or_else(|| {
                    let symbol = match form {
                        Some(form) => self.symbol(&Op::Floor, vec![form], true),
                        None => self.own_symbol(id, true),
                    };
                    with_form(Some(symbol), &self.frame.scale)
                });
            self.floors.push((band.clone(), value.clone()));
            return value;
        }
        if let Some(symbol) = form.and_then(|form| self.known_symbol(&Op::Floor, &[form])) {
            return with_form(Some(symbol), &self.frame.scale);
        }
        self.match_floor(operand, line.is_some())
            .or(line)
            .unwrap_or_else(|| with_form(Some(self.own_symbol(id, true)), &self.frame.scale))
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

fn negated(value: &Value) -> Value {
    let form = value.form.as_ref().map(|form| -form);
    Value::new(value.band.neg(), form, value.conditions.clone())
}
