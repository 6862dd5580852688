//! The command line. It only translates between flags and streams and the library.

mod args;
mod console;
mod progress;
mod question;
mod stress;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Instant;

use clap::Parser;
use gridwarden::write::{Answer, Destination, Format, Report};
use gridwarden::{Control, Error, Job, Map, Result, read};
use signal_hook::consts::SIGINT;

use args::{Command, Common};
use question::Question;

/// No plan exists or was found, or a plan or program is at fault.
const FAULT: u8 = 1;
const BAD_INPUT: u8 = 2;
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let start = Instant::now();
    let invocation = |common| Invocation { common, start, interrupted: Arc::default() };
    let status = match Command::parse() {
        Command::Watch { options, common } => invocation(common).run(options),
        Command::Contain { options, common } => invocation(common).run(options),
        Command::Stress(args) => stress::run(args),
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        console::complain(&error);
        BAD_INPUT
    }))
}

struct Invocation {
    common: Common,
    start: Instant,
    interrupted: Arc<AtomicBool>,
}

impl Invocation {
    /// Returns the exit status.
    fn run<Q: Question>(&self, given: Q) -> Result<u8> {
        let Common { reading, check, export, output, preview, .. } = &self.common;
        let saved = check.as_ref().map(|path| read::Plan::read(path, Q::JOB)).transpose()?;
        let (question, reading) = match &saved {
            Some(plan) => (plan.options(&given)?, plan.options(reading)?),
            None => (given.clone(), reading.clone()),
        };
        let map = self.read(Q::JOB, reading.clone())?;
        let open = |path: &PathBuf| {
            let file = Destination::new(path, &map, check.as_deref().as_slice())?;
            if (file.format() == Format::Lp) != export.is_some() {
                let help = "write a plan with -o as .svg, .png, .json or .csv, and a model with --export as .lp";
                return Err(Error::new(format!("{} has the wrong ending", path.display()), help));
            }
            Ok(file)
        };
        if let Some(path) = export {
            return open(path)?.write(question.export(&map)?.as_bytes()).map(|()| 0);
        }
        let files: Vec<Destination> = output.iter().map(open).collect::<Result<_>>()?;
        let finish = |answer: Answer<Q::Item>| self.finish(&question.report(&map, &reading, answer), &files);
        match saved {
            Some(plan) => finish((&question.check(&map, &plan, &given)?).into()),
            None if *preview => finish((&question.preview(&map)?).into()),
            None => finish((&self.search(|control| question.solve(&map, control))?).into()),
        }
    }

    fn is_showing(&self) -> bool {
        let is_only_output = self.common.preview && !self.common.json && self.common.output.is_empty();
        !self.common.quiet && (self.common.show || is_only_output || std::io::stderr().is_terminal())
    }

    fn read(&self, job: Job, reading: read::Options) -> Result<Map> {
        if let Some(path) = self.common.map.as_deref().filter(|&path| path != Path::new("-")) {
            return read::file(path, job, &reading);
        }
        if std::io::stdin().is_terminal() && !self.common.quiet {
            console::say("Type or paste the map, then press Ctrl-D (on Windows, Ctrl-Z and Enter).");
        }
        let read = move || read::stream(std::io::stdin().lock(), job, &reading);
        let Some(limit) = self.common.time_limit else { return read() };
        // A pipe can stall, and a read cannot be interrupted. Even a limit of 0 gets a moment for input that is there.
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || drop(sender.send(read())));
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

    fn finish(&self, report: &Report, files: &[Destination]) -> Result<u8> {
        if self.is_showing() {
            console::show(report);
        } else if report.has_caveat() {
            console::say(&report.verdict());
        }
        let printed = match report.value() {
            _ if self.common.json => console::answer(&report.json()),
            _ if !report.curve().is_empty() => console::answer(report.csv().trim_end()),
            Some(value) => console::answer(&value.to_string()),
            None => Ok(()),
        };
        // An empty schedule would read as a plan that needs nothing.
        let files = files.iter().filter(|file| !(report.is_failure() && file.format() == Format::Csv));
        // One output that fails does not cost the others.
        let written: Vec<Result<()>> = files.map(|file| file.write(&report.bytes(file.format())?)).collect();
        written.into_iter().chain([printed]).collect::<Result<()>>()?;
        Ok(match report.is_failure() {
            _ if self.interrupted.load(Ordering::Relaxed) => INTERRUPTED,
            true => FAULT,
            false => 0,
        })
    }
}
