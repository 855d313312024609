//! The protocol's side of a call: its turn, its budget and its cancellation.

use std::sync::Arc;
use std::time::Duration;

use analogos::{Cancel, Error, KnowledgeBase, Stop};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::{Mutex, Semaphore};

use super::tool::{Offer, offer};
use super::{Budgets, cases, facts, reply};

/// Each call may hold the whole memory budget.
const MOST_AT_ONCE: usize = 4;
/// How long after its time budget a reading call is given up on.
const GRACE: Duration = Duration::from_secs(2);

const INSTRUCTIONS: &str = "\
A knowledge base that deduces like Datalog and learns by analogy. Call `describe` first, and reuse \
the names that it lists.
Everything is written in KRF. A fact is (predicate argument ...), as in (parent Ann Bob), \
(isa Rex Dog), (genls Dog Animal) or (age Ann 41). Names are case-sensitive, text is in double \
quotes, and variables start with ?. A rule is (<== head goal ...), as in \
(<== (grandparent ?x ?z) (parent ?x ?y) (parent ?y ?z)).
Goals: (and ...), (or ...), (uninferredSentence GOAL) for \"cannot be shown\", (different ?x ?y), \
(greaterThan ?n 3), (evaluate ?sum (PlusFn ?a ?b)). (not FACT) is a stated denial.
A microtheory is a named context. Facts go to BaseKB unless one is named, and every microtheory \
sees BaseKB. A case is the facts of one microtheory, and a library is a set of cases.";

pub struct Server {
    kb: &'static KnowledgeBase,
    budgets: Budgets,
    offers: Vec<Offer>,
    is_read_only: bool,
    is_durable: bool,
    /// Calls pass here in order, and one that writes stays until it is done. So each call sees
    /// the changes of those before it, and none waits for one that only reads.
    door: Arc<Mutex<()>>,
    room: Arc<Semaphore>,
}

impl Server {
    pub fn new(
        kb: &'static KnowledgeBase,
        budgets: Budgets,
        is_read_only: bool,
        is_durable: bool,
    ) -> Server {
        let offers = vec![
            offer::<facts::Describe>(),
            offer::<facts::Update>(),
            offer::<facts::Ask>(),
            offer::<facts::Explain>(),
            offer::<cases::Match>(),
            offer::<cases::Retrieve>(),
            offer::<cases::AddCase>(),
            offer::<cases::Learn>(),
            offer::<cases::Predict>(),
            offer::<cases::Solve>(),
        ];
        let (door, room) = (Arc::default(), Arc::new(Semaphore::new(MOST_AT_ONCE)));
        Server { kb, budgets, offers, is_read_only, is_durable, door, room }
    }

    fn allowed(&self) -> impl Iterator<Item = &Offer> {
        self.offers.iter().filter(|offer| !(offer.writes && self.is_read_only))
    }

    async fn call(&self, offer: &Offer, arguments: JsonObject) -> Result<Value, Error> {
        if offer.writes && self.is_read_only {
            let message =
                "this server is read-only; `ask` and `explain` can `assume` facts for one call";
            return Err(Error::Argument(message.to_owned()));
        }
        let (job, budgets) = (offer.read(arguments)?, self.budgets);
        let door = self.door.clone().lock_owned().await;
        // A reading call gets a copy, so nothing that it runs can reach the knowledge base.
        let copy = (!offer.writes).then(|| self.kb.snapshot());
        let door = offer.writes.then_some(door);
        let seat = self.room.clone().acquire_owned().await;
        let cancel = CancelOnDrop(Cancel::default());
        let kb = copy.as_ref().unwrap_or(self.kb).bounded(Some(budgets.timeout), &cancel.0);
        let work = tokio::task::spawn_blocking(move || {
            let _held = (door, seat);
            job(&kb, budgets).and_then(|result| reply::fit(result, budgets.max_output))
        });
        // A writer may be committing, and then only its own word is true.
        let patience =
            if offer.writes { Duration::MAX } else { budgets.timeout.saturating_add(GRACE) };
        match tokio::time::timeout(patience, work).await {
            Ok(Ok(result)) => result,
            Ok(Err(panic)) => Err(Error::Argument(format!("the server has a fault: {panic}"))),
            Err(_) => Err(Error::Limit(Stop::Time.to_string())),
        }
    }
}

/// Stops the work of a call that nobody is waiting for.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let changes = match (self.is_read_only, self.is_durable) {
            (true, _) => "This server is read-only.",
            (false, true) => "Changes are kept in a database.",
            (false, false) => "Changes last only until the server stops.",
        };
        let time = self.budgets.timeout;
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("analogos", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!("{INSTRUCTIONS}\n{changes} A call may take {time:?}."))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.allowed().map(|offer| offer.tool.clone()).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(offer) = self.offers.iter().find(|offer| offer.tool.name == request.name) else {
            let names: Vec<_> = self.allowed().map(|offer| &*offer.tool.name).collect();
            let message = format!("no such tool; the tools are {}", names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let call = self.call(offer, request.arguments.unwrap_or_default());
        let result = context.ct.run_until_cancelled(call).await;
        let result = result.unwrap_or_else(|| Err(Error::Limit(Stop::Cancelled.to_string())));
        Ok(reply::outcome(result, offer, self.budgets).into())
    }
}
