//! Decides where the body of a function ends in a PARI/GP program.
//!
//! PARI/GP takes the rest of the line, and so do we, unless that would leave nothing to compute: no value, a name with
//! no meaning, or a function that always calls itself. Then the body ends at a `;`, after the first statement whose
//! value would otherwise be thrown away. So `f(n) = n^2; f(3)` is 9. A body that would go on after a closing brace is
//! refused, since most readers take the brace for its end.

use std::collections::{HashMap, HashSet};

use super::gp::Piece;
use super::parse::Parser;
use super::token::Token;
use super::{Form, Head, Item, ItemId, Syntax, Usage, two_readings};
use crate::Result;
use crate::expr::{Goal, names};

/// What is known of a whole program before its bodies have ends.
pub(super) struct Program<'a> {
    parser: &'a Parser<'a>,
    syntax: &'a Syntax,
    lines: &'a [Vec<Piece>],
    /// How many places assign or define each name.
    assigned: HashMap<&'a str, usize>,
    /// Where each name is spelled last, and how often it is.
    spellings: HashMap<&'a str, (usize, usize)>,
    /// The functions on whose line something is printed or assigned.
    procedures: HashSet<&'a str>,
}

/// A definition, with all pieces that PARI/GP would put into its body.
struct Body<'a> {
    program: &'a Program<'a>,
    name: &'a str,
    parameters: Vec<&'a str>,
    pieces: &'a [Piece],
    /// What each piece uses and declares.
    usages: Vec<Usage<'a>>,
}

impl<'a> Program<'a> {
    pub fn new(parser: &'a Parser<'a>, lines: &'a [Vec<Piece>]) -> Self {
        let (assigned, spellings, procedures) = Default::default();
        Self { parser, syntax: &parser.syntax, lines, assigned, spellings, procedures }
    }

    /// For each line, how many pieces each of its statements takes.
    pub fn lengths(mut self) -> Result<Vec<Vec<usize>>> {
        let is_plain = |line: &Vec<Piece>| line.iter().rev().skip(1).all(|piece| piece.headers.is_empty());
        if !self.lines.iter().all(is_plain) {
            self.count_names();
        }
        let (mut all, mut has_result) = (Vec::new(), false);
        for (number, line) in self.lines.iter().enumerate() {
            let (mut lengths, mut rest) = (Vec::new(), &line[..]);
            while let [first, ..] = rest {
                let is_definition = !first.headers.is_empty();
                let needs_result = number + 1 == self.lines.len() && !has_result;
                let length = if is_definition { self.length_of_body(rest, needs_result)? } else { 1 };
                has_result |= !is_definition && self.syntax.descendants(first.statement).any(prints);
                lengths.push(length);
                rest = &rest[length..];
            }
            all.push(lengths);
        }
        Ok(all)
    }

    /// Counts the uses and the assignments of each name, and finds the functions that assign or print.
    fn count_names(&mut self) {
        for line in self.lines {
            let mut owner = None;
            for piece in line {
                owner = piece.headers.first().map(|header| header.name.as_str()).or(owner);
                let usage =
                    Usage::of(self.syntax, piece.tail.bindings.iter().copied().chain([piece.statement]));
                let is_command =
                    !usage.assigned.is_empty() || self.syntax.descendants(piece.statement).any(prints);
                self.procedures.extend(owner.filter(|_| is_command));
                for name in piece.headers.iter().map(|header| header.name.as_str()).chain(usage.assigned) {
                    *self.assigned.entry(name).or_default() += 1;
                }
            }
        }
        for lexeme in self.parser.lexemes {
            if let Token::Name(name) = lexeme.token {
                let (last, count) = self.spellings.entry(name).or_default();
                (*last, *count) = (lexeme.span.start, *count + 1);
            }
        }
    }

    /// How many of the `pieces` belong to the definition that the first one starts.
    fn length_of_body(&self, pieces: &'a [Piece], needs_result: bool) -> Result<usize> {
        let header = &pieces[0].headers[0];
        let is_last = |length: &usize| {
            let last = &pieces[length - 1];
            last.is_final || !last.tail.is_empty() || !pieces[*length].headers.is_empty()
        };
        let length = (1..pieces.len()).find(is_last).unwrap_or(pieces.len());
        if pieces.len() == 1 || self.parser.is_first_value(header) {
            return Ok(1);
        }
        // A body that goes on to another definition has only that function as its value.
        let last = &pieces[length - 1];
        let is_cut = length < pieces.len() && !last.is_final && last.tail.is_empty();
        let (pieces, later) = pieces.split_at(length);
        let body = Body {
            program: self,
            name: &header.name,
            parameters: header
                .parameters
                .iter()
                .filter_map(|&item| self.syntax.declared_name(item))
                .collect(),
            pieces,
            usages: pieces.iter().map(|piece| Usage::of(self.syntax, [piece.statement])).collect(),
        };
        if is_cut && !needs_result && body.shadows_a_later_global(later) {
            return Err(body.unclear(&pieces[length - 1], &later[later.len() - 1]));
        }
        if length == 1 {
            return Ok(1);
        }
        let Some(end) = (1..length).find(|&end| pieces[end - 1].closes) else {
            return body.length(is_cut, needs_result);
        };
        if body.is_complete_at(end) {
            return Ok(end);
        }
        let chosen = body.length(is_cut, needs_result)?;
        if chosen > end { Err(body.unclear(&pieces[end - 1], &pieces[chosen - 1])) } else { Ok(chosen) }
    }
}

fn prints(item: &Item) -> bool {
    matches!(&item.head, Head::Call(name) if name == "print" || name == "print1")
}

impl Body<'_> {
    fn length(&self, is_cut: bool, needs_result: bool) -> Result<usize> {
        let (syntax, goal, all) = (self.program.syntax, self.program.parser.goal, self.pieces.len());
        // The most pieces that the body can have.
        let most = (1..all).find(|&at| self.is_endless(at) || self.has_free_variable(at)).unwrap_or(all);
        let ends = (1..all.min(most + 1))
            .filter(|&end| (end == most || self.is_value(end - 1).is_some()) && self.could_end(end));
        let clear = ends.clone().filter(|&end| self.is_value(end - 1) == Some(true));
        let best = clear.clone().find(|&end| !self.uses_locals(end, most)).or(clear.clone().next());

        let last = syntax.callee(self.pieces[all - 1].statement).and_then(Form::named);
        let has_no_value = needs_result
            && match goal {
                Goal::Value | Goal::Statement => true,
                Goal::Sequence | Goal::Study => last.is_some_and(|form| form.is_statement),
                Goal::Prompt => false,
            };
        let is_forced = is_cut || most < all;
        if let Some(end) = best {
            let is_stuck =
                is_forced || has_no_value || self.never_returns(end) || self.hides_an_only_assignment(end);
            return Ok(if is_stuck { end } else { all });
        }
        let mut possible = ends;
        match (possible.next(), possible.next().or((is_cut && most == all).then_some(all))) {
            (Some(first), Some(second)) if is_forced => {
                Err(self.unclear(&self.pieces[first - 1], &self.pieces[second - 1]))
            }
            (Some(only), None) if is_forced || has_no_value => Ok(only),
            _ => Ok(all),
        }
    }

    /// Whether what follows a closing brace before piece `end` could never run, or is plainly a use of the function.
    fn is_complete_at(&self, end: usize) -> bool {
        let (syntax, all) = (self.program.syntax, self.pieces.len());
        let last = self.pieces[end - 1].statement;
        let has_value = !syntax.is_command(last)
            && (syntax.callee(last) != Some("if") || syntax[last].children.len() > 2);
        let is_used = self.usages[end..].iter().any(|usage| usage.has(self.name));
        syntax.callee(last) == Some("return") || (is_used && (has_value || !self.uses_locals(end, all)))
    }

    /// Whether a definition among the `later` pieces reads a name that is both a parameter here and a global variable.
    fn shadows_a_later_global(&self, later: &[Piece]) -> bool {
        let Program { syntax, assigned, .. } = self.program;
        later.iter().any(|piece| {
            let Some(header) = piece.headers.first() else { return false };
            let is_own =
                |name| header.parameters.iter().any(|&item| syntax.declared_name(item) == Some(name));
            let mut read = Usage::of(syntax, [piece.statement]).read.into_iter();
            read.any(|name| self.parameters.contains(&name) && assigned.contains_key(name) && !is_own(name))
        })
    }

    fn unclear(&self, first: &Piece, second: &Piece) -> crate::Error {
        let Program { parser, syntax, .. } = self.program;
        let reading = |last: &Piece| {
            format!("{} ends after {}", self.name, parser.quoted(&syntax[last.statement].span))
        };
        let span = self.pieces[0].headers[0].span.start..syntax[second.statement].span.end;
        two_readings(parser.text, span, &reading(first), &reading(second))
            .with_hint("put the definition on a line of its own")
    }

    /// Whether piece `at` is there for its value alone. `Some(false)` if it may also be there for an effect.
    fn is_value(&self, at: usize) -> Option<bool> {
        let (syntax, piece) = (self.program.syntax, &self.pieces[at]);
        let is_jump = |item: &Item| matches!(&item.head, Head::Call(name) | Head::Name(name) if name == "return" || name == "error");
        if piece.closes || syntax.callee(piece.statement) == Some("return") {
            return Some(true);
        }
        if syntax.is_command(piece.statement)
            || !self.usages[at].assigned.is_empty()
            || syntax.descendants(piece.statement).any(|item| prints(item) || is_jump(item))
        {
            return None;
        }
        let is_half_a_choice =
            syntax.callee(piece.statement) == Some("if") && syntax[piece.statement].children.len() < 3;
        let calls_procedure =
            self.usages[at].called.iter().any(|name| self.program.procedures.contains(name));
        let is_bare = matches!(syntax[piece.statement].head, Head::Call(_) | Head::Connective(_));
        let is_step = is_bare && calls_procedure && self.pieces.len() > at + 2;
        Some(!is_half_a_choice && !is_step)
    }

    /// The parameters, and the names that the pieces before `end` declare.
    fn is_local(&self, name: &str, end: usize) -> bool {
        self.parameters.contains(&name)
            || self.usages[..end].iter().any(|usage| usage.declared().any(|known| known == name))
    }

    /// The names that the pieces from `end` up to `to` read from a body that ends before them.
    fn inherited(&self, end: usize, to: usize) -> impl Iterator<Item = &str> {
        let is_new = move |name: &str, at: usize| {
            self.usages[end..at]
                .iter()
                .any(|usage| usage.assigned.contains(&name) || usage.declared().any(|known| known == name))
        };
        let read =
            move |at: usize| self.usages[at].read.iter().copied().filter(move |name| !is_new(name, at));
        (end..to).flat_map(read).filter(move |name| self.is_local(name, end))
    }

    fn uses_locals(&self, end: usize, to: usize) -> bool {
        self.inherited(end, to).next().is_some()
    }

    /// Whether the pieces from `end` on have a meaning as statements of the top level.
    fn could_end(&self, end: usize) -> bool {
        let has_meaning = |name| {
            self.program.parser.goal.allows_free(name)
                || (self.program.assigned.contains_key(name) && self.is_spelled_before(name))
        };
        let returns = |piece: &Piece| {
            let mut items = self.program.syntax.descendants(piece.statement);
            items.any(|item| matches!(&item.head, Head::Call(name) if name == "return"))
        };
        self.inherited(end, self.pieces.len()).all(has_meaning) && !self.pieces[end..].iter().any(returns)
    }

    fn is_spelled_before(&self, name: &str) -> bool {
        let start = self.pieces[0].headers[0].span.start;
        let earlier = self.program.parser.lexemes.iter().take_while(|lexeme| lexeme.span.start < start);
        earlier.into_iter().any(|lexeme| matches!(lexeme.token, Token::Name(known) if known == name))
    }

    /// Whether piece `at` reads a name that has no meaning in a function, and would be a free variable outside.
    fn has_free_variable(&self, at: usize) -> bool {
        self.usages[at].read.iter().any(|name| {
            self.program.parser.goal.allows_free(name)
                && !self.program.assigned.contains_key(name)
                && !super::is_built_in(name)
                && !self.is_local(name, at)
        })
    }

    /// Whether the pieces from `end` on give a name its only value, in a function that nothing calls.
    fn hides_an_only_assignment(&self, end: usize) -> bool {
        let Program { syntax, assigned, spellings, .. } = self.program;
        let after = syntax[self.pieces[self.pieces.len() - 1].statement].span.end;
        let is_needed =
            |name: &&str| assigned[name] == 1 && spellings[name].0 > after && !self.is_local(name, end);
        spellings[self.name].1 == 1
            && !names::is_chosen_by_name(self.name)
            && self.usages[end..].iter().any(|usage| usage.assigned.iter().any(is_needed))
    }

    fn may_return_by(&self, at: usize) -> bool {
        self.usages[..=at].iter().any(|usage| usage.has("return"))
    }

    /// Whether each call of the function reaches a call of it in piece `at`.
    fn is_endless(&self, at: usize) -> bool {
        self.always_calls(self.pieces[at].statement)
            && !self.is_local(self.name, at)
            && !self.may_return_by(at)
    }

    fn always_calls(&self, item: ItemId) -> bool {
        let Item { head, children, .. } = &self.program.syntax[item];
        let any = |items: &[ItemId]| items.iter().any(|&child| self.always_calls(child));
        match (head, &children[..]) {
            (Head::Call(name), _) if name == self.name => true,
            (Head::Call(name), &[passed, ..])
                if name == "complement" && self.program.syntax.name(passed) == Some(self.name) =>
            {
                true
            }
            (Head::Call(name), &[condition, then, otherwise]) if name == "if" => {
                any(&[condition]) || (any(&[then]) && any(&[otherwise]))
            }
            (Head::Call(name), _)
                if Form::named(name).is_some() && !matches!(&name[..], "print" | "print1" | "my") =>
            {
                any(&children[..children.len().min(1)])
            }
            (Head::Connective(_), &[left, _]) => any(&[left]),
            (Head::Lambda | Head::Definition(_) | Head::Comprehension, _) => false,
            _ => any(children),
        }
    }

    /// Whether the pieces from `end` on call the function in a way that can lead to no other arguments: they do not
    /// depend on its own, or they pass them on as they are, as the last term of `sum(k = 1, n, f(k))` does.
    fn never_returns(&self, end: usize) -> bool {
        let (syntax, all) = (self.program.syntax, self.pieces.len());
        let items = || self.pieces[end..].iter().flat_map(|piece| syntax.descendants(piece.statement));
        let reaches = |name: Option<&str>, parameter: &str| {
            let is_loop_to_it = |item: &Item| {
                matches!(item.children[..], [header, to, ..]
                    if name.is_some() && syntax.binding(header).map(|(name, _)| name) == name && syntax.name(to) == Some(parameter))
                    || matches!((&item.head, &item.children[..]), (Head::Call(form), &[to, index, _])
                        if form == "vector" && name.is_some() && syntax.name(index) == name && syntax.name(to) == Some(parameter))
            };
            name == Some(parameter) || items().any(is_loop_to_it)
        };
        let repeats = |item: &Item| {
            matches!(&item.head, Head::Call(name) if name == self.name)
                && item.children.len() == self.parameters.len()
                && item
                    .children
                    .iter()
                    .zip(&self.parameters)
                    .all(|(&x, parameter)| reaches(syntax.name(x), parameter))
        };
        let is_steady = self.usages.iter().all(|usage| usage.assigned.is_empty());
        let is_called = self.usages[end..].iter().any(|usage| usage.has(self.name));
        // A call under a condition may be the last, once a global variable has changed.
        let is_procedure = |name: &&str| *name != self.name && self.program.procedures.contains(name);
        let changes = !is_steady || self.usages.iter().any(|usage| usage.called.iter().any(is_procedure));
        let is_condition = |item: &Item| {
            matches!(&item.head, Head::Connective(_))
                || matches!(&item.head, Head::Call(name) if name == "if" || name == "while")
        };
        let guards_a_call = |item: &Item| {
            is_condition(item) && Usage::of(syntax, item.children.iter().copied()).has(self.name)
        };
        is_called
            && !(changes && items().any(guards_a_call))
            && !self.may_return_by(all - 1)
            && (!self.uses_locals(end, all) || (is_steady && items().any(repeats)))
    }
}
