//! The `plot` of `wythoff` and of `rules`.

use zeckon::Verified;
use zeckon::games::{Board, Game, Position};

use crate::failure::Result;
use crate::input::Arg;
use crate::session::Session;

#[derive(clap::Args)]
#[group(id = "board")]
pub struct Args {
    /// The largest pile
    #[arg(long, alias = "to", value_name = "N", default_value = "60", allow_hyphen_values = true)]
    size: Arg,

    /// Colour each cell by its Grundy value, and print the values up to size 30
    #[arg(long)]
    grundy: bool,
}

/// Draws a game. `verify` checks a list of losing positions.
pub fn plot<V: Into<Verified>>(
    game: &dyn Game,
    args: &Args,
    session: &mut Session,
    verify: impl Fn(u32, &[Position]) -> zeckon::Result<V>,
) -> Result {
    let board = Board::new(game, session.count("--size", &args.size)?, args.grundy)?;
    session
        .verify_or_warn("--verify checks only the smaller piles of this board", || board.verify(verify))?;
    session.value(board.svg()?.trim_end())
}
