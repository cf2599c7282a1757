//! `zeckon nim`.

mod text;

use std::sync::{Mutex, PoisonError};

use zeckon::Int;
use zeckon::games::nim::{Cap, GrundyTable, Rules, verify};

use crate::failure::{Failure, Result};
use crate::input::Arg;
use crate::output::json::Field;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  zeckon nim 17 --all\n  zeckon nim 11 --cap 7 --grundy\n  \
                        zeckon nim 10^100 --factor 5/2 --json")]
pub struct Args {
    /// The number of counters
    #[arg(allow_hyphen_values = true)]
    pile: Arg,
    /// At most R may be taken now, as in the middle of a game
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    cap: Option<Arg>,
    /// The first move may take the whole pile
    #[arg(long, conflicts_with = "cap")]
    whole_pile: bool,
    #[command(flatten)]
    variant: Variant,
    /// Give every winning move
    #[arg(long)]
    all: bool,
    /// Give the Grundy value
    #[arg(long)]
    grundy: bool,
}

#[derive(clap::Args)]
#[group(id = "nim-variant")]
pub struct Variant {
    /// A move takes at most K times the one before, for a rational K of at least 1 [default: 2]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    factor: Option<Arg>,
}

impl Variant {
    pub fn rules(&self, session: &Session) -> Result<Rules> {
        let read = |factor| {
            let ratio = session.real(factor)?.as_ratio();
            let (numerator, denominator) =
                ratio.ok_or_else(|| Failure::usage("the factor must be rational, such as 3, 5/2 or 2.5"))?;
            Ok(Rules::with_factor(numerator, denominator)?)
        };
        self.factor
            .as_ref()
            .map_or(Ok(Rules::default()), read)
            .map_err(|failure: Failure| failure.at("--factor"))
    }
}

/// A position and what was found about it.
struct Answer<'a> {
    rules: &'a Rules,
    pile: &'a Int,
    cap: &'a Cap,
    /// The smallest winning move, or `all` of them.
    moves: Vec<Int>,
    all: bool,
    grundy: Option<u32>,
}

pub fn run(args: Args, session: &mut Session) -> Result {
    let rules = &args.variant.rules(session)?;
    let cap = &match &args.cap {
        Some(most) => Cap::AtMost(session.int(most).map_err(|failure| failure.at("--cap"))?),
        None if args.whole_pile => Cap::WholePile,
        None => Cap::AllButOne,
    };
    let table = Mutex::new(GrundyTable::new(rules.clone()));
    let table = || table.lock().unwrap_or_else(PoisonError::into_inner);
    session.each(&args.pile, |session, pile| {
        let pile = &pile.int()?;
        let grundy = args.grundy.then(|| table().value(pile, cap)).transpose()?;
        let moves = if args.all {
            let moves = rules.winning_moves(pile, cap)?;
            session.verify(|| verify::winning_moves(rules, pile, cap, &moves))?;
            moves
        } else {
            smallest_move(rules, pile, cap, session)?.into_iter().collect()
        };
        if let Some(value) = grundy {
            session.verify(|| {
                zeckon::games::verify::grundy(rules, &mut *table(), &[pile.clone(), cap.most(pile)], value)
            })?;
        }
        print(&Answer { rules, pile, cap, moves, all: args.all, grundy }, session)
    })
}

/// The smallest winning move, checked if `--verify` asks for it.
pub fn smallest_move(rules: &Rules, pile: &Int, cap: &Cap, session: &Session) -> Result<Option<Int>> {
    let take = rules.smallest_winning_move(pile, cap)?;
    session.verify(|| verify::smallest_winning_move(rules, pile, cap, take.as_ref()))?;
    Ok(take)
}

fn print(answer: &Answer, session: &mut Session) -> Result {
    let (winning, take) = (!answer.moves.is_empty(), answer.moves.first());
    let mut fields: Vec<(&str, &dyn Field)> = vec![("winning", &winning), ("take", &take)];
    if answer.all {
        fields.push(("moves", &answer.moves));
    }
    if let Some(value) = &answer.grundy {
        fields.push(("grundy", value));
    }
    if session.is_batch() || session.json() {
        session.answer(text::Line(answer), &fields)
    } else {
        session.answer(text::Explanation::new(answer)?, &fields)
    }
}
