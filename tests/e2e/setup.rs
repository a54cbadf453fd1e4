//! Setting up and running the service: init, doctor, unit, health and logs.
