//! Runs a program on one input, as a judge would: from a file, into files, and within limits.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{Case, Failure, Options};
use crate::search::Run;
use crate::{Error, Result};

/// The most bytes that a program may write on either stream.
const MOST_OUTPUT: u64 = 16 << 20;
/// The bytes at the end of a stream that are read.
const READ_OUTPUT: u64 = 2000;

/// How a program failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It gave this wrong answer.
    Answer(i64),
    /// It did not end with success.
    Crash(ExitStatus),
    /// It did not end in time.
    TimeOut,
    /// It wrote more than 16 MiB.
    Endless,
    /// Its output, which ends like this, is not one whole number.
    NotANumber(String),
}

/// A program and all that it starts, which are ended when this is dropped.
struct Family(Box<dyn ChildWrapper>);

impl Drop for Family {
    fn drop(&mut self) {
        _ = self.0.start_kill();
        _ = self.0.wait();
    }
}

fn start(options: &Options, input: &str, [output, errors]: &[File; 2]) -> io::Result<Family> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    let (program, arguments) = options.command.split_first().ok_or(io::ErrorKind::NotFound)?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(file).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn().map(Family)
}

/// The end of a stream, after `…` if there was more.
fn end_of(mut stream: &File) -> io::Result<String> {
    let skipped = stream.seek(SeekFrom::Start(stream.metadata()?.len().saturating_sub(READ_OUTPUT)))?;
    let mut bytes = Vec::new();
    stream.take(READ_OUTPUT).read_to_end(&mut bytes)?;
    Ok(format!("{}{}", if skipped > 0 { "…" } else { "" }, String::from_utf8_lossy(&bytes).trim()))
}

/// Returns `None` if the program is right. Ends it early, as if it timed out, once its answer `is_moot`.
pub(super) fn judge(case: Case, options: &Options, run: &Run, is_moot: impl Fn() -> bool) -> Result<Option<Failure>> {
    let attempt = || {
        let streams = [tempfile::tempfile()?, tempfile::tempfile()?];
        let (began, mut family) = (run.elapsed(), start(options, &case.input(), &streams)?);
        let fault = loop {
            let (status, taken) = (family.0.try_wait()?, run.elapsed() - began);
            match status {
                Some(status) => break (!status.success()).then_some(Fault::Crash(status)),
                None if taken > options.timeout || is_moot() => break Some(Fault::TimeOut),
                None if streams[0].metadata()?.len().max(streams[1].metadata()?.len()) > MOST_OUTPUT => {
                    break Some(Fault::Endless);
                }
                None => std::thread::sleep((taken / 8).clamp(Duration::from_micros(100), Duration::from_millis(10))),
            }
        };
        drop(family);
        let output = end_of(&streams[0])?;
        let fault = fault.or_else(|| match output.parse() {
            Ok(answer) => (answer != case.answer() as i64).then_some(Fault::Answer(answer)),
            Err(_) => Some(Fault::NotANumber(output)),
        });
        let error_output = end_of(&streams[1])?;
        Ok(fault.map(|fault| Failure { case, fault, error_output }))
    };
    attempt().map_err(|cause| {
        let program = options.command.first().map(|program| program.to_string_lossy()).unwrap_or_default();
        let help = "give the program and its arguments after `--`, unquoted, like `-- ./a.out` or `-- python3 main.py`";
        Error::io(format_args!("run `{program}`"), cause, help)
    })
}
