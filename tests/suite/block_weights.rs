//! The weight of sparse blocks against dense ones.
