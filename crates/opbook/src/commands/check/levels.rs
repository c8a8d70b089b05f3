//! `--allow`, `--warn` and `--deny`. As with rustc, the last one to name a rule wins.

use clap::{Arg, ArgAction, ArgMatches, Command};
use opbook_check::{Level, Rule, Settings};

const FLAGS: [(&str, Level, &str); 3] = [
    ("allow", Level::Allow, "Turn a rule off"),
    ("warn", Level::Warn, "Make a rule's findings warnings"),
    ("deny", Level::Deny, "Make a rule's findings errors"),
];

/// In the order given, which a derived parser would lose.
pub(super) struct Levels(Vec<(usize, &'static Rule, Level)>);

impl Levels {
    pub(super) fn apply(&self, settings: &mut Settings) {
        self.0.iter().for_each(|&(_, rule, level)| settings.set_level(rule, level));
    }
}

impl clap::Args for Levels {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(name, _, help)| {
            let flag = Arg::new(name).long(name).value_name("RULE").help(help);
            flag.action(ArgAction::Append).value_delimiter(',').value_parser(Rule::named)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Levels::augment_args(command)
    }
}

impl clap::FromArgMatches for Levels {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Levels, clap::Error> {
        let mut levels = Vec::new();
        for (name, level, _) in FLAGS {
            let rules = matches.get_many::<&'static Rule>(name).into_iter().flatten();
            let places = matches.indices_of(name).into_iter().flatten();
            levels.extend(places.zip(rules).map(|(place, &rule)| (place, rule, level)));
        }
        levels.sort_by_key(|&(place, ..)| place);
        Ok(Levels(levels))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Levels::from_arg_matches(matches)?;
        Ok(())
    }
}
