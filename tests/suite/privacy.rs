//! What may leave the file.
