//! Reads sums and products with dots, such as `s(1)t(n) + s(2)t(n-1) + ... + s(k)t(n+1-k)`.

use super::term::{Head, Loop, Term};
use super::{Certainty, Reader};

const STEP: &str = "step";

impl Reader<'_> {
    /// The loop whose first two or more terms are joined in `before`, and which ends in `last`. Its terms must differ only in
    /// numbers that move in equal steps. It has no value unless those steps lead to `last`.
    pub fn ellipsis(&mut self, kind: Loop, before: &Term, last: Term) -> Option<Term> {
        let (operator, mut terms, mut rest) = (if kind == Loop::Sum { "+" } else { "*" }, Vec::new(), before);
        while let Some((_, left, right)) = rest.as_operation().filter(|(own, ..)| *own == operator) {
            terms.insert(0, right);
            rest = left;
        }
        terms.insert(0, rest);
        // Plain numbers show no pattern but equal steps.
        (last.linear().is_some() || terms[0].linear().is_none()).then_some(())?;
        let mut count = None;
        let general = pattern(&terms, &last, &mut count).filter(|_| terms.len() > 1)?;
        let over = |from: Term| {
            Some(Term {
                head: Head::Loop(kind, STEP.into()),
                parts: vec![from, count.clone()?, general.clone()],
            })
        };
        self.lower(Certainty::Usual);
        let parts = [count.clone()?, over(count.clone()?)?, last, over(0.into())?];
        Some(Term::template(
            "if(frac(#1) == 0 && (#1 < 0 || #2 == #3), #4, error(\"the dots do not lead to the last term\"))",
            parts,
        ))
    }
}

/// The term after any number of steps. The first number that moves gives the `count` of steps to `last`.
fn pattern(terms: &[&Term], last: &Term, count: &mut Option<Term>) -> Option<Term> {
    let first = terms[0];
    if terms.iter().all(|term| *term == first) {
        return (last == first).then(|| first.clone());
    } else if let Some(forms) = terms.iter().map(|term| term.linear()).collect::<Option<Vec<_>>>() {
        let ((variable, slope, start), step) = (forms[0], forms[1].2 - forms[0].2);
        (0..)
            .zip(&forms)
            .all(|(place, &form)| step != 0 && form == (variable, slope, start + place * step))
            .then_some(())?;
        count.get_or_insert_with(|| last.clone().with("-", first.clone()).with("/", step));
        return Some(first.clone().with("+", Term::from(step).with("*", Term::name(STEP))));
    }
    terms
        .iter()
        .chain([&last])
        .all(|term| term.head == first.head && term.parts.len() == first.parts.len())
        .then_some(())?;
    let part = |place: usize| {
        pattern(&terms.iter().map(|term| &term.parts[place]).collect::<Vec<_>>(), &last.parts[place], count)
    };
    Some(Term { head: first.head.clone(), parts: (0..first.parts.len()).map(part).collect::<Option<_>>()? })
}
