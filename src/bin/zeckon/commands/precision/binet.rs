//! `zeckon precision binet`.

use zeckon::precision::{self, Format};

use super::arguments::Float;
use super::{explain, with_fields};
use crate::failure::{Failure, Result};
use crate::session::Session;

pub fn run(float: &Float, session: &mut Session) -> Result {
    let arithmetic = float.arithmetic(session)?.unwrap_or(Format::F64.into());
    let format = arithmetic.format().ok_or_else(|| {
        Failure::usage("--float: with nothing rounded, Binet's formula is never wrong")
            .hint("name a format, such as f64")
    })?;
    let binet = precision::binet(format)?;
    session.verify(|| binet.verify(format))?;
    let steps = [
        ("phi", &binet.phi),
        ("sqrt(5)", &binet.sqrt5),
        ("power", &binet.power),
        ("quotient", &binet.quotient),
    ];
    let mut lines = vec![explain::headline(&binet.failure, &arithmetic, None)];
    lines.extend(explain::table(
        steps.map(|(name, step)| (name, Ok(&step.value), step.direction, false)),
        format,
    )?);
    with_fields(Some(&binet.failure), |fields| session.answer(lines.join("\n"), &fields))
}
