//! Matches, reports and golden-file checks.
