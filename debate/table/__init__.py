"""Reading tables, typing their columns, and conditions on them."""
