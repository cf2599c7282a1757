//! Programs: their statements, their shortcuts against plain evaluation, and their limits.
//!
//! The values in `reference/programs.txt` are what PARI/GP 2.15 prints for the same programs.

use std::time::Duration;

use fastrand::Rng;
use zeckon::expr::{Interpreter, Program, is_incomplete};
use zeckon::limits::MaxDigits;
use zeckon::oeis::Table;
use zeckon::sequence::{ReadingOrder, Sequence};
use zeckon::{Context, Error, ErrorKind, Int, Setting};

use crate::common;
use crate::common::{cases, mutate};

/// What the program prints, followed by its value.
fn output(text: &str) -> Result<String, Error> {
    let mut printed = Vec::new();
    let value = text.parse::<Program>()?.run(&mut printed)?;
    Ok(String::from_utf8(printed).unwrap()
        + &value.map_or(Ok(String::new()), |value| value.try_to_string())?)
}

#[track_caller]
fn assert_outputs(rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        assert_eq!(output(text).map_err(|error| error.to_string()).as_deref(), Ok(*expected), "{text}");
    }
}

fn joined(terms: impl Iterator<Item = Result<Int, Error>>) -> String {
    let texts: Vec<_> =
        terms.map(|term| term.map_or_else(|error| error.to_string(), |term| term.to_string())).collect();
    texts.join(",")
}

fn sequence(text: &str) -> Sequence {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Each row is a program, its first index and its first terms.
#[track_caller]
fn assert_terms(rows: &[(&str, i64, &str)]) {
    for &(text, first, expected) in rows {
        let count = expected.split(',').count();
        assert_eq!(joined(sequence(text).terms(first.into()).take(count)), expected, "{text}");
    }
}

#[test]
fn programs_print_what_pari_prints() {
    let rows =
        include_str!("../reference/programs.txt").lines().map(|line| line.split_once("  ==>  ").unwrap());
    assert_outputs(&rows.collect::<Vec<_>>());
}

#[test]
fn a_body_ends_early_only_where_nothing_could_be_computed_otherwise() {
    assert_outputs(&[
        ("f(n) = n^2; f(3)", "9"),
        ("f(n) = my(m = n); m^2; f(4)", "16"),
        ("f(n) = if(n < 0, return(0)); n + 1; f(-5) + f(5)", "6"),
        ("f(n) = sum(k = 1, n, my(t = k); t *= 2; t); f(3)", "12"),
        ("f(n) = print1(n); f(3)\n7", "37"),
        ("g(n) = c += n\nf(n) = g(n); c\nc = 1; f(2)", "3"),
        ("f(n) = c = n; g(n) = f(n); 2*c\ng(5)", "10"),
        ("f(n) = {\n my(s);\n for(k = 1, n,\n s += k);\n s\n}\nf(4)", "10"),
        ("{f(n) = my(s = 1);\n s + n}\nf(4)", "5"),
        ("(f(n) = my(m = n); m); f(2)", "2"),
        ("f = x -> x + 1; f(2)", "3"),
        ("f(n) = g(n) + 1; g(n) = 2*n; f(3)", "7"),
        ("1 +\n2\n+ 3", "6"),
        ("x = 1 \\\\ one\r\n/* two\r\n lines */ y = 2\r\nx + y", "3"),
    ]);
}

#[test]
fn a_users_name_hides_a_built_in_one_but_not_inside_the_catalogue() {
    assert_outputs(&[
        ("F(n) = n; phi = 3; e = 4; F(10) + phi + e", "17"),
        ("A(n) = 0; A003623(2)", "8"),
        ("sum(x) = 2*x; sum(4)", "8"),
        ("L = List(); listput(L, L(3)); Vec(L)", "[4]"),
        ("A000201(n) = -n; A000201(3)", "-3"),
    ]);
}

#[test]
fn our_own_functions_have_their_values() {
    assert_outputs(&[
        (
            "[A(-1), B(-1), A(-10^20) + A(10^20), A000201(10), A000119(100), A003714(12)]",
            "[-2, -3, -1, 16, 9, 21]",
        ),
        (
            "[leastterm(100), topterm(100), leastterm(0), topterm(0), fibindex(100), fibindex(1)]",
            "[3, 89, 0, 0, 11, 2]",
        ),
        (
            "[zeckdigits(12), zeckdigits(0), vector(7, k, zeckdigit(12, k))]",
            "[[1, 0, 1, 0, 1], [], [0, 1, 0, 1, 0, 1, 0]]",
        ),
        (
            "n = F(200) + F(100); [leastterm(n) == F(100), topterm(n) == F(200), zeckdigit(n, 100)]",
            "[1, 1, 1]",
        ),
        ("[mex([]), mex([0, 1, 3]), mex([1, 10^30]), least(k = 5, k % 7 == 0)]", "[0, 2, 0, 7]"),
        ("[binomial(0, 0), binomial(10^30, 0), fromdigits([10^30], 0) == 10^30]", "[1, 1, 1]"),
        ("least(k = 1, k^2 > 10^11)", "316228"),
        ("[7 % -3, -7 // 2, 7 \\ -2, 0.1 + 0.2]", "[1, -4, -3, 3/10]"),
        (
            "[isprime(F(131)), isprime(2^127 - 1), isprime(2^128 + 1), isprime(3317044064679887385961981)]",
            "[1, 1, 0, 0]",
        ),
    ]);
}

#[test]
fn formulas_read_as_the_oeis_spells_them() {
    assert_terms(&[
        ("a(n) = [3n*r] - 3[n*r], where r = sqrt(2).", 1, "1,2,0,1,0,1,2,0"),
        (
            "%F A001952 a(n) = floor(n*s), where s = r/(r-1) and r = sqrt(2). - _A. Name_, Jan 01 2000",
            1,
            "3,6,10",
        ),
        ("(PARI) a(n) = 2(n+1)(n+2) \\\\ a comment", 0, "4,12,24"),
        ("a(n) = n + [n*s/r], where r = 2, s = sqrt(5), and [ ] = floor.", 1, "2,4,6,8,10"),
        ("default(realprecision, 10); x = contfrac(Pi); a(n) = x[n+1]", 0, "3,7,15,1,292,1,1,1,2"),
        ("a(n) = 2a(n-1) + r, n >= 1, with a(0) = 0, r = 1.", 0, "0,1,3,7"),
        ("a(n) = floor(n*r), r = sqrt(2)", 1, "1,2,4"),
        ("a(n) = 1 + Sum_{k=1..n} 2k*Product_{j=1..2} j", 1, "5,13"),
        ("a(1) = a(2) = 1; a(n) = n(n+1)^2/2 \\\n + 1", 1, "1,1,25"),
        ("apply({f(n, k = 2) = n^k}, [1..3])", 1, "1,4,9"),
        ("a(n) = m^2, where m = n + 1", 1, "4,9"),
        ("floor(m*phi), where m = 2n", 1, "3,6,9"),
        ("3n^2 mod 5", 1, "3,2,2,3,0"),
        ("a(0) = 2, a(1) = 1; a(n) = a(n-1) + a(n-2) for n > 1.", 0, "2,1,3,4,7"),
        ("A123456(n) = b(n) + 1; b(n) = 2*n", 1, "3,5"),
        ("s = 0; for(k = 1, n, s += k); s", 1, "1,3,6,10"),
        ("my(s); while(n, n -= topterm(n); s++); s", 10, "2,2,3"),
        ("a(n) = n^2; for(n = 1, 5, print1(a(n), \", \"))", 1, "1,4,9"),
        ("n = 3; v = vector(n, i, -i); a(k) = v[k]", 1, "-1,-2,-3"),
        ("c = 0; a(n) = c += n", 1, "1,3,6,10"),
    ]);
}

#[test]
fn a_rank_a_norm_or_a_degree_that_has_no_one_meaning_is_refused() {
    for text in [
        "matrank([Mod(1,2),0;0,Mod(1,3)])",
        "polresultant(7*x^2 + x + 1, Mod(2,7)*x + 3)",
        "poldisc(7*y*x^2 + Mod(5,7)*x + 1)",
        "matrank([Mod(2,6),0;0,Mod(3,6)])",
        "matrank([1,0;0,O(x^2)])",
        "norml2([1 + x + O(x^3)])",
    ] {
        let error = text.parse::<zeckon::expr::Program>().unwrap().value().expect_err(text);
        assert_eq!(error.kind(), ErrorKind::Domain, "{text}");
    }
}

#[test]
fn what_could_be_read_two_ways_or_is_lacking_is_refused() {
    let rows = [
        ("1/2n", "1/2n", "two things"),
        ("Sum_{k=1..n} k + 1", "Sum_{k=1..n} k +", "two things"),
        ("2^3n", "2^3n", "two things"),
        ("n + 1 mod 2", "1 mod 2", "two things"),
        ("n mod 2 + 1", "n mod 2", "two things"),
        ("0 < n < 5", "0 < n < 5", "two things"),
        ("exists(k, k == n || k > 1 && k < 1)", "k == n || k > 1 && k < 1", "two things"),
        ("a(n) = n\n+ 1", "+", "starts with a sign"),
        ("r = 2; r(n+1)", "r", "not a function"),
        ("f(~v) = v[1] = 3", "~", "reference"),
        ("a(n-1)", "a", "unknown name"),
        ("2*{n*phi}", "{", "braces"),
        ("system(\"true\")", "system", "no file and run no command"),
        ("zeta(n)", "zeta", "special functions"),
        ("ellap(e, n)", "ellap", "elliptic curves"),
        ("sum(k = 1, n, break)", "break", "loops"),
        ("a(n^2) = n", "n^2", "names or numbers"),
    ];
    for (text, place, cause) in rows {
        let error = text.parse::<Sequence>().expect_err(text);
        assert_eq!(
            (error.kind(), &text[error.span().unwrap()]),
            (ErrorKind::Syntax, place),
            "{text}: {error}"
        );
        assert!(error.message().contains(cause), "{text}: {error}");
    }
    assert_eq!("a(n-1)".parse::<Sequence>().unwrap_err().hint(), None);
}

#[test]
fn sets_arrays_and_vectors_are_sequences() {
    assert_terms(&[
        ("is(k) = frac(k*sqrt(3)) < 1/4", 1, "3,7,11,14,18,22"),
        ("isok(k) = issquare(k)", 1000, "1000000,1002001"),
        ("is(k) = if(k > 3, 1/(k - 4), k/7)", 1, "1,2,3,at n = 4: for k = 4: division by zero"),
    ]);
    let even = sequence("is(k) = k % 2 == 0").least(Int::from(10).pow(30).unwrap() + 1).with_offset(0);
    assert_eq!(even.term(&1.into()).unwrap().to_string(), format!("1{:030}", 4));
    let array = sequence("T(n, k) = 10*n + k");
    let read =
        |order, offset| joined(array.clone().read(order).with_offset(offset).terms(offset.into()).take(6));
    assert_eq!(read(ReadingOrder::Rows, 1), "11,21,22,31,32,33");
    assert_eq!(read(ReadingOrder::Rows, 0), "0,10,11,20,21,22");
    assert_eq!(read(ReadingOrder::Antidiagonals, 0), "0,1,10,2,11,20");
    assert_eq!(array.term(&1.into()).unwrap_err().settings(), [Setting::ReadingOrder]);
    assert_eq!(joined(sequence("select(x -> x % 3, [1..5])").terms(2.into())), "2,4,5");
}

#[test]
fn a_morphic_word_is_the_limit_of_its_powers() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..cases(200) {
        let letters = rng.u8(1..=3);
        let image = |rng: &mut Rng| (0..rng.usize(1..=3)).map(|_| rng.u8(..letters)).collect::<Vec<_>>();
        let (images, start): (Vec<_>, _) =
            ((0..letters).map(|_| image(&mut rng)).collect(), rng.u8(..letters));
        let spell = |word: &[u8]| word.iter().map(u8::to_string).collect::<String>();
        let rules: Vec<_> =
            images.iter().enumerate().map(|(letter, image)| format!("{letter}->{}", spell(image))).collect();
        // The period of the first letter is 1, 2 or 3, so it divides 240.
        let step = |word: Vec<u8>, _| {
            word.iter().flat_map(|&letter| images[usize::from(letter)].clone()).take(40).collect()
        };
        let limit = (0..240).fold(vec![start], step);
        let terms = sequence(&format!("word(\"{}\", n, {start})", rules.join(", "))).terms(1.into());
        let found: Vec<u8> =
            terms.take(40).map_while(Result::ok).map(|letter| letter.try_into().unwrap()).collect();
        assert_eq!(found, if limit[0] == start { limit } else { Vec::new() }, "{rules:?} from {start}");
    }
    assert_outputs(&[(
        "vecsum(vector(30, i, n = 10^100 + i; word(\"0->01, 1->0\", n) == 2 + A(n) - A(n+1)))",
        "30",
    )]);
}

#[test]
fn a_complement_may_define_its_own_sequence() {
    assert_terms(&[
        ("complement(A, n)", 1, "2,5,7,10,13"),
        ("square(k) = k^2; complement(square, n)", 1, "2,3,5,6,7,8,10"),
        (
            "a(n) = if(n < 2, 1 + 4*n, a(n-1) + a(n-2) + b(n) - 1); b(n) = complement(a, n + 1, 0)",
            0,
            "1,5,9,19,34,60,103",
        ),
        (
            "a(1) = 1; a(n) = a(n-1) + b(n-1); b(1) = 2; b(2) = 4; b(n) = complement(a, n)",
            1,
            "1,3,7,12,18,26,35,45",
        ),
    ]);
    assert_outputs(&[("complement(A, 50000) == B(50000)", "1")]);
    assert!(output("f(k) = 1 + k\\2; complement(f, 3)").unwrap_err().message().contains("rising"));
}

#[test]
fn recursion_is_memoised_and_its_stack_is_on_the_heap() {
    assert_outputs(&[
        ("a(n) = if(n < 1, 0, n - a(a(n-1))); a(300000) == A005206(300000)", "1"),
        ("f(n) = if(n < 1, 0, f(n-1) + weight(n)); f(10^6 - 1)", "7894453"),
        (
            "T(n, k) = if(k == 0 || k == n, 1, T(n-1, k-1) + T(n-1, k)); T(200, 100) == binomial(200, 100)",
            "1",
        ),
        ("g(v) = if(vecmin(v) == 0, 1, g(v - [1, 0]) + g(v - [0, 1])); g([40, 40]) == binomial(80, 40)", "1"),
        ("h(x) = if(x < 1, 1, h(x - 1/2) + h(x - 1)); h(50) == F(101)", "1"),
        // A function with an effect, or one that reads what changes, is run each time.
        ("c = 0; f(n) = c++; if(n < 2, 1, f(n-1) + f(n-2))\nf(10); c", "177"),
        ("f(n) = if(n < 1, x, f(n-1))\nfor(i = 1, 3, x = i; print1(f(2)))", "123"),
        ("f(n) = if(n < 1, x, f(n-1))\nx = 1; y = f(2); x = 2; [y, f(2)]", "[1, 2]"),
    ]);
}

#[test]
fn far_terms_of_a_recurrence_agree_with_stepping() {
    let programs = [
        "a(n) = if(n < 2, n, a(n-1) + a(n-2))",
        "a(n) = if(n <= 3, [5, 0, -1, 7][n+1], a(n-2) + a(n-3))",
        "a(n) = if(n == 0, return(1/3)); 2*a(n-1) - n*(n+1)/2 + (-1)^n",
        "a(0) = 1; a(1) = 1; a(n) = (3*a(n-1) - a(n-2) + n*2^n) % 1000003",
        "a(n) = if(n == 2100, 7, n > 1, a(n-1)*3 - 2*a(n-2) + 1, 1)",
        "r = sqrt(2); a(n) = if(n, -a(n-1) + 4, 2)",
    ];
    for text in programs {
        let whole = sequence(&format!("{text}\n3*a(n)"));
        let stepped: Vec<_> =
            whole.clone().without_fast_paths().terms(4990.into()).take(12).map(Result::unwrap).collect();
        assert_eq!(
            whole.terms(4990.into()).take(12).map(Result::unwrap).collect::<Vec<_>>(),
            stepped,
            "{text}"
        );
    }
    // Stepping would need more memory than this.
    Context::new()
        .with_max_memory(4 << 20)
        .run(|| {
            assert_outputs(&[
                ("a(n) = if(n < 2, n, a(n-1) + a(n-2)); a(10^6) == F(10^6)", "1"),
                ("a(n) = if(n < 2, n, (a(n-1) + a(n-2)) % (10^9 + 7)); a(10^100)", "175077019"),
                ("a(n) = if(n < 1, 0, a(n-1) + n^2); a(10^20) == 10^20*(10^20 + 1)*(2*10^20 + 1)/6", "1"),
                ("a(n) = if(n < 2, n, a(n-1) + a(n-2)); sum(n = 1, 20000, a(n)) == F(20002) - 1", "1"),
            ]);
            assert_eq!(
                output("a(n) = if(n < 2, n, a(n-1) + a(n-2)); a(10^15)").unwrap_err().settings(),
                [Setting::MaxDigits]
            );
            Ok::<(), Error>(())
        })
        .unwrap();
}

#[test]
fn a_sum_goes_on_from_the_last_only_where_that_is_the_same() {
    assert_outputs(&[
        (
            "f(a, b) = sum(k = a, b, k^2); [f(1, 3), f(1, 4), f(1, 2), f(2, 4), f(2, 1), f(2, 5), f(0, 0)]",
            "[14, 30, 5, 29, 0, 54, 0]",
        ),
        ("f(n) = prod(k = 1, n, k + n); vector(3, n, f(n))", "[2, 12, 120]"),
        ("vector(3, n, x = n; sum(k = 1, n, x))", "[1, 4, 9]"),
        ("a(n) = 1 + sum(k = 0, n - 1, a(k)); a(100) == 2^100", "1"),
    ]);
}

/// A random formula in `n`, with real values on the way.
fn formula(rng: &mut Rng, depth: u32) -> String {
    const LEAVES: [&str; 14] =
        ["n", "n", "n", "n", "0", "1", "2", "7", "(-3)", "phi", "sqrt(2)", "(2/3)", "pi", "2^61"];
    const SHAPES: [&str; 26] = [
        "(X + Y)",
        "(X - Y)",
        "(X*Y)",
        "(X*Y)",
        "(X/Y)",
        "(X\\Y)",
        "(X//Y)",
        "(X%Y)",
        "floor(X)",
        "floor(X)",
        "ceil(X)",
        "round(X)",
        "frac(X)",
        "truncate(X)",
        "abs(X)",
        "(X < Y)",
        "(X >= Y)",
        "(X == Y)",
        "if(X, Y, n/2)",
        "(X && Y)",
        "A(floor(X))",
        "max(X, Y)",
        "(X)^2",
        "sqrt(abs(X))",
        "sign(X)",
        "log(1 + abs(X))",
    ];
    match depth {
        0 => LEAVES[rng.usize(..LEAVES.len())].to_owned(),
        _ => SHAPES[rng.usize(..SHAPES.len())]
            .replace('X', &formula(rng, depth - 1))
            .replace('Y', &formula(rng, depth / 2)),
    }
}

#[test]
fn words_agree_with_plain_evaluation() {
    let mut rng = Rng::with_seed(13);
    let starts = ["-9", "102334150", "2^40 - 4", "2^62 - 5", "-2^63 - 3", "10^30"];
    for _ in 0..cases(400) {
        let depth = rng.u32(1..=3);
        let body = format!("floor({})", formula(&mut rng, depth));
        let first =
            starts[rng.usize(..starts.len())].parse::<Program>().unwrap().value().unwrap().to_int().unwrap();
        let terms = |sequence: Sequence| {
            let terms = sequence.terms(first.clone()).take(12);
            common::within(300, || terms.map(|term| term.map_err(|error| error.kind())).collect::<Vec<_>>())
        };
        let mut plain = terms(sequence(&body).without_fast_paths());
        // A shortcut may answer where exact arithmetic cannot prove an equality.
        plain.pop_if(|term| *term == Err(ErrorKind::Undecided));
        // The loop keeps the second spelling from running in blocks.
        for text in [body.clone(), format!("until(1, ); {body}")] {
            assert_eq!(terms(sequence(&text)).get(..plain.len()), Some(&plain[..]), "{text} from {first}");
        }
    }
}

#[test]
fn a_floor_that_fixed_point_cannot_decide_is_computed_exactly() {
    // At F(k), n*phi is within phi^-k of an integer, which from k = 93 on is less than a unit of fixed point.
    for index in (80..110).chain([300, 301]) {
        let first = zeckon::fibonacci::fib(index).unwrap() - 3;
        for text in ["floor(n*phi)", "2*ceil(n/phi) - floor(-n*phi)", "frac(n*phi) < 1/10^30", "A(A(n)) - n"]
        {
            let table = sequence(text);
            assert!(Table::new(&table, first.clone(), 7).verify().unwrap(), "{text} at F({index})");
        }
    }
}

#[test]
fn endless_work_and_oversized_data_are_refused() {
    let rows = [
        ("f(n) = f(n + 1) + 1; f(1)", "recursion"),
        ("f(v) = f(concat(v, 1)); f([])", "recursion"),
        ("a(n) = if(n < 1, 0, n - a(a(n-1))); for(n = 1, oo, a(n))", "remembered values of a"),
        ("vector(10^12)", "vector"),
        ("[1..10^30]", "vector"),
        ("vector(1000, i, vector(1000, j, i))", "vector"),
        ("L = List(); while(1, listput(L, 1))", "vector"),
        ("v = [1, 2]; while(1, v = [v, v])", "vector"),
        ("v = []; while(1, v = [v])", "nested"),
        ("s = \"a\"; while(1, s = Str(s, s))", "string"),
    ];
    for (text, cause) in rows {
        let error = Context::new().with_max_memory(2 << 20).run(|| output(text)).expect_err(text);
        assert!(error.kind() == ErrorKind::Limit && error.message().contains(cause), "{text}: {error}");
    }
    let briefly = || Context::new().with_timeout(Duration::from_millis(20));
    for text in ["while(1, )", "x = 10^30; until(0, x++)", "least(k = 1, isprime(4*k))"] {
        assert_eq!(briefly().run(|| output(text)).unwrap_err().settings(), [Setting::Timeout], "{text}");
    }
    let (few, mut printed) = (sequence("is(k) = isprime(k) && k < 6"), Vec::new());
    let keep = |piece: zeckon::oeis::Piece| {
        printed.extend_from_slice(piece.text());
        if printed.ends_with(b"5\n") {
            Context::current().cancel();
        }
        Ok::<(), Error>(())
    };
    let outcome = Context::new().run(|| Table::new(&few, 1.into(), 9).stream(keep));
    assert_eq!((outcome.unwrap_err().kind(), &printed[..]), (ErrorKind::Cancelled, &b"1 2\n2 3\n3 5\n"[..]));
}

#[test]
fn a_table_ends_before_a_long_term_without_computing_it() {
    let rows = [
        ("2^(n^40)", 1, 1),
        ("F(n)", 4_000_000_000_i64, 0),
        ("A000045", 9_000_000_000, 0),
        ("a(n) = if(n < 2, 2, a(n-1)^10^12)", 1, 1),
        ("A035513", 10_i64.pow(18), 0),
    ];
    for (text, first, count) in rows {
        let table = sequence(text);
        let written =
            Table::new(&table, first.into(), 5).max_term_digits(1000).stream(|_| Ok::<(), Error>(()));
        assert_eq!(written.unwrap(), count, "{text}");
    }
    // A long value on the way is no long term.
    let table = sequence("f(n) = 10^(6000*n); f(n) % 7");
    assert_eq!(
        Table::new(&table, 1.into(), 3).max_term_digits(1).stream(|_| Ok::<(), Error>(())).unwrap(),
        3
    );
}

#[test]
fn an_interpreter_keeps_definitions_and_variables() {
    let mut interpreter = Interpreter::new();
    interpreter.set("m", 5.into()).unwrap();
    let mut run = |text| {
        interpreter.execute(text, &mut std::io::sink()).map(|value| value.map(|value| value.to_string()))
    };
    assert_eq!(run("f(n) = if(n < 1, m, f(n-1))").unwrap(), None);
    assert_eq!(run("f(3)").unwrap().unwrap(), "5");
    assert_eq!(run("m = 7; 1/0").unwrap_err().kind(), ErrorKind::Domain);
    assert_eq!(run("f(3)").unwrap().unwrap(), "7");
    assert_eq!(run("g(n) = f(n)/n; f(n) = 2*n;").unwrap(), None);
    assert_eq!(run("g(3)").unwrap().unwrap(), "2");
    assert_eq!(run("1 + g(0)").unwrap_err().span(), Some(4..8));
    assert!(is_incomplete("f(n) = { my(s);") && is_incomplete("1 /* a") && !is_incomplete("f(n) = {n}"));
}

#[test]
fn mutated_programs_get_terms_or_a_well_placed_error() {
    const SEEDS: [&str; 6] = [
        "a(n) = my(s, v = [1, 2]); for(k = 1, n, s += v[k%2+1]; if(s > 5, break)); s",
        "a(0) = 1, a(n) = [2n*r] + a(n-1) for n > 0, where r = sqrt(2).",
        "f(x, y = 2) = {x -> y}\nis(k) = #select(x -> x % 2, digits(k, 3)) == 1",
        "[a, b] = [n, 1]; while(a, [a, b] = [b % a, a]); vecsum([x^2 | x <- [1..b], x > 0])",
        "b(k) = k^2; complement(b, n) + word(\"0->01, 1->0\", n) \\\\ both",
        "L = List(); forstep(i = 9, 1, -n, listput(L, i); next); L[1]++; L[1]",
    ];
    let alphabet: Vec<&str> =
        "0 1 n k a( ( ) [ ] { } , ; = + - -> .. | < # ! \" \n my( return break if( sum( where ~ ."
            .split(' ')
            .collect();
    let (mut rng, mut answered) = (Rng::with_seed(2), 0);
    for _ in 0..cases(3000) {
        let seed = SEEDS[rng.usize(..SEEDS.len())];
        let text = mutate(&mut rng, seed, &alphabet);
        let context = Context::new().with_max_memory(1 << 18).with_max_digits(MaxDigits::new(200).unwrap());
        match context
            .with_timeout(Duration::from_millis(30))
            .run(|| text.parse::<Sequence>()?.term(&3.into()))
        {
            Ok(_) => answered += 1,
            Err(error) => {
                assert!(error.span().is_none_or(|span| text.get(span).is_some()), "{text:?}: {error:?}")
            }
        }
    }
    assert!(answered > 30);
}
