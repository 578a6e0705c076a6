//! Many poses at once.
