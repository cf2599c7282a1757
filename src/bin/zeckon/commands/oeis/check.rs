//! `zeckon oeis check`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use zeckon::Int;
use zeckon::oeis::{Absence, CheckOptions, Report, Submission, Terms};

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
    let submission = if let Some(text) = typed {
        text.parse::<Terms>().map(Submission::from)
    } else {
        Submission::read(session.open(crate::input::named_file(&args.file))?, session.skips_header())
    };
    let submission = submission.map_err(|error| Failure::from(error).at(&name))?;

    let (sequence, text) = match (&args.sequence, submission.id().map(str::to_owned)) {
        (Some(arg), _) => read_sequence(arg, session)?,
        (None, id) => read_sequence(&Arg::Text(id.map_or_else(|| named_by(&args.file, &name), Ok)?), session)
            .map_err(|failure| failure.hint("pass the formula with --as"))?,
    };
    let first = super::first_index(args.from.as_ref(), session)?;
    let mut sequence = args.shape.apply(sequence, None, &text, session)?;
    if session.verifying() {
        if !sequence.has_fast_path() {
            session.warn("this sequence has no second route, so --verify changes nothing");
        }
        sequence = sequence.without_fast_paths();
    }
    let (entry, options) =
        (sequence.entry(), CheckOptions { first, offset: args.shape.offset, strict: args.strict });
    let report =
        submission.check(sequence, options).map_err(|error| Failure::in_text(error, &text).at(&name))?;
    let indices = report.indices.as_ref().expect("a submission with no terms is refused");

    let label = match (entry, text.trim()) {
        (Some(entry), _) => entry.to_string(),
        (None, "") => "the entry".to_owned(),
        (None, text) => text.to_owned(),
    };
    let mut findings = findings(&report, &label);
    if report.strict {
        findings.extend(report.faults.iter().map(|fault| format!("format: {fault}")));
    } else {
        report.faults.iter().for_each(|fault| session.warn(fault));
    }
    report.first_long.iter().for_each(|n| session.warn(too_long(n)));

    let ok = report.is_ok();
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
            ("faults", &report.faults),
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
fn findings(report: &Report, label: &str) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(shift) = &report.shift {
        let (sign, way) = if shift.is_negative() { ('-', "high") } else { ('+', "low") };
        let size = shift.abs();
        lines.push(format!(
            "shifted offset: each row n holds a(n{sign}{size}), so its index is {size} too {way}"
        ));
    }
    if let Some(wrong) = &report.first_wrong {
        let (row, offset) = (&wrong.row, report.offset);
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
