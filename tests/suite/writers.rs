//! Two programs that write to one file.
