"""Many conversations through one model: in order, past bad ones, and resumed after a kill."""
