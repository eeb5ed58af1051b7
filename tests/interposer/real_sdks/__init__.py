"""Other people's libraries, as Debian ships them."""
