//! Tells variables from functions, and splits letters that stand side by side, as in `nr` and `nF(n)`.

use std::collections::HashSet;

use super::Reader;
use super::known::{self, Known};
use super::token::{Token, is_id, is_word};

/// What joins a name to its meaning.
pub(super) const MEANS: &str = "=|:=|is|are|denotes|denote|be|being";
const CONSTANTS: [&str; 5] = ["phi", "Phi", "tau", "gamma", "e"];
/// The short words that are never products.
const ENGLISH: &str = "am an and as at be by do end for go if in is it mod nd no nor not odd of on or rd so st sum th the to up us we";

impl Reader<'_> {
    /// Whether the token at `place` has an argument or a subscript.
    fn is_applied(&self, place: usize) -> bool {
        self.cursor.tokens.get(place + 1).is_some_and(|next| next.touches && matches!(next.text, "(" | "_"))
    }

    /// Whether the name at `place` is given to a whole sequence, as in `F = A000045`.
    fn names_sequence(&mut self, place: usize) -> bool {
        let Some(value) = self.cursor.end_of(&format!("{MEANS} (?"), place + 1) else {
            return self.cursor.end_of("and", place + 1).is_some()
                && self.cursor.end_of("are", place + 3).is_some()
                || place > 1 && self.cursor.text(place - 1) == "and" && self.cursor.text(place + 1) == "are";
        };
        if self.cursor.end_of("k|m|n|p is", place).is_some() {
            return false;
        }
        self.cursor.at = value;
        let name = self.description().and_then(|term| term.as_name().map(str::to_owned));
        let name = name.or_else(|| (!self.is_applied(value)).then(|| self.cursor.text(value).to_owned()));
        name.is_some_and(|name| known::is_sequence(&name))
    }

    /// A variable is a name that somewhere has no argument, and that is no name of a sequence.
    pub fn find_names(&mut self) {
        let mut defined = HashSet::new();
        for place in 0..self.cursor.tokens.len() {
            let name = self.cursor.text(place);
            let after =
                if self.is_applied(place) { self.cursor.closing(place + 1).unwrap_or(place) } else { place };
            let is_defined = self.cursor.end_of(MEANS, after + 1).is_some();
            if !is_word(name) || is_id(name) || name == "a" {
                continue;
            } else if self.is_applied(place) || self.names_sequence(place) {
                let is_product = (place + 2..after).any(|inner| matches!(self.cursor.text(inner), "+" | "-"));
                defined.extend((is_defined && !is_product).then_some(name));
                self.functions.extend((name.len() == 1 || is_defined).then(|| name.to_owned()));
            } else if name.len() == 1
                || CONSTANTS.contains(&name)
                || self.cursor.end_of("=|:=", place + 1).is_some() && !is_english(name)
            {
                self.variables.insert(name.into());
            }
        }
        self.variables.retain(|name| !defined.contains(&name[..]));
        self.variables.extend(
            ["n", "x"].into_iter().filter(|name| *name == "n" || !defined.contains(name)).map(String::from),
        );
        self.functions.retain(|name| !self.variables.contains(name));
        let split = |(place, token): (usize, &Token<'_>)| self.factors(token.text, self.is_applied(place));
        let lengths: Vec<_> = self.cursor.tokens.iter().enumerate().map(split).collect();
        self.cursor.at = 0;
        self.cursor.tokens = self
            .cursor
            .tokens
            .iter()
            .zip(lengths)
            .flat_map(|(token, letters)| token.split(letters))
            .collect();
    }

    /// How many letters at the start of `word` are variables of their own.
    fn factors(&self, word: &str, is_applied: bool) -> usize {
        let is_whole = |name: &str| self.is_value(name) || (is_applied && self.is_function(name));
        if !word.is_ascii() || is_whole(word) || is_english(word) {
            return 0;
        }
        let is_variable = |&count: &usize| {
            let letter = &word[count - 1..count];
            self.variables.contains(letter) && word[count..] != *letter && !word[..count - 1].contains(letter)
        };
        (1..word.len().min(4)).take_while(is_variable).find(|&count| is_whole(&word[count..])).unwrap_or(0)
    }

    pub fn is_value(&self, name: &str) -> bool {
        self.variables.contains(name)
            || name == "phi"
            || Known::named(name).is_some_and(|known| !known.is_function())
    }

    pub fn is_function(&self, name: &str) -> bool {
        !self.variables.contains(name)
            && (name == "a"
                || self.functions.contains(name)
                || known::function(name).is_some()
                || known::is_sequence(name)
                || (1..=2).any(|arguments| known::by_convention(name, arguments).is_some()))
    }
}

fn is_english(word: &str) -> bool {
    ENGLISH.split(' ').any(|known| known == word)
}

impl<'a> Token<'a> {
    /// Its first `letters` one by one, and then the rest.
    fn split(self, letters: usize) -> impl Iterator<Item = Token<'a>> {
        (0..=letters).map(move |place| Token {
            text: if place < letters { &self.text[place..=place] } else { &self.text[place..] },
            start: self.start + place,
            touches: self.touches || place > 0,
        })
    }
}
