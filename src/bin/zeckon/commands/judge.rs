//! `zeckon judge`: the input and output formats of online judges' problems.

use std::io::Write;
use std::str::FromStr;

use zeckon::Int;
use zeckon::games::nim::{self, Cap};
use zeckon::games::wythoff;
use zeckon::numeration::{Numeration, Zeckendorf};
use zeckon::text::is_blank;

use super::nim::smallest_move;
use super::wythoff::{solution, wins};
use crate::failure::{Failure, Result};
use crate::input::Lines;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  zeckon judge hdu2516 < in.txt")]
pub struct Args {
    /// The problem
    #[arg(ignore_case = true)]
    name: Problem,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Problem {
    /// One pile, which may be taken whole: the smallest winning move
    Bzoj2275,
    /// Piles up to a 0: who wins Fibonacci Nim
    Hdu2516,
    /// A count, then piles with factors: the smallest winning move (also poj3922)
    #[value(alias = "poj3922")]
    Hdu2486,
    /// Wythoff positions: 1 for a win, 0 for a loss (also hdu1527 and hdu5973)
    #[value(aliases = ["hdu1527", "hdu5973"])]
    Poj1067,
    /// A count, then Wythoff positions: A for a win, B for a loss
    #[value(name = "51nod1185")]
    Nod1185,
    /// Wythoff positions up to 0 0: the winning moves
    Hdu2177,
    /// A count, then numbers: their Zeckendorf forms
    Uva948,
    /// Pairs of Zeckendorf forms: their sums
    Uva763,
    /// A count, then numbers: how many sets of distinct Fibonacci numbers add up to each
    Cf126d,
}

pub fn run(args: Args, session: &mut Session) -> Result {
    use Problem::*;
    let mut input = Tokens { lines: session.stdin_lines()?, text: String::new(), start: 0, line: 1 };
    let count = match args.name {
        Bzoj2275 => Some(1),
        Hdu2486 | Nod1185 | Uva948 | Cf126d => Some(input.count(session)?),
        Hdu2516 | Poj1067 | Hdu2177 | Uva763 => None,
    };
    let mut done = 0;
    while input.has_more(session)? {
        if count == Some(done) {
            return Err(
                input.blame(Failure::usage(format_args!("there are more cases than the {done} expected")))
            );
        }
        done += 1;
        let Some(answer) = answer(args.name, done, &mut input, session)? else { return Ok(()) };
        if args.name == Uva763 && done > 1 && !session.json() {
            session.print(|out| writeln!(out))?;
        }
        session.value(answer)?;
    }
    match count {
        Some(count) if done < count => {
            Err(Failure::usage(format_args!("the input ends before case {}", done + 1)))
        }
        _ => Ok(()),
    }
}

/// Reads one case and answers it, unless it is the mark that ends the input.
fn answer(problem: Problem, case: u64, input: &mut Tokens, session: &mut Session) -> Result<Option<String>> {
    use Problem::*;
    let parse = if problem == Uva763 { Zeckendorf::parse_loose } else { Int::from_str };
    let is_pair = matches!(problem, Hdu2486 | Poj1067 | Nod1185 | Hdu2177 | Uva763);
    let n = &input.number(session, parse)?;
    let m = &if is_pair { input.number(session, parse)? } else { Int::ZERO };
    if matches!(problem, Hdu2516 | Hdu2177) && n.is_zero() && m.is_zero() {
        return Ok(None);
    }
    solve(problem, case, n, m, session).map(Some).map_err(|failure| input.blame(failure))
}

fn solve(problem: Problem, case: u64, n: &Int, m: &Int, session: &Session) -> Result<String> {
    let (fibonacci, classic) = (&nim::Rules::default(), &wythoff::Rules::default());
    let either = |wins, [win, loss]: [&str; 2]| if wins { win } else { loss }.to_owned();
    Ok(match problem {
        Problem::Bzoj2275 => smallest_move(fibonacci, n, &Cap::WholePile, session)?
            .ok_or_else(|| Failure::usage("the pile is empty, so there is no move"))?
            .to_string(),
        Problem::Hdu2516 => either(
            smallest_move(fibonacci, n, &Cap::AllButOne, session)?.is_some(),
            ["First win", "Second win"],
        ),
        Problem::Hdu2486 => {
            let take =
                smallest_move(&nim::Rules::with_factor(m.clone(), 1.into())?, n, &Cap::AllButOne, session)?;
            take.map_or_else(|| format!("Case {case}: lose"), |take| format!("Case {case}: {take}"))
        }
        Problem::Poj1067 => either(wins(classic, n, m, session)?, ["1", "0"]),
        Problem::Nod1185 => either(wins(classic, n, m, session)?, ["A", "B"]),
        Problem::Hdu2177 => winning_moves(n.min(m), n.max(m), session)?,
        Problem::Uva948 => format!("{n} = {} (fib)", encode(n, session)?),
        Problem::Uva763 => encode(&(n + m), session)?.to_string(),
        Problem::Cf126d => encode(n, session)?.representations().to_string(),
    })
}

/// The move on both piles, then that on the larger, then that on the smaller, with no line twice.
fn winning_moves(small: &Int, large: &Int, session: &Session) -> Result<String> {
    let mut moves = solution(&wythoff::Rules::default(), small, large, session)?.moves;
    moves.sort_by_key(|(x, y)| (y == large, x == small));
    let mut lines = vec![u8::from(!moves.is_empty()).to_string()];
    for (x, y) in &moves {
        let line = format!("{} {}", x.min(y), x.max(y));
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    Ok(lines.join("\n"))
}

fn encode(n: &Int, session: &Session) -> Result<Zeckendorf> {
    let form = Zeckendorf::encode(n)?;
    session.verify(|| form.verify_encoding(n))?;
    Ok(form)
}

/// Stdin, split at white space.
struct Tokens {
    lines: Lines,
    /// The line in hand, where its unread part starts, and its number.
    text: String,
    start: usize,
    line: u64,
}

impl Tokens {
    fn has_more(&mut self, session: &mut Session) -> Result<bool> {
        if self.start < self.text.len() {
            return Ok(true);
        }
        let line = self.lines.next(&mut self.text, &mut || Ok(session.flush()?))?;
        (self.start, self.line) = (0, line.unwrap_or(self.line));
        Ok(line.is_some())
    }

    fn number(&mut self, session: &mut Session, parse: fn(&str) -> zeckon::Result<Int>) -> Result<Int> {
        if !self.has_more(session)? {
            return Err(self.blame(Failure::usage("the input ends where a number should be")));
        }
        let unread = &self.text[self.start..];
        let (token, rest) = unread.split_once(is_blank).unwrap_or((unread, ""));
        self.start = self.text.len() - rest.trim_start_matches(is_blank).len();
        let number = parse(token).and_then(|n| session.limit().check(&n).map(|()| n));
        number.map_err(|error| self.blame(error.into()))
    }

    fn count(&mut self, session: &mut Session) -> Result<u64> {
        let count = self.number(session, Int::from_str)?;
        u64::try_from(&count).map_err(|error| self.blame(Failure::from(error).at("the number of cases")))
    }

    fn blame(&self, failure: Failure) -> Failure {
        failure.on_line(self.line)
    }
}
