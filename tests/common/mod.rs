//! What the test files share: seeded random numbers, and a way to run the program.

#[cfg(feature = "cli")]
pub mod cli;

use fastrand::Rng;
use zeckon::limits::MaxDigits;
use zeckon::{Context, Error, Int};

/// How many random cases to try. `ZECKON_TEST_SCALE=100` makes every property test that much longer.
pub fn cases(usual: usize) -> usize {
    usual * std::env::var("ZECKON_TEST_SCALE").map_or(1, |scale| scale.parse().expect("a whole number"))
}

/// Calls `work` with a limit of `digits` digits.
pub fn within<T>(digits: u64, work: impl FnOnce() -> T) -> T {
    let context = Context::current().with_max_digits(MaxDigits::new(digits).unwrap());
    context.run(|| Ok::<_, Error>(work())).unwrap()
}

pub fn int(text: &str) -> Int {
    text.parse().unwrap()
}

/// A random number of exactly `digits` decimal digits.
pub fn random_int(rng: &mut Rng, digits: usize) -> Int {
    int(&(0..digits)
        .map(|place| rng.char(if place == 0 { '1'..='9' } else { '0'..='9' }))
        .collect::<String>())
}

/// `text` after a few random edits, with pieces of `alphabet`: the input of the parsers' fuzz tests.
pub fn mutate(rng: &mut Rng, text: &str, alphabet: &[&str]) -> String {
    let mut pieces: Vec<String> = text.chars().map(String::from).collect();
    for _ in 0..rng.usize(1..5) {
        let start = rng.usize(..=pieces.len());
        let end = pieces.len().min(start + rng.usize(..3));
        let inserted: Vec<_> =
            (0..rng.usize(..3)).map(|_| alphabet[rng.usize(..alphabet.len())].into()).collect();
        pieces.splice(start..end, inserted);
    }
    pieces.concat()
}
