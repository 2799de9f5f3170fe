//! Errors and tests of the analyses on awkward data.
