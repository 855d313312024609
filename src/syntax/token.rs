//! The lexical forms of KRF, which are those of Common Lisp data.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_till, take_till1, take_while};
use nom::combinator::recognize;
use nom::multi::many0_count;
use nom::sequence::delimited;
use nom::{IResult, Parser};

use crate::term::{Kind, Number, NumberError, ends_name};

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Token {
    Open,
    Close,
    /// A symbol spelled exactly as its name.
    Symbol,
    /// Any other symbol, variable or number.
    Word,
    String,
    /// `'`, `` ` `` or `#'`.
    Quote,
    /// `#+` (true) or `#-` (false).
    Feature(bool),
    End,
}

/// Why text could not be read.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Fault {
    UnclosedString,
    UnclosedBars,
    UnclosedComment,
    UnclosedForm,
    ExtraClose,
    Comma,
    Control,
    /// A quote, `#+` or `#-` with no form after it.
    Dangling,
    Number(NumberError),
    TooDeep(usize),
}

/// A fault and the offset at which a reader meets it.
pub(super) type Failure = (Fault, usize);

/// Bytes that continue a name and need no second look.
const PLAIN: [bool; 256] = {
    let mut plain = [false; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        plain[byte as usize] =
            !matches!(byte, b'(' | b')' | b'"' | b';' | b',' | b'|' | b'\\' | b':');
        byte += 1;
    }
    plain
};

/// The next token at or after `at`, with its start and end.
#[inline]
pub(super) fn next(text: &str, mut at: usize) -> Result<(Token, usize, usize), Failure> {
    loop {
        let input = &text.as_bytes()[at..];
        let (token, length) = match input {
            [] => (Token::End, 0),
            [b' ' | b'\t'..=b'\r', ..] => {
                at += 1;
                continue;
            }
            [b'(', ..] => (Token::Open, 1),
            [b')', ..] => (Token::Close, 1),
            [b'A'..=b'Z' | b'a'..=b'z', ..] => match plain_run(input) {
                end if matches!(input.get(end), None | Some(b' ' | b')' | b'\n')) => {
                    (Token::Symbol, end)
                }
                _ => (Token::Word, word(text, at)?),
            },
            _ => match unusual(text, at)? {
                (Some(token), length) => (token, length),
                (None, skipped) => {
                    at += skipped;
                    continue;
                }
            },
        };
        return Ok((token, at, at + length));
    }
}

/// A token that is not a parenthesis or a plain symbol, or no token for what is skipped.
fn unusual(text: &str, at: usize) -> Result<(Option<Token>, usize), Failure> {
    let input = &text.as_bytes()[at..];
    Ok(match input {
        [b';', ..] => (None, length(take_till(|b| b == b'\n' || b == b'\r'), input).unwrap_or(1)),
        [b'#', b'|', ..] => (None, block_comment(input).ok_or((Fault::UnclosedComment, at))?),
        [b'"', ..] => {
            (Some(Token::String), quoted(b'"', input).ok_or((Fault::UnclosedString, at))?)
        }
        [b'\'' | b'`', ..] => (Some(Token::Quote), 1),
        [b'#', b'\'', ..] => (Some(Token::Quote), 2),
        [b'#', sign @ (b'+' | b'-'), ..] => (Some(Token::Feature(*sign == b'+')), 2),
        [b',', ..] => return Err((Fault::Comma, at)),
        _ => match text[at..].chars().next() {
            // Control-Z ends a text file on DOS.
            Some(c) if c.is_whitespace() || matches!(c, '\u{feff}' | '\x1a') => {
                (None, c.len_utf8())
            }
            Some(c) if c.is_control() => return Err((Fault::Control, at)),
            _ => (Some(Token::Word), word(text, at)?),
        },
    })
}

#[inline]
fn length<'a, P: Parser<&'a [u8], Error = ()>>(parser: P, input: &'a [u8]) -> Option<usize> {
    recognize(parser).parse(input).ok().map(|(_, taken)| taken.len())
}

#[inline]
fn plain_run(input: &[u8]) -> usize {
    let run: Parsed<'_, &[u8]> = take_while(|byte| PLAIN[byte as usize])(input);
    run.map_or(0, |(_, taken)| taken.len())
}

/// The length of text between two `quote`s, in which a backslash takes the next character.
fn quoted(quote: u8, input: &[u8]) -> Option<usize> {
    let escape = recognize((tag("\\"), take(1usize)));
    let inside = many0_count(alt((take_till1(|b| b == quote || b == b'\\'), escape)));
    length(delimited(tag(&[quote][..]), inside, tag(&[quote][..])), input)
}

/// Block comments nest.
fn block_comment(input: &[u8]) -> Option<usize> {
    let (mut rest, mut depth) = (input, 0);
    loop {
        let step: Parsed<'_, i64> =
            alt((tag("#|").map(|_| 1), tag("|#").map(|_| -1), take(1usize).map(|_| 0))).parse(rest);
        let (after, change) = step.ok()?;
        (rest, depth) = (after, depth + change);
        if depth == 0 {
            return Some(input.len() - rest.len());
        }
    }
}

/// The length of the symbol, variable or number at `start`.
fn word(text: &str, start: usize) -> Result<usize, Failure> {
    let mut at = start;
    loop {
        at += plain_run(&text.as_bytes()[at..]);
        let mut chars = text[at..].chars();
        at += match chars.next() {
            Some('|') => quoted(b'|', &text.as_bytes()[at..]).ok_or((Fault::UnclosedBars, at))?,
            Some('\\') => 1 + chars.next().ok_or((Fault::Dangling, at))?.len_utf8(),
            Some(c) if !ends_name(c) => c.len_utf8(),
            _ => return Ok(at - start),
        };
    }
}

/// What a [`Token::Word`] stands for.
pub(super) enum Word<'a> {
    Named(Kind, Cow<'a, str>),
    Number(Number),
}

pub(super) fn classify(spelling: &str) -> Result<Word<'_>, NumberError> {
    /// The names that FIRE's default package goes by.
    const PACKAGES: [&str; 4] = ["d", "data", "cl-user", "common-lisp-user"];
    if let Some(number) = Number::parse(spelling) {
        return number.map(Word::Number);
    }
    let bare = match spelling.split_once("::") {
        Some((package, name)) if PACKAGES.iter().any(|p| p.eq_ignore_ascii_case(package)) => name,
        _ => spelling.strip_prefix("#$").unwrap_or(spelling),
    };
    let bare = if bare.is_empty() { spelling } else { bare };
    let is_variable = bare.len() > 1 && bare.starts_with(['?', '@']);
    Ok(Word::Named(if is_variable { Kind::Variable } else { Kind::Symbol }, unescape(bare, '|')))
}

/// Drops the quotes and escapes of a name or string, and makes each line end a line feed.
pub(super) fn unescape(spelling: &str, quote: char) -> Cow<'_, str> {
    if memchr::memchr3(quote as u8, b'\\', b'\r', spelling.as_bytes()).is_none() {
        return Cow::Borrowed(spelling);
    }
    let mut text = String::with_capacity(spelling.len());
    let mut chars = spelling.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => text.extend(chars.next()),
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' => text.push('\n'),
            _ if c == quote => {}
            _ => text.push(c),
        }
    }
    Cow::Owned(text)
}
