//! Terminal play.
