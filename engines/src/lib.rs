//! The engines that turn a dump into a diagnosis, a test and a fix.
