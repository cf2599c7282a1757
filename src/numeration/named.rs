//! The numerations by name.

use std::str::FromStr;

use super::DigitSystem;
use crate::{Error, Result};

/// A numeration that a name picks, such as `lazy`, `tribonacci`, `10` or `2,2`.
#[derive(Clone, Debug, PartialEq)]
pub enum System {
    /// [`Zeckendorf`](super::Zeckendorf), under any of its names.
    Zeckendorf,
    /// [`Lazy`](super::Lazy).
    Lazy,
    /// [`Nega`](super::Nega).
    Nega,
    /// [`Lucas`](super::Lucas).
    Lucas,
    /// [`BasePhi`](super::BasePhi).
    Phi,
    /// [`Code`](super::Code).
    Code,
    /// [`Pisot`](super::Pisot), with its weights.
    Pisot(DigitSystem),
}

impl FromStr for System {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match &name.to_lowercase()[..] {
            "zeck" | "zeckendorf" => Self::Zeckendorf,
            "lazy" => Self::Lazy,
            "nega" => Self::Nega,
            "lucas" => Self::Lucas,
            "phi" => Self::Phi,
            "code" => Self::Code,
            _ => match name.parse::<DigitSystem>()? {
                own if own == DigitSystem::zeckendorf() => Self::Zeckendorf,
                own => Self::Pisot(own),
            },
        })
    }
}
