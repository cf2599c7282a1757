//! The catalogue, tables, b-files and identification.

#[cfg(feature = "cli")]
mod entries;
mod terms;

use fastrand::Rng;
use zeckon::fibonacci::fib;
use zeckon::games::wythoff::{GrundyTable, Rules};
use zeckon::oeis::{
    FaultKind, Format, Reader, Report, Table, Terms, beatty_fits, catalogue, check, identify,
};
use zeckon::sequence::Sequence;
use zeckon::{Error, ErrorKind, Int};

use crate::common::{cases, int, mutate, random_int, within};
use crate::reference::oeis as reference;

fn sequence(name: &str) -> Sequence {
    name.parse().unwrap()
}

/// All that a table writes, and how it ends.
fn stream(table: Table) -> (String, Result<u64, Error>) {
    let mut text = Vec::new();
    let outcome = table.stream(|piece| {
        text.extend_from_slice(piece.text());
        Ok(())
    });
    (String::from_utf8(text).unwrap(), outcome)
}

#[track_caller]
fn text(name: &str, first: impl Into<Int>, count: u64, format: Format) -> String {
    let (text, outcome) = stream(Table::new(&sequence(name), first.into(), count).format(format));
    assert_eq!(outcome.unwrap(), count);
    text
}

#[track_caller]
fn terms(name: &str, first: impl Into<Int>, count: u64) -> Vec<Int> {
    text(name, first, count, Format::Data).trim_end().split(',').map(int).collect()
}

/// Compares a table with its terms, each evaluated by itself and printed by `Display`.
#[track_caller]
fn assert_steps(name: &str, first: &Int, count: u64) {
    let (sequence, table) = (sequence(name), text(name, first.clone(), count, Format::BFile));
    assert_eq!(table.lines().count() as u64, count);
    for (line, position) in table.lines().zip(0..) {
        let n = first + position;
        assert_eq!(line, format!("{n} {}", sequence.term(&n).unwrap()), "{name}");
    }
}

fn report(name: &str, file: &str) -> Report {
    check(&sequence(name), Reader::new(file.as_bytes())).unwrap()
}

#[test]
fn every_entry_starts_as_published() {
    let published: Vec<_> = include_str!("../reference/oeis_terms.txt").lines().skip(1).collect();
    let start = |entry: &zeckon::oeis::Entry| {
        let data = text(&entry.to_string(), entry.offset(), 14, Format::Data);
        format!("{entry} {} {}", entry.offset(), data.trim_end())
    };
    assert_eq!(catalogue().iter().map(start).collect::<Vec<_>>(), published);
}

#[test]
fn every_entry_starts_anywhere() {
    let mut rng = Rng::with_seed(1);
    for entry in catalogue() {
        let name = entry.to_string();
        let whole = terms(&name, entry.offset(), 300);
        for _ in 0..cases(4) {
            let skip = rng.usize(..290);
            assert_eq!(terms(&name, entry.offset() + skip as i64, 10), whole[skip..][..10], "{name} {skip}");
        }
    }
}

#[test]
fn closed_forms_reach_a_googol_and_the_rest_refuse() {
    let googol = Int::from(10).pow(100).unwrap();
    let mut refused = Vec::new();
    for entry in catalogue() {
        match Sequence::from(entry).term(&googol) {
            Ok(_) => assert_steps(&entry.to_string(), &googol, 5),
            Err(error) if error.kind() == ErrorKind::Limit => refused.push(entry.to_string()),
            Err(error) => panic!("{entry}: {error}"),
        }
    }
    // Either no closed form is known, or the term would have over 10^40 digits.
    let expected = "A000032 A000045 A001581 A001622 A003411 A003413 A004481 A025502 A035506 A035513 A039834 \
                    A047708 A083412";
    assert_eq!(refused.join(" "), expected);
}

#[test]
fn shortcuts_match_the_definitions() {
    let naive: [(&str, u64, &mut dyn Iterator<Item = u64>); 8] = [
        ("A001581", 3000, &mut reference::subtraction_game()),
        ("A035516", 3000, &mut reference::summands(true)),
        ("A035517", 3000, &mut reference::summands(false)),
        ("A054347", 1000, &mut reference::wythoff_sums()),
        ("A094202", 250, &mut reference::palindromes()),
        ("A101330", 500, &mut reference::circle_products()),
        ("A135817", 500, &mut reference::word_lengths()),
        ("A179180", 1000, &mut reference::weight_sums()),
    ];
    for (name, count, naive) in naive {
        let (sequence, naive) =
            (sequence(name), naive.take(count as usize).map(Int::from).collect::<Vec<_>>());
        assert_eq!(terms(name, sequence.offset(), count), naive, "{name}");
        for (n, term) in (sequence.offset()..).zip(naive).step_by(7) {
            assert_eq!(sequence.term(&n.into()).unwrap(), term, "{name} at {n}");
        }
    }
}

#[test]
fn grundy_rows_repeat() {
    let mut table = GrundyTable::new(Rules::default());
    for (name, row) in [("A004482", 1), ("A004483", 2), ("A004484", 3)] {
        let filled = (0..200).map(|n| Int::from(table.value(&row.into(), &n.into()).unwrap()));
        assert_eq!(terms(name, 0, 200), filled.collect::<Vec<_>>());
    }
}

#[test]
fn steppers_cross_word_boundaries_and_powers_of_ten() {
    let edges = [(2, 32), (2, 63), (2, 64), (2, 128), (10, 3), (10, 18), (10, 19), (10, 40)];
    for (base, exponent) in edges {
        let first = Int::from(base).pow(exponent).unwrap() - 60;
        for name in ["A000201", "A001953", "A007895", "A022844", "floor(-n*sqrt(7))", "n"] {
            assert_steps(name, &first, 120);
        }
    }
}

/// There nφ or n√2 is too near an integer for 64 bits, and long carries run through the Zeckendorf digits.
#[test]
fn steppers_are_exact_at_fibonacci_and_pell_indices() {
    for k in (50..100).chain([186, 187, 300, 301]) {
        for name in ["A000201", "A001950", "A004956", "A007895"] {
            assert_steps(name, &(fib(k).unwrap() - 20), 24);
        }
        assert_steps("A007895", &(fib(k).unwrap() + fib(400).unwrap() + fib(k + 2).unwrap() - 20), 24);
    }
    let (mut pell, mut next) = (Int::from(29), Int::from(70));
    for _ in 0..110 {
        assert_steps("A001951", &(&pell - 20), 24);
        (pell, next) = (next.clone(), next * 2 + pell);
    }
}

/// Weights come in blocks of two lengths, which a run may enter and leave anywhere.
#[test]
fn weights_are_exact_across_many_blocks() {
    for first in [0.into(), fib(82).unwrap() - 9000, Int::from(10).pow(40).unwrap()] {
        assert_steps("A007895", &first, 20_000);
    }
}

#[test]
fn steppers_take_any_slope() {
    let mut rng = Rng::with_seed(2);
    let formulas = [
        "floor(n/3)",
        "floor(2/7 - 22*n/7)",
        "floor(n/3 + pi)",
        "floor(n/10^30)",
        "floor(n*(1 - 1/10^30))",
        "floor(n*sqrt(2)*10^17)",
        "floor(n*e*10^40)",
        "floor(-n*2^61)",
        "floor(n*(sqrt(2) + sqrt(3)) - phi)",
        "floor(0*n + 5)",
    ];
    for formula in formulas {
        assert_steps(formula, &(-100).into(), 300);
        for _ in 0..cases(3) {
            let digits = rng.usize(1..50);
            assert_steps(formula, &(random_int(&mut rng, digits) * (2 * rng.i64(0..2) - 1)), 40);
        }
    }
}

/// A formula of the kinds that the steppers look for, and of their near misses.
fn random_formula(rng: &mut Rng, depth: u32) -> String {
    const ATOMS: [&str; 12] =
        ["n", "n", "n", "(n+1/2)", "(n/2)", "(n*phi)", "1", "3", "(-2)", "(1/2)", "(-2/3)", "phi"];
    const FORMS: [&str; 13] = [
        "(X+Y)", "(X+Y)", "(X-Y)", "(X*Y)", "(X/Y)", "(X//Y)", "(X%Y)", "(-X)", "floor(X)", "floor(X)",
        "round(X)", "ceil(X)", "abs(X)",
    ];
    if depth == 0 || rng.usize(..5) == 0 {
        return ATOMS[rng.usize(..ATOMS.len())].into();
    }
    let [x, y] = [(); 2].map(|()| random_formula(rng, depth - 1));
    FORMS[rng.usize(..FORMS.len())].replace('X', &x).replace('Y', &y)
}

#[test]
fn every_shortcut_gives_the_terms_and_the_errors_of_its_formula() {
    let mut rng = Rng::with_seed(9);
    let random = (0..cases(3000)).map(|_| {
        ["", "floor", "round", "ceil"][rng.usize(..4)].to_owned() + "(" + &random_formula(&mut rng, 3) + ")"
    });
    for formula in ["ceil(round(n+1/2)+n/2)".into(), "round(n-1/2)+n*phi".into()].into_iter().chain(random) {
        let [fast, plain] = [sequence(&formula), sequence(&formula).without_fast_paths()].map(|sequence| {
            let (text, outcome) = stream(Table::new(&sequence, Int::from(-3), 9));
            (text, outcome.ok())
        });
        assert_eq!(fast, plain, "{formula}");
    }
    let long_inside = sequence("floor(n*10^40/10^39)");
    assert_eq!(
        within(41, || Table::new(&long_inside, 100.into(), 2).verify()).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn formulas_in_words_give_way_where_words_do() {
    let formulas = [
        "A(B(n)) - B(A(n))*weight(n)",
        "n^2 - abs(7 - n)^3",
        "(-1)^n * n",
        "n*(n + 1)/2 + floor(n/2)",
        "isqrt(n) % 7 + n % -3 + n // -3",
        "-n*n // 5 % 11",
        "(n - 9)^0 + 2^(n % 70)",
    ];
    // Each start is just before some value on the way passes 2^62 or 2^63.
    let starts = [0, 1_664_500, 2_097_140, (1 << 31) - 20, 3_037_000_480, (1 << 62) - 20, i64::MAX - 20];
    let wythoff = [2_177_342_782_468_422_660, 3_523_014_627_193_176_550, 5_700_357_409_661_599_230];
    for formula in formulas {
        starts.iter().chain(&wythoff).for_each(|&first| assert_steps(formula, &first.into(), 40));
    }
    assert_steps("n*n // 5 - n^3 % 7", &(-50).into(), 100);
    assert_eq!(stream(Table::new(&sequence("isqrt(9 - 3*n)"), 0.into(), 9)).0, "0 3\n1 2\n2 1\n3 0\n");
    // The words give out in the middle of a run of several columns.
    let cubes = sequence("n^3");
    assert!(Table::new(&cubes, 1_604_000.into(), 65_000).verify().unwrap());
}

#[test]
fn long_tables_are_right_to_the_last_byte() {
    let lower = |n: u64| (n + (5 * n * n).isqrt()) / 2;
    let expected: String = (1..=400_000).map(|n| format!("{n} {}\n", lower(n))).collect();
    assert!(text("A000201", 1, 400_000, Format::BFile) == expected);
}

#[test]
fn ranges_join_up_in_every_line_format() {
    assert_eq!(text("A039834", -2, 2, Format::Csv), "-2,1\n-1,1\n");
    assert_eq!(text("-n", 7, 1, Format::Json), "{\"n\":\"7\",\"value\":\"-7\"}\n");
    for format in [Format::BFile, Format::Csv, Format::Json] {
        for first in [int("1"), int("999999999999999999999999999999999000")] {
            let parts =
                text("A001950", first.clone(), 1234, format) + &text("A001950", &first + 1234, 766, format);
            assert_eq!(parts, text("A001950", first, 2000, format));
        }
    }
}

#[test]
fn every_format_holds_the_same_terms() {
    for (name, first) in
        [("A007895", "0"), ("n - 1500", "-1200"), ("A000201", "99999999999999999999999999000")]
    {
        let table = |format| text(name, int(first), 3000, format);
        let bfile = table(Format::BFile);
        let rows = || bfile.lines().map(|line| line.split_once(' ').unwrap());
        let json: String =
            rows().map(|(n, term)| format!("{{\"n\":\"{n}\",\"value\":\"{term}\"}}\n")).collect();
        assert_steps(name, &int(first), 3000);
        assert!(table(Format::Json) == json && table(Format::Csv) == bfile.replace(' ', ","), "{name}");
        assert!(
            table(Format::Data) == rows().map(|row| row.1).collect::<Vec<_>>().join(",") + "\n",
            "{name}"
        );
    }
}

#[test]
fn a_table_ends_before_its_first_long_term() {
    let cut = |name, first: i32, digits| {
        stream(Table::new(&sequence(name), first.into(), u64::MAX).max_term_digits(digits)).1.unwrap()
    };
    assert_eq!(cut("A000045", 0, 1000), 4787);
    assert_eq!(cut("A000201", 1, 4), 6180);
    assert_eq!(cut("floor(-n*phi)", 1, 4), 6179);
    assert_eq!(cut("2^2^n", 1, 1000), 11);
    assert_eq!(cut("A000201", 100, 2), 0);
}

#[test]
fn the_terms_before_an_error_are_written() {
    let (text, outcome) = stream(Table::new(&sequence("1 // (n - 5000)"), 1.into(), 9000));
    assert_eq!(
        (text.lines().count(), outcome.unwrap_err().message()),
        (4999, "at n = 5000: division by zero")
    );

    let (text, outcome) = within(3, || stream(Table::new(&sequence("A000201"), 1.into(), 9000)));
    assert_eq!((text.lines().last(), outcome.unwrap_err().kind()), (Some("618 999"), ErrorKind::Limit));
}

#[test]
fn untidy_files_read_alike_and_their_faults_are_named() {
    use FaultKind::*;
    let files: [(&str, &[FaultKind]); 14] = [
        ("# title\n700 1132\n701 1134\n", &[]),
        ("\u{feff}700 1132\r\n701 1134\r\n", &[CarriageReturn, ByteOrderMark]),
        ("700 1132\r701 1134", &[CarriageReturn, NoFinalNewline]),
        ("700 1132\n\n701 1134\n \n", &[BlankLine]),
        ("  700   1132 \n701 1134\n", &[Spacing]),
        ("700\t1132\n701 1134 # note\n", &[Spacing]),
        ("N,\"Value\"\n700,1132\n701, 1134,\n", &[Header, Spacing]),
        ("700;1132;\n;;\n701,\"1,134\"\n", &[Spacing, BlankLine, Spelling]),
        ("+700 01132\n701 1_134\n", &[Spelling]),
        ("700 1\u{2009}132\n701 1,134\n", &[NotAscii, Spelling]),
        ("700\u{a0}1132\n701 1134\n", &[NotAscii, Spacing]),
        ("700 11\\\n32\n701 1134\n", &[Continuation]),
        ("# C:\\\n700 1132\n701 1134\n", &[]),
        ("701 1134\n700 1132\n", &[Order]),
    ];
    for (file, faults) in files {
        let mut reader = Reader::new(file.as_bytes());
        let report = check(&sequence("A000201"), &mut reader).unwrap();
        assert_eq!((report.is_ok(), report.terms), (true, 2), "{file:?}");
        assert_eq!(reader.faults().iter().map(|fault| fault.kind).collect::<Vec<_>>(), faults, "{file:?}");
    }
}

#[test]
fn doubtful_lines_are_refused_by_number() {
    for line in [
        "2", "2 3 4", "2 3.0", "2 1e5", "2 1,23", "2 0,003", "2,1,234", "two 3", "#N/A,3", "2 --3", "2 3\0",
        "2 3\\",
    ] {
        let error = Reader::new(format!("1 1\n{line}").as_bytes()).find_map(Result::err).unwrap();
        assert_eq!((error.kind(), error.line()), (ErrorKind::Syntax, Some(2)), "{line:?}");
    }
    let endless = std::io::BufReader::new(std::io::repeat(b'1'));
    let error = within(9, || Reader::new(endless).next()).unwrap().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn the_reader_calls_strict_only_what_a_table_would_write() {
    let mut rng = Rng::with_seed(3);
    let alphabet =
        ["0", "7", " ", "\t", "\n", "\r", "-", "−", "+", ",", ";", "\"", "\\", "\u{feff}", "é", "\0", "#"];
    for _ in 0..cases(3000) {
        let file = mutate(&mut rng, "-1 1\n0 0\n1 -1\n2 1000\n", &alphabet);
        let mut reader = Reader::new(std::io::BufReader::with_capacity(rng.usize(1..9), file.as_bytes()));
        let rows: Result<Vec<_>, _> = reader.by_ref().collect();
        if let Ok(rows) = &rows
            && reader.faults().is_empty()
        {
            let written: String = rows.iter().map(|row| format!("{} {}\n", row.index, row.value)).collect();
            let uncommented: String =
                file.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
            assert_eq!(written, uncommented);
        }
        if let Ok(rows) = rows {
            let wrong = rows.iter().filter(|row| row.value != -&row.index).count();
            assert_eq!(report("-n", &file).wrong, wrong as u64, "{file:?}");
        }
        assert!(file.parse::<Terms>().map_or(true, |terms| !terms.values.is_empty()));
    }
}

#[test]
fn gaps_and_repeats_match_a_count_of_each_index() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..cases(200) {
        let indices: Vec<i64> = (0..rng.usize(1..30)).map(|_| rng.i64(-8..12)).collect();
        let found = report("2*n", &indices.iter().map(|n| format!("{n} {}\n", 2 * n)).collect::<String>());
        let span = *indices.iter().min().unwrap()..=*indices.iter().max().unwrap();
        let ranges = |wanted: fn(usize) -> bool| {
            let times = |n: i64| indices.iter().filter(|&&index| index == n).count();
            let chosen: Vec<i64> = span.clone().filter(|&n| wanted(times(n))).collect();
            let runs = chosen.chunk_by(|a, b| a + 1 == *b);
            runs.map(|run| Int::from(run[0])..=Int::from(run[run.len() - 1])).collect::<Vec<_>>()
        };
        assert_eq!((found.wrong, found.gaps, found.repeats), (0, ranges(|n| n == 0), ranges(|n| n > 1)));
    }
}

#[test]
fn a_shift_is_named_only_if_it_explains_every_row() {
    let file = |first: i64, count| -> String {
        terms("A000201", 1, count).iter().zip(first..).map(|(term, n)| format!("{n} {term}\n")).collect()
    };
    let early = report("A000201", &file(0, 50));
    assert_eq!((early.shift, early.first_wrong.unwrap().expected), (Some(1.into()), None));
    assert_eq!(report("A000201", &file(1000, 50)).shift, Some((-999).into()));
    assert_eq!(report("A001950", &file(1, 50)).shift, None);
    // Long enough for a second batch.
    let long = file(2, 70_000);
    assert_eq!(report("A000201", &long).shift, Some((-1).into()));
    assert_eq!(report("A000201", &(long + "70002 0\n")).shift, None);
}

#[test]
fn walks_go_backwards_too() {
    for name in ["A001581", "A001622", "A003411", "A035516", "A047708", "A179180"] {
        let file = text(name, 1, 40, Format::BFile).repeat(2);
        let twice = report(name, &file);
        assert_eq!((twice.wrong, twice.repeats), (0, vec![1.into()..=40.into()]), "{name}");
    }
}

#[test]
fn terms_are_identified() {
    let found = |list: &str| -> Vec<_> {
        identify(&list.parse::<Terms>().unwrap().values)
            .unwrap()
            .iter()
            .map(|found| (found.entry.to_string(), found.index))
            .collect()
    };
    assert_eq!(found("[1, 3, 4, 6, 8, 9, 11, 12, 14, 16, 17, 19, 21, 22, ...]"), [("A000201".into(), 1)]);
    assert_eq!(found("# a b-file\n0 2\n1 -3\n2 5\n"), [("A039834".into(), 3)]);
    assert_eq!(found("1 1000 7"), []);
}

#[test]
fn fitted_alphas_give_the_terms_back() {
    for alpha in ["phi", "sqrt(7)", "2 - sqrt(2)", "-sqrt(3)", "10^30 + sqrt(2)/3", "(7 + sqrt(13))/6"] {
        let list = terms(&format!("floor(n*({alpha}))"), 1, 300);
        let fit = beatty_fits(&list).pop().unwrap();
        assert_eq!(terms(&format!("floor(n*({}))", fit.lower), 1, 300), list);
        assert_ne!(terms(&format!("floor(n*({}))", fit.upper), 1, 300), list);
        assert_eq!(terms(&format!("floor(n*({} - 1/10^9))", fit.upper), 1, 300), list);
        let is_alpha = |surd| terms(&format!("floor(10^50*({surd} - ({alpha})))"), 1, 1) == [0];
        assert!(fit.surds.iter().any(is_alpha), "{alpha}");
    }
    assert_eq!(beatty_fits(&terms("A001951", 0, 30))[0].first, 0);
    assert!(beatty_fits(&terms("A000045", 1, 10)).is_empty());
}
