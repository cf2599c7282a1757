//! Each main job beside the fastest peer that we know for it.

use std::fs;

use crate::measure::{Race, duration, race, random_digits, seconds};
use crate::process::{Bench, To};
use crate::{Result, gmp, sweep};

const ROUNDS: usize = 9;

/// The peer of the Zeckendorf conversions, which no other library has.
const ROUND_TRIP: &str = "GMP, parse and print";

fn row(job: &str, peer: &str, race: &Race) {
    let (ours, theirs) = (duration(race.ours), duration(race.theirs));
    println!("| {job} | {ours} | {peer} | {theirs} | {:.2} |", race.ratio);
}

pub fn run(bench: &Bench) -> Result {
    println!("| Job | zeckon | Peer | Its time | Times as fast |");
    println!("|---|--:|---|--:|--:|");
    bench.write_random("n6", 1_000_000)?;
    bench.write_random("n7", 10_000_000)?;
    #[cfg(feature = "flint")]
    beside_flint(bench)?;

    bench.run("zeckon zeck encode @n7", To::File("z7"))?;
    let peer = ("peer gmp-decimal n7", To::File("theirs"));
    let encode = bench.race(3, ("zeckon zeck encode @n7", To::File("ours")), peer)?;
    row("`zeck encode`, 10^7 digits", ROUND_TRIP, &encode);
    row("`zeck decode`, 10^7 digits", ROUND_TRIP, &bench.agreeing(3, "zeckon zeck decode @z7", peer.0)?);
    for exponent in 2..=5 {
        let race = in_process(10usize.pow(exponent), sweep::encode, gmp::decimal)?;
        row(&format!("`zeck encode`, 10^{exponent} digits, in process"), ROUND_TRIP, &race);
    }

    let lines: String = (0..20_000).flat_map(|seed| random_digits(1000, seed).chain(['\n'])).collect();
    fs::write(bench.path("lines"), lines)?;
    let batch =
        bench.agreeing(ROUNDS, "zeckon wythoff pair - <lines", "zeckon wythoff pair - --threads 1 <lines")?;
    row("`wythoff pair -`, 20 000 lines of 1000 digits", "`--threads 1`", &batch);
    Ok(())
}

#[cfg(feature = "flint")]
fn beside_flint(bench: &Bench) -> Result {
    use zeckon::Int;

    use crate::flint::{self, Fmpz};

    fs::write(bench.path("index"), "100000000")?;
    let jobs = [
        ("`wythoff pair`, 10^6 digits", "zeckon wythoff pair @n6", "peer radix-pair n6", 3 * ROUNDS),
        ("`wythoff pair`, 10^7 digits", "zeckon wythoff pair @n7", "peer radix-pair n7", ROUNDS),
        ("`fib 10^8`", "zeckon fib @index", "peer radix-fib index", ROUNDS),
    ];
    for (job, ours, theirs, rounds) in jobs {
        row(job, "FLINT `radix`", &bench.agreeing(rounds, ours, theirs)?);
    }
    for exponent in [6, 7] {
        let texts = [1, 2].map(|seed| random_digits(10usize.pow(exponent), seed).collect::<String>());
        let ([x, y], mut product) = (texts.each_ref().map(|text| Fmpz::parse(text)), Fmpz::default());
        product.set_product(&x, &y);
        let (expected, parsed): (_, [Int; 2]) = (product.text(), [texts[0].parse()?, texts[1].parse()?]);
        let binary = parsed.each_ref().map(|value| Int::from(num_bigint::BigInt::from(value)));
        for ([a, b], origin) in [(parsed, "text"), (binary, "`BigInt`")] {
            let race =
                race(ROUNDS, || Ok(seconds(|| &a * &b)), || Ok(seconds(|| product.set_product(&x, &y))))?;
            assert!((a * b).to_string() == expected, "the products differ");
            let job = format!("One product, 10^{exponent} digits, from {origin}, in process");
            row(&job, "FLINT `fmpz_mul`", &race);
        }
    }
    for digits in [20, 39, 50, 100] {
        let text: String = random_digits(digits, 1).collect();
        assert_eq!(sweep::pair(&text), flint::pair(&text));
        let job = format!("`wythoff pair`, {digits} digits, in process");
        row(&job, "FLINT, the formula", &in_process(digits, sweep::pair, flint::pair)?);
    }
    Ok(())
}

/// Races two functions from text to text, on a random number.
fn in_process(digits: usize, ours: fn(&str) -> String, theirs: fn(&str) -> String) -> Result<Race> {
    let text: String = random_digits(digits, 1).collect();
    race(ROUNDS, || Ok(seconds(|| ours(&text))), || Ok(seconds(|| theirs(&text))))
}
