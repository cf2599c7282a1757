//! Finds the names, formulas and PARI/GP programs of an entry, and reads each with what the entry says about it.

use std::time::Duration;

use crate::oeis::Record;
use crate::oeis::record::Field;
use crate::sequence::notation::{self, Certainty, EntryFacts, Glosses, Reading, bare};
use crate::sequence::{Expansion, ReadingOrder};
use crate::{Result, context};

/// The languages that label a program, as in `(Magma)`. A line with any other word in brackets is code.
const LANGUAGES: &str = "pari gp magma python sage sagemath haskell gap maxima scheme mit mit/gnu perl ruby julia c c++ c# java \
    javascript lisp common racket r scala rust go mupad matlab octave maple mathematica smallbasic basic ubasic qbasic aribas \
    walnut excel fortran pascal prolog smalltalk axiom derive bc lua tcl php ocaml clojure apl j awk bash sh macsyma pfgw other";

pub(super) struct Line {
    pub number: u64,
    pub text: String,
    pub is_name: bool,
    pub is_conjecture: bool,
    pub content: Content,
}

pub(super) enum Content {
    /// The readings, and how two of them differ unless the first is the rule.
    Formula(Result<Vec<Reading>>, Option<&'static str>),
    Program(Layout),
}

/// What an entry says about the way in which its programs make a sequence.
#[derive(Clone)]
pub(super) struct Layout {
    pub id: Option<String>,
    pub expansion: Option<Expansion>,
    pub order: Option<ReadingOrder>,
}

/// What the earlier lines from "(Start)" on, or the line before, say about the next formula.
#[derive(Default)]
struct Block {
    is_open: bool,
    is_conjecture: bool,
    /// Whether prose that was not understood may have changed what the letters mean.
    is_unsure: bool,
    glosses: Glosses,
}

pub(super) fn read(record: &Record, time: Duration) -> Result<Vec<Line>> {
    let name = record.fields.iter().find(|field| field.letter == 'N');
    let title = name.map_or(String::new(), |name| name.text.to_lowercase());
    let speaks_of_phi = |field: &Field| {
        "NF".contains(field.letter)
            && ["ibonacci", "Lucas", "olden", "ythoff", "A000045", "A001622", "sqrt(5)"]
                .iter()
                .any(|word| field.text.contains(word))
    };
    let expansion = match (
        record.has_keyword("cofr") || title.starts_with("continued fraction"),
        record.has_keyword("cons") || title.starts_with("decimal expansion"),
    ) {
        (true, _) => Some(Expansion::ContinuedFraction),
        (false, true) if title.starts_with("binary") => Some(Expansion::Base(2)),
        (false, true) => (title.contains("decimal") || record.terms().iter().any(|digit| *digit == 9))
            .then_some(Expansion::Base(10)),
        (false, false) => None,
    };
    let facts = EntryFacts {
        id: record.id(),
        offset: record.offset(),
        is_golden: record.fields.iter().any(speaks_of_phi),
        is_array: record.has_keyword("tabl"),
        is_by_antidiagonals: title.contains("diagonals"),
        expansion,
        ..EntryFacts::default()
    };
    let (mut lines, mut named, mut block) = (Vec::new(), Glosses::default(), Block::default());
    for Field { letter, line: number, text } in name.cloned().into_iter().chain(formulas(record)) {
        let is_name = letter == 'N';
        let (opens, closes) =
            (text.to_lowercase().contains("(start)"), text.to_lowercase().contains("(end)"));
        if opens {
            block = Block { is_open: true, ..Block::default() };
        }
        let glosses = named.with(&block.glosses);
        let facts = EntryFacts { number, is_name, glosses: Some(&glosses), ..facts };
        let read = context::within(time, || Ok(notation::Line::read(&text, &facts)))?
            .unwrap_or_else(notation::Line::unread);
        let notation::Line { mut readings, doubt, is_conjecture, glosses, is_understood, .. } = read;
        if block.is_unsure {
            readings.iter_mut().flatten().for_each(|reading| reading.certainty = Certainty::Unsure);
        }
        let (words, is_guess) = (bare(&text).to_lowercase(), is_conjecture || notation::is_guess(&text));
        // A heading with no "(Start)" reaches to the first line that is signed.
        let is_signed = text.contains("- _");
        let is_conjecture = is_guess || (block.is_conjecture && (block.is_open || !is_signed));
        let is_heading = (opens && readings.is_err()) || words.trim_end().ends_with(':');
        let is_signature = is_heading && notation::is_heading(&text);
        let defines = !words.contains("a(n)")
            || ["let ", "define", "denote", "suppose", "assume"].iter().any(|word| words.contains(word));
        block.is_unsure = (block.is_unsure && block.is_open)
            || (!is_name && !is_understood && !is_signature && (is_heading || (defines && block.is_open)));
        block.is_conjecture = (block.is_conjecture && (block.is_open || !is_signed))
            || (!is_name
                && notation::is_guess(&text)
                && (is_heading || (block.is_open && readings.is_err())));
        match (is_name, block.is_open) {
            (true, _) => named = glosses,
            (false, true) => block.glosses = block.glosses.with(&glosses),
            (false, false) => {}
        }
        if closes {
            block = Block::default();
        }
        if !is_signature && !words.trim().is_empty() {
            lines.push(Line {
                number,
                text,
                is_name,
                is_conjecture,
                content: Content::Formula(readings, doubt),
            });
        }
    }
    let order = facts.is_array.then_some(if facts.is_by_antidiagonals {
        ReadingOrder::Antidiagonals
    } else {
        ReadingOrder::Rows
    });
    let shape = Layout { id: record.id().map(String::from), expansion, order };
    lines.extend(programs(record).into_iter().map(|Field { line, text, .. }| {
        let is_conjecture = notation::is_guess(&text.replace('?', ""));
        Line { number: line, text, is_name: false, is_conjecture, content: Content::Program(shape.clone()) }
    }));
    lines.sort_by_key(|line| line.number);
    Ok(lines)
}

/// The formulas, each with the lines that finish its sentence.
fn formulas(record: &Record) -> Vec<Field> {
    let mut all: Vec<Field> = Vec::new();
    for field in record.fields.iter().filter(|field| field.letter == 'F') {
        let goes_on = ["where ", "with ", "and ", "otherwise", "else ", "=", "+"]
            .iter()
            .any(|word| field.text.starts_with(word));
        let is_open = |last: &&mut Field| {
            !last.text.contains("(End)")
                && (goes_on
                    || last.text.ends_with([',', '+', '='])
                    || last.text.ends_with(" where")
                    || last.text.ends_with(" and"))
        };
        match all.last_mut().filter(is_open) {
            Some(last) => last.text += &format!(" {}", field.text),
            None => all.push(field.clone()),
        }
    }
    all
}

/// The programs in PARI/GP, each from its label to the next label.
fn programs(record: &Record) -> Vec<Field> {
    let (mut all, mut is_pari) = (Vec::<Field>::new(), false);
    for field in record.fields.iter().filter(|field| field.letter == 'o') {
        let label =
            field.text.strip_prefix('(').and_then(|rest| rest.split_once(')')).and_then(|(label, code)| {
                let word = label.split([' ', ',', ':']).next()?.to_lowercase();
                let word = word
                    .strip_suffix("/gp")
                    .unwrap_or(&word)
                    .trim_end_matches(|c: char| c.is_ascii_digit())
                    .to_owned();
                (label.starts_with(char::is_uppercase)
                    && LANGUAGES.split_whitespace().any(|known| known == word))
                .then_some((word, code))
            });
        match (label, all.last_mut()) {
            (Some((language, code)), _) => {
                is_pari = language == "pari" || language == "gp";
                all.extend(is_pari.then(|| Field { text: code.trim().into(), ..*field }));
            }
            (None, Some(last)) if is_pari => last.text += &format!("\n{}", field.text),
            (None, _) => {}
        }
    }
    all
}
