//! `--only`, `--allow`, `--warn` and `--deny`. As with rustc, the last level given to a rule wins.

use clap::{Arg, ArgAction, ArgMatches, Command};
use opbook_check::{Level, Rule, Settings};

const FLAGS: [(&str, Level, &str); 3] = [
    ("allow", Level::Allow, "Turn a rule off"),
    ("warn", Level::Warn, "Make a rule's findings warnings"),
    ("deny", Level::Deny, "Make a rule's findings errors"),
];

pub(super) struct Levels {
    /// In the order given, which a derived parser would lose.
    levels: Vec<(usize, &'static Rule, Level)>,
    only: Vec<&'static Rule>,
}

impl Levels {
    pub(super) fn apply(&self, settings: &mut Settings) {
        for &(_, rule, level) in &self.levels {
            settings.set_level(rule, level);
        }
        if !self.is_restricted() {
            return;
        }
        for rule in Rule::all() {
            let is_named = self.only.iter().any(|only| only.name == rule.name);
            if is_named && settings.level(rule) == Level::Allow {
                let is_off = rule.level == Level::Allow;
                settings.set_level(rule, if is_off { Level::Warn } else { rule.level });
            } else if !is_named && rule.name != "unread-definitions" {
                settings.set_level(rule, Level::Allow);
            }
        }
    }

    pub(super) fn asks_only_for(&self, rule: &str) -> bool {
        self.is_restricted() && self.only.iter().all(|only| only.name == rule)
    }

    /// Whether `--only` was given.
    pub(super) fn is_restricted(&self) -> bool {
        !self.only.is_empty()
    }
}

impl clap::Args for Levels {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str, help: &'static str| {
            let flag = Arg::new(name).long(name).value_name("RULE").help(help);
            flag.action(ArgAction::Append).value_delimiter(',').value_parser(Rule::named)
        };
        let only = flag("only", "Report and mend only this rule's findings, its notes too");
        command.arg(only).args(FLAGS.map(|(name, _, help)| flag(name, help)))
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
        let only = matches.get_many::<&'static Rule>("only").into_iter().flatten();
        Ok(Levels { levels, only: only.copied().collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Levels::from_arg_matches(matches)?;
        Ok(())
    }
}
