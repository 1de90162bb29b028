//! Reading, editing and linting a plan, and its graph.
