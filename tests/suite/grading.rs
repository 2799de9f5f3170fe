//! Grading texts unlike those that a model learnt from.
