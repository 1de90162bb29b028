//! Each host's payloads, transcripts and replies.
