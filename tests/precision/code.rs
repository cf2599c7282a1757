//! Precision studies of code. `.ci/compilers` compares generated code with the compilers themselves.

use std::ops::ControlFlow;

use fastrand::Rng;
use zeckon::precision::{Analysis, Arithmetic, Format, Language, Subject};
use zeckon::{Int, Result};

use crate::common::{cases, int};

/// A language and a type before a colon, as in `java int: n*n`, and a true value after ` ~ `.
fn subject(text: &str) -> Result<Subject> {
    let (text, exact) = text.split_once(" ~ ").map_or((text, None), |(text, exact)| (text, Some(exact)));
    let subject = match text
        .split_once(": ")
        .filter(|(head, _)| head.split(' ').next().unwrap().parse::<Language>().is_ok())
    {
        Some((head, code)) => {
            let (language, of_type) =
                head.split_once(' ').map_or((head, None), |(language, name)| (language, Some(name)));
            Subject::parse_code(code, Some(language.parse()?), of_type)?
        }
        None => text.parse()?,
    };
    exact.into_iter().try_fold(subject, Subject::compared_with)
}

fn analysis(text: &str) -> Analysis {
    let subject = subject(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    Analysis::new(&subject, &subject.default_format().into()).unwrap()
}

fn first(text: &str, from: &str) -> String {
    let found = analysis(text).first(&int(from), None).unwrap().complete().unwrap();
    found.map_or("none".into(), |failure| format!("{} {}", failure.n, failure.computed))
}

#[test]
fn first_failures_are_those_of_the_compiled_code() {
    for (text, from, expected) in [
        (r"((uint64_t)n * 6700417u) >> 32 ~ n\641", "1", "4294967296 6700417"),
        ("((uint32_t)(n*2654435769u)) >> 22 ~ floor(1024*frac(n/phi))", "1", "5323 813"),
        ("(n*0x9E3779B97F4A7C15ULL) >> 54 ~ floor(1024*frac(n/phi))", "1", "218564896 486"),
        ("java: (n*0x9E3779B97F4A7C15L) >>> 54 ~ floor(1024*frac(n/phi))", "1", "218564896 486"),
        (
            "python: (n*0x9E3779B97F4A7C15 & (1<<64) - 1) >> 54 ~ floor(1024*frac(n/phi))",
            "1",
            "218564896 486",
        ),
        ("js: Math.imul(n, 0x9E3779B9) >>> 22 ~ floor(1024*frac(n/phi))", "1", "5323 813"),
        ("(long)((long double)n * 0.7)", "1", "10 6"),
        ("n/10.0f < 0.7", "1", "7 1"),
        ("(long)(double)n == n", "9007199254740992", "9007199254740993 0"),
        ("c int: (int)(n*(100000-n)*0.5)", "1", "31225 undefined"),
        ("java int: (int)(n*n*0.5)", "1", "46341 -1073739507"),
        ("java: (int)(n*0.5)", "1", "4294967296 2147483647"),
        ("c: (e * 78913) >> 18 ~ floor(e*log10(2))", "1", "1651 496"),
        ("math.floor(math.log(n, 10))", "1", "1000 2"),
        ("js: Math.floor(n * (1 + Math.sqrt(5)) / 2)", "1", "102334155 165580141"),
        ("(int)Math.sqrt(n)", "1", "4503599761588224 67108865"),
        ("n*0.5 | 0", "1", "4294967296 -2147483648"),
        ("python: int(n/3)", "1", "13510798882111490 4503599627370497"),
        ("c: n/7*7 + n%7 ~ n", "-9223372036854775808", "none"),
        ("c unsigned char: n + 1", "0", "none"),
        ("c: n > -1u", "0", "0 0"),
        ("c int: int unused = n*n; return n;", "1", "46341 undefined"),
        ("python: int(math.sqrt(n/49*49 - n))", "1", "1 exception"),
    ] {
        assert_eq!(first(text, from), expected, "{text}");
    }
}

#[test]
fn statements_and_spellings_have_their_languages_values() {
    for (text, n, expected) in [
        ("(int)(010 + (n^1))", 5, "12"),
        ("(int)fmax(sqrt(n/49.0*49 - n), 0)", 1, "0"),
        ("c: 1.0/(n*-0.0) < 0", 3, "1"),
        ("double t = n*0.5; t += 1; return (long)t;", 5, "3"),
        (
            "#include <stdint.h>\n#define K 3 + 1\ntypedef unsigned long u64;\nstatic inline u64 f(u64 x) { return x*K; }",
            5,
            "16",
        ),
        (
            "int sq(int x) { return x*x; }\nlong g(long k) { if (k < 0) return -1; else if (k > 9) k = 9; return sq(k); }",
            12,
            "81",
        ),
        ("short s = n; s *= 1000; s++; s", 100, "-31071"),
        ("using ll = long long; auto x = std::sqrt(float(n)); static_cast<ll>(x*1e7)", 2, "14142135"),
        ("c: (long)(sqrt((float)n)*1e9)", 2, "1414213562"),
        (
            "class A { public static int f(final int n) { byte b = 100; b += n; return b >>> 28; } }",
            100,
            "15",
        ),
        ("java: Math.round(n)", 16_777_217, "16777216"),
        ("java: 1 << n", 33, "2"),
        ("js: Math.round(n/2)", -5, "-2"),
        ("const f = x => x*2.5\nfunction g(n) { let y = f(n); if (y > 3) { y = -y } return ~~y }", 3, "-7"),
        ("js bigint: (n**3n / -7n) % 5n", 10, "-2"),
        ("python: round(n/2) + n//-2 + -n**2", 5, "-26"),
        (
            "import math\ndef f(n: int) -> int:\n    \"\"\"Half.\"\"\"\n    x = n / 2  # exact\n    if x < 0:\n        return 0\n    elif x > 9: x = 9\n    return math.ceil(x)\n",
            5,
            "3",
        ),
        ("lambda k: 1 < k < 3", 3, "0"),
        ("python: int(max(0, n*0.5) * 10**20)", 1, "50000000000000000000"),
        ("int(n*1.5)//2", 5, "3"),
        ("(int)(10*frac(n*phi)) // the first decimal", 1, "6"),
        ("public static long f(final int n) { return (long)(n*0x9E3779B9); }", 1, "-1640531527"),
        ("class Solution { public: int f(const int& n) noexcept { return n/2; } };", 7, "3"),
        ("function f(n) { return Math.floor(n*phi); }\nconst phi = 1.5;", 10, "15"),
        ("def f(n):\n    return int(n*pi)\npi: float = 3.0", 10, "30"),
        ("int(n*7.0)//-2", 1, "-4"),
        ("#define M K + 1\n#define K 3\n(long)n*M", 5, "16"),
        ("function f(n) { var t = 1; if (n > 2) { var t = 2; } return t; }", 5, "2"),
    ] {
        let failure = analysis(&format!("{text} ~ 0*n + 3^99")).at(&n.into()).unwrap().unwrap();
        assert_eq!(failure.computed.to_string(), expected, "{text}");
    }
}

#[test]
fn code_with_two_readings_or_none_is_refused() {
    for (text, cause) in [
        ("Math.floor(n/2*0.7)", "one thing in JavaScript and another in Java"),
        ("n > 5 ? n/2 : 0", "one thing in"),
        ("(e * 78913) >> 18", "two things"),
        ("(long)n//2", "two things"),
        ("c: #include <tgmath.h>\n(long)sqrt(n*1.f)", "tgmath"),
        ("c: long t = n; // half \\\nt /= 2;\nreturn t;", "backslash"),
        ("js: function f(n) { t = n; return t; }", "from one call to the next"),
        ("t = 1\ndef f(n):\n    t += n\n    return t", "before it has a value"),
        ("(int)abs(n*0.5)", "two things"),
        ("c++: (int)sqrt(n*1.f)", "two things"),
        ("(int)(n^2*0.5)", "no ^ for a double"),
        ("(int)(n*alpha)", "unknown name \"alpha\""),
        ("long r = n; while (r*r > n) r--; return r;", "a loop"),
        ("int f(int n) { return n ? f(n-1) : 0; }", "calls itself"),
        ("int f(int n) { static int s = 0; s += n; return s; }", "keeps its value"),
        ("int f(int n) { int x; if (n) x = 1; return x; }", "may have no value"),
        ("int f(int n) { if (n) return 1; }", "returns no value"),
        ("java: int x = n; return x;", "long to int"),
        ("java: n*2654435769", "too large"),
        ("js: -n**2", "brackets"),
        ("js: n + 1n", "cannot mix"),
        ("python: 010*n", "not a number"),
        ("from numpy import floor\nint(floor(n*0.1))", "only the module math"),
        ("c long: int f(int n) { return n; }", "the type int"),
    ] {
        let error = subject(text).expect_err(text);
        assert!(error.message().contains(cause), "{text}: {error}");
    }
    assert!("float128".parse::<Format>().unwrap_err().message().contains("two things"));
    let error = analysis("c int: n + 0").count(&1.into(), &int("2147483648")).unwrap_err();
    assert!(error.message().contains("cannot hold"), "{error}");
}

#[test]
fn searches_match_the_evaluation_of_every_n() {
    let mut rng = Rng::with_seed(1);
    for text in [
        "(short)(n*n) / 3",
        "(int)(n*70000.5f)",
        "c int: n*(5000-n)*400 >> 3",
        "(uint16_t)(n*40503u) >> 10 ~ floor(64*frac(n/phi))",
        "(uint16_t)(n*40503u + 77) * 100 >> 16 ~ floor(100*frac(n/phi))",
        "(int)((n*40503 & 0xFFF0) * 0x1p-10) ~ floor(64*frac(n/phi))",
        "c: (n*40503 & ~15) % 65536 / 1024 ~ floor(64*frac(n/phi))",
        "(signed char)n ^ n >> 3",
        "(uint8_t)(n*0.06) | 1",
        "lrintf(n*0.1f) + lround(n/-4.0)",
        "(long)rintf(sqrtf(n*n*8.f + 1)/2)",
        "java int: (byte)Math.sqrt(n*n*9.0) + (1 << n/100)",
        "java int: Math.round(n*1e6f) >>> 4",
        "js: n*1e6*phi >>> 20",
        "python: int(n*0.1 // 0.3) + (n*7 % -5)",
        "python: round(n*1e12/7, -1) == round(n*1e12/7)",
    ] {
        let analysis = analysis(text);
        for _ in 0..cases(2) {
            let from = rng.i64(-3000..2000);
            let to = from + 2500;
            let expected: Vec<Int> =
                (from..=to).map(Int::from).filter(|n| analysis.at(n).unwrap().is_some()).collect();
            let mut found = Vec::new();
            let outcome = analysis.for_each(&from.into(), &to.into(), |n| {
                found.push(n);
                ControlFlow::Continue(())
            });
            outcome.unwrap().complete().unwrap();
            assert_eq!(found, expected, "{text} from {from}");
        }
    }
}

#[test]
fn hashes_match_machine_words() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..cases(12) {
        let (bits, multiplier, offset) = (rng.u32(3..12), rng.u64(1 << 63..), rng.u64(..));
        let (near, shift) = ((multiplier >> 32) << 32, 64 - bits);
        let text = format!(
            r"(n*{multiplier}ULL + {offset}ULL) >> {shift} ~ (n*{near} + {offset}) % 2^64 \ 2^{shift}"
        );
        let hash = |n: u64, multiplier: u64| n.wrapping_mul(multiplier).wrapping_add(offset) >> shift;
        let expected = (1..=300_000).filter(|&n| hash(n, multiplier) != hash(n, near)).count();
        assert_eq!(
            analysis(&text).count(&1.into(), &300_000.into()).unwrap().complete().unwrap(),
            Int::from(expected),
            "{text}"
        );
    }
}

#[test]
fn a_format_takes_the_place_of_the_widest_type() {
    let subject = subject("(long)(n*phi)").unwrap();
    let first = Analysis::new(&subject, &Format::F32.into()).unwrap().first(&1.into(), None).unwrap();
    assert_eq!(first.complete().unwrap().unwrap().n, 2584);
    let formats = ["(int)(i*1.618034f)", "(int)(i*1.5f + 0.5)", "(int)(i*0.7L)"]
        .map(|text| text.parse::<Subject>().unwrap().default_format());
    assert_eq!(formats, [Format::F32, Format::F64, Format::F80]);
}

#[test]
fn the_safe_range_ends_where_some_library_fails() {
    let safe_to = |text: &str, format: Format| {
        let analysis = Analysis::new(&text.parse().unwrap(), &format.into()).unwrap();
        analysis.safe_range(&1.into(), None).unwrap().map(|safe| safe.to.to_i64().unwrap())
    };
    assert_eq!(safe_to("floor(sqrt(n^2 + 1)*phi)", Format::F64), None);
    assert_eq!(safe_to("(int)log10(n)", Format::F64), Some(9));
    // The logarithm in a double is far more accurate than the floats beside it are apart.
    let beside = |x: f64| {
        let nearest = x as f32;
        if f64::from(nearest) < x { [nearest, nearest.next_up()] } else { [nearest.next_down(), nearest] }
    };
    let is_safe = |n: i64| {
        let (exact, logarithms) =
            (n as f64 * 7f64.ln() - (n as f64 + 1.0).ln(), beside((n as f64 + 1.0).ln()));
        beside(7f64.ln())
            .iter()
            .all(|c| logarithms.iter().all(|y| f64::from((n as f32 * c - y).floor()) == exact.floor()))
    };
    let expected = (1..).find(|&n| !is_safe(n)).map(|n| n - 1);
    assert_eq!(safe_to("floor(n*log(7) - log(n + 1))", Format::F32), expected);
    assert_eq!(safe_to("(int)floorf(n*logf(7) - logf(n + 1))", Format::F32), expected);
}

#[test]
fn shifts_with_an_offset_are_the_least_and_read_back() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..cases(120) {
        let mut number = || format!("({}*sqrt({})/{})", rng.i64(-9..9), rng.i64(1..6), rng.i64(1..9));
        let (alpha, beta) = (number(), number());
        let text = format!("{}({alpha}*(n - 2) + {beta})", ["floor", "ceil", "round"][rng.usize(..3)]);
        let (formula, from) = (text.parse::<zeckon::expr::Formula>().unwrap(), rng.i64(-30..30));
        let to = from + rng.i64(1..40);
        let points: Vec<(i64, i64)> =
            (from..=to).map(|n| (n, formula.at(&n.into()).unwrap().to_i64().unwrap())).collect();
        let works = |m: i64, shift: u64| {
            let offsets = points.iter().map(|(n, y)| (y << shift) - n * m);
            offsets.clone().max().unwrap() - offsets.min().unwrap() < 1 << shift
        };
        let least = (0..).find(|&shift| (-22 << shift..22 << shift).any(|m| works(m, shift)));
        let (subject, from, to) = (text.parse::<Subject>().unwrap(), from.into(), to.into());
        let found = subject.shift(&from, &to).unwrap().unwrap();
        assert_eq!(Some(found.shift), least, "{text} {from} {to}");
        assert!(subject.verify_shift(&from, &to, Some(&found)).unwrap());
        let code = analysis(&format!("{} ~ {text}", found.c_expression().unwrap()));
        assert_eq!(code.count(&from, &to).unwrap().complete().unwrap(), 0, "{text} {from} {to}");
    }
}

#[test]
fn the_code_of_a_shift_has_no_failure_in_its_range() {
    for (alpha, from, to) in [
        ("1/10", "0", "18446744073709551615"),
        ("1/10", "0", "4294967295"),
        ("-2^63", "0", "1"),
        ("2^63", "-1", "0"),
        ("-2^31", "0", "1"),
        ("phi*2^40", "-1000000", "1000000"),
        ("1/2^70", "0", "2361183241434822606848"),
        ("pi", "1", "1000000000000"),
    ] {
        let (from, to) = (int(from), int(to));
        let code =
            alpha.parse::<Subject>().unwrap().shift(&from, &to).unwrap().unwrap().c_expression().unwrap();
        let first = analysis(&format!("{code} ~ floor(n*({alpha}))")).first(&from, Some(&to)).unwrap();
        assert_eq!(first.complete().unwrap(), None, "{code}");
    }
}

#[test]
fn nearly_linear_formulas_are_compared_without_a_scan() {
    let exactly = |text: &str| Analysis::new(&subject(text).unwrap(), &Arithmetic::Exact).unwrap();
    let first = exactly("ceil(2/(2^(1/n)-1)) ~ floor(2*n/log(2))").first(&2.into(), None).unwrap();
    assert_eq!(first.complete().unwrap().unwrap().n, int("777451915729368"));
    for text in [
        "floor(1/sin(e/n)) ~ floor(n/e)",
        "floor(sqrt(2*n^2 + 3*n + 9)) ~ floor(n*sqrt(2) + 3/sqrt(8))",
        "ceil(7/log(1 + pi/n)) ~ floor(7*n/pi + 9/2)",
        "floor(n^2*atan(phi/n)*cos(3/n)) ~ floor(n*phi)",
    ] {
        let (analysis, range) = (exactly(text), [1, 400_000].map(Int::from));
        let count = analysis.count(&range[0], &range[1]).unwrap().complete().unwrap();
        assert_eq!(
            analysis.verify_count(&range[0], &range[1], &count).unwrap(),
            zeckon::Verified::Yes,
            "{text}"
        );
        assert!(
            analysis.count(&range[0], &Int::from(10).pow(40).unwrap()).unwrap().complete().unwrap() >= count
        );
    }
}
