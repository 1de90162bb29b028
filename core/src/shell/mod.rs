//! From command text to what it would run and touch.
