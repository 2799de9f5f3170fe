//! A small seeded run of the benchmark `calibration`.
