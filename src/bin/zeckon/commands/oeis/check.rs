//! `zeckon oeis check`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use zeckon::Int;
use zeckon::oeis::{Absence, Reader, Report, Sequence, Terms, check};

use crate::commands::table::{Shape, read_sequence, too_long};
use crate::failure::{Failure, Result};
use crate::input::{Arg, name_of};
use crate::output::json::Each;
use crate::session::Session;

/// How many gaps or repeats the text answer names. JSON has them all.
const RANGES_SHOWN: usize = 10;

/// Compare a b-file, a DATA line or an entry with its sequence; exit 1 on a wrong term, a gap or a repeat
#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon oeis check b000201.txt
  zeckon oeis check draft.txt --as 'floor(n*sqrt(7))' --strict
  zeckon oeis check 1,3,4,6,8,9 --as A000201")]
pub struct Args {
    /// A b-file, a DATA line or an entry; - for stdin; or the terms themselves, with commas
    file: PathBuf,
    /// An A-number, a formula in n or a program [default: the A-number in the entry or the file's name]
    #[arg(long = "as", value_name = "SEQ", allow_hyphen_values = true)]
    sequence: Option<Arg>,
    /// The index of the first term of a list [default: the offset of the entry or the sequence]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    from: Option<Arg>,
    /// Fail on faults of format too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    shape: Shape,
}

pub fn run(args: &Args, session: &mut Session) -> Result {
    // A DATA line may stand in place of the file.
    let typed = args.file.to_str().filter(|text| is_terms(text) && !args.file.exists());
    let name = if typed.is_some() { "the terms".to_owned() } else { name_of(&args.file) };
    let (mut reader, mut utf16) = (None, false);
    let list = if let Some(text) = typed {
        text.parse::<Terms>().map(Some)
    } else {
        let bare = args.file.to_str().and_then(|name| name.strip_prefix('@')).filter(|_| !args.file.exists());
        let source = session.open(bare.map_or(&args.file, Path::new))?;
        utf16 = source.encoding().is_utf16();
        reader.insert(Reader::new(source).skip_header(session.skips_header())).read_list()
    };
    let list = list.map_err(|error| Failure::from(error).at(&name))?;

    let (mut sequence, text) = match (&args.sequence, list.as_ref().and_then(|list| list.id.clone())) {
        (Some(arg), _) => read_sequence(arg, session)?,
        (None, id) => read_sequence(&Arg::Text(id.map_or_else(|| named_by(&args.file, &name), Ok)?), session)
            .map_err(|failure| failure.hint("pass the formula with --as"))?,
    };
    let from = super::first_index(args.from.as_ref(), session)?;
    if from.is_some() && list.is_none() {
        return Err(Failure::usage("--from is for a list of terms: a b-file has its own indices"));
    }
    let is_bfile = list.is_none();
    let mut rows = reader.iter_mut().flatten().peekable();
    // The terms of a set or an array are numbered from an entry's offset, or from 0 if that is the first index.
    let first_index = from.as_ref().or(rows.peek().and_then(|row| Some(&row.as_ref().ok()?.index)));
    let offset =
        list.as_ref().and_then(|list| list.first.as_ref()).or(first_index.filter(|index| index.is_zero()));
    if let Some(offset) = offset.and_then(Int::to_i64) {
        sequence = sequence.with_offset(offset);
    }
    sequence = args.shape.apply(sequence, None, session)?;
    if session.verifying() {
        if !sequence.is_stepped() {
            session.warn("this sequence has no second route, so --verify changes nothing");
        }
        sequence = sequence.unstepped();
    }

    let report = match list {
        Some(list) => {
            list.values.iter().try_for_each(|term| session.limit().check(term))?;
            let first = from.or(list.first.clone()).unwrap_or_else(|| sequence.offset().into());
            check(&sequence, list.into_rows(first).map(Ok))
        }
        None => check(&sequence, rows),
    };
    let found = reader.iter().flat_map(Reader::faults).filter(|fault| !fault.kind.is_allowed());
    let mut faults = Vec::from_iter((utf16 && is_bfile).then(|| "the file is UTF-16, not ASCII".to_owned()));
    faults.extend(found.map(ToString::to_string));
    let report = report.map_err(|error| Failure::in_text(error, &text).at(&name))?;
    let Some(indices) = &report.indices else {
        return Err(Failure::usage(format_args!("{name} holds no terms")));
    };

    let label = sequence.entry().map_or_else(|| text.trim().to_owned(), ToString::to_string);
    let mut findings = findings(&report, &sequence, &label);
    if args.strict {
        findings.extend(faults.iter().map(|fault| format!("format: {fault}")));
    } else {
        faults.iter().for_each(|fault| session.warn(fault));
    }
    if sequence.entry().is_some() && report.shift.is_none() && *indices.start() > sequence.offset() {
        let (start, offset) = (indices.start(), sequence.offset());
        session.warn(format_args!("the file starts at n = {start}, but the offset of {label} is {offset}"));
    }
    report.first_long.iter().for_each(|n| session.warn(too_long(n)));

    let ok = findings.is_empty();
    if !ok {
        session.found_difference();
    }
    let agreement = match report.wrong {
        0 if report.terms == 1 => "the one term agrees".to_owned(),
        0 => format!("all {} terms agree", report.terms),
        wrong => format!("{} of {} terms agree", report.terms - wrong, report.terms),
    };
    let verdict = if ok { "ok" } else { "failed" };
    findings.push(format!("{verdict}: {agreement} with {label} (n = {})", span(indices)));

    let wrong = report.first_wrong.as_ref();
    session.answer(
        findings.join("\n"),
        &[
            ("ok", &ok),
            ("terms", &report.terms),
            ("first_wrong", &wrong.map(|wrong| &wrong.row.index)),
            ("expected", &wrong.and_then(|wrong| wrong.expected.as_ref())),
            ("found", &wrong.map(|wrong| &wrong.row.value)),
            ("line", &wrong.map(|wrong| wrong.row.line)),
            ("wrong", &report.wrong),
            ("shift", &report.shift),
            ("gaps", &Each(|| report.gaps.iter().map(ends))),
            ("repeats", &Each(|| report.repeats.iter().map(ends))),
            ("faults", &faults),
            ("sequence", &label),
            ("indices", &ends(indices)),
        ],
    )
}

fn is_terms(text: &str) -> bool {
    text.starts_with('%') && text.contains(',')
        || text.matches(',').count() > 1 && !text.contains(['/', '\\'])
}

/// The A-number in a name such as `b000201.txt`, `A000201.txt` or `B000201 (2).TXT`.
fn named_by(path: &Path, shown: &str) -> Result<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let is_number = |digits: &&str| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_digit());
    let digits = words.find_map(|word| word.strip_prefix(['a', 'A', 'b', 'B']).filter(is_number));
    digits.map(|digits| format!("A{digits}")).ok_or_else(|| {
        Failure::usage(format_args!("no A-number comes with {shown}"))
            .hint("name the sequence: --as A000201, or --as 'floor(n*phi)'")
    })
}

/// A line for each kind of difference.
fn findings(report: &Report, sequence: &Sequence, label: &str) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(shift) = &report.shift {
        let (sign, way) = if shift.is_negative() { ('-', "high") } else { ('+', "low") };
        let size = shift.abs();
        lines.push(format!(
            "shifted offset: each row n holds a(n{sign}{size}), so its index is {size} too {way}"
        ));
    }
    if let Some(wrong) = &report.first_wrong {
        let (row, offset) = (&wrong.row, sequence.offset());
        let truth = match (&wrong.expected, wrong.absence) {
            (Some(expected), _) => format!("expected {expected}"),
            (None, Some(Absence::LongerThan(digits))) => format!("expected a term of over {digits} digits"),
            (None, Some(Absence::AfterEnd)) => format!("but {label} has ended"),
            (None, _) => format!("but {label} starts at n = {offset}"),
        };
        lines.push(format!(
            "first wrong: n = {} on line {}: found {}, {truth}",
            row.index, row.line, row.value
        ));
    }
    for (what, ranges) in
        [("gap: no term for", &report.gaps), ("repeat: more than one term for", &report.repeats)]
    {
        if !ranges.is_empty() {
            let shown: Vec<_> = ranges.iter().take(RANGES_SHOWN).map(span).collect();
            let more = ranges.len() - shown.len();
            let more = if more > 0 { format!(" and {more} more ranges") } else { String::new() };
            lines.push(format!("{what} n = {}{more}", shown.join(", ")));
        }
    }
    lines
}

fn ends(range: &RangeInclusive<Int>) -> [&Int; 2] {
    [range.start(), range.end()]
}

fn span(range: &RangeInclusive<Int>) -> String {
    match ends(range) {
        [first, last] if first == last => first.to_string(),
        [first, last] => format!("{first}..{last}"),
    }
}
