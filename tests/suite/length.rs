//! Features that move with the length of a text.
