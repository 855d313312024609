//! What a tool is, and how its arguments are read.

use analogos::{Diagnostic, Error, KnowledgeBase, Term};
use rmcp::handler::server::common::schema_for_input;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Budgets;

/// The arguments of one tool. The comments on their fields are what the model reads.
pub trait Call: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    /// Arguments that would work, as JSON.
    const EXAMPLE: &str;
    const WRITES: bool = false;

    fn run(self, kb: &KnowledgeBase, budgets: Budgets) -> Result<Value, Error>;
}

type Job = Box<dyn FnOnce(&KnowledgeBase, Budgets) -> Result<Value, Error> + Send>;

/// A [`Call`] without its type.
pub struct Offer {
    pub tool: Tool,
    pub writes: bool,
    pub example: &'static str,
    parse: fn(Value) -> Result<Job, String>,
}

pub fn offer<C: Call>() -> Offer {
    let description = format!("{} Example: {}", C::DESCRIPTION, C::EXAMPLE);
    let schema = schema_for_input::<C>().expect("the arguments are a struct");
    let annotations = ToolAnnotations::new().read_only(!C::WRITES).open_world(false);
    let parse = |arguments| match serde_path_to_error::deserialize::<_, C>(arguments) {
        Ok(call) => Ok(Box::new(move |kb: &KnowledgeBase, budgets| call.run(kb, budgets)) as Job),
        Err(error) => Err(error.to_string()),
    };
    let tool = Tool::new(C::NAME, description, schema).with_annotations(annotations);
    Offer { tool, writes: C::WRITES, example: C::EXAMPLE, parse }
}

impl Offer {
    pub fn read(&self, mut arguments: JsonObject) -> Result<Job, Error> {
        // Models fill in what they mean to leave out.
        arguments.retain(|_, value| !value.is_null() && value != "");
        (self.parse)(arguments.into())
            .map_err(|why| Error::Argument(format!("{why}\nA call looks like: {}", self.example)))
    }
}

/// KRF text. It is asked for as a string, but a list of strings is taken too.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(from = "OneOrMany")]
#[schemars(crate = "rmcp::schemars", inline, with = "String")]
pub struct Forms(pub String);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected KRF in a string, such as \"(parent Ann Bob)\"")]
#[schemars(crate = "rmcp::schemars")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Forms {
    fn from(forms: OneOrMany) -> Forms {
        match forms {
            OneOrMany::One(text) => Forms(text),
            OneOrMany::Many(texts) => Forms(texts.join("\n")),
        }
    }
}

/// Reads the name that an argument holds.
pub fn term(argument: &str, text: &str) -> Result<Term, Error> {
    text.parse().map_err(|error: Diagnostic| {
        let hint = "a name has no spaces, unless it is between bars: `|New York|`";
        Error::Argument(format!("`{argument}` must be one name: {}\nhint: {hint}", error.message))
    })
}
