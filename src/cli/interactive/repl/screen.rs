//! Output that stops at a number of lines, or at Ctrl-C.

use std::io::{self, Write};

use super::interrupt::Interrupt;
use crate::outcome::note;

/// Each allowed line may be this long on average, so one endless line is cut too.
const BYTES_PER_LINE: usize = 1000;

pub struct Screen<'a> {
    out: &'a mut dyn Write,
    interrupt: &'a Interrupt,
    /// What is left of each.
    lines: usize,
    bytes: usize,
    is_in_line: bool,
    is_cut: bool,
}

impl<'a> Screen<'a> {
    pub fn new(out: &'a mut dyn Write, lines: Option<usize>, interrupt: &'a Interrupt) -> Self {
        let lines = lines.unwrap_or(usize::MAX);
        let bytes = lines.saturating_mul(BYTES_PER_LINE);
        Screen { out, interrupt, lines, bytes, is_in_line: false, is_cut: false }
    }

    /// Says whether all that `write` wrote was shown.
    pub fn show(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<bool> {
        match write(self) {
            Err(_) if self.is_cut => {
                self.out.write_all(if self.is_in_line { b"\n" } else { b"" })?;
                self.out.flush()?;
                note(match self.interrupt.was_used() {
                    true => "… interrupted",
                    false => "… and more; `:lines all` shows everything",
                });
                Ok(false)
            }
            written => written.and_then(|()| self.out.flush()).map(|()| true),
        }
    }
}

impl Write for Screen<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_cut = self.lines == 0 || self.bytes == 0 || self.interrupt.was_used();
        if self.is_cut {
            return Err(io::Error::other("the output was cut"));
        }
        let line = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        self.out.write_all(line)?;
        self.is_in_line = !line.ends_with(b"\n");
        self.lines -= usize::from(!self.is_in_line);
        self.bytes = self.bytes.saturating_sub(line.len());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
