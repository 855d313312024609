//! The library and the command, used as their users use them.

mod agent;
mod analogy;
mod check;
mod database;
mod deduction;
mod fire_builtins;
mod interactive;
mod learn;
mod library;
mod manual;
mod modeling;
mod oracle;
mod pictures;
#[cfg(unix)]
mod process;
mod reader;
mod tables;
mod taxonomy;
mod tutor;
mod undefined;

use std::process::Command;

/// Runs `analogos` in the checkout. Gives its exit status, standard output and standard error.
fn analogos(arguments: &[&str]) -> (i32, String, String) {
    analogos_in(env!("CARGO_MANIFEST_DIR").as_ref(), arguments)
}

fn analogos_in(folder: &std::path::Path, arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_analogos"));
    let output = command.args(arguments).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().expect("no signal"), text(output.stdout), text(output.stderr))
}

/// Compares `text` with the file of this name in `snapshots/`.
#[track_caller]
fn snapshot(name: &str, text: &str) {
    insta::with_settings!(
        { snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, text) }
    );
}
