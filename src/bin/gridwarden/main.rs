//! The command line. It only translates between flags and streams and the library.

mod args;
mod console;
mod progress;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use clap::Parser;
use gridwarden::write::Report;
use gridwarden::{Cancel, Control, Error, Job, Map, Result, Status, contain, read, watch};
use signal_hook::consts::SIGINT;

use args::{Command, Common};

const NO_PLAN: u8 = 1;
const BAD_INPUT: u8 = 2;
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let start = Instant::now();
    let command = Command::parse();
    let (Command::Watch { common, .. } | Command::Contain { common, .. }) = &command;
    let path = common.map.as_deref().filter(|&path| path != Path::new("-"));
    let invocation = Invocation { common, path, start, interrupted: Arc::default() };
    ExitCode::from(invocation.run(&command).unwrap_or_else(|error| {
        console::complain(&error, &path.map_or("standard input".into(), Path::to_string_lossy));
        BAD_INPUT
    }))
}

struct Invocation<'a> {
    common: &'a Common,
    path: Option<&'a Path>,
    start: Instant,
    interrupted: Arc<AtomicBool>,
}

impl Invocation<'_> {
    /// Returns the exit status.
    fn run(&self, command: &Command) -> Result<u8> {
        let reading = &self.common.reading;
        match command {
            Command::Watch { options, .. } => {
                let map = self.read(Job::Watch)?;
                let outcome = self.search(|control| watch::solve(&map, options, control))?;
                self.finish(&Report::watch(&map, reading, options, &outcome))
            }
            Command::Contain { options, .. } => {
                let map = self.read(Job::Contain)?;
                let outcome = self.search(|control| contain::solve(&map, options, control))?;
                self.finish(&Report::contain(&map, reading, options, &outcome))
            }
        }
    }

    fn is_showing(&self) -> bool {
        !self.common.quiet && (self.common.show || std::io::stderr().is_terminal())
    }

    fn read(&self, job: Job) -> Result<Map> {
        let reading = self.common.reading.clone();
        if let Some(path) = self.path {
            return read::file(path, job, &reading);
        }
        if std::io::stdin().is_terminal() && !self.common.quiet {
            console::say("Type or paste the map, then press Ctrl-D (on Windows, Ctrl-Z and Enter).");
        }
        let read = move || read::stream(std::io::stdin().lock(), job, &reading);
        let Some(limit) = self.common.time_limit else { return read() };
        // A pipe can stall, and a read cannot be interrupted. Even a limit of 0 gets a moment for input that is there.
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(read()));
        receiver.recv_timeout(limit.max(std::time::Duration::from_millis(150))).unwrap_or_else(|_| {
            Err(Error::new("standard input did not end within the time limit", "allow more time, or give a map file"))
        })
    }

    fn search<T>(&self, solve: impl FnOnce(&Control) -> T) -> T {
        // The first Ctrl-C sets the flag, and a second one finds it set. Without the handlers, the first ends the run.
        _ = signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), self.interrupted.clone());
        _ = signal_hook::flag::register(SIGINT, self.interrupted.clone());
        let control = Control {
            time_limit: self.common.time_limit.map(|limit| limit.saturating_sub(self.start.elapsed())),
            cancel: self.interrupted.clone().into(),
            threads: self.common.threads,
            seed: self.common.seed,
            progress: None,
        };
        if self.is_showing() {
            progress::while_showing(self.start, |progress| solve(&Control { progress: Some(progress), ..control }))
        } else {
            solve(&control)
        }
    }

    fn finish(&self, report: &Report) -> Result<u8> {
        if self.is_showing() {
            console::show(report);
        } else if report.status() != Status::Optimal {
            console::say(&report.verdict());
        }
        match report.value() {
            _ if self.common.json => console::answer(&report.json())?,
            Some(value) => console::answer(&value.to_string())?,
            None => {}
        }
        Ok(match report.value() {
            _ if Cancel::from(self.interrupted.clone()).is_cancelled() => INTERRUPTED,
            Some(_) => 0,
            None => NO_PLAN,
        })
    }
}
