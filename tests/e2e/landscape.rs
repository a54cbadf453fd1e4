//! Several systems, transports and old releases.
