//! The tests and intervals of experiments.

use super::rates::Rates;

pub fn simulate(_runs: usize) -> Vec<Rates> {
    Vec::new()
}
