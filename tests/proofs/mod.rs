//! Proofs, long sums and automata, against plain evaluation and published values.

mod guesses;
mod recurrences;

use fastrand::Rng;
use zeckon::expr::Program;
use zeckon::proof::{self, DigitSystem, Statement};
use zeckon::real::Real;
use zeckon::sequence::Sequence;
use zeckon::{Context, ErrorKind, Int};

use crate::common::cases;

fn value(text: &str) -> String {
    text.parse::<Program>()
        .and_then(|program| program.value())
        .unwrap_or_else(|error| panic!("{text}: {error}"))
        .to_string()
}

fn verdict(text: &str) -> String {
    proof::prove(text).unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

/// The same sum by a `for` loop, which never uses an automaton.
fn looped(from: i64, to: i64, summand: &str) -> String {
    value(&format!("s = 0; for(n = {from}, {to}, s += {summand}); s"))
}

/// Random terms and formulas in one numeration. `@` stands for an argument.
struct Generator {
    rng: Rng,
    functions: &'static [&'static str],
    variables: Vec<&'static str>,
}

const THEORIES: [&[&str]; 5] = [
    &[
        "A(@)",
        "B(@)",
        "round(@/phi)",
        "leastterm(abs(@))",
        "topterm(abs(@))",
        "(weight(abs(@)) % 2)",
        "(frac(@*phi) < 1/2)",
    ],
    &[
        "A002251(abs(@))",
        "A010056(abs(@))",
        "(fibindex(abs(@)) % 2)",
        "zeckdigit(abs(@), 3)",
        "word(\"0->01, 1->0\", abs(@) + 1)",
    ],
    &["floor(@*sqrt(2))", "ceil(@/sqrt(2) + 1/2)", "truncate(@*(1 - sqrt(2)))", "sqrtint(2*@^2)"],
    &["floor(@*sqrt(3))", "(frac(@*sqrt(3)) >= sqrt(3) - 1)"],
    &[
        "(hammingweight(@) % 2)",
        "bitxor(abs(@), 5)",
        "(@ >> 1)",
        "(valuation(abs(@) + 1, 2) % 2)",
        "(logint(abs(@) + 1, 2) == 2)",
    ],
];

impl Generator {
    fn new(seed: usize, variables: &[&'static str]) -> Self {
        Self {
            rng: Rng::with_seed(seed as u64),
            functions: THEORIES[seed % THEORIES.len()],
            variables: variables.to_vec(),
        }
    }

    fn term(&mut self, depth: u32) -> String {
        if depth == 0 {
            let variable = self.variables[self.rng.usize(..self.variables.len())];
            return if self.rng.bool() {
                variable.to_owned()
            } else {
                format!("({variable} + {})", self.rng.i32(-3..6))
            };
        }
        let (inner, other) = (self.term(depth - 1), self.term(0));
        match self.rng.u8(..16) {
            0 => format!("({inner} + {other})"),
            1 => format!("({inner} - {other})"),
            2 => format!("({inner} \\ {})", [2, 3, -2][self.rng.usize(..3)]),
            3 => format!("({inner} % {})", [2, 3, -2][self.rng.usize(..3)]),
            4 => format!("min({inner}, {other})"),
            5 => format!("max({inner}, 4)"),
            6 => format!("if({other} % 2, {inner}, -3)"),
            7 => format!("((-1)^{other} * {inner})"),
            8 => format!("sign({inner})"),
            _ => self.functions[self.rng.usize(..self.functions.len())].replace('@', &inner),
        }
    }

    /// Braces enclose the body of a quantifier over the k up to x.
    fn formula(&mut self, depth: u32) -> String {
        if depth == 0 {
            let (comparison, size) = (["==", "!=", "<", ">="][self.rng.usize(..4)], self.rng.u32(1..3));
            return format!("({} {comparison} {})", self.term(size), self.term(2 - size));
        }
        if self.rng.bool() || self.variables.contains(&"k") {
            let connective = ["&&", "||", "=>", "<=>"][self.rng.usize(..4)];
            return format!("({} {connective} {})", self.formula(depth - 1), self.formula(0));
        }
        self.variables.push("k");
        let body = self.formula(depth - 1);
        self.variables.pop();
        if self.rng.bool() { format!("{{{body}}}") } else { format!("(!{{!{body}}})") }
    }
}

#[test]
fn random_bounded_statements_agree_with_plain_evaluation() {
    for seed in 0..cases(60) {
        let text = Generator::new(seed, &["x", "x", "y"]).formula(seed as u32 % 3);
        let statement =
            format!("x >= 0 && y >= 0 && {}", text.replace('{', "exists(k, k <= x && ").replace('}', ")"));
        let automaton = statement.parse::<Statement>().and_then(|statement| statement.automaton(None));
        let automaton = automaton.unwrap_or_else(|error| panic!("{statement}: {error}"));
        // A sum this short is a plain loop.
        let plain = text.replace('{', "sign(sum(k = 0, x, ").replace('}', "))");
        let table = value(&format!("f(x, y) = {plain}\nvector(400, i, f((i - 1) \\ 20, (i - 1) % 20))"));
        let table: Vec<bool> = table.trim_matches(['[', ']']).split(", ").map(|truth| truth == "1").collect();
        for (index, &truth) in table.iter().enumerate() {
            assert_eq!(
                automaton.accepts(&[(index / 20).into(), (index % 20).into()]).unwrap(),
                truth,
                "{statement}: {index}"
            );
        }
        let least = (0..400).filter(|&index| !table[index]).min_by_key(|&index| (index / 20).max(index % 20));
        if let Some(index) = least {
            assert_eq!(
                verdict(&statement),
                format!("false at x = {}, y = {}", index / 20, index % 20),
                "{statement}"
            );
        }
    }
}

#[test]
fn random_long_sums_agree_with_loops() {
    for seed in 0..cases(40) {
        let mut generator = Generator::new(seed, &["n"]);
        let summand = match seed % 3 {
            0 => generator.term(2),
            1 => format!("{} * {} / 2", generator.term(1), generator.term(0)),
            _ => format!("if({}, n^2, 1)", generator.formula(0)),
        };
        // The terms outside a short range are 0, so the loop can check a sum that only an automaton can do.
        let (from, to) = (generator.rng.i64(-50..50), generator.rng.i64(100..300));
        let long = format!("sum(n = {from}, 10^20, if(n <= {to}, {summand}, 0))");
        assert_eq!(value(&long), looped(from, to, &summand), "{long}");
    }
}

#[test]
fn sums_of_counts_agree_with_loops_at_both_ends() {
    let summands = [
        "weight(n)",
        "A000119(n)",
        "n*weight(n)",
        "weight(A(n))^2",
        "fibindex(n)",
        "A035612(n)",
        "A035614(n)",
        "A066628(n)",
        "A072649(n)",
        "A087172(n)",
        "A139764(n)",
        "A130233(n)",
        "A007895(n)",
        "hammingweight(3*n)",
        "valuation(n, 3)",
        "sumdigits(n)",
        "logint(n, 10)",
        "frac(n*phi)",
        "gcd(n, 6)",
        "[3, 1, 4][n % 3 + 1]",
        "weight(n) == 3",
        "sum(k = 1, 3, k*A(n + k))",
        "bitand(n, n + 5) + bitor(n, 9) + bittest(n, 2)",
        "least(k = n, weight(k) == 2) - n",
    ];
    for summand in summands {
        assert_eq!(
            value(&format!("sum(n = 1, 10^20, if(n <= 300, {summand}, 0))")),
            looped(1, 300, summand),
            "{summand}"
        );
        if !summand.contains("least") {
            let difference = format!("f(N) = sum(n = 1, N, {summand})\nf(10^20 + 20) - f(10^20)");
            assert_eq!(
                value(&difference),
                value(&format!("s = 0; for(n = 10^20 + 1, 10^20 + 20, s += {summand}); s"))
            );
        }
    }
    for summand in ["A054347(n)", "A179180(n)", "sum(k = -n, n, A(k) % 3)"] {
        assert_eq!(
            value(&format!("sum(n = 1, 10^20, if(n <= 90, {summand}, 0))")),
            looped(1, 90, summand),
            "{summand}"
        );
    }
}

/// The values are the examples of Project Euler's problems 297, 325 and 755.
#[test]
fn published_sums() {
    let cut = |variable: &str, to: &str, body: &str| {
        format!("sum({variable} = 0, 10^18, if({variable} <= {to}, {body}, 0))")
    };
    assert_eq!(value(&cut("n", "10^6 - 1", "weight(n)")), "7894453");
    assert_eq!(value(&cut("y", "10^4", "sum(x = 1, y - 1, if(y < x*phi, x + y, 0))")), "230312207313");
    assert_eq!(value(&cut("n", "10^4", "A000119(n)")), "312807");
    assert_eq!(value("sum(n = -10^200, 10^200, n^2) == 10^200*(10^200 + 1)*(2*10^200 + 1)/3"), "1");
}

#[test]
fn sums_with_effects_or_faults_behave_as_loops() {
    assert_eq!(value("c = 0; sum(n = 1, 10^5, c++; n); c"), "100000");
    assert_eq!(value("f(N) = my(c = 0); sum(n = 1, N, c += 1)\nf(10^5)"), "5000050000");
    assert_eq!(
        value("f(n) = my(m = n); if(m % 2, return(0)); if(m > 9, m = 1); m\nsum(n = 1, 10^20, f(n))"),
        "50000000000000000016"
    );
    let error = |text: &str| text.parse::<Program>().unwrap().value().unwrap_err();
    assert_eq!(error("sum(n = 0, 10^6, weight(n - 1))").kind(), ErrorKind::Domain);
    let endless = error("sum(n = 1, 10^20, n + isprime(n))");
    assert_eq!((endless.kind(), endless.span()), (ErrorKind::Limit, Some(22..32)));
}

#[test]
fn quantifiers_are_evaluated_at_given_values() {
    assert_eq!(value("f(x) = exists(k, A(k) == x)\n[f(A(10^40)), f(B(10^40)), f(-1), f(0)]"), "[1, 0, 0, 1]");
    assert_eq!(value("f(m) = exists(k, m*k == 91)\nselect(f, [1..20])"), "[1, 7, 13]");
    assert_eq!(value("f(n) = exists(k, k <= n && k*k == n)\nselect(f, [1..20])"), "[1, 4, 9, 16]");
    assert_eq!(value("least(k = 10^30, weight(k) == 1) == F(fibindex(10^30) + 1)"), "1");
}

#[test]
fn sets_start_anywhere_and_end() {
    let terms = |text: &str, first: Int, count| -> Vec<String> {
        text.parse::<Sequence>()
            .unwrap()
            .terms(first)
            .take(count)
            .map(|term| term.unwrap().to_string())
            .collect()
    };
    assert_eq!(terms("is(k) = !exists(i, j, i >= 1 && j >= 1 && A(i) + A(j) == k)", 1.into(), 9), ["1", "3"]);
    for first in ["1", "10^30"] {
        let lower = terms("is(k) = exists(n, floor(n*sqrt(3)) == k)", value(first).parse().unwrap(), 500);
        assert_eq!(lower, terms("floor(n*sqrt(3))", value(first).parse().unwrap(), 500));
    }
}

#[test]
fn counterexamples_are_least_and_checked() {
    for (text, expected) in [
        ("n >= 1 => A(n + 10946) == A(n) + 17711", "false at n = 17711"),
        ("forall(x, forall(y, x + 2*y != 30))", "false at x = 10, y = 10"),
        ("!exists(n, weight(n) == 5)", "false at n = 88"),
        ("n != 10^40", "false at n = 10000000000000000000000000000000000000000"),
        ("exists(n, n <= 9 && 2*n == 7)", "false"),
        // No automaton decides these.
        ("isprime(n^2 + n + 41)", "false at n = 40"),
        ("x*y != 35", "false at x = 5, y = 7"),
        ("floor(n*sqrt(2)) == 114243*n \\ 80782", "false at n = 80782"),
    ] {
        let verdict = proof::prove(text).unwrap();
        assert_eq!((verdict.to_string().as_str(), verdict.is_checked()), (expected, true), "{text}");
    }
    assert!(!proof::prove("exists(k, A(k) == n)").unwrap().is_checked());
}

#[test]
fn refusals_point_at_the_term() {
    for (text, term) in [
        ("x <= A(x*y) + x", "x*y"),
        ("A(n) <= 2*floor(n*sqrt(2))", "n*sqrt(2)"),
        ("floor(n*Pi) >= n", "n*Pi"),
        ("weight(n) <= n", "weight(n) <= n"),
        ("leastterm(n - 1) <= n", "leastterm(n - 1)"),
    ] {
        let error = proof::prove(text).unwrap_err();
        assert_eq!((error.kind(), &text[error.span().unwrap()]), (ErrorKind::Domain, term), "{error}");
    }
    for guarded in ["n >= 1 => leastterm(n - 1) < n", "leastterm(n - 1) < n || n == 0"] {
        assert_eq!(verdict(guarded), "true");
    }
}

#[test]
fn a_blow_up_meets_the_limit_on_memory() {
    let outcome = Context::new().with_max_memory(1 << 20).run(|| proof::prove("exists(k, A(120*k) >= n)"));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn verification_catches_wrong_answers() {
    let statement = |text: &str| text.parse::<Statement>().unwrap();
    let claim = statement("n != 5 && n != 8");
    assert_eq!(claim.verify(&claim.prove().unwrap()).unwrap(), Some(true));
    for other in ["n == n", "n != 4", "n != 8"] {
        assert_eq!(claim.verify(&proof::prove(other).unwrap()).unwrap(), Some(false), "{other}");
    }
    assert_eq!(claim.verify_automaton(&statement("n != 5").automaton(None).unwrap()).unwrap(), Some(false));
    // These are 0 at the same n, and differ only in their outputs.
    let (word, other) = (statement("n % 3"), statement("2*n % 3"));
    assert_eq!(word.verify_automaton(&word.automaton(None).unwrap()).unwrap(), Some(true));
    assert_eq!(word.verify_automaton(&other.automaton(None).unwrap()).unwrap(), Some(false));
}

/// Runs a file in Walnut's format, with digits from the weights of the continued fraction that it is set up with.
#[test]
fn the_walnut_file_reads_the_numeration_that_it_names() {
    for (d, setup, quotients) in
        [(2, "ost sqrt2 [0 2] [2];", [2, 2, 2]), (3, "ost sqrt3 [0 3] [1 2];", [3, 1, 2])]
    {
        let automaton =
            format!("y == floor(x*sqrt({d}))").parse::<Statement>().unwrap().automaton(None).unwrap();
        assert_eq!(automaton.walnut_setup().unwrap(), setup);
        let mut file = Vec::new();
        automaton.write_walnut(&mut file).unwrap();
        let file = String::from_utf8(file).unwrap();
        let states: Vec<&str> = file.split("\n\n").skip(1).collect();
        assert_eq!(Int::from(file.matches("->").count()), automaton.transition_count());

        let mut weights = vec![1, quotients[0]];
        (0..7).for_each(|place| weights.push(quotients[1 + place % 2] * weights[place + 1] + weights[place]));
        for (x, y, length) in (0..40 * 70).map(|index: u64| (index / 70, index % 70, 8 + index as usize % 2))
        {
            let (mut rest, mut state) = ([x, y], Some(0));
            for weight in weights[..length].iter().rev() {
                let arrow = format!("{} {} -> ", rest[0] / weight, rest[1] / weight);
                let next = |state: usize| {
                    states[state].lines().find_map(|line| line.strip_prefix(&arrow)?.parse().ok())
                };
                (rest, state) = (rest.map(|rest| rest % weight), state.and_then(next));
            }
            let accepts = state.is_some_and(|state| states[state].starts_with(&format!("{state} 1")));
            assert_eq!(accepts, y == (d * x * x).isqrt(), "sqrt({d}): {x}, {y}");
        }
    }
}

#[test]
fn automata_are_minimal() {
    let states = |text: &str, numeration| {
        text.parse::<Statement>().unwrap().automaton(numeration).unwrap().state_count()
    };
    assert_eq!(states("z == x + y", None), 2);
    assert_eq!(states("n % 7 == 0", None), 7);
    // A quantifier that is never met leaves no track behind.
    assert_eq!(states("!exists(k, k < n && (A(k) > B(k) + k % 2 || A(k) < k - k % 2))", None), 2);
    // A state has the residues of the number so far and of its shift, and the last digit.
    assert_eq!(states("n % 7 == 0", Some(DigitSystem::of_field(&Real::phi()).unwrap())), 98);
}

#[test]
fn a_digit_that_only_follows_others_counts_in_full() {
    let sum: zeckon::expr::Expr = "sum(n = 0, 10^6, sumdigits(n, \"0->01,1->100\"))".parse().unwrap();
    assert_eq!(sum.int().unwrap(), 11_328_711);
}

#[test]
fn a_count_with_few_values_has_a_word_automaton() {
    for text in ["sum(i = 0, n, i < 3)", "min(weight(n), 3)"] {
        assert!(
            text.parse::<zeckon::proof::Statement>().unwrap().automaton(None).unwrap().is_word_automaton(),
            "{text}"
        );
    }
}
