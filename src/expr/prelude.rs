//! Finds the definitions in `prelude.gp`: the built-in functions that are written in the language itself.

const PRELUDE: &str = include_str!("prelude.gp");

/// A definition of the prelude: its name, its line of help if it has one, and the text after its name.
fn definition_of(name: &str) -> Option<(&'static str, Option<&'static str>, &'static str)> {
    PRELUDE.split("\n\n").skip(1).find_map(|paragraph| {
        let comment = paragraph.strip_prefix("\\\\ ").and_then(|rest| rest.split_once('\n'));
        let definition = comment.map_or(paragraph, |(_, definition)| definition);
        let (known, rest) = definition.split_at(definition.find('(')?);
        known.eq_ignore_ascii_case(name).then_some((known, comment.map(|(help, _)| help), rest))
    })
}

/// A line of help on a function of the prelude.
pub(super) fn help(name: &str) -> Option<String> {
    definition_of(name).and_then(|(name, help, _)| Some(format!("{name}{}", help?)))
}

/// The parameters and the body of the function `name`. Only our own code sees the helpers.
pub(super) fn source(name: &str, sees_helpers: bool) -> Option<String> {
    let own = definition_of(name).filter(|(_, help, _)| sees_helpers || help.is_some());
    own.map(|(.., text)| text.to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_function_of_the_prelude_is_in_the_manual() {
        let manual =
            [include_str!("../../docs/expressions.md"), include_str!("../../docs/programs.md")].concat();
        let definitions = super::PRELUDE.lines().filter(|line| line.starts_with(char::is_alphabetic));
        for (name, _) in definitions.filter_map(|line| line.split_once('(')) {
            let is_there = manual.contains(&format!("`{name}(")) || manual.contains(&format!("`{name}`"));
            assert_eq!(super::help(name).is_some(), is_there, "{name}");
        }
    }
}
