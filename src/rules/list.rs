//! A rule that lists the amounts that a move may take, such as `(k,0), (k,k), (1,2)`.

use std::ops::Range;

use super::cases::Cases;
use super::clause::{AFTER, BOUND, Clause, Form};
use super::function::{Function, Lowered};
use crate::expr::graph::{Graph, Id, Op};
use crate::expr::{Builtin, Notation};
use crate::games::Position;
use crate::text::is_blank;
use crate::{Error, Result, context};

const EXAMPLE: &str =
    "a rule is a list of amounts such as '(k,0), (k,k), (1,2)', or a program that defines move";

pub(super) type Take = [i64; AFTER];

/// What one kind of move takes from each pile.
#[derive(Debug)]
pub(super) struct Amounts(pub Vec<Amount>);

#[derive(Debug)]
pub(super) struct Amount {
    pub text: String,
    /// a and b, if it is a·k + b.
    linear: Option<(i64, i64)>,
    /// Whether it never falls as k rises, and has no bound.
    rises: bool,
    function: Function,
}

/// Reads a list with one, two or three amounts in each member.
pub(super) fn read(text: &str, notation: Option<Notation>) -> Result<Vec<Amounts>> {
    // A comment becomes blanks, so that errors still point at the right place.
    let plain = |line: &str| {
        let (own, start) = (
            line.trim_end_matches('\n'),
            line.find("\\\\").or(line.trim_start().starts_with('#').then_some(0)),
        );
        start.map_or(line.into(), |start| {
            format!("{}{}{}", &line[..start], " ".repeat(own.len() - start), &line[own.len()..])
        })
    };
    let text = &text.split_inclusive('\n').map(plain).collect::<String>();
    let mut members = split(text, 0..text.len())?;
    // Braces around the whole make a set.
    if let [whole] = &members[..]
        && let Some(inner) = inside(text, whole, "{")
    {
        members = split(text, inner)?;
    }
    let member = |span: &Range<usize>| {
        let parts =
            inside(text, span, "([").map_or_else(|| Ok(vec![span.clone()]), |inner| split(text, inner))?;
        parts
            .into_iter()
            .map(|part| {
                Amount::new(&text[part.clone()], notation).map_err(|error| error.without_span().at(part))
            })
            .collect::<Result<_>>()
            .map(Amounts)
    };
    let all = members.iter().map(member).collect::<Result<Vec<_>>>()?;
    for (amounts, span) in all.iter().zip(members) {
        let fault = match amounts.0.len() {
            count if count > AFTER => Error::limit("a game has at most three piles"),
            count if count != all[0].0.len() => {
                Error::syntax("this move has another number of piles than the first")
            }
            _ if amounts.line().is_none() && !amounts.0.iter().any(|amount| amount.rises) => {
                Error::domain("no amount of this move is seen to grow with k, so its list has no end")
                    .with_hint("write the rule as a program that defines move")
            }
            _ => continue,
        };
        return Err(fault.at(span));
    }
    Ok(all)
}

/// The text between the brackets of `span`, if it starts with one of the `openers` and that closes at its end.
fn inside(text: &str, span: &Range<usize>, openers: &str) -> Option<Range<usize>> {
    let own = &text[span.clone()];
    (own.starts_with(|c| openers.contains(c)) && own.ends_with([')', ']', '}']))
        .then_some(span.start + 1..span.end - 1)
        .filter(|inner| split(text, inner.clone()).is_ok())
}

/// Splits `span` at each comma, semicolon or line end outside brackets, and trims the pieces.
fn split(text: &str, span: Range<usize>) -> Result<Vec<Range<usize>>> {
    let (mut ends, mut open) = (Vec::new(), Vec::new());
    for at in span.clone() {
        match text.as_bytes()[at] {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => {
                _ = open.pop().ok_or_else(|| Error::syntax("this bracket closes nothing").at(at..at + 1))?
            }
            b',' | b';' | b'\n' if open.is_empty() => ends.push(at),
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |at| Err(Error::syntax("this bracket is never closed").at(at..at + 1)))?;
    let trimmed = |(start, end): (usize, usize)| {
        let start = end - text[start..end].trim_start_matches(is_blank).len();
        start..start + text[start..end].trim_end_matches(is_blank).len()
    };
    let starts = [span.start].into_iter().chain(ends.iter().map(|end| end + 1));
    // Nothing need stand between a line end and another separator.
    let is_at_line_end =
        |&(start, end): &(usize, usize)| text[..start].ends_with('\n') || text[end..].starts_with('\n');
    let pieces = starts
        .zip(ends.iter().copied().chain([span.end]))
        .filter(|piece| !(is_at_line_end(piece) && trimmed(*piece).is_empty()));
    Ok(Some(pieces.map(trimmed).collect::<Vec<_>>())
        .filter(|all| !all.is_empty())
        .unwrap_or_else(|| std::iter::once(span.end..span.end).collect()))
}

impl Amount {
    fn new(text: &str, notation: Option<Notation>) -> Result<Self> {
        let function = Function::new(&format!("amount(k) = ({text})"), notation, "amount");
        let function = function.map_err(|error| {
            if text.is_empty() { Error::syntax("an amount is missing") } else { error }.with_hint(EXAMPLE)
        })?;
        if function.call(&[1.into()])?.to_int()?.bits() > 55 {
            return Err(Error::limit("an amount is limited to 55 bits"));
        }
        let Lowered(mut graph, inputs, value) = function.lowered()?;
        let linear = match &function
            .tree
            .with_stack(|| Ok(Cases::new(&mut graph, [(inputs[0], BOUND)]).value(value)?.to_vec()))?[..]
        {
            [(clause, Some(value))] if *clause == Clause::default() && value.denominator == 1 => {
                Some((value.form.terms[BOUND], value.form.constant))
            }
            _ => None,
        };
        let rises = linear.map_or_else(|| rises(&graph, value, inputs[0], 0), |(slope, _)| slope > 0);
        Ok(Self { text: text.into(), linear, rises, function })
    }

    fn at(&self, k: i64) -> Result<i64> {
        let exact = || {
            self.function
                .call(&[k.into()])?
                .to_int()
                .map(|amount| amount.to_i64().unwrap_or(i64::MAX * i64::from(amount.signum())))
        };
        self.linear.map_or_else(
            || exact().map_err(|error| error.within(&format!("{} at k = {k}", self.text), false)),
            |(slope, start)| Ok(slope.saturating_mul(k).saturating_add(start)),
        )
    }
}

/// Whether `id` never falls as `k` rises from 1, and has no bound.
fn rises(graph: &Graph, id: Id, k: Id, depth: usize) -> bool {
    use Builtin::{
        Add, Binomial, Bracket, Ceil, Div, Factorial, Fibonacci, Floor, FloorDiv, Isqrt, LowerWythoff, Lucas,
        Mul, Pow, Prime, Quotient, RealPow, Round, Sqr, Sqrt, Sub, UpperWythoff,
    };
    let real = |graph: &Graph, id: Id| graph.value(id)?.clone().into_real().ok();
    let is_above = |id: Id, bound: i64| {
        real(graph, id).is_some_and(|value| {
            value.try_sub(&bound.into()).and_then(|rest| rest.sign()).is_ok_and(|sign| sign.is_gt())
        })
    };
    let own = |id: Id| depth < 50 && rises(graph, id, k, depth + 1);
    // A term that rises is never negative if it starts so.
    let starts_at = |id: Id, least: i64| {
        let mut copy = graph.clone();
        let one = copy.constant(1);
        let first = copy.substituted(id, &mut [(k, one)].into_iter().collect());
        own(id) && real(&copy, first).is_some_and(|first| first.floor().is_ok_and(|first| first >= least))
    };
    match (graph[id].op, &graph[id].operands[..]) {
        (Op::Variable, _) => id == k,
        (Op::After, &[.., last]) => own(last),
        (Op::Apply(Add), &[x, y] | &[y, x]) if real(graph, y).is_some() => own(x),
        (Op::Apply(Add), &[x, y]) => own(x) && own(y),
        (Op::Apply(Sub), &[x, y]) => own(x) && real(graph, y).is_some(),
        (Op::Apply(Mul), &[x, y] | &[y, x]) if is_above(y, 0) => own(x),
        (Op::Apply(Mul), &[x, y]) => starts_at(x, 0) && starts_at(y, 0),
        (Op::Apply(Div | FloorDiv | Quotient), &[x, y]) => own(x) && is_above(y, 0),
        (Op::Apply(Pow | RealPow), &[x, y]) => {
            (is_above(x, 1) && own(y))
                || (starts_at(x, 0) && is_above(y, 0))
                || (starts_at(x, 1) && starts_at(y, 0))
        }
        (Op::Apply(Binomial), &[x, y]) => starts_at(x, 0) && is_above(y, 0),
        (Op::Apply(Floor | Bracket | Ceil | Round | LowerWythoff | UpperWythoff), &[x]) => own(x),
        (Op::Apply(Fibonacci | Factorial | Isqrt | Sqrt | Sqr), &[x]) => starts_at(x, 0),
        (Op::Apply(Lucas | Prime), &[x]) => starts_at(x, 1),
        _ => false,
    }
}

impl Amounts {
    /// The step and the start, if the amounts are k·step + start.
    pub fn line(&self) -> Option<(Take, Take)> {
        let mut line = ([0; AFTER], [0; AFTER]);
        for (pile, amount) in self.0.iter().enumerate() {
            (line.0[pile], line.1[pile]) = amount.linear?;
        }
        Some(line)
    }

    /// A clause that holds for each of these moves.
    pub fn clause(&self) -> Option<Clause> {
        let start = Clause { is_wider: self.line().is_none(), ..Clause::default() }
            .with(Form::of([(BOUND, 1)]).plus(-1))?;
        let with_amount = |clause: Clause, (pile, amount): (usize, &Amount)| {
            let taken = Form::of([(pile, 1), (AFTER + pile, -1)]);
            match (amount.linear, amount.at(1)) {
                (Some((slope, start)), _) => {
                    clause.with_zero(Form::of([(pile, 1), (AFTER + pile, -1), (BOUND, -slope)]).plus(-start))
                }
                (None, Ok(least)) if amount.rises && least.abs() < 1 << 40 => clause.with(taken.plus(-least)),
                (None, _) => Some(clause),
            }
        };
        self.0.iter().enumerate().try_fold(start, with_amount)?.only(|variable| variable != BOUND)
    }

    /// Visits what is taken for k = 1, 2, …, until an amount that rises is above its pile, or `visit` returns false.
    pub fn takes(&self, piles: Position, mut visit: impl FnMut(Take) -> bool) -> Result<bool> {
        let is_fixed = self.line().is_some_and(|(step, _)| step == [0; AFTER]);
        for k in 1..if is_fixed { 2 } else { i64::MAX } {
            if k % 4096 == 0 {
                context::check()?;
            }
            let mut take = [0; AFTER];
            for (pile, amount) in self.0.iter().enumerate() {
                take[pile] = amount.at(k)?;
                if amount.rises && take[pile] > i64::from(piles[pile]) {
                    return Ok(true);
                }
            }
            if !visit(take) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
