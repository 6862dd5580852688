//! Finds a small classic input on which a program gives a wrong answer.

mod case;
mod inputs;
mod runner;

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub use case::Case;
pub use runner::Fault;

use crate::search::{Locked, Run};
use crate::{Control, Error, Job, Result};
use inputs::Sizes;

/// The number of inputs unless another is asked for.
pub const DEFAULT_CASES: usize = 2000;
/// By default no input is started after this long, so that even a slow program is done within 30 s.
const DEFAULT_TIME: Duration = Duration::from_secs(18);

/// What to run. Fill it with `..Default::default()`, since fields will be added.
#[derive(Clone, Debug)]
pub struct Options {
    /// The program and its arguments. No shell reads them.
    pub command: Vec<OsString>,
    /// How many inputs to try; if `None`, [`DEFAULT_CASES`] or as many as fit in 18 s.
    pub cases: Option<usize>,
    /// How long the program may take on one input.
    pub timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { command: Vec::new(), cases: None, timeout: Duration::from_secs(10) }
    }
}

/// An input on which the program fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The input.
    pub case: Case,
    /// What went wrong.
    pub fault: Fault,
    /// The end of what the program wrote on standard error.
    pub error_output: String,
}

/// What a run found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// How many inputs the program got right.
    pub passed: usize,
    /// The smallest failure found.
    pub failure: Option<Failure>,
}

struct Tester<'a> {
    job: Job,
    options: &'a Options,
    run: Run<'a>,
    passed: AtomicUsize,
    tick: &'a (dyn Fn() + Sync),
}

/// Runs the program on inputs within the classic limits until it fails, and then shrinks that input. Calls `tick`
/// after each input that it passes. The control's seed picks the inputs, and its progress callback is not used.
///
/// # Errors
/// If the program cannot be started.
pub fn run(job: Job, options: &Options, control: &Control, tick: &(dyn Fn() + Sync)) -> Result<Verdict> {
    let tester = Tester { job, options, run: Run::new(control), passed: 0.into(), tick };
    let time = if options.cases.is_some() { Duration::MAX } else { DEFAULT_TIME };
    let mut failure = tester.search(Sizes::All, options.cases.unwrap_or(DEFAULT_CASES), time)?;
    let passed = tester.passed.load(Ordering::Relaxed);
    // Shrinking can get stuck on a large input where an unrelated small one fails too.
    if failure.as_ref().is_some_and(|failure| failure.case.size() > inputs::SMALL && failure.fault != Fault::TimeOut) {
        failure = tester.search(Sizes::Small, DEFAULT_CASES, Duration::from_secs(3))?.or(failure);
    }
    Ok(Verdict { passed, failure })
}

/// Writes `count` inputs and their answers into a folder, as `.in` and `.out` files. None is written over.
///
/// # Errors
/// If a file exists or cannot be written.
pub fn write_cases(job: Job, count: usize, folder: &Path, control: &Control) -> Result<()> {
    let paths = |index: usize| ["in", "out"].map(|ending| folder.join(format!("{:04}.{ending}", index + 1)));
    if let Some(path) = (0..count).flat_map(paths).find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::new(format!("{} exists already", path.display()), "choose a new or empty folder"));
    }
    let unwritable = |cause| Error::io(format_args!("write to {}", folder.display()), cause, "choose another folder");
    std::fs::create_dir_all(folder).map_err(unwritable)?;
    let run = Run::new(control);
    for index in (0..count).take_while(|_| !run.stopped()) {
        let case = inputs::nth(job, Sizes::All, index, &run);
        let [input, answer] = paths(index);
        std::fs::write(input, case.input()).map_err(unwritable)?;
        std::fs::write(answer, format!("{}\n", case.answer())).map_err(unwritable)?;
    }
    Ok(())
}

impl Tester<'_> {
    fn search(&self, sizes: Sizes, count: usize, time: Duration) -> Result<Option<Failure>> {
        let end = self.run.elapsed().saturating_add(time);
        let case = |index| (self.run.elapsed() < end).then(|| inputs::nth(self.job, sizes, index, &self.run));
        let Some(mut failure) = self.first_failure(count, case, |_| true)? else { return Ok(None) };
        while failure.fault != Fault::TimeOut {
            let simpler = failure.case.simpler();
            let is_alike = |fault: &Fault| std::mem::discriminant(fault) == std::mem::discriminant(&failure.fault);
            match self.first_failure(simpler.len(), |index| simpler.get(index).cloned(), is_alike)? {
                Some(smaller) => failure = smaller,
                None => break,
            }
        }
        Ok(Some(failure))
    }

    /// Tries cases on all threads. The failure with the lowest index wins, so the result does not depend on timing.
    fn first_failure(
        &self,
        count: usize,
        case: impl Fn(usize) -> Option<Case> + Sync,
        counts: impl Fn(&Fault) -> bool + Sync,
    ) -> Result<Option<Failure>> {
        let (next, end, first) = (AtomicUsize::new(0), AtomicUsize::new(count), Locked::new(None));
        self.run.map(true, vec![(); self.run.threads()], |()| {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let is_moot = || index >= end.load(Ordering::Relaxed) || self.run.stopped();
                let Some(case) = (!is_moot()).then(|| case(index)).flatten() else { return };
                match runner::judge(case, self.options, &self.run, is_moot).transpose() {
                    _ if is_moot() => return,
                    Some(Ok(failure)) if !counts(&failure.fault) => {}
                    Some(found) => {
                        let mut first = first.lock();
                        if end.fetch_min(index, Ordering::Relaxed) > index {
                            *first = Some(found);
                        }
                    }
                    None => {
                        self.passed.fetch_add(1, Ordering::Relaxed);
                        (self.tick)();
                    }
                }
            }
        });
        first.into_inner().transpose()
    }
}

impl Failure {
    /// The two answers, and what their difference means.
    pub fn explanation(&self) -> String {
        let right = self.case.answer() as i64;
        let (cells, best, worse) = match self.case.job {
            Job::Watch => ("blind", "few", 1),
            Job::Contain => ("safe", "many", -1),
        };
        let fault = match &self.fault {
            &Fault::Answer(theirs) if theirs.saturating_sub(right).signum() == worse => format!(
                "Your program answered {theirs}, so it missed a better plan: the one shown. It may skip some choices, \
                 or count too few cells as {}.",
                if worse == 1 { "seen" } else { cells }
            ),
            Fault::Answer(theirs) => format!(
                "Your program answered {theirs}, but no plan leaves that {best} cells {cells}. It may allow a plan \
                 that breaks the rules, or miscount one."
            ),
            Fault::Crash(status) => format!("Your program crashed ({status})."),
            Fault::TimeOut => "Your program ran out of time, and was ended. This input was not shrunk.".to_owned(),
            Fault::Endless => "Your program kept writing output, and was ended.".to_owned(),
            Fault::NotANumber(output) => format!("Your program printed {output:?}, and a judge wants just one number."),
        };
        format!("The right answer is {right}.\n{fault}")
    }
}
