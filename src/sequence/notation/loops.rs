//! Reads sums and products, such as `Sum_{k=1..n} x`, `Product_{d|n} x` and `sum(k=0..n, x)`.

use super::Reader;
use super::doubt::Doubt;
use super::term::{Head, Loop, Term};

/// A variable and what it runs over.
struct Range {
    variable: String,
    limits: Vec<Term>,
    is_of_divisors: bool,
}

impl Reader<'_> {
    pub fn at_loop(&self) -> Option<Loop> {
        [("sum _|(|[|{", Loop::Sum), ("product|prod _|(|[|{", Loop::Product)]
            .into_iter()
            .find(|(phrase, _)| self.cursor.sees(phrase))
            .map(|pair| pair.1)
    }

    pub fn loop_of(&mut self, kind: Loop) -> Option<Term> {
        self.cursor.at += 1;
        let is_subscript = self.take("_");
        let closer = self.opening()?;
        let (mut ranges, mut conditions, mut body) = (Vec::new(), Vec::new(), None);
        while !self.take(closer) {
            let ends = |this: &Self| this.cursor.sees(",|:|;|and") || this.cursor.sees(closer);
            if let Some(range) = self.attempt(|this| {
                this.range(closer).filter(|range| {
                    ends(this) && ranges.iter().all(|known: &Range| known.variable != range.variable)
                })
            }) {
                ranges.push(range);
            } else if let Some(condition) = self.attempt(|this| this.condition().filter(|_| ends(this))) {
                conditions.push(condition);
            } else if is_subscript || body.replace(self.value().filter(|_| ends(self))?).is_some() {
                return None;
            }
            self.take(",|:|;|and");
        }
        if let [Range { limits, is_of_divisors: false, .. }] = &mut ranges[..]
            && limits.len() == 1
            && self.take("^")
        {
            limits.extend(
                self.end(|this| if this.cursor.sees("{|(") { this.enclosed() } else { this.simple() })?,
            );
        }
        let mut term = match body {
            Some(body) => body,
            None => self.body(&ranges.last()?.variable, kind)?,
        };
        if let Some(all) = conditions.into_iter().reduce(|all, condition| all.with("&&", condition)) {
            term = Term::call("if", [all, term, i64::from(kind == Loop::Product).into()]);
        }
        ranges.first()?;
        // By custom, p and q run over primes.
        for range in
            ranges.iter().filter(|range| range.is_of_divisors && matches!(&range.variable[..], "p" | "q"))
        {
            if !self.doubt(Doubt::AllDivisors) {
                term = Term::call(
                    "if",
                    [
                        Term::template("isprime(#1)", [Term::name(&range.variable)]),
                        term,
                        i64::from(kind == Loop::Product).into(),
                    ],
                );
            }
        }
        Some(ranges.into_iter().rfold(term, |body, Range { variable, limits, is_of_divisors }| {
            let kind = match (is_of_divisors, kind == Loop::Sum) {
                (false, _) => kind,
                (true, true) => Loop::DivisorSum,
                (true, false) => Loop::DivisorProduct,
            };
            Term { head: Head::Loop(kind, variable), parts: [limits, vec![body]].concat() }
        }))
    }

    /// An upper limit, which is `None` if it is infinite.
    fn end(&mut self, finite: impl FnOnce(&mut Self) -> Option<Term>) -> Option<Option<Term>> {
        let is_infinite = self.take("{ +? oo|inf|infinity|∞ }") || self.take("+? oo|inf|infinity|∞");
        if is_infinite { Some(None) } else { finite(self).map(Some) }
    }

    fn range(&mut self, closer: &str) -> Option<Range> {
        // The variable runs over integers.
        let above = |limit: Term, is_strict: bool| match limit.linear() {
            Some(_) => limit.plus(is_strict.into()),
            None if is_strict => Term::call("floor", [limit]).plus(1),
            None => Term::call("ceil", [limit]),
        };
        self.attempt(|this| {
            this.need("prime|primes").filter(|()| this.cursor.sees("p|q") && this.cursor.peek(1) == "|")
        });
        let first = self.value()?;
        let variable = first.as_name().map(str::to_owned);
        let (variable, limits, is_of_divisors) = if self.take("|") || self.take("divides") {
            (variable?, vec![self.value()?], true)
        } else if self.take("=") {
            let from = above(self.value()?, false);
            let has_end = self.take(",? ...|..|to ,?") || (closer == ")" && self.take(","));
            let end =
                if has_end { self.end(Self::value)? } else { self.cursor.sees("} ^").then_some(None)? };
            (variable?, [from].into_iter().chain(end).collect(), false)
        } else if self.cursor.sees(">|>=") {
            let is_strict = self.take(">") || !self.take(">=");
            (variable?, vec![above(self.value()?, is_strict)], false)
        } else {
            let from = above(first, self.strictness()?);
            let variable = self.simple()?.as_name()?.to_owned();
            let (is_strict, end) = (self.strictness()?, self.end(Self::value)?);
            let end = end.map(|end| if is_strict { Term::call("ceil", [end]).plus(-1) } else { end });
            (variable, [from].into_iter().chain(end).collect(), false)
        };
        Some(Range { variable, limits, is_of_divisors })
    }

    fn strictness(&mut self) -> Option<bool> {
        [("<", true), ("<=", false)].into_iter().find(|(sign, _)| self.take(sign)).map(|pair| pair.1)
    }

    /// What a loop of this `kind` runs over. It reaches at least to the last use of its `variable`.
    pub fn body(&mut self, variable: &str, kind: Loop) -> Option<Term> {
        let start = self.cursor.at;
        if self.cursor.sees("{") && !self.has_bracket_gloss("{") && !self.doubt(Doubt::Braces) {
            return self.enclosed();
        }
        let cut = |all: &[(Term, usize)]| {
            let is_needed =
                |(term, _): &(Term, usize)| term.as_operation().map_or(term, |(.., last)| last).has(variable);
            all[1..].iter().rposition(is_needed).map_or(0, |last| last + 1)
        };
        let mut all = if kind == Loop::Sum { self.summands()? } else { self.factors_of_product()? };
        if kind == Loop::Product
            && self.cursor.sees("+|-")
            && self.cursor.closing(start) != Some(self.cursor.at - 1)
            && self.doubt(Doubt::Loop)
        {
            self.cursor.at = start;
            return self.value();
        }
        let mut last = cut(&all);
        let is_loop = |(term, _): &(Term, usize)| {
            term.parts.last().is_some_and(|last| last.all().any(|part| matches!(part.head, Head::Loop(..))))
        };
        if last + 1 < all.len() && !is_loop(&all[last + 1]) && self.doubt(Doubt::Loop) {
            last = all.len() - 1;
        }
        let (term, end) = all.swap_remove(last);
        // A remainder, or a factor that is another sum, may be meant for the whole sum.
        let is_open = match term.as_operation() {
            Some(("mod", ..)) => true,
            Some(("*" | "/", _, last)) => matches!(last.head, Head::Loop(..)) && !last.has(variable),
            _ => false,
        };
        if kind == Loop::Sum
            && is_open
            && self.cursor.closing(start) != Some(end - 1)
            && !self.doubt(Doubt::Loop)
        {
            self.cursor.at = start;
            let mut factors = self.factors_of_product()?;
            let (term, end) = factors.swap_remove(cut(&factors));
            self.cursor.at = end;
            return Some(term);
        }
        self.cursor.at = end;
        Some(term)
    }
}
