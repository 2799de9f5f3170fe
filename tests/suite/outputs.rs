//! Files that `to=` meets.
