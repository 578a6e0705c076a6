//! Measures how well feet meet the ground.
