//! The errors for unknown names. Those that PARI/GP knows get a message that says what zeckon lacks.

use crate::Error;
use crate::error::quote;
use crate::expr::Goal;

/// What zeckon lacks, a way out, and the names that need it. A name that ends in `*` stands for all that start so.
const LACKING: &[(&str, &str, &str)] = &[
    ("zeckon has no elliptic curves", "PARI/GP has them", "ell* hyperell*"),
    (
        "zeckon has no number fields, finite fields or quadratic forms",
        "quadgen(D) and Mod(x, P) give the arithmetic of a field",
        "bnf* bnr* nf* rnf* ideal* galois* quad* qf* Qfb ff* thue* padic* teichmuller hilbert alg*",
    ),
    (
        "zeckon has no special functions or complex analysis",
        "it has roots, exp, log and the trigonometric functions, of real numbers and of series",
        "zeta* lfun* mf* gamma* lngamma psi polylog dilog bessel* erfc incgam* eint1 hyper* theta* weber* lambertw agm arg Catalan",
    ),
    (
        "zeckon does not factor polynomials",
        "polrootsreal gives their real roots",
        "polisirreducible factormod* factorff factorcantor polrootsmod polrootspadic",
    ),
    (
        "a program can read no file and run no command",
        "print writes to the output",
        "read* file* system extern* install input getenv",
    ),
    (
        "zeckon has no numerical methods",
        "every number is exact, so it needs a closed form",
        "intnum* sumnum* sumalt sumpos prodeuler* sumeuler* bestappr lindep precision random derivnum",
    ),
    (
        "zeckon has only part of PARI/GP's library",
        "the manual's page on expressions lists its functions",
        "iferr direuler sumformal parsum parfor* parvector parapply parselect bernvec gettime getabstime matker* mathnf* \
         matsnf matadjoint matimage polinterpolate polsturm znlog znchar*",
    ),
];

fn lacking(name: &str) -> Option<Error> {
    let covers =
        |known: &str| known.strip_suffix('*').map_or(known == name, |prefix| name.starts_with(prefix));
    let (cause, hint, _) = LACKING.iter().find(|(.., names)| names.split_whitespace().any(covers))?;
    Some(Error::syntax(format!("{} is not available: {cause}", quote(name))).with_hint(*hint))
}

fn unknown(name: &str) -> Error {
    Error::syntax(format!("unknown name {}", quote(name)))
}

pub(super) fn function(name: &str) -> Error {
    lacking(name).unwrap_or_else(|| unknown(name))
}

pub(super) fn variable(name: &str, goal: Goal) -> Error {
    lacking(name).unwrap_or_else(|| {
        unknown(name).with_hint(match (name, goal) {
            ("n", Goal::Value | Goal::Prompt) => "n has a value only in a formula, such as that of a table",
            ("n", _) => "a function sees only its own parameters, and variables that are assigned",
            (_, Goal::Sequence) => "the index is n; any other name needs a value, or a quote before it if it is the variable of a polynomial",
            _ => "a name needs a value, or a quote before it if it is the variable of a polynomial",
        })
    })
}
