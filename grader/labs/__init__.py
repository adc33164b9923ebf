"""The built-in labs."""
