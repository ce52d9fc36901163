//! The fake engine against recordings of real ones, and against plugins that make mistakes.

mod recordings;
