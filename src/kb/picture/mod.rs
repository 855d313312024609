//! Pictures of mappings, proofs and generalizations.
//!
//! A picture is a column of monospaced text in boxes, so it can be laid out without a font, and
//! grows only downward. It has no style sheet, id or script, so any number can share a page.

mod canvas;
mod generalization;
mod mapping;
mod proof;
mod text;
mod tree;

use std::fmt::{self, Write};
use std::path::Path;

use super::Error;
use canvas::Escaped;

/// Each of these fonts advances by 0.6 em.
const FONTS: &str = "'DejaVu Sans Mono',Menlo,'Liberation Mono','Courier New',monospace";

/// A drawing, from the `picture` method of a [`Match`](crate::Match), [`Mapping`](crate::Mapping),
/// [`Proof`](crate::Proof), [`WhyNot`](crate::WhyNot), [`Answers`](crate::Answers),
/// [`Generalization`](crate::Generalization) or [`Learned`](crate::Learned).
///
/// Collecting pictures puts them one below another.
///
/// ```
/// use analogos::{KnowledgeBase, Query};
/// let kb = KnowledgeBase::new();
/// kb.tell("(man Socrates) (<== (mortal ?x) (man ?x))")?;
/// let picture = kb.ask(Query::new("(mortal ?who)").explain())?.picture();
/// assert!(picture.svg().contains("(mortal Socrates)"));
/// # Ok::<(), analogos::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    title: String,
    width: usize,
    height: usize,
    /// SVG elements.
    body: String,
}

/// How a [`Picture`] is written to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    /// An image.
    Svg,
    /// One page that needs no other file.
    Html,
}

impl PictureFormat {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<PictureFormat, Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("svg") => Ok(PictureFormat::Svg),
            Some("html" | "htm") => Ok(PictureFormat::Html),
            _ => Err(Error::Argument(format!(
                "a picture's file must end in .svg or .html, and {} does not",
                path.display()
            ))),
        }
    }
}

impl Picture {
    /// An `svg` element, which is also a whole file.
    pub fn svg(&self) -> String {
        let Picture { title, width, height, body } = self;
        let (title, size) = (Escaped(title), text::FONT_SIZE);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" aria-label=\"{title}\" font-family=\"{FONTS}\" \
             font-size=\"{size}\" direction=\"ltr\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n"
        )
    }

    /// A page that loads nothing and runs nothing.
    pub fn html(&self) -> String {
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'\">\n\
             <title>{}</title>\n</head>\n<body>\n{}</body>\n</html>\n",
            Escaped(&self.title),
            self.svg()
        )
    }

    /// Writes a file, as SVG or HTML by its extension.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let text = match PictureFormat::of(path)? {
            PictureFormat::Svg => self.svg(),
            PictureFormat::Html => self.html(),
        };
        std::fs::write(path, text)
            .map_err(|error| Error::Argument(format!("cannot write {}: {error}", path.display())))
    }

    /// A picture of one sentence, for when there is nothing else to show.
    fn saying(sentence: &str) -> Picture {
        canvas::Canvas::titled(sentence).finish()
    }
}

impl FromIterator<Picture> for Picture {
    fn from_iter<I: IntoIterator<Item = Picture>>(pictures: I) -> Picture {
        let stacked =
            pictures.into_iter().reduce(|mut above, Picture { width, height, body, .. }| {
                let _ = write!(
                    above.body,
                    "<g transform=\"translate(0 {})\">\n{body}</g>\n",
                    above.height
                );
                Picture { width: above.width.max(width), height: above.height + height, ..above }
            });
        stacked.unwrap_or_else(|| Picture::saying("Nothing was found"))
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Picture({:?}, {} by {})", self.title, self.width, self.height)
    }
}

/// As in `1 fact` and `2 facts`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
