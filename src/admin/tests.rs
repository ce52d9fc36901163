//! What commands do to the settings and the roster.
