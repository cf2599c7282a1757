//! From 10 to 10^8 digits, text to text in one process, so that start-up hides nothing at the small end.

use std::path::Path;

use zeckon::Int;
use zeckon::games::wythoff;
use zeckon::numeration::Zeckendorf;

use crate::measure::{duration, median, random_digits, seconds};
use crate::{Result, gmp, plot};

/// A way to do a job, and its seconds by digits.
pub struct Curve {
    pub job: &'static str,
    pub name: &'static str,
    pub times: Vec<(f64, f64)>,
    work: fn(&str) -> String,
    most_digits: usize,
}

fn parse(text: &str) -> Int {
    text.parse().expect("the benchmark writes its own inputs")
}

pub fn pair(text: &str) -> String {
    let pair = wythoff::pair(&parse(text)).expect("the index is positive");
    format!("{} {}", pair.lower, pair.upper)
}

pub fn encode(text: &str) -> String {
    Zeckendorf::encode(&parse(text)).expect("the number is positive").to_string()
}

fn curves() -> Vec<Curve> {
    let curve = |job, name, work, most_digits| Curve { job, name, work, most_digits, times: Vec::new() };
    vec![
        curve("wythoff pair", "zeckon", pair as fn(&str) -> String, usize::MAX),
        curve("wythoff pair", "GMP", gmp::pair, usize::MAX),
        #[cfg(feature = "flint")]
        curve("wythoff pair", "FLINT", crate::flint::pair, usize::MAX),
        curve("zeck encode", "zeckon", encode, usize::MAX),
        curve("zeck encode", "GMP, decimal only", gmp::decimal, usize::MAX),
        curve("zeck encode", "greedy loop on GMP", gmp::greedy, 200_000),
    ]
}

/// Powers of ten, and just past each power of two of our limbs, where a transform has most padding.
fn sizes() -> Vec<usize> {
    let tens = (1..=8).map(|exponent| 10usize.pow(exponent));
    let mut sizes: Vec<_> =
        tens.chain((0..22).map(|bits| (19 << bits) + 1)).filter(|&size| size <= 100_000_000).collect();
    sizes.sort_unstable();
    sizes
}

pub fn run(plot: Option<&Path>) -> Result {
    let mut curves = curves();
    let names: Vec<_> = curves.iter().map(|curve| format!("{}: {}", curve.job, curve.name)).collect();
    println!("| Digits | {} |\n|--:|{}", names.join(" | "), "--:|".repeat(names.len()));
    for digits in sizes() {
        let text: String = random_digits(digits, 1).collect();
        let mut times = vec![Vec::new(); curves.len()];
        for _ in 0..if digits < 3_000_000 { 7 } else { 1 } {
            for (curve, times) in
                curves.iter().zip(&mut times).filter(|(curve, _)| digits <= curve.most_digits)
            {
                times.push(seconds(|| (curve.work)(&text)));
            }
        }
        print!("| {digits} |");
        for (curve, times) in curves.iter_mut().zip(times) {
            let time = (!times.is_empty()).then(|| median(times));
            curve.times.extend(time.map(|time| (digits as f64, time)));
            print!(" {} |", time.map(duration).unwrap_or_default());
        }
        println!();
    }
    plot.map_or(Ok(()), |path| plot::draw(&curves, path))
}
