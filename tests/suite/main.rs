//! Tests of the public library and of the real binary. One program, so that it is linked once.

mod cli;
mod contain;
mod control;
mod oracle;
mod read;
mod support;
mod watch;
