//! The options for reading tables.

use analogos::{TableOptions, Term};
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};

#[derive(clap::Args)]
#[group(id = "table")]
#[command(next_help_heading = "Options for .csv, .tsv and .jsonl files")]
pub struct Arguments {
    /// The predicate of the rows [default: the file's name]
    #[arg(long, global = true, value_name = "NAME", value_parser = name)]
    predicate: Option<Term>,
    /// The microtheory of the rows [default: BaseKB]
    #[arg(long, global = true, value_name = "MT", value_parser = name)]
    table_in: Option<Term>,
    /// The columns to load, by name or number, each perhaps with :name, :string, :number or :term
    #[arg(long, global = true, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// Whether the first row names the columns
    #[arg(long, global = true, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// The character between cells, or `tab` [default: found from the first lines]
    #[arg(long, global = true, value_name = "CHAR", value_parser = separator)]
    separator: Option<char>,
    /// The decimal mark of numbers
    #[arg(long, global = true, value_name = "MARK", value_parser = PossibleValuesParser::new(["point", "comma"]).map(|mark| mark == "comma"))]
    decimal: Option<bool>,
}

fn name(text: &str) -> Result<Term, String> {
    match text.parse::<Term>().map_err(|error| error.message)? {
        term @ (Term::Symbol(_) | Term::List(_)) => Ok(term),
        _ => Err("expected a name".to_owned()),
    }
}

fn separator(text: &str) -> Result<char, std::char::ParseCharError> {
    if matches!(text, "tab" | "\\t") { Ok('\t') } else { text.parse() }
}

impl Arguments {
    pub fn options(&self) -> TableOptions {
        let mut options = TableOptions::default();
        options.predicate = self.predicate.clone();
        options.microtheory = self.table_in.clone();
        options.columns = self.columns.clone();
        options.header = self.header;
        options.separator = self.separator;
        options.decimal_comma = self.decimal;
        options
    }
}
