//! Strict JSON, read with positions and edited in place.
