//! Tests on another corpus: direction, origin and levels.
