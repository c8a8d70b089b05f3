//! The `.npy` files of a run: its arguments, and what its results should be.

use std::fs::File;
use std::path::Path;

use opbook_exec::{Machine, npy};
use opbook_ir::{Error, OpRef, Type, Value};

use super::{Args, watch};
use crate::outcome::{Failure, Outcome};

/// The name of a result in `--output-dir`.
pub(super) fn result_name(number: usize) -> String {
    format!("result{number}.npy")
}

/// Reads a value of type `ty`, which messages call `what`.
pub(super) fn load(
    path: &Path,
    ty: &Type,
    machine: &Machine<'_>,
    what: &str,
) -> Result<npy::Array, Failure> {
    let file = File::open(path)
        .map_err(|error| Failure::Usage(format!("cannot read {}: {error}", path.display())))?;
    npy::read(file, &machine.stored(ty), &machine.budget).map_err(|error| {
        let help = if let npy::Error::Tensor(error) = &error { error.help() } else { None };
        let help = help.map(|help| format!("; {help}")).unwrap_or_default();
        Failure::Input(format!("{}, for {what}: {error}{help}", path.display()))
    })
}

/// The refusal of an unsigned value in `array` that an op would read from `argument` as negative.
pub(super) fn misread_sign(
    root: OpRef<'_>,
    argument: Value,
    array: &npy::Array,
    path: &Path,
) -> Option<Error> {
    let position = array.first_beyond_signed()?;
    let reader = root.at(opbook_dialects::signed_reader(root, argument)?);
    let tensor = &array.tensor;
    let error = reader.error(format_args!(
        "would read the {} at element {:?} of {} as {}",
        tensor.bits(position),
        tensor.index_of(position),
        path.display(),
        tensor.integer(position),
    ));
    Some(error.with_help(
        "TOSA's integers are signed: pass the input through a `tosa.rescale` with \
         `input_unsigned = true`, or save it with a signed type if these bits are meant",
    ))
}

/// Refuses a call that would write over a file of `--expect`.
pub(super) fn protect_expected(args: &Args, results: usize) -> Outcome {
    let real = |path: &Path| path.canonicalize().ok();
    let outputs = args.output_dir.iter().flat_map(|folder| {
        (0..results).filter_map(move |number| real(&folder.join(result_name(number))))
    });
    let outputs: Vec<_> = outputs.collect();
    let dumps = args.dump_intermediates.as_deref().and_then(real);
    for path in &args.expect {
        let Some(file) = real(path) else { continue };
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let flag = if outputs.contains(&file) {
            "--output-dir"
        } else if file.parent() == dumps.as_deref() && watch::may_write(&name) {
            "--dump-intermediates"
        } else {
            continue;
        };
        return Err(Failure::Usage(format!(
            "{flag} would overwrite {}, which --expect names; choose another folder",
            path.display()
        )));
    }
    Ok(())
}
