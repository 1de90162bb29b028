//! The verdict on a command or a write.
