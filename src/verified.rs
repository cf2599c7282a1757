//! The outcome of checking an answer by a second route.

/// The outcome of a check by another route than the one that found the answer. Of several, the least holds for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[must_use]
pub enum Verified {
    /// The other route gave another answer.
    No,
    /// No difference was found, but the other route cannot reach all of the answer.
    Partly,
    /// The other route gave the same answer.
    Yes,
}

impl Verified {
    /// The outcome of a comparison that `is_whole` if an independent route gave all of the answer.
    pub fn by(agrees: bool, is_whole: bool) -> Self {
        if agrees && !is_whole { Self::Partly } else { agrees.into() }
    }
}

impl From<bool> for Verified {
    fn from(agrees: bool) -> Self {
        if agrees { Self::Yes } else { Self::No }
    }
}

/// `None` says that the other route settled nothing.
impl From<Option<bool>> for Verified {
    fn from(agrees: Option<bool>) -> Self {
        agrees.map_or(Self::Partly, Self::from)
    }
}
