//! The functions and constants that a line may name without defining them.

use super::token::is_id;

pub(super) struct Known {
    /// Its spellings, in any case. The first is how a [`Term`](super::term::Term) names it.
    names: &'static str,
    /// How prose describes it, as a phrase for [`Cursor::end_of`](super::token::Cursor::end_of).
    pub phrase: &'static str,
    /// Its text in a program, with `#1` for its argument if it is a function.
    pub text: &'static str,
}

const fn known(names: &'static str, phrase: &'static str, text: &'static str) -> Known {
    Known { names, phrase, text }
}

#[rustfmt::skip]
pub(super) const KNOWN: &[Known] = &[
    known("A000045 Fibonacci Fib Fibo", "fibonacci numbers|number|sequence", "fibonacci(#1)"),
    known("A000032 A000204 Lucas", "lucas numbers|number|sequence", "lucas(#1)"),
    known("A000201", "lower wythoff sequence|numbers|number", "A000201(#1)"),
    known("A001950", "upper wythoff sequence|numbers|number", "A001950(#1)"),
    known("A000129 Pell", "pell numbers|number|sequence", "([2, 1; 1, 0]^#1)[1, 2]"),
    known("A001045 Jacobsthal", "jacobsthal numbers|number|sequence", "((2^#1 - (-1)^#1)/3)"),
    known("A000108 Catalan", "catalan numbers|number", "(binomial(2*#1, #1)/(#1 + 1))"),
    known("A000217", "triangular numbers|number", "(#1*(#1 + 1)/2)"),
    known("A000041 numbpart", "partition numbers|number", "numbpart(#1)"),
    known("A000040 prime", "prime|primes numbers|number?", "prime(#1)"),
    known("A000027", "natural numbers", "#1"),
    known("A000720 primepi", "prime -? counting function", "primepi(#1)"),
    known("A008683 mu moebius mobius", "moebius|mobius|möbius mu? function", "moebius(#1)"),
    known("A000010 eulerphi totient", "euler? '? s? totient function?", "eulerphi(#1)"),
    known("A000005 numdiv", "", "numdiv(#1)"),
    known("A000203", "", "sigma(#1)"),
    known("A001221", "", "omega(#1)"),
    known("A001222 bigomega", "", "bigomega(#1)"),
    known("A000120 hammingweight", "", "hammingweight(#1)"),
    known("A000142 factorial", "", "(#1!)"),
    known("A001622 GoldenRatio", "golden ratio|section|mean|number", "phi"),
    known("A000796 Pi", "", "Pi"),
    known("A001113", "", "exp(1)"),
    known("A002193", "", "sqrt(2)"),
    known("A001620 EulerGamma Euler", "euler - mascheroni constant", "Euler"),
    known("A058265", "tribonacci constant", "polrootsreal('x^3 - 'x^2 - 'x - 1)[1]"),
];

/// The functions that have the same meaning in a line and in a program, apart from their case.
const FUNCTIONS: &str = "floor ceil ceiling round frac abs sign min max sqrt cbrt exp log ln log2 log10 sin cos tan sinh cosh tanh \
    asin acos atan arcsin arccos arctan arcsinh arccosh arctanh binomial gcd lcm numerator denominator sigma valuation";

impl Known {
    pub fn named(name: &str) -> Option<&'static Self> {
        KNOWN.iter().find(|known| known.names.split(' ').any(|own| own.eq_ignore_ascii_case(name)))
    }

    pub fn key(&self) -> &'static str {
        &self.names[..7]
    }

    pub fn is_function(&self) -> bool {
        self.text.contains('#')
    }
}

/// Whether `name` is that of a known sequence, or an A-number that is no known constant.
pub(super) fn is_sequence(name: &str) -> bool {
    Known::named(name).map_or(is_id(name), Known::is_function)
}

/// The name in a program of the function `name`.
pub(super) fn function(name: &str) -> Option<&'static str> {
    FUNCTIONS.split(' ').find(|own| own.eq_ignore_ascii_case(name))
}

/// What a name mostly means where nothing defines it, given its number of arguments.
pub(super) fn by_convention(name: &str, arguments: usize) -> Option<&'static str> {
    Some(match (name, arguments) {
        ("phi" | "Phi", 0) => "phi",
        ("e" | "E", 0) => "exp(1)",
        ("gamma", 0) => "Euler",
        ("i" | "I", 0) => "I",
        ("F", 1) => "fibonacci(#1)",
        ("L", 1) => "lucas(#1)",
        ("phi", 1) => "eulerphi(#1)",
        ("tau", 1) => "numdiv(#1)",
        ("omega", 1) => "omega(#1)",
        ("C" | "binom", 2) => "binomial(#1, #2)",
        ("Mod", 2) => "(#1%#2)",
        ("sec", 1) => "(1/cos(#1))",
        ("csc", 1) => "(1/sin(#1))",
        ("sech", 1) => "(1/cosh(#1))",
        _ => return None,
    })
}
