//! Reads conditions, such as `0 <= k < n`, `n is odd` and `F(k) == 1 (mod k)`.

use super::Reader;
use super::doubt::Doubt;
use super::term::Term;
use super::token::is_number;

const RELATIONS: [(&str, &str); 6] =
    [("=|==", "=="), ("!=|<>", "!="), ("<=", "<="), (">=", ">="), ("<", "<"), (">", ">")];

const PROPERTIES: &[(&str, &str)] = &[
    ("even", "(#1%2 == 0)"),
    ("odd", "(#1%2 == 1)"),
    ("positive", "(#1 > 0)"),
    ("negative", "(#1 < 0)"),
    ("prime|primes", "(frac(#1) == 0 && isprime(#1))"),
    ("composite", "(#1 > 1 && !isprime(#1))"),
    ("semiprime|semiprimes", "(#1 > 1 && bigomega(#1) == 2)"),
    ("perfect? square|squares", "issquare(#1)"),
    ("squarefree", "issquarefree(#1)"),
    ("triangular", "issquare(8*#1 + 1)"),
    ("fibonacci", "(#1 >= 0 && (issquare(5*#1^2 + 4) || issquare(5*#1^2 - 4)))"),
    ("lucas", "(#1 > 0 && (issquare(5*#1^2 + 20) || issquare(5*#1^2 - 20)))"),
    ("power of 2|two", "(#1 > 0 && hammingweight(#1) == 1)"),
    ("integer|integers", "(frac(#1) == 0)"),
];

impl Reader<'_> {
    /// Conditions that are joined by "and", or by "or".
    pub fn condition(&mut self) -> Option<Term> {
        let mut all = self.comparison()?;
        for (word, operator) in [("and", "&&"), ("or", "||")] {
            let start = self.cursor.at;
            while let Some(next) = self.attempt(|this| {
                this.need(word)
                    .filter(|()| (word == "or" && this.take("if")) || !this.at_definition())
                    .and_then(|()| this.comparison())
            }) {
                all = all.with(operator, next);
            }
            if self.cursor.at > start {
                break;
            }
        }
        Some(all)
    }

    fn comparison(&mut self) -> Option<Term> {
        if let Some((_, test)) = PROPERTIES[..2].iter().find(|(word, _)| self.take(word)) {
            let variable = self.simple()?;
            self.cursor.at -= 1;
            let bound = self.attempt(Self::comparison);
            self.cursor.at += usize::from(bound.is_none());
            return Some(
                bound.into_iter().fold(Term::template(test, [variable]), |all, bound| all.with("&&", bound)),
            );
        }
        self.take("both");
        let left = self.value()?;
        if let Some(right) = self
            .attempt(|this| this.need("and").and_then(|()| this.value()).filter(|_| this.take("are both?")))
        {
            return Some(match self.take("coprime") || self.take("relatively prime") {
                true => Term::call("gcd", [left, right]).with("==", 1),
                false => self.property().map(|test| has(test, left).with("&&", has(test, right)))?,
            });
        }
        if RELATIONS.iter().any(|(sign, _)| self.cursor.sees(sign)) {
            return self.relations(left);
        }
        self.take("is|does also?");
        let is_denied = self.take("not");
        let test = if self.take("divides|divide") || self.take("|") || self.take("a divisor of") {
            divides(left, self.value()?)
        } else if self.take("divisible by") || self.take("a multiple of") {
            divides(self.value()?, left)
        } else if self.take("coprime to") || self.take("relatively prime to") {
            Term::call("gcd", [left, self.value()?]).with("==", 1)
        } else {
            has(self.property()?, left)
        };
        Some(if is_denied { test.prefixed("!") } else { test })
    }

    fn property(&mut self) -> Option<&'static str> {
        self.take("a|an");
        PROPERTIES
            .iter()
            .find(|(phrase, _)| self.take(phrase))
            .map(|pair| pair.1)
            .inspect(|_| _ = self.take("number|numbers"))
    }

    fn relations(&mut self, mut left: Term) -> Option<Term> {
        let mut all = Vec::new();
        while let Some(&(_, relation)) = RELATIONS.iter().find(|(sign, _)| self.take(sign)) {
            let mut right = self.value()?;
            let mut modulus = self
                .attempt(|this| this.need("( mod").and_then(|()| this.value()).filter(|_| this.take(")")));
            if let Some(("mod", residue, own)) = right.as_operation()
                && matches!(relation, "==" | "!=")
                && !matches!(left.as_operation(), Some(("mod", ..)))
                && (residue.integer().is_some()
                    || (left.integer().is_none() && self.doubt(Doubt::Congruence)))
            {
                (modulus, right) = (Some(own.clone()), residue.clone());
            }
            let is_list = relation == "==" && self.take_list(&right);
            all.push(match modulus {
                Some(modulus) if matches!(relation, "==" | "!=") => {
                    let congruence = divides(modulus, left.with("-", right.clone()));
                    if relation == "==" { congruence } else { congruence.prefixed("!") }
                }
                Some(_) => return None,
                None => left.with(if is_list { ">=" } else { relation }, right.clone()),
            });
            left = right;
        }
        all.into_iter().reduce(|all, next| all.with("&&", next))
    }

    /// Takes the rest of a list such as `1, 2, 3, ...`.
    fn take_list(&mut self, first: &Term) -> bool {
        let rest = |this: &mut Self| {
            let mut next = first.integer()? + 1;
            while this.cursor.sees(",") && is_number(this.cursor.peek(1)) {
                this.need(&format!(", {next}"))?;
                next += 1;
            }
            this.need(",? ...").filter(|()| Some(next - 1) > first.integer())
        };
        self.attempt(rest).is_some()
    }
}

/// A `test` that only an integer can pass. PARI/GP would give it another meaning for a fraction.
fn of_integer(test: Term, number: &Term) -> Term {
    let may_be_fraction = number.all().any(|part| matches!(part.as_operation(), Some(("/", ..))));
    if may_be_fraction { Term::template("(frac(#1) == 0 && #2)", [number.clone(), test]) } else { test }
}

fn has(property: &'static str, number: Term) -> Term {
    let test = Term::template(property, [number.clone()]);
    if matches!(property, "(#1 > 0)" | "(#1 < 0)") { test } else { of_integer(test, &number) }
}

fn divides(divisor: Term, multiple: Term) -> Term {
    let test = Term::template("(#1 != 0 && #2%#1 == 0)", [divisor.clone(), multiple.clone()]);
    of_integer(of_integer(test, &multiple), &divisor)
}
