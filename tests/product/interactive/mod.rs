//! The REPL on a pipe, and what it shares with the MCP server. `tests/interactive` has the tests
//! that need a terminal or an MCP client.

mod bounds;
mod repl;
mod vocabulary;
