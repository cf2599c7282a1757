//! Reads the value of one side of an equation.

use super::doubt::Doubt;
use super::known::Known;
use super::term::{Head, Loop, Term};
use super::token::{is_id, is_number, is_word};
use super::{Certainty, Reader};

impl Reader<'_> {
    pub fn value(&mut self) -> Option<Term> {
        self.summands().map(|mut all| all.swap_remove(all.len() - 1).0)
    }

    /// The sum up to each of its terms, and where that ends.
    pub fn summands(&mut self) -> Option<Vec<(Term, usize)>> {
        let mut all: Vec<(Term, usize)> = Vec::new();
        loop {
            let sign = ["+", "-"].into_iter().find(|&sign| !all.is_empty() && self.cursor.peek(0) == sign);
            if sign.is_none() && !all.is_empty() {
                return Some(all);
            }
            self.cursor.at += usize::from(sign.is_some());
            // `+-` is plus or minus.
            if sign == Some("+") && self.cursor.sees("-|/") && self.cursor.touches(0) {
                return None;
            } else if sign == Some("+") && self.take("... +") {
                let (before, last) =
                    (all.drain(..).next_back()?.0, self.product().filter(|_| !self.cursor.sees("+|-"))?);
                all.push((self.ellipsis(Loop::Sum, &before, last)?, self.cursor.at));
                continue;
            }
            let mut term = self.product()?;
            let mut before = all.last().map(|(sum, _)| sum.clone()).zip(sign);
            while self.take("mod|modulo") {
                if let Some((sum, sign)) = before.take_if(|_| self.doubt(Doubt::Remainder)) {
                    term = sum.with(sign, term);
                }
                let mut modulus = self.product()?;
                if self.cursor.sees("+|-") && self.doubt(Doubt::Modulus) {
                    let sign = if self.take("+") { "+" } else { self.need("-").map(|()| "-")? };
                    modulus = modulus.with(sign, self.product()?);
                }
                term = term.with("mod", modulus);
            }
            all.push((before.map_or(term.clone(), |(sum, sign)| sum.with(sign, term)), self.cursor.at));
        }
    }

    pub fn product(&mut self) -> Option<Term> {
        self.factors_of_product().map(|mut all| all.swap_remove(all.len() - 1).0)
    }

    /// The product up to each of its factors, and where that ends.
    pub fn factors_of_product(&mut self) -> Option<Vec<(Term, usize)>> {
        let mut all = vec![(self.signed()?, self.cursor.at)];
        loop {
            let operator = if self.take("/") {
                "/"
            } else if self.take("*") || self.at_factor() {
                "*"
            } else {
                return Some(all);
            };
            if operator == "*" && self.take("... *") {
                let (before, last) = (all.drain(..).next_back()?.0, self.signed()?);
                // Unless brackets close the last factor, what follows may belong to it.
                (!self.at_factor()
                    && (self.cursor.text(self.cursor.at - 1) == ")" || !self.cursor.sees("+|-|*|/")))
                .then_some(())?;
                all.push((self.ellipsis(Loop::Product, &before, last)?, self.cursor.at));
                continue;
            }
            let mut factor = self.signed()?;
            while operator == "/" && self.at_factor() && self.doubt(Doubt::Denominator) {
                factor = factor.with("*", self.power()?);
            }
            all.push((all[all.len() - 1].0.clone().with(operator, factor), self.cursor.at));
        }
    }

    pub fn follows_words(&self) -> bool {
        let last = self.cursor.text(self.cursor.at - 1);
        is_word(last) && !self.cursor.touches(0) && (!self.is_value(last) || is_id(last))
    }

    /// Whether a factor with no sign of multiplication comes next.
    fn at_factor(&mut self) -> bool {
        let (next, last) = (self.cursor.peek(0), self.cursor.text(self.cursor.at - 1));
        let is_factor = match next {
            // What follows words, as in "the golden ratio (1 + sqrt(5))/2", explains them.
            _ if self.follows_words() => false,
            "(" | "[" | "{" => self.cursor.touches(0) || !self.at_aside(),
            "⌊" | "⌈" | "√" => true,
            _ if is_number(next) => {
                (matches!(last, ")" | "]" | "!") && self.cursor.touches(0))
                    || (self.cursor.text(self.cursor.at.wrapping_sub(2)) == "^" && !is_number(last))
            }
            _ => {
                self.is_value(next)
                    || self.at_loop().is_some()
                    || (self.is_function(next)
                        && self.cursor.touches(1)
                        && matches!(self.cursor.peek(1), "(" | "[" | "_"))
            }
        };
        // A blank may also stand between two statements.
        if is_factor && !self.cursor.touches(0) {
            self.lower(Certainty::Usual);
        }
        is_factor
    }

    fn signed(&mut self) -> Option<Term> {
        if self.take("-") {
            self.signed().map(|term| term.prefixed("-"))
        } else if !self.cursor.sees("+ -") && self.take("+") {
            self.signed()
        } else {
            self.power()
        }
    }

    fn power(&mut self) -> Option<Term> {
        let mut base = self.primary()?;
        while self.cursor.touches(0) && self.cursor.sees("!|!!") {
            let text = if self.take("!") {
                "(#1!)"
            } else {
                self.need("!!").map(|()| "prod(j_ = 0, (#1 - 1)\\2, #1 - 2*j_)")?
            };
            base = Term::template(text, [base]);
        }
        if !self.take("^|**") {
            return Some(base);
        }
        let mut exponent = if self.cursor.sees("{") { self.enclosed()? } else { self.signed()? };
        let is_bare =
            is_number(self.cursor.text(self.cursor.at - 1)) || is_word(self.cursor.text(self.cursor.at - 1));
        if is_bare
            && self.cursor.touches(0)
            && self.is_value(self.cursor.peek(0))
            && self.doubt(Doubt::Exponent)
        {
            exponent = exponent.with("*", self.primary()?);
        }
        Some(base.with("^", exponent))
    }

    /// A value between brackets of any kind, which only group it.
    pub fn enclosed(&mut self) -> Option<Term> {
        self.arguments().and_then(|all| <[Term; 1]>::try_from(all).ok()).map(|[only]| only)
    }

    pub fn arguments(&mut self) -> Option<Vec<Term>> {
        let closer = self.opening()?;
        let mut all = Vec::new();
        while !self.take(closer) {
            all.is_empty().then_some(()).or_else(|| self.need(","))?;
            all.push(self.value()?);
        }
        Some(all)
    }

    /// Takes an opening bracket, and gives the one that closes it.
    pub fn opening(&mut self) -> Option<&'static str> {
        [("(", ")"), ("[", "]"), ("{", "}")].into_iter().find(|(open, _)| self.take(open)).map(|pair| pair.1)
    }

    pub fn primary(&mut self) -> Option<Term> {
        let next = self.cursor.peek(0);
        if let Some(term) = self.description() {
            return Some(term);
        } else if let Some(kind) = self.at_loop() {
            return self.loop_of(kind);
        } else if self.take("if") {
            let (condition, then) = (self.condition()?, self.need(",? then").and_then(|()| self.value())?);
            return self
                .need(",|;? else|otherwise")
                .and_then(|()| self.value())
                .map(|otherwise| Term::call("if", [condition, then, otherwise]));
        }
        if let Some(term) = self.attempt(Self::in_words) {
            return Some(term);
        }
        for (open, close, name) in [("|", "|", "abs"), ("⌊", "⌋", "floor"), ("⌈", "⌉", "ceil")] {
            if self.take(open) {
                return self.value().filter(|_| self.take(close)).map(|value| Term::call(name, [value]));
            }
        }
        match next {
            "(" => self.enclosed(),
            "[" => self.square_brackets(),
            "{" => self.braces(),
            "√" => self
                .need("√")
                .and_then(|()| self.primary())
                .filter(|_| !self.at_factor())
                .map(|value| Term::call("sqrt", [value])),
            _ if is_number(next) => {
                self.need(next).map(|()| Term { head: Head::Number(next.into()), parts: Vec::new() })
            }
            _ => self.named(),
        }
    }

    fn named(&mut self) -> Option<Term> {
        let name = self.cursor.peek(0);
        (self.is_value(name) || self.is_function(name)).then(|| self.take(name))?;
        let name = if Some(name) == self.facts.id { "a" } else { name };
        let has_bracket =
            (self.cursor.touches(0) || super::known::function(name).is_some()) && self.cursor.sees("(|[");
        if !self.is_function(name) {
            // The name of a constant may be that of a function too, as in Euler(n) and pi(n).
            let constant = Known::named(name).filter(|_| has_bracket && !self.variables.contains(name));
            return match constant.map(|known| known.text) {
                Some("Pi") if self.doubt(Doubt::PrimeCount) => {
                    self.enclosed().map(|bound| Term::call("A000720", [bound]))
                }
                Some("Pi") | None => Some(Term::name(name)),
                Some(_) => None,
            };
        } else if self.cursor.touches(0) && self.take("_") {
            let index = if self.cursor.sees("(|{") { self.enclosed()? } else { self.simple()? };
            return Some(match name {
                "log" => Term::call(name, [self.primary()?]).with("/", Term::call(name, [index])),
                "sigma" => Term::call(name, [self.enclosed()?, index]),
                _ if self.cursor.touches(0) && self.at_factor() => return None,
                _ => Term::call(name, [index]),
            });
        } else if !has_bracket {
            return Some(Term::name(name));
        }
        let arguments = self.arguments()?;
        let is_sum = |term: &Term| matches!(term.as_operation(), Some(("+" | "-", ..)));
        Some(match &arguments[..] {
            [only]
                if name == "phi"
                    && !self.functions.contains(name)
                    && is_sum(only)
                    && self.doubt(Doubt::Totient) =>
            {
                Term::name(name).with("*", only.clone())
            }
            _ => Term::call(name, arguments),
        })
    }

    /// One number or one variable.
    pub fn simple(&mut self) -> Option<Term> {
        let next = self.cursor.peek(0);
        let head = if is_number(next) { Head::Number(next.into()) } else { Head::Name(next.into()) };
        ((is_number(next) || self.is_value(next)) && self.take(next))
            .then_some(Term { head, parts: Vec::new() })
    }

    fn square_brackets(&mut self) -> Option<Term> {
        let variable = self.cursor.peek(1);
        if self.cursor.sees("[ x|z|q ^") && !self.is_glossed(variable) {
            let coefficient = self.attempt(|this| {
                this.cursor.at += 3;
                let exponent = this.primary().filter(|_| this.take("]"))?;
                Some(Term {
                    head: Head::Loop(Loop::Coefficient, variable.into()),
                    parts: vec![exponent, this.body(variable, Loop::Sum)?],
                })
            });
            if coefficient.is_some() {
                return coefficient;
            }
        }
        let Some(inner) = self.attempt(Self::enclosed) else {
            return self.need("[").and_then(|()| self.condition()).filter(|_| self.take("]"));
        };
        let is_constant = inner.all().filter_map(Term::as_name).all(|name| {
            !["n", "k", "j", "m", "i", "d"].contains(&name)
                && (name.len() > 1 || name == "e" || self.is_glossed(name))
        });
        let is_grouped = self.is_series(&inner)
            || (!self.has_bracket_gloss("[")
                && self.doubt(if is_constant { Doubt::ConstantInBrackets } else { Doubt::SquareBrackets }));
        Some(if is_grouped { inner } else { Term::call("floor", [inner]) })
    }

    fn braces(&mut self) -> Option<Term> {
        let inner = self.enclosed()?;
        let is_whole = inner.all().all(|part| match &part.head {
            Head::Name(name) => !self.is_glossed(name) && name.len() == 1 && name != "e",
            Head::Call(name) => {
                Known::named(name).is_some()
                    || is_id(name)
                    || matches!(&name[..], "a" | "F" | "L" | "floor" | "binomial")
            }
            head => matches!(head, Head::Number(_) | Head::Operator("+" | "-" | "*")),
        });
        let is_fraction = self.has_bracket_gloss("{")
            || (!is_whole && !self.is_series(&inner) && self.doubt(Doubt::Braces));
        Some(if is_fraction { Term::call("frac", [inner]) } else { inner })
    }

    fn is_series(&self, term: &Term) -> bool {
        ["x", "z", "q"].iter().any(|name| term.has(name) && !self.is_glossed(name))
    }
}
