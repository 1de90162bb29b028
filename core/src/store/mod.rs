//! `state.db`: its schema and queries.
