//! The mathematics of a line, and its text as a PARI/GP program.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Term {
    pub head: Head,
    pub parts: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Head {
    Number(String),
    Name(String),
    Call(String),
    /// It stands between two parts, or before one.
    Operator(&'static str),
    /// A text of the program, with `#1` for the first part.
    Template(&'static str),
    /// A loop and its variable. The parts are its limits, and then its body.
    Loop(Loop, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Loop {
    /// It has no end if it has one limit.
    Sum,
    Product,
    DivisorSum,
    DivisorProduct,
    /// `[x^n]` of a series.
    Coefficient,
    Least,
    /// The one real, or positive, root of its body. It has no limits.
    Root {
        is_positive: bool,
    },
}

impl Term {
    pub fn name(name: impl Into<String>) -> Self {
        Self { head: Head::Name(name.into()), parts: Vec::new() }
    }

    pub fn call(name: impl Into<String>, parts: impl Into<Vec<Self>>) -> Self {
        Self { head: Head::Call(name.into()), parts: parts.into() }
    }

    pub fn template(text: &'static str, parts: impl Into<Vec<Self>>) -> Self {
        Self { head: Head::Template(text), parts: parts.into() }
    }

    pub fn prefixed(self, operator: &'static str) -> Self {
        Self { head: Head::Operator(operator), parts: vec![self] }
    }

    pub fn with(self, operator: &'static str, right: impl Into<Self>) -> Self {
        Self { head: Head::Operator(operator), parts: vec![self, right.into()] }
    }

    pub fn plus(self, step: i64) -> Self {
        match step {
            0 => self,
            1.. => self.with("+", step),
            _ => self.with("-", -step),
        }
    }

    pub fn as_name(&self) -> Option<&str> {
        if let Head::Name(name) = &self.head { Some(name) } else { None }
    }

    pub fn callee(&self) -> Option<&str> {
        if let Head::Call(name) = &self.head { Some(name) } else { None }
    }

    pub fn as_operation(&self) -> Option<(&'static str, &Self, &Self)> {
        if let (Head::Operator(operator), [left, right]) = (&self.head, &self.parts[..]) {
            Some((operator, left, right))
        } else {
            None
        }
    }

    /// The term and all those in it.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|term| waiting.extend(&term.parts)))
    }

    /// Whether the variable `name` is free in it.
    pub fn has(&self, name: &str) -> bool {
        let hidden = usize::from(matches!(&self.head, Head::Loop(_, own) if own == name));
        self.as_name() == Some(name)
            || self.parts[..self.parts.len() - hidden].iter().any(|part| part.has(name))
    }

    pub fn calls(&self, name: &str) -> bool {
        self.all().any(|term| term.callee() == Some(name))
    }

    /// The variable, p and q, if the term is p·variable + q with short integers.
    pub fn linear(&self) -> Option<(Option<&str>, i64, i64)> {
        let parts = self.parts.iter().map(Self::linear).collect::<Option<Vec<_>>>()?;
        let (variable, p, q) = match (&self.head, &parts[..]) {
            (Head::Number(digits), _) => (None, 0, digits.parse().ok()?),
            (Head::Name(name), _) => (Some(&name[..]), 1, 0),
            (Head::Operator("-"), &[(v, p, q)]) => (v, -p, -q),
            (Head::Operator(sign @ ("+" | "-")), &[(v, p, q), (w, r, s)]) if v.is_none() || w.is_none() => {
                if *sign == "+" {
                    (v.or(w), p + r, q + s)
                } else {
                    (v.or(w), p - r, q - s)
                }
            }
            (Head::Operator("*"), &([(None, _, c), (v, p, q)] | [(v, p, q), (None, _, c)])) => {
                (v, c * p, c * q)
            }
            _ => return None,
        };
        (p.abs().max(q.abs()) <= i64::from(i32::MAX)).then_some((variable, p, q))
    }

    pub fn integer(&self) -> Option<i64> {
        self.linear().and_then(|(variable, _, value)| variable.is_none().then_some(value))
    }

    /// About how many terms its text has.
    pub fn length(&self) -> usize {
        let copies = |place: usize| match &self.head {
            Head::Template(text) => {
                text.split('#').filter(|piece| piece.bytes().next() == Some(b'1' + place as u8)).count()
            }
            _ => 1,
        };
        1 + self.parts.iter().enumerate().map(|(place, part)| copies(place) * part.length()).sum::<usize>()
    }

    /// Whether it is a quotient of polynomials in `x` for any integer values of its other variables.
    fn is_rational_in(&self, x: &str) -> bool {
        match (&self.head, &self.parts[..]) {
            _ if !self.has(x) || self.as_name().is_some() => true,
            (Head::Operator("^"), [base, exponent]) => {
                base.is_rational_in(x) && exponent.linear().is_some() && !exponent.has(x)
            }
            (head, parts) => {
                matches!(head, Head::Operator("+" | "-" | "*" | "/"))
                    && parts.iter().all(|part| part.is_rational_in(x))
            }
        }
    }

    /// Whether some divisor has `x`, and is no sum or difference.
    fn is_over_a_monomial_in(&self, x: &str) -> bool {
        let is_monomial =
            |divisor: &Self| !divisor.all().any(|part| matches!(part.head, Head::Operator("+" | "-")));
        let mut operations = self.all().filter_map(Self::as_operation);
        operations.any(|(operator, _, divisor)| operator == "/" && divisor.has(x) && is_monomial(divisor))
    }

    /// How tightly its operator binds.
    fn level(&self) -> u8 {
        match (&self.head, self.parts.len()) {
            (Head::Operator("+" | "-"), _) | (Head::Operator(_), 1) => 3,
            (Head::Operator("*" | "/" | "\\" | "%"), _) => 4,
            (Head::Operator("^"), _) => 5,
            (Head::Operator("&&" | "||" | "mod"), _) => 1,
            (Head::Operator(_), _) => 2,
            (Head::Number(_) | Head::Name(_) | Head::Call(_) | Head::Template(_) | Head::Loop(..), _) => 6,
        }
    }

    /// Its text, in brackets unless it binds more tightly than `level`.
    fn above(&self, level: u8) -> String {
        if self.level() > level { self.to_string() } else { format!("({self})") }
    }
}

impl From<i64> for Term {
    fn from(value: i64) -> Self {
        let size = Self { head: Head::Number(value.unsigned_abs().to_string()), parts: Vec::new() };
        if value < 0 { size.prefixed("-") } else { size }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |parts: &[Self]| parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        match (&self.head, &self.parts[..]) {
            (Head::Number(text) | Head::Name(text), _) => f.write_str(text),
            (Head::Call(name), parts) => write!(f, "{name}({})", list(parts)),
            (Head::Operator(operator), [left, right]) => {
                let level = if *operator == "mod" { 4 } else { self.level() };
                let (left, right) =
                    (left.above(level - u8::from(matches!(self.level(), 3 | 4))), right.above(level));
                if self.level() > 3 {
                    write!(f, "{left}{operator}{right}")
                } else {
                    write!(f, "{left} {operator} {right}")
                }
            }
            (Head::Operator(operator), parts) => write!(f, "{operator}{}", parts[0].above(5)),
            (Head::Template(text), parts) => {
                let mut pieces = text.split('#');
                f.write_str(pieces.next().unwrap_or_default())?;
                pieces.try_for_each(|piece| {
                    write!(
                        f,
                        "{}{}",
                        {
                            // An argument that stands alone between brackets needs no more.
                            let part = &parts[usize::from(piece.as_bytes()[0] - b'1')];
                            if text.ends_with("(#1)") && text.matches('#').count() == 1 {
                                part.to_string()
                            } else {
                                part.above(5)
                            }
                        },
                        &piece[1..]
                    )
                })
            }
            (Head::Loop(kind, k), parts) => {
                let (first, body, endless) =
                    (&parts[0], &parts[parts.len() - 1], if parts.len() == 2 { "inf" } else { "" });
                match kind {
                    Loop::Sum => write!(f, "sum{endless}({k} = {})", list(parts)),
                    Loop::Product => write!(f, "prod{endless}({k} = {})", list(parts)),
                    Loop::Least => write!(f, "least({k} = {first}, {body})"),
                    Loop::Root { is_positive } => write!(
                        f,
                        "(my({k} = 'x, all = [root | root <- Vec(polrootsreal(numerator({body}))), root > 0 || {}]); if(#all == 1, all[1], error(\"the line names no one root\")))",
                        u8::from(!is_positive)
                    ),
                    Loop::DivisorSum => write!(f, "sumdiv({first}, {k}, {body})"),
                    Loop::DivisorProduct => write!(f, "vecprod([{body} | {k} <- divisors({first})])"),
                    Loop::Coefficient if body.is_rational_in(k) && body.is_over_a_monomial_in(k) => {
                        write!(f, "(my({k} = 'x); polcoef({body}, {first}))")
                    }
                    Loop::Coefficient => write!(
                        f,
                        "(my(size = max({first}, 0) + 8, {k} = 'x + O('x^size)); polcoef({body}, {first}))"
                    ),
                }
            }
        }
    }
}
