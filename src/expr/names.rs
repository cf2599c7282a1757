//! What the name of a function shows: which names are valid, and which make it the subject of a table.

/// Whether `text` is a letter followed by letters, digits and underscores.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The names of a function that tests for the members of a set.
pub(super) const SETS: [&str; 3] = ["is", "isok", "ok"];

pub(super) fn is_numbered(name: &str) -> bool {
    crate::catalogue::named(name).is_some()
}

pub(super) fn is_numbered_set(name: &str) -> bool {
    name.starts_with("isA") || name.starts_with("is_A")
}

pub(super) fn is_list(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words = ["list", "first", "upto", "up_to", "seq", "vec", "terms"];
    words.iter().any(|word| name.starts_with(word) || name.ends_with(word))
}

/// Whether a function of this name is meant even if the program never calls it.
pub(super) fn is_chosen_by_name(name: &str) -> bool {
    matches!(name, "a" | "T")
        || SETS.contains(&name)
        || is_numbered(name)
        || is_numbered_set(name)
        || is_list(name)
}
