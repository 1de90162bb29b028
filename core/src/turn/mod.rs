//! A turn's ledger, the router and the stop gates.
