//! The `--picture` option.

use std::path::PathBuf;

use analogos::{Error, Picture, PictureFormat};
use clap::builder::{PathBufValueParser, TypedValueParser};

#[derive(clap::Args)]
#[group(id = "drawing")]
pub struct Arguments {
    /// Also draw the result, in an .svg or .html file
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = PathBufValueParser::new().try_map(|path| PictureFormat::of(&path).map(|_| path)))]
    picture: Option<PathBuf>,
}

impl Arguments {
    pub fn is_wanted(&self) -> bool {
        self.picture.is_some()
    }

    pub fn save(&self, draw: impl FnOnce() -> Picture) -> Result<(), Error> {
        self.picture.as_ref().map_or(Ok(()), |path| draw().save(path))
    }
}
