//! The shortcuts of loops against plain evaluation, and the built-ins with quick paths against their definitions.

use fastrand::Rng;
use zeckon::expr::Program;
use zeckon::sequence::Sequence;
use zeckon::{Context, ErrorKind, Int};

use crate::common::cases;

/// A random text from one of the `shapes`, in which each E is an expression and each S a statement.
fn filled(rng: &mut Rng, shapes: &[&str], depth: u32) -> String {
    let shape = shapes[rng.usize(..shapes.len())];
    let fill = |letter| match letter {
        'E' => expression(rng, depth),
        'S' => statement(rng, depth),
        _ => letter.to_string(),
    };
    shape.chars().map(fill).collect()
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    const LEAVES: [&str; 12] = ["n", "i", "i", "j", "s", "t", "g", "3", "2^62", "v[2]", "f(i)", "h(j)"];
    const SHAPES: [&str; 11] = [
        "(E + E)",
        "(E*E%10^25)",
        "(E - E)",
        "sigma(abs(E)%50 + 1)",
        "2^(E%70)",
        "if(E%2, E, E)",
        "(E\\(E%97))",
        "sum(j = 1, n, E)",
        "sum(i = 0, E%6, E)",
        "prod(j = i, n%5, E)",
        "(t = E)",
    ];
    if depth == 0 || rng.u8(..4) == 0 { filled(rng, &LEAVES, 0) } else { filled(rng, &SHAPES, depth - 1) }
}

fn statement(rng: &mut Rng, depth: u32) -> String {
    const SHAPES: [&str; 12] = [
        "s += E",
        "s = (2*s + E)%10^30",
        "t = E",
        "g = E%99",
        "v[1 + E%3] = E",
        "[s, t] = [t, s + t]",
        "if(E%3 == 0, S, S)",
        "S; S",
        "for(i = 1, n, S)",
        "for(j = i, n, S; if(E%5 == 0, break); S)",
        "for(j = 1, n%7, if(E%2, next); S)",
        "foreach([1, n], i, S)",
    ];
    filled(rng, if depth == 0 { &SHAPES[..6] } else { &SHAPES }, depth.saturating_sub(1))
}

#[test]
fn loops_give_what_plain_evaluation_gives() {
    let (mut rng, mut whole) = (Rng::with_seed(30), 0);
    for _ in 0..cases(1500) {
        let helpers = "g = 1\nf(k) = k^3 + numdiv(k + 1)\nh(k) = k + g";
        let body = filled(&mut rng, &["for(i = 1, n, S); E + s", "S; S; s + t + v[2]", "g = 0; S; E"], 2);
        let text = format!("{helpers}\na(n) = my(s = 1, t, i = 1, j = 2, v = [1, 2, 3]); {body}");
        let sequence: Sequence = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
        let terms = |sequence: Sequence| -> Vec<Result<Int, ErrorKind>> {
            sequence.terms(1.into()).take(9).map(|term| term.map_err(|error| error.kind())).collect()
        };
        let plain = terms(sequence.clone().without_fast_paths());
        whole += usize::from(plain.iter().all(Result::is_ok));
        assert_eq!(terms(sequence), plain, "{text}");
    }
    assert!(whole > 1000, "{whole}");
}

#[test]
fn a_shared_table_ends_at_its_first_error() {
    let sequence: Sequence =
        "a(n) = sum(k = 1, 3000, (n*k)%7)*0 + n\\(n != 700) + while(n > 700, )".parse().unwrap();
    let terms: Vec<_> =
        sequence.terms(1.into()).take(2000).map(|term| term.map_err(|error| error.kind())).collect();
    let expected: Vec<_> = (1..700).map(|n| Ok(Int::from(n))).chain([Err(ErrorKind::Domain)]).collect();
    assert_eq!(terms, expected);
}

#[test]
fn quick_paths_agree_with_definitions() {
    // Each program counts the cases in which they differ.
    let programs = [
        "sum(n = 1, 6, my(m = matrix(n, n, i, j, (i*j^2 + n)%7 - 3), p); sum(k = 0, n! - 1, \
         p = numtoperm(n, k); prod(i = 1, n, m[i, p[i]])) != matpermanent(m))",
        "sum(n = 0, 40, sum(k = 0, n, stirling(n, k, 2)*k! != sum(j = 0, k, (-1)^(k-j)*binomial(k, j)*j^n)))",
        "sum(n = 0, 40, sum(k = 0, n, stirling(n, k) != polcoef(prod(j = 0, n - 1, x - j), k)))",
        "sum(i = 2, 60, my(p = prime(i)); sum(a = -9, 2*p, (kronecker(a, p) - a^(p\\2))%p != 0))",
        "sum(e = 1, 140, my(r = 3^e); sum(d = -70, 70, issquare(r^2 + d) != (r^2 + d >= 0 && sqrtint(r^2 + d)^2 == r^2 + d)))",
        "sum(e = 2, 40, vecsum([ispower(b^e) != e || ispower(b^e*7) | b <- [2, 6, 10^9 + 7, 2^64 + 13]]))",
        "sum(n = 1, 6, sum(k = 1, 11, sum(c = 1, 3, my(q = [1, 12, 2^63 - 1][c], \
         m = Mod(matrix(n, n, i, j, -i*j^2 - 1), q)); Str(m^k) != Str(prod(j = 1, k, m)))))",
        "sum(n = 1, 9, my(m = matrix(n, n, i, j, ((i*j^2 + n)%7 - 3)*3^(20*j))); \
         matdet(m) != matdet(m/2)*2^n || matrank(m) != matrank(m/2))",
        "norml2([1, [2, 3]~, 1 + 2*I, 2*x - 1/2, [1, 2^40; 0, 1]]) != 1 + 13 + 5 + 17/4 + 2 + 2^80",
        "sum(k = 0, 9, my(s = 3 - x + 5*x^3 + O(x^30)); s^k != prod(j = 1, k, s) || s^-k*s^k != 1)",
    ];
    for text in programs {
        let count = text.parse::<Program>().and_then(|program| program.value()?.to_int());
        assert_eq!(count.map_err(|error| error.to_string()), Ok(Int::ZERO), "{text}");
    }
}

#[test]
fn estimating_a_long_sum_neither_recurses_nor_does_long_work() {
    let value = |text: &str| text.parse::<Program>()?.value()?.to_int();
    for (text, expected) in [
        ("a(n) = if(n < 1, 1, sum(k = 0, n-1, if(k == n-1, a(k) + 1, 0))%1000)\na(3600)", 601),
        ("a(n) = t = n; sum(k = 1, 1001, if(k == 1001 && n, a(n-1) + 1, 0))\na(30)", 30),
        ("c = 0; sum(k = 1, 1001, c++; if(c > 20, 0, sumdiv(2^k + 1, d, 1)))", 99),
    ] {
        assert_eq!(value(text).unwrap(), expected, "{text}");
    }
    assert_eq!(
        value("sum(k = 1, 2000, sumdiv(2^k + 1, d, 1)/(k - 3))").unwrap_err().kind(),
        ErrorKind::Domain
    );
}

/// Each term wants threads for its products while its own thread waits for a larger stack, or holds a lock.
#[test]
fn shared_terms_do_not_wait_for_each_other() {
    let long_sum: String = (1..=40).map(|j| format!(" + 1/(k + {j})")).collect();
    for (text, count) in [
        ("c = suminf(k = 1, 1/7^(k^3)); a(n) = floor(c*10^(200*n))%10".into(), 80),
        (format!("a(n) = floor(suminf(k = 1, (n{long_sum})/7^(k^6))*10^20000)%10"), 12),
    ] {
        let [shared, alone] = [2, 1].map(|threads| {
            let terms =
                || text.parse::<Sequence>()?.terms(1.into()).take(count).collect::<Result<Vec<_>, _>>();
            Context::new().with_threads(threads.try_into().unwrap()).run(terms).unwrap()
        });
        assert_eq!(shared, alone, "{text}");
    }
}

#[test]
fn a_table_that_fits_the_memory_on_one_thread_does_so_on_many() {
    let text = "f(n, k) = if(n <= 0, k, (f(n-1, k)*3 + n)%1000003)\na(n) = f(n, 1)";
    let context = Context::new().with_threads(8.try_into().unwrap()).with_max_memory(9 << 20);
    let terms = context
        .run(|| text.parse::<Sequence>()?.terms(1.into()).take(100_000).collect::<Result<Vec<_>, _>>());
    let expected = (1..=100_000).scan(1i64, |term, n| {
        *term = (*term * 3 + n) % 1_000_003;
        Some(Int::from(*term))
    });
    assert!(expected.eq(terms.unwrap()));
}

#[test]
fn a_series_at_a_high_power_takes_little_memory() {
    let text = "valuation(subst(1 + x^10/(1-x) + O(x^200), x, x^3000 + O(x^3001)) - 1, x)";
    let value = Context::new().with_max_memory(20 << 20).run(|| text.parse::<Program>()?.value()?.to_int());
    assert_eq!(value.unwrap(), 30_000);
}

#[test]
fn a_long_prime_is_proved_from_a_power_of_a_short_one() {
    let value = "isprime(1162*20011^200 + 1)".parse::<Program>().unwrap().value().unwrap();
    assert_eq!(value.to_int().unwrap(), 1);
}
