//! Ways to write a number in digits whose weights grow like those of a continued fraction.
//!
//! Six systems have the digits 0 and 1, and weights that grow like φ. Each reduces to the Zeckendorf conversion and a
//! few products. [`Ostrowski`] numeration takes its weights from any irrational number, and [`Pisot`] from a recurrence. All take O(M(n) log n) time in
//! both directions, and all implement [`Numeration`]. Digits are printed and parsed most significant first, except in
//! [`Code`].

mod base_phi;
mod checksum;
mod code;
mod common;
pub(crate) mod digits;
mod lazy;
mod lucas;
mod named;
mod nega;
mod operation;
mod ostrowski;
mod pisot;
mod powers;
mod systems;
mod zeckendorf;

pub use base_phi::BasePhi;
pub use code::Code;
pub use common::{LooseDigits, Numeration};
pub use lazy::Lazy;
pub use lucas::Lucas;
pub use named::System;
pub use nega::Nega;
pub use operation::Operation;
pub use ostrowski::{Ostrowski, OstrowskiBase};
pub use pisot::{DigitSystem, Pisot};
pub(crate) use pisot::{MOST_LETTERS, Origin};
pub use zeckendorf::Zeckendorf;

/// What a form has in common with the others that are one plain string of [`digits::Digits`].
macro_rules! plain_digits {
    ($Form:ident) => {
        impl $Form {
            /// The number of digits as printed, so 1 for zero.
            pub fn length(&self) -> u64 {
                self.0.len().max(1)
            }

            /// The number of ones.
            pub fn weight(&self) -> u64 {
                self.0.weight()
            }
        }

        impl std::fmt::Display for $Form {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.0, f)
            }
        }

        impl std::fmt::Debug for $Form {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({self})", stringify!($Form))
            }
        }
    };
}
use plain_digits;
