//! Whether text that arrives line by line stops within a form.

use super::token::{self, Fault, Token};

/// Follows growing text, to tell an editor when the forms typed so far are whole.
///
/// ```
/// let mut balance = analogos::Balance::default();
/// assert!(balance.is_open("(says Ann \":)\"\n"));
/// assert!(!balance.is_open("(says Ann \":)\"\n Bob)\n"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Balance {
    /// The end of the last whole token, and the lists that are open there.
    at: usize,
    depth: usize,
    /// How far a string, a barred name or a comment is known to go on.
    unclosed_to: Option<usize>,
}

impl Balance {
    /// Whether more lines must follow. `text` is that of the last call, with whole lines added.
    /// Text that no more lines could mend is not open.
    pub fn is_open(&mut self, text: &str) -> bool {
        let added = self.unclosed_to.replace(text.len()).and_then(|to| text.get(to..));
        if added.is_some_and(|added| !added.contains(['"', '|'])) {
            return true;
        }
        let is_open = loop {
            match text.is_char_boundary(self.at).then(|| token::next(text, self.at)) {
                Some(Ok((token, _, end))) => {
                    self.at = end;
                    match token {
                        Token::End => break self.depth > 0,
                        Token::Open => self.depth += 1,
                        Token::Close if self.depth == 0 => break false,
                        Token::Close => self.depth -= 1,
                        _ => {}
                    }
                }
                Some(Err((
                    Fault::UnclosedString | Fault::UnclosedBars | Fault::UnclosedComment,
                    _,
                ))) => {
                    return true;
                }
                // The reader will refuse it, but the lines up to its end are still one form.
                Some(Err((_, at))) => self.at = text.ceil_char_boundary(at + 1),
                None => break false,
            }
        };
        self.unclosed_to = None;
        is_open
    }
}
