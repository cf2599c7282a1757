//! Recursive definitions, counts, indices and loaded automata in statements, beside plain evaluation.

use fastrand::Rng;
use zeckon::expr::Expr;
use zeckon::proof::{self, Statement};
use zeckon::sequence::Sequence;
use zeckon::{Context, ErrorKind, Int};

use crate::common::cases;

const G: &str = "G(n) = if(n < 1, 0, n - G(G(n-1)))\n";

#[track_caller]
fn assert_verdicts(rows: &[(&str, &str)]) {
    for (text, verdict) in rows {
        let found = proof::prove(text).map(|verdict| verdict.to_string());
        assert_eq!(found.unwrap_or_else(|error| error.to_string()), *verdict, "{text}");
    }
}

fn terms(text: &str, from: i64, count: usize) -> Vec<Int> {
    text.parse::<Sequence>().unwrap().terms(from.into()).take(count).map(Result::unwrap).collect()
}

#[test]
fn recursive_definitions_are_proved_and_refuted() {
    let married = "f(n) = if(n < 1, 1, n - m(f(n-1)))\nm(n) = if(n < 1, 0, n - f(m(n-1)))\n";
    assert_verdicts(&[
        (&format!("{G}G(n) == floor((n+1)/phi)"), "true"),
        (&format!("{G}G(n) != 10^9"), "false at n = 1618033988"),
        (&format!("{married}f(n) != m(n) <=> exists(k, k >= 2 && n + 1 == F(k))"), "true"),
        (
            "a(n) = least(k = 0, !exists(j, j < n && (a(j) == k || a(j) + 2*j == k)))\na(n) == floor(n*sqrt(2))",
            "true",
        ),
        ("a(1) = 1; a(n) = n - a(a(n-1)) for n > 1\nn >= 1 => a(n) == floor((n+1)/phi)", "true"),
        ("s(n) = if(n < 1, 1, s(n\\2)*(1 - 2*(n%2)))\ns(n) == (-1)^hammingweight(n)", "true"),
        ("b(m, n) = if(m < 1, n, b(m - 1, n + 1))\nb(m, n) == m + n", "true"),
        (
            "word(\"0->001, 1->0\", n+1) == floor((n+2)*(1 - 1/sqrt(2))) - floor((n+1)*(1 - 1/sqrt(2)))",
            "true",
        ),
        (
            "v(n) = word(\"2->210, 1->20, 0->1\", n+1); p >= 1 => exists(j, j < p && v(i+j) != v(i+j+p))",
            "true",
        ),
    ]);
}

#[test]
fn a_guess_is_no_answer_without_its_proof() {
    // The first values are those of G, and the automaton of G satisfies the second recursion, which never ends.
    assert_verdicts(&[(
        "g(n) = if(n < 1, 0, n - g(g(n-1)) + (n == 20000))\ng(n) == floor((n+1)/phi) || n > 20000",
        "false at n = 20000",
    )]);
    let endless = "f(n) = if(n < 1, 0, n > 10^9, f(n + 1) - 1, f(n - 1) + 1)\nexists(m, f(n) == m)";
    assert_eq!(proof::prove(endless).unwrap_err().kind(), ErrorKind::Undecided);
}

#[test]
fn counts_are_compared() {
    let factors = "f(n) = hammingweight(n) % 2; c(n) = sum(i = 0, oo, forall(j, j < i => exists(t, t < n && f(i+t) != f(j+t))))\n";
    assert_verdicts(&[
        ("x >= 1 => sum(n = 1, oo, A(n) == x || B(n) == x) == 1", "true"),
        ("sum(n = 0, oo, A(n) > x) > 200", "true"),
        ("sum(k = 1, n, A003849(k - 1)) == sum(k = 1, oo, B(k) <= n)", "true"),
        ("n >= 10^6 => sum(k = 0, n, k >= 10^6) == n - 10^6 + 1", "true"),
        ("sum(k = 0, n, hammingweight(k) == 1) % 2 == 0 || n < 10^9", "false at n = 1073741824"),
        (&format!("{factors}c(n) <= 4*n + 1"), "true"),
        (&format!("{factors}c(n) <= 3*n + 10^6"), "false at n = 3097157"),
        ("hammingweight(2*n) == hammingweight(n)", "true"),
    ]);
}

#[test]
fn indices_fit_automata() {
    assert_verdicts(&[
        ("exists(k, n == F(k) - 1) <=> weight(n + 1) == 1", "true"),
        ("exists(m, F(2*k) == A(m))", "true"),
        ("exists(k, n == 2^k) <=> hammingweight(n) == 1", "true"),
        ("k < j && k >= 2 => exists(m, F(k) < m && m <= F(j))", "true"),
        ("exists(m, L(k) == A(m) + n) || k < 150", "false at k = 150, n = 0"),
    ]);
}

#[test]
fn automata_in_each_numeration_match_evaluation_and_load_again() {
    let mut rng = Rng::with_seed(1);
    let words = [
        "0->01, 1->02, 2->0",
        "0->01, 1->2, 2->0",
        "0->001, 1->00",
        "0->010, 1->0",
        "0->01, 1->20, 2->0",
        "0->10, 1->0",
    ];
    for _ in 0..cases(12) {
        let (rules, [a, b, c]) = (words[rng.usize(..words.len())], [(); 3].map(|()| rng.u8(1..4)));
        let term = format!("word(\"{rules}\", {a}*n + {b}) - (n % 2) * word(\"{rules}\", n + {c})");
        let automaton = term.parse::<Statement>().unwrap().automaton(None).unwrap();
        let mut file = Vec::new();
        automaton.write_walnut(&mut file).unwrap();
        let context = proof::load(Context::new(), "F", std::str::from_utf8(&file).unwrap(), None).unwrap();
        assert_eq!(
            context.run(|| Ok::<_, zeckon::Error>(terms("F(n)", 0, 300))).unwrap(),
            terms(&term, 0, 300),
            "{term}"
        );
        assert!(context.run(|| proof::prove(&format!("F(n) == {term}"))).unwrap().is_true(), "{term}");
        let sum = |text: String| text.parse::<Expr>().unwrap().into_int().unwrap();
        assert_eq!(
            sum(format!("sum(n = 0, 300000, {term})")),
            terms(&term, 0, 300_001).into_iter().sum::<Int>(),
            "{term}"
        );
    }
}

#[test]
fn files_of_other_shapes_load_or_name_their_fault() {
    let load = |text: &str| proof::load(Context::new(), "f", text, None);
    let less = "# x < y\r\nlsd_2 lsd_2\r\n0 0\r\n* * -> 0\r\n0 1 -> 1\r\n\r\n1 1\r\n0 0 -> 1\r\n1 1 -> 1";
    assert!(load(less).unwrap().run(|| proof::prove("f(x, y) <=> x < y")).unwrap().is_true());
    for (text, cause) in [
        ("{0,1}\n0 1\n* -> 0", "names no numeration"),
        ("msd_2 msd_3\n0 1", "one numeration"),
        ("msd_neg_2\n0 1", "neg_2"),
        ("msd_2\n0 1\n2 -> 0", "line 3"),
        ("msd_2\n0 1\n0 -> 7", "state 7"),
        ("msd_2\n0 1\n* -> 1\n1 0\n* -> 0", "two values"),
        ("msd_2\n0 2\n0 -> 0", "lacks a transition"),
    ] {
        let error = load(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_sparse_set_uses_the_conditions_that_fit() {
    let sieved = terms("is(k) = isprime(k) && weight(k) == 3", 1, 400);
    let text = "v = List(); for(i = 6, 60, for(j = 4, i - 2, for(k = 2, j - 2, if(isprime(s = F(i) + F(j) + F(k)), listput(v, s))))); Vec(v)";
    assert_eq!(sieved, terms(text, 1, 400));
}

#[test]
fn a_recursion_is_not_taken_for_an_integer_below_its_start() {
    let text = "a(n) = if(n < 0, 1/2, n == 0, 0, n - a(a(n - 1)))\nfloor(a(10^5 - n)) == a(10^5 - n)";
    assert!(!zeckon::proof::prove(text).is_ok_and(|verdict| verdict.is_true()));
}

#[test]
fn a_recursion_at_a_float_is_not_taken_for_one_at_an_integer() {
    for text in [
        "a(n) = if(n < 1, 0, (n%2 + a(n>>1))%2)\nn < 10^6 || a(2.0*n) == a(n)",
        "a(n) = if(n <= 0, 0, n - a(a(n - 1)))\nn < 10^6 || a(n + 0.0)>>1 == a(n)>>1",
    ] {
        assert!(!zeckon::proof::prove(text).is_ok_and(|verdict| verdict.is_true()), "{text}");
    }
}
