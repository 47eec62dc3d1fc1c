"""The Share page: what can be sent to other people."""
