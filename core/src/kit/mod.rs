//! What Ballast installs into a host, and the checks on it.
