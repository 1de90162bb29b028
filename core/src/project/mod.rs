//! The use cases. The only owner of locks and transactions.
