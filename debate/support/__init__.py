"""What any part may need: errors, limits, files, schemas, phrasing and templates."""
