//! What `merge` keeps and refuses.
