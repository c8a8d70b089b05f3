//! Runs the user's tool where it can do no harm, and never lets it outlive us.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Bounds on what a tool that has gone astray can make us hold.
const LONGEST_LINE: u64 = 1 << 20;
const LONGEST_OUTPUT: u64 = 256 << 20;

/// How a run came to its end.
pub(super) enum Ending {
    Exited { status: ExitStatus, output: String },
    TimedOut,
}

/// Runs `program` in an empty temporary folder, with `input` on its standard input.
///
/// `on_line` gets each line of standard error, and may grant time: the run is ended when the time
/// last granted is up, `patience` to begin with.
pub(super) fn run(
    program: &Path,
    arguments: &[&str],
    input: String,
    patience: Duration,
    mut on_line: impl FnMut(&str) -> Option<Duration>,
) -> io::Result<Ending> {
    let folder = tempfile::Builder::new().prefix("opbook-").tempdir()?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder.path());
    command.envs(["TMPDIR", "TMP", "TEMP"].map(|variable| (variable, folder.path())));
    // A stack trace takes seconds to symbolise, and nobody will read it.
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1").env("LLVM_DISABLE_CRASH_REPORT", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut family = Family::start(&mut command, folder.path())?;
    let tool = &mut family.tool;
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (tool.stdin.take(), tool.stdout.take(), tool.stderr.take())
    else {
        unreachable!("all three are piped")
    };

    // These threads end when the pipes close, which is at the latest when `family` is dropped.
    thread::spawn(move || stdin.write_all(input.as_bytes()).is_ok());
    let output = thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = stdout.take(LONGEST_OUTPUT).read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    });
    let (sender, lines) = mpsc::sync_channel(1024);
    thread::spawn(move || {
        let (mut stderr, mut line) = (BufReader::new(stderr), Vec::new());
        while stderr.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|n| n > 0)
            && sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok()
        {
            line.clear();
        }
    });

    let mut deadline = Instant::now() + patience;
    let mut pause = Duration::from_micros(200);
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        match lines.recv_timeout(left.min(Duration::from_millis(100))) {
            Ok(line) => deadline = on_line(&line).map_or(deadline, |more| Instant::now() + more),
            // A child of the tool may hold the pipe open after the tool has gone.
            Err(RecvTimeoutError::Timeout) if family.tool.try_wait()?.is_some() => family.end(),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                if let Some(status) = family.tool.try_wait()? {
                    family.end();
                    return Ok(Ending::Exited {
                        status,
                        output: output.join().unwrap_or_default(),
                    });
                }
                thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_millis(20));
            }
        }
    }
    Ok(Ending::TimedOut)
}

/// The tool, and whatever it starts.
struct Family {
    tool: Child,
    /// Leads the tool's process group, and kills the group when its own input closes. That
    /// happens however we end, even by a signal that cannot be caught.
    warden: Option<Child>,
}

impl Family {
    fn start(command: &mut Command, folder: &Path) -> io::Result<Family> {
        let mut warden = post_warden(command, folder);
        match command.spawn() {
            Ok(tool) => Ok(Family { tool, warden }),
            Err(error) => {
                dismiss(&mut warden);
                Err(error)
            }
        }
    }

    fn end(&mut self) {
        dismiss(&mut self.warden);
        let _ = self.tool.kill();
        let _ = self.tool.wait();
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.end();
    }
}

fn dismiss(warden: &mut Option<Child>) {
    if let Some(mut warden) = warden.take() {
        // A line tells it that we are alive, and will remove the folder ourselves.
        let _ = warden.stdin.take().map(|mut input| input.write_all(b"\n"));
        let _ = warden.wait();
    }
}

#[cfg(unix)]
fn post_warden(tool: &mut Command, folder: &Path) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    let mut warden = Command::new("/bin/sh");
    warden.args(["-c", r#"read _ || rm -rf -- "$1"; kill -s KILL 0"#, "opbook-warden"]).arg(folder);
    warden.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let warden = warden.spawn().ok()?;
    tool.process_group(warden.id().cast_signed());
    Some(warden)
}

/// Elsewhere Ctrl-C reaches every process of the console.
#[cfg(not(unix))]
fn post_warden(_: &mut Command, _: &Path) -> Option<Child> {
    None
}
