//! The program's own `--help`, which groups the commands and fits one screen.

use std::fmt::Write;

use clap::Command;

/// Every command belongs to one of these.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Calculate", &["eval", "run", "repl", "fib", "lucas", "cf", "zeck", "ostrowski"]),
    ("Sequences", &["table", "oeis", "recurrence", "beatty"]),
    ("Proofs and floating point", &["prove", "automaton", "precision"]),
    ("Games and graphs", &["nim", "wythoff", "rules", "game", "kernel", "judge"]),
    ("Help", &["completions", "man"]),
];

const WIDTH: usize = 80;

/// `program` with that help. clap itself has only one list of commands.
pub fn grouped(program: Command) -> Command {
    let (heading, name) = (*program.get_styles().get_header(), *program.get_styles().get_literal());
    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (group, members) in GROUPS {
        let _ = writeln!(page, "{heading}{group}:{heading:#}");
        for command in members.iter().filter_map(|member| program.find_subcommand(member)) {
            let about = command.get_about().unwrap_or_default();
            let _ = writeln!(page, "  {name}{:<12}{name:#} {about}", command.get_name());
        }
    }
    let mut line = String::new();
    let _ =
        writeln!(page, "{heading}Flags of every command (zeckon COMMAND --help explains them):{heading:#}");
    for flag in program.get_arguments().filter_map(|arg| arg.get_long()).chain(["version"]) {
        if line.len() + "  --".len() + flag.len() > WIDTH {
            let _ = writeln!(page, "{}", std::mem::take(&mut line));
        }
        line += &format!("  --{flag}");
    }
    program.long_about(None).help_template(page + &line + "{after-help}")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::Cli;

    #[test]
    fn every_command_is_listed_once_on_one_screen() {
        let help = grouped(Cli::command()).term_width(WIDTH).render_long_help().to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("  {} ", command.get_name());
            assert_eq!(help.lines().filter(|line| line.starts_with(&start)).count(), 1, "{start}");
            assert!(help.contains(&command.get_about().unwrap().to_string()), "{start} is wrapped");
        }
        assert!(help.lines().count() <= 40, "{help}");
    }
}
