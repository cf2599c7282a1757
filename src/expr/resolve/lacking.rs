//! The errors for unknown names. Those that PARI/GP knows get a message that says what zeckon lacks.

use crate::Error;
use crate::error::quote;
use crate::expr::Goal;

/// What zeckon lacks, a way out, and the names that need it. A name that ends in `*` stands for all that start so.
const LACKING: &[(&str, &str, &str)] = &[
    (
        "zeckon has no polynomials or power series",
        "a recurrence for the coefficients will do",
        "pol* Pol* Ser O ser* subst deriv intformal taylor content variable lift* charpoly",
    ),
    (
        "zeckon has no matrices",
        "a vector of vectors is indexed as v[i][j]",
        "mat* Mat Col* vectorv trace contfracpnqn",
    ),
    (
        "zeckon does not factor integers or list primes",
        "isprime, gcd and valuation are there, and least(p = n, isprime(p)) is the next prime",
        "factor* divisors fordiv sumdiv sigma numdiv eulerphi moebius omega bigomega core* issquarefree ispower \
         isprimepower prime primes primepi nextprime precprime forprime* forcomposite zn*",
    ),
    (
        "zeckon has only part of PARI/GP's library",
        "the manual lists the functions; this one can be defined in a line",
        "listpop listinsert listsort divrem exponent self norml2 bitnegimply vecextract  forvec type addhelp",
    ),
    ("zeckon has no residue classes", "write x % m", "Mod chinese"),
    ("zeckon has no complex numbers", "quadgen(D) is a real number here", "I real imag conj norm arg"),
    (
        "a program can read no file and run no command",
        "print writes to the output",
        "read* write* file* system extern* install input eval getenv",
    ),
    ("zeckon has no maps", "a function without side effects remembers its values by itself", "Map map*"),
    (
        "zeckon has no numerical methods",
        "every number is exact, so it needs a closed form",
        "solve intnum suminf sumalt sumpos prodinf prodeuler bestappr precision random",
    ),
    (
        "zeckon has no formatted printing",
        "print and print1 take any number of values",
        "printf Strprintf strprintf",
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
            ("oo", _) => "oo can only be the end of a for loop",
            ("n", Goal::Value | Goal::Prompt) => "n has a value only in a formula, such as that of a table",
            ("n", _) => "a function sees only its own parameters, and variables that are assigned",
            (_, Goal::Sequence) => "the index is n; any other variable needs a value, as zeckon has no polynomials or series",
            _ => "a variable needs a value, as zeckon has no polynomials or series; the constants are phi, pi, e and Euler",
        })
    })
}
