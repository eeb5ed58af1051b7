"""Where runs begin and end."""
