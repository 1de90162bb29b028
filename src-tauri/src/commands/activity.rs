//! What the agents did: conversations, turns, the log, and what is left unproven or unrecorded.

use ballast_core::{
    project::{
        ConversationSummary, Gap, LogEntry, LogFile, LogText, Page, TurnDetail, TurnSummary,
    },
    store::{Filter, TurnId},
};

commands! {
    fn conversations(call, filter: Filter, most: u32) -> Page<ConversationSummary> {
        call.project()?.conversations(&filter, most)
    }
    fn turns(call, filter: Filter, most: u32) -> Page<TurnSummary> {
        call.project()?.turns(&filter, None, most)
    }
    fn turn(call, id: TurnId) -> TurnDetail { call.project()?.turn(id) }
    fn log(call, filter: Filter, most: u32) -> Page<LogEntry> { call.project()?.log(&filter, most) }
    fn log_file(call, file: LogFile) -> LogText { call.workspace()?.read_log(file) }

    fn gaps(call) -> Vec<Gap> { call.project()?.gaps() }
    fn dismiss_gap(call, turn: TurnId) -> () { call.project()?.dismiss_gap(turn) }
    fn drift(call) -> Vec<String> { call.workspace()?.drift() }
    fn add_note(call, text: String) -> () { call.workspace()?.note(&text, false).map(drop) }
}
