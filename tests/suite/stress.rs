use std::process::Command;
use std::sync::LazyLock;

use crate::cli::{Folder, Ran, run, run_words};

static LEARNER: LazyLock<String> = LazyLock::new(|| {
    let program = format!("{}/learner{}", env!("CARGO_TARGET_TMPDIR"), std::env::consts::EXE_SUFFIX);
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/learner.rs");
    assert!(Command::new("rustc").args(["--edition=2024", "-O", source, "-o", &program]).status().unwrap().success());
    program
});

fn stress(flags: &str, command: &[&str]) -> Ran {
    run_words(&[&["stress"], &flags.split(' ').collect::<Vec<_>>()[..], &["--"], command].concat(), "")
}

fn assert_within_limits(job: &str, input: &str) -> usize {
    let numbers: Vec<usize> = input.split_whitespace().map(|number| number.parse().unwrap()).collect();
    let (sides, cells) = numbers.split_at(2);
    let count = |digits: &[usize]| cells.iter().filter(|cell| digits.contains(cell)).count();
    let (least, marks_fit) = match job {
        "watch" => (1, count(&[1, 2, 3, 4, 5]) <= 8 && cells.iter().all(|&cell| cell <= 6)),
        _ => (3, (2..=10).contains(&count(&[2])) && count(&[0]) >= 3 && cells.iter().all(|&cell| cell <= 2)),
    };
    assert!(marks_fit && sides.iter().all(|side| (least..=8).contains(side)), "{input}");
    assert_eq!(cells.len(), sides[0] * sides[1]);
    cells.len()
}

#[test]
fn each_common_mistake_is_caught_on_a_small_input() {
    let missed = "missed a better plan";
    let mistakes = [
        ("watch", "greedy", missed),
        ("watch", "strongest-first", missed),
        ("watch", "undo-erases", missed),
        ("watch", "through-walls", "no plan leaves that few"),
        ("watch", "cameras-block", missed),
        ("watch", "type-5-apart", missed),
        ("watch", "missing-turn", missed),
        ("watch", "crash", "there is no first camera"),
        ("contain", "skipping-loops", missed),
        ("contain", "beside-hazards", missed),
        ("contain", "at-most-three", "no plan leaves that many"),
        ("contain", "walls-are-safe", "no plan leaves that many"),
        ("contain", "swapped", "Your program answered"),
        ("contain", "first-hazard", "no plan leaves that many"),
    ];
    for (job, mistake, words) in mistakes {
        let ran = stress(job, &[&LEARNER, job, mistake]);
        assert!(ran.code == 1 && ran.stderr.contains(words), "{mistake}: {}", ran.stderr);
        assert!(assert_within_limits(job, &ran.stdout) <= 16, "{mistake}: {}", ran.stdout);
        assert!(ran.stderr.contains(&format!("The right answer is {}.", run(job, &ran.stdout).stdout.trim())));
    }
}

#[test]
fn a_right_program_passes_and_a_seed_repeats_a_run() {
    for job in ["watch", "contain"] {
        let ran = stress(&format!("{job} --cases 200"), &[&LEARNER, job, "none"]);
        assert!(
            ran.code == 0 && ran.stdout.is_empty() && ran.stderr.contains("No fault on 200 inputs"),
            "{}",
            ran.stderr
        );
    }
    let [one, many] =
        [1, 3].map(|threads| stress(&format!("watch --seed 4 --threads {threads}"), &[&LEARNER, "watch", "greedy"]));
    assert_eq!(one.stdout, many.stdout);
}

#[test]
fn a_program_that_cannot_start_is_a_usage_error() {
    let ran = stress("watch", &["./no such program"]);
    assert!(ran.code == 2 && ran.stderr.contains("cannot run `./no such program`"));
}

#[cfg(unix)]
#[test]
fn hangs_floods_and_words_are_faults() {
    let folder = Folder::with(&[]);
    let pipe = folder.0.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let hang = ["sh", "-c", r#"(sleep 30; echo alive) > "$0" & wait"#, pipe.to_str().unwrap()];
    // The pipe ends only when the program's child does.
    std::thread::scope(|scope| {
        let heard = scope.spawn(|| std::fs::read_to_string(&pipe).unwrap());
        assert!(stress("watch --timeout 2 --threads 1", &hang).stderr.contains("ran out of time"));
        assert_eq!(heard.join().unwrap(), "");
    });

    assert!(stress("watch", &["yes"]).stderr.contains("kept writing"));
    let ran = stress("watch", &["echo", "$HOME; 1"]);
    assert!(ran.stdout == "1 1\n0\n" && ran.stderr.contains(r#"printed "$HOME; 1""#));
}

#[test]
fn written_cases_obey_the_limits_and_are_never_written_over() {
    for job in ["watch", "contain"] {
        let folder = Folder::with(&[]);
        assert_eq!(folder.run(&format!("stress {job} --write cases --cases 400")).code, 0);
        let sizes: Vec<usize> =
            (1..=400).map(|n| assert_within_limits(job, &folder.text(&format!("cases/{n:04}.in")))).collect();
        assert!(sizes.contains(&64) && sizes.contains(&if job == "watch" { 1 } else { 9 }));
        assert_eq!(folder.run(&format!("{job} cases/0040.in")).stdout, folder.text("cases/0040.out"));
        assert_eq!(folder.run(&format!("stress {job} --write cases")).code, 2);
    }
}
