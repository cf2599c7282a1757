//! Linear recurrences: proofs, far remainders, infinite sums and floor sums, beside plain evaluation.

use std::time::Duration;

use fastrand::Rng;
use zeckon::expr::Expr;
use zeckon::proof::prove;
use zeckon::recurrence::Recurrence;
use zeckon::sequence::Sequence;
use zeckon::{Context, ErrorKind, Int, fibonacci};

use crate::common::cases;

const DEFINITIONS: &str = "p(n) = if(n < 2, n, 2*p(n-1) + p(n-2))
t(n) = if(n < 5, n%3, t(n-1) - t(n-3) + n)
u(n) = if(n < 1, 1, u(n-1) + 2*v(n-1))
v(n) = if(n < 1, 0, v(n-1) + u(n-1))\n";

/// An integer term in the variable `n`.
fn term(rng: &mut Rng, n: &str, depth: u32) -> String {
    let (a, b, k) = (rng.u8(1..4), rng.u8(..4), format!("k{depth}"));
    let choice = rng.u8(if depth == 0 { 0..11 } else { 8..22 });
    let mut inner = |n: &str| term(rng, n, depth - 1);
    match choice {
        0 => format!("F({a}*{n} - {b})"),
        1 => format!("L({b} - {n})"),
        2 => format!("p({n} + {b})"),
        3 => format!("t({a}*{n})"),
        4 => format!("({n} - {b})"),
        5 => format!("(-{a})^{n}"),
        6 => format!("u({n}\\{a})"),
        7 => format!("binomial({n}, {b})"),
        8 => format!("({n} % {a})"),
        9 => format!("(F({n}) % {})", a + b),
        10 => format!("({n} > {})", 5 * b),
        11 | 12 => format!("({} + {})", inner(n), inner(n)),
        13 => format!("({} * {})", inner(n), inner(n)),
        14 => format!("if({n} < {}, {}, {})", a * b, inner(n), inner(n)),
        15 => format!("sum({k} = {b}, {n}\\{a}, {})", inner(&k)),
        16 => format!("sum({k} = 0, {n}, {} * {})", inner(&k), inner(&format!("({n} - {k})"))),
        17 => format!("sum({k} = {}, {n} + {b} - 1, binomial({n}, {k}) * {})", a - 1, term(rng, &k, 0)),
        18 => format!("sum({k} = 0, {n}\\2, binomial({n} - {k}, {k}) * {})", term(rng, &k, 0)),
        19 => format!("({} \\ {a})", inner(n)),
        20 => format!("max({}, {b})", inner(n)),
        _ => format!("({} % {})", inner(n), a + 1),
    }
}

fn plain_terms(formula: &str, count: usize) -> Vec<Int> {
    let sequence: Sequence = format!("{DEFINITIONS}{formula} + 0*n").parse().unwrap();
    sequence.without_fast_paths().terms(0.into()).take(count).collect::<Result<_, _>>().unwrap()
}

fn value(text: &str) -> String {
    text.parse::<Expr>()
        .and_then(|expr| Ok(expr.real()?.shown()?.to_string()))
        .unwrap_or_else(|error| format!("{text}: {error}"))
}

#[test]
fn a_recurrence_gives_all_terms_and_a_near_miss_is_refuted() {
    let (mut rng, mut found) = (Rng::with_seed(1), 0);
    // A few formulas in a thousand take minutes, and are passed over like those that are refused.
    let briefly = || Context::new().with_timeout(Duration::from_secs(10));
    for _ in 0..cases(120) {
        let depth = rng.u32(1..3);
        let formula = term(&mut rng, "n", depth);
        let sequence: Sequence = format!("{DEFINITIONS}{formula} + 0*n").parse().unwrap();
        let Ok(recurrence) = briefly().run(|| Recurrence::of(&sequence, 0)) else { continue };
        let count = recurrence.initial.len() + 25;
        let terms: Sequence = recurrence.program.parse().unwrap();
        let terms: Vec<Int> = terms.terms(0.into()).take(count).map(Result::unwrap).collect();
        assert_eq!(terms, plain_terms(&formula, count), "{formula}");
        assert!(recurrence.verify(&sequence).unwrap(), "{formula}");
        let claim = format!("{DEFINITIONS}{formula} == polcoef({}, n)", recurrence.generating_function);
        if let Ok(verdict) = briefly().run(|| prove(&claim)) {
            assert!(verdict.is_true(), "{claim}");
            assert_eq!(
                prove(&format!("{claim} + (n == 70)")).unwrap().to_string(),
                "false at n = 70",
                "{claim}"
            );
            found += 1;
        }
    }
    assert!(found > cases(120) / 2, "{found}");
}

#[test]
fn a_generating_function_with_surds_reads_back() {
    let recurrence = Recurrence::of(&"phi^(n+3)".parse().unwrap(), 0).unwrap();
    assert_eq!(value(&format!("polcoef({}, 2) == phi^5", recurrence.generating_function)), "1");
}

#[test]
fn verdicts_on_random_comparisons_match_evaluation() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..cases(60) {
        let sides = [(); 2].map(|()| term(&mut rng, "n", 0));
        // The condition hides the first cases from the search for small counterexamples.
        let claim = format!(
            "(n < 70 || {} + {} {} {})",
            sides[0],
            rng.u8(..3),
            ["<", ">=", "!="][rng.usize(..3)],
            sides[1]
        );
        let least = plain_terms(&claim, 200).iter().position(Int::is_zero);
        let expected = least.map_or("true".into(), |n| format!("false at n = {n}"));
        if let Ok(verdict) = prove(&format!("{DEFINITIONS}{claim}")) {
            assert_eq!(verdict.to_string(), expected, "{claim}");
        }
    }
}

#[test]
fn identities_congruences_and_inequalities_are_decided() {
    for (claim, verdict) in [
        ("F(n+i)*F(n+j) - F(n)*F(n+i+j) == (-1)^n*F(i)*F(j)", "true"),
        ("m >= n => F(m)*F(n+1) - F(m+1)*F(n) == (-1)^n*F(m-n)", "true"),
        ("F(m+n) == F(m)*F(n+1) + F(m-1)*F(n) + (m > n + 90)", "false at m = 91, n = 0"),
        ("2^(n-1)*F(n) == sum(k = 0, (n-1)\\2, binomial(n, 2*k+1)*5^k)", "true"),
        ("F(n) == (phi^n - (1-phi)^n)/sqrt(5)", "true"),
        ("([1,1;1,0]^n)[1,2] == imag(quadgen(5)^n)", "true"),
        ("n >= 1 => F(2*n)/F(n) == L(n)", "true"),
        ("n >= 2 => round(phi^n) == L(n) && A(F(n)) == F(n+1) - (n % 2 == 0)", "true"),
        ("F(m+n) % 3 != 3 && (F(n) % 2 == 0 <=> n % 3 == 0)", "true"),
        ("[1,1;1,0]^n == [F(n+1), F(n); F(n), F(n-1)]", "true"),
        ("sum(k = 1, n, 1/(F(k)*F(k+2))) == 1 - 1/(F(n+1)*F(n+2))", "true"),
        ("sum(k = 0, n, binomial(n+k, 2*k)) == F(2*n+1)", "true"),
        ("n <= 10^5 => F(2*n) == F(n)*L(n)", "true"),
        ("I^2 == -1", "true"),
        ("F(n) % 10007 != 10006", "false at n = 10007"),
        ("2^n % 1024 > 0 || n < 100", "false at n = 100"),
        ("F(n) < 10^100", "false at n = 481"),
        ("n < 100 || 1.61^n*10^3 > F(n)", "false at n = 1550"),
        ("round(1.6180339887^n/sqrt(5)) == F(n)", "false at n = 43"),
    ] {
        assert_eq!(
            prove(claim).map(|verdict| verdict.to_string()).map_err(|error| error.to_string()).as_deref(),
            Ok(verdict),
            "{claim}"
        );
    }
    assert!(prove("F(n+2) == F(n+1) + F(n)").unwrap().reason().unwrap().contains("order at most 2"));
    // The two greatest roots are complex, so nothing bounds the zeros.

    let error = prove("a(n) = if(n < 2, 1, 2*a(n-1) - 5*a(n-2))\na(n) != 0").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Domain);
}

#[test]
fn remainders_match_those_of_the_long_numbers() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..cases(40) {
        let formula = format!("F(n)*{} - p(n)^2\\3 + 3^n", term(&mut rng, "n", 0));
        let (n, modulus) = (rng.u32(25_000..30_000), ["1000", "(2^61 - 1)", "10^30", "-7"][rng.usize(..4)]);
        let text =
            format!("{DEFINITIONS}f(n) = {formula}\nwhole = f({n})\nf({n}) % {modulus} == whole % {modulus}");
        assert_eq!(value(&text), "1");
    }
    let long = (1..=300).map(|lag| format!("{}*a(n-{lag})", lag * lag)).collect::<Vec<_>>().join(" + ");
    for modulus in ["998244353", "(2^62 + 135)", "(10^25 + 13)"] {
        let program = format!("a(n) = if(n < 300, n, ({long}) % {modulus})");
        let stepped = program.parse::<Sequence>().unwrap().terms(0.into()).nth(2700).unwrap().unwrap();
        assert_eq!(value(&format!("{program}\na(2700)")), stepped.to_string());
    }
}

#[test]
fn far_terms_have_remainders_and_sizes() {
    for (text, expected) in [
        ("F(10^18) % (10^9+7)", "209783453"),
        ("g(n) = F(n)\nlift(Mod(g(10^18), 10^9+7))", "209783453"),
        ("([1,1;1,0]^(10^18))[1,2] % (10^9+7) + polcoef(x/(1-x-x^2), 10^18) % (10^9+7)", "419566906"),
        ("sum(k = 1, 10^18, F(k)^2) % (10^9+7)", "772414879"),
        ("N = 10^18; sum(k = 0, N, binomial(N, k)*F(k)) % 1009 - F(2*N) % 1009", "0"),
        ("F(F(100)) % F(100) == F(F(100) % 400) % F(100)", "1"),
        ("floor(log10(F(2^100))) + 1 - #digits(F(2^100))", "0"),
        ("a(n) = if(n < 2, n, a(n-1) + a(n-2))\nlogint(a(2^100), 10)", "264923307603166815904318992951"),
        ("sum(k = 1, 10^6, F(k)) == F(10^6 + 2) - 1", "1"),
        ("polcoef(sum(k = 1, 10^12, k, O(x^3)), 0)", "500000000000500000000000"),
        ("pisano(10^9+7)", "2000000016"),
        ("F(10^18) % 1", "0"),
    ] {
        assert_eq!(value(text), expected);
    }
    for m in 1..60 {
        let entry = (1..).find(|&n| fibonacci::fib_mod(&n.into(), &m.into()).unwrap() == 0).unwrap();
        let period = (1..)
            .map(|k| k * entry)
            .find(|&n: &i64| fibonacci::fib_mod(&(n + 1).into(), &m.into()).unwrap() == 1 % m);
        assert_eq!(
            value(&format!("1000*fibentry({m}) + pisano({m})")),
            (1000 * entry + period.unwrap()).to_string()
        );
    }
    for sequence in [fibonacci::Sequence::Fibonacci, fibonacci::Sequence::Lucas] {
        for index in [0, 7, -20_000, -20_001, 54_321].map(Int::from) {
            let (whole, (leading, digits)) =
                (sequence.term(&index).unwrap(), sequence.leading(&index, 9).unwrap());
            assert!(
                whole.to_string().starts_with(&leading.to_string())
                    && digits == Int::from(whole.decimal_len())
            );
        }
    }
}

#[test]
fn infinite_sums_and_products_have_their_known_values() {
    for (series, known) in [
        ("suminf(n = 0, F(n)/10^n)", "10/89"),
        ("suminf(n = 0, 1/F(2^n))", "(7 - sqrt(5))/2"),
        ("sum(n = 1, oo, (-1)^n/(F(n)*F(n+1)))", "1 - phi"),
        ("4*suminf(n = 1, atan(1/F(2*n+1)))", "pi"),
        ("suminf(n = 0, 1/n!)", "e"),
        ("suminf(n = 1, 1/(n*2^n))", "log(2)"),
        ("prodinf(n = 2, 1 + (-1)^n/F(n)^2)", "phi"),
        ("prodinf(n = 0, 1 + phi^(-2^n))", "phi^2"),
        ("prodinf(n = 1, 1 + 1/F(2^n + 1))", "3/phi"),
        ("suminf(n = 0, log(1 + 1/2^n))", "log(prod(n = 0, 400, 1 + 1/2^n))"),
        ("suminf(n = 1, 1/F(n))", "sum(n = 1, 600, 1/F(n))"),
        ("suminf(n = 1, (-1)^n/L(2*n))", "sum(n = 1, 300, (-1)^n/L(2*n))"),
    ] {
        assert_eq!(value(&format!("round(10^100*({series})) - round(10^100*({known}))")), "0");
    }
    for (text, cause) in [
        ("suminf(n = 1, 1/n^2)", "shrink"),
        ("suminf(n = 0, 1/F(n))", "division by zero"),
        ("prodinf(n = 1, 2)", "shrink"),
        ("suminf(n = 0, sqrt(1000 - n)/2^n)", "negative"),
    ] {
        assert!(value(text).contains(cause), "{}", value(text));
    }
}

#[test]
fn floor_sums_of_any_line_match_the_loop() {
    for line in [
        "k*pi",
        "pi*(k - 777) + 2",
        "k*3/7 + exp(1)",
        "(987654321*k - 123456789)/998244353",
        "1/3 - k*sqrt(2)",
        "k*log(8)/log(2)",
    ] {
        let term = format!("floor({line})^2 - 3*k*floor({line}) + ceil({line})");
        assert_eq!(
            value(&format!("s = 0; for(k = -5, 200000, s += {term}); s - sum(k = -5, 200000, {term})")),
            "0"
        );
    }
    assert_eq!(value("sum(n = 1, 10^18, floor(n*pi))"), "1570796326794896620302118018434648043");
}

#[test]
fn a_far_fraction_has_no_length_from_its_logarithm() {
    let context = Context::new().with_max_digits(zeckon::limits::MaxDigits::new(1000).unwrap());
    for text in ["a(n) = if(n, 3*a(n-1)/2, 2); #Str(a(10^9))", "#Str(3^(10^9)*2^(-10^8))"] {
        let length = context.run(|| text.parse::<zeckon::expr::Program>()?.value());
        assert_eq!(length.unwrap_err().kind(), zeckon::ErrorKind::Limit, "{text}");
    }
}

#[test]
fn the_inner_sums_of_one_long_sum_are_not_taken_for_those_of_the_next() {
    let sum = "sum(k = 0, 10^5, 2^k*(sum(j = 0, k, sum(i = 0, j, n*i)) % 7)) % 1000003";
    assert_eq!(value(&format!("vector(4, n, {sum}) == [630511, 418474, 237928, 25891]")), "1");
}

#[test]
fn a_recurrence_whose_first_terms_are_very_long_sums_is_refused() {
    let error = Recurrence::of(&"sum(k = 0, n + 10^12, 2*k)".parse().unwrap(), 0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn inner_sums_of_one_and_of_two_variables_keep_their_values() {
    let nested = "sum(k = 0, n, sum(j = 0, k, F(j)) * sum(j = 0, n - k, 2^j))";
    let claim = format!("{nested} == polcoef(x/((1-x)^2*(1-x-x^2)*(1-2*x)), n)");
    assert!(prove(&claim).unwrap().is_true());
    assert_eq!(prove(&format!("{claim} + (n == 70)")).unwrap().to_string(), "false at n = 70");
    // The first inner sum depends on n - k alone, and the second on n and k apart.
    for inner in ["sum(j = 0, n - k, binomial(n - k, j)*p(j))", "sum(j = k, n, p(n - j)*(k + 1))"] {
        let formula = format!("sum(k = 0, n, (k % 2)*{inner})");
        let recurrence = Recurrence::of(&format!("{DEFINITIONS}{formula}").parse().unwrap(), 0).unwrap();
        let terms: Sequence = recurrence.program.parse().unwrap();
        let terms: Vec<Int> = terms.terms(0.into()).take(40).map(Result::unwrap).collect();
        assert_eq!(terms, plain_terms(&formula, 40), "{formula}");
    }
}
