//! Input past the stated limits.
