"""The plain HTTP routes and the page's files."""
