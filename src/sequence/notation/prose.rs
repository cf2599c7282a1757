//! The words that cannot change what a line means: labels, signatures, references and descriptions.

use std::ops::Range;

use super::names::MEANS;
use super::token::{is_id, is_number, is_word};
use super::{Certainty, Reader};

const CONJECTURES: &[&str] = &[
    "conjecture|conjectures|conjectured|conjecturally|conjectural|empirical|empirically|apparently",
    "it appears|seems that?",
];
const GUESSES: &str = "conjectur|empirical|apparent|appear|seem|probabl|possibl|presumabl|believ|assuming|unprov|not prov|guess|likely|?";
const LABELS: &[&str] = &[
    "D - finite with? recurrence",
    "linear? recurrence relation|equation?",
    "binet '? s? formula|form",
    "explicit? formula",
    "closed -? form formula|expression?",
    "also|equivalently|alternatively|hence|thus|therefore|then",
    "we have",
];

/// What starts a sentence that only points elsewhere, or illustrates.
const REFERENCES: &[&str] = &[
    "cf.|cf|see|compare|proof|example|examples|e.g.",
    "for example|instance",
    "in general",
    "more generally",
    "the? complement of",
    "a|A beatty sequence",
    "row|column|from",
    "main diagonal of",
    "a|A? bisection|subsequence of",
    "essentially the same as",
    "this follows",
];

/// Words that may restrict a statement, or change a value.
const HEDGES: &str = "if|when|unless|except|only|but|not|no|non|without|with|otherwise|else|until|after|before|provided|assuming|let|\
    offset|start|starts|starting|beginning|shifted|omitting|excluding|ignoring|apart|up|initial|leading|prefixed|preceded|\
    times|plus|minus|mod|modulo|squared|cubed|divided|twice|half|rounded|unsigned|signed|signs|absolute|even|odd|\
    omitted|written|degrees|zeros|reversed|sorted|interpolated|approximately|asymptotically|asymptotic|about|almost|mostly|sometimes|large|small|wrong|incorrect|false|fails|error|holds|valid";

/// `text` without the mark of a field, the marks of a block, and its signature.
pub(crate) fn bare(text: &str) -> String {
    let line = |line: &str| {
        let mut line = crate::text::trim(line);
        if let Some(rest) = ["%F ", "%N "].iter().find_map(|mark| line.strip_prefix(mark)) {
            line = rest.split_at_checked(7).filter(|(id, _)| is_id(id)).map_or(rest, |(_, rest)| rest);
        }
        let line = ["(Start)", "(start)", "(End)", "(end)"]
            .iter()
            .fold(line.to_owned(), |line, mark| line.replace(mark, " "));
        let is_dated =
            line.split([' ', ',', '.']).rev().filter(|word| !word.is_empty()).nth(2).is_some_and(|month| {
                month.len() == 3 && "JanFebMarAprMayJunJulAugSepOctNovDec".contains(month)
            });
        let is_signature = |&(place, _): &(usize, &str)| {
            let name = line[place + 2..].trim_start();
            name.starts_with('_')
                || (is_dated
                    && line[..place].trim_end().ends_with('.')
                    && name.starts_with(char::is_uppercase))
        };
        let end = line.match_indices("- ").find(is_signature).map_or(line.len(), |(place, _)| place);
        line[..end].trim_end_matches([' ', '-']).to_owned()
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// Whether a line, with its signature, says in any way that it is not known to be true.
pub(crate) fn is_guess(text: &str) -> bool {
    let text = text.to_lowercase();
    GUESSES.split('|').any(|word| text.contains(word))
}

impl Reader<'_> {
    pub fn labels(&mut self) {
        loop {
            let is_conjecture = CONJECTURES.iter().any(|phrase| self.take(phrase));
            self.is_conjecture |= is_conjecture;
            if self.cursor.sees("from _") {
                let colon =
                    (self.cursor.at..self.cursor.tokens.len()).find(|&place| self.cursor.text(place) == ":");
                self.cursor.at = colon.unwrap_or(self.cursor.tokens.len());
            } else if !is_conjecture && !LABELS.iter().any(|phrase| self.take(phrase)) {
                return;
            }
            self.cursor.at += usize::from(is_number(self.cursor.peek(0)) && self.cursor.peek(1) == ":");
            self.take(":|,|.");
        }
    }

    fn has_hedge(&self, places: Range<usize>) -> bool {
        places.into_iter().any(|place| self.cursor.end_of(HEDGES, place).is_some())
    }

    /// Whether these tokens have a range of n, or a statement about a(n).
    fn speaks_of_terms(&self, mut places: Range<usize>) -> bool {
        places.any(|place| {
            ["n =|<|>|<=|>=", "a ( n ) ="].iter().any(|phrase| self.cursor.end_of(phrase, place).is_some())
        })
    }

    /// Notes whether these tokens speak of a conjecture.
    fn note_conjecture(&mut self, mut places: Range<usize>) {
        self.is_conjecture |=
            places.any(|place| CONJECTURES.iter().any(|phrase| self.cursor.end_of(phrase, place).is_some()));
    }

    /// Whether these tokens are only words, years and A-numbers that describe something.
    fn is_description(&self, places: Range<usize>) -> bool {
        let is_plain = |place: usize| {
            let text = self.cursor.text(place);
            let is_ordinal = self.cursor.end_of("- th|st", place + 1).is_some();
            matches!(text, "," | "." | "'" | "_" | "-" | ";")
                || (is_word(text) && (!self.is_value(text) || is_ordinal || text.len() > 1))
                || (is_number(text) && text.len() == 4)
        };
        let is_prose = |place: usize| {
            let text = self.cursor.text(place);
            is_id(text) || (is_word(text) && text.len() > 2 && !self.is_value(text))
        };
        let is_difference = |place: usize| {
            self.cursor.text(place) == "-"
                && (is_id(self.cursor.text(place + 1)) || is_number(self.cursor.text(place + 1)))
        };
        places.clone().all(|place| is_plain(place) && !is_difference(place))
            && places.clone().any(is_prose)
            && !self.has_hedge(places)
    }

    /// Where the brackets that come next end, if they hold a reference or a description.
    fn end_of_remark(&self) -> Option<usize> {
        let end = self.cursor.sees("(|[").then(|| self.cursor.closing(self.cursor.at))??;
        let inside = self.cursor.at + 1..end;
        let is_reference = self
            .cursor
            .end_of("cf.|cf|see|from|corrected|edited|simplified|proved|proof", inside.start)
            .is_some();
        let is_term = is_id(self.cursor.peek(1))
            && self.cursor.peek(2) == "("
            && self.cursor.closing(inside.start + 1) == Some(end - 1)
            && self.is_in_gloss;
        let is_ordinal = inside.clone().any(|place| self.cursor.end_of("- th|st", place).is_some());
        let is_description = self.is_description(inside.clone()) && (self.is_in_gloss || !is_ordinal);
        (is_term
            || is_description
            || (is_reference && !self.has_hedge(inside.clone()) && !self.speaks_of_terms(inside)))
        .then_some(end + 1)
    }

    /// Whether the brackets that come next hold no factor.
    pub fn at_aside(&self) -> bool {
        let end = self.cursor.closing(self.cursor.at).unwrap_or(0);
        let is_statement = (self.cursor.at..end)
            .any(|place| self.cursor.end_of("=|<|>|<=|>=|for|where|with|even|odd", place).is_some());
        self.end_of_remark().is_some()
            || self.cursor.sees("( mod")
            || (self.cursor.sees("(")
                && is_statement
                && !(self.cursor.at..end)
                    .any(|place| self.cursor.end_of("sum|product|prod|[", place).is_some()))
    }

    pub fn take_remarks(&mut self) {
        while let Some(end) = self.end_of_remark() {
            // Words that follow a gloss describe it. Elsewhere they may change the value, unless they only point somewhere.
            let inside = self.cursor.at + 1..end - 1;
            let points = |place: usize| {
                is_id(self.cursor.text(place))
                    || is_guess(self.cursor.text(place))
                    || self
                        .cursor
                        .end_of("cf.|cf|see|corrected|edited|simplified|proved|proof|_", place)
                        .is_some()
                    || self.cursor.text(place).parse().is_ok_and(|year: u32| year > 1600)
            };
            if !self.is_in_gloss && !inside.clone().any(points) {
                self.lower(Certainty::Unsure);
            }
            self.note_conjecture(self.cursor.at..end);
            self.cursor.at = end;
        }
    }

    /// Takes the words that describe a value which is defined already, as in "r = 1 + sqrt(2), the silver mean".
    pub fn take_apposition(&mut self) -> bool {
        let start = self.cursor.at;
        let opens = self.cursor.sees(MEANS)
            || self.cursor.sees(",? the")
            || (self.cursor.sees(",") && is_id(self.cursor.peek(1)));
        let is_end = |&place: &usize| self.cursor.end_of(",|;|.|(|=|and|where|with", place).is_some();
        let end = (start + 2..self.cursor.tokens.len()).find(is_end).unwrap_or(self.cursor.tokens.len());
        let is_whole = self.cursor.text(end) != "(" || !self.cursor.tokens[end].touches;
        let is_taken = opens
            && is_whole
            && self.is_description(start + 1..end)
            && !(self.cursor.text(end) == "=" && self.cursor.sees(","));
        self.cursor.at = if is_taken { end } else { start };
        is_taken
    }

    /// Takes words that describe another entry, as "A001629 is the convolution of …" does. Its A-number keeps its meaning.
    pub fn take_entry_description(&mut self) -> bool {
        let start = self.cursor.at;
        let opens = is_id(self.cursor.peek(0))
            && Some(self.cursor.peek(0)) != self.facts.id
            && self.cursor.end_of("is|are|lists|gives", start + 1).is_some();
        let end = (start..self.cursor.tokens.len())
            .find(|&place| self.cursor.end_of(",|;|.|and|where|for|with|=", place).is_some());
        let end = end.unwrap_or(self.cursor.tokens.len());
        let is_taken = opens && self.cursor.text(end) != "=" && self.is_description(start + 2..end);
        self.cursor.at = if is_taken { end } else { start };
        is_taken
    }

    /// Takes the rest of the line, if it is a sentence that adds nothing to the statement.
    pub fn take_harmless_rest(&mut self) -> bool {
        let rest = self.cursor.at..self.cursor.tokens.len();
        let is_harmless = REFERENCES.iter().any(|phrase| self.cursor.sees(phrase))
            && !self.has_hedge(rest.clone())
            && !self.speaks_of_terms(rest.clone());
        if is_harmless {
            self.note_conjecture(rest.clone());
            self.cursor.at = rest.end;
        }
        is_harmless
    }

    /// Where a statement may start after a title, as in "Upper Wythoff sequence: a(n) = …".
    pub fn ends_of_titles(&self) -> Vec<usize> {
        let is_title = |&end: &usize| self.cursor.end_of("=|<|>|<=|>=|==", end).is_none();
        let starts = |&place: &usize| {
            let is_equation = self.cursor.end_of(":|;|.|,? a|T|A (", place).is_some()
                && self.cursor.tokens[place].touches != self.cursor.end_of("a|T|A", place).is_some();
            is_equation
                || self.cursor.end_of(":|; or ,?", place).is_some()
                || (self.facts.is_name && self.cursor.end_of(": numbers|expansion|floor", place).is_some())
        };
        (self.cursor.at + 1..self.cursor.tokens.len()).take_while(is_title).filter(starts).collect()
    }

    /// Skips a title that ends at `end`. Only that of a name is sure to say what the statement says.
    pub fn take_title(&mut self, end: usize) {
        let is_plain = self.facts.is_name
            && self.cursor.end_of(":|;|.", end).is_some()
            && !self.has_hedge(self.cursor.at..end);
        self.lower(if is_plain { Certainty::Usual } else { Certainty::Unsure });
        // Words before a formula may deny it, or hold it to some n.
        self.is_conjecture |= !self.facts.is_name;
        self.note_conjecture(self.cursor.at..end);
        self.cursor.at = end;
        self.take(":|;|.|, or? ,?");
    }

    /// Takes a gloss such as `[ ] = floor` or "{x} denotes the fractional part of x".
    pub fn take_bracket_gloss(&mut self) -> bool {
        ["[", "{"]
            .into_iter()
            .find_map(|open| self.end_of_bracket_gloss(open, self.cursor.at))
            .inspect(|&end| self.cursor.at = end)
            .is_some()
    }

    pub fn has_bracket_gloss(&self, open: &str) -> bool {
        self.glosses.brackets.contains(&open)
            || (0..self.cursor.tokens.len()).any(|place| self.end_of_bracket_gloss(open, place).is_some())
    }

    fn end_of_bracket_gloss(&self, open: &str, place: usize) -> Option<usize> {
        const ANY: &str = "x|y|z|u|t|.|..|...|*";
        let (close, meaning) = if open == "[" { ("]", "floor") } else { ("}", "fractional part") };
        let name = self.cursor.end_of(
            &format!("{open} {ANY}? {close} {MEANS}|stands|means|represents for? the? {meaning} function?"),
            place,
        )?;
        [format!("( {ANY} )"), format!("of {ANY}")]
            .iter()
            .find_map(|rest| self.cursor.end_of(rest, name))
            .or(Some(name))
    }
}
