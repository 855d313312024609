//! `ascent-peer PROGRAM FOLDER serial|parallel` prints the number of answers to one program.

mod programs;
mod tables;

use std::process::ExitCode;

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let answers = match &arguments[..] {
        [program, folder, mode] if mode == "serial" || mode == "parallel" => {
            programs::count(program, &mut tables::Tables::new(folder), mode == "parallel")
        }
        _ => None,
    };
    let Some(answers) = answers else {
        eprintln!("usage: ascent-peer PROGRAM FOLDER serial|parallel");
        return ExitCode::from(2);
    };
    println!("{answers}");
    ExitCode::SUCCESS
}
