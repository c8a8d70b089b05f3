//! A flag for each pass, such as `--canonicalize` or `--tosa-to-arith=include-apply-rescale`.

use clap::{Arg, ArgAction, ArgMatches, Command};

/// The passes on the command line, in its order, each in a pipeline's notation.
pub(super) struct Passes(Vec<String>);

impl Passes {
    pub(super) fn pipeline(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| self.0.join(","))
    }
}

impl clap::Args for Passes {
    fn augment_args(command: Command) -> Command {
        command.args(opbook_dialects::natives().passes().iter().map(|pass| {
            Arg::new(pass.name)
                .long(pass.name)
                .help(pass.summary)
                .help_heading("Passes")
                .action(ArgAction::Append)
                .value_name("OPTIONS")
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Passes {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for pass in opbook_dialects::natives().passes() {
            let places = matches.indices_of(pass.name).into_iter().flatten();
            let options = matches.get_many::<String>(pass.name).into_iter().flatten();
            given.extend(places.zip(options.map(|options| format!("{}{{{options}}}", pass.name))));
        }
        given.sort();
        Ok(Self(given.into_iter().map(|(_, pass)| pass).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
