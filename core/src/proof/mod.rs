//! Checks, evidence, and the proof that follows from them.
