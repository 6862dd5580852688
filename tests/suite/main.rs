//! Tests of the public library and of the real binary. One program, so that it is linked once.

mod cli;
mod contain;
mod control;
mod export;
mod files;
mod maps;
mod oracle;
mod read;
mod support;
mod watch;
