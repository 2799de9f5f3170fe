//! The tests and intervals of analyses.

use super::rates::Rates;

pub fn simulate(_runs: usize) -> Vec<Rates> {
    Vec::new()
}
